//! Documents as CSV in which no cell becomes a formula.

use std::borrow::Cow;
use std::io::Write;

use foldhash::HashSet;

use super::records::write_records;
use crate::browse::{Record, View};
use crate::progress::Progress;
use crate::text::{format_time, inert};

const FIXED_COLUMNS: [&str; 8] =
    ["id", "title", "author", "date", "thread", "source", "path", "text"];
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Writes a table with the fixed columns, and then one for each field.
pub fn write(view: &View, out: &mut dyn Write, progress: &Progress) -> anyhow::Result<()> {
    let fields = all_field_names(view)?;
    out.write_all(&header(&fields))?;
    write_records(view, out, progress, |_, record, line| {
        write_record(record, &fields, line);
        Ok(())
    })
}

/// In the order in which the sources first have them.
fn all_field_names(view: &View) -> anyhow::Result<Vec<&str>> {
    let mut seen = HashSet::default();
    let mut names = Vec::new();
    for row in view.rows_in_source_order()? {
        for (name, _) in view.collection().head(row)?.fields {
            if seen.insert(name) {
                names.push(name);
            }
        }
    }
    Ok(names)
}

fn header(fields: &[&str]) -> Vec<u8> {
    let mut names = FIXED_COLUMNS.map(Cow::from).to_vec();
    for &field in fields {
        if FIXED_COLUMNS.iter().any(|column| column.eq_ignore_ascii_case(field)) {
            names.push(format!("field.{field}").into());
        } else {
            names.push(field.into());
        }
    }
    let mut line = Vec::new();
    write_row(&names, &mut line);
    line
}

fn write_record(record: &Record, fields: &[&str], out: &mut Vec<u8>) {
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
    let mut cells = fixed.map(|text| Cow::from(text.map_or("", String::as_str))).to_vec();
    for &field in fields {
        let matching = document.fields.iter().filter(|(name, _)| name == field);
        let values: Vec<&str> = matching.map(|(_, value)| value.as_str()).collect();
        cells.push(values.join("; ").into());
    }
    write_row(&cells, out);
}

fn write_row(cells: &[Cow<str>], out: &mut Vec<u8>) {
    for (position, cell) in cells.iter().enumerate() {
        if position > 0 {
            out.push(b',');
        }
        // Every cell is quoted, so that a spreadsheet that splits at `;` finds no formula inside one.
        out.push(b'"');
        // A spreadsheet shows a cell that starts with `'` as text.
        if could_be_formula(cell) {
            out.push(b'\'');
        }
        out.extend(inert(cell).replace('"', "\"\"").as_bytes());
        out.push(b'"');
    }
    out.push(b'\n');
}

/// A plain number, such as `-3`, is harmless.
fn could_be_formula(text: &str) -> bool {
    let starts_like_one = text.trim_start().starts_with(FORMULA_STARTS) || text.starts_with('\t');
    starts_like_one && !text.parse::<f64>().is_ok_and(f64::is_finite)
}
