//! Writing documents and attachments to files. Nothing is overwritten unasked.

use std::fs::OpenOptions;
use std::io::{ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{self, Path, PathBuf};

use anyhow::Context;

use super::selection::Selection;
use super::tuning::items;
use crate::browse::{
    AlreadyExists, Attachment, Destination, ExportRequest, Exported, Format, Step, counted,
};
use crate::config::name_of;
use crate::tui::browser::Browser;
use crate::tui::overlays::{Item, Menu, Page, Prompt};

/// Limits on a suggested file name.
const NAME_WORDS: usize = 5;
const LONGEST_NAME: usize = 80;

impl Browser {
    pub fn ask_export(&mut self) {
        if self.exports.running().is_some() {
            return self.say("The last export is still being written.");
        }
        let in_view = self.marked_or_in_view();
        if self.basket.is_empty() || self.lists_basket() {
            return self.ask_format(in_view);
        }
        let choices = [self.basket_set(), in_view].map(|set| (Item::new(set.describe(), ""), set));
        self.offer(Menu::one("Export", choices, Self::ask_format));
    }

    fn ask_format(&mut self, set: Selection) {
        if !self.is_whole(&set) {
            return;
        }
        let title = format!("Export {}", set.describe());
        self.offer(Menu::one(title, items::<Format>(None), |browser, format| {
            let advice = format!("{} as {}", set.describe(), name_of(&format));
            let name = if set.is_basket() { "basket".into() } else { browser.suggested_name() };
            let name = Path::new(&name).with_extension(format.extension());
            let prompt = Prompt::new("export to", advice).with_default(name.display().to_string());
            browser.ask(prompt, move |browser, path, _| {
                browser.export(set, format, typed_path(&path), false)
            });
        }));
    }

    /// A plain name from the last step that says what the set is about.
    fn suggested_name(&self) -> String {
        let mut views = std::iter::successors(Some(self.view()), |view| view.parent());
        let is_telling =
            |step: &Step| !matches!(step, Step::Threads | Step::Ids { .. } | Step::Adjust { .. });
        let telling = views.find(|view| view.step().is_some_and(is_telling));
        let crumb = telling.and_then(|view| view.crumbs().pop()).unwrap_or_default().to_lowercase();
        let words = crumb.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let name = Vec::from_iter(words.take(NAME_WORDS)).join("-");
        if name.is_empty() || name.len() > LONGEST_NAME { "export".into() } else { name }
    }

    fn export(&mut self, set: Selection, format: Format, path: PathBuf, overwrite: bool) {
        self.exports.start("exporting", move |progress| {
            let destination = Destination::Path { path: path.clone(), overwrite };
            let request = ExportRequest { format, vectors: false };
            Ok(match set.resolve(progress)?.export(&request, destination, progress) {
                Err(error) if error.is::<AlreadyExists>() && !overwrite => {
                    Box::new(move |browser| {
                        let name = path.display().to_string();
                        browser
                            .confirm_overwrite(&name, move |b| b.export(set, format, path, true));
                    })
                }
                Err(error) => return Err(error),
                Ok(exported) => {
                    Box::new(move |browser| browser.report_export(exported, set.count, &path))
                }
            })
        });
    }

    fn report_export(&mut self, exported: Exported, expected: usize, path: &Path) {
        let mut news =
            format!("Exported {} to {}", counted(exported.documents, "document"), path.display());
        if exported.documents < expected {
            news += &format!(", of the {expected} chosen");
        }
        if exported.problems.is_empty() {
            return self.say(news);
        }
        let title = format!("Exported, with {}", counted(exported.problems.len(), "problem"));
        self.present(Page::plain(title, format!("{news}\n\n{}", exported.problems.join("\n"))));
    }

    pub fn cancel_export(&mut self) {
        if self.exports.running().is_some() {
            self.exports.cancel();
            self.say("The export was cancelled.");
        }
    }

    pub(super) fn confirm_overwrite(
        &mut self,
        name: &str,
        then: impl FnOnce(&mut Browser) + 'static,
    ) {
        let choices = [(Item::new("keep it", name), false), (Item::new("overwrite it", ""), true)];
        self.offer(Menu::one(
            "That exists already",
            choices,
            |browser, overwrite| match overwrite {
                true => then(browser),
                false => browser.say("Nothing was written."),
            },
        ));
    }

    pub fn ask_attachments(&mut self) {
        let Some(row) = self.focused_document() else { return };
        let collection = self.view().collection().clone();
        self.start(
            "opening",
            move |_| collection.attachments(row),
            |browser, attachments| {
                if attachments.is_empty() {
                    return browser.say("This document has no attachments.");
                }
                let choices = attachments.into_iter().map(|attachment| {
                    (
                        Item::new(&attachment.name, counted(attachment.bytes.len(), "byte")),
                        attachment,
                    )
                });
                browser.offer(Menu::one("Save an attachment", choices, Self::ask_attachment_path));
            },
        );
    }

    fn ask_attachment_path(&mut self, attachment: Attachment) {
        let name = harmless_name(&attachment.name);
        let prompt = Prompt::new("save to", "a file or a folder").with_default(name.clone());
        self.ask(prompt, move |browser, path, _| {
            let path = typed_path(&path);
            let path = if path.is_dir() { path.join(name) } else { path };
            browser.save_attachment(attachment, path, false);
        });
    }

    fn save_attachment(&mut self, attachment: Attachment, path: PathBuf, overwrite: bool) {
        let mut options = OpenOptions::new();
        options.write(true).mode(0o600).create_new(!overwrite).truncate(true);
        let name = path.display().to_string();
        match options.open(&path).and_then(|mut file| file.write_all(&attachment.bytes)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                self.confirm_overwrite(&name, |browser| {
                    browser.save_attachment(attachment, path, true)
                });
            }
            written => match written.with_context(|| format!("can't write {name}")) {
                Ok(()) => self.say(format!("Saved {name}")),
                Err(error) => self.complain(error),
            },
        }
    }
}

/// A path as typed, with `~` for the home folder, made absolute so that messages say where it is.
fn typed_path(typed: &str) -> PathBuf {
    let in_home = Path::new(typed).strip_prefix("~").ok().zip(std::env::home_dir());
    let path = in_home.map_or_else(|| typed.into(), |(rest, home)| home.join(rest));
    path::absolute(&path).unwrap_or(path)
}

/// The sender chose the name, so it may not lead to another folder, be hidden or look like a flag.
fn harmless_name(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let plain = last.replace(|c: char| !c.is_alphanumeric() && !" .-_+,()".contains(c), "_");
    let trimmed = plain.trim_start_matches(['.', '-', ' ']).trim_end();
    if trimmed.is_empty() { "attachment".into() } else { trimmed.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attachment_is_offered_under_a_plain_name_in_this_folder() {
        let names =
            ["../../.profile", "C:\\plans\\-rf", "a\x1b[2J\u{202e}.txt", "..", "~", "Größe 1.pdf"];
        let expected = ["profile", "rf", "a__2J_.txt", "attachment", "_", "Größe 1.pdf"];
        assert_eq!(names.map(harmless_name), expected);
    }
}
