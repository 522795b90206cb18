//! Fits clusters with each group of repeats counted once. A thousand copies of one advertisement
//! would otherwise take a cluster, however little they have to say.

use foldhash::HashMap;

use super::shared::assignment::Assignment;
use super::{Input, Partition};
use crate::document::Row;

/// A set, split into its repeats and the documents that clusters are fitted to.
pub struct Repeats<'a> {
    input: Input<'a>,
    stand_ins: Vec<(usize, usize)>,
    /// The positions and the rows of the other documents. They are left empty if that is all.
    fitted: Vec<usize>,
    fitted_rows: Vec<Row>,
}

impl<'a> Repeats<'a> {
    /// `stand_ins` has the position of each repeat, with that of the document that stands for it.
    pub fn new(input: Input<'a>, stand_ins: Vec<(usize, usize)>) -> Self {
        let mut fitted = Vec::new();
        if !stand_ins.is_empty() {
            let mut is_fitted = vec![true; input.rows.len()];
            for &(repeat, _) in &stand_ins {
                is_fitted[repeat] = false;
            }
            fitted.extend((0..input.rows.len()).filter(|&position| is_fitted[position]));
        }
        let fitted_rows = fitted.iter().map(|&position| input.rows[position]).collect();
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
        let mut assignment = part.assignment_within(&self.fitted, self.input.rows.len(), 0);
        let Assignment { labels, scores } = &mut assignment;
        let leaders = leaders(&self.input, &self.stand_ins, &self.fitted);
        for (&(repeat, _), leader) in self.stand_ins.iter().zip(leaders) {
            labels[repeat] = labels[leader];
            scores[repeat] = scores[leader];
        }
        Partition { note: part.note, ..Partition::new(&self.input, assignment) }
    }
}

/// For each repeat, the fitted position whose cluster it joins. Threads stay whole, so a repeat that
/// was answered goes with its answers.
fn leaders(input: &Input, stand_ins: &[(usize, usize)], fitted: &[usize]) -> Vec<usize> {
    let Some(threads) = input.threads else {
        return stand_ins.iter().map(|&(_, stand_in)| stand_in).collect();
    };
    let thread_at = |position: usize| threads[input.rows[position].index()];
    let mut has_repeat = vec![false; threads.len()];
    let mut by_thread = HashMap::<Row, usize>::default();
    for &(repeat, stand_in) in stand_ins {
        has_repeat[thread_at(repeat).index()] = true;
        by_thread.entry(thread_at(repeat)).or_insert(stand_in);
    }
    for &position in fitted {
        if has_repeat[thread_at(position).index()] {
            by_thread.insert(thread_at(position), position);
        }
    }
    stand_ins.iter().map(|&(repeat, _)| by_thread[&thread_at(repeat)]).collect()
}
