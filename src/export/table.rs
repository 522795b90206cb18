//! Documents as CSV in which no cell becomes a formula.

use std::borrow::Cow;

use super::Record;
use crate::text::{format_time, inert};

const COLUMNS: [&str; 8] = ["id", "title", "author", "date", "thread", "source", "path", "text"];

/// The columns of a table: the fixed ones, and then one for each field.
pub struct Table {
    pub fields: Vec<String>,
}

/// A spreadsheet shows a cell that starts with `'` as text. Plain numbers are harmless.
fn cell(text: &str) -> Cow<'_, str> {
    let could_compute = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || text.starts_with('\t');
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    if could_compute && !is_number { format!("'{}", inert(text)).into() } else { inert(text) }
}

fn write_row<'a>(cells: impl Iterator<Item = &'a str>, out: &mut Vec<u8>) {
    // Every cell is quoted, so that a spreadsheet that splits at `;` finds no formula inside one.
    for (at, text) in cells.enumerate() {
        out.extend(if at == 0 { &b"\""[..] } else { b",\"" });
        out.extend(cell(text).replace('"', "\"\"").as_bytes());
        out.push(b'"');
    }
    out.push(b'\n');
}

impl Table {
    pub fn write_header(&self, out: &mut Vec<u8>) {
        let is_taken = |name: &str| COLUMNS.iter().any(|column| column.eq_ignore_ascii_case(name));
        let names: Vec<String> = self
            .fields
            .iter()
            .map(|name| if is_taken(name) { format!("field.{name}") } else { name.clone() })
            .collect();
        write_row(COLUMNS.into_iter().chain(names.iter().map(String::as_str)), out);
    }

    pub fn write(&self, record: &Record, out: &mut Vec<u8>) {
        let document = &record.document;
        let date = document.date.map(format_time);
        let fixed = [
            Some(&record.id),
            document.title.as_ref(),
            document.author.as_ref(),
            date.as_ref(),
            record.thread.as_ref(),
            record.sources.first(),
            record.path.as_ref(),
            Some(&document.text),
        ];
        let values = |name: &String| {
            document
                .fields
                .iter()
                .filter(|(own, _)| own == name)
                .map(|(_, value)| value.as_str())
                .collect::<Vec<_>>()
                .join("; ")
        };
        let fields: Vec<String> = self.fields.iter().map(values).collect();
        write_row(
            fixed
                .into_iter()
                .map(|text| text.map_or("", String::as_str))
                .chain(fields.iter().map(String::as_str)),
            out,
        );
    }
}
