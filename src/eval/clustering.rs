//! Measuring how a set is clustered, against known classes or by itself.

use std::time::{Duration, Instant};

use super::agreement::Agreement;
use super::classes::Classes;
use super::internal::InternalMeasures;
use crate::browse::{Scatter, View};
use crate::cluster::{Params, Partition, UNCLUSTERED};
use crate::progress::Progress;

/// How well one method clustered a set.
#[derive(Clone, Debug)]
pub struct Evaluation {
    pub params: Params,
    /// How many clusters it made.
    pub clusters: usize,
    /// How many documents had nothing to be clustered by.
    pub unclustered: usize,
    /// The label of each pane. Those documents, if there are any, are the last.
    pub panes: Vec<String>,
    /// How long the clustering took, without the labels and the measures.
    pub time: Duration,
    /// What to know about how it was made.
    pub note: Option<String>,
    pub measures: Measures,
}

/// What can be measured depends on whether the classes are known.
#[derive(Clone, Debug)]
pub enum Measures {
    /// Against the classes. The table has a row for each pane.
    External(Agreement),
    /// From the similarities alone.
    Internal(InternalMeasures),
}

/// Clusters a set, and measures the clusters by themselves.
pub fn evaluate_clusters(
    view: &View,
    params: Params,
    progress: &Progress,
) -> anyhow::Result<Evaluation> {
    let view = view.with_params(params);
    evaluate(&view, progress, |partition| {
        view.with_cluster_input(|input| {
            Ok(Measures::Internal(InternalMeasures::new(input, partition, progress)?))
        })
    })
}

/// Clusters the labelled documents, and compares the clusters with their classes.
pub fn evaluate_against_classes(
    classes: &Classes,
    params: Params,
    progress: &Progress,
) -> anyhow::Result<Evaluation> {
    evaluate(&classes.view.with_params(params), progress, |partition| {
        Ok(Measures::External(Agreement::new(&partition.assignment, &classes.labels)))
    })
}

fn evaluate(
    view: &View,
    progress: &Progress,
    measure: impl FnOnce(&Partition) -> anyhow::Result<Measures>,
) -> anyhow::Result<Evaluation> {
    progress.begin("evaluating", 0);
    let start = Instant::now();
    let partition = view.partition(progress)?;
    let time = start.elapsed();
    let measures = measure(&partition)?;
    let clusters = partition.clusters;
    let unclustered = partition.assignment.iter().filter(|&&own| own == UNCLUSTERED).count();
    let scatter = Scatter::new(view, partition, progress)?;
    Ok(Evaluation {
        params: view.settings().params,
        clusters,
        unclustered,
        panes: scatter.panes.into_iter().map(|pane| pane.label).collect(),
        time,
        note: scatter.note,
        measures,
    })
}
