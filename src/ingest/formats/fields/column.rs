//! What a field's values say about it.

use foldhash::HashMap;

use super::record::RecordFields;
use crate::ingest::text::date;

/// Counting stops here, because no rule tells a long text from a longer one.
const MAX_COUNTED_WORDS: usize = 200;

/// A word in Chinese, Japanese or Thai is about this many characters long.
const CHARACTERS_PER_UNSPACED_WORD: usize = 2;

/// A share is taken from this many values, because some tests parse every value.
const MAX_TESTED_VALUES: usize = 100;

/// A label is short and repeats. The longer the values are, the more often they must repeat.
const SHORT_LABEL_WORDS: f64 = 4.0;
const SHORT_LABEL_REPEATS: usize = 2;
const LONG_LABEL_WORDS: f64 = 10.0;
const LONG_LABEL_REPEATS: usize = 10;

/// Two equal values may be chance.
const MIN_LABEL_VALUES: usize = 3;

/// Ids and titles are mostly distinct, but real collections do hold duplicates.
const MIN_DISTINCT_PERCENT: usize = 70;

/// With fewer words than this in the mean, most values are numbers.
const MIN_MEAN_WORDS: f64 = 0.5;

/// From this share on, most values are links.
const MAX_LINK_SHARE: f64 = 0.5;

/// Among stock answers such as "No comment", a few values that occur once and are at least this
/// long show that the field is free text.
const MIN_FREE_ANSWERS: usize = 3;
const MIN_FREE_ANSWER_WORDS: usize = 4;

/// People leave out many full stops, so half is enough to tell sentences from titles and codes.
const MIN_SENTENCE_SHARE: f64 = 0.5;

/// A value with more words is a sentence that mentions a date.
const MAX_DATE_WORDS: usize = 5;

/// A field whose name does not say that it holds dates needs nearly all its values to be full ones.
const MIN_FULL_DATE_SHARE: f64 = 0.9;

/// A full date is at least as long as `03/04/21`, which a version number such as 1.2.10 is not.
const MIN_FULL_DATE_BYTES: usize = 8;

/// A field, with its values in a sample of the records.
pub struct FieldColumn<'a> {
    pub name: &'a str,
    /// The values that are not blank, trimmed.
    pub values: Vec<&'a str>,
    /// The mean number of words in its distinct values.
    pub mean_words: f64,
    distinct_values: usize,
    /// Whether most of its distinct values are phrases that occur only once.
    pub has_free_answers: bool,
}

/// Estimates the number of words, also in scripts that are written without spaces.
pub fn count_words(value: &str) -> usize {
    let spaced_words = value
        .split_whitespace()
        .take(MAX_COUNTED_WORDS)
        .filter(|word| word.contains(char::is_alphabetic))
        .count();
    let unspaced_characters = value
        .chars()
        .take(MAX_COUNTED_WORDS * CHARACTERS_PER_UNSPACED_WORD)
        .filter(|&c| is_in_unspaced_script(c))
        .count();
    spaced_words.max(unspaced_characters / CHARACTERS_PER_UNSPACED_WORD)
}

/// Thai and Lao, and kana and Chinese characters.
fn is_in_unspaced_script(c: char) -> bool {
    matches!(c, '\u{0E00}'..='\u{0EFF}' | '\u{3040}'..='\u{9FFF}')
}

/// The fields of a sample, in the order in which they first appear.
pub fn columns(sample: &[RecordFields]) -> Vec<FieldColumn<'_>> {
    let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
    let mut positions = HashMap::default();
    for (name, value) in sample.iter().flatten() {
        let position = *positions.entry(name).or_insert(groups.len());
        if position == groups.len() {
            groups.push((name, Vec::new()));
        }
        let (_, values) = &mut groups[position];
        let value = value.trim();
        if !value.is_empty() {
            values.push(value);
        }
    }
    groups.into_iter().map(|(name, values)| FieldColumn::new(name, values)).collect()
}

impl<'a> FieldColumn<'a> {
    fn new(name: &'a str, values: Vec<&'a str>) -> Self {
        let mut counts: HashMap<&str, usize> = HashMap::default();
        for value in &values {
            *counts.entry(value).or_default() += 1;
        }
        let mut words = 0;
        let mut free_answers = 0;
        for (value, &count) in &counts {
            let own_words = count_words(value);
            words += own_words;
            free_answers += usize::from(count == 1 && own_words >= MIN_FREE_ANSWER_WORDS);
        }
        let distinct_values = counts.len();
        let mean_words = words as f64 / distinct_values.max(1) as f64;
        let has_free_answers =
            free_answers >= MIN_FREE_ANSWERS && free_answers * 2 >= distinct_values;
        Self { name, values, mean_words, distinct_values, has_free_answers }
    }

    /// The share of the values that pass a test.
    pub fn share(&self, test: impl Fn(&str) -> bool) -> f64 {
        let tested = &self.values[..self.values.len().min(MAX_TESTED_VALUES)];
        let passed = tested.iter().filter(|value| test(value)).count();
        passed as f64 / tested.len().max(1) as f64
    }

    /// Whether it repeats a few short values.
    fn holds_labels(&self) -> bool {
        let count = self.values.len();
        let has_short_labels = count >= MIN_LABEL_VALUES
            && self.mean_words < SHORT_LABEL_WORDS
            && self.distinct_values * SHORT_LABEL_REPEATS <= count;
        let has_long_labels = self.mean_words < LONG_LABEL_WORDS
            && self.distinct_values * LONG_LABEL_REPEATS <= count;
        (has_short_labels || has_long_labels) && !self.has_free_answers
    }

    pub fn is_mostly_distinct(&self) -> bool {
        self.distinct_values * 100 >= self.values.len() * MIN_DISTINCT_PERCENT
    }

    /// Whether it holds words, rather than numbers, links or labels.
    pub fn holds_words(&self) -> bool {
        let is_link = |value: &str| value.contains("://") && !value.contains(' ');
        self.mean_words >= MIN_MEAN_WORDS
            && !self.holds_labels()
            && self.share(is_link) < MAX_LINK_SHARE
    }

    pub fn holds_single_lines(&self) -> bool {
        self.share(|value| value.contains('\n')) == 0.0
    }

    pub fn holds_sentences(&self) -> bool {
        self.share(|value| value.ends_with(['.', '?', '!', '。', '？', '！'])) >= MIN_SENTENCE_SHARE
    }

    /// The share of the values that can be read as dates.
    pub fn date_share(&self) -> f64 {
        self.share(|value| {
            count_words(value) <= MAX_DATE_WORDS && date::is_date_in_some_order(value)
        })
    }

    /// Whether it holds dates that cannot be mistaken for numbers or for text.
    pub fn holds_full_dates(&self) -> bool {
        self.date_share() >= MIN_FULL_DATE_SHARE
            && self.share(has_year_month_and_day) >= MIN_FULL_DATE_SHARE
    }
}

/// Whether a date has three numbers, or two and a word for the month.
fn has_year_month_and_day(value: &str) -> bool {
    let numbers = value.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    let needed = if count_words(value) > 0 { 2 } else { 3 };
    value.len() >= MIN_FULL_DATE_BYTES && numbers >= needed
}
