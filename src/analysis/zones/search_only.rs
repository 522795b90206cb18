//! The texts that a search finds besides a document's lines. No term comes from them.

use super::{Zone, ZonedLine, ZonedLines};
use crate::analysis::words::is_hyphen;
use crate::document::{Document, Kind};

/// The headers that say whom a message went to. The others are mostly written by programs, and are
/// searched only by name.
const RECIPIENT_HEADERS: [&str; 4] = ["to", "cc", "bcc", "newsgroups"];

/// This many lines of encoded data in a row are a file or a digital signature, in which nobody looks
/// for words. Fewer may be a key or a token.
const MIN_ENCODED_LINES: usize = 4;
/// Only the last line of encoded data is shorter than this.
const MIN_ENCODED_BYTES: usize = 60;
/// Two in five characters of base64 are capitals. In paths and long names, far fewer are.
const CAPITAL_ONE_IN: usize = 4;

/// A word that is broken at a line's end is indexed whole with this many words on either side, so
/// that phrases of up to one word more always find it.
const CONTEXT_WORDS: usize = 3;

/// Visits the names and values that stand above a document's text, each with its zone.
pub fn for_each_header_text(document: &Document, mut visit: impl FnMut(&str, Zone)) {
    for text in document.author.iter().chain(&document.attachments) {
        visit(text, Zone::Header);
    }
    for (name, value) in &document.fields {
        let names_recipients = RECIPIENT_HEADERS.iter().any(|own| own.eq_ignore_ascii_case(name));
        if document.kind != Kind::Message || names_recipients {
            visit(value, Zone::Header);
        }
    }
}

/// Visits what the lines of a section leave out, and the words that are broken between them.
pub fn for_each_left_out_text(lines: &ZonedLines, mut visit: impl FnMut(&str, Zone)) {
    let text = lines.section;
    let mut covered = 0;
    for ZonedLine { line, .. } in lines.of_text() {
        let start = line.text.as_ptr().addr() - text.as_ptr().addr();
        visit_left_out(&text[covered..start], &mut visit);
        covered = start + line.text.len();
    }
    visit_left_out(&text[covered..], &mut visit);

    for [above, below] in lines.of_text().array_windows() {
        if let Some(mended) = mend(above.line.text, below.line.text) {
            visit(&mended, above.zone);
        }
    }
}

/// What stands between two lines: names before quote marks, and lines that may be encoded data.
#[inline]
fn visit_left_out(between: &str, visit: &mut impl FnMut(&str, Zone)) {
    if between.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric()) {
        return;
    }
    let is_data = between.lines().filter(|line| looks_encoded(line)).count() >= MIN_ENCODED_LINES;
    for line in between.lines() {
        if !(is_data && looks_encoded(line)) {
            visit(line, if line.contains('>') { Zone::Quote } else { Zone::Body });
        }
    }
}

fn looks_encoded(line: &str) -> bool {
    let capitals = line.bytes().filter(u8::is_ascii_uppercase).count();
    // Uuencoding has no lower case.
    let has_lower_case = line.bytes().any(|byte| byte.is_ascii_lowercase());
    line.len() >= MIN_ENCODED_BYTES && (capitals * CAPITAL_ONE_IN >= line.len() || !has_lower_case)
}

/// The end of one line joined to the start of the next, if a hyphen breaks a word between them. The
/// two halves stay words as well, since the hyphen may be that of `well-known`.
#[inline]
fn mend(above: &str, below: &str) -> Option<String> {
    let above = above.strip_suffix(is_hyphen)?;
    if above.ends_with(|last: char| last.is_ascii() && !last.is_ascii_alphabetic())
        || !below.starts_with(char::is_alphabetic)
    {
        return None;
    }
    let start = above.rmatch_indices(' ').nth(CONTEXT_WORDS).map_or(0, |(space, _)| space);
    let end = below.match_indices(' ').nth(CONTEXT_WORDS).map_or(below.len(), |(space, _)| space);
    Some([&above[start..], &below[..end]].concat())
}
