//! Counting each group of repeats once.

use foldhash::HashMap;
use rayon::prelude::*;

use super::reader::Index;
use crate::document::Row;

/// Two vectors have one topic if one has half of this many of the other's heaviest terms.
const TERMS_COMPARED: usize = 8;
/// Fewer repeats are compared sooner than another thread wakes.
const MIN_REPEATS_PER_THREAD: usize = 512;

impl Index {
    /// The documents of a set that need not be counted, since another of it says the same. Each
    /// comes with that other, and both are positions in `rows`. They are in rising order.
    pub fn stand_ins(&self, rows: &[Row]) -> Vec<(usize, usize)> {
        let documents = self.documents();
        if !documents.has_repeats() {
            return Vec::new();
        }
        // The first of a group stands for it if it is in the set.
        let rank = |position: usize| {
            let row = rows[position];
            (documents.repeated(row).is_some(), documents.key(row))
        };
        let members = documents.repeat_groups_among(rows);
        let mut chosen = HashMap::<Row, usize>::default();
        for &(position, group) in &members {
            let best = chosen.entry(group).or_insert(position);
            if rank(position) < rank(*best) {
                *best = position;
            }
        }
        let pairs = members
            .into_par_iter()
            .with_min_len(MIN_REPEATS_PER_THREAD)
            .map(|(position, group)| (position, chosen[&group]));
        pairs.filter(|&(a, b)| a != b && !self.are_form_letters(rows[a], rows[b])).collect()
    }

    /// Some rows without those that have a stand-in among them.
    pub fn without_repeats(&self, rows: &[Row]) -> Vec<Row> {
        let mut kept = Vec::with_capacity(rows.len());
        let mut start = 0;
        for (position, _) in self.stand_ins(rows) {
            kept.extend_from_slice(&rows[start..position]);
            start = position + 1;
        }
        kept.extend_from_slice(&rows[start..]);
        kept
    }

    /// Whether one author sent two copies under titles on different topics, which they then go by.
    /// Spam varies its titles too, but also its senders.
    fn are_form_letters(&self, a: Row, b: Row) -> bool {
        self.documents().author_id(a) == self.documents().author_id(b) && !self.have_one_topic(a, b)
    }

    fn have_one_topic(&self, a: Row, b: Row) -> bool {
        let (a, b) = (self.similarity().vector(a), self.similarity().vector(b));
        if a.is_empty() {
            return b.is_empty();
        }
        let heaviest = &a[..a.len().min(TERMS_COMPARED)];
        let shared = heaviest.iter().filter(|own| b.iter().any(|other| other.term() == own.term()));
        2 * shared.count() >= heaviest.len()
    }
}
