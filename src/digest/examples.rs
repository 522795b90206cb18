//! The documents that stand for a cluster: typical ones, with telling titles, from its several topics.

use foldhash::HashMap;

use super::Digest;
use super::profile::Profile;
use super::sample::ClusterSample;
use super::terms::{Candidate, stems};
use super::titles::bare_title;
use super::tuning::{
    EXAMPLE_CANDIDATES, FULL_TITLE_WORDS, MAX_EXAMPLES, PLAIN_TITLE_WORTH, SAME_TOPIC_DISCOUNT,
    SAME_WORD_DISCOUNT,
};
use crate::document::Row;
use crate::index::{Damaged, Index};
use crate::vector::largest;

/// A typical document of a cluster.
#[derive(Clone, Debug)]
pub struct Example {
    /// The document.
    pub row: Row,
    /// Its id.
    pub id: String,
    /// Its title without reply marks and tags, or the start of its text.
    pub title: String,
    /// How many documents of its thread are in the cluster.
    pub thread_size: usize,
}

/// A document that may become an example.
struct Contender {
    row: Row,
    subcluster: Option<usize>,
    title: String,
    /// The distinct stems of the title.
    words: Vec<String>,
    /// How typical it is, less what the examples so far have in common with it.
    worth: f32,
}

/// The best examples among the sampled documents, no two of them with one thread or one title.
pub fn examples(
    index: &Index,
    rows: &[Row],
    sample: &ClusterSample,
    profile: &Profile,
    terms: &[Candidate],
) -> Result<Vec<Example>, Damaged> {
    let mut contenders = most_typical(index, sample, profile);
    let mut title_words = word_weights(terms);
    for contender in &mut contenders {
        contender.title = bare_title(index, contender.row)?;
        contender.words = stems(index, &contender.title);
        contender.words.sort_unstable();
        contender.words.dedup();
    }

    let mut examples = Vec::new();
    while examples.len() < MAX_EXAMPLES && !contenders.is_empty() {
        let mut worths = Vec::new();
        for contender in &contenders {
            worths.push(contender.worth * title_worth(&contender.words, &title_words));
        }
        let (best, _) = largest(&worths);
        let Contender { row, subcluster, title, words, .. } = contenders.remove(best);
        contenders.retain(|other| other.words != words);
        for word in &words {
            if let Some(weight) = title_words.get_mut(word.as_str()) {
                *weight *= SAME_WORD_DISCOUNT;
            }
        }
        for other in &mut contenders {
            if other.subcluster == subcluster {
                other.worth *= SAME_TOPIC_DISCOUNT;
            }
        }
        let id = index.documents().id(row)?.to_owned();
        examples.push(Example { row, id, title, thread_size: 1 });
    }
    count_threads(index, rows, &mut examples);
    Ok(examples)
}

/// Leaves a group of repeats only its first example. Its members may be in several clusters, if
/// they were answered in different threads.
pub fn drop_repeats<'a>(index: &Index, digests: impl Iterator<Item = &'a mut Digest>) {
    let mut groups = foldhash::HashSet::default();
    for digest in digests {
        digest.examples.retain(|example| {
            index.documents().repeat_group(example.row).is_none_or(|group| groups.insert(group))
        });
    }
}

/// The most typical sampled documents, one from a thread, without their titles.
fn most_typical(index: &Index, sample: &ClusterSample, profile: &Profile) -> Vec<Contender> {
    let mut all = Vec::new();
    for (number, document) in sample.documents.iter().enumerate() {
        all.push(Contender {
            row: document.row,
            subcluster: sample.subclusters.iter().position(|range| range.contains(&number)),
            title: String::new(),
            words: Vec::new(),
            worth: profile.typicality(index, document.row),
        });
    }
    all.sort_by(|a, b| b.worth.total_cmp(&a.worth).then(index.key(a.row).cmp(&index.key(b.row))));
    let mut threads = foldhash::HashSet::default();
    all.retain(|contender| threads.insert(index.thread(contender.row)));
    all.truncate(EXAMPLE_CANDIDATES);
    all
}

/// By stem: how much it says of the cluster, from 0 to 1.
fn word_weights(terms: &[Candidate]) -> HashMap<&str, f32> {
    let heaviest = terms.first().map_or(0.0, |term| term.weighted.weight).max(f32::MIN_POSITIVE);
    let mut weights = HashMap::default();
    for term in terms {
        let weight = term.weighted.weight.max(0.0) / heaviest;
        for stem in &term.stems {
            weights.entry(stem.as_str()).or_insert(weight / term.stems.len() as f32);
        }
    }
    weights
}

/// From 0 to 1: how much the words of a title say of the cluster.
fn title_worth(words: &[String], word_weights: &HashMap<&str, f32>) -> f32 {
    // Each telling word closes up to half of the gap that is left.
    let mut gap = 1.0 - PLAIN_TITLE_WORTH;
    let mut telling_words = 0;
    for word in words {
        if let Some(weight) = word_weights.get(word.as_str()) {
            gap *= 1.0 - weight / 2.0;
            telling_words += 1;
        }
    }
    let fullness = words.len().min(FULL_TITLE_WORDS) as f32 / FULL_TITLE_WORDS as f32;
    let focus = (telling_words + 1) as f32 / (words.len() + 2) as f32;
    (1.0 - gap) * (fullness * focus).sqrt()
}

fn count_threads(index: &Index, rows: &[Row], examples: &mut [Example]) {
    let Some(by_row) = index.documents().threads() else { return };
    let threads: Vec<Row> = rows.iter().map(|row| by_row[row.index()]).collect();
    for example in examples {
        let thread = index.thread(example.row);
        example.thread_size = threads.iter().filter(|&&own| own == thread).count();
    }
}
