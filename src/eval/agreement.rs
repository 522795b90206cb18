//! How well clusters agree with known classes.

use std::collections::BTreeMap;

use crate::cluster::UNCLUSTERED;

/// Clusters against classes. Both F measures average over clusters, not over classes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Agreement {
    /// Each cluster's best F against any class, weighted by the cluster's size.
    pub f_micro: f64,
    /// The plain mean of the same.
    pub f_macro: f64,
    /// The entropy of the classes within a cluster, in bits, weighted by its size. Lower is better.
    pub entropy: f64,
    /// The share of the documents that are of their cluster's commonest class.
    pub purity: f64,
    /// Mutual information over the arithmetic mean of the two entropies.
    pub nmi: f64,
    /// The adjusted Rand index.
    pub ari: f64,
    /// By cluster: its classes, rising, with their counts. It is sparse because a label may have as
    /// many values as there are documents. `UNCLUSTERED` documents make a last row.
    pub table: Vec<Vec<(u32, usize)>>,
}

impl Agreement {
    /// Compares each document's cluster with its class. Documents in no cluster count as one more
    /// cluster, so that leaving out the hard ones gains nothing.
    pub fn new(clusters: &[u32], classes: &[u32]) -> Self {
        let last =
            clusters.iter().map(|cluster| cluster.wrapping_add(1)).max().unwrap_or(0) as usize;
        let mut rows = vec![BTreeMap::new(); last + usize::from(clusters.contains(&UNCLUSTERED))];
        let mut class_sizes = BTreeMap::new();
        for (&cluster, &class) in clusters.iter().zip(classes) {
            *rows[last.min(cluster as usize)].entry(class).or_insert(0) += 1;
            *class_sizes.entry(class).or_insert(0.0) += 1.0;
        }
        let table: Vec<Vec<_>> = rows.into_iter().map(Vec::from_iter).collect();
        let total: f64 = class_sizes.values().sum();
        if total == 0.0 {
            return Self::default();
        }

        let mut measures = Self::default();
        let (mut sizes, mut pairs_in_both) = (Vec::new(), 0.0);
        for row in table.iter().filter(|row| !row.is_empty()) {
            let counts = || row.iter().map(|&(_, count)| count as f64);
            let size: f64 = counts().sum();
            let f =
                |&(class, count): &(u32, usize)| 2.0 * count as f64 / (size + class_sizes[&class]);
            let best = row.iter().map(f).fold(0.0, f64::max);
            measures.f_micro += best * size;
            measures.f_macro += best;
            measures.entropy += entropy(counts(), size) * size;
            measures.purity += counts().fold(0.0, f64::max);
            pairs_in_both += counts().map(pairs).sum::<f64>();
            sizes.push(size);
        }
        measures.f_micro /= total;
        measures.f_macro /= sizes.len() as f64;
        measures.entropy /= total;
        measures.purity /= total;

        let of_classes = entropy(class_sizes.values().copied(), total);
        let of_clusters = entropy(sizes.iter().copied(), total);
        let information = (of_classes - measures.entropy).max(0.0);
        measures.nmi = ratio(information, of_classes.midpoint(of_clusters));

        let in_clusters: f64 = sizes.into_iter().map(pairs).sum();
        let in_classes: f64 = class_sizes.into_values().map(pairs).sum();
        let by_chance = in_clusters * (in_classes / pairs(total).max(1.0));
        measures.ari =
            ratio(pairs_in_both - by_chance, in_clusters.midpoint(in_classes) - by_chance);
        Self { table, ..measures }
    }
}

fn entropy(counts: impl Iterator<Item = f64>, total: f64) -> f64 {
    counts.map(|count| count / total * (total / count).log2()).sum()
}

fn pairs(count: f64) -> f64 {
    count * (count - 1.0) / 2.0
}

/// The most that could be reached is zero only where the two sides are trivially the same.
fn ratio(reached: f64, most: f64) -> f64 {
    if most > 0.0 { (reached / most).min(1.0) } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measures(a: &Agreement) -> [f64; 6] {
        [a.f_micro, a.f_macro, a.entropy, a.purity, a.nmi, a.ari].map(|x| (x * 1e6).round() / 1e6)
    }

    #[test]
    fn a_small_table_gives_the_worked_values() {
        let (mut clusters, mut classes) = (Vec::new(), Vec::new());
        for (cluster, row) in (0..).zip([[5, 1, 0], [1, 4, 1], [2, 0, 3]]) {
            for (class, count) in (0..).zip(row) {
                clusters.extend(vec![cluster; count]);
                classes.extend(vec![class; count]);
            }
        }
        let agreement = Agreement::new(&clusters, &classes);
        assert_eq!(
            measures(&agreement),
            [0.704864, 0.702742, 0.956745, 0.705882, 0.364562, 0.242915]
        );
        assert_eq!(agreement.table[2], [(0, 2), (2, 3)]);
    }

    #[test]
    fn the_same_grouping_is_perfect_under_any_names() {
        let cases: [(&[u32], &[u32]); 4] = [
            (&[0], &[5]),
            (&[0, 0, 0], &[2, 2, 2]),
            (&[0, 1, 2], &[9, 4, 0]),
            (&[3, UNCLUSTERED, 3, 0], &[1, 0, 1, 7]),
        ];
        for (clusters, classes) in cases {
            assert_eq!(
                measures(&Agreement::new(clusters, classes)),
                [1.0, 1.0, 0.0, 1.0, 1.0, 1.0]
            );
        }
    }

    #[test]
    fn one_cluster_tells_nothing() {
        let agreement = Agreement::new(&[0; 4], &[0, 0, 1, 1]);
        assert_eq!([agreement.entropy, agreement.nmi, agreement.ari], [1.0, 0.0, 0.0]);
        assert_eq!(Agreement::new(&[], &[]), Agreement::default());
    }
}
