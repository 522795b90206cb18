//! Writing one tantivy segment.
//!
//! Texts arrive already split into numbered words, so their occurrences are sorted here and handed
//! to tantivy's serializers, which is several times faster than its hashing of every token.

use std::ops::Range;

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

/// More occurrences than this are sorted in several passes, to bound the memory. Only a batch with a
/// very long text has so many.
const MAX_SORTED_OCCURRENCES: u32 = 8 << 20;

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

    /// By slot: how many occurrences come before its own. A last entry has the number of all.
    fn slot_starts(&self) -> Vec<u32> {
        let mut starts = vec![0u32; Zone::ALL.len() * self.dictionary.entry_count() + 1];
        self.for_each_word(|slot, _| starts[slot] += 1);
        let mut total = 0;
        for start in &mut starts {
            let size = *start;
            *start = total;
            total += size;
        }
        starts
    }
}

/// A counting sort, which gives out the occurrences of one slot after another.
struct SortedOccurrences<'a> {
    texts: &'a ZonedTexts<'a>,
    starts: Vec<u32>,
    /// The slots that the last pass sorted, and their occurrences.
    slots: Range<usize>,
    occurrences: Vec<WordPosition>,
}

impl<'a> SortedOccurrences<'a> {
    fn new(texts: &'a ZonedTexts<'a>) -> Self {
        Self { texts, starts: texts.slot_starts(), slots: 0..0, occurrences: Vec::new() }
    }

    #[inline]
    fn of(&mut self, slot: usize) -> &[WordPosition] {
        if !self.slots.contains(&slot) {
            self.sort_from(slot);
        }
        let first = self.starts[self.slots.start];
        let range = (self.starts[slot] - first) as usize..(self.starts[slot + 1] - first) as usize;
        &self.occurrences[range]
    }

    /// Sorts this slot, and as many of those after it as there is room for.
    fn sort_from(&mut self, first_slot: usize) {
        let starts = &self.starts[first_slot..];
        let fitting = starts[1..].partition_point(|end| end - starts[0] <= MAX_SORTED_OCCURRENCES);
        let count = fitting.max(1);
        let mut cursors: Vec<u32> = starts[..count].iter().map(|start| start - starts[0]).collect();
        let length = (starts[count] - starts[0]) as usize;
        self.occurrences.resize(length, WordPosition { document: 0, position: 0 });
        let occurrences = self.occurrences.as_mut_slice();
        self.texts.for_each_word(|slot, occurrence| {
            // An earlier slot wraps round to beyond the end.
            if let Some(cursor) = cursors.get_mut(slot.wrapping_sub(first_slot)) {
                occurrences[*cursor as usize] = occurrence;
                *cursor += 1;
            }
        });
        self.slots = first_slot..first_slot + count;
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
    let mut sorted = SortedOccurrences::new(texts);
    let mut serializer = InvertedIndexSerializer::open(segment)?;
    let mut steps = Vec::new();
    for zone in Zone::ALL {
        let word_count = texts.lengths[zone as usize].iter().copied().map(u64::from).sum();
        // Lengths would serve only to skip low scores, and every search wants all its hits.
        let mut field = serializer.new_field(zone_field(zone), word_count, None)?;
        for entry in 0..texts.dictionary.entry_count() {
            let occurrences = sorted.of(texts.slot(zone, entry));
            if !occurrences.is_empty() {
                write_word(&mut field, texts.dictionary.entry(entry), occurrences, &mut steps)?;
            }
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
