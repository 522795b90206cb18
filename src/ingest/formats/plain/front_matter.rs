//! The block of metadata at the top of a Markdown file: `name: value` lines between `---` fences,
//! or `name = value` lines between `+++` fences.

use crate::document::Document;
use crate::ingest::text::{date, tidy};

/// Reads any front matter into `document`, and returns the rest of the text.
pub fn read<'a>(text: &'a str, document: &mut Document) -> &'a str {
    let Some(matter) = FrontMatter::find(text) else { return text };
    let mut name = String::new();
    for line in matter.block.lines() {
        if let Some(item) = line.trim_start().strip_prefix("- ") {
            // An item of a list belongs to the name above it.
            add_values(&name, item, document);
        } else if let Some((key, value)) = line.split_once(matter.separator) {
            name = key.trim().to_lowercase();
            add_values(&name, value.trim(), document);
        }
    }
    matter.body
}

struct FrontMatter<'a> {
    /// The lines between the fences.
    block: &'a str,
    separator: char,
    /// The text after them.
    body: &'a str,
}

impl<'a> FrontMatter<'a> {
    fn find(text: &'a str) -> Option<Self> {
        let (first_line, rest) = text.split_once('\n')?;
        let (closing_fence, separator) = match first_line.trim_end() {
            "---" => ("\n---", ':'),
            "+++" => ("\n+++", '='),
            _ => return None,
        };
        let (block, body) = rest.split_once(closing_fence)?;
        // Prose between two horizontal rules does not start with a one-word name.
        let (first_name, _) = block.lines().next()?.split_once(separator)?;
        if first_name.trim().contains(' ') {
            return None;
        }
        Some(Self { block, separator, body })
    }
}

/// Adds one value, or each item of `[a, b]`.
fn add_values(name: &str, written: &str, document: &mut Document) {
    match written.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(list) => {
            for item in list.split(',') {
                add_value(name, item, document);
            }
        }
        None => add_value(name, written, document),
    }
}

fn add_value(name: &str, written: &str, document: &mut Document) {
    let Some(value) = tidy::one_line(written.trim().trim_matches(['"', '\''])) else { return };
    if name == "title" && document.title.is_none() {
        document.title = Some(value);
    } else if name == "author" && document.author.is_none() {
        document.author = Some(value);
    } else if name == "date"
        && let Some(date) = date::parse(&value, None)
    {
        document.date = Some(date);
    } else {
        document.fields.push((name.to_owned(), value));
    }
}
