//! What is left of markup in the text of a message: tags, entities, and the marks that stand for
//! images and attachments.

use std::ops::Range;

/// No tag or file name in a line is longer, which bounds the search for its end.
const MAX_MARKUP_BYTES: usize = 300;
/// `&hellip;` and `&#x2026;` are among the longest entities in use.
const MAX_ENTITY_BYTES: usize = 8;
/// How mail programs start the mark for an image, in lower case.
const IMAGE_MARKS: [&str; 5] = ["[image]", "[image:", "[img]", "[img:", "[cid:"];
/// How Lotus Notes starts the mark for an attachment.
const ATTACHMENT_MARKS: [&str; 3] = ["(See attached file:", "(Embedded image", "(Siehe angehängte"];

/// Where the first piece of markup stands in a line.
#[inline]
pub fn find_markup(line: &str) -> Option<Range<usize>> {
    memchr::memchr3_iter(b'<', b'[', b'&', line.as_bytes()).find_map(|start| {
        let rest = &line.as_bytes()[start..line.len().min(start + MAX_MARKUP_BYTES)];
        let length = match rest[0] {
            b'<' => tag_length(rest),
            b'[' => image_length(rest),
            _ => entity_length(rest),
        };
        Some(start..start + length?)
    })
}

/// Whether a line only names an attachment, as `- Plan.doc` does.
pub fn is_attachment_mark(line: &str) -> bool {
    if let Some(name) = line.strip_prefix("- ") {
        let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
        // A list item may end in a name such as "read.csv", but starts in lower case or is longer.
        let is_prose =
            stem.split(' ').filter(|word| word.starts_with(char::is_lowercase)).count() > 2;
        return !is_prose && is_extension(extension.as_bytes());
    }
    line.starts_with('(') && ATTACHMENT_MARKS.iter().any(|mark| line.starts_with(mark))
}

fn is_extension(text: &[u8]) -> bool {
    (3..=4).contains(&text.len()) && text.iter().all(u8::is_ascii_alphabetic)
}

/// A closing tag, a tag with attributes, or Outlook's `<<Plan.doc>>`. A bare `<div>` may be what
/// the message is about.
fn tag_length(text: &[u8]) -> Option<usize> {
    let is_candidate =
        text.get(1).is_some_and(|byte| byte.is_ascii_alphabetic() || b"/<".contains(byte));
    if !is_candidate {
        return None;
    }
    let end = memchr::memchr(b'>', text)?;
    let is_markup = match &text[1..end] {
        [b'/', name @ ..] => name.iter().all(u8::is_ascii_alphanumeric),
        [b'<', name @ ..] => {
            let extension = name.trim_ascii_end().rsplit(|&byte| byte == b'.').next()?;
            name.contains(&b'.') && is_extension(extension) && text.get(end + 1) == Some(&b'>')
        }
        inside => {
            let mut parts = inside.split(|&byte| byte == b' ');
            parts.next()?.iter().all(u8::is_ascii_alphanumeric) && parts.next()?.contains(&b'=')
        }
    };
    if is_markup { Some(end + 1) } else { None }
}

fn image_length(text: &[u8]) -> Option<usize> {
    let starts_with = |mark: &&str| {
        text.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark.as_bytes()))
    };
    if !IMAGE_MARKS.iter().any(starts_with) {
        return None;
    }
    Some(memchr::memchr(b']', text)? + 1)
}

fn entity_length(text: &[u8]) -> Option<usize> {
    let end = text.iter().take(MAX_ENTITY_BYTES).position(|&byte| byte == b';')?;
    let name = &text[1..end];
    // "R&D;" is no entity.
    let is_entity =
        name.len() >= 2 && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'#');
    if is_entity { Some(end + 1) } else { None }
}
