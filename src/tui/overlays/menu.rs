//! A list to choose from.

use std::collections::BTreeSet;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{Reply, Verdict};
use crate::browse::grouped;
use crate::config::{Action, Key};
use crate::tui::browser::Browser;
use crate::tui::cursor::Cursor;
use crate::tui::paint::style::{ACCENT, FAINT, MARK};
use crate::tui::paint::{Canvas, chart, text};
use crate::tui::screens::toggle;

const WIDEST_LABEL: usize = 44;
const BAR_WIDTH: usize = 14;

#[derive(Default)]
pub struct Item {
    label: String,
    detail: String,
    count: Option<usize>,
    /// Whether it is the choice in force.
    current: bool,
}

impl Item {
    pub fn new(label: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { label: label.into(), detail: detail.into(), ..Self::default() }
    }

    pub fn counted(label: impl Into<String>, count: usize) -> Self {
        Self { label: label.into(), count: Some(count), ..Self::default() }
    }

    pub fn current(self, current: bool) -> Self {
        Self { current, ..self }
    }
}

pub struct Menu {
    title: String,
    items: Vec<Item>,
    /// The widths of the labels and of what follows them.
    widths: (usize, usize),
    /// The items that the filter lets through.
    shown: Vec<usize>,
    pub cursor: Cursor,
    /// `None` if only one item can be chosen.
    marks: Option<BTreeSet<usize>>,
    filter: String,
    typing: bool,
    reply: Reply<Vec<usize>>,
}

impl Menu {
    pub fn one<T: 'static>(
        title: impl Into<String>,
        choices: impl IntoIterator<Item = (Item, T)>,
        reply: impl FnOnce(&mut Browser, T) + 'static,
    ) -> Self {
        let reply = |browser: &mut Browser, mut chosen: Vec<T>| {
            if let Some(choice) = chosen.pop() {
                reply(browser, choice);
            }
        };
        Self { marks: None, ..Self::many(title, choices, reply) }
    }

    pub fn many<T: 'static>(
        title: impl Into<String>,
        choices: impl IntoIterator<Item = (Item, T)>,
        reply: impl FnOnce(&mut Browser, Vec<T>) + 'static,
    ) -> Self {
        let (items, values): (Vec<Item>, Vec<T>) = choices.into_iter().unzip();
        let reply = Box::new(move |browser: &mut Browser, chosen: Vec<usize>| {
            let values = values.into_iter().enumerate();
            let values = values.filter(|(index, _)| chosen.binary_search(index).is_ok());
            reply(browser, values.map(|(_, value)| value).collect());
        });
        let labels = items.iter().map(|item| text::width(&item.label)).max().unwrap_or(0);
        let after = |item: &Item| item.count.map_or(text::width(&item.detail), |_| BAR_WIDTH + 10);
        let mut cursor = Cursor::default();
        cursor.at = items.iter().position(|item| item.current).unwrap_or(0);
        Self {
            title: title.into(),
            widths: (labels.min(WIDEST_LABEL), items.iter().map(after).max().unwrap_or(0)),
            shown: (0..items.len()).collect(),
            items,
            cursor,
            marks: Some(BTreeSet::new()),
            filter: String::new(),
            typing: false,
            reply,
        }
    }

    /// Acts on the marked items, or else the one under the cursor.
    pub fn accept(self, browser: &mut Browser) {
        let chosen = match self.marks.filter(|marks| !marks.is_empty()) {
            Some(marks) => Vec::from_iter(marks),
            None => Vec::from_iter(self.shown.get(self.cursor.at).copied()),
        };
        if !chosen.is_empty() {
            (self.reply)(browser, chosen);
        }
    }

    pub fn press(&mut self, key: Key, action: Option<Action>) -> Verdict {
        match key {
            Key::Char(character) if self.typing => self.narrow(Some(character)),
            Key::Backspace if self.typing => self.narrow(None),
            Key::Enter | Key::Esc if self.typing && self.shown.len() != 1 => self.typing = false,
            Key::Char(digit @ '1'..='9') if self.marks.is_none() => {
                let index = digit as usize - '1' as usize;
                if index < self.shown.len() {
                    self.cursor.at = index;
                    return Verdict::Accept;
                }
            }
            _ => return action.map_or(Verdict::Stay, |action| self.act(action)),
        }
        Verdict::Stay
    }

    pub fn act(&mut self, action: Action) -> Verdict {
        match (action, &mut self.marks) {
            (Action::Open, _) => return Verdict::Accept,
            (Action::Cancel | Action::Back, _) => return Verdict::Close,
            (Action::Search, _) => self.typing = true,
            (Action::Mark, Some(marks)) => {
                toggle(marks, self.shown.get(self.cursor.at).copied());
                self.cursor.go(Action::Down, self.shown.len());
            }
            (Action::MarkAll, Some(marks)) => _ = toggle(marks, self.shown.clone()),
            _ => self.cursor.go(action, self.shown.len()),
        }
        Verdict::Stay
    }

    /// Adds a character to the filter, or takes its last one away.
    fn narrow(&mut self, character: Option<char>) {
        match character {
            Some(character) => self.filter.extend(character.to_lowercase()),
            None => self.typing = self.filter.pop().is_some(),
        }
        let passes = |&index: &usize| self.items[index].label.to_lowercase().contains(&self.filter);
        self.shown = (0..self.items.len()).filter(passes).collect();
        self.cursor.at = 0;
    }

    pub fn hints(&self) -> Vec<(Action, &'static str)> {
        let mark = self.marks.as_ref().map(|_| (Action::Mark, "mark"));
        let narrow = (self.items.len() > 9).then_some((Action::Search, "narrow"));
        let hints = [Some((Action::Open, "choose")), mark, narrow, Some((Action::Cancel, "close"))];
        hints.into_iter().flatten().collect()
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let status = match (self.typing || !self.filter.is_empty(), self.items.len() > 9) {
            (true, _) => text::styled(format!("/{}", self.filter), ACCENT),
            (_, true) => format!("{} of {}", self.cursor.at + 1, grouped(self.shown.len())).into(),
            _ => Line::default(),
        };
        let width = (self.widths.0 + self.widths.1 + 6).max(text::width(&self.title) + 2);
        let inside = canvas.dialog(area, (width, self.items.len()), &self.title, status);
        let labels = self.widths.0.min(usize::from(inside.width) * 3 / 5);
        let largest = self.items.iter().filter_map(|item| item.count).max().unwrap_or(1).max(1);
        let window = self.cursor.window(self.shown.len(), inside.height.into());
        for (row, line) in inside.rows().zip(window) {
            let (index, item) = (self.shown[line], &self.items[self.shown[line]]);
            let number =
                if line < 9 && self.marks.is_none() { format!("{} ", line + 1) } else { "".into() };
            let marked = item.current || self.marks.as_ref().is_some_and(|m| m.contains(&index));
            let mut spans = vec![
                Span::styled(
                    if self.marks.is_none() { format!("{number:2}") } else { number },
                    ACCENT,
                ),
                Span::styled(if marked { "✓ " } else { "  " }, MARK),
                text::column(&item.label, labels).into(),
            ];
            match item.count {
                Some(count) => spans.extend([
                    format!(" {:>9} ", grouped(count)).into(),
                    chart::bar(count as f64 / largest as f64, BAR_WIDTH),
                ]),
                None => spans.push(Span::styled(format!("  {}", item.detail), FAINT)),
            }
            canvas.put(row, spans);
            canvas.item(row, line, self.cursor.at);
        }
    }
}
