//! A view's hierarchy as a labelled outline.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Context;
use rayon::prelude::*;

use super::view::View;
use crate::cluster::{self, Direction, Tree};
use crate::digest::{self, Name, Wording};
use crate::document::Row;
use crate::index::Index;
use crate::progress::{Cancelled, Progress};

const TERMS: usize = 8;

/// A hierarchy over a set.
#[derive(Debug)]
pub struct Outline {
    /// Depth first, from the root. A node's number is its index plus one.
    pub nodes: Vec<OutlineNode>,
    /// What to know about how it was made.
    pub note: Option<String>,
    rows: Vec<Row>,
}

/// One cluster of an outline.
#[derive(Clone, Debug)]
pub struct OutlineNode {
    /// A word or phrase that sets it apart from its siblings.
    pub label: String,
    /// Its other telling terms.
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
    /// The documents of one of its nodes.
    pub fn rows(&self, node: &OutlineNode) -> &[Row] {
        &self.rows[node.members.clone()]
    }

    /// The labels and the documents of some nodes.
    pub(super) fn gather(&self, numbers: &[usize]) -> anyhow::Result<(String, Vec<Row>)> {
        let node = |&number: &usize| {
            self.nodes.get(number.wrapping_sub(1)).with_context(|| {
                format!("there is no node {number}; this tree has {}", self.nodes.len())
            })
        };
        let nodes = numbers.iter().map(node).collect::<anyhow::Result<Vec<_>>>()?;
        let labels: Vec<&str> = nodes.iter().map(|node| node.label.as_str()).collect();
        Ok((labels.join(" + "), nodes.iter().flat_map(|node| self.rows(node)).copied().collect()))
    }
}

impl View {
    /// The set as a hierarchy. It is worked out once.
    pub fn tree(&self, direction: Direction, progress: &Progress) -> anyhow::Result<Arc<Outline>> {
        let remembered = &self.0.trees[direction as usize];
        if let Some(outline) = remembered.get() {
            return Ok(outline.clone());
        }
        let tree = self.with_input(|input| {
            cluster::tree(input, &self.settings().params, direction, progress)
        })??;
        let rows: Vec<Row> =
            tree.order.iter().map(|&position| self.rows()[position as usize]).collect();
        let root = Name { label: self.crumbs().pop().unwrap_or_default(), terms: Vec::new() };
        let nodes = match tree.nodes.len() {
            0 => Vec::new(),
            _ => self.with_wording(|wording| {
                Labeller { index: self.index(), tree: &tree, rows: &rows, wording, progress }
                    .outline(0, root, &[])
            })?,
        };
        let wordless = self.len() - rows.len();
        let left_out = (wordless > 0)
            .then(|| format!("{} without usable words left out", super::grouped(wordless)));
        let note = [tree.note, left_out]
            .into_iter()
            .flatten()
            .reduce(|first, second| format!("{first}; {second}"));
        Ok(remembered.get_or_init(|| Arc::new(Outline { nodes, note, rows })).clone())
    }
}

struct Labeller<'a> {
    index: &'a Index,
    tree: &'a Tree,
    rows: &'a [Row],
    wording: Wording<'a>,
    progress: &'a Progress,
}

impl Labeller<'_> {
    /// A node and all below it, depth first, with indexes counted from the node itself.
    fn outline(
        &self,
        node: usize,
        name: Name,
        above: &[String],
    ) -> Result<Vec<OutlineNode>, Cancelled> {
        self.progress.check()?;
        let cluster::Node { members, children } = &self.tree.nodes[node];
        let sorted = |&child: &usize| {
            let mut rows = self.rows[self.tree.nodes[child].members.clone()].to_vec();
            rows.sort();
            rows
        };
        let parts: Vec<Vec<Row>> = children.par_iter().map(sorted).collect();
        let labels = [above, std::slice::from_ref(&name.label)].concat();
        let names = digest::name(
            self.index,
            &parts.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            self.wording,
            &labels,
        );
        drop(parts);
        let below =
            children.par_iter().zip(names).map(|(&child, name)| self.outline(child, name, &labels));

        let mut nodes = vec![OutlineNode {
            label: name.label,
            terms: name.terms.into_iter().take(TERMS).map(|term| term.text).collect(),
            size: members.len(),
            depth: above.len(),
            children: Vec::new(),
            members: members.clone(),
        }];
        for mut branch in below.collect::<Result<Vec<_>, _>>()? {
            let offset = nodes.len();
            nodes[0].children.push(offset);
            branch
                .iter_mut()
                .flat_map(|node| &mut node.children)
                .for_each(|child| *child += offset);
            nodes.append(&mut branch);
        }
        Ok(nodes)
    }
}
