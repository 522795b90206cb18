//! The subject as threading sees it, which must tell one conversation from another.

use crate::analysis::{Subject, is_invisible, words};

/// What mail programs put for a missing subject is short, and in brackets in any language.
const MAX_PLACEHOLDER_WORDS: usize = 4;
/// The same where a program leaves out the brackets.
const PLACEHOLDERS: [&str; 16] = [
    "no subject",
    "none",
    "untitled",
    "kein betreff",
    "ohne betreff",
    "sans objet",
    "pas de sujet",
    "sin asunto",
    "sem assunto",
    "nessun oggetto",
    "geen onderwerp",
    "inget ämne",
    "brak tematu",
    "bez předmětu",
    "без темы",
    "无 主 题",
];
/// A word with this many digits is a ticket such as `INC0012`, and not a list such as `mp3`.
const MIN_TICKET_DIGITS: usize = 4;

/// The words of a text in lower case, with a space between them. Ids are made from them.
pub fn plain_words(text: &str) -> String {
    let mut lower_case = text.to_lowercase();
    if !lower_case.is_ascii() {
        // In these hashes an invisible character parts two words, though nowhere else.
        lower_case = lower_case.replace(is_invisible, " ");
    }
    let words: Vec<&str> = words(&lower_case).map(|(range, _)| &lower_case[range]).collect();
    words.join(" ")
}

/// Whether a subject only says that there is none. `plain` is its [`plain_words`].
pub fn is_placeholder(subject: Subject, plain: &str) -> bool {
    let inside = subject.bare.strip_prefix(['(', '[', '<', '（']);
    let inside = inside.and_then(|rest| rest.strip_suffix([')', ']', '>', '）']));
    let is_bracketed = inside.is_some_and(|inside| {
        !inside.contains(['(', '[', '<'])
            && !inside.contains(|c: char| c.is_ascii_digit())
            && inside.split_whitespace().count() <= MAX_PLACEHOLDER_WORDS
    });
    is_bracketed || PLACEHOLDERS.contains(&plain)
}

/// The tags before a subject that name a ticket, as `[PROJ-101]` and `[Bug 77]` do.
pub fn ticket_tags(subject: Subject<'_>) -> impl Iterator<Item = &str> {
    let tags = subject.prefix.split('[').skip(1).filter_map(|rest| rest.split_once(']'));
    // The number in `Re[2]:` counts replies.
    let tags = tags.filter(|(_, after)| !after.starts_with(':')).map(|(tag, _)| tag);
    tags.filter(|tag| is_ticket(tag))
}

fn is_ticket(tag: &str) -> bool {
    // Some lists number every message, as in `[garden:1234]`.
    let is_message_number = tag.split_once(':').is_some_and(|(list, number)| {
        !list.contains(char::is_uppercase)
            && number.trim().bytes().all(|byte| byte.is_ascii_digit())
    });
    let is_number = |word: &str| {
        let digits = word.bytes().filter(u8::is_ascii_digit).count();
        digits == word.len() || digits >= MIN_TICKET_DIGITS
    };
    !is_message_number && words(tag).any(|(range, _)| is_number(&tag[range]))
}
