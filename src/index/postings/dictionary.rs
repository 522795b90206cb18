//! A batch's words as they are indexed: folded, distinct and sorted.

use std::ops::Range;

use rayon::prelude::*;

use crate::analysis::{TokenBatch, fold_into};

pub struct Dictionary {
    /// The entries in their order, which is the one in which they are read.
    text: String,
    /// Where each entry lies in `text`.
    entries: Vec<Range<u32>>,
    /// By word of the batch: its position in `entries`.
    positions: Vec<u32>,
}

struct FoldedWord {
    /// Most comparisons are settled by the first bytes, without a look at the text.
    first_bytes: u64,
    span: Range<u32>,
    word: u32,
}

impl Dictionary {
    pub fn new(batch: &TokenBatch) -> Self {
        let mut text = String::new();
        let mut folded = Vec::with_capacity(batch.words.len());
        for word in 0..batch.words.len() {
            let start = text.len();
            fold_into(batch.spelling(word), &mut text);
            folded.push(FoldedWord {
                first_bytes: first_bytes(&text[start..]),
                span: start as u32..text.len() as u32,
                word: word as u32,
            });
        }
        let compare = |a: &FoldedWord, b: &FoldedWord| {
            let by_text = || slice(&text, &a.span).cmp(slice(&text, &b.span));
            a.first_bytes.cmp(&b.first_bytes).then_with(by_text)
        };
        folded.par_sort_unstable_by(compare);

        let mut positions = vec![0; folded.len()];
        let mut entries = Vec::new();
        let mut sorted_text = String::with_capacity(text.len());
        for same in folded.chunk_by(|a, b| compare(a, b).is_eq()) {
            for folded_word in same {
                positions[folded_word.word as usize] = entries.len() as u32;
            }
            let start = sorted_text.len() as u32;
            sorted_text.push_str(slice(&text, &same[0].span));
            entries.push(start..sorted_text.len() as u32);
        }
        Self { text: sorted_text, entries, positions }
    }

    #[inline]
    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    pub fn entry(&self, position: usize) -> &str {
        slice(&self.text, &self.entries[position])
    }

    /// The position of the entry for a word of the batch.
    #[inline]
    pub fn position_of(&self, word: usize) -> usize {
        self.positions[word] as usize
    }
}

fn slice<'a>(text: &'a str, span: &Range<u32>) -> &'a str {
    &text[span.start as usize..span.end as usize]
}

/// A number that orders words as their first eight bytes do.
fn first_bytes(word: &str) -> u64 {
    let mut bytes = [0; 8];
    for (slot, byte) in bytes.iter_mut().zip(word.bytes()) {
        *slot = byte;
    }
    u64::from_be_bytes(bytes)
}
