//! Naming the subclusters of a cluster.

use super::labels::{Group, LabelShape, TakenStems, label_siblings};
use super::sample::ClusterSample;
use super::terms::TermFilter;
use super::tuning::{MIN_TOPIC_COVER, TOPIC_CANDIDATES};
use super::weights::{Background, Usage, Weighting};
use crate::index::{Damaged, Index};

/// One subject within a pane.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Topic {
    /// One or two terms, which no other topic of the pane has.
    pub label: String,
    /// How many documents it has. In a pane of 8,000 or more, this is an estimate.
    pub size: usize,
}

/// By subcluster: its label, unless it is too mixed for any label to be true of it.
pub fn name_subclusters(
    index: &Index,
    filter: &TermFilter,
    sample: &ClusterSample,
    cluster: &Usage,
    other_clusters: &Background,
) -> Result<Vec<Option<String>>, Damaged> {
    let mut groups = Vec::new();
    for documents in &sample.subclusters {
        let (usage, background) = cluster.part(documents.clone(), other_clusters);
        let terms = usage.heaviest(index, &background, Weighting::Information, TOPIC_CANDIDATES);
        groups.push(Group {
            sample,
            documents: documents.clone(),
            candidates: filter.candidates(&terms)?,
            shape: LabelShape::TOPIC,
        });
    }
    let groups: Vec<&Group> = groups.iter().collect();
    let mut names = Vec::new();
    for label in label_siblings(&groups, TakenStems::default()) {
        names.push(if label.cover >= MIN_TOPIC_COVER { Some(label.text()) } else { None });
    }
    Ok(names)
}
