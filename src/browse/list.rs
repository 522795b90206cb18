//! A view's documents as a list of threads.

use std::ops::Range;

use rayon::prelude::*;

use super::view::View;
use crate::document::Row;
use crate::progress::Progress;

/// What a list is sorted by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Those nearest the centre of their pane first.
    #[default]
    Centrality,
    /// The newest first.
    Date,
    /// The best hits first.
    Score,
}

/// Documents in order. A thread stays together, oldest message first, and ranks as its best.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// The documents.
    pub rows: Vec<Row>,
    /// One a row, if the set is ranked.
    pub scores: Option<Vec<f32>>,
    /// The part of `rows` that each thread has.
    pub threads: Vec<Range<usize>>,
}

impl View {
    /// The documents of some panes or, with none named, of the whole set.
    pub fn list(
        &self,
        panes: &[usize],
        order: Order,
        progress: &Progress,
    ) -> anyhow::Result<Listing> {
        let index = self.index();
        let scatter = (order == Order::Centrality || !panes.is_empty())
            .then(|| self.scatter(progress))
            .transpose()?;
        let mut wanted = vec![
            panes.is_empty();
            scatter.as_ref().map_or(0, |scatter| scatter.partition.clusters) + 1
        ];
        for &pane in panes {
            scatter.as_ref().map(|scatter| scatter.rows(pane)).transpose()?;
            wanted[pane - 1] = true;
        }
        let pane = |at: usize| {
            scatter
                .as_ref()
                .map_or(0, |s| (s.partition.assignment[at] as usize).min(s.partition.clusters))
        };
        let scores = self.0.set.scores.as_deref();
        let merit = |at: usize| match (order, &scatter, scores) {
            (Order::Centrality, Some(scatter), _) => f64::from(scatter.partition.centrality[at]),
            (Order::Score, _, Some(scores)) => f64::from(scores[at]),
            _ => index.columns.dates[self.rows()[at].index()] as f64,
        };

        let mut positions: Vec<usize> = (0..self.len()).filter(|&at| wanted[pane(at)]).collect();
        let thread = |&at: &usize| index.thread(self.rows()[at]);
        // Rows are in this order already, but for those that updates added.
        positions.sort_by_key(|at| (thread(at), index.date(self.rows()[*at])));
        let ranked = positions.chunk_by(|a, b| thread(a) == thread(b)).map(|members| {
            let first = self.rows()[members[0]];
            (
                members.iter().map(|&at| merit(at)).fold(f64::MIN, f64::max),
                index.date(first),
                index.key(first),
                members,
            )
        });
        let mut ranked: Vec<_> = ranked.collect();
        progress.check()?;
        ranked.par_sort_unstable_by(|a, b| {
            b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)).then(a.2.cmp(&b.2))
        });

        let ordered = || ranked.iter().flat_map(|&(.., members)| members.iter().copied());
        let mut end = 0;
        let threads = ranked.iter().map(|(.., members)| {
            end += members.len();
            end - members.len()..end
        });
        Ok(Listing {
            rows: ordered().map(|at| self.rows()[at]).collect(),
            scores: scores.map(|scores| ordered().map(|at| scores[at]).collect()),
            threads: threads.collect(),
        })
    }
}
