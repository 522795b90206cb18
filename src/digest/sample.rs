//! The documents that are read to describe a cluster, with their terms.

use std::ops::Range;

use foldhash::HashMap;

use super::members::Members;
use super::weights::Weighting;
use crate::document::Row;
use crate::index::{Damaged, Index};
use crate::vector::{Entry, TermId};

/// Some of a cluster's documents. Their terms are numbered compactly, as columns.
#[derive(Default)]
pub struct ClusterSample {
    pub documents: Vec<SampledDocument>,
    /// By subcluster: its part of `documents`.
    pub subclusters: Vec<Range<usize>>,
    /// By column: the term.
    pub terms: Vec<TermId>,
    columns: HashMap<TermId, u32>,
    mentions: Vec<Mention>,
}

pub struct SampledDocument {
    pub row: Row,
    /// How many documents of the cluster it stands for.
    pub weight: f32,
    /// Counts the threads of the sample, from 1.
    pub thread: u32,
    /// The sum of the counts of its terms, in quarters.
    pub length: f32,
    mentions: Range<usize>,
}

/// A term in a document's own words.
#[derive(Clone, Copy)]
pub struct Mention {
    pub column: u32,
    /// How often it occurs there.
    pub quarters: u32,
}

impl ClusterSample {
    /// Reads about `size` documents. Each subcluster gets as many, so that small ones can be named.
    pub fn read(
        index: &Index,
        members: &Members,
        size: usize,
        weighting: Weighting,
    ) -> Result<Self, Damaged> {
        let mut sample = Self::default();
        sample.columns.reserve(members.rows.len().min(size) * 12);
        if members.subclusters.is_empty() {
            sample.add_evenly(index, &members.rows, size, weighting)?;
        }
        for rows in &members.subclusters {
            let start = sample.documents.len();
            sample.add_evenly(index, rows, size.div_ceil(members.subclusters.len()), weighting)?;
            for document in &mut sample.documents[start..] {
                document.weight *= members.subcluster_scale();
            }
            sample.subclusters.push(start..sample.documents.len());
        }
        Ok(sample)
    }

    /// Rows are ordered by fine cluster and then by hash, so even steps give a stratified sample.
    fn add_evenly(
        &mut self,
        index: &Index,
        rows: &[Row],
        size: usize,
        weighting: Weighting,
    ) -> Result<(), Damaged> {
        let rows = &index.without_repeats(rows);
        let size = size.min(rows.len());
        for number in 0..size {
            let position = (2 * number + 1) * rows.len() / (2 * size);
            let mut weight = rows.len() as f32 / size as f32;
            if weighting == Weighting::Information {
                // A thread of n messages counts as √n, so that one long thread cannot name a pane.
                weight /= (thread_length(index, rows, position) as f32).sqrt();
            }
            self.add(index, rows[position], weight)?;
        }
        Ok(())
    }

    fn add(&mut self, index: &Index, row: Row, weight: f32) -> Result<(), Damaged> {
        let start = self.mentions.len();
        for count in index.similarity().term_counts(row) {
            let count = count?;
            // Less than one occurrence is a word that was only quoted.
            if count.quarters < Entry::ONCE {
                continue;
            }
            let term = TermId(count.term);
            let column = *self.columns.entry(term).or_insert_with(|| {
                self.terms.push(term);
                self.terms.len() as u32 - 1
            });
            self.mentions.push(Mention { column, quarters: count.quarters });
        }
        let thread = match self.documents.last() {
            Some(last) if index.thread(last.row) == index.thread(row) => last.thread,
            Some(last) => last.thread + 1,
            None => 1,
        };
        let mentions = start..self.mentions.len();
        let length = self.mentions[start..].iter().map(|mention| mention.quarters as f32).sum();
        self.documents.push(SampledDocument { row, weight, thread, length, mentions });
        Ok(())
    }

    pub fn all(&self) -> Range<usize> {
        0..self.documents.len()
    }

    pub fn mentions(&self, document: &SampledDocument) -> &[Mention] {
        &self.mentions[document.mentions.clone()]
    }

    pub fn threads_in(&self, documents: &Range<usize>) -> u32 {
        match &self.documents[documents.clone()] {
            [] => 0,
            [_] => 1,
            [first, .., last] => last.thread - first.thread + 1,
        }
    }

    /// How many documents some of the sampled ones stand for.
    pub fn weight_of(&self, documents: impl IntoIterator<Item = usize>) -> f32 {
        documents.into_iter().map(|number| self.documents[number].weight).sum()
    }
}

/// How many rows around a position belong to its thread.
fn thread_length(index: &Index, rows: &[Row], position: usize) -> usize {
    let thread = index.thread(rows[position]);
    let is_in_thread = |row: &&Row| index.thread(**row) == thread;
    let before = rows[..position].iter().rev().take_while(is_in_thread).count();
    before + rows[position..].iter().take_while(is_in_thread).count()
}

/// The median length of the sampled documents of a set.
pub fn usual_length(samples: &[ClusterSample]) -> f32 {
    let documents = samples.iter().flat_map(|sample| &sample.documents);
    let mut lengths: Vec<f32> = documents.map(|document| document.length).collect();
    if lengths.is_empty() {
        return 1.0;
    }
    let middle = lengths.len() / 2;
    let (_, median, _) = lengths.select_nth_unstable_by(middle, f32::total_cmp);
    median.max(1.0)
}
