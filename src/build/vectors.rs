//! The vectors that are clustered, derived from term counts: cut to their heaviest terms, and with
//! a reply given its thread's topic.

use crate::analysis::{Count, TermKey};
use crate::index::TermWeight;
use crate::vector::{Entry, TermId};

const MOST_TERMS: usize = 128;
/// Terms that no other document has can only match later documents and typed text.
const MOST_UNIQUE_TERMS: usize = 12;
const THREAD_TERMS: usize = 24;
/// A message with fewer terms than this leans harder on its thread.
const SHORT: usize = 16;

#[derive(Clone, Copy)]
pub struct Deriver<'a> {
    pub keys: &'a [TermKey],
    pub weights: &'a [TermWeight],
}

impl Deriver<'_> {
    /// The counts that may enter a vector.
    pub fn usable(self, counts: impl Iterator<Item = Count>) -> Vec<Count> {
        counts
            .filter(|count| {
                count.term < Entry::TERM_LIMIT && !self.keys[count.term as usize].is_phrase()
            })
            .collect()
    }

    /// The terms that most mark a thread, each with the share of its messages that use it.
    pub fn topic(self, messages: &[Vec<Count>]) -> Vec<(u32, f32)> {
        if messages.len() < 2 {
            return Vec::new();
        }
        let mut all: Vec<Count> = messages.concat();
        all.sort_unstable();
        let terms = all.chunk_by(|a, b| a.term == b.term).map(|same| {
            let weight = self.weights[same[0].term as usize];
            let damped: f32 =
                same.iter().map(|count| Entry::new(TermId(0), count.quarters).damped()).sum();
            // A word that is rare everywhere says little about where the thread belongs.
            let elsewhere = weight.documents() as usize > same.len();
            (
                if elsewhere { damped * weight.idf } else { 0.0 },
                same[0].term,
                same.len() as f32 / messages.len() as f32,
            )
        });
        let mut terms: Vec<_> = terms.filter(|&(score, ..)| score > 0.0).collect();
        terms.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        terms.into_iter().take(THREAD_TERMS).map(|(_, term, share)| (term, share)).collect()
    }

    /// Appends a document's vector, heaviest term first.
    pub fn vector(self, own: &[Count], topic: &[(u32, f32)], out: &mut Vec<Entry>) {
        let lent = if own.len() < SHORT { 4.0 } else { 2.0 };
        let borrowed =
            topic.iter().filter(|&&(term, _)| own.iter().all(|count| count.term != term));
        let borrowed =
            borrowed.map(|&(term, share)| Count { term, quarters: (share * lent).ceil() as u32 });
        let mut ranked: Vec<(bool, u32, Entry)> = (own.iter().copied().chain(borrowed))
            .map(|count| {
                let (entry, weight) = (
                    Entry::new(TermId(count.term), count.quarters),
                    self.weights[count.term as usize],
                );
                // Positive floats order as their bits do.
                (weight.documents() < 2, !(entry.damped() * weight.idf).to_bits(), entry)
            })
            .collect();
        ranked.sort_unstable_by_key(|&(unique, lightness, entry)| {
            u64::from(unique) << 56 | u64::from(lightness) << 24 | u64::from(entry.term().0)
        });
        let shared = ranked.partition_point(|&(unique, ..)| !unique);
        out.extend(
            ranked
                .iter()
                .take(MOST_TERMS.min(shared + MOST_UNIQUE_TERMS))
                .map(|&(.., entry)| entry),
        );
    }
}
