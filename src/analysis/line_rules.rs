//! How the words of a line are counted: for how much, and in which language.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::batch::{TokenBatch, TokenisedLine, TokenisedText, WordToken, word_hash};
use super::boilerplate::Recurrence;
use super::language::Language;
use super::layout::LineRole;
use super::word_lists::{LanguageVotes, WordLists};
use crate::vector::Entry;

/// A word of the title counts twice, since the author chose it to sum up the text.
const TITLE_QUARTERS: u32 = 2 * Entry::ONCE;
/// A title that many messages share but for its numbers says little, and must not name a cluster.
const TEMPLATE_TITLE_QUARTERS: u32 = 1;
/// Beside a text of the author's own, a quoted word counts only a little.
const QUOTE_QUARTERS: u32 = 1;
/// A sentence such as "Please print the attached and put it on my calendar" only passes the quoted
/// text on, which then counts in full.
const MAX_COVER_NOTE_TERMS: usize = 6;
/// A line may be in another language than its text if it has this many more function words of
/// other languages than of the text's. One or two could be names or abbreviations.
const MIN_FOREIGN_WORDS: i32 = 3;

/// The words that make a stamp such as "Privileged and confidential"...
const SECRECY_WORDS: [&str; 6] =
    ["confidential", "vertraulich", "confidentiel", "confidencial", "riservato", "vertrouwelijk"];
/// ...and those that go with them.
const OTHER_STAMP_WORDS: [&str; 16] = [
    "and",
    "attorney",
    "atty",
    "client",
    "communication",
    "communications",
    "highly",
    "personal",
    "private",
    "privilege",
    "privileged",
    "product",
    "proprietary",
    "streng",
    "strictly",
    "work",
];

/// Whether a line is a stamp of secrecy, or is a title with one in it. A company may stamp mail on
/// any topic.
#[inline]
pub fn has_stamp(batch: &TokenBatch, tokens: &[WordToken], is_title: bool) -> bool {
    static SECRECY: LazyLock<[u64; 6]> = LazyLock::new(|| SECRECY_WORDS.map(word_hash));
    let mut hashes = tokens.iter().map(|token| batch.words[token.word()].hash);
    (is_title || hashes.clone().all(is_stamp_word)) && hashes.any(|hash| SECRECY.contains(&hash))
}

#[inline]
pub fn is_stamp_word(hash: u64) -> bool {
    static HASHES: LazyLock<HashSet<u64>> = LazyLock::new(|| {
        SECRECY_WORDS.into_iter().chain(OTHER_STAMP_WORDS).map(word_hash).collect()
    });
    HASHES.contains(&hash)
}

/// What each word of a line of the author's own counts for, or `None` if the line is not theirs or
/// carries no topic.
#[inline]
pub fn quarters_per_word(
    line: TokenisedLine,
    recurrence: Option<Recurrence>,
    text: TokenisedText,
) -> Option<u32> {
    match line.role() {
        LineRole::Title if recurrence == Some(Recurrence::Template) => {
            Some(TEMPLATE_TITLE_QUARTERS)
        }
        LineRole::Title => Some(TITLE_QUARTERS),
        LineRole::Body if carries_topic(line, recurrence, text) => Some(Entry::ONCE),
        LineRole::Body
        | LineRole::Quote
        | LineRole::Tag
        | LineRole::Frame
        | LineRole::QuotedFrame
        | LineRole::Name
        | LineRole::Label
        | LineRole::DigestHeader
        | LineRole::Blob
        | LineRole::Blank => None,
    }
}

/// What each quoted word counts for, given how many different terms the author's own text has.
/// `follows_others` is whether the text has earlier messages in its thread to take its topic from.
pub fn quarters_per_quoted_word(own_terms: usize, follows_others: bool) -> Option<u32> {
    if own_terms == 0 {
        Some(Entry::ONCE)
    } else if follows_others {
        None
    } else if own_terms <= MAX_COVER_NOTE_TERMS {
        Some(Entry::ONCE)
    } else {
        Some(QUOTE_QUARTERS)
    }
}

/// Whether a line of content, the author's or quoted, is neither boilerplate nor pasted figures.
#[inline]
pub fn carries_topic(
    line: TokenisedLine,
    recurrence: Option<Recurrence>,
    text: TokenisedText,
) -> bool {
    if line.is_figures() && text.is_message() {
        return false;
    }
    match recurrence {
        None => true,
        Some(Recurrence::Common) => !line.at_foot(),
        Some(Recurrence::Template | Recurrence::Footer) => false,
    }
}

/// The language of a line, which is that of its text unless it is plainly another.
#[inline]
pub fn line_language(
    batch: &TokenBatch,
    tokens: &[WordToken],
    text_language: Language,
) -> Language {
    let words = tokens.iter().map(|token| batch.words[token.word()]);
    let words = words.filter(|word| word.is_term_shaped());

    // Nearly all lines stop at this count, which is much cheaper than a vote.
    let native_list = WordLists::of(text_language);
    let mut listed = 0;
    let mut native = 0;
    for word in words.clone() {
        listed += i32::from(!word.lists.is_empty());
        native += i32::from(word.lists.intersects(native_list));
    }
    let foreign = listed - native;
    if foreign - native < MIN_FOREIGN_WORDS {
        return text_language;
    }

    let mut votes = LanguageVotes::default();
    // A language's votes are kept in a byte.
    for word in words.take(usize::from(u8::MAX)) {
        votes.add(word.lists);
    }
    votes.winner(text_language)
}
