//! The ways to look at one set of documents. A screen holds its own position and marks, and
//! draws itself; what the other keys do is in `commands`.

pub mod digest;
mod grid;
mod list;
mod list_rows;
mod preview;
mod reader;
mod reader_text;
mod tree;

use std::collections::BTreeSet;

use anyhow::Result;
use ratatui::layout::Rect;

pub use grid::Grid;
pub use list::List;
pub use reader::Reader;
pub use reader_text::{Find, Form, as_text};
pub use tree::Tree;

use super::paint::Canvas;
use crate::browse::View;
use crate::config::{Action, Screen};
use crate::progress::Progress;

/// A set this small is listed rather than scattered.
const HANDFUL: usize = 12;

/// How to show a set on arriving at it.
#[derive(Clone, Copy, PartialEq)]
pub enum Show {
    Panes,
    List,
    /// Panes, unless the set is a handful.
    Either,
}

/// What a screen needs besides itself.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub area: Rect,
    pub basket: &'a BTreeSet<String>,
    /// The screens whose sidebar the user has hidden.
    pub plain: &'a [Screen],
}

impl Scene<'_> {
    fn has_sidebar(&self, screen: Screen) -> bool {
        !self.plain.contains(&screen)
    }
}

/// One place on the trail, with the screens that are open on it. Undo returns to it as it was.
pub struct Stop {
    pub view: View,
    pub grid: Option<Grid>,
    pub list: Option<List>,
    pub tree: Option<Tree>,
    pub reader: Option<Reader>,
    /// How to show it, while that has not been worked out yet.
    pub pending: Option<Show>,
}

impl Stop {
    pub fn pending(view: View, show: Show) -> Self {
        Self { view, grid: None, list: None, tree: None, reader: None, pending: Some(show) }
    }

    pub fn load(view: View, show: Show, progress: &Progress) -> Result<Self> {
        let mut stop = Self { pending: None, ..Self::pending(view, show) };
        if show == Show::List || show == Show::Either && stop.view.len() <= HANDFUL {
            stop.list = Some(List::load(&stop.view, Vec::new(), None, progress)?);
        } else {
            stop.grid = Some(Grid::new(stop.view.scatter(progress)?));
        }
        Ok(stop)
    }

    /// The screen on top.
    pub fn screen(&self) -> Screen {
        match self {
            Self { reader: Some(_), .. } => Screen::Reader,
            Self { tree: Some(_), .. } => Screen::Tree,
            Self { list: Some(_), .. } => Screen::List,
            _ => Screen::Panes,
        }
    }

    /// Moves, marks or folds on the screen on top.
    pub fn act(&mut self, action: Action, scene: Scene) {
        match self {
            Self { reader: Some(reader), .. } => reader.act(action, scene),
            Self { tree: Some(tree), .. } => tree.act(action),
            Self { list: Some(list), .. } => list.act(action),
            Self { grid: Some(grid), .. } => grid.act(action, scene),
            _ => {}
        }
    }

    /// Moves to an item that was clicked, and says whether it had the focus already.
    pub fn point_at(&mut self, item: usize) -> bool {
        let at = match self {
            Self { tree: Some(tree), .. } => &mut tree.cursor.at,
            Self { list: Some(list), .. } => &mut list.cursor.at,
            Self { grid: Some(grid), .. } => &mut grid.focus,
            _ => return false,
        };
        std::mem::replace(at, item) == item
    }

    pub fn draw(&mut self, canvas: &mut Canvas, scene: Scene) {
        match self {
            Self { reader: Some(reader), view, .. } => reader.draw(canvas, view, scene),
            Self { tree: Some(tree), .. } => tree.draw(canvas, scene),
            Self { list: Some(list), view, .. } => list_rows::draw(list, canvas, view, scene),
            Self { grid: Some(grid), .. } => grid.draw(canvas, scene),
            _ => {}
        }
    }
}

/// Adds the items to the set, or takes them out if they are all in it. Says whether it added.
pub fn toggle<T: Ord>(set: &mut BTreeSet<T>, items: impl IntoIterator<Item = T>) -> bool {
    let items: Vec<T> = items.into_iter().collect();
    let adding = !items.iter().all(|item| set.contains(item));
    for item in items {
        if adding {
            set.insert(item);
        } else {
            set.remove(&item);
        }
    }
    adding
}
