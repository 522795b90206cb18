//! The pages that explain: help, a pane at length, why a document is here, and what was read.

use std::fmt::Write;

use anyhow::Result;
use ratatui::text::{Line, Span};

use crate::browse::{Collection, Row, View, counted, grouped};
use crate::config::{ACTIONS, Keymap, Screen};
use crate::progress::Progress;
use crate::tui::browser::Browser;
use crate::tui::overlays::Page;
use crate::tui::paint::style::{ACCENT, FAINT, STRONG};
use crate::tui::paint::text;
use crate::tui::screens::digest;

const KEY_WIDTH: usize = 13;
const HELP_COLUMN: usize = 56;
const IDEA: &str = "Each pane is a cluster of similar documents. Mark the ones that interest you \
    and gather them: they are scattered into finer clusters. Any list can be scattered too.";
/// So many terms explain a document's cluster.
const REASONS: usize = 6;
/// Of a mixture's probabilities, so many are shown.
const LIKELIEST: usize = 8;

impl Browser {
    pub fn show_help(&mut self) {
        let (keys, screen) = (self.keys.clone(), self.stop().screen());
        let title = match screen {
            Screen::Panes => "Keys for the panes",
            Screen::List => "Keys for a list",
            Screen::Reader => "Keys for the reader",
            Screen::Tree => "Keys for the tree",
        };
        self.present(Page::new(title, move |width| help(&keys, screen, width)));
    }

    pub fn show_detail(&mut self) {
        let Some(grid) = self.stop().grid.clone() else { return };
        let Some(pane) = grid.focused() else { return };
        self.present(Page::new(format!("[{}] {}", grid.focus + 1, pane.label), move |width| {
            let pane = &grid.scatter.panes[grid.focus];
            digest::at_length(pane, &grid.scatter, width.min(76), usize::MAX)
        }));
    }

    pub fn show_why(&mut self) {
        let Some(row) = self.focused_document() else { return };
        let (view, is_scattered) = (self.view().clone(), self.stop().grid.is_some());
        self.start(
            "explaining",
            move |progress| why(&view, row, is_scattered, progress),
            |browser, why| {
                browser.present(Page::plain("Why it is here", why));
            },
        );
    }

    pub fn show_report(&mut self) {
        let collection = self.complete.as_ref().unwrap_or(self.view().collection());
        self.present(Page::plain(collection.name().to_owned(), report(collection)));
    }
}

fn help(keys: &Keymap, screen: Screen, width: usize) -> Vec<Line<'static>> {
    let mut groups: Vec<Vec<Line>> = Vec::new();
    for entries in ACTIONS.chunk_by(|a, b| a.group == b.group) {
        let mut lines = vec![text::styled(entries[0].group, STRONG)];
        for entry in entries {
            let names: Vec<_> = keys.keys(entry.action).iter().map(ToString::to_string).collect();
            if let Some((_, description)) = entry.meaning(screen).filter(|_| !names.is_empty()) {
                let names = format!("{:KEY_WIDTH$}", names.join(" ") + " ");
                lines.push(vec![Span::styled(names, ACCENT), description.into()].into());
            }
        }
        if lines.len() > 1 {
            lines.push(Line::default());
            groups.push(lines);
        }
    }
    if width >= 2 * HELP_COLUMN {
        let total: usize = groups.iter().map(Vec::len).sum();
        let imbalance =
            |&at: &usize| total.abs_diff(2 * groups[..at].iter().map(Vec::len).sum::<usize>());
        let right = groups.split_off((0..groups.len()).min_by_key(imbalance).unwrap_or(0)).concat();
        let mut left = groups.concat();
        left.resize(left.len().max(right.len()), Line::default());
        for (line, beside) in left.iter_mut().zip(right) {
            line.push_span(" ".repeat(HELP_COLUMN.saturating_sub(line.width()).max(1)));
            line.spans.extend(beside);
        }
        groups = vec![left];
    }
    let mut lines = groups.concat();
    lines.pop();
    if screen == Screen::Panes {
        let idea = text::paragraph(IDEA, width.min(2 * HELP_COLUMN), FAINT);
        lines.splice(0..0, idea.into_iter().chain([Line::default()]));
    }
    lines
}

fn why(view: &View, row: Row, is_scattered: bool, progress: &Progress) -> Result<String> {
    let mut page = format!("{}\n\n", view.collection().summary(row).title);
    let shared = view.shared_terms(row);
    if !shared.is_empty() {
        writeln!(page, "It shares with what you asked for: {}\n", shared.join(", "))?;
    }
    let Some(why) = view.explain(row, progress)? else {
        return Ok(page
            + match view.rows().contains(&row) {
                true => "It has no words to cluster it by.",
                false => "It is not in this set; another message of its thread is.",
            });
    };
    let scatter = view.scatter(progress)?;
    let pane = |number: usize| format!("[{number}] {}", scatter.panes[number - 1].label);
    if !is_scattered {
        writeln!(page, "If this set were scattered:")?;
    }
    writeln!(page, "Cluster    {}, similarity {:.2}", pane(why.pane), why.similarity)?;
    if !why.terms.is_empty() {
        writeln!(page, "Because of {}", why.terms[..why.terms.len().min(REASONS)].join(", "))?;
    }
    if let Some((second, similarity)) = why.runner_up {
        writeln!(page, "Runner-up  {}, similarity {similarity:.2}", pane(second))?;
    }
    if let Some(log_odds) = why.log_odds {
        writeln!(page, "Log-odds   {log_odds:+.1} against the runner-up")?;
    }
    if let Some(probabilities) = why.probabilities {
        let mut ranked: Vec<_> = (1..).zip(probabilities).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        writeln!(page, "\nProbabilities")?;
        for (number, probability) in ranked.into_iter().take(LIKELIEST) {
            writeln!(page, "{probability:>9.4}  {}", pane(number))?;
        }
    }
    Ok(page)
}

fn report(collection: &Collection) -> String {
    let report = collection.report();
    let sample = if collection.is_preview() { " in this preview" } else { "" };
    let mut lines = vec![counted(collection.len(), "document") + sample];
    let changes = [
        (report.added, "added in this run"),
        (report.removed, "removed in this run"),
        (report.duplicates, "repeated copies merged"),
    ];
    let changes = changes.into_iter().filter(|&(count, _)| count > 0);
    lines.extend(changes.map(|(count, what)| format!("{} {what}", grouped(count))));
    for note in collection.caveat().into_iter().chain(report.notes.iter().map(String::as_str)) {
        lines.push(format!("\n{note}"));
    }
    lines.push(match report.skipped.len() {
        0 => "\nNothing was skipped.".into(),
        count => format!("\n{} skipped:", grouped(count)),
    });
    lines.extend(
        report.skipped.iter().map(|skipped| format!("{}: {}", skipped.path, skipped.reason)),
    );
    lines.join("\n")
}
