//! The text, title and metadata of a page.

use std::borrow::Cow;
use std::convert::Infallible;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use crate::ingest::text::spacing::Spacing;
use crate::ingest::text::tidy;

/// Deeper quotes get no more marks, so that nesting cannot multiply the size of the text.
const MAX_QUOTE_MARKS: usize = 8;

/// The elements whose content is not markup, so that only their end tag ends them.
const RAW_TEXT_ELEMENTS: [&str; 7] =
    ["script", "style", "title", "textarea", "iframe", "noscript", "noframes"];

/// The text that a browser would show.
pub fn to_text(html: &str) -> String {
    HtmlPage::parse(html).text
}

/// Writes out the end tags of XHTML's `<script/>` and its like, which would swallow the page.
fn with_end_tags(html: &str) -> Cow<'_, str> {
    let mut written = String::new();
    let mut copied_to = 0;
    let mut searched_to = 0;
    for end in memchr::memmem::find_iter(html.as_bytes(), "/>") {
        let tag = html[searched_to..end].rsplit_once('<').map_or("", |(_, tag)| tag);
        searched_to = end;
        let name = tag.split(char::is_whitespace).next().unwrap_or_default();
        if RAW_TEXT_ELEMENTS.contains(&name) && !tag.contains('>') {
            written.push_str(&html[copied_to..end]);
            written.push_str("></");
            written.push_str(name);
            copied_to = end + "/".len();
        }
    }
    if copied_to == 0 { Cow::Borrowed(html) } else { Cow::Owned(written + &html[copied_to..]) }
}

pub fn starts_with_ignoring_case(bytes: &[u8], prefix: &str) -> bool {
    bytes.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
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
        let Ok(()) = Tokenizer::new_with_emitter(&*with_end_tags(html), emitter).finish();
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

/// Builds a page from the tokenizer's events.
#[derive(Default)]
struct PageBuilder {
    page: HtmlPage,
    /// The names of the start tag and the attribute that are being read.
    tag: Vec<u8>,
    attribute: Vec<u8>,
    /// The open element whose content is left out of the text.
    hidden_element: Option<Vec<u8>>,
    /// The open elements whose text is taken back at their end tag, each with the length of the text
    /// before it. One that is never closed thus hides nothing.
    open_asides: Vec<(Vec<u8>, usize)>,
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
            b"script" | b"style" | b"title" | b"noscript" | b"iframe" | b"noframes" => {
                self.hidden_element = Some(self.tag.clone());
            }
            b"nav" | b"svg" | b"template" | b"xml" => {
                self.open_asides.push((self.tag.clone(), self.page.text.len()));
            }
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
        if let Some((_, length)) = self.open_asides.pop_if(|(name, _)| name == tag)
            && length < self.page.text.len()
        {
            self.page.text.truncate(length);
            self.widen_gap(Spacing::Space);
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
            // A drawing may have a title of its own.
            if element == b"title" && self.page.title.is_empty() && self.open_asides.is_empty() {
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
