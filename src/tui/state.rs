//! What the user is looking at. Features read it to decide on a command.

use ratatui::layout::Rect;

use super::history::{History, HistoryEntry};
use super::screens::{ListScreen, ReaderOptions, ReaderScreen, Screen, ScreenContext};
use super::selection::Selection;
use crate::browse::{Collection, CommandPrinter, Row, View};
use crate::config::{Keymap, ScreenKind};
use crate::jobs::JobStatus;

const MAX_REMEMBERED_QUERIES: usize = 100;

pub struct BrowserState {
    history: History,
    shared: SharedState,
    /// Earlier searches, the latest first.
    queries: Vec<String>,
    print_command: CommandPrinter,
}

/// The part of the state that every screen can read.
struct SharedState {
    keys: Keymap,
    /// The complete index, once it is ready. The history may still be on its preview.
    complete: Option<Collection>,
    hidden_sidebars: Vec<ScreenKind>,
    reader_options: ReaderOptions,
    /// The area that the last frame gave to the screen.
    screen_area: Rect,
    /// The job that was running when the last frame was drawn.
    job: Option<JobStatus>,
}

impl SharedState {
    fn context<'a>(
        &'a self,
        kind: ScreenKind,
        view: &'a View,
        below: &'a [Box<dyn Screen>],
    ) -> ScreenContext<'a> {
        ScreenContext {
            view,
            below,
            area: self.screen_area,
            shows_sidebar: !self.hidden_sidebars.contains(&kind),
            keys: &self.keys,
            annotations: view.collection().annotations(),
            complete: self.complete.as_ref(),
            reader_options: self.reader_options,
            job: self.job,
        }
    }
}

impl BrowserState {
    pub fn new(view: View, keys: Keymap, print_command: CommandPrinter) -> Self {
        let shared = SharedState {
            keys,
            complete: None,
            hidden_sidebars: Vec::new(),
            reader_options: ReaderOptions::default(),
            // Keys can arrive before the first frame, and then assume the usual terminal.
            screen_area: Rect::new(0, 1, 80, 22),
            job: None,
        };
        Self { history: History::new(view), shared, queries: Vec::new(), print_command }
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn history_mut(&mut self) -> &mut History {
        &mut self.history
    }

    pub fn current(&self) -> &HistoryEntry {
        self.history.current()
    }

    pub fn view(&self) -> &View {
        self.current().view()
    }

    /// The screen on top.
    pub fn screen(&self) -> &dyn Screen {
        self.current().top()
    }

    /// The context of the screen on top.
    pub fn context(&self) -> ScreenContext<'_> {
        self.context_for(self.current())
    }

    /// The context of an entry's top screen. The entry need not be in the history.
    pub fn context_for<'a>(&'a self, entry: &'a HistoryEntry) -> ScreenContext<'a> {
        self.shared.context(entry.top().kind(), entry.view(), entry.below())
    }

    /// The screen on top, with its context.
    pub fn screen_mut(&mut self) -> (&mut dyn Screen, ScreenContext<'_>) {
        let (screen, view, below) = self.history.current_mut().split_top();
        let context = self.shared.context(screen.kind(), view, below);
        (screen, context)
    }

    /// The same for an entry that is not in the history, such as the hits of a search being typed.
    pub fn screen_of<'a>(
        &'a self,
        entry: &'a mut HistoryEntry,
    ) -> (&'a mut dyn Screen, ScreenContext<'a>) {
        let (screen, view, below) = entry.split_top();
        let context = self.shared.context(screen.kind(), view, below);
        (screen, context)
    }

    pub fn begin_frame(&mut self, screen_area: Rect, job: Option<JobStatus>) {
        self.shared.screen_area = screen_area;
        self.shared.job = job;
    }

    pub fn toggle_sidebar(&mut self) {
        let kind = self.screen().kind();
        let hidden = &mut self.shared.hidden_sidebars;
        if hidden.contains(&kind) {
            hidden.retain(|&other| other != kind);
        } else {
            hidden.push(kind);
        }
    }

    /// Opens the reader, and makes its options those for the next document too.
    pub fn open_reader(&mut self, reader: Box<ReaderScreen>) {
        self.shared.reader_options = reader.options();
        let entry = self.history.current_mut();
        if let Some(list) = entry.find_mut::<ListScreen>() {
            list.reveal(reader.row());
        }
        entry.open(reader);
    }

    /// What is marked on the screen, or else what has the focus.
    pub fn chosen(&self) -> Option<Selection> {
        self.screen().chosen(&self.context())
    }

    /// The document that is being read, or is under the cursor of a list.
    pub fn focused_document(&self) -> Option<Row> {
        match self.screen().downcast_ref::<ReaderScreen>() {
            Some(reader) => Some(reader.row()),
            None => self.screen().downcast_ref::<ListScreen>()?.focused_row(),
        }
    }

    /// Everything that the screen shows.
    pub fn in_view(&self) -> Selection {
        self.screen().in_view(&self.context())
    }

    pub fn marked_or_in_view(&self) -> Selection {
        self.screen().marked_or_in_view(&self.context())
    }

    pub fn whole_set(&self) -> Selection {
        self.context().whole_set()
    }

    /// Whether the current set is the basket.
    pub fn shows_basket(&self) -> bool {
        self.current().find::<ListScreen>().is_some_and(ListScreen::is_basket)
    }

    pub fn keys(&self) -> &Keymap {
        &self.shared.keys
    }

    pub fn print_command(&self) -> CommandPrinter {
        self.print_command
    }

    /// The complete index, once it is ready.
    pub fn complete(&self) -> Option<&Collection> {
        self.shared.complete.as_ref()
    }

    /// The complete index if it is ready, and otherwise the preview.
    pub fn fullest_collection(&self) -> &Collection {
        self.complete().unwrap_or(self.view().collection())
    }

    pub fn set_complete(&mut self, collection: Collection) {
        self.shared.complete = Some(collection);
    }

    pub fn queries(&self) -> &[String] {
        &self.queries
    }

    pub fn remember_query(&mut self, query: String) {
        self.queries.retain(|earlier| *earlier != query);
        self.queries.insert(0, query);
        self.queries.truncate(MAX_REMEMBERED_QUERIES);
    }

    /// Adds the queries of an earlier run behind those of this one.
    pub fn restore_queries(&mut self, queries: &[String]) {
        self.queries.extend_from_slice(queries);
    }
}
