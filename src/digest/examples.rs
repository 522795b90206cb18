//! The documents that stand for a cluster: typical ones, with telling titles, from its several topics.

use foldhash::HashMap;

use super::profile::Profile;
use super::sample::ClusterSample;
use super::terms::{Candidate, stems};
use super::titles::bare_title;
use super::tuning::{
    EXAMPLE_CANDIDATES, MAX_EXAMPLES, PLAIN_TITLE_WORTH, PROFILE_POWER, SAME_TOPIC_DISCOUNT,
};
use crate::document::Row;
use crate::index::{Damaged, Index};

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
    let title_words = word_weights(terms);
    for contender in &mut contenders {
        contender.title = bare_title(index, contender.row)?;
        contender.worth *= title_worth(index, &contender.title, &title_words);
    }

    let mut examples = Vec::new();
    while examples.len() < MAX_EXAMPLES && !contenders.is_empty() {
        contenders.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        let Contender { row, subcluster, title, .. } = contenders.remove(0);
        let lower_title = title.to_lowercase();
        contenders.retain(|other| other.title.to_lowercase() != lower_title);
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

/// The most typical sampled documents, one from a thread, without their titles.
fn most_typical(index: &Index, sample: &ClusterSample, profile: &Profile) -> Vec<Contender> {
    let mut all = Vec::new();
    for (number, document) in sample.documents.iter().enumerate() {
        all.push(Contender {
            row: document.row,
            subcluster: sample.subclusters.iter().position(|range| range.contains(&number)),
            title: String::new(),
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
        let weight = (term.weighted.weight.max(0.0) / heaviest).powf(PROFILE_POWER);
        for stem in &term.stems {
            weights.entry(stem.as_str()).or_insert(weight / term.stems.len() as f32);
        }
    }
    weights
}

/// From `PLAIN_TITLE_WORTH` to 1. Each telling word closes a part of the gap that is left.
fn title_worth(index: &Index, title: &str, word_weights: &HashMap<&str, f32>) -> f32 {
    let mut words = stems(index, title);
    words.sort_unstable();
    words.dedup();
    let mut gap = 1.0 - PLAIN_TITLE_WORTH;
    for word in &words {
        if let Some(weight) = word_weights.get(word.as_str()) {
            gap *= 1.0 - weight / 2.0;
        }
    }
    // A title of a word or two only repeats the label.
    let fullness = words.len().min(4) as f32 / 4.0;
    (1.0 - gap) * fullness.sqrt()
}

fn count_threads(index: &Index, rows: &[Row], examples: &mut [Example]) {
    if !index.about().has_threads {
        return;
    }
    let threads: Vec<Row> = rows.iter().map(|&row| index.thread(row)).collect();
    for example in examples {
        let thread = index.thread(example.row);
        example.thread_size = threads.iter().filter(|&&own| own == thread).count();
    }
}
