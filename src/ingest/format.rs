//! Recognising a file by its content.

use anyhow::{Result, bail};

use super::batches::Splitter;
use super::stream::{GLANCE, Stream};
use super::{Options, Parsed, charset, html, mail, names, plain, records};

/// How a file is to be read.
pub enum Format {
    One(Single),
    Many(Many),
}

/// A file of many documents.
pub struct Many {
    pub splitter: Box<dyn Splitter>,
    /// Where the first of them starts.
    pub start: usize,
    pub notes: Vec<String>,
    /// Whether the file is a source in itself, rather than one item in a folder.
    pub is_collection: bool,
}

impl Many {
    pub fn new(splitter: impl Splitter + 'static, start: usize) -> Self {
        Self { splitter: Box::new(splitter), start, notes: Vec::new(), is_collection: true }
    }
}

/// A format in which a file is one document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Single {
    Message,
    Text,
    Html,
}

impl Single {
    pub fn parse(self, bytes: &[u8], name: &str) -> Result<Parsed> {
        let bytes = charset::without_bom(bytes);
        let mut document = match self {
            Self::Message => return mail::parse(bytes),
            Self::Text => plain::document(&charset::decode(bytes, None)),
            Self::Html => html::document(&charset::decode(bytes, None)),
        };
        document.title = document.title.or_else(|| charset::one_line(names::split(name).0));
        Ok(document.into())
    }
}

/// Decides how to read a stream, without consuming any of it. The name only breaks ties.
pub fn recognise(stream: &mut Stream, name: &str, options: &Options) -> Result<Format> {
    let glance = stream.peek(GLANCE);
    let head = charset::without_bom(glance).trim_ascii_start();
    let start = glance.len() - head.len();
    let extension = names::split(name).1;
    if head.is_empty() && glance.len() < GLANCE {
        stream.check()?;
        bail!("empty");
    }
    if let Some(format) = mail::recognise(head, start, glance.len() < GLANCE, &extension) {
        return Ok(format);
    }
    if head.contains(&0) {
        bail!("not text");
    }
    if matches!(extension.as_str(), "html" | "htm") {
        return Ok(Format::One(Single::Html));
    }
    Ok(records::recognise(stream, start, options).map_or(Format::One(Single::Text), Format::Many))
}
