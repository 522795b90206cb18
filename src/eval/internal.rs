//! How good a clustering looks when there are no classes to compare it with.

use crate::cluster::{Affinity, Input, Partition, UNCLUSTERED, affinities};
use crate::progress::{Cancelled, Progress};

/// Measures from the documents' similarities alone. Higher is better for all three.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InternalMeasures {
    /// A document's mean similarity to the others of its cluster, averaged over the documents.
    pub cohesion: f64,
    /// Its mean distance, one less the similarity, from the documents of other clusters.
    pub separation: f64,
    /// The mean silhouette under that distance, from -1 to 1; zero for a document on its own.
    pub silhouette: f64,
    /// How many documents were measured, if that was not all of the clustered ones.
    pub sample: Option<usize>,
}

/// Copies are at no distance from each other, and a silhouette divides by a distance.
const MIN_DISTANCE: f64 = 1e-4;

impl InternalMeasures {
    pub fn new(
        input: &Input,
        partition: &Partition,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let mut cohesion = Mean::default();
        let mut separation = Mean::default();
        let mut silhouette = Mean::default();
        affinities(input, &partition.assignment, progress, |affinity| {
            let similarities = MeanSimilarities::of(affinity);
            if let Some(to_own) = similarities.to_own_cluster {
                cohesion.add(to_own);
            }
            if let Some(to_others) = similarities.to_other_clusters {
                separation.add(1.0 - to_others);
            }
            silhouette.add(similarities.silhouette());
        })?;
        let clustered = partition.assignment.iter().filter(|&&own| own != UNCLUSTERED).count();
        Ok(Self {
            cohesion: cohesion.value().unwrap_or(0.0),
            separation: separation.value().unwrap_or(0.0),
            silhouette: silhouette.value().unwrap_or(0.0),
            sample: if silhouette.count < clustered { Some(silhouette.count) } else { None },
        })
    }
}

/// One document's mean similarity to some others. It has none where there are no such others.
struct MeanSimilarities {
    to_own_cluster: Option<f64>,
    to_other_clusters: Option<f64>,
    to_nearest_cluster: Option<f64>,
}

impl MeanSimilarities {
    fn of(Affinity { own, sums, sizes }: Affinity) -> Self {
        let mut others = Mean::default();
        let mut nearest: Option<f64> = None;
        for (cluster, (&sum, &size)) in sums.iter().zip(sizes).enumerate() {
            if cluster == own || size == 0 {
                continue;
            }
            others.sum += f64::from(sum);
            others.count += size;
            let mean = f64::from(sum) / size as f64;
            nearest = Some(nearest.map_or(mean, |highest| highest.max(mean)));
        }
        Self {
            to_own_cluster: Mean { sum: f64::from(sums[own]), count: sizes[own] - 1 }.value(),
            to_other_clusters: others.value(),
            to_nearest_cluster: nearest,
        }
    }

    fn silhouette(&self) -> f64 {
        let (Some(own), Some(nearest)) = (self.to_own_cluster, self.to_nearest_cluster) else {
            return 0.0;
        };
        let larger_distance = (1.0 - own.min(nearest)).max(MIN_DISTANCE);
        ((own - nearest) / larger_distance).clamp(-1.0, 1.0)
    }
}

#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: usize,
}

impl Mean {
    fn add(&mut self, value: f64) {
        self.sum += value;
        self.count += 1;
    }

    fn value(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::testing::Planted;

    fn measure(input: &Input, assignment: Vec<u32>) -> [f64; 3] {
        let partition = Partition { clusters: 2, assignment, ..Partition::default() };
        let internal = InternalMeasures::new(input, &partition, &Progress::default()).unwrap();
        assert_eq!(internal.sample, None);
        [internal.cohesion, internal.separation, internal.silhouette]
            .map(|x| (x * 1e4).round() / 1e4)
    }

    #[test]
    fn a_ring_of_documents_gives_the_values_of_the_definitions() {
        // Each has a cosine of one half with its two neighbours, and none with the one opposite.
        let set = Planted::of([vec![0, 1], vec![1, 2], vec![2, 3], vec![3, 0], vec![]]);
        assert_eq!(measure(&set.input(), vec![0, 0, 1, 1, UNCLUSTERED]), [0.5, 0.75, 0.3333]);
        assert_eq!(measure(&set.input(), vec![0, 1, 0, 1, UNCLUSTERED]), [0.0, 0.5, -0.5]);
    }

    #[test]
    fn numbers_without_text_get_the_euclidean_silhouette() {
        let (set, features) = (Planted::of(vec![vec![]; 3]), [vec![0.0, 1.0, 5.0]]);
        // The widths are 4/5 and 3/4, and zero for the point on its own.
        assert_eq!(
            measure(&Input { features: &features, ..set.input() }, vec![0, 0, 1])[2],
            0.5167
        );
    }
}
