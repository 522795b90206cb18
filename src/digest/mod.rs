//! A cluster to what a pane shows. Knows nothing of the algorithm that made it.

mod counts;
mod dates;
mod examples;
mod labels;
mod members;
mod titles;
mod weights;

pub use counts::{commonest, count_authors, count_sources, tally};
pub use dates::{Bars, Histogram, Period, TimeUnit, histogram_by, period};
pub use examples::Example;
pub use labels::{ClusterName, Term, Wording, name_clusters};
pub use members::Members;
use rayon::prelude::*;
pub use titles::{bare_title, full_title};
pub use weights::Weighting;

use crate::document::Row;
use crate::index::{Damaged, Index};

/// As many authors as the detail pane has room for.
const MAX_AUTHORS: usize = 8;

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
    /// Its documents over the period of the whole set, if that has dates.
    pub histogram: Option<Histogram>,
    /// Its first and last date.
    pub dates: Option<(i64, i64)>,
    /// It is the last group, of documents that have nothing to be clustered by.
    pub wordless: bool,
}

/// The digests of sibling clusters. With `last_is_wordless`, the last holds the documents that
/// have nothing to be clustered by.
pub fn describe(
    index: &Index,
    clusters: &[Members],
    last_is_wordless: bool,
    wording: Wording,
    period: Option<Period>,
) -> Result<Vec<Digest>, Damaged> {
    let to_name = &clusters[..clusters.len() - usize::from(last_is_wordless)];
    let to_name: Vec<&[Row]> = to_name.iter().map(|members| &members.rows[..]).collect();
    let (names, digests): (_, Result<Vec<Digest>, Damaged>) = rayon::join(
        || name_clusters(index, &to_name, wording, &[]),
        || clusters.par_iter().map(|members| unnamed_digest(index, members, period)).collect(),
    );
    let mut names = names?.into_iter();
    let mut digests = digests?;
    for digest in &mut digests {
        if let Some(name) = names.next() {
            digest.label = name.label;
            digest.terms = name.terms;
        } else {
            digest.label = "no usable words".to_owned();
            digest.wordless = true;
        }
    }
    Ok(digests)
}

fn unnamed_digest(
    index: &Index,
    members: &Members,
    period: Option<Period>,
) -> Result<Digest, Damaged> {
    let rows = &members.rows;
    let mut digest = Digest {
        size: rows.len(),
        examples: examples::examples(index, members)?,
        sources: count_sources(index, rows)?,
        authors: count_authors(index, rows, MAX_AUTHORS)?,
        ..Digest::default()
    };
    if let Some(period) = period {
        digest.histogram = Some(dates::histogram(index, rows, period));
        digest.dates = dates::first_and_last(index, rows);
    }
    Ok(digest)
}
