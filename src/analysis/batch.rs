//! Texts as numbered words. Each text is split once, and every later stage works on the numbers.

use std::io::{self, Read, Write};
use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh3::xxh3_64;

use super::layout::LineRole;
use super::word_lists::{LanguageVotes, WordLists};
use super::words::{Gap, is_unspaced};
use super::zones::{ListMarks, Zone};

/// The length of a term, in characters. Single letters say nothing, and very long words are
/// seldom language.
const TERM_LENGTH: RangeInclusive<usize> = 2..=32;
/// A word with digits is a term only if it looks like a name, such as `mp3` or `ggplot2`, and not
/// like a serial number or a hash.
const TERM_LENGTH_WITH_DIGITS: RangeInclusive<usize> = 3..=12;
const MAX_DIGITS_IN_TERM: usize = 4;

/// The hash by which a word in lower case is known.
pub(super) fn word_hash(lower: &str) -> u64 {
    xxh3_64(lower.as_bytes())
}

/// One spelling of a word.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Word {
    /// The hash of its lower-case form.
    pub hash: u64,
    /// The word lists that contain it.
    pub lists: WordLists,
    flags: u32,
}

impl Word {
    const TERM_SHAPED: u32 = 1;
    const UNSPACED: u32 = 2;
    const CAPITALISED: u32 = 4;
    const NUMBER: u32 = 8;
    const HAS_DIGIT: u32 = 16;

    pub(super) fn new(spelling: &str, lower: &str) -> Self {
        let first = spelling.chars().next().unwrap_or_default();
        let mut flags = 0;
        if is_unspaced(first) {
            flags |= Self::UNSPACED | Self::TERM_SHAPED;
        } else if has_term_shape(spelling) {
            flags |= Self::TERM_SHAPED;
        }
        if first.is_uppercase() {
            flags |= Self::CAPITALISED;
        }
        if first.is_numeric() {
            flags |= Self::NUMBER;
        }
        if spelling.contains(char::is_numeric) {
            flags |= Self::HAS_DIGIT;
        }
        Self { hash: word_hash(lower), lists: WordLists::containing(lower), flags }
    }

    /// Whether it could be a term: it is not a number, a single letter or a code.
    #[inline]
    pub fn is_term_shaped(self) -> bool {
        self.flags & Self::TERM_SHAPED != 0
    }

    /// Whether it is a term in a language that has these stop lists.
    #[inline]
    pub fn is_term(self, stop_lists: WordLists) -> bool {
        self.is_term_shaped() && !self.lists.intersects(stop_lists)
    }

    /// Whether it is one character of a script that is written without spaces.
    #[inline]
    pub fn is_unspaced(self) -> bool {
        self.flags & Self::UNSPACED != 0
    }

    #[inline]
    pub fn is_capitalised(self) -> bool {
        self.flags & Self::CAPITALISED != 0
    }

    /// Whether it starts with a digit.
    #[inline]
    pub fn is_number(self) -> bool {
        self.flags & Self::NUMBER != 0
    }

    #[inline]
    pub fn has_digit(self) -> bool {
        self.flags & Self::HAS_DIGIT != 0
    }
}

fn has_term_shape(spelling: &str) -> bool {
    let length = spelling.chars().count();
    let digits = spelling.bytes().filter(u8::is_ascii_digit).count();
    if digits == 0 {
        return TERM_LENGTH.contains(&length);
    }
    spelling.starts_with(char::is_alphabetic)
        && TERM_LENGTH_WITH_DIGITS.contains(&length)
        && digits <= MAX_DIGITS_IN_TERM
}

/// One occurrence of a word: the word's number, above one bit for "in an address" and three bits
/// for the gap before it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct WordToken(u32);

impl WordToken {
    const GAP_MASK: u32 = 0b0111;
    const IN_ADDRESS: u32 = 0b1000;
    const WORD_SHIFT: u32 = 4;

    #[inline]
    pub(super) fn new(word: u32, gap: Gap) -> Self {
        Self((word << Self::WORD_SHIFT) | gap as u32)
    }

    /// The word's index in its batch.
    #[inline]
    pub fn word(self) -> usize {
        (self.0 >> Self::WORD_SHIFT) as usize
    }

    /// What stands between it and the word before it.
    #[inline]
    pub fn gap(self) -> Gap {
        Gap::ALL[(self.0 & Self::GAP_MASK) as usize]
    }

    /// Whether it is part of a URL or a mail address.
    #[inline]
    pub fn in_address(self) -> bool {
        self.0 & Self::IN_ADDRESS != 0
    }

    pub(super) fn set_in_address(&mut self) {
        self.0 |= Self::IN_ADDRESS;
    }
}

/// A line that has words. Its role and flags are bytes, so that a batch can be read back from
/// disk without parsing.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct TokenisedLine {
    /// The range of its tokens in the batch.
    pub(super) start: u32,
    pub(super) end: u32,
    /// A hash of its words. It leaves out numbers and addresses, which vary from copy to copy of
    /// a template.
    pub hash: u32,
    /// How many words the hash covers, up to 255.
    pub words: u8,
    pub(super) role: u8,
    pub(super) at_foot: u8,
    pub(super) flags: u8,
}

impl TokenisedLine {
    pub(super) const FIGURES: u8 = 1;
    pub(super) const QUOTE_MARKS: u8 = 2;

    pub fn role(self) -> LineRole {
        bytemuck::checked::cast(self.role)
    }

    /// Whether it stands where footers do.
    pub fn at_foot(self) -> bool {
        self.at_foot != 0
    }

    /// Whether it is a row of a pasted table of figures.
    pub fn is_figures(self) -> bool {
        self.flags & Self::FIGURES != 0
    }

    /// Whether it starts with `>`, be that a quote's mark or a prompt.
    pub fn has_quote_marks(self) -> bool {
        self.flags & Self::QUOTE_MARKS != 0
    }
}

/// Words that a search sees side by side. No phrase reaches from one passage into the next.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Passage {
    /// The range of its tokens in the batch.
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) zone: u32,
}

impl Passage {
    pub fn zone(self) -> Zone {
        bytemuck::checked::cast(self.zone)
    }
}

/// A document's words. Terms are counted in its lines, and searches look in its passages.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct TokenisedText {
    /// The range of its lines in the batch.
    pub(super) start: u32,
    pub(super) end: u32,
    /// The range of its passages.
    pub(super) passages_start: u32,
    pub(super) passages_end: u32,
    pub(super) is_message: u32,
    pub list_marks: ListMarks,
    pub votes: LanguageVotes,
}

impl TokenisedText {
    pub fn is_message(self) -> bool {
        self.is_message != 0
    }
}

/// Some texts, with a word list of their own so that batches can be worked on side by side.
#[derive(Debug, Default)]
pub struct TokenBatch {
    pub words: Vec<Word>,
    pub texts: Vec<TokenisedText>,
    /// The spellings of `words`, end to end.
    pub(super) spellings: String,
    pub(super) spelling_ends: Vec<u32>,
    pub(super) lines: Vec<TokenisedLine>,
    pub(super) passages: Vec<Passage>,
    pub(super) tokens: Vec<WordToken>,
}

impl TokenBatch {
    pub fn spelling(&self, word: usize) -> &str {
        let start = if word == 0 { 0 } else { self.spelling_ends[word - 1] };
        &self.spellings[start as usize..self.spelling_ends[word] as usize]
    }

    pub fn lines(&self, text: TokenisedText) -> &[TokenisedLine] {
        &self.lines[text.start as usize..text.end as usize]
    }

    #[inline]
    pub fn tokens(&self, line: TokenisedLine) -> &[WordToken] {
        &self.tokens[line.start as usize..line.end as usize]
    }

    pub fn passages(&self, text: TokenisedText) -> &[Passage] {
        &self.passages[text.passages_start as usize..text.passages_end as usize]
    }

    #[inline]
    pub fn passage_tokens(&self, passage: Passage) -> &[WordToken] {
        &self.tokens[passage.start as usize..passage.end as usize]
    }

    pub fn token_count(&self) -> usize {
        self.tokens.len()
    }

    /// Writes the batch to a scratch file. The bytes are only for `read` in the same run.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        write_array(&self.words, out)?;
        write_array(&self.texts, out)?;
        write_array(self.spellings.as_bytes(), out)?;
        write_array(&self.spelling_ends, out)?;
        write_array(&self.lines, out)?;
        write_array(&self.passages, out)?;
        write_array(&self.tokens, out)
    }

    pub fn read(input: &mut impl Read) -> io::Result<Self> {
        Ok(Self {
            words: read_array(input)?,
            texts: read_array(input)?,
            spellings: String::from_utf8(read_array(input)?).map_err(io::Error::other)?,
            spelling_ends: read_array(input)?,
            lines: read_array(input)?,
            passages: read_array(input)?,
            tokens: read_array(input)?,
        })
    }
}

fn write_array<T: Pod>(items: &[T], out: &mut impl Write) -> io::Result<()> {
    out.write_all(&items.len().to_ne_bytes())?;
    out.write_all(bytemuck::cast_slice(items))
}

fn read_array<T: Pod>(input: &mut impl Read) -> io::Result<Vec<T>> {
    let mut length = [0; size_of::<usize>()];
    input.read_exact(&mut length)?;
    let mut items = vec![T::zeroed(); usize::from_ne_bytes(length)];
    input.read_exact(bytemuck::cast_slice_mut(&mut items))?;
    Ok(items)
}
