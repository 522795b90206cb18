//! A tree of elements, built from markup that need not be well formed.

use std::cell::OnceCell;

use foldhash::HashSet;
use quick_xml::events::attributes::Attributes;

use super::tokens::{CDATA_END, CDATA_START, MarkupToken, tokens};
use crate::ingest::fault::Fault;
use crate::ingest::text::entities;
use crate::ingest::text::spacing::is_block;
use crate::ingest::{limits, steps};

/// How many unclosed elements one end tag may close. The limit keeps stray end tags cheap.
const MAX_UNCLOSED: usize = 32;

/// From this depth on, elements that have no end tags are ended as the next one opens, so that
/// those around them stay within reach of their own end tags.
const SUSPICIOUS_DEPTH: usize = MAX_UNCLOSED / 2;

#[derive(Debug)]
enum Node<'a> {
    Text(String),
    Element(Element<'a>),
}

/// An element and all that it holds.
#[derive(Debug, Default)]
pub struct Element<'a> {
    /// In lower case and without a prefix. It is empty for the top of the tree.
    pub name: String,
    /// Its length in bytes, with its tags.
    pub size: usize,
    /// Where it starts in the text.
    offset: usize,
    start_tag: &'a str,
    nodes: Vec<Node<'a>>,
}

/// An attribute, whose name is in lower case and without a prefix.
pub struct XmlAttribute {
    pub name: String,
    pub value: String,
}

impl<'a> Element<'a> {
    /// Builds the tree of a text. Its top is a nameless element that holds everything.
    pub fn parse(text: &'a str) -> Result<Self, Fault> {
        let mut tree = TreeBuilder::default();
        let closed_names = OnceCell::new();
        for (token, range) in tokens(text.as_bytes()) {
            let source = &text[range.clone()];
            match token {
                // HTML inside a record never closes these.
                MarkupToken::Start(name @ (b"br" | b"BR" | b"hr" | b"HR"))
                | MarkupToken::Empty(name) => {
                    tree.add_finished(Self::new(name, source, range.start), range.end);
                }
                MarkupToken::Start(name) => {
                    let element = Self::new(name, source, range.start);
                    if tree.ancestors.len() >= SUSPICIOUS_DEPTH {
                        let closed_names = closed_names.get_or_init(|| names_of_end_tags(text));
                        tree.end_unclosed(&element, closed_names);
                    }
                    tree.open(element)?;
                }
                MarkupToken::End(name) => tree.close(&lower_case(name), range.end),
                MarkupToken::Text => tree.add_text(|text| entities::append_unescaped(text, source)),
                MarkupToken::Cdata => {
                    let content = &source[CDATA_START.len()..source.len() - CDATA_END.len()];
                    tree.add_text(|text| text.push_str(content));
                }
                MarkupToken::Unfinished => {
                    if let Some(content) = source.strip_prefix(CDATA_START) {
                        tree.add_text(|text| text.push_str(content));
                    }
                }
                MarkupToken::Other => {}
            }
        }
        Ok(tree.finish(text.len()))
    }

    fn new(name: &[u8], start_tag: &'a str, offset: usize) -> Self {
        Self { name: lower_case(name), size: 0, offset, start_tag, nodes: Vec::new() }
    }

    /// Whether it holds neither text nor elements.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.nodes.iter().filter_map(|node| {
            steps::count();
            match node {
                Node::Element(child) => Some(child),
                Node::Text(_) => None,
            }
        })
    }

    pub fn into_first_child(self) -> Option<Self> {
        self.nodes.into_iter().find_map(|node| match node {
            Node::Element(child) => Some(child),
            Node::Text(_) => None,
        })
    }

    pub fn has_children(&self) -> bool {
        self.children().next().is_some()
    }

    /// The first child of this name.
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children().find(|child| child.name == name)
    }

    /// The first element of this name at any depth below it.
    pub fn descendant(&self, name: &str) -> Option<&Self> {
        self.children()
            .find_map(|child| if child.name == name { Some(child) } else { child.descendant(name) })
    }

    /// The text that stands directly in it, between its children.
    pub fn own_text(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Text(text) => Some(text.as_str()),
            Node::Element(_) => None,
        })
    }

    /// Its attributes, without those that only serve XML itself, such as `xmlns`.
    pub fn attributes(&self) -> Vec<XmlAttribute> {
        let inside =
            self.start_tag.trim_start_matches('<').trim_end_matches('>').trim_end_matches('/');
        let Some(name_end) = inside.find(char::is_whitespace) else { return Vec::new() };
        let mut attributes = Vec::new();
        for attribute in Attributes::html(inside, name_end).with_checks(false).flatten() {
            let full_name = attribute.key.into_inner();
            if full_name.starts_with("xml") || full_name.starts_with("xsi") {
                continue;
            }
            attributes.push(XmlAttribute {
                name: attribute.key.local_name().into_inner().to_lowercase(),
                value: entities::unescape(&attribute.value),
            });
        }
        attributes
    }

    /// The value of its first attribute of this name.
    pub fn attribute(&self, name: &str) -> Option<String> {
        let found = self.attributes().into_iter().find(|attribute| attribute.name == name)?;
        Some(found.value)
    }

    /// The elements of this name at any depth below it, but not those within one another.
    pub fn descendants(&self, name: &str) -> Vec<&Self> {
        let mut found = Vec::new();
        for child in self.children() {
            if child.name == name {
                found.push(child);
            } else {
                found.extend(child.descendants(name));
            }
        }
        found
    }

    /// Takes out the elements of these names, at any depth.
    pub fn remove(&mut self, names: &[String]) {
        self.nodes.retain_mut(|node| match node {
            Node::Element(child) if names.contains(&child.name) => false,
            Node::Element(child) => {
                child.remove(names);
                true
            }
            Node::Text(_) => true,
        });
    }

    /// All the text in it, with a line for each child that is not part of a sentence.
    pub fn text(&self) -> String {
        let mut text = String::new();
        self.write_text(&mut text);
        text
    }

    fn write_text(&self, text: &mut String) {
        let has_own_text = self.own_text().any(|own| !own.trim().is_empty());
        for node in &self.nodes {
            match node {
                Node::Text(own) if has_own_text => text.push_str(own),
                Node::Text(_) => {}
                Node::Element(child) if has_own_text && !is_block(&child.name) => {
                    child.write_text(text);
                }
                Node::Element(child) => {
                    end_line(text);
                    child.write_text(text);
                    end_line(text);
                }
            }
        }
    }
}

fn lower_case(name: &[u8]) -> String {
    String::from_utf8_lossy(name).to_lowercase()
}

fn names_of_end_tags(text: &str) -> HashSet<String> {
    let names = tokens(text.as_bytes()).filter_map(|(token, _)| token.closed_name());
    names.map(lower_case).collect()
}

fn end_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}

#[derive(Default)]
struct TreeBuilder<'a> {
    /// The innermost open element.
    current: Element<'a>,
    /// The open elements around it, outermost first.
    ancestors: Vec<Element<'a>>,
}

impl<'a> TreeBuilder<'a> {
    fn open(&mut self, element: Element<'a>) -> Result<(), Fault> {
        let limit = limits::XML_DEPTH;
        if self.ancestors.len() >= limit {
            let reason = format!("elements nested deeper than the limit of {limit}");
            return Err(Fault::OverLimit(reason));
        }
        self.ancestors.push(std::mem::replace(&mut self.current, element));
        Ok(())
    }

    /// Ends the open element before `next`, if it has its text and will get no end tag.
    fn end_unclosed(&mut self, next: &Element, closed_names: &HashSet<String>) {
        let current = &self.current;
        let has_text =
            matches!(current.nodes.first(), Some(Node::Text(text)) if !text.trim().is_empty());
        let are_paragraphs = current.name == "p" && next.name == "p";
        if (are_paragraphs || (!closed_names.contains(&current.name) && has_text))
            && let Some(element) = self.pop()
        {
            self.add_finished(element, next.offset);
        }
    }

    /// Takes the innermost open element, unless it is the top of the tree.
    fn pop(&mut self) -> Option<Element<'a>> {
        let parent = self.ancestors.pop()?;
        Some(std::mem::replace(&mut self.current, parent))
    }

    /// Closes the element of this name and those left open in it. A stray end tag is ignored.
    fn close(&mut self, name: &str, end: usize) {
        let mut nearest =
            self.ancestors.iter().rev().take(MAX_UNCLOSED).inspect(|_| steps::count());
        if self.current.name != name && !nearest.any(|ancestor| ancestor.name == name) {
            return;
        }
        while let Some(mut element) = self.pop() {
            if element.name == name {
                self.add_finished(element, end);
                return;
            }
            // SGML leaves out end tags. Such an element ends where the next one begins, so it keeps
            // only its leading text, and what seemed to be its children are its siblings.
            let kept = if matches!(element.nodes.first(), Some(Node::Text(_))) { 1 } else { 0 };
            let siblings = element.nodes.split_off(kept);
            self.add_finished(element, end);
            self.current.nodes.extend(siblings);
        }
    }

    fn add_finished(&mut self, mut element: Element<'a>, end: usize) {
        element.size = end - element.offset;
        self.current.nodes.push(Node::Element(element));
    }

    /// Lets `write` append to the text at the end of the open element.
    fn add_text(&mut self, write: impl FnOnce(&mut String)) {
        if let Some(Node::Text(text)) = self.current.nodes.last_mut() {
            write(text);
        } else {
            let mut text = String::new();
            write(&mut text);
            self.current.nodes.push(Node::Text(text));
        }
    }

    /// Closes whatever is still open, and returns the top of the tree.
    fn finish(mut self, end: usize) -> Element<'a> {
        while let Some(element) = self.pop() {
            self.add_finished(element, end);
        }
        self.current.size = end;
        self.current
    }
}
