//! JSON and JSON Lines: recognising them, and deciding how their records are set out.

mod layout;
mod nested;
mod parse;
mod scan;
mod wrapper;

use super::fields::{Profile, same_name};
use super::records::{RecordFile, cut_line, data_head, is_declared_table};
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Head, Item, Output, Reader, Recognition, SourceName};
use layout::JsonLayout;
use nested::NestedLayout;

const COLUMNS_ADVICE: &str =
    "JSON written a column at a time; write it as records (in pandas, orient=\"records\")";

const ONE_DOCUMENT_NOTE: &str = "a JSON object that holds a list of records was read as one \
    document; --record KEY makes a document of each";

/// A JSON file whose records have been found.
pub struct Json(RecordFile);

impl Reader for Json {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let mut head = data_head(item);
        if is_declared_table(&head) {
            return Ok(Recognition::No);
        }
        head.start += assignment_length(head.content()).unwrap_or(0);
        let first_value = FirstValue::find(&head);
        if let Some(first_value) = &first_value {
            if let Some(layout) =
                NestedLayout::find(&head).or_else(|| named_deeper(&head, first_value))
            {
                return Ok(
                    RecordFile::study(&head, layout, first_value.start).into_recognition(Self)
                );
            }
            if NestedLayout::may_come_later(&head) {
                return Ok(Recognition::NeedsLongerHead);
            }
        }
        let file = match first_value {
            Some(first_value) if first_value.is_object => study_object(&head, &first_value)?,
            Some(first_value) => study_array(&head, &first_value),
            None if has_lines_extension(&head) => {
                RecordFile::study(&head, JsonLayout::Lines, head.start)
            }
            None if head.extension == "json" => {
                let reason = "not valid JSON: it opens with neither an array nor an object";
                return Err(Fault::damaged(reason));
            }
            None => return Ok(Recognition::No),
        };
        Ok(file.into_recognition(Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        self.0.read(item, output)
    }

    fn message_within(&self, record: &[u8]) -> Option<Vec<u8>> {
        self.0.message_within(record)
    }
}

/// The layout for `--record`, where that names arrays within other records.
fn named_deeper(head: &Head, first_value: &FirstValue) -> Option<NestedLayout> {
    let name = head.options.record.as_deref()?;
    let bytes = &head.bytes[..first_value.value_end];
    let is_in_wrapper = first_value.is_object
        && wrapper::find_record_array(bytes, first_value.start, Some(name))
            .is_some_and(|array| same_name(array.key, name));
    if is_in_wrapper { None } else { NestedLayout::named(name, head) }
}

/// The length of the `window.data = ` with which an export makes a script of its JSON.
fn assignment_length(content: &[u8]) -> Option<usize> {
    let mut variables = Profile::all().flat_map(|profile| &profile.script);
    if !variables.any(|variable| content.starts_with(variable.as_bytes())) {
        return None;
    }
    let value = content[memchr::memchr(b'=', content)? + 1..].trim_ascii_start();
    Some(content.len() - value.len())
}

fn has_lines_extension(head: &Head) -> bool {
    matches!(head.extension, "jsonl" | "ndjson" | "jsonlines")
}

/// The first value and the first line of a file that opens like JSON. Offsets count in the head.
struct FirstValue {
    /// Whether the value is an object, rather than an array.
    is_object: bool,
    /// Whether its first item is an object.
    holds_objects: bool,
    start: usize,
    /// The end of the value, or of the head if that comes first.
    value_end: usize,
    /// The end of the line, before any white space.
    line_end: usize,
}

impl FirstValue {
    fn find(head: &Head) -> Option<Self> {
        let content = head.content();
        let mut tokens = scan::tokens(content);
        let first_token = tokens.next()?;
        let first = content[first_token.start];
        let second = tokens.next().map(|token| content[token.start]);
        if first != b'{' && first != b'[' {
            return None;
        }
        let start = head.start + first_token.start;
        let value_end = scan::value_end(head.bytes, start);

        // Logs and wiki text open with brackets too, so other openings need more proof.
        let opens_with_record = matches!((first, second), (b'{', Some(b'"')) | (b'[', Some(b'{')));
        let is_one_value = value_end.is_some_and(|end| head.bytes[end..].trim_ascii().is_empty());
        let is_json =
            opens_with_record || head.extension == "json" || (is_one_value && second != Some(b'['));
        if !is_json {
            return None;
        }
        let line = cut_line(&head.bytes[start..], true)?;
        Some(Self {
            is_object: first == b'{',
            holds_objects: second == Some(b'{'),
            start,
            value_end: value_end.unwrap_or(head.bytes.len()),
            line_end: start + line.piece.end,
        })
    }

    fn next_line_starts_with(&self, bracket: u8, head: &Head) -> bool {
        head.bytes[self.line_end..].trim_ascii_start().starts_with(&[bracket])
    }
}

fn study_array(head: &Head, first_value: &FirstValue) -> RecordFile {
    let has_array_on_each_line = first_value.value_end == first_value.line_end
        && first_value.next_line_starts_with(b'[', head)
        && !first_value.holds_objects;
    if has_array_on_each_line {
        RecordFile::study(head, JsonLayout::Lines, first_value.start)
    } else {
        study_items(head, first_value.start)
    }
}

/// Reads the items of the array whose `[` is at `bracket` as records.
fn study_items(head: &Head, bracket: usize) -> RecordFile {
    let first_key = scan::first_key(&head.bytes[bracket + 1..]).map(<[u8]>::to_vec);
    RecordFile::study(head, JsonLayout::Values { first_key }, bracket + 1)
}

fn study_object(head: &Head, first_value: &FirstValue) -> Result<RecordFile, Fault> {
    let bytes = &head.bytes[..first_value.value_end];
    let is_lines = has_object_on_each_line(head, first_value);
    let wanted_key = head.options.record.as_deref();
    let members = scan::members(bytes, first_value.start);
    if (wanted_key.is_some() || !is_lines)
        && let Some(array) = wrapper::find_record_array(bytes, first_value.start, wanted_key)
    {
        let mut file = study_items(head, array.offset);
        file.notes.push(format!("a document for each item of {:?}", array.key));
        if let Some(title) = wrapper::title(&members) {
            file.source = SourceName::Named(title);
        }
        return Ok(file);
    }
    if is_lines {
        return Ok(RecordFile::study(head, JsonLayout::Lines, first_value.start));
    }
    if wrapper::is_table_of_columns(&members) {
        return Err(Fault::Unsupported(COLUMNS_ADVICE.to_owned()));
    }
    if wrapper::is_keyed_by_id(&members) {
        return Ok(RecordFile::study(head, JsonLayout::Members, first_value.start + 1));
    }
    // The object is itself a record, and more may follow it.
    let mut file =
        RecordFile::study(head, JsonLayout::Values { first_key: None }, first_value.start);
    if head.bytes[first_value.value_end..].trim_ascii().is_empty() {
        file.source = SourceName::Folder;
        if wrapper::holds_many_records(bytes, first_value.start) {
            file.notes.push(ONE_DOCUMENT_NOTE.to_owned());
        }
    }
    Ok(file)
}

fn has_object_on_each_line(head: &Head, first_value: &FirstValue) -> bool {
    let line = &head.bytes[first_value.start..first_value.line_end];
    if line == b"{" {
        return false;
    }
    let is_whole_value = first_value.value_end <= first_value.line_end;
    if is_whole_value && has_lines_extension(head) {
        return true;
    }
    // The first line may be a broken record, so it need not be whole. But if it ends by announcing
    // an item, the object on the next line is that item.
    let announces_item = line.ends_with(b"[") || (line.ends_with(b",") && !is_whole_value);
    first_value.next_line_starts_with(b'{', head) && !announces_item
}
