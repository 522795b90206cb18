//! What is learned from a whole collection before its terms are counted: its usual language, its
//! boilerplate and its phrases.

use foldhash::HashSet;

use super::batch::{TokenBatch, TokenisedText, Word};
use super::boilerplate::{self, Boilerplate, BoilerplateLine, LineOccurrence};
use super::language::Language;
use super::phrases::{self, PairOccurrence, WordPair, word_pair};

/// What the learner needs to know of a sampled text besides its words.
#[derive(Clone, Copy)]
pub struct TextOrigin {
    /// A hash of its subject, or of its content if it has none.
    pub subject: u32,
    /// A number for its sender; 0 if unknown.
    pub sender: u32,
    /// Whether to learn phrases from it as well, which costs more.
    pub for_phrases: bool,
}

/// Learns a model from a sample of texts. Each thread fills its own, and they are then merged.
#[derive(Default)]
pub struct ModelLearner {
    texts_by_language: [u32; Language::COUNT],
    subjects: HashSet<u32>,
    lines: Vec<LineOccurrence>,
    pairs: Vec<PairOccurrence>,
}

impl ModelLearner {
    /// Adds a text to the sample.
    pub fn add(&mut self, batch: &TokenBatch, text: TokenisedText, origin: TextOrigin) {
        let TextOrigin { subject, sender, for_phrases } = origin;
        let language = text.votes.winner(Language::default());
        self.texts_by_language[language.index()] += 1;
        self.subjects.insert(subject);

        let lines = batch.lines(text);
        for &line in lines {
            if let Some(occurrence) = LineOccurrence::new(line, text, subject, sender) {
                self.lines.push(occurrence);
            }
        }
        self.lines.push(LineOccurrence::of_whole_body(lines, subject));

        if for_phrases {
            phrases::collect_pairs(batch, text, language, subject, &mut self.pairs);
        }
    }

    /// Joins two samples. The order does not affect what is learned.
    pub fn merge(mut self, mut other: Self) -> Self {
        for (texts, more) in self.texts_by_language.iter_mut().zip(other.texts_by_language) {
            *texts += more;
        }
        self.subjects.extend(other.subjects);
        self.lines.append(&mut other.lines);
        self.pairs.append(&mut other.pairs);
        self
    }

    /// Draws the conclusions from the whole sample.
    pub fn finish(self) -> LearnedModel {
        let (lines, phrases) = rayon::join(
            || boilerplate::learn(self.lines, self.subjects.len()),
            || phrases::learn(self.pairs),
        );
        let language = Language::commonest(&self.texts_by_language);
        let mut counts = self.texts_by_language;
        counts.sort_unstable();
        let [.., second, first] = counts;
        LearnedModel { language, language_lead: (first - second) as usize, lines, phrases }
    }
}

/// What was learned, as an index stores it.
#[derive(Debug, Default)]
pub struct LearnedModel {
    pub language: Language,
    /// How many more texts are in that language than in any other.
    pub language_lead: usize,
    pub lines: Vec<BoilerplateLine>,
    pub phrases: Vec<WordPair>,
}

/// What was learned, ready to be looked up.
#[derive(Debug, Default)]
pub struct TextModel {
    /// The collection's usual language.
    pub language: Language,
    pub boilerplate: Boilerplate,
    phrases: HashSet<WordPair>,
}

impl TextModel {
    pub fn new(language: Language, lines: &[BoilerplateLine], phrases: &[WordPair]) -> Self {
        let phrases = phrases.iter().copied().collect();
        Self { language, boilerplate: Boilerplate::new(lines), phrases }
    }

    #[inline]
    pub fn is_phrase(&self, first: Word, second: Word) -> bool {
        self.phrases.contains(&word_pair(first, second))
    }
}
