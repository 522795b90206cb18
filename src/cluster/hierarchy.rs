//! A hierarchy small enough to read as an outline.

use std::cmp::Reverse;

use crate::cluster::algorithms::bisecting::divide;
use crate::cluster::algorithms::kmeans::seeds;
use crate::cluster::shared::exchange::exchange;
use crate::cluster::shared::linkage::{Link, Merge, merge};
use crate::cluster::shared::nearest::sparse_centroids;
use crate::cluster::shared::pairs::square;
use crate::cluster::shared::sample::Random;
use crate::cluster::shared::weighted::{WeightedSample, members, sample_note};
use crate::cluster::{Direction, Hierarchy, HierarchyNode, Input, Params, Similarity};
use crate::progress::{Cancelled, Progress};

const MOST_LEAVES: usize = 64;
const SAMPLE: usize = 12_000;
/// A node takes over the children of a child that holds most of it, up to this many in all.
const MOST_CHILDREN: usize = 8;

/// Builds a hierarchy of at most 64 leaves. Within a leaf, the most central documents come first.
pub fn tree(
    input: &Input,
    params: &Params,
    direction: Direction,
    progress: &Progress,
) -> Result<Hierarchy, Cancelled> {
    let set = WeightedSample::sample(input, SAMPLE, params, progress)?;
    let leaves = (4 * set.matrix.rows()).isqrt().min(MOST_LEAVES);
    let (labels, merges) = match direction {
        Direction::TopDown => divide(&set.matrix, leaves, params.seed, progress)?,
        Direction::BottomUp => merge_leaves(&set, leaves, params, progress)?,
    };
    let assignment = set.spread(input, &labels, progress)?;
    let mut branches = Vec::new();
    for mut positions in members(&assignment.labels) {
        // Scores are never negative, so their bits sort as they do.
        let score = |position| assignment.scores[position as usize].to_bits();
        positions.sort_by_cached_key(|&position| (Reverse(score(position)), input.key(position)));
        branches.push(Branch { size: positions.len(), positions, children: Vec::new() });
    }
    for Merge { kept, gone } in merges {
        let children = [kept, gone].map(|label| std::mem::take(&mut branches[label]));
        branches[kept] = Branch::over(children.into());
    }
    let note = sample_note(labels.len(), &assignment.labels);
    let mut tree = Hierarchy { note, ..Hierarchy::default() };
    branches.into_iter().next().unwrap_or_default().flatten(&mut tree);
    Ok(tree)
}

/// Makes small clusters and merges those. Merging single documents would leave the top of the
/// tree to outliers, which join last and one by one.
fn merge_leaves(
    set: &WeightedSample,
    leaves: usize,
    params: &Params,
    progress: &Progress,
) -> Result<(Vec<u32>, Vec<Merge>), Cancelled> {
    let seeds = seeds(&set.matrix, leaves, &mut Random::new(params.seed), progress)?;
    let (labels, _) = exchange(&set.matrix, seeds, progress)?;
    let centroids = sparse_centroids(&set.matrix, &labels, params.similarity);
    let pairs = centred(&square(&centroids, progress)?, params.similarity);
    Ok((labels, merge(pairs, Link::new(params.linkage, params.similarity), 1, progress)?))
}

/// The similarities once the mean vector is taken from each. Without this, the vaguest cluster is
/// nearest to all the others and swallows them in turn.
fn centred(products: &[Vec<f32>], similarity: Similarity) -> Vec<Vec<f32>> {
    let mean = |values: &Vec<f32>| values.iter().sum::<f32>() / values.len() as f32;
    let means: Vec<_> = products.iter().map(mean).collect();
    let (items, overall) = (products.len(), mean(&means));
    let product = |a: usize, b: usize| products[a][b] - (means[a] + means[b]) + overall;
    let length = |a| match similarity {
        Similarity::Cosine => product(a, a).max(1e-12).sqrt(),
        Similarity::Dot => 1.0,
    };
    let line = |a| (0..items).map(|b| product(a, b) / (length(a) * length(b))).collect();
    (0..items).map(line).collect()
}

/// A node that owns its children.
#[derive(Default)]
struct Branch {
    size: usize,
    /// A leaf's documents.
    positions: Vec<u32>,
    children: Vec<Branch>,
}

impl Branch {
    fn over(mut children: Vec<Self>) -> Self {
        children.sort_by_key(|child| Reverse(child.size));
        Self { size: children.iter().map(|child| child.size).sum(), children, ..Self::default() }
    }

    /// Appends the branch to a tree and returns its node. A run of lopsided splits becomes one
    /// node with several children, which reads better than a staircase.
    fn flatten(mut self, tree: &mut Hierarchy) -> usize {
        while (1..MOST_CHILDREN).contains(&self.children.len())
            && !self.children[0].children.is_empty()
            && 3 * self.children[0].size > 2 * self.size
        {
            let largest = self.children.remove(0);
            self.children.extend(largest.children);
            self = Self::over(self.children);
        }
        let (node, start) = (tree.nodes.len(), tree.order.len());
        tree.nodes.push(HierarchyNode { members: start..start + self.size, children: Vec::new() });
        tree.order.extend(self.positions);
        tree.nodes[node].children = self.children.into_iter().map(|c| c.flatten(tree)).collect();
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
            assert_eq!(tree.nodes.iter().filter(|n| n.children.is_empty()).count(), MOST_LEAVES);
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
