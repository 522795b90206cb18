//! A view's documents as a list of threads.

use serde::{Deserialize, Serialize};

use std::cmp::Ordering;
use std::ops::Range;

use rayon::prelude::*;

use super::parts::PanePart;
use super::view::View;
use crate::document::Row;
use crate::progress::Progress;

/// What a list is sorted by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// Those most typical of their pane first.
    #[default]
    Centrality,
    /// The newest first.
    Date,
    /// The best hits first.
    Score,
    /// The threads with the most messages first.
    Size,
    /// The threads in which the most people wrote first.
    People,
    /// The oldest first.
    Oldest,
}

/// Documents in order. A thread stays together, oldest message first, and ranks as its best.
#[derive(Clone, Debug, Default)]
pub struct DocumentList {
    /// The documents.
    pub rows: Vec<Row>,
    /// One for each row, if the set is ranked.
    pub scores: Option<Vec<f32>>,
    /// The part of `rows` that each thread has.
    pub threads: Vec<Range<usize>>,
}

impl DocumentList {
    /// The documents at some positions, in that order, as these threads.
    pub fn rearranged(&self, positions: &[usize], threads: Vec<Range<usize>>) -> Self {
        let scores = self.scores.as_ref().map(|scores| pick(scores, positions));
        Self { rows: pick(&self.rows, positions), scores, threads }
    }
}

/// The listed messages of one thread, with what it is sorted by.
struct RankedThread<'a> {
    /// What the order goes by, such as the highest score among them. Higher values come first.
    best: f64,
    first_date: Option<i64>,
    first_id_hash: u64,
    /// Their positions in the view, oldest first.
    positions: &'a [usize],
}

impl RankedThread<'_> {
    /// The best comes first, then the newest, and the hash settles ties in the same way every time.
    fn compare(&self, other: &Self) -> Ordering {
        let by_best = other.best.total_cmp(&self.best);
        let by_date = other.first_date.cmp(&self.first_date);
        by_best.then(by_date).then(self.first_id_hash.cmp(&other.first_id_hash))
    }
}

impl View {
    /// The documents of some panes or, with none named, of the whole set.
    pub fn list(
        &self,
        panes: &[usize],
        order: Order,
        progress: &Progress,
    ) -> anyhow::Result<DocumentList> {
        self.list_parts(&PanePart::wholes(panes), order, progress)
    }

    /// The same for panes and topics.
    pub fn list_parts(
        &self,
        parts: &[PanePart],
        order: Order,
        progress: &Progress,
    ) -> anyhow::Result<DocumentList> {
        let index = self.index();
        let rows = self.rows();
        let scatter = match order {
            Order::Centrality => Some(self.scatter(progress)?),
            Order::Score | Order::Date | Order::Size | Order::People | Order::Oldest => None,
        };
        let scores = if order == Order::Score { self.set().scores() } else { None };
        let value_at = |position: usize| match (&scatter, scores) {
            (Some(scatter), _) => f64::from(scatter.typicality(self, position)),
            (None, Some(scores)) => f64::from(scores[position]),
            (None, None) => index.date(rows[position]).unwrap_or(i64::MIN) as f64,
        };

        let value_of_thread = |positions: &[usize]| {
            let members = positions.iter().map(|&position| rows[position]);
            match order {
                Order::Centrality | Order::Score | Order::Date => {
                    positions.iter().copied().map(value_at).fold(f64::MIN, f64::max)
                }
                Order::Size => positions.len() as f64,
                // The fraction lets the larger thread win a tie.
                Order::People => {
                    self.collection().count_people(members) as f64 - 1.0 / positions.len() as f64
                }
                Order::Oldest => {
                    let first = members.filter_map(|row| index.date(row)).min();
                    -(first.unwrap_or(i64::MAX) as f64)
                }
            }
        };

        let mut positions = self.positions_in_parts(parts, progress)?;
        let thread_at = |position: usize| index.thread(rows[position]);
        // Rows are in this order already, but for those that updates added.
        positions.sort_by_key(|&position| (thread_at(position), index.date(rows[position])));
        let mut threads: Vec<RankedThread> = positions
            .par_chunk_by(|&a, &b| thread_at(a) == thread_at(b))
            .map(|positions| RankedThread {
                best: value_of_thread(positions),
                first_date: index.date(rows[positions[0]]),
                first_id_hash: index.key(rows[positions[0]]),
                positions,
            })
            .collect();
        progress.check()?;
        threads.par_sort_unstable_by(RankedThread::compare);
        Ok(self.list_of(&threads))
    }

    /// Why an order tells nothing about this set, if it does not.
    pub fn order_caveat(&self, order: Order) -> Option<&'static str> {
        let documents = self.index().documents();
        let mut rows = self.rows().iter().copied();
        match order {
            Order::Date | Order::Oldest if rows.all(|row| documents.date(row).is_none()) => {
                Some("No document in this set has a date.")
            }
            Order::People if rows.all(|row| documents.author_id(row).is_none()) => {
                Some(super::NO_AUTHORS)
            }
            Order::Centrality
            | Order::Score
            | Order::Size
            | Order::People
            | Order::Date
            | Order::Oldest => None,
        }
    }

    fn positions_in_parts(
        &self,
        parts: &[PanePart],
        progress: &Progress,
    ) -> anyhow::Result<Vec<usize>> {
        if parts.is_empty() {
            return Ok((0..self.len()).collect());
        }
        let rows = self.scatter(progress)?.rows_of_parts(parts)?;
        Ok(rows.into_par_iter().filter_map(|row| self.position(row)).collect())
    }

    fn list_of(&self, threads: &[RankedThread]) -> DocumentList {
        let mut positions = Vec::new();
        let mut ranges = Vec::with_capacity(threads.len());
        for thread in threads {
            let start = positions.len();
            positions.extend_from_slice(thread.positions);
            ranges.push(start..positions.len());
        }
        DocumentList {
            rows: pick(self.rows(), &positions),
            scores: self.set().scores().map(|scores| pick(scores, &positions)),
            threads: ranges,
        }
    }
}

fn pick<T: Copy>(values: &[T], positions: &[usize]) -> Vec<T> {
    positions.iter().map(|&position| values[position]).collect()
}
