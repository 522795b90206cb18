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

impl InternalMeasures {
    pub fn new(
        input: &Input,
        partition: &Partition,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let [mut cohesion, mut separation, mut silhouette] = [Mean::default(); 3];
        affinities(input, &partition.assignment, progress, |Affinity { own, sums, sizes }| {
            let inside = Mean { sum: f64::from(sums[own]), count: sizes[own] - 1 }.value();
            let (mut outside, mut nearest) = (Mean::default(), None::<f64>);
            for other in (0..sizes.len()).filter(|&other| other != own && sizes[other] > 0) {
                let (sum, count) = (f64::from(sums[other]), sizes[other]);
                outside = Mean { sum: outside.sum + sum, count: outside.count + count };
                nearest = Some(nearest.unwrap_or(f64::MIN).max(sum / count as f64));
            }
            inside.into_iter().for_each(|similarity| cohesion.add(similarity));
            outside.value().into_iter().for_each(|similarity| separation.add(1.0 - similarity));
            let width =
                |(a, b): (f64, f64)| ((a - b) / (1.0 - a.min(b)).max(1e-4)).clamp(-1.0, 1.0);
            silhouette.add(inside.zip(nearest).map_or(0.0, width));
        })?;
        let clustered = partition.assignment.iter().filter(|&&c| c != UNCLUSTERED).count();
        Ok(Self {
            cohesion: cohesion.value().unwrap_or(0.0),
            separation: separation.value().unwrap_or(0.0),
            silhouette: silhouette.value().unwrap_or(0.0),
            sample: (silhouette.count < clustered).then_some(silhouette.count),
        })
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
    use crate::cluster::planted::Planted;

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
