//! Plain text and Markdown files.

use crate::document::{Document, Kind};
use crate::ingest::Parsed;
use crate::ingest::text::{charset, date};

/// A text file as a document.
pub fn parse(content: &str) -> Parsed {
    let mut parsed = Parsed::from(titled(None, content));
    let text = &parsed.document.text;
    if !text.contains("\n\n") && text.lines().nth(1000).is_some() {
        parsed.notes.push(
            "a long list of lines was read as one document; --lines makes a document of each"
                .to_owned(),
        );
    }
    parsed
}

/// A text as a document. Without a `title`, its front matter or its first line may give one.
pub fn titled(title: Option<String>, content: &str) -> Document {
    let mut whole = String::new();
    charset::append(&mut whole, content.trim_end_matches('\x1A'));
    let mut document = Document { kind: Kind::File, title, ..Document::default() };
    let mut body =
        take_front_matter(&whole, &mut document).unwrap_or(&whole).trim_start_matches('\n');
    if document.title.is_none()
        && let Some((title, rest)) = split_title(body)
    {
        (document.title, body) = (charset::one_line(title), rest);
    }
    charset::append(&mut document.text, body);
    document
}

/// Reads the `name: value` lines between `---` fences (or `name = value` between `+++`), and
/// returns what follows them.
fn take_front_matter<'a>(text: &'a str, document: &mut Document) -> Option<&'a str> {
    let (fence, rest) = text.split_once('\n')?;
    let (closing, separator) = match fence.trim_end() {
        "---" => ("\n---", ':'),
        "+++" => ("\n+++", '='),
        _ => return None,
    };
    let (matter, body) = rest.split_once(closing)?;
    matter.lines().next()?.split_once(separator).filter(|(name, _)| !name.trim().contains(' '))?;
    let mut name = String::new();
    for line in matter.lines() {
        let values = if let Some(item) = line.trim_start().strip_prefix("- ") {
            item
        } else if let Some((key, value)) = line.split_once(separator) {
            name = key.trim().to_lowercase();
            value.trim()
        } else {
            continue;
        };
        let list = values.strip_prefix('[').and_then(|list| list.strip_suffix(']'));
        for value in list.map_or_else(|| vec![values], |list| list.split(',').collect()) {
            let Some(value) = charset::one_line(value.trim().trim_matches(['"', '\''])) else {
                continue;
            };
            match (name.as_str(), date::parse(&value, None)) {
                ("title", _) if document.title.is_none() => document.title = Some(value),
                ("author", _) if document.author.is_none() => document.author = Some(value),
                ("date", date @ Some(_)) => document.date = date,
                _ => document.fields.push((name.clone(), value)),
            }
        }
    }
    Some(body)
}

/// A heading, or a short line that stands apart from the text below it.
fn split_title(text: &str) -> Option<(&str, &str)> {
    let (first, rest) = text.split_once('\n')?;
    let first = first.trim();
    if first.chars().count() > 150 || !first.contains(char::is_alphanumeric) {
        return None;
    }
    if first.starts_with('#') && first.trim_start_matches('#').starts_with(' ') {
        return Some((first.trim_matches('#'), rest));
    }
    let (second, after) = rest.split_once('\n').unwrap_or((rest, ""));
    let second = second.trim();
    if second.len() >= 3 && second.bytes().all(|byte| b"=-~*".contains(&byte)) {
        return Some((first, after));
    }
    let is_sentence = first.ends_with([',', ';', ':'])
        || first.ends_with(['.', '。']) && first.split(' ').count() > 10;
    // A wrapped paragraph has lines of about one length; a headline is far shorter than its story.
    let stands_apart = second.is_empty() || second.len() > 2 * first.len() && second.len() > 100;
    (stands_apart && !is_sentence && !first.starts_with(['<', '[', '!'])).then_some((first, rest))
}
