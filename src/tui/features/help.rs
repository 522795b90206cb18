//! The page that lists a screen's keys.

use ratatui::text::{Line, Span};

use crate::config::{ACTIONS, Keymap, ScreenKind};
use crate::tui::command::Command;
use crate::tui::dialogs::TextPage;
use crate::tui::paint::style::{ACCENT, FAINT, STRONG};
use crate::tui::paint::text;

const KEY_WIDTH: usize = 13;
const COLUMN_WIDTH: usize = 56;
const INTRODUCTION: &str = "Each pane is a cluster of similar documents. Mark the ones that \
    interest you and gather them: they are scattered into finer clusters. Any list can be \
    scattered too.";

/// A heading, its keys, and a blank line.
type KeyGroup = Vec<Line<'static>>;

pub fn show(keys: &Keymap, screen: ScreenKind) -> Command {
    let groups = key_groups(keys, screen);
    Command::dialog(TextPage::new(screen.help_title(), move |width| {
        let mut lines = Vec::new();
        if screen == ScreenKind::Panes {
            lines.extend(text::paragraph(INTRODUCTION, width.min(2 * COLUMN_WIDTH), FAINT));
            lines.push(Line::default());
        }
        lines.extend(if width >= 2 * COLUMN_WIDTH {
            two_columns(&groups)
        } else {
            groups.concat()
        });
        // The last group needs no blank line after it.
        lines.pop();
        lines
    }))
}

fn key_groups(keys: &Keymap, screen: ScreenKind) -> Vec<KeyGroup> {
    let mut groups = Vec::new();
    for group in ACTIONS.chunk_by(|a, b| a.group == b.group) {
        let mut lines = vec![text::styled(group[0].group, STRONG)];
        for info in group {
            let names: Vec<_> = keys.keys(info.action).iter().map(ToString::to_string).collect();
            if let Some(meaning) = info.action.meaning(screen)
                && !names.is_empty()
            {
                let names = format!("{:KEY_WIDTH$}", names.join(" ") + " ");
                lines.push(vec![Span::styled(names, ACCENT), meaning.description.into()].into());
            }
        }
        if lines.len() > 1 {
            lines.push(Line::default());
            groups.push(lines);
        }
    }
    groups
}

/// Splits the groups between two columns of nearly the same height.
fn two_columns(groups: &[KeyGroup]) -> Vec<Line<'static>> {
    let height = |groups: &[KeyGroup]| groups.iter().map(Vec::len).sum::<usize>();
    let imbalance = |&split: &usize| height(&groups[..split]).abs_diff(height(&groups[split..]));
    let split = (0..groups.len()).min_by_key(imbalance).unwrap_or(0);
    let mut lines = groups[..split].concat();
    let right = groups[split..].concat();
    lines.resize(lines.len().max(right.len()), Line::default());
    for (line, beside) in lines.iter_mut().zip(right) {
        line.push_span(" ".repeat(COLUMN_WIDTH.saturating_sub(line.width()).max(1)));
        line.spans.extend(beside);
    }
    lines
}
