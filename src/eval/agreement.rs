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
        let table = contingency_table(clusters, classes);
        let mut class_sizes = BTreeMap::<u32, f64>::new();
        for &(class, count) in table.iter().flatten() {
            *class_sizes.entry(class).or_default() += count as f64;
        }
        let total: f64 = class_sizes.values().sum();
        if total == 0.0 {
            return Self::default();
        }

        let mut measures = Self::default();
        let mut cluster_sizes = Vec::new();
        let mut pairs_in_both = 0.0;
        for row in table.iter().filter(|row| !row.is_empty()) {
            let counts: Vec<f64> = row.iter().map(|&(_, count)| count as f64).collect();
            let size: f64 = counts.iter().sum();
            let mut best_f: f64 = 0.0;
            for &(class, count) in row {
                best_f = best_f.max(2.0 * count as f64 / (size + class_sizes[&class]));
            }
            measures.f_micro += best_f * size;
            measures.f_macro += best_f;
            measures.entropy += entropy(&counts, size) * size;
            measures.purity += counts.iter().copied().fold(0.0, f64::max);
            pairs_in_both += pairs_within(&counts);
            cluster_sizes.push(size);
        }
        measures.f_micro /= total;
        measures.f_macro /= cluster_sizes.len() as f64;
        measures.entropy /= total;
        measures.purity /= total;

        let class_sizes: Vec<f64> = class_sizes.into_values().collect();
        let class_entropy = entropy(&class_sizes, total);
        let information = (class_entropy - measures.entropy).max(0.0);
        measures.nmi = ratio(information, class_entropy.midpoint(entropy(&cluster_sizes, total)));

        let pairs_in_clusters = pairs_within(&cluster_sizes);
        let pairs_in_classes = pairs_within(&class_sizes);
        let by_chance = pairs_in_clusters * (pairs_in_classes / pairs_within(&[total]).max(1.0));
        let at_best = pairs_in_clusters.midpoint(pairs_in_classes);
        measures.ari = ratio(pairs_in_both - by_chance, at_best - by_chance);
        Self { table, ..measures }
    }
}

/// See [`Agreement::table`].
fn contingency_table(clusters: &[u32], classes: &[u32]) -> Vec<Vec<(u32, usize)>> {
    let mut rows = Vec::<BTreeMap<u32, usize>>::new();
    let mut unclustered = BTreeMap::new();
    for (&cluster, &class) in clusters.iter().zip(classes) {
        let row = if cluster == UNCLUSTERED {
            &mut unclustered
        } else {
            let cluster = cluster as usize;
            rows.resize_with(rows.len().max(cluster + 1), BTreeMap::new);
            &mut rows[cluster]
        };
        *row.entry(class).or_default() += 1;
    }
    if !unclustered.is_empty() {
        rows.push(unclustered);
    }
    rows.into_iter().map(Vec::from_iter).collect()
}

fn entropy(counts: &[f64], total: f64) -> f64 {
    counts.iter().map(|count| count / total * (total / count).log2()).sum()
}

/// How many pairs of documents share a group, given the sizes of the groups.
fn pairs_within(sizes: &[f64]) -> f64 {
    sizes.iter().map(|size| size * (size - 1.0) / 2.0).sum()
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
