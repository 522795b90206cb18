//! The default method: fit clusters to a seeded sample, then pass over the whole set once.

use super::centroid::{assign, assign_set, centroids};
use super::sample::sample;
use super::space::Space;
use super::{Input, Partition, Similarity::Cosine};
use crate::progress::{Cancelled, Progress};

/// Splits a set into at most k clusters.
pub fn buckshot(
    input: &Input,
    k: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let positions = sample(input, 4000, seed);
    let k = k.min(positions.len()).max(1);
    let space = Space::new(input, &positions, 1, Cosine, progress)?;
    let matrix = space.matrix(input, &positions, progress)?;
    let mut table = centroids(&matrix, &(0..k as u32).collect::<Vec<_>>(), k, Cosine);
    for _ in 0..10 {
        table = centroids(&matrix, &assign(&matrix, &table, progress)?.labels, k, Cosine);
    }
    Ok(Partition::new(input, assign_set(input, &space, &table, progress)?))
}

#[cfg(test)]
mod tests {
    use super::super::planted::Planted;
    use super::*;

    #[test]
    fn finds_planted_topics() {
        let set = Planted::new(2, 50);
        let partition = buckshot(&set.input(), 2, 0, &Progress::default()).unwrap();
        assert!(set.purity(&partition) > 0.95);
    }
}
