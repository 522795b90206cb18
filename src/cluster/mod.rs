//! Term vectors to a partition or a tree. Knows nothing of text, tantivy or files.
//!
//! A *position* is a document's index in the set that is being clustered, and a *label* is the
//! number of a cluster. `docs/algorithms.md` describes the methods.

mod affinity;
mod algorithms;
mod auto;
mod explanation;
mod extension;
mod hierarchy;
mod input;
mod params;
mod partition;
mod repeats;
mod robots;
mod shared;
#[cfg(test)]
pub mod testing;

pub use affinity::{Affinity, affinities};
pub use algorithms::buckshot::{fine, topics};
pub use explanation::explain;
pub use extension::extend;
pub use hierarchy::{Hierarchy, HierarchyNode, tree};
pub use input::Input;
pub use params::{Algorithm, ClusterCount, Direction, Init, Linkage, Params, Similarity};
pub use partition::{Partition, UNCLUSTERED};
pub use repeats::Repeats;
pub use robots::scatter_with_robots;
pub use shared::pairs::InvertedMatrix;
pub use shared::weighted::WeightedSample;
pub use shared::{sample, space};

use self::algorithms::{agglomerative, bisecting, buckshot, classic, em, kmeans, threshold};
use crate::progress::{Cancelled, Progress};

/// Splits a set into clusters.
pub fn scatter(
    input: &Input,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    match params.k {
        ClusterCount::Exactly(k) => run_algorithm(input, k.max(1), params, progress),
        ClusterCount::Auto => {
            let (k, measure) = auto::choose_k(input, params, progress)?;
            let mut partition = run_algorithm(input, k, params, progress)?;
            partition.prepend_note(&format!("k = {k}, chosen by {measure}"));
            Ok(partition)
        }
    }
}

fn run_algorithm(
    input: &Input,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let mut partition = match params.algorithm {
        Algorithm::Buckshot => buckshot::buckshot(input, k, params.seed, progress),
        Algorithm::Classic => classic::classic(input, k, params, progress),
        Algorithm::Kmeans => kmeans::kmeans(input, k, params, progress),
        Algorithm::Threshold => threshold::threshold(input, k, params, progress),
        Algorithm::Agglomerative => agglomerative::agglomerative(input, k, params, progress),
        Algorithm::Bisecting => bisecting::bisecting(input, k, params, progress),
        Algorithm::Em => em::em(input, k, params, progress),
        Algorithm::Gaussian => em::gaussian(input, k, params, progress),
    }?;
    if params.algorithm == Algorithm::Buckshot && params.similarity == Similarity::Dot {
        partition.prepend_note(
            "`buckshot` scores by likelihood, so `dot` changes nothing; try `classic`",
        );
    }
    Ok(partition)
}
