//! Fits clusters with each group of repeats counted once. A thousand copies of one advertisement
//! would otherwise take a cluster, however little they have to say.

use std::ops::Range;

use foldhash::HashMap;

use super::{Input, Partition};
use crate::document::Row;

/// A set, split into its repeats and the documents that clusters are fitted to.
pub struct Repeats<'a> {
    input: Input<'a>,
    stand_ins: Vec<(usize, usize)>,
    /// The positions before, between and after the repeats.
    fitted: Vec<Range<usize>>,
    /// The rows at those positions. It is left empty if that is all of them.
    fitted_rows: Vec<Row>,
}

impl<'a> Repeats<'a> {
    /// `stand_ins` has the position of each repeat, in rising order, with that of the document that
    /// stands for it.
    pub fn new(input: Input<'a>, stand_ins: Vec<(usize, usize)>) -> Self {
        let mut fitted = Vec::new();
        let mut start = 0;
        for &(repeat, _) in &stand_ins {
            fitted.push(start..repeat);
            start = repeat + 1;
        }
        fitted.push(start..input.rows.len());

        let mut fitted_rows = Vec::new();
        if !stand_ins.is_empty() {
            fitted_rows.reserve(input.rows.len());
            for positions in &fitted {
                fitted_rows.extend_from_slice(&input.rows[positions.clone()]);
            }
        }
        Self { input, stand_ins, fitted, fitted_rows }
    }

    /// The set without its repeats.
    pub fn distinct(&self) -> Input<'_> {
        if self.stand_ins.is_empty() {
            return self.input;
        }
        Input { rows: &self.fitted_rows, ..self.input }
    }

    /// Makes a partition of [`Self::distinct`] one of the whole set.
    pub fn place(&self, part: Partition) -> Partition {
        if self.stand_ins.is_empty() {
            return part;
        }
        let mut labels = vec![0; self.input.rows.len()];
        for (repeats_before, positions) in self.fitted.iter().enumerate() {
            let in_part = positions.start - repeats_before..positions.end - repeats_before;
            labels[positions.clone()].copy_from_slice(&part.assignment[in_part]);
        }
        for (&(repeat, _), leader) in self.stand_ins.iter().zip(self.leaders()) {
            labels[repeat] = labels[leader];
        }
        Partition { note: part.note, ..Partition::new(&self.input, labels) }
    }

    /// For each repeat, the fitted position whose cluster it joins. Threads stay whole, so a repeat
    /// that was answered goes with its answers.
    fn leaders(&self) -> Vec<usize> {
        let Some(threads) = self.input.threads else {
            return self.stand_ins.iter().map(|&(_, stand_in)| stand_in).collect();
        };
        let thread_at = |position: usize| threads[self.input.rows[position].index()];
        let mut has_repeat = vec![false; threads.len()];
        let mut by_thread = HashMap::<Row, usize>::default();
        for &(repeat, stand_in) in &self.stand_ins {
            has_repeat[thread_at(repeat).index()] = true;
            by_thread.entry(thread_at(repeat)).or_insert(stand_in);
        }
        for position in self.fitted.iter().cloned().flatten() {
            if has_repeat[thread_at(position).index()] {
                by_thread.insert(thread_at(position), position);
            }
        }
        self.stand_ins.iter().map(|&(repeat, _)| by_thread[&thread_at(repeat)]).collect()
    }
}
