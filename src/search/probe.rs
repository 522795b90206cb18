//! What "more like this" looks for: a vector made from documents or from typed text.

use foldhash::HashMap;

use crate::analysis::{Language, terms_of};
use crate::document::Row;
use crate::index::{Index, unit_weights};
use crate::vector::{Entry, TermId};

/// The sum of many documents has thousands of light terms, which cost time and hardly change a
/// cosine. This many is about three documents' worth.
const MAX_TERMS: usize = 400;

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
        for (term, weight) in parts {
            *sums.entry(term).or_default() += weight;
        }
        let mut terms: Vec<_> = sums.into_iter().filter(|&(_, weight)| weight > 0.0).collect();
        terms.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        terms.truncate(MAX_TERMS);
        let length = terms.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        for (_, weight) in &mut terms {
            *weight /= length;
        }
        Self { weights: terms.iter().copied().collect(), terms, length }
    }

    /// The centroid of some documents.
    pub fn of_rows(index: &Index, rows: &[Row]) -> Self {
        Self::sum(rows.iter().flat_map(|&row| index.similarity().weights(row)))
    }

    /// A few words don't give away their language, so each of the collection's is tried. The one
    /// that leaves the fewest unknown terms wins, and of equals the usual language.
    pub fn of_text(index: &Index, text: &str) -> Self {
        let usual = index.about().language;
        let mut best = KnownTerms::new(index, text, usual);
        for language in index.about().languages_in_use().into_iter().rev() {
            if language != usual {
                let other = KnownTerms::new(index, text, language);
                if other.misfit() < best.misfit() {
                    best = other;
                }
            }
        }
        // Someone who types a rare word means it, so here rarity counts in full.
        Self::sum(unit_weights(&best.entries, |term| index.vocabulary().weight(term).idf))
    }

    /// Heaviest first.
    pub fn terms(&self) -> impl Iterator<Item = (TermId, f32)> {
        self.terms.iter().copied()
    }

    pub fn scaled(&self, factor: f32) -> impl Iterator<Item = (TermId, f32)> {
        self.terms().map(move |(term, weight)| (term, weight * factor))
    }

    /// What each shared term adds to the cosine with a document.
    fn products(&self, index: &Index, row: Row) -> impl Iterator<Item = (TermId, f32)> {
        let document = index.similarity().weights(row);
        document.filter_map(|(term, weight)| Some((term, weight * self.weights.get(&term)?)))
    }

    pub fn cosine(&self, index: &Index, row: Row) -> f32 {
        self.products(index, row).map(|(_, product)| product).sum()
    }

    /// The cosine, less what the document itself added to the sum, of which it had this `share`.
    pub fn cosine_without(&self, index: &Index, row: Row, share: f32) -> f32 {
        let mut cosine = 0.0;
        for (term, weight) in index.similarity().weights(row) {
            if let Some(probe_weight) = self.weights.get(&term) {
                cosine += weight * (probe_weight - weight * share / self.length);
            }
        }
        cosine
    }

    /// The terms that it shares with a document, those that count most first.
    pub fn shared(&self, index: &Index, row: Row) -> Vec<TermId> {
        let mut shared: Vec<_> = self.products(index, row).collect();
        shared.sort_by(|a, b| b.1.total_cmp(&a.1));
        shared.into_iter().map(|(term, _)| term).collect()
    }
}

/// The terms of a typed text that vectors can hold, if it is taken to be in one language.
struct KnownTerms {
    entries: Vec<Entry>,
    unknown_count: usize,
}

impl KnownTerms {
    fn new(index: &Index, text: &str, language: Language) -> Self {
        let mut known = Self { entries: Vec::new(), unknown_count: 0 };
        for (key, quarters) in terms_of(text, language) {
            match index.vocabulary().find(key) {
                Some(term) if term.0 < Entry::TERM_LIMIT => {
                    known.entries.push(Entry::new(term, quarters));
                }
                Some(_) | None => known.unknown_count += 1,
            }
        }
        known
    }

    /// Lower is better. Having no term at all is worst, even if none is unknown.
    fn misfit(&self) -> (bool, usize) {
        (self.entries.is_empty(), self.unknown_count)
    }
}
