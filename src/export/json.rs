//! Documents as JSON.

use std::io::Write;

use foldhash::HashMap;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::records::write_records;
use crate::browse::{Record, TermWeights, View};
use crate::progress::Progress;
use crate::text::format_time;

/// Writes a line for each document, with its vector if there are `weights`.
pub fn write_lines(
    view: &View,
    weights: Option<&TermWeights>,
    out: &mut dyn Write,
    progress: &Progress,
) -> anyhow::Result<()> {
    write_records(view, out, progress, |row, record, line| {
        let vector = weights.map(|weights| weights.of(row)).transpose()?;
        serde_json::to_writer(&mut *line, &RecordJson { record, vector })?;
        line.push(b'\n');
        Ok(())
    })
}

/// A record in the form that the manual describes.
pub struct RecordJson<'a> {
    record: &'a Record,
    vector: Option<Vec<(String, f32)>>,
}

impl<'a> RecordJson<'a> {
    pub fn new(record: &'a Record) -> Self {
        Self { record, vector: None }
    }
}

impl Serialize for RecordJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Record { id, thread, repeats, sources, path, document, has_text, tags, note } =
            self.record;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", id)?;
        map.serialize_entry("title", &document.title)?;
        map.serialize_entry("author", &document.author)?;
        map.serialize_entry("date", &document.date.map(format_time))?;
        map.serialize_entry("thread", thread)?;
        map.serialize_entry("source", &sources.first())?;
        map.serialize_entry("path", path)?;
        map.serialize_entry("fields", &FieldsJson(&document.fields))?;
        map.serialize_entry("tags", tags)?;
        if let Some(note) = note {
            map.serialize_entry("note", note)?;
        }
        if let Some(first) = repeats {
            map.serialize_entry("repeats", first)?;
        }
        if sources.len() > 1 {
            map.serialize_entry("sources", sources)?;
        }
        if !document.attachments.is_empty() {
            map.serialize_entry("attachments", &document.attachments)?;
        }
        if *has_text {
            map.serialize_entry("text", &document.text)?;
        }
        if let Some(vector) = &self.vector {
            map.serialize_entry("vector", &VectorJson(vector))?;
        }
        map.end()
    }
}

/// Names and values as an object. The values of a name that repeats become an array.
struct FieldsJson<'a>(&'a [(String, String)]);

impl Serialize for FieldsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Sorting by where each name first stands brings its values together and keeps the order.
        let mut first_positions = HashMap::default();
        let mut fields = Vec::with_capacity(self.0.len());
        for (position, (name, value)) in self.0.iter().enumerate() {
            fields.push((*first_positions.entry(name).or_insert(position), value));
        }
        fields.sort_by_key(|&(first_position, _)| first_position);

        let mut map = serializer.serialize_map(None)?;
        for group in fields.chunk_by(|(a, _), (b, _)| a == b) {
            let (first_position, value) = group[0];
            let (name, _) = &self.0[first_position];
            if group.len() == 1 {
                map.serialize_entry(name, value)?;
            } else {
                let values: Vec<&String> = group.iter().map(|&(_, value)| value).collect();
                map.serialize_entry(name, &values)?;
            }
        }
        map.end()
    }
}

/// Terms and their weights as an object.
struct VectorJson<'a>(&'a [(String, f32)]);

impl Serialize for VectorJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(term, weight)| (term, weight)))
    }
}
