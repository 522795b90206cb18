//! Documents with scores, and ranking them.

use std::cmp::Reverse;

use crate::document::Row;
use crate::index::Index;

/// A document that was found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The document.
    pub row: Row,
    /// Higher is better.
    pub score: f32,
}

/// The best `count` hits in order. Of equals the newer comes first, and then the hash of the id
/// decides.
pub fn best(index: &Index, mut hits: Vec<Hit>, count: usize) -> Vec<Hit> {
    let tie = |hit: &Hit| (Reverse(index.date(hit.row)), index.key(hit.row));
    let order = |a: &Hit, b: &Hit| b.score.total_cmp(&a.score).then_with(|| tie(a).cmp(&tie(b)));
    if count < hits.len() {
        hits.select_nth_unstable_by(count, order);
        hits.truncate(count);
    }
    hits.sort_unstable_by(order);
    hits
}

pub fn rows_of(hits: &[Hit]) -> Vec<Row> {
    hits.iter().map(|hit| hit.row).collect()
}

/// Adds more hits, summing the scores of a row that is in both lists.
pub fn add_hits(hits: &mut Vec<Hit>, more: Vec<Hit>) {
    if more.is_empty() {
        return;
    }
    hits.extend(more);
    // These are two sorted runs, which the stable sort merges in one pass.
    hits.sort_by_key(|hit| hit.row);
    hits.dedup_by(|next, kept| {
        let is_same_row = next.row == kept.row;
        if is_same_row {
            kept.score += next.score;
        }
        is_same_row
    });
}
