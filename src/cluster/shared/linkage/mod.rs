//! Bottom-up merging under each linkage.
//!
//! Each cluster remembers its nearest earlier cluster, and how near that was. After a merge this
//! bound may be too high, but never too low, so it is checked again only when it is the highest.
//! That takes about n² steps, and works for any linkage, even if merging brings clusters closer.
//!
//! A merge changes one value in every cluster's row of links, and writing those at once would miss
//! the cache for each. So a row catches up on the merges only when it is next read.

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
        match linkage {
            Linkage::Single => Self::Single,
            Linkage::Complete => Self::Complete,
            Linkage::Average => Self::Average,
            Linkage::Centroid => match similarity {
                Similarity::Cosine => Self::Centroid,
                // The product of two means is the mean of the products.
                Similarity::Dot => Self::Average,
            },
        }
    }

    /// The raw link of a merged cluster to another, from those of its two parts. A raw link is the
    /// highest, the lowest or the sum of the products between two clusters' members.
    #[inline]
    fn combine(self, a: f32, b: f32) -> f32 {
        match self {
            Self::Single => a.max(b),
            Self::Complete => a.min(b),
            Self::Average | Self::Centroid | Self::Group => a + b,
        }
    }

    /// How near two clusters are, given their raw link.
    #[inline]
    fn nearness(self, raw_link: f32, a: &ClusterShape, b: &ClusterShape) -> f32 {
        match self {
            Self::Single | Self::Complete => raw_link,
            Self::Average => raw_link / (a.size * b.size),
            Self::Centroid => raw_link / (a.length * b.length),
            Self::Group => {
                let size = a.size + b.size;
                2.0 * (a.inner_sum + b.inner_sum + raw_link) / (size * (size - 1.0))
            }
        }
    }
}

/// Two clusters became one. Each is named by its first item, so `kept` names the result too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Merge {
    pub kept: usize,
    pub absorbed: usize,
}

/// Merges the two nearest clusters until k are left, given the items' scalar products.
pub fn merge_nearest(
    products: Vec<Vec<f32>>,
    link: Link,
    k: usize,
    progress: &Progress,
) -> Result<Vec<Merge>, Cancelled> {
    let mut state = Agglomeration::new(products, link);
    for slot in 0..state.live.len() {
        progress.check()?;
        state.find_nearest(slot);
    }
    while state.live.len() > k.max(1) {
        progress.check()?;
        state.step();
    }
    Ok(state.merges)
}

/// Each item's cluster after the merges, numbered from zero.
pub fn labels_after(items: usize, merges: &[Merge]) -> Vec<u32> {
    let mut absorbed_by = vec![None; items];
    for merge in merges {
        absorbed_by[merge.absorbed] = Some(merge.kept);
    }
    let mut labels = Vec::with_capacity(items);
    let mut next_label = 0;
    for absorber in absorbed_by {
        if let Some(earlier_item) = absorber {
            labels.push(labels[earlier_item]);
        } else {
            labels.push(next_label);
            next_label += 1;
        }
    }
    labels
}

/// A length that is safe to divide by, from a square that rounding may have made zero or negative.
pub fn length_from_square(square: f32) -> f32 {
    square.max(1e-12).sqrt()
}

/// What the linkages need to know of a cluster.
#[derive(Clone, Copy, Debug)]
struct ClusterShape {
    size: f32,
    /// The length of the sum of its members.
    length: f32,
    /// The sum of the products over its pairs.
    inner_sum: f32,
}

impl ClusterShape {
    fn merged(a: Self, b: Self, raw_link: f32) -> Self {
        Self {
            size: a.size + b.size,
            length: length_from_square(a.length * a.length + b.length * b.length + 2.0 * raw_link),
            inner_sum: a.inner_sum + b.inner_sum + raw_link,
        }
    }
}

/// The state of the merging. A *slot* is an index into `live`.
struct Agglomeration {
    link: Link,
    merges: Vec<Merge>,
    /// By cluster: its raw link to each other one.
    raw_links: Vec<Vec<f32>>,
    /// By cluster: how many of the merges its raw links reflect.
    merges_applied: Vec<usize>,
    shapes: Vec<ClusterShape>,
    /// The clusters that are left, in rising order.
    live: Vec<usize>,
    /// By slot: no earlier cluster is nearer than this.
    bounds: Vec<f32>,
    /// By cluster: the earlier one that set its bound.
    nearest: Vec<usize>,
}

impl Agglomeration {
    /// Every item in a cluster of its own, with no bounds yet.
    fn new(products: Vec<Vec<f32>>, link: Link) -> Self {
        let items = products.len();
        let shape = |item: usize| ClusterShape {
            size: 1.0,
            length: length_from_square(products[item][item]),
            inner_sum: 0.0,
        };
        Self {
            link,
            merges: Vec::new(),
            shapes: (0..items).map(shape).collect(),
            raw_links: products,
            merges_applied: vec![0; items],
            live: (0..items).collect(),
            bounds: vec![f32::NEG_INFINITY; items],
            nearest: vec![0; items],
        }
    }

    /// Takes the highest bound, and merges its pair if it still holds or else corrects it.
    fn step(&mut self) {
        let (slot, bound) = largest_of_many(&self.bounds);
        let cluster = self.live[slot];
        let partner = self.nearest[cluster];
        self.catch_up(cluster);
        let raw_link = self.raw_links[cluster][partner];
        let nearness = self.link.nearness(raw_link, &self.shapes[cluster], &self.shapes[partner]);
        if nearness >= bound
            && let Ok(partner_slot) = self.live.binary_search(&partner)
        {
            self.merge(partner_slot, slot);
        } else {
            self.find_nearest(slot);
        }
    }

    /// Applies the merges that a cluster's raw links do not reflect yet.
    fn catch_up(&mut self, cluster: usize) {
        let raw_links = &mut self.raw_links[cluster];
        for &Merge { kept, absorbed } in &self.merges[self.merges_applied[cluster]..] {
            raw_links[kept] = self.link.combine(raw_links[kept], raw_links[absorbed]);
        }
        self.merges_applied[cluster] = self.merges.len();
    }

    /// Makes the bound of a slot exact. Its cluster must have caught up.
    fn find_nearest(&mut self, slot: usize) {
        let cluster = self.live[slot];
        let raw_links = &self.raw_links[cluster];
        let shape = &self.shapes[cluster];
        let mut nearest = 0;
        let mut bound = f32::NEG_INFINITY;
        for &other in &self.live[..slot] {
            let nearness = self.link.nearness(raw_links[other], shape, &self.shapes[other]);
            if nearness > bound {
                nearest = other;
                bound = nearness;
            }
        }
        self.nearest[cluster] = nearest;
        self.bounds[slot] = bound;
    }

    fn merge(&mut self, kept_slot: usize, absorbed_slot: usize) {
        let kept = self.live[kept_slot];
        let absorbed = self.live.remove(absorbed_slot);
        self.bounds.remove(absorbed_slot);

        self.catch_up(kept);
        let absorbed_links = std::mem::take(&mut self.raw_links[absorbed]);
        self.shapes[kept] =
            ClusterShape::merged(self.shapes[kept], self.shapes[absorbed], absorbed_links[kept]);
        for (raw_link, other) in self.raw_links[kept].iter_mut().zip(absorbed_links) {
            *raw_link = self.link.combine(*raw_link, other);
        }
        self.merges.push(Merge { kept, absorbed });
        self.catch_up(kept);

        self.raise_later_bounds(kept_slot);
        self.find_nearest(kept_slot);
    }

    /// Raises the bound of each later cluster that is now nearest to the one in this slot.
    fn raise_later_bounds(&mut self, slot: usize) {
        let cluster = self.live[slot];
        let raw_links = &self.raw_links[cluster];
        let shape = &self.shapes[cluster];
        for (&other, bound) in self.live.iter().zip(&mut self.bounds).skip(slot + 1) {
            let nearness = self.link.nearness(raw_links[other], &self.shapes[other], shape);
            if nearness >= *bound {
                self.nearest[other] = cluster;
                *bound = nearness;
            }
        }
    }
}

/// The same as `largest`, but quicker on a long list: finding the best chunk needs no indexes, so
/// it uses vector instructions.
fn largest_of_many(values: &[f32]) -> (usize, f32) {
    const CHUNK: usize = 128;
    let maximum = |chunk: &[f32]| chunk.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let maxima: Vec<f32> = values.chunks(CHUNK).map(maximum).collect();
    let (best_chunk, _) = largest(&maxima);
    let start = best_chunk * CHUNK;
    let (offset, value) = largest(&values[start..values.len().min(start + CHUNK)]);
    (start + offset, value)
}

#[cfg(test)]
mod tests;
