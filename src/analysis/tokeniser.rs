//! Documents to a batch of numbered words.

use std::ops::Range;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::batch::{TokenBatch, TokenisedLine, TokenisedText, Word, WordToken};
use super::language::{LanguageVotes, WordLists};
use super::layout::{ClassifiedLine, LineRole, lay_out};
use super::subject::Subject;
use super::tokens::{Gap, lower_into, words};
use crate::document::{Document, Kind};

const LINES_AT_ONCE: usize = 32;
const VOTING_LINES: usize = 200;
const VOTING_WORDS: usize = 200;

/// Fills a batch.
#[derive(Default)]
pub struct Tokeniser {
    pub batch: TokenBatch,
    /// By the key of a spelling: its number.
    numbers: HashMap<u64, u32>,
    /// By word: the last text in which it voted for a language.
    voted: Vec<u32>,
    lower: String,
}

/// A word of the document in hand.
struct RawWord<'a> {
    key: u64,
    spelling: &'a str,
    /// Where in its line it starts.
    start: u32,
    gap: Gap,
}

/// A short spelling's own bytes, or else its hash with a byte that no text has.
#[inline]
fn key(line: &str, word: Range<usize>) -> u64 {
    let (bytes, length) = (&line.as_bytes()[word.start..], word.len());
    match bytes.first_chunk() {
        _ if length > 8 => xxh3_64(&bytes[..length]) | 0xF8,
        Some(&chunk) => u64::from_le_bytes(chunk) & (u64::MAX >> (64 - 8 * length)),
        None => bytes[..length].iter().rev().fold(0, |key, &byte| key << 8 | u64::from(byte)),
    }
}

impl Tokeniser {
    /// Splitting, numbering and summing up are loops of their own, since the last two wait for
    /// memory, and a processor overlaps such waits only where it can foresee the branches.
    pub fn add(&mut self, document: &Document) {
        let subject = Subject::of(document);
        let is_reply = subject.is_reply || !document.references.is_empty();
        let mut lines = lay_out(&document.text, document.kind, is_reply);
        lines.retain(|line| !matches!(line.role, LineRole::Blank | LineRole::Blob));
        let title = [(subject.prefix, LineRole::Tag), (subject.bare, LineRole::Title)];
        lines.splice(..0, title.map(|(text, role)| ClassifiedLine { text, role, at_foot: false }));

        let first_line = self.batch.lines.len() as u32;
        let mut votes = LanguageVotes::default();
        let (mut found, mut ends) = (Vec::with_capacity(512), Vec::with_capacity(LINES_AT_ONCE));
        for lines in lines.chunks(LINES_AT_ONCE) {
            found.clear();
            ends.clear();
            for &ClassifiedLine { text, .. } in lines {
                for (word, gap) in words(text) {
                    let (spelling, start) = (&text[word.clone()], word.start as u32);
                    found.push(RawWord { key: key(text, word), spelling, start, gap });
                }
                ends.push(found.len());
            }
            let first_token = self.batch.tokens.len();
            for word in &found {
                let number =
                    self.numbers.get(&word.key).copied().unwrap_or_else(|| self.new_word(word));
                self.batch.tokens.push(WordToken(number << 4 | word.gap as u32));
            }
            let mut start = 0;
            for (line, &end) in lines.iter().zip(&ends) {
                if start < end {
                    self.add_line(line, &found[start..end], first_token + start, &mut votes);
                }
                start = end;
            }
        }
        let (end, is_message) = (self.batch.lines.len() as u32, document.kind == Kind::Message);
        self.batch.texts.push(TokenisedText {
            start: first_line,
            end,
            is_message: is_message.into(),
            votes,
        });
    }

    fn add_line(
        &mut self,
        line: &ClassifiedLine,
        found: &[RawWord],
        start: usize,
        votes: &mut LanguageVotes,
    ) {
        let tokens = &mut self.batch.tokens[start..][..found.len()];
        if found.iter().any(|word| word.gap == Gap::Dot)
            || memchr::memchr(b'@', line.text.as_bytes()).is_some()
        {
            mark_addresses(line.text, found, tokens);
        }
        let (mut hash, mut words, mut numbers) = (0u64, 0usize, 0);
        for token in tokens.iter() {
            let word = self.batch.words[token.word()];
            let counts = !token.in_address() & !word.is(Word::NUMBER);
            let mixed = (hash.rotate_left(23) ^ word.hash).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            hash = std::hint::select_unpredictable(counts, mixed, hash);
            words += usize::from(counts);
            numbers += usize::from(word.is(Word::NUMBER));
        }
        let text = self.batch.texts.len() as u32 + 1;
        // The opening lines are enough to tell a language by.
        let opening = self.batch.lines.len()
            - self.batch.texts.last().map_or(0, |last| last.end as usize)
            < VOTING_LINES;
        if opening && matches!(line.role, LineRole::Title | LineRole::Body) {
            for token in tokens.iter().take(VOTING_WORDS).filter(|token| !token.in_address()) {
                let word = self.batch.words[token.word()];
                if word.lists != WordLists::default()
                    && word.is(Word::TERM)
                    && std::mem::replace(&mut self.voted[token.word()], text) != text
                {
                    votes.add(word.lists);
                }
            }
        }
        self.batch.lines.push(TokenisedLine {
            start: start as u32,
            end: (start + found.len()) as u32,
            hash: (hash >> 32) as u32,
            words: words.min(255) as u8,
            role: line.role as u8,
            at_foot: line.at_foot.into(),
            figures: (numbers >= 4 && numbers > words).into(),
        });
    }

    #[cold]
    fn new_word(&mut self, &RawWord { key, spelling, .. }: &RawWord) -> u32 {
        let number = self.batch.words.len() as u32;
        self.numbers.insert(key, number);
        self.lower.clear();
        lower_into(spelling, &mut self.lower);
        self.batch.words.push(Word::new(spelling, &self.lower));
        self.batch.spellings.push_str(spelling);
        self.batch.spelling_ends.push(self.batch.spellings.len() as u32);
        self.voted.push(0);
        number
    }
}

/// Marks the tokens of URLs and addresses, also of those written `ann at example.org`.
fn mark_addresses(line: &str, found: &[RawWord], tokens: &mut [WordToken]) {
    let mut mark = |span: Range<usize>| {
        let [first, end] = [span.start, span.end]
            .map(|at| found.partition_point(|word| (word.start as usize) < at));
        tokens[first..end].iter_mut().for_each(|token| token.0 |= WordToken::ADDRESS);
    };
    let mut before = [(0, &b""[..]); 2];
    let mut at = 0;
    // Splitting at every other character keeps an address apart from unspaced text around it.
    for chunk in line.as_bytes().split(|byte| !byte.is_ascii_graphic()) {
        let span = at..at + chunk.len();
        at = span.end + 1;
        if chunk.len() >= 4 {
            let spelled_out = before[1].1 == b"at"
                && chunk.windows(3).any(|w| {
                    w[1] == b'.' && w[0].is_ascii_alphabetic() && w[2].is_ascii_lowercase()
                });
            if spelled_out {
                mark(before[0].0..span.end);
            } else if chunk.contains(&b'@') || chunk.windows(3).any(|w| w == b"://" || w == b"ww.")
            {
                mark(span.clone());
            }
        }
        before = [before[1], (span.start, chunk)];
    }
}
