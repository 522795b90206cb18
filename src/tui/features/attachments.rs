//! Saving a message's attachments.

use std::fs::OpenOptions;
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use super::export::{confirm_overwrite, typed_path};
use crate::browse::{Attachment, Collection, Row};
use crate::text::counted;
use crate::tui::command::Command;
use crate::tui::dialogs::{LineEditor, Menu, MenuItem, Prompt};

/// Asks which attachment to save, and where to.
pub fn ask(collection: &Collection, row: Row) -> Command {
    let collection = collection.clone();
    Command::task("opening", move |_| {
        let mut choices = Vec::new();
        for attachment in collection.attachments(row)? {
            let item = MenuItem::new(&attachment.name, counted(attachment.bytes.len(), "byte"));
            choices.push((item, ask_path(attachment)));
        }
        if choices.is_empty() {
            return Ok(Command::say("This document has no attachments."));
        }
        Ok(Command::dialog(Menu::one("Save an attachment", choices)))
    })
}

fn ask_path(attachment: Attachment) -> Command {
    let name = safe_name(&attachment.name);
    let editor = LineEditor::new("save to", "a file or a folder").with_default(name.clone());
    Command::dialog(Prompt::new(editor, move |typed| {
        let mut path = typed_path(&typed);
        if path.is_dir() {
            path.push(name);
        }
        Command::SaveAttachment(AttachmentFile { bytes: attachment.bytes, path, overwrite: false })
    }))
}

/// An attachment, and where to write it.
pub struct AttachmentFile {
    bytes: Vec<u8>,
    path: PathBuf,
    overwrite: bool,
}

impl AttachmentFile {
    /// Writes the file, and returns the command that tells the user how it went.
    pub fn save(self) -> Command {
        let name = self.path.display().to_string();
        match self.write() {
            Ok(()) => Command::Say(format!("Saved {name}")),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                confirm_overwrite(&name, Command::SaveAttachment(Self { overwrite: true, ..self }))
            }
            Err(error) => {
                Command::ShowError(anyhow::Error::new(error).context(format!("can't write {name}")))
            }
        }
    }

    fn write(&self) -> io::Result<()> {
        let mut options = OpenOptions::new();
        options.write(true).mode(0o600).create_new(!self.overwrite).truncate(true);
        options.open(&self.path)?.write_all(&self.bytes)
    }
}

/// The sender chose the name, so it may not lead to another folder, be hidden or look like a flag.
fn safe_name(name: &str) -> String {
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
        assert_eq!(names.map(safe_name), expected);
    }
}
