//! Term vectors to a partition or a tree. Knows nothing of text, tantivy or files.

mod affinity;
mod algorithms;
mod auto;
mod explanation;
mod extension;
mod fine;
mod hierarchy;
mod params;
mod partition;
mod shared;
#[cfg(test)]
pub mod testing;

pub use affinity::{Affinity, affinities};
pub use explanation::explain;
pub use extension::extend;
pub use fine::fine;
pub use hierarchy::tree;
pub use params::{Algorithm, ClusterCount, Direction, Init, Linkage, Params, Similarity};
pub use shared::pairs::InvertedMatrix;
pub use shared::weighted::WeightedSample;
pub use shared::{sample, space};
#[cfg(test)]
#[allow(unused_imports)]
pub use testing::planted; // SHIM

// SHIM
#[allow(unused_imports)]
pub use self::{
    Hierarchy as Tree, HierarchyNode as Node, InvertedMatrix as Postings,
    WeightedSample as Weighted,
};

use self::algorithms::{agglomerative, bisecting, buckshot, classic, em, kmeans, threshold};
use crate::document::Row;
use crate::progress::{Cancelled, Progress};
use crate::vector::{Entry, TermId, Vectors};

/// Splits a set into clusters.
pub fn scatter(
    input: &Input,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let (k, measure) = match params.k {
        ClusterCount::Exactly(k) => (k.max(1), None),
        ClusterCount::Auto => auto::choose(input, params, progress).map(|(k, by)| (k, Some(by)))?,
    };
    let mut partition = match params.algorithm {
        Algorithm::Buckshot => buckshot::buckshot(input, k, params.seed, progress),
        Algorithm::Classic => classic::classic(input, k, params, progress),
        Algorithm::Kmeans => kmeans::kmeans(input, k, params, progress),
        Algorithm::Threshold => threshold::threshold(input, k, params, progress),
        Algorithm::Agglomerative => agglomerative::agglomerative(input, k, params, progress),
        Algorithm::Bisecting => bisecting::bisecting(input, k, params, progress),
        Algorithm::Em | Algorithm::Gaussian => em::mixture(input, k, params, progress),
    }?;
    if (params.algorithm, params.similarity) == (Algorithm::Buckshot, Similarity::Dot) {
        let remark = "`buckshot` scores by likelihood, so `dot` changes nothing; try `classic`";
        partition = partition.noting(remark.to_owned());
    }
    Ok(match measure {
        Some(measure) => partition.noting(format!("k = {k}, chosen by {measure}")),
        None => partition,
    })
}

/// The documents to cluster. Results refer to them by their position in `rows`.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    pub vectors: Vectors<'a>,
    /// The set, in rising order.
    pub rows: &'a [Row],
    /// By row: a hash of the document's id. Samples and ties depend on it, never on position.
    pub keys: &'a [u64],
    /// By row: the first row of the document's thread. A thread's rows are adjacent, except for
    /// those that an update added. `None` if no thread has two documents.
    pub threads: Option<&'a [Row]>,
    /// Terms to ignore.
    pub banned: &'a [TermId],
    /// Numeric features, a column each, by position. NaN is a missing value.
    pub features: &'a [Vec<f64>],
}

impl<'a> Input<'a> {
    /// The key of the document at a position.
    #[inline]
    pub fn key(&self, position: u32) -> u64 {
        self.keys[self.rows[position as usize].index()]
    }

    /// The vector of the document at a position, banned terms included.
    #[inline]
    pub fn entries(&self, position: u32) -> &'a [Entry] {
        self.vectors.row(self.rows[position as usize])
    }

    /// Whether the document at a position has a term that is not banned.
    #[inline]
    pub fn is_usable(&self, position: u32) -> bool {
        let entries = self.entries(position);
        entries.len() > self.banned.len()
            || entries.iter().any(|entry| !self.banned.contains(&entry.term()))
    }
}

/// The cluster of a document that has nothing to be clustered by.
pub const UNCLUSTERED: u32 = u32::MAX;

/// A set split into clusters, none of them empty, numbered from the largest down.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Partition {
    /// How many clusters there are.
    pub clusters: usize,
    /// By position: the document's cluster, or `UNCLUSTERED`.
    pub assignment: Vec<u32>,
    /// By position: how near the document is to its cluster's centre; higher is nearer.
    pub centrality: Vec<f32>,
    /// For the mixture models, by position and then cluster: ln P(cluster | document).
    pub log_probabilities: Option<Vec<f32>>,
    /// What a user should know of how it was made, such as that a sample stood in for the set.
    pub note: Option<String>,
}

impl Partition {
    /// Puts a remark at the front of the note.
    fn noting(self, remark: String) -> Self {
        let note = self.note.iter().fold(remark, |remark, note| format!("{remark}; {note}"));
        Self { note: Some(note), ..self }
    }
}

/// A hierarchy over a set. The root is `nodes[0]`, and children come after their parent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hierarchy {
    /// The positions of the clustered documents, ordered so that each node is one range of them.
    pub order: Vec<u32>,
    pub nodes: Vec<HierarchyNode>,
    /// As for a partition.
    pub note: Option<String>,
}

/// One cluster of a tree.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HierarchyNode {
    /// Its part of the tree's `order`.
    pub members: std::ops::Range<usize>,
    /// Indexes into the tree's `nodes`, largest first; none for a leaf.
    pub children: Vec<usize>,
}
