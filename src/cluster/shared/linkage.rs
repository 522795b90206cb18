//! Bottom-up merging under each linkage.
//!
//! Each cluster remembers its nearest earlier cluster, and how near that was. A merge may leave
//! this too high, never too low, so it is looked at again only when it tops the list. That takes
//! about n² steps, and needs nothing of the linkage: centroids may grow closer as they merge.
//!
//! A merge changes a value in every cluster's line, and writing those at once would miss the cache
//! for each. So a line catches up on the merges only when it is next read.

use crate::cluster::{Linkage, Similarity};
use crate::progress::{Cancelled, Progress};
use crate::vector::largest;

/// How near two clusters are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Single,
    Complete,
    /// The mean over the pairs between the two.
    Average,
    /// The cosine of the centroids.
    Centroid,
    /// The mean over all pairs in the cluster that the two would make.
    Group,
}

impl Link {
    pub fn new(linkage: Linkage, similarity: Similarity) -> Self {
        match (linkage, similarity) {
            (Linkage::Single, _) => Self::Single,
            (Linkage::Complete, _) => Self::Complete,
            (Linkage::Centroid, Similarity::Cosine) => Self::Centroid,
            // The product of two means is the mean of the products.
            (Linkage::Average, _) | (Linkage::Centroid, Similarity::Dot) => Self::Average,
        }
    }

    /// What is kept for a pair of clusters: the extreme of their members' products, or the sum.
    #[inline]
    fn combine(self, a: f32, b: f32) -> f32 {
        match self {
            Self::Single => a.max(b),
            Self::Complete => a.min(b),
            Self::Average | Self::Centroid | Self::Group => a + b,
        }
    }

    #[inline]
    fn nearness(self, kept: f32, a: &Cluster, b: &Cluster) -> f32 {
        match self {
            Self::Single | Self::Complete => kept,
            Self::Average => kept / (a.size * b.size),
            Self::Centroid => kept / (a.length * b.length),
            Self::Group => {
                let size = a.size + b.size;
                2.0 * (a.inner + b.inner + kept) / (size * (size - 1.0))
            }
        }
    }
}

/// Two clusters became one. Each is named by its first item, so `kept` names the result too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Merge {
    pub kept: usize,
    pub gone: usize,
}

#[derive(Clone, Copy, Debug)]
struct Cluster {
    size: f32,
    /// The length of the sum of its members.
    length: f32,
    /// The sum of the products over its pairs.
    inner: f32,
}

struct Forest {
    link: Link,
    /// By cluster: what is kept for it and each other one.
    lines: Vec<Vec<f32>>,
    merges: Vec<Merge>,
    /// By cluster: how many of the merges its line reflects.
    seen: Vec<usize>,
    clusters: Vec<Cluster>,
    /// The clusters that are left, rising.
    live: Vec<usize>,
    /// By entry of `live`: no earlier cluster is nearer than this.
    bounds: Vec<f32>,
    /// By cluster: the earlier one that set its bound.
    nearest: Vec<usize>,
}

/// Merges the two nearest clusters until k are left, given the items' scalar products.
pub fn merge(
    products: Vec<Vec<f32>>,
    link: Link,
    k: usize,
    progress: &Progress,
) -> Result<Vec<Merge>, Cancelled> {
    let items = products.len();
    let length = |item: usize| products[item][item].max(1e-12).sqrt();
    let clusters = (0..items).map(|item| Cluster { size: 1.0, length: length(item), inner: 0.0 });
    let mut forest = Forest {
        link,
        clusters: clusters.collect(),
        lines: products,
        merges: Vec::new(),
        seen: vec![0; items],
        live: (0..items).collect(),
        bounds: vec![f32::NEG_INFINITY; items],
        nearest: vec![0; items],
    };
    for entry in 0..items {
        progress.check()?;
        forest.rescan(entry);
    }
    while forest.live.len() > k.max(1) {
        progress.check()?;
        let (entry, bound) = highest(&forest.bounds);
        let gone = forest.live[entry];
        let kept = forest.nearest[gone];
        forest.catch_up(gone);
        let clusters = &forest.clusters;
        let nearness = link.nearness(forest.lines[gone][kept], &clusters[gone], &clusters[kept]);
        match forest.live.binary_search(&kept) {
            Ok(kept_entry) if nearness >= bound => forest.join(kept_entry, entry),
            _ => forest.rescan(entry),
        }
    }
    Ok(forest.merges)
}

/// As `largest`, in two steps that vectorise, for a long list.
fn highest(values: &[f32]) -> (usize, f32) {
    const RUN: usize = 128;
    let top = |run: &[f32]| run.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let (run, _) = largest(&values.chunks(RUN).map(top).collect::<Vec<_>>());
    let (index, value) = largest(&values[run * RUN..values.len().min((run + 1) * RUN)]);
    (run * RUN + index, value)
}

/// Each item's cluster after the merges, numbered from zero.
pub fn labels(items: usize, merges: &[Merge]) -> Vec<u32> {
    let mut parents: Vec<_> = (0..items).collect();
    merges.iter().for_each(|merge| parents[merge.gone] = merge.kept);
    let (mut labels, mut fresh) = (vec![0; items], 0);
    for (item, parent) in parents.into_iter().enumerate() {
        labels[item] = if parent == item { fresh } else { labels[parent] };
        fresh += u32::from(parent == item);
    }
    labels
}

impl Forest {
    fn catch_up(&mut self, cluster: usize) {
        let line = &mut self.lines[cluster];
        for &Merge { kept, gone } in &self.merges[self.seen[cluster]..] {
            line[kept] = self.link.combine(line[kept], line[gone]);
        }
        self.seen[cluster] = self.merges.len();
    }

    /// Makes the bound of an entry of `live` exact, from a line that has caught up.
    fn rescan(&mut self, entry: usize) {
        let cluster = self.live[entry];
        let (line, own) = (&self.lines[cluster], &self.clusters[cluster]);
        let mut best = (0, f32::NEG_INFINITY);
        for &other in &self.live[..entry] {
            let nearness = self.link.nearness(line[other], own, &self.clusters[other]);
            if nearness > best.1 {
                best = (other, nearness);
            }
        }
        (self.nearest[cluster], self.bounds[entry]) = best;
    }

    fn join(&mut self, kept_entry: usize, gone_entry: usize) {
        let (kept, gone) = (self.live[kept_entry], self.live.remove(gone_entry));
        self.bounds.remove(gone_entry);
        self.catch_up(kept);
        let line = std::mem::take(&mut self.lines[gone]);
        let (a, b, between) = (self.clusters[kept], self.clusters[gone], line[kept]);
        self.clusters[kept] = Cluster {
            size: a.size + b.size,
            length: (a.length * a.length + b.length * b.length + 2.0 * between).max(1e-12).sqrt(),
            inner: a.inner + b.inner + between,
        };
        for (value, other) in self.lines[kept].iter_mut().zip(line) {
            *value = self.link.combine(*value, other);
        }
        self.merges.push(Merge { kept, gone });
        self.catch_up(kept);
        let (line, own) = (&self.lines[kept], &self.clusters[kept]);
        for (&other, bound) in self.live.iter().zip(&mut self.bounds).skip(kept_entry + 1) {
            let nearness = self.link.nearness(line[other], &self.clusters[other], own);
            if nearness >= *bound {
                (self.nearest[other], *bound) = (kept, nearness);
            }
        }
        self.rescan(kept_entry);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::shared::pairs::square;
    use crate::cluster::shared::sample::Random;
    use crate::vector::{Cell, Matrix};

    const COLUMNS: usize = 12;

    /// Works out every link afresh from its definition at each step.
    fn obvious(points: &[Vec<f32>], link: Link) -> Vec<Merge> {
        let dot = |a: usize, b: usize| -> f64 {
            points[a].iter().zip(&points[b]).map(|(x, y)| f64::from(x * y)).sum()
        };
        let across = |a: &[usize], b: &[usize]| -> Vec<f64> {
            a.iter().flat_map(|&x| b.iter().map(move |&y| dot(x, y))).collect()
        };
        let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
        let nearness = |a: &[usize], b: &[usize]| match link {
            Link::Single => across(a, b).into_iter().fold(f64::MIN, f64::max),
            Link::Complete => across(a, b).into_iter().fold(f64::MAX, f64::min),
            Link::Average => mean(across(a, b)),
            Link::Centroid => mean(across(a, b)) / (mean(across(a, a)) * mean(across(b, b))).sqrt(),
            Link::Group => {
                let all = [a, b].concat();
                mean((0..all.len()).flat_map(|i| across(&all[i..=i], &all[..i])).collect())
            }
        };
        let mut clusters: Vec<_> = (0..points.len()).map(|point| vec![point]).collect();
        let mut merges = Vec::new();
        while clusters.len() > 1 {
            let pairs = (0..clusters.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
            let scored = pairs.map(|(a, b)| (nearness(&clusters[a], &clusters[b]), a, b));
            let (_, a, b) = scored.max_by(|x, y| x.0.total_cmp(&y.0)).unwrap();
            let gone = clusters.remove(b);
            merges.push(Merge { kept: clusters[a][0], gone: gone[0] });
            clusters[a].extend(gone);
        }
        merges
    }

    #[test]
    fn every_linkage_merges_as_its_definition_does() {
        let progress = Progress::default();
        for seed in 0..6 {
            let mut random = Random::new(seed);
            let mut point = |_| (0..COLUMNS).map(|_| random.fraction().powi(3)).collect();
            let points: Vec<Vec<f32>> = (0..40).map(&mut point).collect();
            let mut matrix = Matrix::new(COLUMNS);
            for point in &points {
                matrix.push((0..).zip(point).map(|(column, &weight)| Cell { column, weight }));
            }
            let pairs = square(&matrix, &progress).unwrap();
            for link in [Link::Single, Link::Complete, Link::Average, Link::Centroid, Link::Group] {
                let merges = merge(pairs.clone(), link, 1, &progress).unwrap();
                assert_eq!(merges, obvious(&points, link), "{link:?}, seed {seed}");
            }
        }
    }

    #[test]
    fn the_highest_is_the_first_of_the_largest() {
        let values: Vec<_> = (0..700).map(|i| (i * 37 % 301) as f32).collect();
        (1..=700).for_each(|end| assert_eq!(highest(&values[..end]), largest(&values[..end])));
    }

    #[test]
    fn labels_follow_chains_of_merges() {
        let merges = [Merge { kept: 2, gone: 4 }, Merge { kept: 0, gone: 2 }];
        assert_eq!(labels(5, &merges), [0, 1, 0, 2, 0]);
    }
}
