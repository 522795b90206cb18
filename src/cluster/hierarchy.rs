//! A hierarchy small enough to read as an outline.

use std::cmp::Reverse;

use super::algorithms::bisecting;
use super::shared::assignment::Assignment;
use super::shared::centroids::sparse_centroids;
use super::shared::exchange::exchange;
use super::shared::labels::members;
use super::shared::linkage::{Link, Merge, length_from_square, merge_nearest};
use super::shared::pairs::all_products;
use super::shared::sample::Random;
use super::shared::seeding::choose_seeds;
use super::shared::weighted::sample_note;
use super::{Direction, Input, Params, Similarity, WeightedSample};
use crate::progress::{Cancelled, Progress};

/// An outline of more leaves is too long to read. Gathering a node gives a finer one.
const MAX_LEAVES: usize = 64;
/// Nearly 200 documents for each leaf.
const SAMPLE_SIZE: usize = 12_000;
/// A node takes over the children of a child that holds most of it, until it has as many as the
/// default number of panes.
const MAX_CHILDREN: usize = 8;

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

/// Builds a hierarchy of about 2√n leaves. Within a leaf, the most central documents come first.
pub fn tree(
    input: &Input,
    params: &Params,
    direction: Direction,
    progress: &Progress,
) -> Result<Hierarchy, Cancelled> {
    let sample = WeightedSample::draw(input, SAMPLE_SIZE, params, progress)?;
    let leaves = (4 * sample.matrix.rows()).isqrt().min(MAX_LEAVES);
    let (labels, merges) = match direction {
        Direction::TopDown => bisecting::divide(&sample.matrix, leaves, params.seed, progress)?,
        Direction::BottomUp => merge_leaves(&sample, leaves, params, progress)?,
    };
    let assignment = sample.assign_all(input, &labels, progress)?;

    let mut subtrees = Vec::new();
    for positions in members(&assignment.labels) {
        subtrees.push(Subtree::leaf(input, &assignment, positions));
    }
    for Merge { kept, absorbed } in merges {
        let first = std::mem::take(&mut subtrees[kept]);
        let second = std::mem::take(&mut subtrees[absorbed]);
        subtrees[kept] = Subtree::parent_of(vec![first, second]);
    }
    // A merge keeps the lower label, so everything ends up in the first.
    let root = subtrees.into_iter().next().unwrap_or_default();

    let note = sample_note(labels.len(), &assignment.labels);
    let mut hierarchy = Hierarchy { note, ..Hierarchy::default() };
    root.append_to(&mut hierarchy);
    Ok(hierarchy)
}

/// Makes small clusters and merges those. Merging single documents would leave the top of the
/// tree to outliers, which join last and one by one.
fn merge_leaves(
    sample: &WeightedSample,
    leaves: usize,
    params: &Params,
    progress: &Progress,
) -> Result<(Vec<u32>, Vec<Merge>), Cancelled> {
    let seeds = choose_seeds(&sample.matrix, leaves, &mut Random::new(params.seed), progress)?;
    let labels = exchange(&sample.matrix, &seeds, progress)?.labels;
    let centroids = sparse_centroids(&sample.matrix, &labels, params.similarity);
    let similarities = centred(&all_products(&centroids, progress)?, params.similarity);
    let link = Link::new(params.linkage, params.similarity);
    Ok((labels, merge_nearest(similarities, link, 1, progress)?))
}

/// The similarities of some vectors once their mean is subtracted from each, given their scalar
/// products. Without this, the vaguest cluster is nearest to all the others and swallows them.
fn centred(products: &[Vec<f32>], similarity: Similarity) -> Vec<Vec<f32>> {
    let mean = |values: &[f32]| values.iter().sum::<f32>() / values.len() as f32;
    let row_means: Vec<f32> = products.iter().map(|row| mean(row)).collect();
    let overall_mean = mean(&row_means);
    let product =
        |a: usize, b: usize| products[a][b] - (row_means[a] + row_means[b]) + overall_mean;
    let length = |a| match similarity {
        Similarity::Cosine => length_from_square(product(a, a)),
        Similarity::Dot => 1.0,
    };
    let count = products.len();
    let row = |a| (0..count).map(|b| product(a, b) / (length(a) * length(b))).collect();
    (0..count).map(row).collect()
}

/// A node that owns its children, while the hierarchy is being built.
#[derive(Default)]
struct Subtree {
    size: usize,
    /// A leaf's documents.
    positions: Vec<u32>,
    /// Largest first.
    children: Vec<Subtree>,
}

impl Subtree {
    fn leaf(input: &Input, assignment: &Assignment, mut positions: Vec<u32>) -> Self {
        // Scores are never negative, so their bits sort as they do.
        let score = |position: u32| assignment.scores[position as usize].to_bits();
        positions.sort_by_cached_key(|&position| (Reverse(score(position)), input.key(position)));
        Self { size: positions.len(), positions, children: Vec::new() }
    }

    fn parent_of(mut children: Vec<Self>) -> Self {
        children.sort_by_key(|child| Reverse(child.size));
        let size = children.iter().map(|child| child.size).sum();
        Self { size, positions: Vec::new(), children }
    }

    /// Whether more than two thirds of it are in one child, which has children of its own.
    fn is_lopsided(&self) -> bool {
        let Some(largest) = self.children.first() else { return false };
        !largest.children.is_empty() && 3 * largest.size > 2 * self.size
    }

    /// Appends its nodes to a hierarchy, and returns the index of its own. A run of lopsided
    /// splits becomes one node with several children, which reads better than a staircase.
    fn append_to(mut self, hierarchy: &mut Hierarchy) -> usize {
        while self.is_lopsided() && self.children.len() < MAX_CHILDREN {
            let largest = self.children.remove(0);
            self.children.extend(largest.children);
            self = Self::parent_of(self.children);
        }
        let node = hierarchy.nodes.len();
        let start = hierarchy.order.len();
        hierarchy
            .nodes
            .push(HierarchyNode { members: start..start + self.size, children: Vec::new() });
        hierarchy.order.extend(self.positions);
        for child in self.children {
            let child_node = child.append_to(hierarchy);
            hierarchy.nodes[node].children.push(child_node);
        }
        node
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::choice::Choice;
    use crate::cluster::Linkage;
    use crate::cluster::testing::Planted;

    fn trees(set: &Planted) -> Vec<Hierarchy> {
        let ways = Linkage::ALL.iter().map(|&linkage| (Direction::BottomUp, linkage));
        let build = |(direction, linkage)| {
            let params = Params { linkage, ..Params::default() };
            tree(&set.input(), &params, direction, &Progress::default()).unwrap()
        };
        ways.chain([(Direction::TopDown, Linkage::Average)]).map(build).collect()
    }

    #[test]
    fn children_tile_their_parent_largest_first() {
        for tree in trees(&Planted::new(5, 240)) {
            let mut order = tree.order.clone();
            order.sort_unstable();
            assert!(order.into_iter().eq(0..1200));
            assert_eq!(tree.nodes[0].members, 0..1200);
            assert_eq!(tree.nodes.iter().filter(|n| n.children.is_empty()).count(), MAX_LEAVES);
            for (index, node) in tree.nodes.iter().enumerate() {
                let ranges =
                    || node.children.iter().map(|&child| tree.nodes[child].members.clone());
                assert!(node.children.iter().all(|&child| child > index));
                assert!(node.children.is_empty() || ranges().flatten().eq(node.members.clone()));
                assert!(ranges().is_sorted_by_key(|range| Reverse(range.len())));
            }
        }
    }

    #[test]
    fn each_planted_topic_is_a_node() {
        let set = Planted::new(4, 50);
        for tree in trees(&set) {
            let is_topic = |node: &&HierarchyNode| {
                let topic = |&position: &u32| set.topics[position as usize];
                let topics: Vec<_> = tree.order[node.members.clone()].iter().map(topic).collect();
                topics == [topics[0]; 50]
            };
            assert_eq!(tree.nodes.iter().filter(is_topic).count(), 4);
        }
    }

    #[test]
    fn nothing_to_split_gives_a_lone_root() {
        for (documents, size) in [(vec![], 0), (vec![vec![], vec![1]], 1), (vec![vec![1, 2]; 9], 9)]
        {
            for tree in trees(&Planted::of(documents)) {
                assert_eq!(tree.nodes, [HierarchyNode { members: 0..size, children: Vec::new() }]);
            }
        }
    }
}
