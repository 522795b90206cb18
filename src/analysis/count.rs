//! Counting the terms of texts: the stems and phrases of the lines that carry a topic.

use std::collections::hash_map::Entry as Slot;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::batch::{TokenBatch, TokenisedLine, TokenisedText, Word, WordToken};
use super::boilerplate::Recurrence;
use super::language::{Language, LanguageVotes, WordLists};
use super::layout::LineRole;
use super::model::TextModel;
use super::tokens::{Gap, lower_into};
use crate::vector::Entry;

const TITLE_QUARTERS: u32 = 2 * Entry::ONCE;
/// A title that many messages have but for its numbers says little, and must not name a cluster.
const TEMPLATE_TITLE_QUARTERS: u32 = 1;
/// What a quoted word counts for, in a reply that has no thread to take its topic from.
const QUOTE_QUARTERS: u32 = 1;

/// How often a term occurs in a text, in quarters as in an [`Entry`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct TermCount {
    pub term: u32,
    pub quarters: u32,
}

/// What identifies a term: a hash of its stem, or of the two terms that make it up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct TermKey(pub u64);

impl TermKey {
    const PHRASE: u64 = 1;

    /// The key of a word in lower case.
    pub fn of_word(word: &str, language: Language) -> Self {
        Self(xxh3_64(language.stem(word).as_bytes()) & !Self::PHRASE)
    }

    /// Two unspaced characters are a word like any other; two words are a phrase.
    pub fn of_pair(first: Self, second: Self, unspaced: bool) -> Self {
        let hash = xxh3_64(bytemuck::cast_slice(&[first.0.to_le(), second.0.to_le()]));
        Self(if unspaced { hash & !Self::PHRASE } else { hash | Self::PHRASE })
    }

    /// Phrases serve as labels, but are not clustered: their words already are.
    pub fn is_phrase(self) -> bool {
        self.0 & Self::PHRASE != 0
    }
}

/// A term of one batch.
#[derive(Clone, Copy, Debug)]
pub struct TermStats {
    pub key: TermKey,
    /// How many texts hold it, and how many in their title.
    pub texts: u32,
    pub titles: u32,
    /// In the text being counted.
    quarters: u32,
    in_title: bool,
}

/// One way in which a term was written, and how much that says about its usual spelling.
#[derive(Clone, Copy, Debug)]
struct WrittenForm {
    term: u32,
    first: u32,
    second: Option<WordToken>,
    weight: u32,
}

/// What a text's surroundings say about its words.
pub struct ThreadContext<'a> {
    /// Whether other messages of its thread can lend it a topic.
    pub has_thread: bool,
    /// Whether a word's hash is that of a name of someone who writes in its thread.
    pub is_participant: &'a dyn Fn(u64) -> bool,
}

/// Counts the texts of one batch. Terms are numbered by their position in `tallies`.
pub struct TermCounter<'a> {
    batch: &'a TokenBatch,
    model: &'a TextModel,
    pub tallies: Vec<TermStats>,
    terms: HashMap<TermKey, u32>,
    forms: Vec<WrittenForm>,
    /// By language and word: its form, plus one.
    word_forms: Vec<Vec<u32>>,
    pair_forms: HashMap<(u32, u32, u8), u32>,
    touched: Vec<u32>,
    recurrences: Vec<Option<Recurrence>>,
    lower: String,
}

impl<'a> TermCounter<'a> {
    pub fn new(batch: &'a TokenBatch, model: &'a TextModel) -> Self {
        Self {
            batch,
            model,
            tallies: Vec::new(),
            terms: HashMap::default(),
            forms: Vec::new(),
            word_forms: vec![Vec::new(); Language::COUNT],
            pair_forms: HashMap::default(),
            touched: Vec::new(),
            recurrences: Vec::new(),
            lower: String::new(),
        }
    }

    /// Appends a text's counts, and gives its language.
    pub fn count(
        &mut self,
        text: TokenisedText,
        around: &ThreadContext,
        out: &mut Vec<TermCount>,
    ) -> Language {
        let language = text.votes.winner(self.model.language);
        let lines = self.batch.lines(text);
        let mut recurrences = std::mem::take(&mut self.recurrences);
        self.model.boilerplate.recurrences(lines, text, &mut recurrences);
        let (mut has_own_title, mut has_own_text) = (false, false);
        for (&line, &recurrence) in lines.iter().zip(&recurrences) {
            if let Some(quarters) = quarters(line, recurrence, text, around) {
                let has_terms = self.count_line(line, quarters, language, around);
                has_own_title |=
                    has_terms && line.role() == LineRole::Title && recurrence.is_none();
                has_own_text |= has_terms && line.role() == LineRole::Body;
            }
        }
        self.recurrences = recurrences;
        // Stock sentences are a topic where they are all that a text has, unless it is one form
        // letter under a title of its own.
        if !(has_own_text || has_own_title && self.model.boilerplate.is_form_letter(lines)) {
            for &line in
                lines.iter().filter(|line| line.role() == LineRole::Body && !line.at_foot())
            {
                self.count_line(line, Entry::ONCE, language, around);
            }
        }
        if self.touched.is_empty() && !around.has_thread {
            for &line in
                lines.iter().filter(|line| matches!(line.role(), LineRole::Body | LineRole::Quote))
            {
                self.count_line(line, Entry::ONCE, language, around);
            }
        }
        out.extend(self.touched.drain(..).map(|term| {
            let tally = &mut self.tallies[term as usize];
            tally.texts += 1;
            tally.titles += u32::from(std::mem::take(&mut tally.in_title));
            TermCount { term, quarters: std::mem::take(&mut tally.quarters) }
        }));
        language
    }

    /// Every way in which a term was written, with its weight.
    pub fn spellings(&self, mut each: impl FnMut(u32, &str, u32)) {
        let mut written = String::new();
        for form in &self.forms {
            written.clear();
            written.push_str(self.batch.spelling(form.first as usize));
            if let Some(second) = form.second {
                written.extend([second.gap().as_str(), self.batch.spelling(second.word())]);
            }
            each(form.term, &written, form.weight);
        }
    }

    /// A text's language, unless this line of it is plainly in another.
    fn language_of(&self, tokens: &[WordToken], usual: Language) -> Language {
        let words = || {
            tokens
                .iter()
                .map(|token| self.batch.words[token.word()])
                .filter(|word| word.is(Word::TERM))
        };
        let lead: i32 = words()
            .map(|word| {
                i32::from(word.lists != WordLists::default())
                    - 2 * i32::from(word.lists.meets(WordLists::of(usual)))
            })
            .sum();
        if lead < 3 {
            return usual;
        }
        let mut votes = LanguageVotes::default();
        words().take(u8::MAX.into()).for_each(|word| votes.add(word.lists));
        votes.winner(usual)
    }

    /// Gives whether the line had any terms.
    fn count_line(
        &mut self,
        line: TokenisedLine,
        quarters: u32,
        language: Language,
        around: &ThreadContext,
    ) -> bool {
        let tokens = self.batch.tokens(line);
        let language = self.language_of(tokens, language);
        self.word_forms[language.index()].resize(self.batch.words.len(), 0);
        let stopped = WordLists::stopped_in(language);
        let mut has_terms = false;
        let in_title = line.role() == LineRole::Title;
        let mut previous: Option<(Word, u32)> = None;
        for &token in tokens {
            let word = self.batch.words[token.word()];
            if !word.is(Word::TERM)
                || word.lists.meets(stopped)
                || token.in_address()
                || (word.is(Word::CAPITALISED) || tokens.len() <= 2)
                    && !in_title
                    && (around.is_participant)(word.hash)
            {
                previous = None;
                continue;
            }
            has_terms = true;
            // Titles and the starts of sentences have capitals that the word itself may not.
            let weight = if token.gap() == Gap::Space && !in_title { 8 } else { 1 };
            let weight = weight + u32::from(!word.is(Word::CAPITALISED));
            let form = self.word_form(token, language);
            self.add(form, quarters, weight, in_title);
            if let Some((before, first)) = previous.replace((word, form)) {
                let unspaced = before.is(Word::UNSPACED) && word.is(Word::UNSPACED);
                let paired = match token.gap() {
                    Gap::Break => false,
                    gap if unspaced => gap == Gap::Joined,
                    _ => self.model.is_phrase(before, word),
                };
                if paired {
                    let pair = self.pair_form(first, form, token, unspaced);
                    self.add(pair, quarters, weight, in_title);
                }
            }
        }
        has_terms
    }

    #[inline]
    fn add(&mut self, form: u32, quarters: u32, weight: u32, in_title: bool) {
        let form = &mut self.forms[form as usize];
        form.weight = form.weight.saturating_add(weight);
        let tally = &mut self.tallies[form.term as usize];
        if tally.quarters == 0 {
            self.touched.push(form.term);
        }
        tally.quarters = tally.quarters.saturating_add(quarters);
        tally.in_title |= in_title;
    }

    #[inline]
    fn word_form(&mut self, token: WordToken, language: Language) -> u32 {
        if let Some(form) = self.word_forms[language.index()][token.word()].checked_sub(1) {
            return form;
        }
        self.lower.clear();
        lower_into(self.batch.spelling(token.word()), &mut self.lower);
        let form =
            self.new_form(TermKey::of_word(&self.lower, language), token.word() as u32, None);
        self.word_forms[language.index()][token.word()] = form + 1;
        form
    }

    fn pair_form(&mut self, first: u32, second: u32, token: WordToken, unspaced: bool) -> u32 {
        match self.pair_forms.entry((first, second, token.gap() as u8)) {
            Slot::Occupied(known) => return *known.get(),
            Slot::Vacant(slot) => slot.insert(self.forms.len() as u32),
        };
        let key = |form: u32| self.tallies[self.forms[form as usize].term as usize].key;
        let key = TermKey::of_pair(key(first), key(second), unspaced);
        self.new_form(key, self.forms[first as usize].first, Some(token))
    }

    fn new_form(&mut self, key: TermKey, first: u32, second: Option<WordToken>) -> u32 {
        let term = *self.terms.entry(key).or_insert_with(|| {
            self.tallies.push(TermStats { key, texts: 0, titles: 0, quarters: 0, in_title: false });
            self.tallies.len() as u32 - 1
        });
        self.forms.push(WrittenForm { term, first, second, weight: 0 });
        self.forms.len() as u32 - 1
    }
}

/// What each word of a line counts for.
fn quarters(
    line: TokenisedLine,
    recurrence: Option<Recurrence>,
    text: TokenisedText,
    around: &ThreadContext,
) -> Option<u32> {
    match (line.role(), recurrence) {
        (LineRole::Title, Some(Recurrence::Template)) => Some(TEMPLATE_TITLE_QUARTERS),
        (LineRole::Title, _) => Some(TITLE_QUARTERS),
        _ if line.is_figures() && text.is_message() => None,
        (LineRole::Body, None) => Some(Entry::ONCE),
        (LineRole::Body, Some(Recurrence::Common)) if !line.at_foot() => Some(Entry::ONCE),
        (LineRole::Quote, None) if !around.has_thread => Some(QUOTE_QUARTERS),
        _ => None,
    }
}
