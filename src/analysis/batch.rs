//! Texts as numbered words. Each text is split once, and every later stage works on the numbers.

use std::io::{self, Read, Write};

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh3::xxh3_64;

use super::language::{LanguageVotes, WordLists};
use super::layout::LineRole;
use super::tokens::{Gap, is_unspaced};

/// Longer words are neither terms nor searchable.
pub const MAX_WORD_BYTES: usize = 128;

/// One spelling of a word.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Word {
    /// Of its lower-case form.
    pub hash: u64,
    pub lists: WordLists,
    flags: u32,
}

impl Word {
    /// It has the shape of a term: not a number, a single letter or a code.
    pub const TERM: u32 = 1;
    pub const UNSPACED: u32 = 2;
    pub const CAPITALISED: u32 = 4;
    pub(super) const NUMBER: u32 = 8;

    pub(super) fn new(spelling: &str, lower: &str) -> Self {
        let first = spelling.chars().next().unwrap_or_default();
        let length = spelling.chars().count();
        let digits = spelling.bytes().filter(u8::is_ascii_digit).count();
        let shaped = match digits {
            0 => (2..=32).contains(&length),
            _ => first.is_alphabetic() && (3..=12).contains(&length) && digits <= 4,
        };
        let flags = [
            shaped || is_unspaced(first),
            is_unspaced(first),
            first.is_uppercase(),
            first.is_numeric(),
        ];
        Self {
            hash: xxh3_64(lower.as_bytes()),
            lists: WordLists::holding(lower),
            flags: flags.iter().rev().fold(0, |flags, &set| flags << 1 | u32::from(set)),
        }
    }

    #[inline]
    pub fn is(self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

/// One occurrence of a word.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct WordToken(pub(super) u32);

impl WordToken {
    pub(super) const ADDRESS: u32 = 8;

    #[inline]
    pub fn word(self) -> usize {
        (self.0 >> 4) as usize
    }

    #[inline]
    pub fn gap(self) -> Gap {
        Gap::ALL[(self.0 & 7) as usize]
    }

    /// Whether it is part of a URL or a mail address.
    #[inline]
    pub fn in_address(self) -> bool {
        self.0 & Self::ADDRESS != 0
    }
}

/// A line that has words.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct TokenisedLine {
    pub(super) start: u32,
    pub(super) end: u32,
    /// Of its words without numbers and addresses, which vary from copy to copy of a template.
    pub hash: u32,
    /// How many words the hash covers.
    pub words: u8,
    pub(super) role: u8,
    pub(super) at_foot: u8,
    /// It is a row of pasted figures.
    pub(super) figures: u8,
}

impl TokenisedLine {
    pub fn role(self) -> LineRole {
        bytemuck::checked::cast(self.role)
    }

    pub fn at_foot(self) -> bool {
        self.at_foot != 0
    }

    pub fn is_figures(self) -> bool {
        self.figures != 0
    }
}

/// A document's title and text.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct TokenisedText {
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) is_message: u32,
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
    pub(super) spellings: String,
    pub(super) spelling_ends: Vec<u32>,
    pub(super) lines: Vec<TokenisedLine>,
    pub(super) tokens: Vec<WordToken>,
}

impl TokenBatch {
    pub fn spelling(&self, word: usize) -> &str {
        let start = word.checked_sub(1).map_or(0, |previous| self.spelling_ends[previous]);
        &self.spellings[start as usize..self.spelling_ends[word] as usize]
    }

    pub fn lines(&self, text: TokenisedText) -> &[TokenisedLine] {
        &self.lines[text.start as usize..text.end as usize]
    }

    #[inline]
    pub fn tokens(&self, line: TokenisedLine) -> &[WordToken] {
        &self.tokens[line.start as usize..line.end as usize]
    }

    pub fn token_count(&self) -> usize {
        self.tokens.len()
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        fn array<T: Pod>(items: &[T], out: &mut impl Write) -> io::Result<()> {
            out.write_all(&items.len().to_ne_bytes())?;
            out.write_all(bytemuck::cast_slice(items))
        }
        array(&self.words, out)?;
        array(&self.texts, out)?;
        array(self.spellings.as_bytes(), out)?;
        array(&self.spelling_ends, out)?;
        array(&self.lines, out)?;
        array(&self.tokens, out)
    }

    pub fn read(input: &mut impl Read) -> io::Result<Self> {
        fn array<T: Pod>(input: &mut impl Read) -> io::Result<Vec<T>> {
            let mut length = [0; size_of::<usize>()];
            input.read_exact(&mut length)?;
            let mut items = vec![T::zeroed(); usize::from_ne_bytes(length)];
            input.read_exact(bytemuck::cast_slice_mut(&mut items))?;
            Ok(items)
        }
        Ok(Self {
            words: array(input)?,
            texts: array(input)?,
            spellings: String::from_utf8(array(input)?).map_err(io::Error::other)?,
            spelling_ends: array(input)?,
            lines: array(input)?,
            tokens: array(input)?,
        })
    }
}
