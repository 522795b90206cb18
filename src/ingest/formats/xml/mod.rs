//! XML and SGML: whether a file is one document or many, and where each begins and ends.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

mod fields;

use self::fields::{self as xml_fields, is_division, is_paragraph};
use super::records::{Cut, Fields, Finding, Head, Layout, Schema};
use crate::document::Kind;
use crate::ingest::format::Source;
use crate::ingest::text::charset;
use crate::ingest::text::markup::{self, Element, Token};
use crate::ingest::{Options, Parsed};

/// Root elements, and the records that they are known to hold.
const CONTAINERS: [(&str, &str); 5] = [
    ("rss", "item"),
    ("rdf", "item"),
    ("feed", "entry"),
    ("oai-pmh", "record"),
    ("mediawiki", "page"),
];

struct Xml {
    /// The name of the element that is a record.
    record: String,
    /// Whether records hold elements of their own name. If not, one that is left open ends at the next.
    nests: bool,
}

pub fn recognise(head: &Head) -> Result<Option<Finding>> {
    let content = head.content();
    let is_named = matches!(head.extension, "xml" | "sgm" | "sgml" | "rss" | "atom" | "rdf")
        || content.starts_with(b"<?xml");
    if !content.starts_with(b"<") || matches!(head.extension, "md" | "markdown") {
        return Ok(None);
    }
    if !is_named && !closes_first_tags(content) {
        return Ok(None);
    }
    let text = charset::decode(content, Some(head.encoding));
    let whole = Element::parse(&text)?;
    let Some(root) = whole.children().next() else { return Ok(None) };
    let wanted = head
        .options
        .record
        .as_ref()
        .and_then(|name| name.rsplit(':').next())
        .map(str::to_lowercase);
    let known = CONTAINERS
        .iter()
        .find(|known| known.0 == root.name && (root.name != "rdf" || root.find("item").is_some()));
    let Some(record) =
        wanted.or_else(|| known.map(|known| known.1.to_owned())).or_else(|| record_name(&whole))
    else {
        return Ok(Some(Finding::WholeXml));
    };
    let first = whole.find(&record);
    ensure!(first.is_some() || !head.is_whole, "holds no <{record}> element");
    let nests = first.is_some_and(|first| first.find(&record).is_some());
    let feed = root
        .children()
        .find(|child| child.name == "channel")
        .or(Some(root).filter(|root| root.name == "feed"));
    let title = feed
        .and_then(|feed| feed.children().find(|child| child.name == "title"))
        .and_then(|title| charset::one_line(&title.text()));
    let note = format!("a document for each <{record}>");
    Ok(Some(head.study(Xml { record, nests }, head.start, |many| {
        many.notes.push(note);
        many.source = title.map_or(Source::File, Source::Named);
    })))
}

/// A chat log or a note may open with an angle bracket too, but it does not close its first tags.
fn closes_first_tags(content: &[u8]) -> bool {
    let mut first = Vec::new();
    markup::tokens(content).any(|(token, _)| match token {
        Token::Start(name) if first.len() < 3 => {
            first.push(name);
            false
        }
        Token::End(name) => first.contains(&name),
        _ => false,
    })
}

/// Follows the bulk of the file down to an element that repeats. It is a record unless it is only a
/// division of one text, as acts and chapters are.
fn record_name(whole: &Element) -> Option<String> {
    let (mut parent, mut is_titled) = (whole, false);
    loop {
        let (name, count, size) = largest_group(parent)?;
        let first = parent.children().find(|child| child.name == name)?;
        let is_title = |child: &Element| child.name == "title" || child.find("title").is_some();
        is_titled |= parent.children().any(|child| child.name != name && is_title(child));
        let is_mixed = parent.own_text().map(|text| text.trim().len()).sum::<usize>() * 10 > size
            && !parent.name.is_empty();
        if is_paragraph(name)
            || is_titled && is_division(name)
            || is_mixed
            || size * 2 < parent.children().map(|child| child.size).sum()
        {
            return None;
        } else if count >= 2 {
            let has_fields = first.children().next().is_some() || first.attributes().len() >= 2;
            let is_divided = largest_group(first)
                .is_some_and(|(_, count, size)| count >= 2 && size * 2 > first.size);
            let is_field =
                first.attributes().iter().any(|attribute| attribute.0 == "name") && !has_fields;
            return (!is_field && (!is_titled || has_fields && !is_divided))
                .then(|| name.to_owned());
        }
        parent = first;
    }
}

/// The name, number and size of the children that take up the most room.
fn largest_group<'a>(parent: &'a Element) -> Option<(&'a str, usize, usize)> {
    let mut groups = HashMap::<&str, (usize, usize)>::new();
    for child in parent.children() {
        let (count, size) = groups.entry(&child.name).or_default();
        (*count, *size) = (*count + 1, *size + child.size);
    }
    groups
        .into_iter()
        .map(|(name, (count, size))| (name, count, size))
        .max_by_key(|&(name, _, size)| (size, name))
}

impl Xml {
    fn is_record(&self, name: &[u8]) -> bool {
        name.eq_ignore_ascii_case(self.record.as_bytes())
            || !name.is_ascii() && String::from_utf8_lossy(name).to_lowercase() == self.record
    }
}

impl Layout for Xml {
    fn cut(&self, bytes: &[u8], last: bool) -> Option<Cut> {
        let (mut start, mut depth, mut passed) = (0, 0, 0);
        let cut = |start, end| Some(Cut { piece: start..end, next: end });
        for (token, range) in markup::tokens(bytes) {
            match token {
                Token::Empty(name) if depth == 0 && self.is_record(name) => {
                    return cut(range.start, range.end);
                }
                Token::Start(name) if self.is_record(name) => match depth {
                    0 => (start, depth) = (range.start, 1),
                    _ if self.nests => depth += 1,
                    _ => return cut(start, range.start),
                },
                Token::End(name) if depth > 0 && self.is_record(name) => match depth {
                    1 => return cut(start, range.end),
                    _ => depth -= 1,
                },
                _ if depth == 0 => passed = range.start,
                _ => {}
            }
        }
        if last && depth > 0 {
            cut(start, bytes.len())
        } else {
            (passed > 0).then(|| Cut::filler(passed))
        }
    }

    fn fields(&self, record: &str) -> Result<Fields> {
        let last_tag =
            record.rfind('<').and_then(|at| markup::tokens(&record.as_bytes()[at..]).next());
        let is_closed = matches!(last_tag, Some((Token::End(name) | Token::Empty(name), _)) if self.is_record(name));
        ensure!(is_closed, "<{}> is never closed", self.record);
        let whole = Element::parse(record)?;
        xml_fields::of(whole.children().next().context("not an element")?)
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        let opens = |token: Token| matches!(token, Token::Start(name) | Token::Empty(name) if self.is_record(name));
        markup::tokens(bytes)
            .find(|(token, _)| opens(*token))
            .map(|(_, range)| range.start)
            .filter(|_| !self.nests)
    }
}

/// Reads a file that is one document.
pub fn whole(text: &str, options: &Options) -> Result<Parsed> {
    let whole = Element::parse(text)?;
    let mut roots = whole.children();
    let root = roots.next().filter(|_| roots.next().is_none()).unwrap_or(&whole);
    let fields = xml_fields::of(root)?;
    let (schema, mut notes) = Schema::choose(std::slice::from_ref(&fields), options);
    let mut parsed = schema.apply(fields);
    let document = &mut parsed.document;
    document.kind = Kind::File;
    // Where the words are spread over many small elements, no choice among them would be right.
    let wordy = |value: &&String| value.contains(' ');
    let left_out: usize =
        document.fields.iter().map(|(_, value)| value).filter(wordy).map(String::len).sum();
    if options.text_field.is_empty() && left_out > document.text.len().max(500) {
        (document.text, document.fields) = Default::default();
        charset::append(&mut document.text, &root.text());
        notes.clear();
    }
    notes.retain(|note| !note.contains("text \""));
    parsed.notes = notes;
    parsed.notes.push(format!("one document for each <{}> file; --record divides it", root.name));
    Ok(parsed)
}
