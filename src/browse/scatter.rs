//! A view's documents as panes.

use anyhow::ensure;
use rayon::prelude::*;

use super::features;
use super::parts::PanePart;
use super::topics::TopicSplitter;
use super::view::View;
use crate::analysis::terms_of;
use crate::cluster::{self, Algorithm, Input, Partition, Repeats};
use crate::digest::{self, Details, Digest, Members, Wording};
use crate::document::Row;
use crate::progress::Progress;
use crate::vector::{TermId, Vectors};

/// A set as panes, which are numbered from 1.
#[derive(Debug)]
pub struct Scatter {
    /// How many documents the panes have together.
    pub documents: usize,
    /// The largest first. Documents without usable words, if there are any, are the last.
    pub panes: Vec<Digest>,
    /// What to know about how it was made.
    pub note: Option<String>,
    partition: Partition,
    /// The documents of each pane.
    members: Vec<Members>,
    details: Vec<Details>,
    topic_splitter: TopicSplitter,
}

impl Scatter {
    /// Describes the clusters of a partition of the view's documents.
    pub(crate) fn new(
        view: &View,
        partition: Partition,
        progress: &Progress,
    ) -> anyhow::Result<Self> {
        let index = view.index();
        let (mut groups, period) = rayon::join(
            || digest::rows_by_cluster(view.rows(), &partition),
            || digest::period(index, view.rows()),
        );
        // The last group is for the documents without usable words.
        let wordless = groups.pop().unwrap_or_default();
        let topic_splitter = TopicSplitter::new(view, groups.len());
        let split = groups.into_par_iter().map(|rows| topic_splitter.members(rows, progress));
        let mut members: Vec<Members> = split.collect::<anyhow::Result<_>>()?;
        digest::mark_robots(index, &mut members);
        let has_wordless = !wordless.is_empty();
        if has_wordless {
            members.push(Members { rows: wordless, ..Members::default() });
        }
        let described = view.with_wording(|wording| {
            digest::describe(index, &members, has_wordless, wording, period)
        })?;
        let (mut panes, details): (Vec<Digest>, Vec<Details>) = described.into_iter().unzip();
        for (pane, members) in panes.iter_mut().zip(&members) {
            features::add_means(view, pane, &members.rows);
        }
        let note = partition.note.clone();
        Ok(Self { documents: view.len(), panes, note, partition, members, details, topic_splitter })
    }

    pub(super) fn partition(&self) -> &Partition {
        &self.partition
    }

    /// The index into `panes` of a pane's number.
    pub(super) fn pane_index(&self, pane: usize) -> anyhow::Result<usize> {
        let count = self.panes.len();
        ensure!((1..=count).contains(&pane), "there is no pane {pane}; this set has {count}");
        Ok(pane - 1)
    }

    /// The index into `panes` of the document at a position of the view.
    pub(super) fn pane_index_at(&self, position: usize) -> usize {
        // `UNCLUSTERED` is the largest number, and its pane follows the clusters.
        (self.partition.assignment[position] as usize).min(self.partition.clusters)
    }

    /// A pane's documents.
    pub fn rows(&self, pane: usize) -> anyhow::Result<&[Row]> {
        Ok(&self.members[self.pane_index(pane)?].rows)
    }

    /// The documents of one of a pane's topics, which are numbered from 1 too.
    pub fn topic_rows(&self, pane: usize, topic: usize) -> anyhow::Result<Vec<Row>> {
        self.part(PanePart::topic(pane, topic))?;
        let index = self.pane_index(pane)?;
        let subcluster = self.details[index].topic_subclusters[topic - 1];
        let members = &self.members[index];
        if members.left_out == 0 {
            return Ok(members.subclusters[subcluster].clone());
        }
        Ok(self.topic_splitter.split_whole(&members.rows)?.swap_remove(subcluster))
    }

    /// How typical the document at a position of the view is of its pane. Examples rank highest.
    pub(super) fn typicality(&self, view: &View, position: usize) -> f32 {
        let pane = self.pane_index_at(position);
        let row = view.rows()[position];
        let examples = &self.panes[pane].examples;
        match examples.iter().position(|example| example.row == row) {
            // A profile gives no more than 1.
            Some(place) => 1.0 + (examples.len() - place) as f32,
            None => self.details[pane].profile.typicality(view.index(), row),
        }
    }

    /// The documents of some panes, in rising order.
    pub fn rows_of_panes(&self, panes: &[usize]) -> anyhow::Result<Vec<Row>> {
        self.rows_of_parts(&PanePart::wholes(panes))
    }
}

impl View {
    /// Clusters the set afresh, without describing the clusters.
    pub(crate) fn partition(&self, progress: &Progress) -> anyhow::Result<Partition> {
        let params = &self.settings().params;
        params.validate()?;
        let documents = self.index().documents();
        self.with_cluster_input(|input| {
            // The classical methods are kept as they were published.
            if params.algorithm != Algorithm::Buckshot {
                return Ok(cluster::scatter(input, params, progress)?);
            }
            let repeats = Repeats::new(*input, self.index().stand_ins(input.rows));
            let partition = if documents.has_robots() {
                let is_robot = |row| documents.is_robot(row);
                cluster::scatter_with_robots(&repeats.distinct(), is_robot, params, progress)?
            } else {
                cluster::scatter(&repeats.distinct(), params, progress)?
            };
            Ok(repeats.place(partition))
        })
    }

    /// Runs something that words digests. What was searched for or banned names no pane.
    pub(super) fn with_wording<T>(&self, work: impl FnOnce(Wording) -> T) -> T {
        let mut unwanted = self.words();
        unwanted.extend_from_slice(&self.settings().banned);
        work(Wording { weighting: self.settings().weighting, unwanted: &unwanted })
    }

    /// Runs something on the set as the algorithms see it.
    pub(crate) fn with_cluster_input<T>(
        &self,
        work: impl FnOnce(&Input) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let index = self.index();
        let features = features::columns(self)?;
        let mut vectors = index.similarity().vectors_of(self.rows())?;
        let empty_starts;
        if self.settings().features_only && !features.is_empty() {
            // With all rows starting at zero, every vector is empty.
            empty_starts = vec![0; index.documents().row_count() + 1];
            vectors = Vectors { starts: &empty_starts, ..vectors };
        }
        work(&Input {
            vectors,
            rows: self.rows(),
            keys: index.documents().keys(),
            threads: index.documents().threads(),
            banned: &self.banned_terms(),
            features: &features,
        })
    }

    /// The terms of the banned words in each of the collection's languages, in rising order.
    pub(super) fn banned_terms(&self) -> Vec<TermId> {
        let index = self.index();
        let mut terms = Vec::new();
        for word in &self.settings().banned {
            for language in index.about().languages_in_use() {
                let keys = terms_of(word, language).into_iter();
                terms.extend(keys.filter_map(|(key, _)| index.vocabulary().find(key)));
            }
        }
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    /// The documents of some panes.
    pub fn pane_rows(&self, panes: &[usize], progress: &Progress) -> anyhow::Result<Vec<Row>> {
        self.scatter(progress)?.rows_of_panes(panes)
    }
}
