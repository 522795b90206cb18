//! SMART test collections and their queries: `.I 1` starts a record, and `.T` or `.W` a field.

use super::fields::RecordFields;
use super::records::{
    RecordFile, RecordLayout, cut_before_record_line, data_head, find_record_line,
    is_declared_table,
};
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Cut, Item, Output, Reader, Recognition};
use crate::ingest::text::lines::split_line;

/// A SMART collection.
pub struct Smart(RecordFile);

impl Reader for Smart {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let head = data_head(item);
        if is_declared_table(&head) || !starts_collection(head.content()) {
            return Ok(Recognition::No);
        }
        Ok(RecordFile::study(&head, SmartLayout, head.start).into_recognition(Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        self.0.read(item, output)
    }
}

/// Whether the first line starts a record, and the second a field.
fn starts_collection(bytes: &[u8]) -> bool {
    let (_, rest) = split_line(bytes);
    let (second_line, _) = split_line(rest);
    starts_record(bytes) && str::from_utf8(second_line).is_ok_and(|line| field_name(line).is_some())
}

/// Whether the first line is `.I` and a number.
fn starts_record(bytes: &[u8]) -> bool {
    let (line, _) = split_line(bytes);
    let Some(id) = line.strip_prefix(b".I ") else { return false };
    let id = id.trim_ascii();
    !id.is_empty() && id.iter().all(u8::is_ascii_digit)
}

/// The name of the field that a line starts. A letter with no known meaning is its own name.
fn field_name(line: &str) -> Option<&str> {
    match line.trim_end().strip_prefix('.')? {
        "T" => Some("title"),
        "W" => Some("text"),
        "A" => Some("author"),
        "B" | "S" => Some("citation"),
        "K" | "M" => Some("keywords"),
        "C" => Some("category"),
        letter if matches!(letter.as_bytes(), [b'A'..=b'Z']) => Some(letter),
        _ => None,
    }
}

struct SmartLayout;

impl RecordLayout for SmartLayout {
    fn cut(&self, bytes: &[u8], is_last: bool) -> Option<Cut> {
        cut_before_record_line(bytes, is_last, starts_record)
    }

    fn fields(&self, record: &str) -> Result<RecordFields, Fault> {
        let mut fields = vec![("id".to_owned(), String::new())];
        for line in record.strip_prefix(".I").unwrap_or(record).lines() {
            if let Some(name) = field_name(line) {
                fields.push((name.to_owned(), String::new()));
            } else if let Some((_, value)) = fields.last_mut() {
                value.push_str(line.trim_end());
                value.push('\n');
            }
        }
        Ok(fields)
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        find_record_line(bytes, false, starts_record)
    }
}
