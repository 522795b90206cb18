//! The readable text of HTML.

use std::convert::Infallible;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use super::{entities, tidy};

/// Deeper quotes get no more marks, so that nesting cannot multiply the size of the text.
const MAX_QUOTE_MARKS: usize = 8;

/// What follows a `<` in real markup. Most are end tags, because prose that only mentions a tag
/// seldom closes it.
const MARKUP_SIGNS: [&str; 14] = [
    "/p>", "/a>", "/div>", "/li>", "/span>", "/b>", "/i>", "/em>", "/strong>", "/td>", "br>",
    "br/>", "br />", "img src",
];

/// The text that a browser would show.
pub fn to_text(html: &str) -> String {
    HtmlPage::parse(html).text
}

/// The text of a value from a field that holds HTML. A value without tags keeps its layout, and
/// only has its character references resolved.
pub fn value_to_text(value: &str) -> String {
    if has_markup(value) { to_text(value) } else { entities::unescape(value) }
}

/// Whether a value holds HTML markup, rather than a stray angle bracket or the name of a tag.
pub fn has_markup(value: &str) -> bool {
    if starts_with_ignoring_case(value.trim_start().as_bytes(), "<p>") {
        return true;
    }
    let bytes = value.as_bytes();
    memchr::memchr_iter(b'<', bytes)
        .any(|at| MARKUP_SIGNS.iter().any(|sign| starts_with_ignoring_case(&bytes[at + 1..], sign)))
}

pub fn starts_with_ignoring_case(bytes: &[u8], prefix: &str) -> bool {
    bytes.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// Whether an element of this name is set apart from the words around it.
pub fn is_block(name: &str) -> bool {
    name == "br" || Spacing::around(name.as_bytes()) != Spacing::None
}

/// What a page holds.
#[derive(Default)]
pub struct HtmlPage {
    pub text: String,
    /// The content of `<title>`.
    title: String,
    /// The content of the first `<h1>`.
    heading: String,
    meta: Vec<MetaElement>,
}

#[derive(Default)]
struct MetaElement {
    name: String,
    content: String,
}

impl HtmlPage {
    pub fn parse(html: &str) -> Self {
        let mut builder = PageBuilder::default();
        let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
            builder.handle(event);
            None::<Infallible>
        });
        // Without this, a `<` inside a script or a style would start a tag.
        emitter.naively_switch_states(true);
        let Ok(()) = Tokenizer::new_with_emitter(html, emitter).finish();
        builder.page
    }

    /// Its title, or else its first heading.
    pub fn title(&self) -> Option<String> {
        tidy::one_line(&self.title).or_else(|| tidy::one_line(&self.heading))
    }

    /// The content of the first `meta` element of this name, unless that is blank.
    pub fn meta(&self, name: &str) -> Option<String> {
        let meta = self.meta.iter().find(|meta| meta.name == name)?;
        tidy::one_line(&meta.content)
    }
}

/// The white space between two words, from least to most.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Spacing {
    #[default]
    None,
    Space,
    LineBreak,
    BlankLine,
}

impl Spacing {
    /// The gap before and after an element.
    fn around(tag: &[u8]) -> Self {
        match tag {
            b"p" | b"h1" | b"h2" | b"h3" | b"h4" | b"h5" | b"h6" | b"blockquote" | b"pre"
            | b"table" | b"ul" | b"ol" | b"dl" | b"hr" | b"section" | b"article" | b"figure" => {
                Self::BlankLine
            }
            b"div" | b"li" | b"tr" | b"dt" | b"dd" | b"header" | b"footer" | b"main" | b"aside"
            | b"address" | b"caption" | b"center" | b"form" | b"figcaption" | b"summary" => {
                Self::LineBreak
            }
            b"td" | b"th" | b"option" | b"button" | b"label" | b"img" | b"input" => Self::Space,
            _ => Self::None,
        }
    }

    /// This gap with one more line break.
    fn with_line_break(self) -> Self {
        match self {
            Self::None | Self::Space => Self::LineBreak,
            Self::LineBreak | Self::BlankLine => Self::BlankLine,
        }
    }

    fn as_str(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Space => " ",
            Self::LineBreak => "\n",
            Self::BlankLine => "\n\n",
        }
    }
}

/// Builds a page from the tokenizer's events.
#[derive(Default)]
struct PageBuilder {
    page: HtmlPage,
    /// The names of the start tag and the attribute that are being read.
    tag: Vec<u8>,
    attribute: Vec<u8>,
    /// The open element whose content is left out of the text.
    hidden_element: Option<Vec<u8>>,
    in_first_heading: bool,
    preformatted_depth: usize,
    quote_depth: usize,
    /// What to write before the next word.
    pending_gap: Spacing,
}

impl PageBuilder {
    fn handle(&mut self, event: CallbackEvent<'_>) {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                name.clone_into(&mut self.tag);
                if name == b"meta" {
                    self.page.meta.push(MetaElement::default());
                }
            }
            CallbackEvent::AttributeName { name } => name.clone_into(&mut self.attribute),
            CallbackEvent::AttributeValue { value } if self.tag == b"meta" => {
                self.set_meta_attribute(&String::from_utf8_lossy(value));
            }
            CallbackEvent::CloseStartTag { self_closing } if self.hidden_element.is_none() => {
                self.open_element(self_closing);
            }
            CallbackEvent::EndTag { name } => self.close_element(name),
            CallbackEvent::String { value } => self.add_text(&String::from_utf8_lossy(value)),
            _ => {}
        }
    }

    fn set_meta_attribute(&mut self, value: &str) {
        let Some(meta) = self.page.meta.last_mut() else { return };
        match self.attribute.as_slice() {
            b"name" | b"property" => meta.name = value.to_lowercase(),
            b"content" => meta.content = value.to_owned(),
            _ => {}
        }
    }

    fn widen_gap(&mut self, gap: Spacing) {
        self.pending_gap = self.pending_gap.max(gap);
    }

    fn open_element(&mut self, self_closing: bool) {
        self.widen_gap(Spacing::around(&self.tag));
        match self.tag.as_slice() {
            b"br" => self.pending_gap = self.pending_gap.with_line_break(),
            _ if self_closing => {}
            b"script" | b"style" | b"title" | b"template" | b"noscript" | b"svg" | b"nav"
            | b"iframe" | b"noframes" | b"xml" => self.hidden_element = Some(self.tag.clone()),
            b"pre" => self.preformatted_depth += 1,
            b"blockquote" => self.quote_depth += 1,
            b"h1" => self.in_first_heading = self.page.heading.is_empty(),
            _ => {}
        }
    }

    fn close_element(&mut self, tag: &[u8]) {
        if self.hidden_element.as_deref() == Some(tag) {
            self.hidden_element = None;
        }
        self.widen_gap(Spacing::around(tag));
        match tag {
            b"pre" => self.preformatted_depth = self.preformatted_depth.saturating_sub(1),
            b"blockquote" => self.quote_depth = self.quote_depth.saturating_sub(1),
            b"h1" => self.in_first_heading = false,
            _ => {}
        }
    }

    fn add_text(&mut self, text: &str) {
        if let Some(element) = &self.hidden_element {
            if element == b"title" && self.page.title.is_empty() {
                self.page.title.push_str(text);
            }
            return;
        }
        if self.in_first_heading {
            self.page.heading.push_str(text);
        }
        if self.preformatted_depth > 0 {
            for (index, line) in text.split('\n').enumerate() {
                if index > 0 {
                    self.pending_gap = self.pending_gap.with_line_break();
                }
                self.write(line);
            }
        } else {
            for (index, word) in text.split(char::is_whitespace).enumerate() {
                if index > 0 {
                    self.widen_gap(Spacing::Space);
                }
                self.write(word);
            }
        }
    }

    /// Writes the pending gap, and then a word or a preformatted line.
    fn write(&mut self, content: &str) {
        if content.is_empty() {
            return;
        }
        let text = &mut self.page.text;
        let starts_line = text.is_empty() || self.pending_gap >= Spacing::LineBreak;
        if !text.is_empty() {
            text.push_str(self.pending_gap.as_str());
        }
        if starts_line {
            // Quotes are marked as in plain mail, so that both are shown and weighted alike.
            for _ in 0..self.quote_depth.min(MAX_QUOTE_MARKS) {
                text.push_str("> ");
            }
        }
        text.push_str(content);
        self.pending_gap = Spacing::None;
    }
}
