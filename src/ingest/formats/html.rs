//! The readable text of HTML.

use std::convert::Infallible;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use crate::document::{Document, Kind};
use crate::ingest::text::markup::{self, Token};
use crate::ingest::text::{charset, date};

/// What a page holds.
#[derive(Default)]
struct Page {
    text: String,
    title: String,
    heading: String,
    /// The names and contents of its `meta` elements.
    meta: Vec<(String, String)>,

    tag: Vec<u8>,
    attribute: Vec<u8>,
    /// The element whose content is being left out.
    hidden_by: Option<Vec<u8>>,
    in_heading: bool,
    preformatted: usize,
    quotes: usize,
    /// What is owed before the next word: 1 a space, 2 a line break, 3 a blank line.
    gap: u8,
}

fn gap_around(tag: &[u8]) -> u8 {
    match tag {
        b"p" | b"h1" | b"h2" | b"h3" | b"h4" | b"h5" | b"h6" | b"blockquote" | b"pre"
        | b"table" | b"ul" | b"ol" | b"dl" | b"hr" | b"section" | b"article" | b"figure" => 3,
        b"div" | b"li" | b"tr" | b"dt" | b"dd" | b"header" | b"footer" | b"main" | b"aside"
        | b"address" | b"caption" | b"center" | b"form" | b"figcaption" | b"summary" => 2,
        b"td" | b"th" | b"option" | b"button" | b"label" | b"img" | b"input" => 1,
        _ => 0,
    }
}

/// Whether an element of this name is set apart from the words around it.
pub fn is_block(name: &str) -> bool {
    name == "br" || gap_around(name.as_bytes()) > 0
}

/// Whether a file is a web page, by its extension or its first element.
pub fn is_page(head: &[u8], extension: &str) -> bool {
    let first =
        head.starts_with(b"<").then(|| markup::tokens(head)).into_iter().flatten().find_map(
            |(token, range)| match token {
                Token::Start(name) | Token::Empty(name) => Some(name),
                _ => head[range]
                    .get(..14)
                    .filter(|start| start.eq_ignore_ascii_case(b"<!doctype html"))
                    .map(|start| &start[10..]),
            },
        );
    let is = |names: &[&str]| {
        first.is_some_and(|first| {
            names.iter().any(|name| first.eq_ignore_ascii_case(name.as_bytes()))
        })
    };
    matches!(extension, "html" | "htm" | "xhtml") && !is(&["rss", "feed"])
        || is(&["html"])
        || !matches!(extension, "md" | "markdown" | "xml")
            && is(&["head", "body", "meta", "div", "p", "h1", "table"])
}

impl Page {
    fn read(html: &str) -> Self {
        let mut page = Self::default();
        let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
            page.take(event);
            None::<Infallible>
        });
        emitter.naively_switch_states(true);
        let Ok(()) = Tokenizer::new_with_emitter(html, emitter).finish();
        page
    }

    fn take(&mut self, event: CallbackEvent<'_>) {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                name.clone_into(&mut self.tag);
                if name == b"meta" {
                    self.meta.push(Default::default());
                }
            }
            CallbackEvent::AttributeName { name } => name.clone_into(&mut self.attribute),
            CallbackEvent::AttributeValue { value } if self.tag == b"meta" => {
                let value = String::from_utf8_lossy(value);
                match (&self.attribute[..], self.meta.last_mut()) {
                    (b"name" | b"property", Some(meta)) => meta.0 = value.to_lowercase(),
                    (b"content", Some(meta)) => meta.1 = value.into_owned(),
                    _ => {}
                }
            }
            CallbackEvent::CloseStartTag { self_closing } if self.hidden_by.is_none() => {
                self.open(self_closing);
            }
            CallbackEvent::EndTag { name } => self.close(name),
            CallbackEvent::String { value } => self.write(&String::from_utf8_lossy(value)),
            _ => {}
        }
    }

    fn open(&mut self, self_closing: bool) {
        self.gap = self.gap.max(gap_around(&self.tag));
        match &self.tag[..] {
            b"br" => self.gap = (self.gap + 1).clamp(2, 3),
            _ if self_closing => {}
            b"script" | b"style" | b"title" | b"template" | b"noscript" | b"svg" | b"nav"
            | b"iframe" | b"noframes" | b"xml" => self.hidden_by = Some(self.tag.clone()),
            b"pre" => self.preformatted += 1,
            b"blockquote" => self.quotes += 1,
            b"h1" => self.in_heading = self.heading.is_empty(),
            _ => {}
        }
    }

    fn close(&mut self, tag: &[u8]) {
        self.hidden_by.take_if(|hidden_by| hidden_by == tag);
        self.gap = self.gap.max(gap_around(tag));
        match tag {
            b"pre" => self.preformatted = self.preformatted.saturating_sub(1),
            b"blockquote" => self.quotes = self.quotes.saturating_sub(1),
            b"h1" => self.in_heading = false,
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        match self.hidden_by.as_deref() {
            Some(b"title") if self.title.is_empty() => return self.title.push_str(text),
            Some(_) => return,
            None if self.in_heading => self.heading.push_str(text),
            None => {}
        }
        let keeps_layout = self.preformatted > 0;
        let breaks = |c: char| if keeps_layout { c == '\n' } else { c.is_whitespace() };
        for (index, word) in text.split(breaks).enumerate() {
            if index > 0 {
                self.gap = if keeps_layout { (self.gap + 1).clamp(2, 3) } else { self.gap.max(1) };
            }
            if word.is_empty() {
                continue;
            }
            if !self.text.is_empty() {
                self.text.push_str(["", " ", "\n", "\n\n"][usize::from(self.gap)]);
            }
            // Quotes are marked as in plain mail, so that both are shown and weighted alike.
            if self.gap > 1 || self.text.is_empty() {
                self.text.extend(std::iter::repeat_n("> ", self.quotes.min(8)));
            }
            self.text.push_str(word);
            self.gap = 0;
        }
    }

    fn meta(&self, names: &[&str]) -> Option<String> {
        let content = |name: &&str| self.meta.iter().find(|meta| meta.0 == *name);
        names.iter().filter_map(content).find_map(|meta| charset::one_line(&meta.1))
    }
}

/// The text that a browser would show.
pub fn to_text(html: &str) -> String {
    Page::read(html).text
}

/// The text of a value from a field that holds HTML. One without tags keeps its layout, and only
/// has its character references resolved.
pub fn value_to_text(value: &str) -> String {
    if has_markup(value) {
        return to_text(value);
    }
    let mut text = String::new();
    markup::unescape(value, &mut text);
    text
}

/// A whole page as a document.
pub fn document(html: &str) -> Document {
    let page = Page::read(html);
    let date = page.meta(&[
        "article:published_time",
        "date",
        "dc.date",
        "dcterms.created",
        "creationdate",
    ]);
    let field = |name: &str| Some((name.to_owned(), page.meta(&[name])?));
    Document {
        kind: Kind::File,
        title: charset::one_line(&page.title).or_else(|| charset::one_line(&page.heading)),
        author: page.meta(&["author", "dc.creator", "citation_author"]),
        date: date.and_then(|date| date::parse(&date, None)),
        fields: ["description", "keywords"].into_iter().filter_map(field).collect(),
        text: page.text,
        ..Document::default()
    }
}

/// Whether a value holds HTML markup, rather than a stray angle bracket or the name of a tag.
pub fn has_markup(text: &str) -> bool {
    const SIGNS: [&str; 14] = [
        "/p>", "/a>", "/div>", "/li>", "/span>", "/b>", "/i>", "/em>", "/strong>", "/td>", "br>",
        "br/>", "br />", "img src",
    ];
    let starts = |rest: &[u8], sign: &str| {
        rest.get(..sign.len()).is_some_and(|start| start.eq_ignore_ascii_case(sign.as_bytes()))
    };
    starts(text.trim_start().as_bytes(), "<p>")
        || memchr::memchr_iter(b'<', text.as_bytes())
            .any(|at| SIGNS.iter().any(|sign| starts(&text.as_bytes()[at + 1..], sign)))
}
