//! Reading a tantivy index that another program made, without changing a byte of it.

use std::path::Path;

use anyhow::Context;
use tantivy::postings::Postings;
use tantivy::schema::{Field, FieldType, IndexRecordOption, OwnedValue, Schema};
use tantivy::{DocId, DocSet, SegmentReader, TantivyDocument};

use super::folder::{META, Snapshot, is_index};

/// How many documents' unstored fields are put together at once.
const WINDOW: DocId = 200_000;

/// The `meta.json` of a folder that is another program's tantivy index.
pub fn meta(folder: &Path) -> Option<Vec<u8>> {
    let meta = std::fs::read(folder.join(META)).ok().filter(|_| !is_index(folder))?;
    let json: serde_json::Value = serde_json::from_slice(&meta).ok()?;
    (json.get("segments").is_some() && json.get("schema").is_some()).then_some(meta)
}

/// A field of text that was split into words.
pub struct Prose {
    pub name: String,
    pub is_stored: bool,
    /// How many words it has in all documents together.
    pub words: u64,
}

pub struct Foreign {
    schema: Schema,
    segments: Vec<SegmentReader>,
}

impl Foreign {
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let index = tantivy::Index::open(Snapshot::new(
            folder,
            meta(folder).context("it has no meta.json")?,
        )?)?;
        let segments = index
            .searchable_segments()?
            .iter()
            .map(SegmentReader::open)
            .collect::<Result<_, _>>()?;
        Ok(Self { schema: index.schema(), segments })
    }

    pub fn prose(&self) -> anyhow::Result<Vec<Prose>> {
        let mut prose = Vec::new();
        for (field, entry) in self.schema.fields() {
            if let FieldType::Str(options) = entry.field_type()
                && options
                    .get_indexing_options()
                    .is_some_and(|indexing| indexing.tokenizer() != "raw")
            {
                let sizes = self
                    .segments
                    .iter()
                    .map(|segment| Ok(segment.inverted_index(field)?.total_num_tokens()));
                let words = sizes.sum::<tantivy::Result<u64>>()?;
                prose.push(Prose {
                    name: entry.name().to_owned(),
                    is_stored: entry.is_stored(),
                    words,
                });
            }
        }
        Ok(prose)
    }

    /// Visits the fields of each document that has not been deleted. A text field that is not stored
    /// is put together from its postings.
    pub fn read(
        &self,
        mut each: impl FnMut(Vec<(String, String)>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let unstored = self.schema.fields().filter(|(_, entry)| {
            entry.field_type().is_str() && entry.is_indexed() && !entry.is_stored()
        });
        let unstored: Vec<Field> = unstored.map(|(field, _)| field).collect();
        for segment in &self.segments {
            let store = segment.get_store_reader(1)?;
            for first in (0..segment.max_doc()).step_by(WINDOW as usize) {
                let window = first..segment.max_doc().min(first + WINDOW);
                let rebuilt =
                    unstored.iter().map(|&field| from_postings(segment, field, window.clone()));
                let mut rebuilt = rebuilt.collect::<anyhow::Result<Vec<_>>>()?;
                for document in window.filter(|&document| !segment.is_deleted(document)) {
                    let mut fields = Vec::new();
                    for (field, value) in store.get::<TantivyDocument>(document)?.field_values() {
                        flatten(self.schema.get_field_name(field), value.into(), &mut fields);
                    }
                    for (&field, texts) in unstored.iter().zip(&mut rebuilt) {
                        let text = std::mem::take(&mut texts[(document - first) as usize]);
                        fields.extend(
                            (!text.is_empty())
                                .then(|| (self.schema.get_field_name(field).to_owned(), text)),
                        );
                    }
                    each(fields)?;
                }
            }
        }
        Ok(())
    }
}

fn flatten(name: &str, value: OwnedValue, fields: &mut Vec<(String, String)>) {
    let text = match value {
        OwnedValue::Null | OwnedValue::Bytes(_) => return,
        OwnedValue::Array(values) => {
            return values.into_iter().for_each(|value| flatten(name, value, fields));
        }
        OwnedValue::Object(members) => {
            return members
                .into_iter()
                .for_each(|(key, value)| flatten(&format!("{name}.{key}"), value, fields));
        }
        OwnedValue::Str(text) => text,
        OwnedValue::PreTokStr(tokenised) => tokenised.text,
        other => match serde_json::to_value(other).unwrap_or_default() {
            serde_json::Value::String(text) => text,
            number => number.to_string(),
        },
    };
    fields.push((name.to_owned(), text));
}

/// Each document's terms, in their order if the postings have it.
fn from_postings(
    segment: &SegmentReader,
    field: Field,
    window: std::ops::Range<DocId>,
) -> anyhow::Result<Vec<String>> {
    let inverted = segment.inverted_index(field)?;
    let mut documents: Vec<Vec<(u32, u32)>> = vec![Vec::new(); window.len()];
    let (mut terms, mut positions) = (Vec::new(), Vec::new());
    let mut stream = inverted.terms().stream()?;
    let mut ordered = false;
    while stream.advance() {
        let mut postings = inverted.read_postings_from_terminfo(
            stream.value(),
            IndexRecordOption::WithFreqsAndPositions,
        )?;
        let mut document = postings.seek(window.start.max(postings.doc()));
        while document < window.end {
            postings.positions(&mut positions);
            ordered |= !positions.is_empty();
            positions.resize(postings.term_freq() as usize, 0);
            documents[(document - window.start) as usize]
                .extend(positions.drain(..).map(|at| (at, terms.len() as u32)));
            document = postings.advance();
        }
        terms.push(String::from_utf8_lossy(stream.key()).into_owned());
    }
    let text = |mut words: Vec<(u32, u32)>| {
        words.sort_unstable();
        // Commas keep terms of unknown order from being taken for phrases.
        words
            .iter()
            .map(|&(_, term)| terms[term as usize].as_str())
            .collect::<Vec<_>>()
            .join(if ordered { " " } else { ", " })
    };
    Ok(documents.into_iter().map(text).collect())
}
