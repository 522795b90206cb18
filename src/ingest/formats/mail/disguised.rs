//! What hides in a part that calls itself plain text: HTML, Eudora's wrappers and PGP's armour.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{encodings, enriched};
use crate::ingest::formats::html::first_element;
use crate::ingest::text::html::{self, starts_with_ignoring_case};

static PGP_START: LazyLock<Finder> = LazyLock::new(|| Finder::new("-----BEGIN PGP MESSAGE-----"));
const PGP_END: &str = "-----END PGP MESSAGE-----";

/// The elements that open a whole page. HTML's DOCTYPE counts as `html`.
const PAGE_ELEMENTS: [&[u8]; 3] = [b"html", b"head", b"body"];

/// Eudora keeps one form of a message, decoded, and marks what it is with one of these tags.
const EUDORA_TAGS: [&str; 4] = ["x-charset", "x-html", "x-flowed", "x-rich"];

/// The text that the sender's program meant to show, unless that is the text as it is.
pub fn readable(text: &str) -> Option<String> {
    let mut content = text.trim_start();
    if !content.starts_with('<') {
        return None;
    }
    // Eudora writes lines such as "Attachment Converted" after its tags.
    let mut tail = String::new();
    let mut wrapper = None;
    for tag in EUDORA_TAGS {
        if let Some((inner, after)) = within_tag(content, tag) {
            content = inner.trim_start();
            tail.insert_str(0, after);
            wrapper = Some(tag);
        }
    }
    let shown = match wrapper {
        Some("x-html") => html::to_text(content),
        Some("x-flowed") => encodings::unflow(content, false),
        Some("x-rich") => enriched::to_text(content),
        _ if is_html(content) => {
            // A list's footer may follow the page.
            let (page, after) = split_at_end_tag(content, "html");
            tail.insert_str(0, after);
            html::to_text(page)
        }
        Some(_) => content.to_owned(),
        None => return None,
    };
    Some(format!("{}\n\n{}", shown.trim_end(), tail.trim_start()))
}

/// A fragment counts only if it also ends with an end tag or a break, since a question may open with
/// a snippet.
fn is_html(text: &str) -> bool {
    let Some(first) = first_element(text.as_bytes()) else { return false };
    let last_tag = text.rsplit('<').next().unwrap_or_default().trim_end();
    let closes = last_tag.starts_with('/') || starts_with_ignoring_case(last_tag.as_bytes(), "br");
    let is_fragment = closes && last_tag.ends_with('>') && html::has_markup(text);
    PAGE_ELEMENTS.contains(&first.as_slice()) || is_fragment
}

/// If the text starts with this tag, what is within it and what follows.
fn within_tag<'a>(text: &'a str, tag: &str) -> Option<(&'a str, &'a str)> {
    if !starts_with_ignoring_case(text.strip_prefix('<')?.as_bytes(), tag) {
        return None;
    }
    Some(split_at_end_tag(text.split_once('>')?.1, tag))
}

fn split_at_end_tag<'a>(text: &'a str, tag: &str) -> (&'a str, &'a str) {
    let end_tag = format!("</{tag}>");
    match text.to_ascii_lowercase().rfind(&end_tag) {
        Some(at) => (&text[..at], &text[at + end_tag.len()..]),
        None => (text, ""),
    }
}

/// The text without the blocks that PGP has encrypted, if it has any. A quoted one is not its own.
pub fn without_encrypted(text: &str) -> Option<String> {
    let mut rest = String::new();
    let mut copied_to = 0;
    let mut searched_to = 0;
    for at in PGP_START.find_iter(text.as_bytes()) {
        let starts_line = at == 0 || text[..at].ends_with('\n');
        if at < searched_to || !starts_line {
            continue;
        }
        let Some(length) = text[at..].find(PGP_END) else { break };
        searched_to = at + length + PGP_END.len();
        if text[at..at + length].lines().skip(1).all(is_armour) {
            rest.push_str(&text[copied_to..at]);
            copied_to = searched_to;
        }
    }
    if copied_to == 0 { None } else { Some(rest + &text[copied_to..]) }
}

/// Whether a file is one that PGP has encrypted, with or without its armour.
pub fn is_encrypted_file(bytes: &[u8]) -> bool {
    // Its first packet holds the key, locked with the reader's own or with a password.
    let opens_with_key = matches!(bytes.first(), Some(0x84 | 0x85 | 0x8C | 0xC1 | 0xC3));
    opens_with_key || PGP_START.find(bytes.trim_ascii_start()) == Some(0)
}

/// Whether a line is a header or base64, and not the prose of someone who explains PGP.
fn is_armour(line: &str) -> bool {
    line.contains(": ") || !line.trim().contains(' ')
}
