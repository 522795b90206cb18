//! What every screen has to provide.

use std::any::Any;

use super::context::ScreenContext;
use crate::browse::View;
use crate::config::{Action, ScreenKind};
use crate::tui::command::Command;
use crate::tui::hints::Hint;
use crate::tui::history::Presentation;
use crate::tui::paint::Canvas;
use crate::tui::selection::Selection;

/// The rows that one notch of the mouse wheel moves.
pub const DEFAULT_WHEEL_STEP: usize = 3;

/// A screen may change itself, such as its cursor and its marks. For anything else it returns a
/// command.
pub trait Screen: Any + Send {
    /// Its name in the table of keys.
    fn kind(&self) -> ScreenKind;

    /// Draws into `context.area`.
    fn draw(&mut self, canvas: &mut Canvas, context: &ScreenContext);

    fn header(&self, context: &ScreenContext) -> ScreenHeader;

    /// The most useful first. The last is shown however little room there is.
    fn hints(&self, context: &ScreenContext) -> Vec<Hint>;

    /// Returns `None` to leave the action to the meaning that all screens share.
    fn handle(&mut self, action: Action, context: &ScreenContext) -> Option<Command>;

    /// A click on what `draw` made clickable under this index.
    fn click(&mut self, index: usize, button: MouseButton, context: &ScreenContext) -> Command;

    /// The documents that are marked, if any are.
    fn marked(&self, context: &ScreenContext) -> Option<Selection>;

    /// The documents that have the focus.
    fn focused(&self, context: &ScreenContext) -> Option<Selection>;

    /// All the documents that the screen shows.
    fn in_view(&self, context: &ScreenContext) -> Selection {
        context.whole_set()
    }

    /// How a set opens that was made by filtering or widening this one, if not in the usual way.
    fn preferred_presentation(&self) -> Option<Presentation> {
        None
    }

    /// A remark for the banner.
    fn note(&self) -> Option<&str> {
        None
    }

    /// One of the keys 1 to 9, as an index from 0.
    fn press_digit(&mut self, _index: usize) {}

    fn wheel_step(&self) -> usize {
        DEFAULT_WHEEL_STEP
    }

    /// Takes over what is worth keeping from the screen of the same kind that it replaces.
    fn continue_from(&mut self, _old: &dyn Screen) {}

    /// What is marked, or else what has the focus.
    fn chosen(&self, context: &ScreenContext) -> Option<Selection> {
        let selection = self.marked(context).or_else(|| self.focused(context))?;
        if selection.count() > 0 { Some(selection) } else { None }
    }

    fn marked_or_in_view(&self, context: &ScreenContext) -> Selection {
        self.marked(context).unwrap_or_else(|| self.in_view(context))
    }
}

impl dyn Screen {
    pub fn downcast_ref<S: Screen>(&self) -> Option<&S> {
        (self as &dyn Any).downcast_ref()
    }

    pub fn downcast_mut<S: Screen>(&mut self) -> Option<&mut S> {
        (self as &mut dyn Any).downcast_mut()
    }
}

/// The screen of this type in a stack.
pub fn find<S: Screen>(screens: &[Box<dyn Screen>]) -> Option<&S> {
    screens.iter().find_map(|screen| screen.downcast_ref())
}

/// What the first row of the terminal says about a screen.
pub struct ScreenHeader {
    /// The collection's name, and then each step in a few words.
    pub crumbs: Vec<String>,
    pub documents: usize,
    pub marks: usize,
    pub clusters: Option<usize>,
}

impl ScreenHeader {
    /// The header for a whole view, with nothing marked.
    pub fn of(view: &View) -> Self {
        Self { crumbs: view.crumbs(), documents: view.len(), marks: 0, clusters: None }
    }
}

#[derive(Clone, Copy)]
pub enum MouseButton {
    Left,
    Right,
}

impl MouseButton {
    /// What a click does besides moving the focus: a second click opens, and a right click marks.
    pub fn command(self, had_focus: bool) -> Command {
        match self {
            Self::Left if had_focus => Command::Perform(Action::Open),
            Self::Left => Command::Nothing,
            Self::Right => Command::Perform(Action::Mark),
        }
    }
}
