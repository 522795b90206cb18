//! Splitting the rows of a table, and finding the dialect in which they come out even.

use std::ops::Range;

/// How a table is punctuated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    pub delimiter: u8,
    pub quote: u8,
    /// Whether a backslash escapes a quote, which is otherwise doubled.
    pub backslash: bool,
}

/// A cell's bytes, without the quotes that it may have had.
pub struct Cell {
    pub range: Range<usize>,
    pub is_quoted: bool,
}

pub struct Row {
    pub cells: Vec<Cell>,
    /// Where it ends, before its line ending.
    pub end: usize,
}

impl Dialect {
    /// The first row; `None` if more bytes are needed to be sure of its end.
    ///
    /// A cell counts as quoted only if its closing quote is followed by a delimiter or a line
    /// ending. Any other quote is text, so a stray one cannot swallow the rows after it.
    pub fn row(self, bytes: &[u8], last: bool) -> Option<Row> {
        let (mut cells, mut at) = (Vec::new(), 0);
        loop {
            let opening = at + self.padding(&bytes[at..]);
            let closing = if bytes.get(opening) == Some(&self.quote) {
                self.closing(bytes, opening + 1, last)?
            } else {
                None
            };
            let from = closing.unwrap_or(at);
            let end =
                memchr::memchr3(self.delimiter, b'\n', b'\r', &bytes[from..]).map(|end| from + end);
            let end = end.or(last.then_some(bytes.len()))?;
            cells.push(Cell {
                range: closing.map_or(at..end, |closing| opening + 1..closing),
                is_quoted: closing.is_some(),
            });
            if bytes.get(end) != Some(&self.delimiter) {
                return Some(Row { cells, end });
            }
            at = end + 1;
        }
    }

    fn padding(self, bytes: &[u8]) -> usize {
        bytes.iter().take_while(|&&byte| byte == b' ' && byte != self.delimiter).count()
    }

    /// The quote that closes a cell; `Some(None)` if there is none.
    fn closing(self, bytes: &[u8], mut at: usize, last: bool) -> Option<Option<usize>> {
        let escape = if self.backslash { b'\\' } else { self.quote };
        while let Some(found) =
            bytes.get(at..).and_then(|rest| memchr::memchr2(self.quote, escape, rest))
        {
            at += found;
            if bytes[at] != self.quote || bytes.get(at + 1) == Some(&self.quote) {
                at += 2;
                continue;
            }
            return match bytes.get(at + 1 + self.padding(&bytes[at + 1..])) {
                Some(&next) => Some([self.delimiter, b'\n', b'\r'].contains(&next).then_some(at)),
                None => last.then_some(Some(at)),
            };
        }
        last.then_some(None)
    }

    /// A cell's value, given the text that its row was found in.
    pub fn value(self, text: &str, cell: &Cell) -> String {
        let (value, quote) = (&text[cell.range.clone()], char::from(self.quote));
        if !cell.is_quoted || !value.contains(quote) && !self.backslash {
            return value.to_owned();
        }
        let (mut plain, mut chars) = (String::with_capacity(value.len()), value.chars().peekable());
        while let Some(next) = chars.next() {
            let escapes = |&escaped: &char| {
                next == quote && escaped == quote
                    || self.backslash && next == '\\' && (escaped == quote || escaped == '\\')
            };
            plain.push(chars.next_if(escapes).unwrap_or(next));
        }
        plain
    }

    /// The rows that are not blank, each with its offset.
    pub fn rows(self, bytes: &[u8], last: bool) -> impl Iterator<Item = (usize, Row)> {
        let mut at = 0;
        let all = std::iter::from_fn(move || {
            let (start, row) =
                (at, self.row(bytes.get(at..).filter(|rest| !rest.is_empty())?, last)?);
            at += row.end + 1;
            Some((start, row))
        });
        all.filter(|(start, row)| {
            row.cells
                .iter()
                .any(|cell| !bytes[*start..][cell.range.clone()].trim_ascii().is_empty())
        })
    }
}

/// How well a dialect suits a table.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub dialect: Dialect,
    /// The commonest number of cells in a row.
    pub width: usize,
    pub rows: usize,
    /// The share of the rows that have that many.
    pub evenness: f64,
    /// The share of the delimiters that a space follows, as it does punctuation.
    pub spaced: f64,
    score: f64,
}

impl Trial {
    fn new(dialect: Dialect, bytes: &[u8], last: bool) -> Self {
        let (mut widths, mut quoted, mut stray, mut spaced) = (Vec::new(), 0, 0, 0);
        for (start, row) in dialect.rows(bytes, last).take(200) {
            widths.push(row.cells.len());
            for cell in &row.cells {
                let value = &bytes[start..][cell.range.clone()];
                quoted += usize::from(cell.is_quoted);
                spaced += usize::from(!cell.is_quoted && value.starts_with(b" "));
                stray += usize::from(
                    !cell.is_quoted && (value.starts_with(b"\"") != value.ends_with(b"\"")),
                );
            }
        }
        let (rows, cells) = (widths.len(), widths.iter().sum::<usize>().max(1) as f64);
        let last_width = widths.last().copied();
        widths.sort_unstable();
        let commonest = widths
            .chunk_by(|a, b| a == b)
            .max_by_key(|run| (run.len(), Some(run[0]) == last_width))
            .unwrap_or(&[0]);
        let (width, evenness) = (commonest[0], commonest.len() as f64 / rows.max(1) as f64);
        let spaced = spaced as f64 / (cells - rows as f64).max(1.0);
        // Rows that are too short may be titles or lack their last cells; rows too long were split wrongly.
        let too_long =
            widths.iter().filter(|&&cells| cells > width).count() as f64 / rows.max(1) as f64;
        let score = evenness - too_long / 2.0 + (quoted as f64 / 5.0 - stray as f64) / cells
            - spaced / 4.0
            + width.min(10) as f64 / 200.0;
        Self {
            dialect,
            width,
            rows,
            evenness,
            spaced,
            score: if width > 1 { score } else { score - 0.7 },
        }
    }

    /// The best trial with any of these delimiters. Earlier ones win ties.
    pub fn best(delimiters: &[u8], bytes: &[u8], last: bool) -> Option<Self> {
        let has = |sign: &[u8]| memchr::memmem::find(bytes, sign).is_some();
        let quotings = [(b'"', false, true), (b'\'', false, has(b"'")), (b'"', true, has(b"\\\""))];
        let mut trials = Vec::new();
        for (rank, &delimiter) in delimiters
            .iter()
            .enumerate()
            .filter(|&(rank, &delimiter)| rank == 0 || has(&[delimiter]))
        {
            for (quote, backslash, _) in quotings.into_iter().filter(|quoting| quoting.2) {
                let trial = Self::new(Dialect { delimiter, quote, backslash }, bytes, last);
                trials.push(Self { score: trial.score - rank as f64 / 1000.0, ..trial });
            }
        }
        trials.into_iter().reduce(|best, trial| if trial.score > best.score { trial } else { best })
    }
}
