//! Documents to a batch of numbered words.

use std::ops::Range;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::addresses::find_addresses;
use super::batch::{Passage, TokenBatch, TokenisedLine, TokenisedText, Word, WordToken};
use super::folding::lower_into;
use super::layout::ClassifiedLine;
use super::word_lists::LanguageVotes;
use super::words::{Gap, words};
use super::zones::{
    ListMarks, Zone, ZonedLine, ZonedLines, for_each_header_text, for_each_left_out_text,
};
use crate::document::{Document, Kind};

/// Lines are handled in groups of this many: enough for long loops, and few enough that their
/// words stay in the cache.
const LINES_PER_GROUP: usize = 32;
/// Room for the words of a group of ordinary lines, so that the buffer seldom grows.
const WORDS_PER_GROUP: usize = 16 * LINES_PER_GROUP;
/// The opening of a text is enough to tell its language by: this many lines...
const VOTING_LINES: usize = 200;
/// ...and this many words of each.
const VOTING_WORDS: usize = 200;
/// A line with at least this many numbers, and fewer words than numbers, is a row of figures. A
/// date alone has three.
const MIN_NUMBERS_IN_FIGURES: usize = 4;

/// Fills a batch.
#[derive(Default)]
pub struct Tokeniser {
    pub batch: TokenBatch,
    /// By `spelling_key`: the word's index in the batch.
    word_numbers: HashMap<u64, u32>,
    /// By word: the last text, counted from one, in which it voted for a language.
    last_voted_in: Vec<u32>,
    /// A buffer for a word in lower case.
    lower: String,
}

/// The text whose lines are being added.
struct OpenText {
    first_line: usize,
    last_zone: Option<Zone>,
    votes: LanguageVotes,
}

/// A word that has been split off but not yet numbered.
struct RawWord<'a> {
    key: u64,
    spelling: &'a str,
    /// Where in its line it starts.
    start: u32,
    gap: Gap,
}

impl Tokeniser {
    /// Appends a document to the batch, as one text.
    pub fn add(&mut self, document: &Document) {
        let first_line = self.batch.lines.len();
        let first_passage = self.batch.passages.len();
        let mut text = OpenText { first_line, last_zone: None, votes: LanguageVotes::default() };
        let mut list_marks = ListMarks::default();
        // These come after all the lines, whose passage goes on from one section into the next.
        let mut left_out = Vec::new();
        self.reserve_for(&document.text);
        for lines in ZonedLines::by_section(document) {
            self.add_lines(&lines, &mut text);
            for_each_left_out_text(&lines, |text, zone| left_out.push((text.to_owned(), zone)));
            list_marks = lines.marks;
        }
        for_each_header_text(document, |text, zone| self.add_passage(text, zone));
        for (text, zone) in left_out {
            self.add_passage(&text, zone);
        }

        self.batch.texts.push(TokenisedText {
            start: first_line as u32,
            end: self.batch.lines.len() as u32,
            passages_start: first_passage as u32,
            passages_end: self.batch.passages.len() as u32,
            is_message: u32::from(document.kind == Kind::Message),
            list_marks,
            votes: text.votes,
        });
    }

    /// Growing a large array takes twice its memory for a moment, whereas room that is never used
    /// takes none. So room is made for words and lines that are shorter than those of ordinary texts.
    fn reserve_for(&mut self, text: &str) {
        self.batch.tokens.reserve(text.len() / 3);
        self.batch.lines.reserve(text.len() / 16);
    }

    fn add_lines(&mut self, lines: &ZonedLines, text: &mut OpenText) {
        let mut raw_words = Vec::with_capacity(WORDS_PER_GROUP);
        let mut line_ends = Vec::with_capacity(LINES_PER_GROUP);

        // Splitting, numbering and summing up are separate loops. The last two wait for memory,
        // and a processor overlaps such waits only where it can predict the branches.
        for group in lines.all().chunks(LINES_PER_GROUP) {
            raw_words.clear();
            line_ends.clear();
            for ZonedLine { line, .. } in group {
                split_line(line.text, &mut raw_words);
                line_ends.push(raw_words.len());
            }

            let first_token = self.batch.tokens.len();
            self.add_tokens(&raw_words);

            let mut start = 0;
            for (&ZonedLine { line, zone }, &end) in group.iter().zip(&line_ends) {
                if start == end {
                    continue;
                }
                let tokens = first_token + start..first_token + end;
                let line_words = &raw_words[start..end];
                mark_addresses(line.text, line_words, &mut self.batch.tokens[tokens.clone()]);
                let line_number = self.batch.lines.len() - text.first_line;
                if line.role.is_own_words() && line_number < VOTING_LINES {
                    self.vote(tokens.clone(), &mut text.votes);
                }
                self.add_to_passage(tokens.clone(), zone, text.last_zone == Some(zone));
                text.last_zone = Some(zone);
                self.add_line(&line, tokens);
                start = end;
            }
        }
    }

    #[inline]
    fn add_tokens(&mut self, raw_words: &[RawWord]) {
        for word in raw_words {
            let number = match self.word_numbers.get(&word.key) {
                Some(&number) => number,
                None => self.add_word(word),
            };
            self.batch.tokens.push(WordToken::new(number, word.gap));
        }
    }

    /// Adds a text that only searches see.
    fn add_passage(&mut self, text: &str, zone: Zone) {
        let mut raw_words = Vec::new();
        split_line(text, &mut raw_words);
        let start = self.batch.tokens.len();
        self.add_tokens(&raw_words);
        self.add_to_passage(start..self.batch.tokens.len(), zone, false);
    }

    /// Makes tokens that are already in the batch a passage, or the end of the last one.
    #[inline]
    fn add_to_passage(&mut self, tokens: Range<usize>, zone: Zone, continues_last: bool) {
        let (start, end) = (tokens.start as u32, tokens.end as u32);
        if continues_last && let Some(last) = self.batch.passages.last_mut() {
            last.end = end;
        } else if start < end {
            self.batch.passages.push(Passage { start, end, zone: zone as u32 });
        }
    }

    /// Adds a spelling that the batch has not seen, and returns its number.
    #[cold]
    fn add_word(&mut self, word: &RawWord) -> u32 {
        let number = self.batch.words.len() as u32;
        self.word_numbers.insert(word.key, number);
        self.lower.clear();
        lower_into(word.spelling, &mut self.lower);
        self.batch.words.push(Word::new(word.spelling, &self.lower));
        self.batch.spellings.push_str(word.spelling);
        self.batch.spelling_ends.push(self.batch.spellings.len() as u32);
        self.last_voted_in.push(0);
        number
    }

    /// Lets the function words among some tokens vote for their languages, each once in a text.
    #[inline]
    fn vote(&mut self, tokens: Range<usize>, votes: &mut LanguageVotes) {
        let this_text = self.batch.texts.len() as u32 + 1;
        for token in self.batch.tokens[tokens].iter().take(VOTING_WORDS) {
            let word = self.batch.words[token.word()];
            if token.in_address() || word.lists.is_empty() || !word.is_term_shaped() {
                continue;
            }
            let last_voted_in = &mut self.last_voted_in[token.word()];
            if *last_voted_in != this_text {
                *last_voted_in = this_text;
                votes.add(word.lists);
            }
        }
    }

    /// Appends a line whose tokens are already in the batch.
    #[inline]
    fn add_line(&mut self, line: &ClassifiedLine, tokens: Range<usize>) {
        let mut hash = 0u64;
        let mut hashed_words = 0usize;
        let mut numbers = 0usize;
        // Which words are hashed cannot be predicted, so this loop has no branches. Indexes store
        // these hashes, so the mixing must never change.
        for token in &self.batch.tokens[tokens.clone()] {
            let word = self.batch.words[token.word()];
            let is_hashed = !token.in_address() & !word.is_number();
            let mixed = (hash.rotate_left(23) ^ word.hash).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            hash = std::hint::select_unpredictable(is_hashed, mixed, hash);
            hashed_words += usize::from(is_hashed);
            numbers += usize::from(word.is_number());
        }
        let mut flags = 0;
        if numbers >= MIN_NUMBERS_IN_FIGURES && numbers > hashed_words {
            flags |= TokenisedLine::FIGURES;
        }
        if line.has_quote_marks {
            flags |= TokenisedLine::QUOTE_MARKS;
        }
        self.batch.lines.push(TokenisedLine {
            start: tokens.start as u32,
            end: tokens.end as u32,
            hash: (hash >> 32) as u32,
            words: u8::try_from(hashed_words).unwrap_or(u8::MAX),
            role: line.role as u8,
            at_foot: u8::from(line.at_foot),
            flags,
        });
    }
}

#[inline]
fn split_line<'a>(line: &'a str, out: &mut Vec<RawWord<'a>>) {
    for (range, gap) in words(line) {
        out.push(RawWord {
            spelling: &line[range.clone()],
            start: range.start as u32,
            key: spelling_key(line, range),
            gap,
        });
    }
}

/// A number that stands for a spelling. Most spellings fit in eight bytes and are their own key.
#[inline]
fn spelling_key(line: &str, word: Range<usize>) -> u64 {
    let length = word.len();
    let bytes = &line.as_bytes()[word.start..];
    if length > 8 {
        // UTF-8 has no byte from 0xF8 up, so this cannot be the key of a short spelling.
        return xxh3_64(&bytes[..length]) | 0xF8;
    }
    // Eight bytes are loaded at once, from further back if the line ends too soon.
    let first = word.start.min(line.len().saturating_sub(8));
    match line.as_bytes()[first..].first_chunk() {
        Some(&chunk) => {
            let from_word = u64::from_le_bytes(chunk) >> (8 * (word.start - first));
            from_word & (u64::MAX >> (64 - 8 * length))
        }
        None => bytes[..length].iter().rev().fold(0, |key, &byte| (key << 8) | u64::from(byte)),
    }
}

/// Marks the tokens of a line that are part of a URL or a mail address.
#[inline]
fn mark_addresses(line: &str, words: &[RawWord], tokens: &mut [WordToken]) {
    if !may_have_address(line, words) {
        return;
    }
    let first_word_from = |byte| words.partition_point(|word| (word.start as usize) < byte);
    find_addresses(line, |address| {
        for token in &mut tokens[first_word_from(address.start)..first_word_from(address.end)] {
            token.set_in_address();
        }
    });
}

/// A quick test that rules out most lines, even of program code, which is full of dots.
#[inline]
fn may_have_address(line: &str, words: &[RawWord]) -> bool {
    let has = |byte: u8| memchr::memchr(byte, line.as_bytes()).is_some();
    let is_sign = |word: &RawWord| word.spelling == "at" || word.spelling.ends_with("ww");
    let has_dot = words.iter().fold(false, |found, word| found | (word.gap == Gap::Dot));
    has(b'@') || (has_dot && (has(b'/') || words.iter().any(is_sign)))
}
