//! A forgiving reader of XML and SGML.
//!
//! Collections hold bare `<` and `&`, unclosed tags and legacy encodings, all of which stop an XML
//! parser. No DTD is read and no entity is expanded, beyond characters known by name or number.

use std::ops::Range;

use anyhow::{Result, ensure};
use memchr::memmem;
use quick_xml::events::attributes::Attributes;

use crate::ingest::formats::html;
use crate::ingest::limits;

/// How many unclosed elements one end tag may close.
const UNCLOSED: usize = 32;

/// Tags carry their names without a namespace prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Start(&'a [u8]),
    Empty(&'a [u8]),
    End(&'a [u8]),
    Text,
    Cdata,
    /// A comment, declaration or processing instruction.
    Other,
    /// Markup that the bytes end in the middle of.
    Unfinished,
}

/// Each token with its bytes.
pub fn tokens(bytes: &[u8]) -> impl Iterator<Item = (Token<'_>, Range<usize>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = bytes.get(at..).filter(|rest| !rest.is_empty())?;
        let (token, length) = token(rest).unwrap_or((Token::Unfinished, rest.len()));
        at += length;
        Some((token, at - length..at))
    })
}

fn token(bytes: &[u8]) -> Option<(Token<'_>, usize)> {
    let through = |end: &[u8]| memmem::find(bytes, end).map(|at| at + end.len());
    let text =
        || Some((Token::Text, memchr::memchr(b'<', &bytes[1..]).map_or(bytes.len(), |at| at + 1)));
    let name_start = match bytes {
        [b'<', b'!', b'-', b'-', ..] => return Some((Token::Other, through(b"-->")?)),
        _ if bytes.starts_with(b"<![CDATA[") => return Some((Token::Cdata, through(b"]]>")?)),
        // The declarations inside a DOCTYPE's brackets come as tokens of their own.
        [b'<', b'!', ..] => return Some((Token::Other, tag_end(bytes, b'[')?.unwrap_or(2))),
        [b'<', b'?', ..] => return Some((Token::Other, through(b">")?)),
        [b'<', b'/', ..] => 2,
        [b'<', ..] => 1,
        _ => return text(),
    };
    let is_name =
        |byte: &&u8| byte.is_ascii_alphanumeric() || b"_:.-".contains(byte) || **byte >= 0x80;
    let name = &bytes[name_start..][..bytes[name_start..].iter().take_while(is_name).count()];
    let after = *bytes.get(name_start + name.len())?;
    if !matches!(name, [b'A'..=b'Z' | b'a'..=b'z' | b'_' | 0x80.., ..])
        || name.len() > limits::NAME_BYTES
        || !b" \t\r\n/>".contains(&after)
    {
        return text();
    }
    let Some(end) = tag_end(bytes, b'>')? else { return text() };
    let local = name.rsplit(|&byte| byte == b':').next()?;
    let kind = if name_start == 2 {
        Token::End
    } else if bytes[end - 2] == b'/' {
        Token::Empty
    } else {
        Token::Start
    };
    Some((kind(local), end))
}

/// The length of a tag that ends with `>` or `closer`; `Some(None)` if another `<` shows it is none.
fn tag_end(bytes: &[u8], closer: u8) -> Option<Option<usize>> {
    let (mut quote, mut previous) = (None, b'<');
    for (at, &byte) in bytes.iter().enumerate().skip(1) {
        match byte {
            b'<' => return Some(None),
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != byte),
            b'"' | b'\'' if previous == b'=' || closer != b'>' => quote = Some(byte),
            _ if byte == b'>' || byte == closer => return Some(Some(at + 1)),
            _ => {}
        }
        previous = if byte.is_ascii_whitespace() { previous } else { byte };
    }
    None
}

/// Appends text with its character references resolved and its control characters left out.
pub fn unescape(mut rest: &str, into: &mut String) {
    while let Some(at) = rest.find('&') {
        into.push_str(&rest[..at]);
        let length = rest[at..].bytes().take(34).position(|byte| byte == b';').map(|end| end + 1);
        let length =
            length.filter(|length| !rest[at + 1..at + length].contains(['&', ' '])).unwrap_or(1);
        mail_parser::decoders::html::add_html_token(into, &rest.as_bytes()[at..at + length], false);
        if into.ends_with(|c: char| c.is_control() && !c.is_whitespace()) {
            into.pop();
        }
        rest = &rest[at + length..];
    }
    into.push_str(rest);
}

#[derive(Debug)]
pub enum Node<'a> {
    Text(String),
    Element(Element<'a>),
}

/// An element and all that it holds.
#[derive(Debug, Default)]
pub struct Element<'a> {
    /// In lower case and without a prefix; empty for the whole text.
    pub name: String,
    pub nodes: Vec<Node<'a>>,
    /// Its length in bytes, tags and all.
    pub size: usize,
    tag: &'a str,
}

impl<'a> Element<'a> {
    /// The nameless element that holds everything in the text. Whatever is open at the end is closed.
    pub fn parse(text: &'a str) -> Result<Self> {
        // While an element is open, `size` holds its offset.
        let (mut open, mut current) = (Vec::<Self>::new(), Self::default());
        for (token, range) in tokens(text.as_bytes()) {
            let source = &text[range.clone()];
            let new = |name, size| Self {
                name: String::from_utf8_lossy(name).to_lowercase(),
                nodes: Vec::new(),
                size,
                tag: source,
            };
            match token {
                // HTML inside a record never closes these.
                Token::Start(name @ (b"br" | b"BR" | b"hr" | b"HR")) | Token::Empty(name) => {
                    current.nodes.push(Node::Element(new(name, source.len())))
                }
                Token::Start(name) => {
                    ensure!(
                        open.len() < limits::XML_DEPTH,
                        "elements nested deeper than the limit of {}",
                        limits::XML_DEPTH
                    );
                    open.push(std::mem::replace(&mut current, new(name, range.start)));
                }
                Token::End(name) => {
                    let name = new(name, 0).name;
                    let mut is_open = current.name == name
                        || open.iter().rev().take(UNCLOSED).any(|element| element.name == name);
                    while is_open && let Some(parent) = open.pop() {
                        let mut child = std::mem::replace(&mut current, parent);
                        is_open = child.name != name;
                        // SGML leaves out end tags; such an element ends where the next begins.
                        let own = if is_open {
                            usize::from(matches!(child.nodes[..], [Node::Text(_), ..]))
                        } else {
                            child.nodes.len()
                        };
                        let siblings = child.nodes.split_off(own);
                        current.adopt(child, range.end);
                        current.nodes.extend(siblings);
                    }
                }
                Token::Text => current.write(|text| unescape(source, text)),
                Token::Cdata => current.write(|text| text.push_str(&source[9..source.len() - 3])),
                Token::Unfinished if let Some(rest) = source.strip_prefix("<![CDATA[") => {
                    current.write(|text| text.push_str(rest))
                }
                Token::Other | Token::Unfinished => {}
            }
        }
        while let Some(parent) = open.pop() {
            let child = std::mem::replace(&mut current, parent);
            current.adopt(child, text.len());
        }
        Ok(Self { size: text.len(), ..current })
    }

    fn adopt(&mut self, child: Self, end: usize) {
        self.nodes.push(Node::Element(Self { size: end - child.size, ..child }));
    }

    fn write(&mut self, write: impl FnOnce(&mut String)) {
        if let Some(Node::Text(text)) = self.nodes.last_mut() {
            return write(text);
        }
        let mut text = String::new();
        write(&mut text);
        self.nodes.push(Node::Text(text));
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.nodes
            .iter()
            .filter_map(|node| if let Node::Element(child) = node { Some(child) } else { None })
    }

    /// The text that stands directly in it, between its children.
    pub fn own_text(&self) -> impl Iterator<Item = &str> {
        self.nodes
            .iter()
            .filter_map(|node| if let Node::Text(text) = node { Some(text.as_str()) } else { None })
    }

    /// The first element of this name below it.
    pub fn find(&self, name: &str) -> Option<&Self> {
        self.children()
            .find_map(|child| if child.name == name { Some(child) } else { child.find(name) })
    }

    /// Its attributes, named as elements are, without those that only serve XML itself.
    pub fn attributes(&self) -> Vec<(String, String)> {
        let inside = self.tag.trim_start_matches('<').trim_end_matches('>').trim_end_matches('/');
        let Some(start) = inside.find(char::is_whitespace) else { return Vec::new() };
        let mut attributes = Attributes::html(inside, start);
        let own = attributes.with_checks(false).flatten().filter(|attribute| {
            !["xml", "xsi"].iter().any(|prefix| attribute.key.0.starts_with(prefix))
        });
        own.map(|attribute| {
            let mut value = String::new();
            unescape(&attribute.value, &mut value);
            (attribute.key.local_name().into_inner().to_lowercase(), value)
        })
        .collect()
    }

    /// All the text in it, with a line for each child that is not part of a sentence.
    pub fn text(&self) -> String {
        let mut text = String::new();
        self.write_text(&mut text);
        text
    }

    fn write_text(&self, text: &mut String) {
        let is_mixed = self.own_text().any(|own| !own.trim().is_empty());
        let end_line = |text: &mut String| {
            text.extend((!text.is_empty() && !text.ends_with('\n')).then_some('\n'))
        };
        for node in &self.nodes {
            match node {
                Node::Text(own) if is_mixed => text.push_str(own),
                Node::Text(_) => {}
                Node::Element(child) if is_mixed && !html::is_block(&child.name) => {
                    child.write_text(text)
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
