//! What a screen can see besides itself.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::reader::ReaderOptions;
use super::screen::Screen;
use crate::browse::{Annotations, Collection, View};
use crate::config::Keymap;
use crate::jobs::JobStatus;
use crate::tui::selection::Selection;

pub struct ScreenContext<'a> {
    /// The set that the screen shows.
    pub view: &'a View,
    /// The screens under it, the lowest first.
    pub below: &'a [Box<dyn Screen>],
    pub area: Rect,
    /// False if the user has hidden the sidebar of this kind of screen.
    pub shows_sidebar: bool,
    pub keys: &'a Keymap,
    /// The user's work on the view's collection, as it is now.
    pub annotations: Arc<Annotations>,
    /// The complete index, once it is ready. The view may still be on its preview.
    pub complete: Option<&'a Collection>,
    pub reader_options: ReaderOptions,
    /// The job that the user is waiting for.
    pub job: Option<JobStatus>,
}

impl ScreenContext<'_> {
    pub fn collection(&self) -> &Collection {
        self.view.collection()
    }

    pub fn whole_set(&self) -> Selection {
        Selection::whole(self.view, self.complete)
    }

    /// The set that the current one was made from.
    pub fn previous_set(&self) -> Selection {
        Selection::whole(self.view.parent().unwrap_or(self.view), self.complete)
    }

    /// All of a collection, to be scattered with the current settings.
    pub fn all_of(&self, collection: &Collection) -> Selection {
        Selection::whole(&View::root(collection, self.view.settings().clone()), self.complete)
    }
}
