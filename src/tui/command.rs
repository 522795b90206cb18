//! What screens, dialogs and finished tasks ask the browser to do.

use anyhow::Result;

use super::Exit;
use super::changes::Change;
use super::dialogs::Dialog;
use super::external::ExternalProgram;
use super::features::attachments::AttachmentFile;
use super::features::filter::FilterCommand;
use super::features::trails::TrailCommand;
use super::features::tuning::TuningCommand;
use super::gather::Gather;
use super::history::HistoryEntry;
use super::screens::{ReaderScreen, Screen, TextPosition};
use crate::browse::{Like, Settings};
use crate::config::Action;
use crate::progress::Progress;

/// A request to the browser. It is only a value: nothing happens until the browser executes it, so
/// a menu can hold one for each of its items.
pub enum Command {
    Nothing,
    /// Executes these in order.
    Sequence(Vec<Command>),
    /// Does what the action's key would.
    Perform(Action),
    Say(String),
    ShowError(anyhow::Error),
    OpenDialog(Dialog),
    Effect(Effect),
    /// Quits, unless an export is still being written.
    Quit,

    /// Runs a task in place of whatever the user was waiting for.
    StartTask(BackgroundTask),
    /// Stops the running task without a message.
    StopTask,
    /// Lets a set whose loading failed or was cancelled be loaded again.
    Retry,

    /// Scatters some panes, unless that has been done ahead, and goes on to them.
    Gather(Gather),
    /// Goes on to a new set, in place of any that were undone.
    Push(HistoryEntry),
    /// Like `Push`, with an entry for every step that led to the set, so that each can be undone.
    PushTrail(HistoryEntry),
    /// Replaces the current entry of the history.
    Replace(HistoryEntry),
    /// Shows the current set as it is now that documents have been set aside or taken back.
    Refresh {
        entry: HistoryEntry,
        /// Whether it comes after the current entry, rather than in its place.
        is_new_step: bool,
    },
    Undo,
    Redo,

    /// Opens a screen on the current set. It replaces the top screen if that is of the same kind.
    OpenScreen(Box<dyn Screen>),
    CloseScreen,
    ToggleSidebar,
    /// Opens the reader, and moves the cursor of the list below it to the same document.
    OpenReader(Box<ReaderScreen>),
    /// Looks for this text in the document being read.
    FindText(String),
    /// Scrolls the reader to a match that has been found.
    ShowMatch(TextPosition),

    /// Changes tags or notes, and saves them.
    Change(Change),
    UndoChange,
    RedoChange,

    /// Asks what to export, unless an export is still being written.
    AskExport,
    /// Runs a task beside the others, so that the user can go on browsing.
    StartExport(BackgroundTask),
    CancelExport,
    SaveAttachment(AttachmentFile),

    /// Gives the search dialog the answer to its query.
    SearchAnswer(Result<HistoryEntry>),
    RememberQuery(String),
    FindSimilar(Like),
    Filter(FilterCommand),
    Tune(TuningCommand),
    Trail(TrailCommand),
}

impl Command {
    pub fn say(message: impl Into<String>) -> Self {
        Self::Say(message.into())
    }

    pub fn dialog(dialog: impl Into<Dialog>) -> Self {
        Self::OpenDialog(dialog.into())
    }

    pub fn task(
        label: &'static str,
        work: impl FnOnce(&Progress) -> Result<Command> + Send + 'static,
    ) -> Self {
        Self::StartTask(BackgroundTask::new(label, work))
    }

    /// This command, and then another.
    pub fn then(self, next: Command) -> Self {
        Self::Sequence(vec![self, next])
    }
}

type TaskFunction = Box<dyn FnOnce(&Progress) -> Result<Command> + Send>;

/// Work that is too slow for the drawing thread. The command that it returns is executed on the
/// screen that it was started from, since leaving that screen stops the task.
pub struct BackgroundTask {
    /// What it does, such as "scattering".
    pub label: &'static str,
    /// The settings that it scatters with, if it changes them.
    pub new_settings: Option<Settings>,
    /// Whether any key stops it, because the user has not asked for it.
    pub yields_to_keys: bool,
    pub progress: Progress,
    pub run: TaskFunction,
}

impl BackgroundTask {
    pub fn new(
        label: &'static str,
        work: impl FnOnce(&Progress) -> Result<Command> + Send + 'static,
    ) -> Self {
        Self {
            label,
            new_settings: None,
            yields_to_keys: false,
            progress: Progress::default(),
            run: Box::new(work),
        }
    }
}

/// Something to be done to the terminal or the process.
pub enum Effect {
    Exit(Exit),
    Copy(String),
    Redraw,
    Suspend,
    Run(ExternalProgram),
}
