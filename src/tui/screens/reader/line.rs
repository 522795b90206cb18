//! One line of the reader, before it is wrapped.

use super::diff::DiffLine;

/// Longer lines are cut into pieces, so that wrapping one never takes long.
const MAX_PIECE_BYTES: usize = 8 * 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum ReaderLineKind {
    Title,
    Header {
        name_bytes: u16,
        /// Whether it is cut to one row.
        is_folded: bool,
    },
    Body,
    Diff(DiffLine),
    Quote,
    /// Stands for a quote that is folded away.
    FoldedQuote,
}

#[derive(Clone)]
pub struct ReaderLine {
    pub text: String,
    pub kind: ReaderLineKind,
    /// Whether the next one is another piece of the same line.
    pub continues: bool,
}

impl ReaderLine {
    /// What starts each row that the line wraps to: the marks of a quote, or the indent of a header.
    pub fn continuation(&self, width: usize) -> String {
        let start = match self.kind {
            ReaderLineKind::Quote => {
                let marks = self.text.len() - self.text.trim_start_matches(['>', ' ']).len();
                self.text[..marks].to_owned()
            }
            ReaderLineKind::Header { name_bytes, .. } => " ".repeat(name_bytes.into()),
            ReaderLineKind::Title
            | ReaderLineKind::Body
            | ReaderLineKind::Diff(_)
            | ReaderLineKind::FoldedQuote => String::new(),
        };
        // Half of each row is left for the text.
        start.chars().take(width / 2).collect()
    }

    /// The length of a header's name, which is never highlighted.
    pub fn name_bytes(&self) -> usize {
        let ReaderLineKind::Header { name_bytes, .. } = self.kind else { return 0 };
        self.text.floor_char_boundary(name_bytes.into())
    }

    pub fn is_folded(&self) -> bool {
        matches!(self.kind, ReaderLineKind::Header { is_folded: true, .. })
    }
}

pub fn is_quote(line: &str) -> bool {
    line.trim_start().starts_with('>')
}

/// A line in pieces, of which only a very long one has several.
pub fn pieces(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let line = rest?;
        let (piece, after) = line.split_at(piece_length(line));
        rest = if after.is_empty() { None } else { Some(after) };
        Some(piece)
    })
}

/// The length of the first piece of a line. It ends after a space if it can.
fn piece_length(line: &str) -> usize {
    if line.len() <= MAX_PIECE_BYTES {
        return line.len();
    }
    let limit = line.floor_char_boundary(MAX_PIECE_BYTES);
    line[..limit].rfind(' ').map_or(limit, |space| space + 1)
}
