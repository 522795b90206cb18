//! What is learned from a whole collection before its terms are counted: its usual language, its
//! boilerplate and its phrases.

use foldhash::{HashMap, HashSet};
use rayon::slice::ParallelSliceMut;

use super::batch::{TokenBatch, TokenisedText, Word, WordToken};
use super::boilerplate::{self, Boilerplate, BoilerplateLine, LineOccurrence};
use super::language::{Language, WordLists};
use super::layout::LineRole;
use super::tokens::Gap;

/// Phrases are learned from the first words of a text, so that one long text can't fill memory.
const PAIRS_A_TEXT: usize = 200;

/// What the learner needs to know of a sampled text.
#[derive(Clone, Copy)]
pub struct TextOrigin {
    /// A hash of its subject, or of its content if it has none.
    pub subject: u32,
    /// A number for its sender; 0 if unknown.
    pub sender: u32,
    /// Whether to learn phrases from it as well, which costs more.
    pub for_phrases: bool,
}

/// What has been seen of the sample so far.
#[derive(Default)]
pub struct ModelLearner {
    languages: [u32; Language::COUNT],
    subjects: HashSet<u32>,
    lines: Vec<LineOccurrence>,
    /// Adjacent words, and the subject they stood under.
    pairs: Vec<([u32; 2], u32)>,
}

impl ModelLearner {
    pub fn add(&mut self, batch: &TokenBatch, text: TokenisedText, example: TextOrigin) {
        let language = text.votes.winner(Language::default());
        self.languages[language.index()] += 1;
        self.subjects.insert(example.subject);
        let lines = batch.lines(text);
        let seen = |&line| LineOccurrence::new(line, text, example.subject, example.sender);
        self.lines.extend(lines.iter().filter_map(seen));
        self.lines.push(LineOccurrence::whole(lines, example.subject));
        if !example.for_phrases {
            return;
        }
        let stopped = WordLists::stopped_in(language);
        let half = |token: WordToken| {
            let word = batch.words[token.word()];
            let usable =
                word.is(Word::TERM) && !word.is(Word::UNSPACED) && !word.lists.meets(stopped);
            (usable && !token.in_address()).then_some(word.hash as u32)
        };
        let own =
            lines.iter().filter(|line| matches!(line.role(), LineRole::Title | LineRole::Body));
        let pairs = own.flat_map(|&line| batch.tokens(line).windows(2));
        let pairs = pairs.filter(|pair| pair[1].gap() != Gap::Break);
        let pairs =
            pairs.filter_map(|pair| Some(([half(pair[0])?, half(pair[1])?], example.subject)));
        self.pairs.extend(pairs.take(PAIRS_A_TEXT));
    }

    pub fn merge(mut self, mut other: Self) -> Self {
        std::iter::zip(&mut self.languages, other.languages).for_each(|(own, more)| *own += more);
        self.subjects.extend(other.subjects);
        self.lines.append(&mut other.lines);
        self.pairs.append(&mut other.pairs);
        self
    }

    #[allow(dead_code)] // SHIM
    pub fn conclude(self) -> LearnedModel {
        self.finish()
    }

    pub fn finish(self) -> LearnedModel {
        let (lines, phrases) = rayon::join(
            || boilerplate::learn(self.lines, self.subjects.len()),
            || learn_phrases(self.pairs),
        );
        LearnedModel { language: Language::commonest(&self.languages), lines, phrases }
    }
}

/// A pair is a phrase if it turns up under several subjects, and is a fair part of all the pairs
/// that one of its words is in.
fn learn_phrases(mut pairs: Vec<([u32; 2], u32)>) -> Vec<[u32; 2]> {
    pairs.par_sort_unstable_by_key(|&([a, b], subject)| {
        (u64::from(a) << 32 | u64::from(b), subject)
    });
    pairs.dedup();
    let mut uses = HashMap::<u32, usize>::default();
    pairs.iter().flat_map(|(pair, _)| pair).for_each(|&word| *uses.entry(word).or_default() += 1);
    let fewest = if pairs.len() < 20_000 { 2 } else { 3 };
    let phrases = pairs.chunk_by(|a, b| a.0 == b.0).filter(|same| {
        let [first, second] = same[0].0;
        same.len() >= fewest
            && first != second
            && same.len() * 25 >= uses[&first].min(uses[&second])
    });
    phrases.map(|same| same[0].0).collect()
}

/// What was learned, as an index stores it.
#[derive(Debug, Default)]
pub struct LearnedModel {
    pub language: Language,
    pub lines: Vec<BoilerplateLine>,
    pub phrases: Vec<[u32; 2]>,
}

/// What was learned, ready to be looked up.
#[derive(Debug, Default)]
pub struct TextModel {
    pub language: Language,
    pub boilerplate: Boilerplate,
    phrases: HashSet<[u32; 2]>,
}

impl TextModel {
    pub fn new(language: Language, lines: &[BoilerplateLine], phrases: &[[u32; 2]]) -> Self {
        let phrases = phrases.iter().copied().collect();
        Self { language, boilerplate: Boilerplate::new(lines), phrases }
    }

    #[inline]
    pub fn is_phrase(&self, first: Word, second: Word) -> bool {
        self.phrases.contains(&[first.hash as u32, second.hash as u32])
    }
}
