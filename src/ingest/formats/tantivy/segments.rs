//! The documents of a tantivy index, as named fields.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use tantivy::columnar::DynamicColumn;
use tantivy::postings::Postings;
use tantivy::schema::{Field, FieldType, IndexRecordOption, OwnedValue, Schema};
use tantivy::{DocId, DocSet, SegmentReader, TantivyDocument};

/// How many documents' unstored fields are put together at once. Each window takes a pass over all
/// the terms, and holds all its text in memory.
const WINDOW_DOCUMENTS: DocId = 200_000;

/// The length of the members of JSON fields is estimated from this many documents.
const SAMPLED_DOCUMENTS: usize = 200;

/// A document's names and values, in order.
type NamedValues = Vec<(String, String)>;

/// A field of text that was split into words.
pub struct ProseField {
    pub name: String,
    pub is_stored: bool,
    /// How many words it has in all documents together.
    pub words: u64,
}

/// The segments of an index, as they were when it was opened.
pub struct Segments {
    schema: Schema,
    readers: Vec<SegmentReader>,
}

impl Segments {
    pub fn open(folder: &Path) -> Result<Self> {
        // An `IndexReader` would create a lock file. Opening the segments directly writes nothing.
        let index = tantivy::Index::open_in_dir(folder)?;
        let mut readers = Vec::new();
        for segment in index.searchable_segments()? {
            readers.push(SegmentReader::open(&segment)?);
        }
        Ok(Self { schema: index.schema(), readers })
    }

    pub fn prose_fields(&self) -> Result<Vec<ProseField>> {
        let mut prose = Vec::new();
        for (field, entry) in self.schema.fields() {
            let FieldType::Str(options) = entry.field_type() else { continue };
            let Some(indexing) = options.get_indexing_options() else { continue };
            if indexing.tokenizer() == "raw" {
                continue;
            }
            let mut words = 0;
            for segment in &self.readers {
                words += segment.inverted_index(field)?.total_num_tokens();
            }
            let name = entry.name().to_owned();
            prose.push(ProseField { name, is_stored: entry.is_stored(), words });
        }
        prose.extend(self.members_of_json_fields()?);
        Ok(prose)
    }

    /// The strings in stored JSON fields. tantivy counts no words for each of them.
    fn members_of_json_fields(&self) -> Result<Vec<ProseField>> {
        let Some(segment) = self.readers.first() else { return Ok(Vec::new()) };
        let store = segment.get_store_reader(1)?;
        let mut fields = Vec::new();
        let mut sampled = 0;
        for document in segment.doc_ids_alive().take(SAMPLED_DOCUMENTS) {
            sampled += 1;
            for (field, value) in store.get::<TantivyDocument>(document)?.field_values() {
                if self.schema.get_field_entry(field).field_type().is_json() {
                    flatten(self.schema.get_field_name(field), value.into(), &mut fields)?;
                }
            }
        }
        let mut words: BTreeMap<String, u64> = BTreeMap::new();
        for (name, value) in fields {
            *words.entry(name).or_default() += value.split_whitespace().count() as u64;
        }
        let all: u64 = self.readers.iter().map(|segment| u64::from(segment.max_doc())).sum();
        let estimate =
            |(name, words)| ProseField { name, is_stored: true, words: words * all / sampled };
        Ok(words.into_iter().map(estimate).collect())
    }

    /// Visits the fields of each document that has not been deleted. A text field that is not stored
    /// is put together from its postings, unless it is among `left_out`.
    pub fn for_each_document(
        &self,
        left_out: &[String],
        visit: &mut dyn FnMut(NamedValues) -> Result<()>,
    ) -> Result<()> {
        for segment in &self.readers {
            for first in (0..segment.max_doc()).step_by(WINDOW_DOCUMENTS as usize) {
                let window = first..segment.max_doc().min(first + WINDOW_DOCUMENTS);
                self.visit_window(segment, window, left_out, visit)?;
            }
        }
        Ok(())
    }

    fn visit_window(
        &self,
        segment: &SegmentReader,
        window: Range<DocId>,
        left_out: &[String],
        visit: &mut dyn FnMut(NamedValues) -> Result<()>,
    ) -> Result<()> {
        let mut unstored = Vec::new();
        for (field, entry) in self.schema.fields() {
            if entry.is_stored() || left_out.iter().any(|name| name == entry.name()) {
                continue;
            }
            if entry.field_type().is_str() && entry.is_indexed() {
                unstored.push((entry.name(), texts_from_postings(segment, field, &window)?));
            } else if entry.is_fast() && !entry.field_type().is_json() {
                for handle in segment.fast_fields().dynamic_column_handles(entry.name())? {
                    unstored.push((entry.name(), texts_from_column(&handle.open()?, &window)?));
                }
            }
        }
        // The documents are read in order, so a cache of one block is enough.
        let store = segment.get_store_reader(1)?;
        for (at, document) in window.enumerate() {
            if segment.is_deleted(document) {
                continue;
            }
            let mut fields = Vec::new();
            for (field, value) in store.get::<TantivyDocument>(document)?.field_values() {
                flatten(self.schema.get_field_name(field), value.into(), &mut fields)?;
            }
            for (name, texts) in &mut unstored {
                let text = std::mem::take(&mut texts[at]);
                if !text.is_empty() {
                    fields.push((name.to_string(), text));
                }
            }
            visit(fields)?;
        }
        Ok(())
    }
}

/// Adds a stored value as text. The members of an object are named `object.member`.
fn flatten(name: &str, value: OwnedValue, fields: &mut NamedValues) -> Result<()> {
    match value {
        OwnedValue::Null | OwnedValue::Bytes(_) => {}
        OwnedValue::Array(values) => {
            for value in values {
                flatten(name, value, fields)?;
            }
        }
        OwnedValue::Object(members) => {
            for (key, value) in members {
                flatten(&format!("{name}.{key}"), value, fields)?;
            }
        }
        OwnedValue::Str(text) => fields.push((name.to_owned(), text)),
        OwnedValue::PreTokStr(tokenised) => fields.push((name.to_owned(), tokenised.text)),
        // Numbers, dates, addresses and facets are written as tantivy writes them in JSON.
        scalar => {
            let text = match serde_json::to_value(scalar)? {
                serde_json::Value::String(text) => text,
                other => other.to_string(),
            };
            fields.push((name.to_owned(), text));
        }
    }
    Ok(())
}

/// The first value of each document in the window, from a field that is kept only as a column.
fn texts_from_column(column: &DynamicColumn, window: &Range<DocId>) -> Result<Vec<String>> {
    let mut texts = Vec::with_capacity(window.len());
    for document in window.clone() {
        let value = match column {
            DynamicColumn::DateTime(dates) => dates.first(document).map(OwnedValue::Date),
            DynamicColumn::I64(numbers) => numbers.first(document).map(OwnedValue::I64),
            DynamicColumn::U64(numbers) => numbers.first(document).map(OwnedValue::U64),
            DynamicColumn::F64(numbers) => numbers.first(document).map(OwnedValue::F64),
            DynamicColumn::Bool(flags) => flags.first(document).map(OwnedValue::Bool),
            DynamicColumn::Str(strings) => {
                let mut text = String::new();
                if let Some(term) = strings.term_ords(document).next() {
                    strings.ord_to_str(term, &mut text)?;
                }
                Some(OwnedValue::Str(text))
            }
            DynamicColumn::IpAddr(_) | DynamicColumn::Bytes(_) => None,
        };
        let mut written = Vec::new();
        flatten("", value.unwrap_or(OwnedValue::Null), &mut written)?;
        texts.push(written.pop().map(|(_, text)| text).unwrap_or_default());
    }
    Ok(texts)
}

/// One occurrence of a term. These sort into the order of the text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Occurrence {
    position: u32,
    term: u32,
}

/// The terms of each document in the window, in their order if the postings have it.
fn texts_from_postings(
    segment: &SegmentReader,
    field: Field,
    window: &Range<DocId>,
) -> Result<Vec<String>> {
    let inverted = segment.inverted_index(field)?;
    let mut documents: Vec<Vec<Occurrence>> = vec![Vec::new(); window.len()];
    let mut terms = Vec::new();
    let mut positions = Vec::new();
    let mut has_positions = false;
    let mut stream = inverted.terms().stream()?;
    while stream.advance() {
        let term = terms.len() as u32;
        terms.push(String::from_utf8_lossy(stream.key()).into_owned());
        let detail = IndexRecordOption::WithFreqsAndPositions;
        let mut postings = inverted.read_postings_from_terminfo(stream.value(), detail)?;
        let mut document = postings.seek(window.start.max(postings.doc()));
        while document < window.end {
            postings.positions(&mut positions);
            has_positions |= !positions.is_empty();
            // Without positions, a term is still repeated as often as it occurred.
            positions.resize(postings.term_freq() as usize, 0);
            let occurrences = positions.drain(..).map(|position| Occurrence { position, term });
            documents[(document - window.start) as usize].extend(occurrences);
            document = postings.advance();
        }
    }
    // Commas keep terms of unknown order from being taken for phrases.
    let separator = if has_positions { " " } else { ", " };
    let mut texts = Vec::with_capacity(documents.len());
    for mut occurrences in documents {
        occurrences.sort_unstable();
        let words: Vec<&str> =
            occurrences.iter().map(|word| terms[word.term as usize].as_str()).collect();
        texts.push(words.join(separator));
    }
    Ok(texts)
}
