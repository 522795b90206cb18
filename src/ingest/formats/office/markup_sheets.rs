//! Sheets that are written in markup: OpenDocument, Excel 2003's XML, and tables of HTML.
//!
//! calamine reads OpenDocument too, but it first writes out every repeat of a cell, with no limit
//! that we could set.

use std::collections::HashMap;
use std::ops::Range;

use super::paragraphs::{self, TextPlacement};
use super::sheet::{RowBuilder, RowVisitor, Sheet};
use crate::ingest::fault::Fault;
use crate::ingest::text::html;
use crate::ingest::text::markup::{Element, MarkupToken, tokens};
use crate::ingest::unpack::Meter;

const ROWS: [&str; 3] = ["table-row", "row", "tr"];
const CELLS: [&str; 5] = ["table-cell", "covered-table-cell", "cell", "td", "th"];

/// The attributes in which OpenDocument keeps a value that its text shows in some local form.
const VALUE_ATTRIBUTES: [&str; 2] = ["date-value", "value"];

/// What each repeat of a row counts for towards the limit on growth. It becomes a document, which
/// costs far more than its cells. Even the smallest file may then have some 65,000.
const REPEATED_ROW_BYTES: u64 = 4 << 10;

pub fn read(markup: &str, meter: &Meter, visit: &mut RowVisitor) -> Result<(), Fault> {
    // Excel's XML has a table within each worksheet, and the others have only tables.
    let mut sheets = split(markup, &["worksheet"]);
    if sheets.is_empty() {
        sheets = split(markup, &["table"]);
    }
    let is_only = sheets.len() == 1;
    for (index, sheet) in sheets.into_iter().enumerate() {
        let name = sheet.start_tag()?.attribute("name");
        let name = name.unwrap_or_else(|| format!("Table {}", index + 1));
        let mut rows = RowBuilder::new(Sheet { index, name, is_only }, meter, visit);
        let mut next_row = 0;
        let mut tall_cells = TallCells::new();
        for row in split(sheet.content, &ROWS) {
            let places = places(&row.start_tag()?, next_row, "number-rows-repeated");
            let cells = filled_cells(row.content, places.start, &mut tall_cells, meter)?;
            if !cells.is_empty() {
                let repeats = (places.end - places.start).saturating_sub(1);
                meter.count(repeats * REPEATED_ROW_BYTES)?;
                for number in places.clone() {
                    add_row(&mut rows, number, &cells)?;
                }
            }
            next_row = places.end;
        }
        rows.finish()?;
    }
    Ok(())
}

fn add_row(
    rows: &mut RowBuilder,
    number: u64,
    cells: &[(Range<u64>, String)],
) -> Result<(), Fault> {
    for (columns, text) in cells {
        for column in columns.clone() {
            rows.add(number, column as usize, text.clone())?;
        }
    }
    Ok(())
}

/// A cell of an HTML table that spans rows. The rows below it have no element in its place.
struct TallCell {
    end_row: u64,
    end_column: u64,
}

/// By their first columns.
type TallCells = HashMap<u64, TallCell>;

/// An element, which ends at its end tag or else at the next of its kind.
struct Span<'a> {
    start_tag: &'a str,
    content: &'a str,
}

impl<'a> Span<'a> {
    fn start_tag(&self) -> Result<Element<'a>, Fault> {
        let top = Element::parse(self.start_tag)?;
        top.into_first_child().ok_or_else(|| Fault::damaged("not an element"))
    }
}

fn split<'a>(markup: &'a str, names: &[&str]) -> Vec<Span<'a>> {
    let is_named = |name: &[u8]| names.iter().any(|own| name.eq_ignore_ascii_case(own.as_bytes()));
    let span = |tag: Range<usize>, end: usize| Span {
        content: &markup[tag.end..end],
        start_tag: &markup[tag],
    };
    let mut spans = Vec::new();
    let mut open = None;
    for (token, range) in tokens(markup.as_bytes()) {
        if !token.opened_name().or(token.closed_name()).is_some_and(is_named) {
            continue;
        }
        spans.extend(open.take().map(|tag| span(tag, range.start)));
        if let MarkupToken::Start(_) = token {
            open = Some(range);
        } else if let MarkupToken::Empty(_) = token {
            spans.push(span(range.clone(), range.end));
        }
    }
    spans.extend(open.map(|tag| span(tag, markup.len())));
    spans
}

fn number(tag: &Element, attribute: &str) -> Option<u64> {
    tag.attribute(attribute)?.parse::<u32>().ok().map(u64::from)
}

/// The rows or columns that an element fills, from 0. Excel's XML may give it an index of its own.
fn places(tag: &Element, next: u64, repeat_attribute: &str) -> Range<u64> {
    let start = number(tag, "index").map_or(next, |index| index.saturating_sub(1).max(next));
    start..start + number(tag, repeat_attribute).unwrap_or(1)
}

/// The cells of a row that are not blank, each with the columns that it fills.
fn filled_cells(
    row: &str,
    row_number: u64,
    tall_cells: &mut TallCells,
    meter: &Meter,
) -> Result<Vec<(Range<u64>, String)>, Fault> {
    let mut cells = Vec::new();
    let mut next_column = 0;
    for cell in split(row, &CELLS) {
        let tag = cell.start_tag()?;
        while let Some(above) = tall_cells.get(&next_column)
            && above.end_row > row_number
        {
            // Every row could have to pass the same cells, so the steps count towards the limit.
            meter.count(size_of::<TallCell>() as u64)?;
            next_column = above.end_column;
        }
        let columns = places(&tag, next_column, "number-columns-repeated");
        let merged = number(&tag, "mergeacross")
            .or(number(&tag, "colspan").map(|span| span.saturating_sub(1)));
        next_column = columns.end + merged.unwrap_or(0);
        if let Some(rows) = number(&tag, "rowspan")
            && !columns.is_empty()
        {
            let tall = TallCell { end_row: row_number + rows, end_column: next_column };
            tall_cells.insert(columns.start, tall);
        }
        let text = cell_text(&tag, cell.content)?;
        if !text.trim().is_empty() && !columns.is_empty() {
            cells.push((columns, text.trim().to_owned()));
        }
    }
    Ok(cells)
}

fn cell_text(tag: &Element, content: &str) -> Result<String, Fault> {
    if tag.name == "td" || tag.name == "th" {
        return Ok(html::to_text(content));
    }
    if tag.name == "cell" {
        return Ok(Element::parse(content)?.child("data").map(Element::text).unwrap_or_default());
    }
    if let Some(value) = VALUE_ATTRIBUTES.iter().find_map(|name| tag.attribute(name)) {
        return Ok(value);
    }
    let part = paragraphs::extract(content, TextPlacement::InParagraphs);
    Ok(part.map_err(|error| Fault::Damaged(error.into()))?.body.replace("\n\n", "\n"))
}
