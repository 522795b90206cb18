//! A hierarchy of clusters as an outline that folds.

use std::collections::BTreeSet;
use std::sync::Arc;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{MouseButton, Screen, ScreenContext, ScreenHeader};
use crate::browse::{Direction, Outline, Step, View};
use crate::config::{Action, ScreenKind};
use crate::text::grouped;
use crate::tui::command::Command;
use crate::tui::cursor::{Cursor, Movement};
use crate::tui::features::steps;
use crate::tui::hints::{self, Hint};
use crate::tui::history::Presentation;
use crate::tui::marks::toggle;
use crate::tui::paint::style::{FAINT, MARK, STRONG, TERM};
use crate::tui::paint::{Canvas, chart, split_right, text};
use crate::tui::selection::{SelectedPart, Selection};

/// At first the largest nodes are unfolded until this many are in sight, which fills 24 rows.
const INITIAL_NODES: usize = 18;
const BAR_WIDTH: u16 = 12;
const MIN_WIDTH_FOR_BARS: u16 = 71;
const ROOT: usize = 0;

/// A node is known by its index in the outline.
pub struct TreeScreen {
    outline: Arc<Outline>,
    direction: Direction,
    marks: BTreeSet<usize>,
    unfolded: BTreeSet<usize>,
    /// The nodes that no fold hides.
    shown: Vec<usize>,
    cursor: Cursor,
}

impl TreeScreen {
    pub fn open(view: &View, direction: Direction) -> Command {
        let view = view.clone();
        Command::task("building the tree", move |progress| {
            let tree = Self::new(view.tree(direction, progress)?, direction);
            Ok(Command::OpenScreen(Box::new(tree)))
        })
    }

    fn new(outline: Arc<Outline>, direction: Direction) -> Self {
        let mut tree = Self {
            outline,
            direction,
            marks: BTreeSet::new(),
            unfolded: BTreeSet::new(),
            shown: Vec::new(),
            cursor: Cursor::default(),
        };
        tree.lay_out(ROOT);
        while tree.shown.len() < INITIAL_NODES
            && let Some(largest) = tree.largest_folded()
        {
            tree.unfolded.insert(largest);
            tree.lay_out(ROOT);
        }
        tree
    }

    fn is_folded(&self, node: usize) -> bool {
        !self.outline.nodes[node].children.is_empty() && !self.unfolded.contains(&node)
    }

    fn largest_folded(&self) -> Option<usize> {
        let folded = self.shown.iter().copied().filter(|&node| self.is_folded(node));
        folded.max_by_key(|&node| self.outline.nodes[node].size)
    }

    /// Works out what is in sight, and puts the cursor on this node or on the one that hides it.
    fn lay_out(&mut self, focus: usize) {
        self.shown = self.nodes_down_to(|node| self.is_folded(node));
        let after_focus = self.shown.partition_point(|&node| node <= focus);
        self.cursor.set_position(after_focus.saturating_sub(1));
    }

    /// The nodes in order, without the descendants of those that are `closed`.
    fn nodes_down_to(&self, closed: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut nodes = Vec::new();
        let mut max_depth = usize::MAX;
        for (index, node) in self.outline.nodes.iter().enumerate() {
            if node.depth <= max_depth {
                nodes.push(index);
                max_depth = if closed(index) { node.depth } else { usize::MAX };
            }
        }
        nodes
    }

    fn focused_node(&self) -> Option<usize> {
        self.shown.get(self.cursor.position()).copied()
    }

    fn select(&self, nodes: &[usize], context: &ScreenContext) -> Selection {
        let count = nodes.iter().map(|&node| self.outline.nodes[node].size).sum();
        let numbers = nodes.iter().map(|node| node + 1).collect();
        let step = Step::Nodes { direction: self.direction, nodes: numbers };
        context.whole_set().part(SelectedPart::Step(step), count)
    }

    fn go_to_chosen(&self, presentation: Presentation, context: &ScreenContext) -> Command {
        match self.chosen(context) {
            Some(chosen) => steps::go_to(chosen, presentation),
            None => Command::Nothing,
        }
    }

    /// Folds a node or, if there is nothing to fold, moves to its parent.
    fn fold_or_ascend(&mut self, node: usize) {
        let nodes = &self.outline.nodes;
        let was_unfolded = self.unfolded.remove(&node);
        if was_unfolded && !nodes[node].children.is_empty() {
            return self.lay_out(node);
        }
        let parent = nodes.iter().position(|parent| parent.children.contains(&node));
        self.lay_out(parent.unwrap_or(node));
    }

    /// Marks, folds or moves. Returns `None` for any other action.
    fn navigate(&mut self, action: Action) -> Option<()> {
        let node = self.focused_node()?;
        match action {
            Action::Mark => {
                toggle(&mut self.marks, [node]);
            }
            Action::Fold => {
                toggle(&mut self.unfolded, [node]);
                self.lay_out(node);
            }
            Action::FoldAll => {
                toggle(&mut self.unfolded, 0..self.outline.nodes.len());
                self.unfolded.insert(ROOT);
                self.lay_out(node);
            }
            Action::Right => {
                self.unfolded.insert(node);
                self.lay_out(node);
            }
            Action::Left => self.fold_or_ascend(node),
            other => self.cursor.apply(Movement::of(other)?, self.shown.len()),
        }
        Some(())
    }

    fn draw_node(&self, canvas: &mut Canvas, row: Rect, index: usize) {
        let node = &self.outline.nodes[index];
        let bar_width = if row.width >= MIN_WIDTH_FOR_BARS { BAR_WIDTH + 1 } else { 0 };
        let (room, bar_area) = split_right(row, bar_width);
        let share = node.size as f64 / self.outline.nodes[ROOT].size.max(1) as f64;
        canvas.put(bar_area, vec![" ".into(), chart::bar(share, BAR_WIDTH.into())]);
        let room = canvas.put_right(room, grouped(node.size));

        let sign = if node.children.is_empty() {
            '·'
        } else if self.is_folded(index) {
            '▸'
        } else {
            '▾'
        };
        let guides = "│ ".repeat(node.depth.min(usize::from(room.width) / 5));
        let mut line = Line::from(vec![
            Span::styled(if self.marks.contains(&index) { "✓ " } else { "  " }, MARK),
            Span::styled(format!("{guides}{sign} "), FAINT),
            Span::styled(format!("{}  ", node.label), STRONG),
        ]);
        let spare = usize::from(room.width).saturating_sub(line.width() + 1);
        line.push_span(Span::styled(text::flow(&node.terms, spare, 1).concat(), TERM));
        canvas.put(room, line);
    }
}

impl Screen for TreeScreen {
    fn kind(&self) -> ScreenKind {
        ScreenKind::Tree
    }

    fn draw(&mut self, canvas: &mut Canvas, context: &ScreenContext) {
        let inside = canvas.panel(context.area, &format!("Tree, {}", self.direction));
        let window = self.cursor.window(self.shown.len(), inside.height.into());
        for (row, position) in inside.rows().zip(window) {
            self.draw_node(canvas, row, self.shown[position]);
            canvas.item(row, position, self.cursor.position());
        }
    }

    fn header(&self, context: &ScreenContext) -> ScreenHeader {
        ScreenHeader { marks: self.marks.len(), ..ScreenHeader::of(context.view) }
    }

    fn hints(&self, _: &ScreenContext) -> Vec<Hint> {
        use Action::*;
        hints::from_table(self.kind(), &[Back, Mark, Open, Fold, Documents, Tree, Export, Collect])
    }

    fn handle(&mut self, action: Action, context: &ScreenContext) -> Option<Command> {
        Some(match action {
            Action::Open => self.go_to_chosen(Presentation::BySize, context),
            Action::Documents => self.go_to_chosen(Presentation::List, context),
            Action::Tree => match self.direction {
                Direction::TopDown => Self::open(context.view, Direction::BottomUp),
                Direction::BottomUp => Self::open(context.view, Direction::TopDown),
            },
            other => {
                self.navigate(other)?;
                Command::Nothing
            }
        })
    }

    fn click(&mut self, index: usize, button: MouseButton, _: &ScreenContext) -> Command {
        self.cursor.click(index, button)
    }

    fn marked(&self, context: &ScreenContext) -> Option<Selection> {
        if self.marks.is_empty() {
            return None;
        }
        // A marked node already holds the documents of any marked nodes under it.
        let mut nodes = self.nodes_down_to(|node| self.marks.contains(&node));
        nodes.retain(|node| self.marks.contains(node));
        Some(self.select(&nodes, context).named("the marked nodes"))
    }

    fn focused(&self, context: &ScreenContext) -> Option<Selection> {
        Some(self.select(&[self.focused_node()?], context).named("this node"))
    }

    fn note(&self) -> Option<&str> {
        self.outline.note.as_deref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::testing::ScreenTest;

    fn tree() -> ScreenTest {
        let mut test = ScreenTest::panes();
        test.open(Action::Tree);
        test
    }

    #[test]
    fn folding_the_root_hides_the_rest_and_the_key_builds_the_other_way() {
        let mut test = tree();
        assert!(test.draw().matches('▾').count() > 1);
        test.press(Action::Fold);
        let folded = test.draw();
        assert!(folded.matches('▸').count() == 1 && !folded.contains('▾'), "{folded}");
        test.open(Action::Tree);
        assert!(test.draw().contains("Tree, bottom-up"));
        assert_eq!(test.state().current().below().len(), 1);
    }

    #[test]
    fn a_node_under_a_marked_one_is_not_counted_twice() {
        let mut test = tree();
        test.press_all(&[Action::Down, Action::Mark]);
        let parent = test.state().chosen().unwrap().count();
        assert!(parent < test.state().view().len());
        test.press_all(&[Action::Down, Action::Mark]);
        assert_eq!(test.draw().matches('✓').count(), 2);
        assert_eq!(test.state().chosen().unwrap().count(), parent);
    }

    #[test]
    fn every_key_and_hint_of_the_table_is_handled() {
        tree().check_keys();
    }
}
