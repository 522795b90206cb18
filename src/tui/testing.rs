//! Testing a screen on its own: no terminal, no threads, and the built-in demo for documents.

use std::path::PathBuf;

use ratatui::layout::Rect;

use super::command::Command;
use super::history::{HistoryEntry, Presentation};
use super::paint::Canvas;
use super::screens::{self, ReaderScreen};
use super::state::BrowserState;
use crate::browse::{Settings, View};
use crate::config::{ACTIONS, Action, Keymap};
use crate::library::{self, Request};
use crate::progress::Progress;

/// All of the demo, of which nothing is kept on disk.
pub fn demo() -> View {
    open_sources(Vec::new())
}

/// A collection of one plain text.
pub fn one_text(text: &str) -> View {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.txt");
    std::fs::write(&path, format!("A tale\n\n{text}")).unwrap();
    open_sources(vec![path])
}

fn open_sources(sources: Vec<PathBuf>) -> View {
    let request = Request { sources, no_cache: true, ..Request::default() };
    View::root(&library::open(&request, &Progress::default()).unwrap(), Settings::default())
}

pub fn state_for(view: View) -> BrowserState {
    BrowserState::new(view, Keymap::default(), |view| format!("buckshot for {}", view.len()))
}

/// The characters of a frame, a line for each row.
pub fn text_of(canvas: Canvas) -> String {
    let (buffer, _) = canvas.finish();
    let mut text = String::new();
    for row in buffer.content.chunks(buffer.area.width.into()) {
        text.extend(row.iter().map(|cell| cell.symbol()));
        text.push('\n');
    }
    text
}

/// Runs the task that a command starts, and returns the command that it ends with.
#[track_caller]
pub fn run_task(command: Command) -> Command {
    let task = if let Command::Gather(gather) = command {
        gather.into_task()
    } else if let Command::StartTask(task) = command {
        task
    } else {
        panic!("the command starts no task");
    };
    (task.run)(&Progress::default()).unwrap()
}

pub struct ScreenTest {
    state: BrowserState,
}

impl ScreenTest {
    /// Shows an entry's screen in the room that a terminal of 80x24 leaves it.
    pub fn new(entry: HistoryEntry) -> Self {
        let mut test = Self { state: state_for(entry.view().clone()) };
        *test.state.history_mut().current_mut() = entry;
        test.resize(80, 22);
        test
    }

    /// The panes of the demo, from which the other screens can be opened.
    pub fn panes() -> Self {
        Self::new(HistoryEntry::load(demo(), Presentation::Panes, &Progress::default()).unwrap())
    }

    pub fn state(&self) -> &BrowserState {
        &self.state
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.state.begin_frame(Rect::new(0, 0, columns, rows), None);
    }

    pub fn draw(&mut self) -> String {
        let (screen, context) = self.state.screen_mut();
        let mut canvas = Canvas::new(context.area);
        screen.draw(&mut canvas, &context);
        text_of(canvas)
    }

    /// Returns the action's command without executing it.
    #[track_caller]
    pub fn press(&mut self, action: Action) -> Command {
        let Some(command) = screens::command_for(action, &mut self.state) else {
            panic!("the screen does not handle {action:?}");
        };
        command
    }

    /// For actions that change only the screen itself.
    #[track_caller]
    pub fn press_all(&mut self, actions: &[Action]) {
        for &action in actions {
            assert!(matches!(self.press(action), Command::Nothing), "{action:?}");
        }
    }

    /// For an action whose task opens a screen, or a place in the reader.
    #[track_caller]
    pub fn open(&mut self, action: Action) {
        let command = run_task(self.press(action));
        if let Command::OpenScreen(screen) = command {
            self.state.history_mut().current_mut().open(screen);
        } else if let Command::OpenReader(reader) = command {
            self.state.open_reader(reader);
        } else if let Command::ShowMatch(position) = command {
            let (screen, context) = self.state.screen_mut();
            screen.downcast_mut::<ReaderScreen>().unwrap().show_match(position, &context);
        } else {
            panic!("{action:?} opens no screen");
        }
    }

    /// Checks that the screen handles every action that the table of keys gives it, and hints at
    /// no other. It is drawn after each, also with hardly any room.
    #[track_caller]
    pub fn check_keys(mut self) {
        let kind = self.state.screen().kind();
        for (action, _) in self.state.screen().hints(&self.state.context()) {
            assert!(action.meaning(kind).is_some(), "{action:?}");
        }
        for info in ACTIONS {
            if info.action.meaning(kind).is_some() {
                self.press(info.action);
                for (columns, rows) in [(24, 4), (200, 60)] {
                    self.resize(columns, rows);
                    assert!(!self.draw().trim().is_empty());
                }
            }
        }
    }
}
