//! The line of keys at the bottom of the screen.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::paint::style::ACCENT;
use super::paint::{Canvas, ClickTarget, split_right};
use crate::config::{Action, Keymap, ScreenKind};

/// An action, and a word or two for it.
pub type Hint = (Action, &'static str);

/// The hints that the table of keys has for these actions on a screen, followed by that for help.
pub fn from_table(screen: ScreenKind, actions: &[Action]) -> Vec<Hint> {
    let mut hints = Vec::new();
    for &action in actions.iter().chain(&[Action::Help]) {
        if let Some(meaning) = action.meaning(screen) {
            hints.push((action, meaning.hint));
        }
    }
    hints
}

/// Draws as many hints as fit. The last one is always among them.
pub fn draw(canvas: &mut Canvas, area: Rect, keys: &Keymap, hints: &[Hint]) {
    let mut shown = Vec::new();
    for &(action, hint) in hints {
        if let Some(key) = keys.keys(action).first() {
            let key = Span::styled(format!(" {key} "), ACCENT);
            shown.push((action, Line::from(vec![key, format!("{hint} ").into()])));
        }
    }
    let mut width: usize = shown.iter().map(|(_, line)| line.width()).sum();
    while shown.len() > 1 && width > area.width.into() {
        let (_, dropped) = shown.remove(shown.len() - 2);
        width -= dropped.width();
    }
    let mut room = area;
    for (action, line) in shown {
        let width = canvas.put(room, line);
        canvas.add_target(Rect { width, ..room }, ClickTarget::Action(action));
        room = split_right(room, room.width - width).1;
    }
}
