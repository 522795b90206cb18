//! A cluster to what a pane shows. Knows nothing of the algorithm that made it.

mod labels;
mod weights;

use foldhash::HashMap;
pub use labels::{Name, Term, Wording, name};
use rayon::prelude::*;
pub use weights::Weighting;

use crate::analysis::Subject;
use crate::cluster::Partition;
use crate::cluster::sample::lowest;
use crate::document::Row;
use crate::index::{Index, NO_AUTHOR};

const EXAMPLES: usize = 8;
/// The examples come from among this many of the most central documents.
const CENTRAL: usize = 400;
const AUTHORS: usize = 8;
const BINS: usize = 48;
/// An untitled document is shown by this many bytes of its text.
const OPENING: usize = 100;

/// What a pane shows of its cluster.
#[derive(Clone, Debug, Default)]
pub struct Digest {
    /// How many documents it has.
    pub size: usize,
    /// A word or phrase that no sibling has.
    pub label: String,
    /// Its other telling terms, heaviest first.
    pub terms: Vec<Term>,
    /// The documents nearest its centre, one a thread.
    pub examples: Vec<Example>,
    /// Where its documents come from, commonest first.
    pub sources: Vec<(String, usize)>,
    /// Its most frequent authors.
    pub authors: Vec<(String, usize)>,
    /// Its documents over the period of the whole set; empty if there are no dates.
    pub histogram: Vec<u32>,
    /// Its first and last date.
    pub dates: Option<(i64, i64)>,
    /// It is the last group, of documents that have nothing to be clustered by.
    pub wordless: bool,
}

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

/// One cluster's documents in rising order, and how central each is.
#[derive(Clone, Debug, Default)]
pub struct Members {
    pub rows: Vec<Row>,
    pub centrality: Vec<f32>,
}

impl Members {
    /// The members of each cluster, and last those of none.
    pub fn of(rows: &[Row], partition: &Partition) -> Vec<Self> {
        let (rows, centrality) =
            rayon::join(|| deal(rows, partition), || deal(&partition.centrality, partition));
        std::iter::zip(rows, centrality)
            .map(|(rows, centrality)| Self { rows, centrality })
            .collect()
    }
}

/// Values by position as values by cluster.
fn deal<T: Copy>(values: &[T], partition: &Partition) -> Vec<Vec<T>> {
    let room = 3 * values.len() / (2 * partition.clusters + 2);
    let mut dealt: Vec<Vec<T>> =
        (0..=partition.clusters).map(|_| Vec::with_capacity(room)).collect();
    for (&value, &cluster) in values.iter().zip(&partition.assignment) {
        dealt[(cluster as usize).min(partition.clusters)].push(value);
    }
    dealt
}

/// The digests of sibling clusters, and of the `wordless` documents if there are any.
pub fn digests(
    index: &Index,
    clusters: &[Members],
    wordless: bool,
    wording: Wording,
    period: Option<(i64, i64)>,
) -> Vec<Digest> {
    let named: Vec<&[Row]> = clusters[..clusters.len() - usize::from(wordless)]
        .iter()
        .map(|members| &members.rows[..])
        .collect();
    let (names, mut digests) = rayon::join(
        || name(index, &named, wording, &[]),
        || clusters.par_iter().map(|members| unnamed(index, members, period)).collect::<Vec<_>>(),
    );
    let mut names = names.into_iter();
    for digest in &mut digests {
        match names.next() {
            Some(Name { label, terms }) => (digest.label, digest.terms) = (label, terms),
            None => (digest.label, digest.wordless) = ("no usable words".to_owned(), true),
        }
    }
    digests
}

/// The span of a set's dates, without the few that a wrong clock put far outside it.
pub fn period(index: &Index, rows: &[Row]) -> Option<(i64, i64)> {
    let spread = rows.iter().step_by(rows.len() / 4000 + 1).filter(|_| index.about().has_dates);
    let mut dates: Vec<i64> = spread.filter_map(|&row| index.date(row)).collect();
    dates.sort_unstable();
    let stray = dates.len() / 500;
    Some((*dates.get(stray)?, dates[dates.len() - 1 - stray]))
}

/// A document's title on one line; for want of one, the start of its text.
pub fn title(index: &Index, row: Row, bare: bool) -> String {
    let (kind, title) = index.store().title(index.copy(row));
    let title = title.map(|title| if bare { Subject::new(title, kind).bare } else { title });
    if let Some(title) = title.filter(|title| !title.trim().is_empty()) {
        return title.to_owned();
    }
    let mut reader = index.store().reader();
    let text = reader.text(index.copy(row)).unwrap_or_default().trim();
    let opening = &text[..text.floor_char_boundary(OPENING)];
    let cut = if opening.len() < text.len() { "…" } else { "" };
    match opening {
        "" => "(untitled)".to_owned(),
        _ => opening.split_whitespace().collect::<Vec<_>>().join(" ") + cut,
    }
}

/// How many of the rows come from each source, commonest first.
pub fn sources(index: &Index, rows: &[Row]) -> Vec<(String, usize)> {
    let sets = match index.columns.names.count() {
        1 => HashMap::from_iter([(0, rows.len())]),
        _ => tally(rows.iter().map(|row| index.columns.sources[row.index()])),
    };
    let mut sources = HashMap::<&str, usize>::default();
    for (set, count) in sets {
        index.source_names(set).for_each(|name| *sources.entry(name).or_default() += count);
    }
    commonest(sources, usize::MAX)
}

/// The `most` authors with the most of the rows.
pub fn authors(index: &Index, rows: &[Row], most: usize) -> Vec<(String, usize)> {
    let names = &index.columns.author_names;
    let rows = if names.count() == 0 { &[] } else { rows };
    let counts = tally(
        rows.iter()
            .map(|row| index.columns.authors[row.index()])
            .filter(|&author| author != NO_AUTHOR),
    );
    let mut sizes: Vec<usize> = counts.values().copied().collect();
    let floor =
        if most < sizes.len() { *sizes.select_nth_unstable_by(most, |a, b| b.cmp(a)).1 } else { 0 };
    let frequent = counts.into_iter().filter(|&(_, count)| count >= floor);
    commonest(frequent.map(|(author, count)| (names.text(author as usize), count)), most)
}

pub fn tally<T: std::hash::Hash + Eq>(values: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::default();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts
}

pub fn commonest<'a>(
    counts: impl IntoIterator<Item = (&'a str, usize)>,
    most: usize,
) -> Vec<(String, usize)> {
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
    counts.into_iter().take(most).map(|(name, count)| (name.to_owned(), count)).collect()
}

fn unnamed(index: &Index, members: &Members, period: Option<(i64, i64)>) -> Digest {
    let rows = &members.rows;
    let (mut histogram, mut dates) = (Vec::new(), None);
    if let Some((first, last)) = period {
        histogram.resize(BINS, 0);
        let bins_a_second = BINS as f64 / (last - first + 1) as f64;
        for date in rows.iter().filter_map(|&row| index.date(row)) {
            histogram[(((date - first) as f64 * bins_a_second) as usize).min(BINS - 1)] += 1;
            dates = Some(
                dates.map_or((date, date), |(from, to): (i64, i64)| (from.min(date), to.max(date))),
            );
        }
    }
    Digest {
        size: rows.len(),
        examples: examples(index, members),
        sources: sources(index, rows),
        authors: authors(index, rows, AUTHORS),
        histogram,
        dates,
        ..Digest::default()
    }
}

fn examples(index: &Index, members: &Members) -> Vec<Example> {
    // The bits of a float, turned so that the highest float is the lowest number.
    let remoteness = |centrality: f32| match centrality.to_bits() {
        bits if bits >> 31 == 0 => !bits & (u32::MAX >> 1),
        bits => bits,
    };
    let ranked = std::iter::zip(&members.centrality, &members.rows)
        .map(|(&centrality, row)| (remoteness(centrality).into(), row.0));
    let mut examples: Vec<Example> = Vec::new();
    for row in lowest(ranked, CENTRAL).into_iter().map(Row) {
        if examples.iter().any(|known| index.thread(known.row) == index.thread(row)) {
            continue;
        }
        let title = title(index, row, true);
        if examples.iter().all(|known| known.title.to_lowercase() != title.to_lowercase()) {
            examples.push(Example { row, id: index.id(row).to_owned(), title, thread_size: 1 });
        }
        if examples.len() == EXAMPLES {
            break;
        }
    }
    if index.about().has_threads {
        let threads: Vec<Row> = members.rows.iter().map(|&row| index.thread(row)).collect();
        for example in &mut examples {
            let thread = index.thread(example.row);
            example.thread_size = threads.iter().filter(|&&own| own == thread).count();
        }
    }
    examples
}
