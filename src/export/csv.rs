//! Documents as CSV in which no cell becomes a formula.

use std::borrow::Cow;
use std::io::Write;

use foldhash::HashMap;
use serde_json::{Map, Value};

use super::records::write_records;
use crate::browse::{Record, Row, View};
use crate::progress::Progress;
use crate::text::{format_time, inert};

const FIXED_COLUMNS: [&str; 8] =
    ["id", "title", "author", "date", "thread", "source", "path", "text"];
/// These follow the fixed columns if any document has a tag or a note.
const ANNOTATION_COLUMNS: [&str; 2] = ["tags", "note"];
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
const VALUE_SEPARATOR: &str = "; ";
/// The column for the fields that have none of their own, as a JSON object.
const OTHER_FIELDS: &str = "other_fields";
/// Up to this many fields each get a column, however rare they are. People still read such a table.
const MAX_SPARSE_COLUMNS: usize = 100;
/// Among more, a field needs to be in one document of this many, so empty cells can't outgrow the rest.
const COLUMN_FROM_ONE_IN: usize = 20;

/// Writes a table with the fixed columns, and then those of the fields.
pub fn write(view: &View, out: &mut dyn Write, progress: &Progress) -> anyhow::Result<()> {
    let fields = FieldColumns::new(view)?;
    let annotations = view.collection().annotations();
    let is_annotated =
        |&row: &Row| annotations.tags_of(row).next().is_some() || annotations.note(row).is_some();
    let has_annotations = view.rows().iter().any(is_annotated);
    out.write_all(&header(&fields, has_annotations))?;
    write_records(view, out, progress, |_, record, line| {
        write_record(record, &fields, has_annotations, line);
        Ok(())
    })
}

/// The fields that have a column of their own.
struct FieldColumns<'a> {
    /// In the order in which the sources first have them.
    names: Vec<&'a str>,
    positions: HashMap<&'a str, usize>,
    has_other_fields: bool,
}

impl<'a> FieldColumns<'a> {
    fn new(view: &'a View) -> anyhow::Result<Self> {
        let mut names = Vec::new();
        // By name: how many documents have it, and the last of them.
        let mut uses = HashMap::<&str, (usize, Option<Row>)>::default();
        for row in view.rows_in_source_order()? {
            for (name, _) in view.collection().head(row)?.fields {
                let (documents, last) = uses.entry(name).or_default();
                if *documents == 0 {
                    names.push(name);
                }
                if last.replace(row) != Some(row) {
                    *documents += 1;
                }
            }
        }
        if names.len() > MAX_SPARSE_COLUMNS {
            names.retain(|name| uses[name].0 * COLUMN_FROM_ONE_IN >= view.len());
        }
        let positions = names.iter().copied().zip(0..).collect();
        Ok(Self { has_other_fields: names.len() < uses.len(), names, positions })
    }

    /// A document's cells in these columns. The values of a name that repeats are joined.
    fn cells(&self, fields: &[(String, String)]) -> Vec<String> {
        let mut values_by_column = vec![Vec::new(); self.names.len()];
        let mut others = Vec::new();
        for (name, value) in fields {
            match self.positions.get(name.as_str()) {
                Some(&position) => values_by_column[position].push(value.as_str()),
                None => others.push((name, value)),
            }
        }
        let mut cells: Vec<String> =
            values_by_column.iter().map(|values| values.join(VALUE_SEPARATOR)).collect();
        if self.has_other_fields {
            cells.push(as_json_object(&others));
        }
        cells
    }
}

/// No fields give an empty cell.
fn as_json_object(fields: &[(&String, &String)]) -> String {
    if fields.is_empty() {
        return String::new();
    }
    let mut object = Map::new();
    for &(name, value) in fields {
        if let Some(Value::String(earlier)) = object.get_mut(name) {
            earlier.push_str(VALUE_SEPARATOR);
            earlier.push_str(value);
        } else {
            object.insert(name.clone(), value.clone().into());
        }
    }
    Value::Object(object).to_string()
}

fn header(fields: &FieldColumns, has_annotations: bool) -> Vec<u8> {
    let mut ours = FIXED_COLUMNS.to_vec();
    if has_annotations {
        ours.extend(ANNOTATION_COLUMNS);
    }
    let mut names: Vec<Cow<str>> = ours.iter().copied().map(Cow::from).collect();
    for &field in &fields.names {
        let is_taken = ours.iter().any(|column| column.eq_ignore_ascii_case(field))
            || (fields.has_other_fields && OTHER_FIELDS.eq_ignore_ascii_case(field));
        if is_taken {
            names.push(format!("field.{field}").into());
        } else {
            names.push(field.into());
        }
    }
    if fields.has_other_fields {
        names.push(OTHER_FIELDS.into());
    }
    let mut line = Vec::new();
    write_row(&names, &mut line);
    line
}

fn write_record(record: &Record, fields: &FieldColumns, has_annotations: bool, out: &mut Vec<u8>) {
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
    if has_annotations {
        cells.push(record.tags.join(VALUE_SEPARATOR).into());
        cells.push(record.note.as_deref().unwrap_or_default().into());
    }
    cells.extend(fields.cells(&document.fields).into_iter().map(Cow::from));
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
