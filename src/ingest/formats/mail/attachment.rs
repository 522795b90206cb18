//! Files attached to a message: their names, and which of them are worth opening.

use crate::ingest::names;

/// What Outlook calls a TNEF part, whose media type is often lost.
pub const TNEF_NAME: &str = "winmail.dat";

/// The subtypes and extensions of the attachments that are decoded for their text. Most others are
/// pictures, and decoding them only to find that out would take most of the time.
#[rustfmt::skip]
const READABLE: &[&str] = &[
    "pdf", "docx", "pptx", "odt", "odp", "rtf", "txt", "md", "html", "htm", "patch", "diff", "tex",
    "log", "ics", "eml", "msg", "vnd.ms-outlook", "ms-tnef", "p7m", "pkcs7-mime",
    "x-pkcs7-mime", "zip", "x-zip-compressed", "xlsx", "xlsm", "xlsb", "xls", "ods", "csv", "tsv",
    "docm", "ppsx", "epub", "emlx", "mht", "mhtml", "vcs", "pgp", "gpg", "asc",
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
    } else if subtype == "calendar" {
        "attachment.ics".to_owned()
    } else if (1..=MAX_EXTENSION_BYTES).contains(&subtype.len()) {
        format!("attachment.{subtype}")
    } else {
        "attachment".to_owned()
    }
}

pub fn may_hold_text(subtype: &str, name: &str) -> bool {
    READABLE.contains(&subtype)
        || READABLE.contains(&names::extension(name).as_str())
        || name.eq_ignore_ascii_case(TNEF_NAME)
}
