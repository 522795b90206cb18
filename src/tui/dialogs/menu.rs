//! A list to choose from.

use std::collections::BTreeSet;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::DialogResponse;
use crate::choice::Choice;
use crate::config::{Action, Key};
use crate::text::grouped;
use crate::tui::command::Command;
use crate::tui::cursor::{Cursor, Movement};
use crate::tui::hints::Hint;
use crate::tui::marks::toggle;
use crate::tui::paint::style::{ACCENT, FAINT, MARK};
use crate::tui::paint::{Canvas, chart, split_top, text};
use crate::tui::screens::MouseButton;

/// The digit, the mark and the gap before the detail take two columns each.
const MARGIN_COLUMNS: usize = 6;
const BAR_WIDTH: usize = 14;
const COUNT_WIDTH: usize = 9;
/// The first items can be chosen by a digit. A longer menu also offers to be narrowed.
const NUMBERED_ITEMS: usize = 9;

#[derive(Default)]
pub struct MenuItem {
    label: String,
    detail: String,
    /// Shown with a bar, in place of the detail.
    count: Option<usize>,
    /// Whether it is the choice in force.
    is_current: bool,
}

impl MenuItem {
    pub fn new(label: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { label: label.into(), detail: detail.into(), ..Self::default() }
    }

    pub fn counted(label: impl Into<String>, count: usize) -> Self {
        Self { label: label.into(), count: Some(count), ..Self::default() }
    }

    /// A value with the name and description that the command line gives it.
    pub fn for_choice<T: Choice>(value: T, current: Option<T>) -> Self {
        Self { is_current: current == Some(value), ..Self::new(value.name(), value.description()) }
    }

    fn detail_width(&self) -> usize {
        match self.count {
            Some(_) => COUNT_WIDTH + 1 + BAR_WIDTH,
            None => text::width(&self.detail),
        }
    }
}

/// Makes the command for the items with these indexes, of which there is at least one.
type MenuCommand = Box<dyn FnOnce(&BTreeSet<usize>) -> Command + Send>;

pub struct Menu {
    title: String,
    /// What to know before choosing. It is shown above the items, as far as there is room.
    introduction: Vec<Line<'static>>,
    items: Vec<MenuItem>,
    label_width: usize,
    detail_width: usize,
    /// The indexes of the items that the filter lets through.
    shown: Vec<usize>,
    cursor: Cursor,
    allows_marks: bool,
    marks: BTreeSet<usize>,
    filter: String,
    is_typing: bool,
    /// Taken when a choice is made.
    command: Option<MenuCommand>,
}

impl Menu {
    /// A menu of which one item is chosen, and gives its command.
    pub fn one(title: impl Into<String>, choices: Vec<(MenuItem, Command)>) -> Self {
        Self { allows_marks: false, ..Self::many(title, choices, Command::Sequence) }
    }

    /// A menu in which several items can be marked. `command` is given their values.
    pub fn many<T: Send + 'static>(
        title: impl Into<String>,
        choices: Vec<(MenuItem, T)>,
        command: impl FnOnce(Vec<T>) -> Command + Send + 'static,
    ) -> Self {
        let (items, values): (Vec<MenuItem>, Vec<T>) = choices.into_iter().unzip();
        let command = move |chosen: &BTreeSet<usize>| {
            let values = values.into_iter().enumerate().filter(|(index, _)| chosen.contains(index));
            command(values.map(|(_, value)| value).collect())
        };
        let widest_label = items.iter().map(|item| text::width(&item.label)).max().unwrap_or(0);
        Self {
            title: title.into(),
            introduction: Vec::new(),
            label_width: widest_label,
            detail_width: items.iter().map(MenuItem::detail_width).max().unwrap_or(0),
            shown: (0..items.len()).collect(),
            cursor: Cursor::at(items.iter().position(|item| item.is_current).unwrap_or(0)),
            items,
            allows_marks: true,
            marks: BTreeSet::new(),
            filter: String::new(),
            is_typing: false,
            command: Some(Box::new(command)),
        }
    }

    pub fn with_introduction(self, mut introduction: Vec<Line<'static>>) -> Self {
        introduction.push(Line::default());
        Self { introduction, ..self }
    }

    fn focused(&self) -> Option<usize> {
        self.shown.get(self.cursor.position()).copied()
    }

    /// Chooses the marked items, or else the one under the cursor.
    fn accept(&mut self) -> DialogResponse {
        if self.marks.is_empty() {
            self.marks.extend(self.focused());
        }
        match self.command.take() {
            Some(command) if !self.marks.is_empty() => DialogResponse::Close(command(&self.marks)),
            _ => DialogResponse::DISMISSED,
        }
    }

    pub fn press(&mut self, key: Key) -> Option<DialogResponse> {
        if self.is_typing {
            if let Key::Char(character) = key {
                self.filter.extend(character.to_lowercase());
                self.apply_filter();
            } else if key == Key::Backspace {
                self.is_typing = self.filter.pop().is_some();
                self.apply_filter();
            } else if [Key::Enter, Key::Esc].contains(&key) && self.shown.len() != 1 {
                self.is_typing = false;
            } else {
                return None;
            }
            return Some(DialogResponse::HANDLED);
        }
        if self.allows_marks {
            return None;
        }
        let index = key.digit_index()?;
        if index >= self.shown.len() {
            return Some(DialogResponse::HANDLED);
        }
        self.cursor.set_position(index);
        Some(self.accept())
    }

    pub fn perform(&mut self, action: Action) -> DialogResponse {
        if action == Action::Open {
            return self.accept();
        } else if action == Action::Cancel || action == Action::Back {
            return DialogResponse::DISMISSED;
        } else if action == Action::Search {
            self.is_typing = true;
        } else if action == Action::Mark && self.allows_marks {
            let focused = self.focused();
            toggle(&mut self.marks, focused);
            self.cursor.apply(Movement::Down, self.shown.len());
        } else if action == Action::MarkAll && self.allows_marks {
            toggle(&mut self.marks, self.shown.clone());
        } else if let Some(movement) = Movement::of(action) {
            self.cursor.apply(movement, self.shown.len());
        }
        DialogResponse::HANDLED
    }

    /// One click is enough to choose an item.
    pub fn click(&mut self, index: usize, button: MouseButton) -> Command {
        self.cursor.set_position(index);
        button.command(true)
    }

    fn apply_filter(&mut self) {
        self.shown.clear();
        for (index, item) in self.items.iter().enumerate() {
            if item.label.to_lowercase().contains(&self.filter) {
                self.shown.push(index);
            }
        }
        self.cursor.set_position(0);
    }

    pub fn hints(&self) -> Vec<Hint> {
        let mut hints = vec![(Action::Open, "choose")];
        if self.allows_marks {
            hints.push((Action::Mark, "mark"));
        }
        if self.items.len() > NUMBERED_ITEMS {
            hints.push((Action::Search, "narrow"));
        }
        hints.push((Action::Cancel, "close"));
        hints
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let status = if self.is_typing || !self.filter.is_empty() {
            text::styled(format!("/{}", self.filter), ACCENT)
        } else if self.items.len() > NUMBERED_ITEMS {
            format!("{} of {}", self.cursor.position() + 1, grouped(self.shown.len())).into()
        } else {
            Line::default()
        };
        let width = (self.label_width + self.detail_width + MARGIN_COLUMNS)
            .max(text::width(&self.title) + 2)
            .max(self.introduction.iter().map(Line::width).max().unwrap_or(0));
        let height = self.introduction.len() + self.items.len();
        let whole = canvas.dialog(area, (width, height), &self.title, status);
        let spare_rows = usize::from(whole.height).saturating_sub(self.items.len());
        let (above, inside) = split_top(whole, spare_rows.min(self.introduction.len()) as u16);
        canvas.put_lines(above, self.introduction.iter().cloned());
        // Only if the terminal is too narrow for both do labels give way to details.
        let room = usize::from(inside.width);
        let beside_details = room.saturating_sub(self.detail_width + MARGIN_COLUMNS);
        let label_width = self.label_width.min(beside_details.max(room * 3 / 5));
        let largest = self.items.iter().filter_map(|item| item.count).max().unwrap_or(1).max(1);
        let window = self.cursor.window(self.shown.len(), inside.height.into());
        for (row, position) in inside.rows().zip(window) {
            canvas.put(row, self.line(position, label_width, largest));
            canvas.item(row, position, self.cursor.position());
        }
    }

    fn line(&self, position: usize, label_width: usize, largest_count: usize) -> Line<'static> {
        let index = self.shown[position];
        let item = &self.items[index];
        let mut line = Line::default();
        if !self.allows_marks {
            let digit =
                if position < NUMBERED_ITEMS { (position + 1).to_string() } else { "".into() };
            line.push_span(Span::styled(format!("{digit:2}"), ACCENT));
        }
        let is_ticked = item.is_current || self.marks.contains(&index);
        line.push_span(Span::styled(if is_ticked { "✓ " } else { "  " }, MARK));
        line.push_span(text::column(&item.label, label_width));
        if let Some(count) = item.count {
            line.push_span(format!(" {:>COUNT_WIDTH$} ", grouped(count)));
            line.push_span(chart::bar(count as f64 / largest_count as f64, BAR_WIDTH));
        } else {
            line.push_span(Span::styled(format!("  {}", item.detail), FAINT));
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fruit() -> Menu {
        let names = ["apple", "pear", "pineapple"];
        let choices = names.map(|name| (MenuItem::new(name, ""), name)).into();
        Menu::many("Fruit", choices, |names| Command::Say(names.join(" and ")))
    }

    fn chosen(response: DialogResponse) -> String {
        let DialogResponse::Close(Command::Say(message)) = response else { panic!("no choice") };
        message
    }

    #[test]
    fn the_focused_item_is_chosen_unless_some_are_marked() {
        let mut menu = fruit();
        menu.perform(Action::Down);
        assert_eq!(chosen(menu.perform(Action::Open)), "pear");

        let mut menu = fruit();
        menu.perform(Action::Search);
        for key in [Key::Char('A'), Key::Char('p'), Key::Enter] {
            assert!(menu.press(key).is_some());
        }
        menu.perform(Action::MarkAll);
        assert_eq!(chosen(menu.perform(Action::Open)), "apple and pineapple");
    }
}
