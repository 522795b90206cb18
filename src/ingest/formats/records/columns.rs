//! What a field's values say about it.

use foldhash::{HashMap, HashSet};

use super::Fields;
use crate::ingest::DateOrder;
use crate::ingest::formats::html;
use crate::ingest::text::date;

/// A field, with its values in a sample of the records.
pub struct Column<'a> {
    pub name: &'a str,
    pub values: Vec<&'a str>,
    /// The mean number of words in a value.
    pub words: f64,
    distinct: usize,
}

/// Counts words, taking two characters as one in scripts that are written without spaces.
pub fn count_words(value: &str) -> usize {
    let spaced = value
        .split_whitespace()
        .take(200)
        .filter(|word| word.contains(char::is_alphabetic))
        .count();
    let is_unspaced = |c: &char| matches!(c, '\u{0E00}'..='\u{0EFF}' | '\u{3040}'..='\u{9FFF}');
    spaced.max(value.chars().take(400).filter(is_unspaced).count() / 2)
}

/// The fields of the sample, in the order in which they first appear.
pub fn columns(sample: &[Fields]) -> Vec<Column<'_>> {
    let (mut columns, mut places) = (Vec::<Column>::new(), HashMap::default());
    for (name, value) in sample.iter().flatten() {
        let place = *places.entry(name).or_insert_with(|| {
            columns.push(Column { name, values: Vec::new(), words: 0.0, distinct: 0 });
            columns.len() - 1
        });
        columns[place].values.extend(Some(value.trim()).filter(|value| !value.is_empty()));
    }
    for column in &mut columns {
        let words: usize = column.values.iter().map(|value| count_words(value)).sum();
        column.words = words as f64 / column.values.len().max(1) as f64;
        column.distinct = column.values.iter().collect::<HashSet<_>>().len();
    }
    columns
}

impl Column<'_> {
    /// The share of the values that pass a test.
    pub fn share(&self, test: impl Fn(&str) -> bool) -> f64 {
        let looked_at = &self.values[..self.values.len().min(100)];
        looked_at.iter().filter(|value| test(value)).count() as f64 / looked_at.len().max(1) as f64
    }

    /// Whether it repeats a few short values, as a column of labels does.
    pub fn is_category(&self) -> bool {
        let count = self.values.len();
        count >= 3 && self.distinct * 2 <= count && self.words < 4.0
            || self.distinct * 10 <= count && self.words < 10.0
    }

    pub fn is_varied(&self) -> bool {
        self.distinct * 10 >= self.values.len() * 7
    }

    /// Whether it holds words, rather than numbers, links or labels.
    pub fn is_wordy(&self) -> bool {
        let is_link = |value: &str| value.contains("://") && !value.contains(' ');
        self.words >= 0.5 && !self.is_category() && self.share(is_link) < 0.5
    }

    pub fn is_html(&self) -> bool {
        let is_escaped = |value: &str| {
            ["&amp;", "&quot;", "&lt;", "&gt;", "&nbsp;", "&#"]
                .iter()
                .any(|sign| value.contains(sign))
        };
        self.share(|value| html::has_markup(value) || is_escaped(value)) >= 0.2
    }

    /// The share of the values that are dates in some order.
    pub fn dates(&self) -> f64 {
        self.share(|value| {
            count_words(value) <= 5 && date::parse(value, Some(DateOrder::Dmy)).is_some()
        })
    }

    /// Whether it holds full dates, which cannot be mistaken for numbers or for text.
    pub fn is_plainly_dates(&self) -> bool {
        let numbers = |value: &str| {
            value.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count()
        };
        self.dates() >= 0.9
            && self
                .share(|value| value.len() >= 8 && numbers(value) + count_words(value).min(1) >= 3)
                >= 0.9
    }
}
