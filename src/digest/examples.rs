//! The documents that stand for a cluster.

use super::members::Members;
use super::titles::bare_title;
use crate::cluster::sample::lowest;
use crate::document::Row;
use crate::index::{Damaged, Index};

/// As many examples as the detail pane has room for.
const MAX_EXAMPLES: usize = 8;
/// The examples come from among this many of the most central documents.
const CANDIDATES: usize = 400;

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

/// The most central documents, no two of them with one thread or one title.
pub fn examples(index: &Index, members: &Members) -> Result<Vec<Example>, Damaged> {
    let ranked = std::iter::zip(&members.centrality, &members.rows)
        .map(|(&centrality, row)| (descending_order(centrality), row.0));
    let mut examples: Vec<Example> = Vec::new();
    for row in lowest(ranked, CANDIDATES).into_iter().map(Row) {
        if examples.iter().any(|known| index.thread(known.row) == index.thread(row)) {
            continue;
        }
        let title = bare_title(index, row)?;
        if examples.iter().any(|known| known.title.to_lowercase() == title.to_lowercase()) {
            continue;
        }
        let id = index.documents().id(row)?.to_owned();
        examples.push(Example { row, id, title, thread_size: 1 });
        if examples.len() == MAX_EXAMPLES {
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
    Ok(examples)
}

/// A number that is lower for a higher float.
fn descending_order(value: f32) -> u64 {
    let bits = value.to_bits();
    if value.is_sign_positive() { u64::from(!bits & (u32::MAX >> 1)) } else { u64::from(bits) }
}
