//! Files attached to a message, and the text in them.

use crate::ingest::fault::Fault;
use crate::ingest::formats::{html, office, pdf, rtf, unreadable};
use crate::ingest::text::charset;
use crate::ingest::text::tidy::append_paragraph;

/// The subtypes and extensions of the attachments that are decoded for their text. Most others are
/// pictures, and decoding them only to find that out would take most of the time.
const READABLE: [&str; 13] = [
    "pdf", "docx", "pptx", "odt", "odp", "txt", "md", "html", "htm", "patch", "diff", "tex", "log",
];

/// A longer subtype, such as `octet-stream`, is no file extension.
const MAX_EXTENSION_BYTES: usize = 4;

/// A file attached to a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attachment {
    /// Its name as the sender gave it, which may not be safe as a path.
    pub name: String,
    /// Its decoded content.
    pub bytes: Vec<u8>,
}

/// A name for an attachment that came without one.
pub fn default_name(subtype: &str) -> String {
    if subtype == "plain" {
        "attachment.txt".to_owned()
    } else if (1..=MAX_EXTENSION_BYTES).contains(&subtype.len()) {
        format!("attachment.{subtype}")
    } else {
        "attachment".to_owned()
    }
}

pub fn may_hold_text(subtype: &str, extension: &str) -> bool {
    READABLE.contains(&subtype) || READABLE.contains(&extension)
}

/// Adds to `text` the title and text of an attachment that was not declared as text.
pub fn append_text(text: &mut String, bytes: &[u8], extension: &str) -> Result<(), Fault> {
    let content = charset::without_bom(bytes);
    let document = if pdf::recognise(bytes, extension) {
        pdf::document(content)?
    } else if office::recognise(bytes, extension) {
        office::document(content)?
    } else if rtf::recognise(content) {
        append_paragraph(text, &rtf::to_text(content)?);
        return Ok(());
    } else if unreadable::is_binary(bytes) {
        return Ok(());
    } else if html::is_page(bytes, extension) {
        html::document(&charset::decode_markup(content))
    } else {
        append_paragraph(text, &charset::decode(bytes, None));
        return Ok(());
    };
    append_paragraph(text, &document.title.unwrap_or_default());
    append_paragraph(text, &document.text);
    Ok(())
}
