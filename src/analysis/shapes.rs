//! The shape of a message, which stays the same when a program fills in a template.
//!
//! Only the title and the opening count. People's mail has fixed lines too, but at its end.

use super::batch::{TokenBatch, TokenisedLine, TokenisedText};
use super::layout::LineRole;

/// A template's line starts with fixed words, and what is filled in comes later.
const WORDS_IN_SHAPE: usize = 3;
/// A chain of replies may change its subject once, but hardly twice.
const MIN_DIGEST_SUBJECTS: usize = 3;
/// What stands for any number, and for any address.
const NUMBER: u64 = 1;
const ADDRESS: u64 = 2;

/// The shapes of a text's lines, as hashes.
#[derive(Clone, Copy, Debug, Default)]
pub struct TextShape {
    /// Of the whole title, numbers and addresses aside.
    pub title: Option<u64>,
    pub first_line: Option<u64>,
    /// `None` too if it could be the start of a signature.
    pub second_line: Option<u64>,
    /// The hash of the first word, unless that is a label.
    pub first_word: Option<u64>,
    /// Whether it quotes or forwards another message.
    pub quotes: bool,
    /// Whether it holds many messages on different subjects.
    pub is_digest: bool,
}

impl TextShape {
    pub fn of(batch: &TokenBatch, text: TokenisedText) -> Self {
        let mut shape = Self::default();
        let mut lines_seen = 0;
        let mut is_value = false;
        let mut digest_subjects = 0;
        for &line in batch.lines(text) {
            let role = line.role();
            digest_subjects += usize::from(role == LineRole::DigestHeader);
            shape.quotes |= matches!(role, LineRole::Quote | LineRole::QuotedFrame);
            if role == LineRole::Title && line.words > 0 {
                shape.title = Some(u64::from(line.hash));
            }
            // A single word may be the name of whoever is addressed.
            let has_shape = role == LineRole::Label
                || (role == LineRole::Body && !is_value && batch.tokens(line).len() > 1);
            is_value = role == LineRole::Label;
            if !has_shape {
                continue;
            }
            lines_seen += 1;
            if lines_seen == 1 {
                shape.first_line = Some(line_shape(batch, line));
                if role == LineRole::Body {
                    shape.first_word = Some(batch.words[batch.tokens(line)[0].word()].hash);
                }
            } else if lines_seen == 2 && !line.at_foot() {
                shape.second_line = Some(line_shape(batch, line));
            }
        }
        shape.is_digest = digest_subjects >= MIN_DIGEST_SUBJECTS;
        // A digest carries messages, however few, and does not answer them.
        shape.quotes &= digest_subjects == 0;
        shape
    }
}

fn line_shape(batch: &TokenBatch, line: TokenisedLine) -> u64 {
    let mut parts = Vec::with_capacity(WORDS_IN_SHAPE);
    for token in batch.tokens(line) {
        let word = batch.words[token.word()];
        let part = if token.in_address() {
            ADDRESS
        } else if word.is_number() {
            NUMBER
        } else {
            word.hash
        };
        // An address or a date is several words.
        if parts.last() != Some(&part) {
            parts.push(part);
        }
        if parts.len() == WORDS_IN_SHAPE {
            break;
        }
    }
    hash_of_parts(&parts)
}

/// One hash for several, the same on every platform.
pub fn hash_of_parts(parts: &[u64]) -> u64 {
    let bytes: Vec<u8> = parts.iter().flat_map(|part| part.to_le_bytes()).collect();
    xxhash_rust::xxh3::xxh3_64(&bytes)
}
