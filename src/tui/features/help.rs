//! The page that lists a screen's keys.

use ratatui::text::{Line, Span};

use crate::config::{ACTIONS, Keymap, ScreenKind};
use crate::tui::command::Command;
use crate::tui::dialogs::TextPage;
use crate::tui::paint::style::{ACCENT, FAINT, STRONG};
use crate::tui::paint::text;

const KEY_WIDTH: usize = 13;
const MIN_COLUMN_WIDTH: usize = 56;
const COLUMN_GAP: usize = 2;
const INTRODUCTION: &str = "Each pane is a cluster of similar documents. Mark the panes that \
    interest you and gather them. They become the new set, which is scattered into finer \
    clusters. If nothing is marked, a key acts on the pane that has the focus.";

/// A heading, its keys, and a blank line.
type KeyGroup = Vec<Line<'static>>;

pub fn show(keys: &Keymap, screen: ScreenKind) -> Command {
    let keys = keys.clone();
    Command::dialog(TextPage::new(screen.help_title(), move |width| {
        let mut lines = Vec::new();
        if screen == ScreenKind::Panes {
            lines.extend(text::paragraph(INTRODUCTION, width.min(2 * MIN_COLUMN_WIDTH), FAINT));
            lines.push(Line::default());
        }
        if width >= 2 * MIN_COLUMN_WIDTH {
            let left_width = width / 2;
            let groups = key_groups(&keys, screen, left_width - COLUMN_GAP);
            lines.extend(two_columns(&groups, left_width));
        } else {
            lines.extend(key_groups(&keys, screen, width).concat());
        }
        // The last group needs no blank line after it.
        lines.pop();
        lines
    }))
}

fn key_groups(keys: &Keymap, screen: ScreenKind, width: usize) -> Vec<KeyGroup> {
    let mut groups = Vec::new();
    for group in ACTIONS.chunk_by(|a, b| a.group == b.group) {
        let mut lines = vec![text::styled(group[0].group, STRONG)];
        for info in group {
            let names: Vec<_> = keys.keys(info.action).iter().map(ToString::to_string).collect();
            if let Some(meaning) = info.action.meaning(screen)
                && !names.is_empty()
            {
                lines.extend(key_lines(&names.join(" "), meaning.description, width));
            }
        }
        if lines.len() > 1 {
            lines.push(Line::default());
            groups.push(lines);
        }
    }
    groups
}

/// An action's keys, with its description wrapped beside them.
fn key_lines(names: &str, description: &'static str, width: usize) -> Vec<Line<'static>> {
    let indent = KEY_WIDTH.max(text::width(names) + 1);
    let mut lines = Vec::new();
    for row in text::wrap(description, width.saturating_sub(indent)) {
        let margin = text::column(if lines.is_empty() { names } else { "" }, indent);
        lines.push(vec![Span::styled(margin, ACCENT), description[row].into()].into());
    }
    lines
}

/// Splits the groups between two columns of nearly the same height.
fn two_columns(groups: &[KeyGroup], left_width: usize) -> Vec<Line<'static>> {
    let height = |groups: &[KeyGroup]| groups.iter().map(Vec::len).sum::<usize>();
    let imbalance = |&split: &usize| height(&groups[..split]).abs_diff(height(&groups[split..]));
    let split = (0..groups.len()).min_by_key(imbalance).unwrap_or(0);
    let mut lines = groups[..split].concat();
    let right = groups[split..].concat();
    lines.resize(lines.len().max(right.len()), Line::default());
    for (line, beside) in lines.iter_mut().zip(right) {
        line.push_span(" ".repeat(left_width.saturating_sub(line.width()).max(1)));
        line.spans.extend(beside);
    }
    lines
}
