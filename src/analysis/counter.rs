//! Counting the terms of texts: the stems and phrases of the lines that carry a topic.

use std::collections::hash_map;

use foldhash::{HashMap, HashSet};

use super::batch::{TokenBatch, TokenisedLine, TokenisedText, Word, WordToken};
use super::boilerplate::Recurrence;
use super::folding::lower_into;
use super::language::Language;
use super::layout::LineRole;
use super::line_rules::{
    carries_topic, has_stamp, is_stamp_word, line_language, quarters_per_quoted_word,
    quarters_per_word,
};
use super::model::TextModel;
use super::term::{TermCount, TermKey};
use super::word_lists::WordLists;
use super::words::Gap;
use crate::vector::Entry;

/// In a line as short as a sign-off, a participant's name is a name even in lower case.
const MAX_SIGN_OFF_WORDS: usize = 2;
/// A spelling in the middle of a sentence weighs this much, and any other weighs one, because
/// titles and the starts of sentences have capitals that the word itself may not.
const MID_SENTENCE_SPELLING_WEIGHT: u32 = 8;

/// Marks a word that has not been stemmed yet.
const NO_FORM: u32 = u32::MAX;

/// A term of one batch.
#[derive(Clone, Copy, Debug)]
pub struct TermStats {
    pub key: TermKey,
    /// How many texts contain it.
    pub texts: u32,
    /// How many of those have it in their title.
    pub titles: u32,
    /// Its count in the text that is being counted.
    quarters: u32,
    /// Whether that text has it in its title.
    in_title: bool,
}

/// One way in which a term was written.
#[derive(Clone, Copy, Debug)]
struct WrittenForm {
    term: u32,
    first_word: u32,
    /// The second word of a pair, with the gap before it.
    second_word: Option<WordToken>,
    /// The form of a term that has the highest weight is the one that is shown.
    weight: u32,
}

/// What a text's thread says about its words.
pub struct ThreadContext<'a> {
    /// Whether there are earlier messages in its thread, which can lend it a topic.
    pub follows_others: bool,
    /// Whether a word's hash is that of a name of someone who writes in its thread.
    pub is_participant: &'a dyn Fn(u64) -> bool,
    /// The hashes of the words of its recipients' names.
    pub recipients: &'a [u64],
}

/// Counts the texts of one batch. Terms are numbered by their position in `tallies`.
pub struct TermCounter<'a> {
    batch: &'a TokenBatch,
    model: &'a TextModel,
    pub tallies: Vec<TermStats>,
    /// By hash of a word: how many texts have it as a name among their recipients or in a pasted
    /// header.
    pub header_names: HashMap<u64, u32>,
    /// Those words in the text that is being counted.
    names_in_text: HashSet<u64>,
    /// Whether that text is a message.
    in_message: bool,
    terms_by_key: HashMap<TermKey, u32>,
    forms: Vec<WrittenForm>,
    /// By language and then by word: its index in `forms`, or `NO_FORM`.
    word_forms: Vec<Vec<u32>>,
    /// By the forms of two words and the gap between them: the pair's index in `forms`.
    pair_forms: HashMap<(u32, u32, u8), u32>,
    /// The terms found so far in the text that is being counted.
    terms_in_text: Vec<u32>,
    /// Buffers that are kept to save allocations.
    recurrences: Vec<Option<Recurrence>>,
    lower: String,
}

impl<'a> TermCounter<'a> {
    pub fn new(batch: &'a TokenBatch, model: &'a TextModel) -> Self {
        Self {
            batch,
            model,
            tallies: Vec::new(),
            header_names: HashMap::default(),
            names_in_text: HashSet::default(),
            in_message: false,
            terms_by_key: HashMap::default(),
            forms: Vec::new(),
            word_forms: vec![Vec::new(); Language::COUNT],
            pair_forms: HashMap::default(),
            terms_in_text: Vec::new(),
            recurrences: Vec::new(),
            lower: String::new(),
        }
    }

    /// Appends a text's counts to `out`, and returns its language.
    pub fn count(
        &mut self,
        text: TokenisedText,
        thread: &ThreadContext,
        out: &mut Vec<TermCount>,
    ) -> Language {
        let language = text.votes.winner(self.model.language);
        let lines = self.batch.lines(text);
        let mut recurrences = std::mem::take(&mut self.recurrences);
        self.model.boilerplate.recurrences(lines, text, &mut recurrences);

        self.in_message = text.is_message();
        self.collect_names(lines, thread.recipients);

        // The body comes first, so that its terms can be told from those of the title.
        let title_lines = lines.iter().position(|line| line.role() == LineRole::Title);
        let title_lines = title_lines.map_or(0, |title| title + 1);
        let lines_from = |start: usize| lines[start..].iter().copied().zip(&recurrences[start..]);
        for (line, &recurrence) in lines_from(title_lines) {
            if let Some(quarters) = quarters_per_word(line, recurrence, text) {
                self.count_line(line, quarters, language, thread);
            }
        }
        let own_terms = self.terms_in_text.len();
        if let Some(quarters) = quarters_per_quoted_word(own_terms, thread.follows_others) {
            for (line, &recurrence) in lines_from(title_lines) {
                if line.role() == LineRole::Quote && carries_topic(line, recurrence, text) {
                    self.count_line(line, quarters, language, thread);
                }
            }
        }
        let has_body = !self.terms_in_text.is_empty();
        let mut has_own_title = false;
        for (line, &recurrence) in lines_from(0).take(title_lines) {
            if let Some(quarters) = quarters_per_word(line, recurrence, text) {
                let has_terms = self.count_line(line, quarters, language, thread);
                has_own_title |= has_terms && recurrence.is_none();
            }
        }
        self.recurrences = recurrences;

        // A body of nothing but boilerplate is counted after all, unless it is a form letter
        // whose title gives the topic.
        let has_topic = has_body || (has_own_title && self.model.boilerplate.is_form_letter(lines));
        if !has_topic {
            for &line in lines {
                if line.role() == LineRole::Body && !line.at_foot() {
                    self.count_line(line, Entry::ONCE, language, thread);
                }
            }
        }
        // As a last resort, footers are better than no terms at all.
        if self.terms_in_text.is_empty() && !thread.follows_others {
            for &line in lines {
                if line.role().is_body_or_quote() {
                    self.count_line(line, Entry::ONCE, language, thread);
                }
            }
        }

        self.finish_text(out);
        language
    }

    /// Calls `visit` for every way in which a term was written, with the term's number, the
    /// spelling and its weight.
    pub fn spellings(&self, mut visit: impl FnMut(u32, &str, u32)) {
        let mut written = String::new();
        for form in &self.forms {
            written.clear();
            written.push_str(self.batch.spelling(form.first_word as usize));
            if let Some(second) = form.second_word {
                written.push_str(second.gap().as_str());
                written.push_str(self.batch.spelling(second.word()));
            }
            visit(form.term, &written, form.weight);
        }
    }

    /// Notes the names of a text's recipients, and those in its pasted headers.
    fn collect_names(&mut self, lines: &[TokenisedLine], recipients: &[u64]) {
        self.names_in_text.clear();
        self.names_in_text.extend(recipients);
        for &line in lines.iter().filter(|line| line.role() == LineRole::Name) {
            let tokens = self.batch.tokens(line).iter();
            self.names_in_text.extend(tokens.map(|token| self.batch.words[token.word()].hash));
        }
        for &name in &self.names_in_text {
            *self.header_names.entry(name).or_default() += 1;
        }
    }

    /// Moves the counts of the current text to `out`.
    fn finish_text(&mut self, out: &mut Vec<TermCount>) {
        out.reserve(self.terms_in_text.len());
        for term in self.terms_in_text.drain(..) {
            let stats = &mut self.tallies[term as usize];
            out.push(TermCount { term, quarters: stats.quarters });
            stats.texts += 1;
            stats.titles += u32::from(stats.in_title);
            stats.quarters = 0;
            stats.in_title = false;
        }
    }

    /// Adds `quarters` to the count of each term of a line. Returns whether it had any.
    fn count_line(
        &mut self,
        line: TokenisedLine,
        quarters: u32,
        text_language: Language,
        thread: &ThreadContext,
    ) -> bool {
        let tokens = self.batch.tokens(line);
        let language = line_language(self.batch, tokens, text_language);
        self.word_forms[language.index()].resize(self.batch.words.len(), NO_FORM);
        let stop_lists = WordLists::stop_lists(language);
        let in_title = line.role() == LineRole::Title;
        let has_stamp = self.in_message && has_stamp(self.batch, tokens, in_title);

        let mut has_terms = false;
        let mut previous: Option<(Word, u32)> = None;
        for &token in tokens {
            let word = self.batch.words[token.word()];
            let may_be_name =
                !in_title && (word.is_capitalised() || tokens.len() <= MAX_SIGN_OFF_WORDS);
            if !word.is_term(stop_lists)
                || token.in_address()
                || (has_stamp && is_stamp_word(word.hash))
                || (may_be_name && self.is_name(word, thread))
            {
                previous = None;
                continue;
            }
            has_terms = true;
            let weight = spelling_weight(word, token.gap(), in_title);
            let form = self.word_form(token, language);
            self.add(form, quarters, weight, in_title);

            if let Some((previous_word, previous_form)) = previous
                && token.gap() != Gap::Break
            {
                let unspaced = previous_word.is_unspaced() && word.is_unspaced();
                let is_pair = if unspaced {
                    token.gap() == Gap::Joined
                } else {
                    self.model.is_phrase(previous_word, word)
                };
                if is_pair {
                    let pair = self.pair_form(previous_form, form, token, unspaced);
                    self.add(pair, quarters, weight, in_title);
                }
            }
            previous = Some((word, form));
        }
        has_terms
    }

    /// Whether a word is in the name of someone who writes or receives the text.
    #[inline]
    fn is_name(&self, word: Word, thread: &ThreadContext) -> bool {
        self.names_in_text.contains(&word.hash) || (thread.is_participant)(word.hash)
    }

    /// Counts one occurrence of a written form, and of its term.
    #[inline]
    fn add(&mut self, form: u32, quarters: u32, weight: u32, in_title: bool) {
        let form = &mut self.forms[form as usize];
        form.weight = form.weight.saturating_add(weight);
        let stats = &mut self.tallies[form.term as usize];
        if stats.quarters == 0 {
            self.terms_in_text.push(form.term);
        }
        stats.quarters = stats.quarters.saturating_add(quarters);
        stats.in_title |= in_title;
    }

    /// The written form of a word, which is stemmed only the first time.
    #[inline]
    fn word_form(&mut self, token: WordToken, language: Language) -> u32 {
        let known = self.word_forms[language.index()][token.word()];
        if known != NO_FORM {
            return known;
        }
        self.lower.clear();
        lower_into(self.batch.spelling(token.word()), &mut self.lower);
        let key = TermKey::of_word(&self.lower, language);
        let form = self.add_form(key, token.word() as u32, None);
        self.word_forms[language.index()][token.word()] = form;
        form
    }

    /// The written form of a pair, given the forms of its words and the token of the second.
    fn pair_form(&mut self, first: u32, second: u32, token: WordToken, unspaced: bool) -> u32 {
        match self.pair_forms.entry((first, second, token.gap() as u8)) {
            hash_map::Entry::Occupied(known) => return *known.get(),
            // This is the index that `add_form` will give it.
            hash_map::Entry::Vacant(slot) => slot.insert(self.forms.len() as u32),
        };
        let key_of = |form: u32| self.tallies[self.forms[form as usize].term as usize].key;
        let key = TermKey::of_pair(key_of(first), key_of(second), unspaced);
        self.add_form(key, self.forms[first as usize].first_word, Some(token))
    }

    /// Adds a written form, and its term if that is new too. Returns the form's index.
    fn add_form(&mut self, key: TermKey, first_word: u32, second_word: Option<WordToken>) -> u32 {
        let term = *self.terms_by_key.entry(key).or_insert_with(|| {
            self.tallies.push(TermStats { key, texts: 0, titles: 0, quarters: 0, in_title: false });
            self.tallies.len() as u32 - 1
        });
        self.forms.push(WrittenForm { term, first_word, second_word, weight: 0 });
        self.forms.len() as u32 - 1
    }
}

/// How much an occurrence says about the way in which its term is usually written.
#[inline]
fn spelling_weight(word: Word, gap: Gap, in_title: bool) -> u32 {
    let is_mid_sentence = gap == Gap::Space && !in_title;
    let weight = if is_mid_sentence { MID_SENTENCE_SPELLING_WEIGHT } else { 1 };
    // Lower case wins a tie.
    weight + u32::from(!word.is_capitalised())
}
