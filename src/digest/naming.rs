//! Putting sibling clusters into words: a label and terms for each, and the names of its topics.

use rayon::prelude::*;

use super::labels::{Group, Label, LabelShape, PART_SEPARATOR, label_siblings};
use super::members::Members;
use super::profile::Profile;
use super::sample::{ClusterSample, usual_length};
use super::terms::{Term, TermFilter, Wording, stems, terms_beside};
use super::topics::name_subclusters;
use super::tuning::{CLUSTER_CANDIDATES, MIN_CLUSTER_SAMPLE, SAMPLE_DOCUMENTS};
use super::weights::{SetUsage, Usage};
use crate::index::{Damaged, Index};

/// The first part of the label of the pane that robots have to themselves.
const ROBOTS_LABEL: &str = "robot mail";

/// What a cluster is called, and its other terms.
#[derive(Clone, Debug, Default)]
pub struct ClusterName {
    pub label: String,
    pub terms: Vec<Term>,
}

/// What the sample of one cluster says about it.
pub struct Study<'a> {
    pub group: Group<'a>,
    pub profile: Profile,
    /// By subcluster: its label, if it has one.
    pub topic_labels: Vec<Option<String>>,
}

/// Names sibling clusters. No label has a part of a label that is `taken`, or of a sibling's.
pub fn name_clusters(
    index: &Index,
    clusters: &[Members],
    wording: Wording,
    taken: &[String],
) -> Result<Vec<ClusterName>, Damaged> {
    let samples = read_samples(index, clusters, wording)?;
    let studies = study(index, clusters, &samples, wording)?;
    Ok(names(index, clusters, &studies, taken))
}

pub fn read_samples(
    index: &Index,
    clusters: &[Members],
    wording: Wording,
) -> Result<Vec<ClusterSample>, Damaged> {
    let size = MIN_CLUSTER_SAMPLE.max(SAMPLE_DOCUMENTS / clusters.len().max(4));
    let read = |members| ClusterSample::read(index, members, size, wording.weighting);
    clusters.par_iter().map(read).collect()
}

/// Compares each cluster with its siblings, or a lone one with the collection.
pub fn study<'a>(
    index: &Index,
    clusters: &[Members],
    samples: &'a [ClusterSample],
    wording: Wording,
) -> Result<Vec<Study<'a>>, Damaged> {
    let usual_length = usual_length(samples);
    let usages: Vec<Usage> =
        samples.par_iter().map(|sample| Usage::new(sample, sample.all(), usual_length)).collect();
    let set = SetUsage::new(&usages);
    let unwanted = wording.unwanted_stems(index);
    let study_cluster = |number: usize| {
        let sample = &samples[number];
        let usage = &usages[number];
        let others = if clusters.len() > 1 {
            set.others_than(usage)
        } else {
            set.rest_of_collection(index, usage, clusters[number].rows.len())
        };
        let terms = usage.heaviest(index, &others, wording.weighting, CLUSTER_CANDIDATES);
        let mut shape = LabelShape::CLUSTER;
        if clusters[number].is_robots {
            shape = shape.after(ROBOTS_LABEL);
        }
        let filter = TermFilter::new(index, sample, &unwanted);
        let candidates = filter.candidates(&terms)?;
        Ok(Study {
            group: Group { sample, documents: sample.all(), candidates, shape },
            profile: Profile::new(&terms),
            topic_labels: name_subclusters(index, &filter, sample, usage, &others)?,
        })
    };
    (0..clusters.len()).into_par_iter().map(study_cluster).collect()
}

pub fn names(
    index: &Index,
    clusters: &[Members],
    studies: &[Study],
    taken: &[String],
) -> Vec<ClusterName> {
    let taken_parts = taken.iter().flat_map(|label| label.split(PART_SEPARATOR));
    let groups: Vec<&Group> = studies.iter().map(|study| &study.group).collect();
    let labels = label_siblings(&groups, taken_parts.map(|part| stems(index, part)).collect());
    let name = |number: usize| {
        let candidates = &groups[number].candidates;
        ClusterName {
            label: label_text(&labels[number], groups[number], &clusters[number], number),
            terms: terms_beside(&labels[number].parts, candidates),
        }
    };
    (0..clusters.len()).into_par_iter().map(name).collect()
}

fn label_text(label: &Label, group: &Group, members: &Members, number: usize) -> String {
    match (members.is_robots, label.parts.is_empty()) {
        (true, true) => ROBOTS_LABEL.to_owned(),
        (true, false) => format!("{ROBOTS_LABEL}{PART_SEPARATOR}{}", label.text()),
        (false, false) => label.text(),
        // Its siblings have all of its terms, so only a number can tell it from them.
        (false, true) => {
            let term = group.candidates.first().map_or("cluster", |first| &first.text);
            format!("{term:.30} ({})", number + 1)
        }
    }
}
