//! Splitting a table into rows and cells.
//!
//! The csv crate cannot do this job. To it, a quote at the start of a cell always opens a quoted
//! cell, so one stray quote swallows the rows after it. Here a cell is quoted only if its closing
//! quote is followed by a delimiter or a line ending, and any other quote is text.

use std::ops::Range;

/// How a table is punctuated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    pub delimiter: u8,
    pub quote: u8,
    /// Whether a backslash escapes a quote. A doubled quote is always understood.
    pub has_backslash_escapes: bool,
}

pub struct TableCell {
    /// Its bytes, without the quotes around it.
    pub range: Range<usize>,
    pub is_quoted: bool,
}

pub struct TableRow {
    /// There is always at least one.
    pub cells: Vec<TableCell>,
    /// Its bytes, without its line ending.
    pub range: Range<usize>,
}

/// What the search for a cell's closing quote found.
enum ClosingQuote {
    At(usize),
    /// The opening quote is only text.
    Missing,
    /// The bytes end before the answer is known.
    CutOff,
}

impl Dialect {
    /// The row that starts at `start`, or `None` if more bytes are needed to find its end.
    /// `is_last` says that no more bytes follow.
    pub fn row_at(self, bytes: &[u8], start: usize, is_last: bool) -> Option<TableRow> {
        let mut cells = Vec::new();
        let mut cell_start = start;
        loop {
            let (cell, end) = self.cell_at(bytes, cell_start, is_last)?;
            cells.push(cell);
            if bytes.get(end) != Some(&self.delimiter) {
                return Some(TableRow { cells, range: start..end });
            }
            cell_start = end + 1;
        }
    }

    /// The cell that starts at `start`, and the offset of the delimiter or line ending after it.
    fn cell_at(self, bytes: &[u8], start: usize, is_last: bool) -> Option<(TableCell, usize)> {
        let opening = self.skip_padding(bytes, start);
        if bytes.get(opening) == Some(&self.quote) {
            match self.find_closing_quote(bytes, opening, is_last) {
                ClosingQuote::At(closing) => {
                    let cell = TableCell { range: opening + 1..closing, is_quoted: true };
                    return Some((cell, self.find_cell_end(bytes, closing, is_last)?));
                }
                ClosingQuote::Missing => {}
                ClosingQuote::CutOff => return None,
            }
        }
        let end = self.find_cell_end(bytes, start, is_last)?;
        Some((TableCell { range: start..end, is_quoted: false }, end))
    }

    fn find_cell_end(self, bytes: &[u8], from: usize, is_last: bool) -> Option<usize> {
        match memchr::memchr3(self.delimiter, b'\n', b'\r', &bytes[from..]) {
            Some(length) => Some(from + length),
            None if is_last => Some(bytes.len()),
            None => None,
        }
    }

    /// The offset after the spaces at `from`. They may stand on either side of a quoted cell.
    fn skip_padding(self, bytes: &[u8], from: usize) -> usize {
        if self.delimiter == b' ' {
            return from;
        }
        from + bytes[from..].iter().take_while(|&&byte| byte == b' ').count()
    }

    fn find_closing_quote(self, bytes: &[u8], opening: usize, is_last: bool) -> ClosingQuote {
        let escape = if self.has_backslash_escapes { b'\\' } else { self.quote };
        let mut at = opening + 1;
        while let Some(rest) = bytes.get(at..)
            && let Some(distance) = memchr::memchr2(self.quote, escape, rest)
        {
            at += distance;
            let is_escape = bytes[at] != self.quote || bytes.get(at + 1) == Some(&self.quote);
            if is_escape {
                at += 2;
                continue;
            }
            return match bytes.get(self.skip_padding(bytes, at + 1)) {
                Some(b'\n' | b'\r') => ClosingQuote::At(at),
                Some(&next) if next == self.delimiter => ClosingQuote::At(at),
                Some(_) => ClosingQuote::Missing,
                None if is_last => ClosingQuote::At(at),
                None => ClosingQuote::CutOff,
            };
        }
        if is_last { ClosingQuote::Missing } else { ClosingQuote::CutOff }
    }

    /// The whole rows in `bytes` that are not blank.
    pub fn rows(self, bytes: &[u8], is_last: bool) -> impl Iterator<Item = TableRow> {
        let mut start = 0;
        let all_rows = std::iter::from_fn(move || {
            if start >= bytes.len() {
                return None;
            }
            let row = self.row_at(bytes, start, is_last)?;
            start = row.range.end + 1;
            Some(row)
        });
        let is_blank = |cell: &TableCell| bytes[cell.range.clone()].trim_ascii().is_empty();
        all_rows.filter(move |row| !row.cells.iter().all(is_blank))
    }

    /// The values of the cells of one decoded row.
    pub fn values(self, text: &str) -> Vec<String> {
        let Some(row) = self.row_at(text.as_bytes(), 0, true) else { return Vec::new() };
        let value = |cell: TableCell| {
            let written = &text[cell.range];
            if cell.is_quoted { self.unescape(written) } else { written.to_owned() }
        };
        row.cells.into_iter().map(value).collect()
    }

    fn unescape(self, written: &str) -> String {
        let quote = char::from(self.quote);
        if !self.has_backslash_escapes && !written.contains(quote) {
            return written.to_owned();
        }
        let mut value = String::with_capacity(written.len());
        let mut characters = written.chars().peekable();
        while let Some(character) = characters.next() {
            let escaped = if character == quote {
                characters.next_if_eq(&quote)
            } else if character == '\\' && self.has_backslash_escapes {
                characters.next_if(|&next| next == quote || next == '\\')
            } else {
                None
            };
            value.push(escaped.unwrap_or(character));
        }
        value
    }
}
