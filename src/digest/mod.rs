//! A cluster to what a pane shows. Knows nothing of the algorithm that made it.
//!
//! A `sample` of each cluster is read, and its terms get `weights`. Those that `terms` lets through
//! make the `labels` of the cluster and its `topics`, and the `profile` that ranks its `examples`.

mod bursts;
mod contrast;
mod counts;
mod dates;
mod examples;
mod excerpt;
mod filler;
mod labels;
mod members;
mod naming;
mod profile;
mod sample;
mod terms;
mod titles;
mod topics;
mod tuning;
mod weights;

use std::cmp::Reverse;

pub use bursts::{Burst, find_bursts};
pub use contrast::{contrasting_people, contrasting_terms, telling_terms};
pub use counts::{commonest, count_authors, count_sources, tally};
pub use dates::{
    Bars, Histogram, Period, SECONDS_PER_DAY, TimeUnit, first_and_last, histogram, histogram_by,
    period,
};
pub use examples::Example;
pub use excerpt::excerpt;
pub use labels::{PART_SEPARATOR, TOPIC_SEPARATOR};
pub use members::{Members, mark_robots, rows_by_cluster};
pub use naming::{ClusterName, name_clusters};
pub use profile::Profile;
use rayon::prelude::*;
pub use terms::{Term, Wording};
pub use titles::{bare_title, full_title};
pub use topics::Topic;
pub use weights::Weighting;

use self::naming::Study;
use crate::document::Row;
use crate::index::{Damaged, Index};

/// As many authors as the detail pane has room for.
const MAX_AUTHORS: usize = 8;
const WORDLESS_LABEL: &str = "no usable words";

/// What a pane shows of its cluster.
#[derive(Clone, Debug, Default)]
pub struct Digest {
    /// How many documents it has.
    pub size: usize,
    /// One to three terms, joined by ` · `, that cover it and that no sibling has.
    pub label: String,
    /// The subjects within it, largest first. They need not account for all of its documents.
    pub topics: Vec<Topic>,
    /// Its other telling terms, heaviest first.
    pub terms: Vec<Term>,
    /// Typical documents from its several topics, one a thread.
    pub examples: Vec<Example>,
    /// Where its documents come from, commonest first.
    pub sources: Vec<(String, usize)>,
    /// Its most frequent authors.
    pub authors: Vec<(String, usize)>,
    /// Its documents over the period of the whole set, if that has dates.
    pub histogram: Option<Histogram>,
    /// Its first and last date.
    pub dates: Option<(i64, i64)>,
    /// It is the last group, of documents that have nothing to be clustered by.
    pub wordless: bool,
}

impl Digest {
    /// The terms that make up its label.
    pub fn label_parts(&self) -> impl Iterator<Item = &str> {
        self.label.split(PART_SEPARATOR)
    }
}

/// What is known of a cluster besides what its pane shows.
#[derive(Debug, Default)]
pub struct Details {
    /// By topic: its index among the cluster's subclusters.
    pub topic_subclusters: Vec<usize>,
    pub profile: Profile,
}

/// Describes sibling clusters. With `last_is_wordless`, the last holds the documents that have
/// nothing to be clustered by.
pub fn describe(
    index: &Index,
    clusters: &[Members],
    last_is_wordless: bool,
    wording: Wording,
    period: Option<Period>,
) -> Result<Vec<(Digest, Details)>, Damaged> {
    let samples = naming::read_samples(index, clusters, wording)?;
    let named = &clusters[..clusters.len() - usize::from(last_is_wordless)];
    let studies = naming::study(index, named, &samples[..named.len()], wording)?;
    let names = naming::names(index, named, &studies, &[]);
    let describe_cluster = |number: usize| {
        let rows = &clusters[number].rows;
        let mut digest = counted_digest(index, rows, period)?;
        let mut details = Details::default();
        let mut terms = &[][..];
        if let Some(study) = studies.get(number) {
            digest.label = names[number].label.clone();
            digest.terms = names[number].terms.clone();
            add_topics(study, &clusters[number], &mut digest, &mut details);
            details.profile = study.profile.clone();
            terms = &study.group.candidates;
        } else {
            digest.label = WORDLESS_LABEL.to_owned();
            digest.wordless = true;
        }
        digest.examples =
            examples::examples(index, rows, &samples[number], &details.profile, terms)?;
        Ok((digest, details))
    };
    let mut described: Vec<(Digest, Details)> =
        (0..clusters.len()).into_par_iter().map(describe_cluster).collect::<Result<_, _>>()?;
    examples::drop_repeats(index, described.iter_mut().map(|(digest, _)| digest));
    Ok(described)
}

fn add_topics(study: &Study, members: &Members, digest: &mut Digest, details: &mut Details) {
    let mut named = Vec::new();
    for (subcluster, label) in study.topic_labels.iter().enumerate() {
        if let Some(label) = label {
            let size = members.subcluster_size(subcluster);
            named.push((subcluster, Topic { label: label.clone(), size }));
        }
    }
    named.sort_by_key(|(_, topic)| Reverse(topic.size));
    (details.topic_subclusters, digest.topics) = named.into_iter().unzip();
}

/// The parts of a digest that are counted over all of its documents.
fn counted_digest(index: &Index, rows: &[Row], period: Option<Period>) -> Result<Digest, Damaged> {
    let mut digest = Digest {
        size: rows.len(),
        sources: count_sources(index, rows)?,
        authors: count_authors(index, rows, MAX_AUTHORS)?,
        ..Digest::default()
    };
    if let Some(period) = period {
        let histogram = histogram(index, rows, period);
        let has_strays = histogram.earlier + histogram.later > 0;
        digest.dates = if has_strays { first_and_last(index, rows) } else { histogram.dates };
        digest.histogram = Some(histogram);
    }
    Ok(digest)
}
