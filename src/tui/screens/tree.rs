//! A hierarchy of clusters as an outline that folds.

use std::collections::BTreeSet;
use std::sync::Arc;

use ratatui::text::{Line, Span};

use super::{Scene, toggle};
use crate::browse::{Direction, Outline, grouped};
use crate::config::{Action, name_of};
use crate::tui::cursor::Cursor;
use crate::tui::paint::style::{FAINT, MARK, STRONG, TERM};
use crate::tui::paint::{Canvas, chart, split_right, text};

/// The largest nodes are unfolded at first, until about so many are in sight.
const FIRST_SIGHT: usize = 18;
const BAR_WIDTH: u16 = 12;

pub struct Tree {
    pub outline: Arc<Outline>,
    pub direction: Direction,
    pub cursor: Cursor,
    /// Indexes into the outline's nodes, as are `unfolded` and `shown`.
    pub marks: BTreeSet<usize>,
    unfolded: BTreeSet<usize>,
    shown: Vec<usize>,
}

impl Tree {
    pub fn new(outline: Arc<Outline>, direction: Direction) -> Self {
        let (marks, unfolded, shown) = Default::default();
        let mut tree =
            Self { outline, direction, cursor: Cursor::default(), marks, unfolded, shown };
        tree.lay_out(0);
        while tree.shown.len() < FIRST_SIGHT {
            let folded = tree.shown.iter().copied().filter(|&node| tree.is_folded(node));
            let Some(largest) = folded.max_by_key(|&node| tree.outline.nodes[node].size) else {
                break;
            };
            tree.unfolded.insert(largest);
            tree.lay_out(0);
        }
        tree
    }

    fn is_folded(&self, node: usize) -> bool {
        !self.outline.nodes[node].children.is_empty() && !self.unfolded.contains(&node)
    }

    /// Works out what is in sight, and puts the cursor on this node or what hides it.
    fn lay_out(&mut self, focus: usize) {
        self.shown = self.outermost(|_| true, |node| self.is_folded(node));
        self.cursor.at = self.shown.partition_point(|&node| node <= focus).saturating_sub(1);
    }

    /// The wanted nodes, in order, without those that lie under a closed one.
    fn outermost(
        &self,
        wanted: impl Fn(usize) -> bool,
        closed: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let (mut found, mut deepest) = (Vec::new(), usize::MAX);
        for (index, node) in self.outline.nodes.iter().enumerate() {
            if node.depth <= deepest {
                deepest = if closed(index) { node.depth } else { usize::MAX };
                found.extend(wanted(index).then_some(index));
            }
        }
        found
    }

    /// The numbers of the marked nodes, or else of the focused one, and how many documents they hold.
    pub fn chosen(&self) -> (Vec<usize>, usize) {
        let marked = |node| self.marks.contains(&node);
        let mut nodes = self.outermost(marked, marked);
        if nodes.is_empty() {
            nodes.extend(self.shown.get(self.cursor.at));
        }
        let size = nodes.iter().map(|&node| self.outline.nodes[node].size).sum();
        (nodes.iter().map(|node| node + 1).collect(), size)
    }

    pub fn act(&mut self, action: Action) {
        let Some(&node) = self.shown.get(self.cursor.at) else { return };
        let mut focus = node;
        match action {
            Action::Mark => _ = toggle(&mut self.marks, [node]),
            Action::Fold => _ = toggle(&mut self.unfolded, [node]),
            Action::Right => _ = self.unfolded.insert(node),
            Action::Left => {
                let nodes = &self.outline.nodes;
                if !self.unfolded.remove(&node) || nodes[node].children.is_empty() {
                    focus = nodes.iter().position(|n| n.children.contains(&node)).unwrap_or(node);
                }
            }
            Action::FoldAll => {
                toggle(&mut self.unfolded, 0..self.outline.nodes.len());
                self.unfolded.insert(0);
            }
            _ => return self.cursor.go(action, self.shown.len()),
        }
        self.lay_out(focus);
    }

    pub fn draw(&mut self, canvas: &mut Canvas, scene: Scene) {
        let inside = canvas.panel(scene.area, &format!("Tree, {}", name_of(&self.direction)));
        let whole = self.outline.nodes.first().map_or(1, |root| root.size.max(1));
        let window = self.cursor.window(self.shown.len(), inside.height.into());
        for (area, line) in inside.rows().zip(window) {
            let index = self.shown[line];
            let node = &self.outline.nodes[index];
            let (room, bar) = split_right(area, if area.width > 70 { BAR_WIDTH + 1 } else { 0 });
            let share = node.size as f64 / whole as f64;
            canvas.put(bar, vec![" ".into(), chart::bar(share, BAR_WIDTH.into())]);
            let room = canvas.put_right(room, grouped(node.size));

            let sign = match (node.children.is_empty(), self.is_folded(index)) {
                (true, _) => '·',
                (_, true) => '▸',
                _ => '▾',
            };
            let guides = "│ ".repeat(node.depth.min(usize::from(room.width) / 5));
            let mut name = Line::from(vec![
                Span::styled(if self.marks.contains(&index) { "✓ " } else { "  " }, MARK),
                Span::styled(format!("{guides}{sign} "), FAINT),
                Span::styled(format!("{}  ", node.label), STRONG),
            ]);
            let left = usize::from(room.width).saturating_sub(name.width() + 1);
            name.push_span(Span::styled(text::flow(&node.terms, left, 1).concat(), TERM));
            canvas.put(room, name);
            canvas.item(area, line, self.cursor.at);
        }
    }
}
