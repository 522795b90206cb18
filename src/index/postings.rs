//! The tantivy side: which words stand where. Words are indexed folded but not stemmed, so that
//! phrases and prefixes match what was written; a query finds a word's other forms for itself.
//!
//! Texts arrive already split into numbered words, so segments are sorted together here and handed
//! to tantivy's serializers, which is several times faster than its hashing of every token.

use rayon::prelude::*;
use tantivy::directory::TerminatingWrite;
use tantivy::fastfield::FastFieldsWriter;
use tantivy::fieldnorm::{FieldNormReader, FieldNormsSerializer};
use tantivy::index::{Segment, SegmentComponent, SegmentMeta};
use tantivy::postings::InvertedIndexSerializer;
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::store::{Compressor, StoreWriter};
use tantivy::tokenizer::TokenizerManager;

use crate::analysis::{Batch, LONGEST_WORD, Model, Role, Text, fold_into};

/// The part of a document that a word stands in. Each is a tantivy field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Title,
    Tag,
    Body,
    Quote,
    Footer,
}

impl Zone {
    const ALL: [(Self, &str); 5] = [
        (Self::Title, "title"),
        (Self::Tag, "tag"),
        (Self::Body, "body"),
        (Self::Quote, "quote"),
        (Self::Footer, "footer"),
    ];

    pub fn field(self) -> Field {
        Field::from_field_id(self as u32)
    }
}

pub fn schema() -> Schema {
    let indexing =
        TextFieldIndexing::default().set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let mut schema = Schema::builder();
    for (_, name) in Zone::ALL {
        schema.add_text_field(name, TextOptions::default().set_indexing_options(indexing.clone()));
    }
    schema.build()
}

/// A batch's words as they are indexed: folded, distinct and sorted.
struct Dictionary {
    text: String,
    terms: Vec<(u32, u32)>,
    /// By word of the batch: its place in `terms`.
    places: Vec<u32>,
}

impl Dictionary {
    fn new(batch: &Batch) -> Self {
        let mut text = String::new();
        let mut folded: Vec<_> = (0..batch.words.len())
            .map(|word| {
                let start = text.len();
                fold_into(batch.spelling(word), &mut text);
                // Most comparisons are settled by the first bytes, without a look at the text.
                let mut first = [0; 8];
                std::iter::zip(&mut first, text[start..].bytes()).for_each(|(to, byte)| *to = byte);
                (u64::from_be_bytes(first), (start as u32, text.len() as u32), word as u32)
            })
            .collect();
        let slice = |(start, end): (u32, u32)| &text[start as usize..end as usize];
        folded.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| slice(a.1).cmp(slice(b.1))));
        let mut places = vec![0; folded.len()];
        let mut terms = Vec::new();
        for same in folded.chunk_by(|a, b| a.0 == b.0 && slice(a.1) == slice(b.1)) {
            same.iter().for_each(|&(.., word)| places[word as usize] = terms.len() as u32);
            terms.push(same[0].1);
        }
        Self { text, terms, places }
    }
}

/// The texts of one segment.
struct Texts<'a> {
    batch: &'a Batch,
    texts: &'a [Text],
    /// The zone of each of their lines.
    zones: Vec<Zone>,
    dictionary: Dictionary,
}

impl Texts<'_> {
    /// Visits every word with its slot (zone, then term), document and position.
    #[inline]
    fn each_word(&self, mut visit: impl FnMut(usize, u32, u32)) {
        let mut zones = self.zones.iter();
        for (document, &text) in self.texts.iter().enumerate() {
            let mut positions = [0; Zone::ALL.len()];
            let mut last = Zone::Title;
            for (&line, &zone) in self.batch.lines(text).iter().zip(&mut zones) {
                // No phrase may reach across what stood between two runs of one zone.
                let mut position = positions[zone as usize] + u32::from(zone != last);
                let first = zone as usize * self.dictionary.terms.len();
                for token in self.batch.tokens(line) {
                    visit(
                        first + self.dictionary.places[token.word()] as usize,
                        document as u32,
                        position,
                    );
                    position += 1;
                }
                (positions[zone as usize], last) = (position, zone);
            }
        }
    }
}

pub fn write_segment(
    index: &tantivy::Index,
    batch: &Batch,
    texts: &[Text],
    model: &Model,
) -> tantivy::Result<SegmentMeta> {
    let mut zones = Vec::new();
    let mut lengths = vec![vec![0u32; texts.len()]; Zone::ALL.len()];
    for (document, &text) in texts.iter().enumerate() {
        for &line in batch.lines(text) {
            let zone = match line.role() {
                Role::Title => Zone::Title,
                Role::Tag => Zone::Tag,
                _ if model.boilerplate.is_footer(line, text) => Zone::Footer,
                Role::Quote | Role::QuotedFrame => Zone::Quote,
                _ => Zone::Body,
            };
            lengths[zone as usize][document] += batch.tokens(line).len() as u32;
            zones.push(zone);
        }
    }
    let texts = Texts { batch, texts, zones, dictionary: Dictionary::new(batch) };
    let segment = index.new_segment().with_max_doc(texts.texts.len() as u32);
    write_lengths(&segment, &lengths)?;
    write_words(&segment, &texts, &lengths)?;

    // tantivy wants these two files, though documents and columns are kept elsewhere.
    StoreWriter::new(segment.open_write(SegmentComponent::Store)?, Compressor::None, 1, false)?
        .close()?;
    let mut fast_fields = segment.open_write(SegmentComponent::FastFields)?;
    FastFieldsWriter::from_schema_and_tokenizer_manager(
        &segment.schema(),
        TokenizerManager::new(),
    )?
    .serialize(&mut fast_fields, None)?;
    fast_fields.terminate()?;
    Ok(segment.meta().clone())
}

fn write_lengths(segment: &Segment, lengths: &[Vec<u32>]) -> tantivy::Result<()> {
    let mut serializer =
        FieldNormsSerializer::from_write(segment.open_write(SegmentComponent::FieldNorms)?)?;
    for ((zone, _), lengths) in Zone::ALL.iter().zip(lengths) {
        let norms: Vec<u8> =
            lengths.iter().copied().map(FieldNormReader::fieldnorm_to_id).collect();
        serializer.serialize_field(zone.field(), &norms)?;
    }
    Ok(serializer.close()?)
}

fn write_words(segment: &Segment, texts: &Texts, lengths: &[Vec<u32>]) -> tantivy::Result<()> {
    let Dictionary { text, terms, .. } = &texts.dictionary;
    let mut ends = vec![0u32; Zone::ALL.len() * terms.len()];
    texts.each_word(|slot, _, _| ends[slot] += 1);
    let mut total = 0;
    ends.iter_mut().for_each(|end| total += std::mem::replace(end, total));
    let mut occurrences = vec![(0u32, 0u32); total as usize];
    texts.each_word(|slot, document, position| {
        occurrences[ends[slot] as usize] = (document, position);
        ends[slot] += 1;
    });

    let mut serializer = InvertedIndexSerializer::open(segment)?;
    let (mut ends, mut start, mut steps) = (ends.into_iter(), 0, Vec::new());
    for ((zone, _), lengths) in Zone::ALL.iter().zip(lengths) {
        let words = lengths.iter().copied().map(u64::from).sum();
        // Lengths would serve only to skip low scores, and every search wants all its hits.
        let mut field = serializer.new_field(zone.field(), words, None)?;
        for (&(from, to), end) in terms.iter().zip(&mut ends) {
            let found = &occurrences[std::mem::replace(&mut start, end) as usize..end as usize];
            if found.is_empty() || (to - from) as usize > LONGEST_WORD {
                continue;
            }
            let documents = || found.chunk_by(|a, b| a.0 == b.0);
            field.new_term(
                &text.as_bytes()[from as usize..to as usize],
                documents().count() as u32,
                true,
            )?;
            for document in documents() {
                let mut last = 0;
                steps.clear();
                steps.extend(document.iter().map(|&(_, at)| at - std::mem::replace(&mut last, at)));
                field.write_doc(document[0].0, steps.len() as u32, &steps);
            }
            field.close_term()?;
        }
        field.close()?;
    }
    Ok(serializer.close()?)
}
