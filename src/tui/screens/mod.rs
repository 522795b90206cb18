//! The ways to look at one set of documents. A screen owns its drawing, keys, selection and hints.

mod compare;
mod context;
mod list;
mod panes;
mod pending;
mod people;
mod reader;
mod screen;
mod tags;
mod timeline;
mod tree;

pub use compare::CompareScreen;
pub use context::ScreenContext;
pub use list::{ListPlace, ListScreen};
pub use panes::PanesScreen;
pub use pending::PendingScreen;
pub use people::PeopleScreen;
pub use reader::{ReaderOptions, ReaderScreen, TextPosition, document_text};
pub use screen::{DEFAULT_WHEEL_STEP, MouseButton, Screen, ScreenHeader, find};
pub use tags::TagsScreen;
pub use timeline::TimelineScreen;
pub use tree::TreeScreen;

use super::command::{Command, Effect};
use super::dialogs::SearchDialog;
use super::features::filter::FilterCommand;
use super::features::trails::TrailCommand;
use super::features::tuning::TuningCommand;
use super::features::{self, aside, collect, help, report, share, similar, tagging};
use super::state::BrowserState;
use crate::browse::Direction;
use crate::config::Action;

/// What an action does on the top screen, if anything. The table of keys says whether it applies
/// there. The screen is then asked first, and may leave it to the meaning that all screens share.
pub fn command_for(action: Action, state: &mut BrowserState) -> Option<Command> {
    let (screen, context) = state.screen_mut();
    action.meaning(screen.kind())?;
    screen.handle(action, &context).or_else(|| shared_command(action, state))
}

fn shared_command(action: Action, state: &BrowserState) -> Option<Command> {
    let view = state.view();
    Some(match action {
        // The keys that open a screen.
        Action::Tree => TreeScreen::open(view, Direction::TopDown),
        Action::Timeline => TimelineScreen::open(state),
        Action::People => PeopleScreen::open(state.marked_or_in_view()),
        Action::Compare => features::compare::ask(state.marked_or_in_view()),
        Action::Tags => TagsScreen::open(state),
        Action::Basket => collect::show_basket(state),

        Action::Back | Action::Cancel => Command::CloseScreen,
        Action::Undo => Command::Undo,
        Action::Redo => Command::Redo,
        Action::Sidebar => Command::ToggleSidebar,
        Action::Suspend => Command::Effect(Effect::Suspend),
        Action::Redraw => Command::Effect(Effect::Redraw),
        Action::Help => help::show(state.keys(), state.screen().kind()),
        Action::Report => report::show(state.fullest_collection()),

        Action::Search => {
            let size = view.collection().len();
            Command::dialog(SearchDialog::new(state.in_view(), size, state.queries()))
        }
        Action::SimilarText => similar::ask_for_text(),
        Action::Filter => Command::Filter(FilterCommand::AskFacet),
        Action::Widen => similar::ask_how_to_widen(state),

        Action::More => Command::Tune(TuningCommand::MoreClusters),
        Action::Fewer => Command::Tune(TuningCommand::FewerClusters),
        Action::Seed => Command::Tune(TuningCommand::NextSeed),
        Action::Weighting => Command::Tune(TuningCommand::SwitchWeighting),
        Action::Algorithm => Command::Tune(TuningCommand::AskAlgorithm),
        Action::Ban => Command::Tune(TuningCommand::AskBannedWords),

        Action::Collect => collect::toggle_chosen(state),
        Action::Tag => tagging::ask_for_tag(state),
        Action::Note => {
            tagging::ask_for_document_note(view.collection(), state.focused_document()?)
        }
        Action::Aside => aside::ask(state),
        Action::UndoChange => Command::UndoChange,
        Action::RedoChange => Command::RedoChange,
        Action::Export => Command::AskExport,
        Action::Pipe => share::ask_for_pipe(state),
        Action::CommandLine => share::show_command_line(state),
        Action::Trails => Command::Trail(TrailCommand::ShowMenu),
        Action::Resume => Command::Trail(TrailCommand::Resume),

        // Only a screen can say what these do.
        Action::Mark
        | Action::MarkAll
        | Action::NextUnread
        | Action::Rename
        | Action::Open
        | Action::Drop
        | Action::Documents
        | Action::Scatter
        | Action::NextMatch
        | Action::PreviousMatch
        | Action::Similar
        | Action::Detail
        | Action::Fold
        | Action::FoldAll
        | Action::Order
        | Action::Next
        | Action::Previous
        | Action::Headers
        | Action::Raw
        | Action::Pager
        | Action::Editor
        | Action::Copy
        | Action::Attachments
        | Action::Up
        | Action::Down
        | Action::Left
        | Action::Right
        | Action::PageUp
        | Action::PageDown
        | Action::First
        | Action::Last => return None,
    })
}
