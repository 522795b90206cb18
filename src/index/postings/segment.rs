//! Writing one tantivy segment.
//!
//! Texts arrive already split into numbered words, so their occurrences are sorted here and handed
//! to tantivy's serializers, which is several times faster than its hashing of every token.

use tantivy::directory::TerminatingWrite;
use tantivy::fastfield::FastFieldsWriter;
use tantivy::fieldnorm::{FieldNormReader, FieldNormsSerializer};
use tantivy::index::{Segment, SegmentComponent, SegmentMeta};
use tantivy::postings::{FieldSerializer, InvertedIndexSerializer};
use tantivy::store::{Compressor, StoreWriter};
use tantivy::tokenizer::TokenizerManager;

use super::dictionary::Dictionary;
use super::zone::zone_field;
use crate::analysis::{TokenBatch, TokenisedText, Zone};

pub fn write(
    index: &tantivy::Index,
    batch: &TokenBatch,
    texts: &[TokenisedText],
) -> tantivy::Result<SegmentMeta> {
    let segment = index.new_segment().with_max_doc(texts.len() as u32);
    let texts = ZonedTexts::new(batch, texts);
    write_lengths(&segment, &texts)?;
    write_words(&segment, &texts)?;
    write_empty_files(&segment)?;
    Ok(segment.meta().clone())
}

/// One word in one place.
#[derive(Clone, Copy)]
struct WordPosition {
    document: u32,
    position: u32,
}

/// The texts of one segment.
struct ZonedTexts<'a> {
    batch: &'a TokenBatch,
    texts: &'a [TokenisedText],
    /// By zone, and then by text: how many words it has there.
    lengths: Vec<Vec<u32>>,
    dictionary: Dictionary,
}

impl<'a> ZonedTexts<'a> {
    fn new(batch: &'a TokenBatch, texts: &'a [TokenisedText]) -> Self {
        let mut lengths = vec![vec![0u32; texts.len()]; Zone::ALL.len()];
        for (document, &text) in texts.iter().enumerate() {
            for &passage in batch.passages(text) {
                let length = batch.passage_tokens(passage).len() as u32;
                lengths[passage.zone() as usize][document] += length;
            }
        }
        Self { batch, texts, lengths, dictionary: Dictionary::new(batch) }
    }

    /// Numbers the pairs of a zone and a dictionary entry, in the order in which they are written.
    #[inline]
    fn slot(&self, zone: Zone, entry: usize) -> usize {
        zone as usize * self.dictionary.entry_count() + entry
    }

    /// Visits every word of every text, with its slot.
    #[inline]
    fn for_each_word(&self, mut visit: impl FnMut(usize, WordPosition)) {
        for (document, &text) in (0..).zip(self.texts) {
            let mut next_positions = [0; Zone::ALL.len()];
            for &passage in self.batch.passages(text) {
                let zone = passage.zone();
                let mut position = next_positions[zone as usize];
                let first_slot = self.slot(zone, 0);
                for token in self.batch.passage_tokens(passage) {
                    let entry = self.dictionary.position_of(token.word());
                    visit(first_slot + entry, WordPosition { document, position });
                    position += 1;
                }
                // The position that is left empty keeps a phrase from reaching into the next passage.
                next_positions[zone as usize] = position + 1;
            }
        }
    }

    /// A counting sort: all occurrences slot by slot, and where each slot's occurrences end.
    fn sort_by_slot(&self) -> (Vec<WordPosition>, Vec<u32>) {
        let mut cursors = vec![0u32; Zone::ALL.len() * self.dictionary.entry_count()];
        self.for_each_word(|slot, _| cursors[slot] += 1);
        let mut total = 0;
        for cursor in &mut cursors {
            let size = *cursor;
            *cursor = total;
            total += size;
        }
        let mut occurrences = vec![WordPosition { document: 0, position: 0 }; total as usize];
        self.for_each_word(|slot, occurrence| {
            occurrences[cursors[slot] as usize] = occurrence;
            cursors[slot] += 1;
        });
        (occurrences, cursors)
    }
}

fn write_lengths(segment: &Segment, texts: &ZonedTexts) -> tantivy::Result<()> {
    let file = segment.open_write(SegmentComponent::FieldNorms)?;
    let mut serializer = FieldNormsSerializer::from_write(file)?;
    for zone in Zone::ALL {
        let lengths = texts.lengths[zone as usize].iter().copied();
        let norms: Vec<u8> = lengths.map(FieldNormReader::fieldnorm_to_id).collect();
        serializer.serialize_field(zone_field(zone), &norms)?;
    }
    Ok(serializer.close()?)
}

fn write_words(segment: &Segment, texts: &ZonedTexts) -> tantivy::Result<()> {
    let (occurrences, ends) = texts.sort_by_slot();
    let mut serializer = InvertedIndexSerializer::open(segment)?;
    let mut start = 0;
    let mut steps = Vec::new();
    for zone in Zone::ALL {
        let word_count = texts.lengths[zone as usize].iter().copied().map(u64::from).sum();
        // Lengths would serve only to skip low scores, and every search wants all its hits.
        let mut field = serializer.new_field(zone_field(zone), word_count, None)?;
        for entry in 0..texts.dictionary.entry_count() {
            let end = ends[texts.slot(zone, entry)] as usize;
            if end > start {
                let word = texts.dictionary.entry(entry);
                write_word(&mut field, word, &occurrences[start..end], &mut steps)?;
            }
            start = end;
        }
        field.close()?;
    }
    Ok(serializer.close()?)
}

/// `steps` is only room to work in, which is kept from one word to the next.
fn write_word(
    field: &mut FieldSerializer,
    word: &str,
    occurrences: &[WordPosition],
    steps: &mut Vec<u32>,
) -> std::io::Result<()> {
    let by_document = || occurrences.chunk_by(|a, b| a.document == b.document);
    field.new_term(word.as_bytes(), by_document().count() as u32, true)?;
    for in_document in by_document() {
        steps.clear();
        let mut last_position = 0;
        for occurrence in in_document {
            steps.push(occurrence.position - last_position);
            last_position = occurrence.position;
        }
        field.write_doc(in_document[0].document, steps.len() as u32, steps);
    }
    field.close_term()
}

/// tantivy wants a store and fast fields, though documents and columns are kept elsewhere.
fn write_empty_files(segment: &Segment) -> tantivy::Result<()> {
    let store = segment.open_write(SegmentComponent::Store)?;
    StoreWriter::new(store, Compressor::None, 1, false)?.close()?;

    let mut fast_fields = segment.open_write(SegmentComponent::FastFields)?;
    let schema = segment.schema();
    FastFieldsWriter::from_schema_and_tokenizer_manager(&schema, TokenizerManager::new())?
        .serialize(&mut fast_fields, None)?;
    Ok(fast_fields.terminate()?)
}
