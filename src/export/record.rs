//! A document as JSON.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::document::Document;
use crate::text::format_time;

/// A document with all that the index knows about it.
#[derive(Clone, Debug)]
pub struct Record {
    /// Its id.
    pub id: String,
    /// What all documents of its thread share.
    pub thread: Option<String>,
    /// Its lists, newsgroups, folders or feeds, the main one first.
    pub sources: Vec<String>,
    /// The file that it came from.
    pub path: Option<String>,
    /// The document. Its text is empty unless `has_text`.
    pub document: Document,
    /// Whether the text was asked for.
    pub has_text: bool,
    /// Its terms as they are clustered, with their tf-idf weights, if they were asked for.
    pub vector: Option<Vec<(String, f32)>>,
}

/// Pairs as an object. The values of a name that repeats become an array.
struct Fields<'a>(&'a [(String, String)]);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut firsts = foldhash::HashMap::default();
        let mut fields: Vec<(usize, &(String, String))> = self
            .0
            .iter()
            .enumerate()
            .map(|(at, field)| (*firsts.entry(&field.0).or_insert(at), field))
            .collect();
        fields.sort_by_key(|&(first, _)| first);
        let mut map = serializer.serialize_map(None)?;
        for same in fields.chunk_by(|a, b| a.0 == b.0) {
            match same {
                [(_, (name, value))] => map.serialize_entry(name, value)?,
                _ => map.serialize_entry(
                    &same[0].1.0,
                    &same.iter().map(|(_, (_, value))| value).collect::<Vec<_>>(),
                )?,
            }
        }
        map.end()
    }
}

struct Weights<'a>(&'a [(String, f32)]);

impl Serialize for Weights<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(term, weight)| (term, weight)))
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let document = &self.document;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &self.id)?;
        map.serialize_entry("title", &document.title)?;
        map.serialize_entry("author", &document.author)?;
        map.serialize_entry("date", &document.date.map(format_time))?;
        map.serialize_entry("thread", &self.thread)?;
        map.serialize_entry("source", &self.sources.first())?;
        map.serialize_entry("path", &self.path)?;
        map.serialize_entry("fields", &Fields(&document.fields))?;
        if self.sources.len() > 1 {
            map.serialize_entry("sources", &self.sources)?;
        }
        if !document.attachments.is_empty() {
            map.serialize_entry("attachments", &document.attachments)?;
        }
        if self.has_text {
            map.serialize_entry("text", &document.text)?;
        }
        if let Some(vector) = &self.vector {
            map.serialize_entry("vector", &Weights(vector))?;
        }
        map.end()
    }
}
