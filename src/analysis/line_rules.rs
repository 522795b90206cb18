//! How the words of a line are counted: for how much, and in which language.

use super::batch::{TokenBatch, TokenisedLine, TokenisedText, WordToken};
use super::boilerplate::Recurrence;
use super::language::Language;
use super::layout::LineRole;
use super::word_lists::{LanguageVotes, WordLists};
use crate::vector::Entry;

/// A word of the title counts twice, since the author chose it to sum up the text.
const TITLE_QUARTERS: u32 = 2 * Entry::ONCE;
/// A title that many messages share but for its numbers says little, and must not name a cluster.
const TEMPLATE_TITLE_QUARTERS: u32 = 1;
/// A quoted word counts a little in a reply that has no thread to take its topic from.
const QUOTE_QUARTERS: u32 = 1;
/// A line may be in another language than its text if it has this many more function words of
/// other languages than of the text's. One or two could be names or abbreviations.
const MIN_FOREIGN_WORDS: i32 = 3;

/// What each word of a line counts for, or `None` if the line carries no topic.
#[inline]
pub fn quarters_per_word(
    line: TokenisedLine,
    recurrence: Option<Recurrence>,
    text: TokenisedText,
    has_thread: bool,
) -> Option<u32> {
    let is_pasted_figures = line.is_figures() && text.is_message();
    match line.role() {
        LineRole::Title if recurrence == Some(Recurrence::Template) => {
            Some(TEMPLATE_TITLE_QUARTERS)
        }
        LineRole::Title => Some(TITLE_QUARTERS),
        LineRole::Body | LineRole::Quote if is_pasted_figures => None,
        LineRole::Body => match recurrence {
            None => Some(Entry::ONCE),
            Some(Recurrence::Common) if !line.at_foot() => Some(Entry::ONCE),
            Some(Recurrence::Common | Recurrence::Template | Recurrence::Footer) => None,
        },
        LineRole::Quote if recurrence.is_none() && !has_thread => Some(QUOTE_QUARTERS),
        LineRole::Quote
        | LineRole::Tag
        | LineRole::Frame
        | LineRole::QuotedFrame
        | LineRole::Blob
        | LineRole::Blank => None,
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
