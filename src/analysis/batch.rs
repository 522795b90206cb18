//! Texts as numbered words. Each text is split once, and every later stage works on the numbers.

use std::io::{self, Read, Write};
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::language::{Lists, Votes};
use super::layout::{Laid, Role, lay_out};
use super::subject::Subject;
use super::tokens::{Gap, is_unspaced, lower_into, words};
use crate::document::{Document, Kind};

/// Longer words are neither terms nor searchable.
pub const LONGEST_WORD: usize = 128;

/// One spelling of a word.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Word {
    /// Of its lower-case form.
    pub hash: u64,
    pub lists: Lists,
    flags: u32,
}

impl Word {
    /// It has the shape of a term: not a number, a single letter or a code.
    pub const TERM: u32 = 1;
    pub const UNSPACED: u32 = 2;
    pub const CAPITALISED: u32 = 4;
    const NUMBER: u32 = 8;

    fn new(spelling: &str, lower: &str) -> Self {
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
            lists: Lists::holding(lower),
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
pub struct Token(u32);

impl Token {
    const ADDRESS: u32 = 8;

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
pub struct Line {
    start: u32,
    end: u32,
    /// Of its words without numbers and addresses, which vary from copy to copy of a template.
    pub hash: u32,
    /// How many words the hash covers.
    pub words: u8,
    role: u8,
    at_foot: u8,
    /// It is a row of pasted figures.
    figures: u8,
}

impl Line {
    pub fn role(self) -> Role {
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
pub struct Text {
    start: u32,
    end: u32,
    is_message: u32,
    pub votes: Votes,
}

impl Text {
    pub fn is_message(self) -> bool {
        self.is_message != 0
    }
}

/// Some texts, with a word list of their own so that batches can be worked on side by side.
#[derive(Debug, Default)]
pub struct Batch {
    pub words: Vec<Word>,
    pub texts: Vec<Text>,
    spellings: String,
    spelling_ends: Vec<u32>,
    lines: Vec<Line>,
    tokens: Vec<Token>,
}

impl Batch {
    pub fn spelling(&self, word: usize) -> &str {
        let start = word.checked_sub(1).map_or(0, |previous| self.spelling_ends[previous]);
        &self.spellings[start as usize..self.spelling_ends[word] as usize]
    }

    pub fn lines(&self, text: Text) -> &[Line] {
        &self.lines[text.start as usize..text.end as usize]
    }

    #[inline]
    pub fn tokens(&self, line: Line) -> &[Token] {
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

/// Fills a batch.
#[derive(Default)]
pub struct Tokeniser {
    pub batch: Batch,
    /// Most words fit in a machine word, which is much quicker to look up than a string.
    short: HashMap<u64, u32>,
    long: HashMap<Box<str>, u32>,
    /// By word: the last text in which it voted for a language.
    voted: Vec<u32>,
    lower: String,
    starts: Vec<usize>,
}

impl Tokeniser {
    pub fn add(&mut self, document: &Document) {
        let subject = Subject::of(document);
        let is_reply = subject.is_reply || !document.references.is_empty();
        let mut lines = Vec::new();
        lay_out(&document.text, document.kind, is_reply, &mut lines);
        let title = [(subject.prefix, Role::Tag), (subject.bare, Role::Title)]
            .map(|(text, role)| Laid { text, role, at_foot: false });

        let start = self.batch.lines.len() as u32;
        let mut votes = Votes::default();
        for line in title.iter().chain(&lines) {
            if !matches!(line.role, Role::Blank | Role::Blob) {
                self.add_line(line, &mut votes);
            }
        }
        let (end, is_message) = (self.batch.lines.len() as u32, document.kind == Kind::Message);
        self.batch.texts.push(Text { start, end, is_message: is_message.into(), votes });
    }

    fn add_line(&mut self, line: &Laid, votes: &mut Votes) {
        let start = self.batch.tokens.len();
        let mut dotted = false;
        self.starts.clear();
        for (range, gap) in words(line.text) {
            dotted |= gap == Gap::Dot;
            self.starts.push(range.start);
            let word = self.number(line.text, range);
            self.batch.tokens.push(Token(word << 4 | gap as u32));
        }
        let tokens = &mut self.batch.tokens[start..];
        if tokens.is_empty() {
            return;
        }
        if dotted || line.text.contains('@') {
            mark_addresses(line.text, &self.starts, tokens);
        }

        let may_vote = matches!(line.role, Role::Title | Role::Body);
        let text = self.batch.texts.len() as u32 + 1;
        let (mut hash, mut words, mut numbers) = (0u64, 0usize, 0);
        for token in tokens.iter().filter(|token| !token.in_address()) {
            let word = self.batch.words[token.word()];
            if word.is(Word::NUMBER) {
                numbers += 1;
                continue;
            }
            hash = (hash.rotate_left(23) ^ word.hash).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            words += 1;
            let votable = may_vote && word.lists != Lists::default() && word.is(Word::TERM);
            if votable && std::mem::replace(&mut self.voted[token.word()], text) != text {
                votes.add(word.lists);
            }
        }
        self.batch.lines.push(Line {
            start: start as u32,
            end: self.batch.tokens.len() as u32,
            hash: (hash >> 32) as u32,
            words: words.min(255) as u8,
            role: line.role as u8,
            at_foot: line.at_foot.into(),
            figures: (numbers >= 4 && numbers > words).into(),
        });
    }

    #[inline]
    fn number(&mut self, text: &str, range: Range<usize>) -> u32 {
        let (bytes, length) = (&text.as_bytes()[range.start..], range.len());
        let packed = (length <= 8).then(|| match bytes.first_chunk() {
            Some(&chunk) => u64::from_le_bytes(chunk) & (u64::MAX >> (64 - 8 * length)),
            None => bytes[..length].iter().rev().fold(0, |packed, &b| packed << 8 | u64::from(b)),
        });
        let known = match packed {
            Some(packed) => self.short.get(&packed),
            None => self.long.get(&text[range.clone()]),
        };
        known.copied().unwrap_or_else(|| self.new_word(&text[range], packed))
    }

    #[cold]
    fn new_word(&mut self, spelling: &str, packed: Option<u64>) -> u32 {
        let number = self.batch.words.len() as u32;
        match packed {
            Some(packed) => self.short.insert(packed, number),
            None => self.long.insert(spelling.into(), number),
        };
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
fn mark_addresses(line: &str, starts: &[usize], tokens: &mut [Token]) {
    let mut mark = |span: Range<usize>| {
        let [first, end] = [span.start, span.end].map(|at| starts.partition_point(|&s| s < at));
        tokens[first..end].iter_mut().for_each(|token| token.0 |= Token::ADDRESS);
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
