//! The row under the header, which is there only if the user should know something about the set.

use ratatui::text::{Line, Span};

use crate::config::{Action, ScreenKind};
use crate::library::Session;
use crate::progress::Status;
use crate::text::counted;
use crate::tui::paint::style::{ACCENT, FAINT, STRONG};
use crate::tui::paint::{annotations, chart};
use crate::tui::state::BrowserState;

/// `offered` is the session that can be resumed, and `indexing` the progress behind a preview.
pub fn banner(
    state: &BrowserState,
    offered: Option<&Session>,
    indexing: Option<Status>,
    width: u16,
) -> Option<Line<'static>> {
    if state.view().collection().is_preview() {
        let mut spans = vec![Span::styled("Preview: a provisional sample", STRONG), " · ".into()];
        match indexing {
            Some(status) => spans.extend(chart::progress(status, usize::from(width / 8))),
            None => {
                spans.push("indexing is done, ".into());
                spans.push(key(state, Action::Resume));
                spans.push(" shows all".into());
            }
        }
        return Some(spans.into());
    }
    let mut parts = Vec::new();
    if state.screen().kind() == ScreenKind::Reader
        && let Some(note) = state.context().annotations.note(state.focused_document()?)
    {
        parts.push(annotations::note(Some(note)).spans);
    }
    if let Some(note) = state.view().footer_note() {
        parts.push(vec![Span::styled(note, FAINT)]);
    }
    if let Some(note) = state.screen().note() {
        parts.push(vec![Span::styled(note.to_owned(), FAINT)]);
    }
    if state.screen().kind() == ScreenKind::Panes {
        parts.extend(about_collection(state, offered));
    }
    if parts.is_empty() {
        return None;
    }
    Some(parts.join(&Span::styled(" · ", FAINT)).into())
}

/// The most important part comes first, since the row may be cut short.
fn about_collection(state: &BrowserState, offered: Option<&Session>) -> Vec<Vec<Span<'static>>> {
    let collection = state.view().collection();
    let report = collection.report();
    let is_root = state.view().parent().is_none();
    let mut parts = Vec::new();
    if let Some(caveat) = collection.caveat() {
        parts.push(vec![Span::styled(caveat.to_owned(), FAINT)]);
    }
    if is_root && !report.skipped.is_empty() {
        let skipped = counted(report.skipped.len(), "item");
        let text = format!(" lists the {skipped} skipped while reading");
        parts.push(vec![key(state, Action::Report), text.into()]);
    }
    if let Some(session) = offered {
        let place = Span::styled(session.heading.describe(), FAINT);
        parts.push(vec![key(state, Action::Resume), " resumes where you left off: ".into(), place]);
    }
    if is_root
        && report.skipped.is_empty()
        && let Some(note) = report.notes.first()
    {
        parts.push(vec![key(state, Action::Report), Span::styled(format!(" {note}"), FAINT)]);
    }
    parts
}

fn key(state: &BrowserState, action: Action) -> Span<'static> {
    Span::styled(state.keys().name(action), ACCENT)
}
