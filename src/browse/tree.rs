//! A view's hierarchy as a labelled outline.

use std::ops::Range;

use anyhow::ensure;
use rayon::prelude::*;

use super::view::View;
use super::wording::either_of;
use crate::cluster::{self, Direction, Hierarchy, HierarchyNode};
use crate::digest::{self, ClusterName, Members, Wording};
use crate::document::Row;
use crate::index::Index;
use crate::progress::Progress;
use crate::text::grouped;

/// A node has one line, which has no room for more.
const TERMS_PER_NODE: usize = 8;

/// A hierarchy over a set.
#[derive(Debug)]
pub struct Outline {
    /// Depth first, from the root. A node's number is its index plus one.
    pub nodes: Vec<OutlineNode>,
    /// What to know about how it was made.
    pub note: Option<String>,
    /// Ordered so that the documents of each node are adjacent.
    rows: Vec<Row>,
}

/// One cluster of an outline.
#[derive(Clone, Debug)]
pub struct OutlineNode {
    /// One to three terms that cover it and set it apart from its siblings.
    pub label: String,
    /// Its other distinctive terms.
    pub terms: Vec<String>,
    /// How many documents it has.
    pub size: usize,
    /// The root's is 0.
    pub depth: usize,
    /// Indexes into the outline's `nodes`, largest first.
    pub children: Vec<usize>,
    members: Range<usize>,
}

impl Outline {
    pub(super) fn new(
        view: &View,
        direction: Direction,
        progress: &Progress,
    ) -> anyhow::Result<Self> {
        let params = &view.settings().params;
        let tree = view
            .with_cluster_input(|input| Ok(cluster::tree(input, params, direction, progress)?))?;
        let rows: Vec<Row> =
            tree.order.iter().map(|&position| view.rows()[position as usize]).collect();

        let mut nodes = Vec::new();
        if !tree.nodes.is_empty() {
            let root =
                ClusterName { label: view.crumbs().pop().unwrap_or_default(), terms: Vec::new() };
            nodes = view.with_wording(|wording| {
                let index = view.index();
                let labeller = Labeller { index, tree: &tree, rows: &rows, wording, progress };
                labeller.subtree(0, root, &[])
            })?;
        }

        let mut notes = Vec::from_iter(tree.note);
        let wordless = view.len() - rows.len();
        if wordless > 0 {
            notes.push(format!("{} without usable words left out", grouped(wordless)));
        }
        let note = if notes.is_empty() { None } else { Some(notes.join("; ")) };
        Ok(Self { nodes, note, rows })
    }

    /// The documents of one of its nodes.
    pub fn rows(&self, node: &OutlineNode) -> &[Row] {
        &self.rows[node.members.clone()]
    }

    fn node(&self, number: usize) -> anyhow::Result<&OutlineNode> {
        let count = self.nodes.len();
        ensure!((1..=count).contains(&number), "there is no node {number}; this tree has {count}");
        Ok(&self.nodes[number - 1])
    }

    /// The labels of some nodes as one label.
    pub(super) fn labels(&self, numbers: &[usize]) -> anyhow::Result<String> {
        let mut labels = Vec::new();
        for &number in numbers {
            labels.push(self.node(number)?.label.clone());
        }
        Ok(either_of(&labels))
    }

    pub(super) fn rows_of_nodes(&self, numbers: &[usize]) -> anyhow::Result<Vec<Row>> {
        let mut rows = Vec::new();
        for &number in numbers {
            rows.extend_from_slice(self.rows(self.node(number)?));
        }
        Ok(rows)
    }
}

struct Labeller<'a> {
    index: &'a Index,
    tree: &'a Hierarchy,
    rows: &'a [Row],
    wording: Wording<'a>,
    progress: &'a Progress,
}

impl Labeller<'_> {
    /// A node and all below it, depth first, with indexes counted from the node itself.
    fn subtree(
        &self,
        node: usize,
        name: ClusterName,
        ancestor_labels: &[String],
    ) -> anyhow::Result<Vec<OutlineNode>> {
        self.progress.check()?;
        let HierarchyNode { members, children } = &self.tree.nodes[node];
        let mut labels = ancestor_labels.to_vec();
        labels.push(name.label.clone());
        let branches: Vec<Vec<OutlineNode>> = children
            .par_iter()
            .zip(self.name_siblings(children, &labels)?)
            .map(|(&child, name)| self.subtree(child, name, &labels))
            .collect::<anyhow::Result<_>>()?;

        let mut nodes = vec![OutlineNode {
            label: name.label,
            terms: name.terms.into_iter().take(TERMS_PER_NODE).map(|term| term.text).collect(),
            size: members.len(),
            depth: ancestor_labels.len(),
            children: Vec::new(),
            members: members.clone(),
        }];
        for branch in branches {
            let offset = nodes.len();
            nodes[0].children.push(offset);
            for mut node in branch {
                for child in &mut node.children {
                    *child += offset;
                }
                nodes.push(node);
            }
        }
        Ok(nodes)
    }

    /// Names that tell some nodes apart, and repeat none of the labels above them.
    fn name_siblings(
        &self,
        siblings: &[usize],
        ancestor_labels: &[String],
    ) -> anyhow::Result<Vec<ClusterName>> {
        let members_of = |&node: &usize| {
            let mut rows = self.rows[self.tree.nodes[node].members.clone()].to_vec();
            rows.sort();
            Members { rows, ..Members::default() }
        };
        let groups: Vec<Members> = siblings.par_iter().map(members_of).collect();
        Ok(digest::name_clusters(self.index, &groups, self.wording, ancestor_labels)?)
    }
}
