//! The page that says what was read and what was skipped.

use crate::browse::Collection;
use crate::text::{counted, grouped};
use crate::tui::command::Command;
use crate::tui::dialogs::TextPage;

pub fn show(collection: &Collection) -> Command {
    let report = collection.report();
    let sample = if collection.is_preview() { " in this preview" } else { "" };
    let mut lines = vec![counted(collection.len(), "document") + sample];
    for (count, what) in [
        (report.added, "added in this run"),
        (report.removed, "removed in this run"),
        (report.duplicates, "merged with another copy of the same message"),
    ] {
        if count > 0 {
            lines.push(format!("{} {what}", grouped(count)));
        }
    }
    if let Some(caveat) = collection.caveat() {
        lines.push(format!("\n{caveat}"));
    }
    for note in &report.notes {
        lines.push(format!("\n{note}"));
    }
    lines.push(match report.skipped.len() {
        0 => "\nNothing was skipped.".into(),
        count => format!("\n{} skipped:", grouped(count)),
    });
    for skipped in &report.skipped {
        lines.push(format!("{}: {}", skipped.path, skipped.reason));
    }
    Command::dialog(TextPage::plain(collection.name(), lines.join("\n")))
}
