//! What "more like this" looks for: a vector made from documents or from typed text.

use foldhash::HashMap;

use crate::analysis::{Language, terms_of};
use crate::document::Row;
use crate::index::{Index, unit_weights};
use crate::vector::{Entry, TermId};

const MOST_TERMS: usize = 400;

/// A vector of length one.
#[derive(Clone, Debug, Default)]
pub struct Probe {
    /// Heaviest first.
    terms: Vec<(TermId, f32)>,
    weights: HashMap<TermId, f32>,
    /// The length of the sum that it was scaled from.
    length: f32,
}

impl Probe {
    /// The sum of some weighted terms. What comes out negative is dropped, as in Rocchio's method.
    pub fn sum(parts: impl IntoIterator<Item = (TermId, f32)>) -> Self {
        let mut sums = HashMap::<TermId, f32>::default();
        parts.into_iter().for_each(|(term, weight)| *sums.entry(term).or_default() += weight);
        let mut terms: Vec<_> = sums.into_iter().filter(|&(_, weight)| weight > 0.0).collect();
        terms.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        terms.truncate(MOST_TERMS);
        let length = terms.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        terms.iter_mut().for_each(|(_, weight)| *weight /= length);
        Self { weights: terms.iter().copied().collect(), terms, length }
    }

    /// The centroid of some documents.
    pub fn of_rows(index: &Index, rows: &[Row]) -> Self {
        Self::sum(rows.iter().flat_map(|&row| index.weights(row)))
    }

    /// A few words don't give away their language, so each of the collection's is tried.
    pub fn of_text(index: &Index, text: &str) -> Self {
        let about = index.about();
        let others = Language::all().filter(|&language| {
            about.languages[language.index()] > 0 && language != about.language
        });
        let readings = others.chain([about.language]).map(|language| {
            let terms = terms_of(text, language);
            let known =
                terms.iter().filter_map(|&(key, quarters)| Some((index.term(key)?, quarters)));
            let known = known.filter(|(term, _)| term.0 < Entry::TERM_LIMIT);
            let entries: Vec<Entry> =
                known.map(|(term, quarters)| Entry::new(term, quarters)).collect();
            (terms.len() - entries.len(), entries)
        });
        // The reading with the fewest unknown terms; of equals, the usual language's.
        let (_, entries) = readings
            .rev()
            .min_by_key(|(unknown, entries)| (entries.is_empty(), *unknown))
            .unwrap_or_default();
        // Someone who types a rare word means it, so here rarity counts in full.
        Self::sum(unit_weights(&entries, |term| index.columns.term_weights[term].idf))
    }

    /// Heaviest first.
    pub fn terms(&self) -> impl Iterator<Item = (TermId, f32)> {
        self.terms.iter().copied()
    }

    pub fn scaled(&self, factor: f32) -> impl Iterator<Item = (TermId, f32)> {
        self.terms().map(move |(term, weight)| (term, weight * factor))
    }

    fn products(&self, index: &Index, row: Row) -> impl Iterator<Item = (TermId, f32)> {
        index
            .weights(row)
            .filter_map(|(term, weight)| Some((term, weight * self.weights.get(&term)?)))
    }

    pub fn cosine(&self, index: &Index, row: Row) -> f32 {
        self.products(index, row).map(|(_, product)| product).sum()
    }

    /// The cosine, less what the document itself added to the sum, of which it had this `share`.
    pub fn cosine_without(&self, index: &Index, row: Row, share: f32) -> f32 {
        let product = |(term, weight): (TermId, f32)| {
            Some(weight * (self.weights.get(&term)? - weight * share / self.length))
        };
        index.weights(row).filter_map(product).sum()
    }

    /// The terms that it shares with a document, those that count most first.
    pub fn shared(&self, index: &Index, row: Row) -> Vec<TermId> {
        let mut shared: Vec<_> = self.products(index, row).collect();
        shared.sort_by(|a, b| b.1.total_cmp(&a.1));
        shared.into_iter().map(|(term, _)| term).collect()
    }
}
