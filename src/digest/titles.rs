//! The one line by which a document is shown.

use crate::analysis::Subject;
use crate::document::Row;
use crate::index::{Damaged, Index};

/// An untitled document is shown by this many bytes of its text.
const OPENING_BYTES: usize = 100;
/// This much is read for it, since white space may come first.
const READ_BYTES: usize = 16 << 10;

/// A document's title, or the start of its text if it has none.
pub fn full_title(index: &Index, row: Row) -> Result<String, Damaged> {
    let (_, title) = index.documents().title(row)?;
    title_or_opening(index, row, title.unwrap_or_default())
}

/// As `full_title`, without reply marks and list tags.
pub fn bare_title(index: &Index, row: Row) -> Result<String, Damaged> {
    let (kind, title) = index.documents().title(row)?;
    title_or_opening(index, row, Subject::new(title.unwrap_or_default(), kind).bare)
}

fn title_or_opening(index: &Index, row: Row, title: &str) -> Result<String, Damaged> {
    if !title.trim().is_empty() {
        return Ok(title.to_owned());
    }
    let text = index.documents().reader().opening(row, READ_BYTES)?;
    let text = text.trim();
    if text.is_empty() {
        return Ok("(untitled)".to_owned());
    }
    let opening = &text[..text.floor_char_boundary(OPENING_BYTES)];
    let mut line = opening.split_whitespace().collect::<Vec<_>>().join(" ");
    if opening.len() < text.len() {
        line.push('…');
    }
    Ok(line)
}
