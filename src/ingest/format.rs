//! Recognising a file by its content.

use anyhow::{Result, bail};

use super::archive::Archive;
use super::batches::Splitter;
use super::formats::{html, mail, office, pdf, plain, records, unreadable};
use super::stream::{GLANCE, Stream};
use super::text::charset;
use super::{Options, Parsed, names};

/// How a file is to be read.
pub enum Format {
    One(Single),
    Many(Many),
    Archive(Archive),
}

/// A file of many documents.
pub struct Many {
    pub splitter: Box<dyn Splitter>,
    /// Where the first of them starts.
    pub start: usize,
    pub notes: Vec<String>,
    pub source: Source,
}

/// What the documents of a file are said to come from.
pub enum Source {
    File,
    /// The file is only one item in its folder.
    Folder,
    Named(String),
}

impl Many {
    pub fn new(splitter: impl Splitter + 'static, start: usize) -> Self {
        Self { splitter: Box::new(splitter), start, notes: Vec::new(), source: Source::File }
    }
}

/// A format in which a file is one document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Single {
    Message,
    Text,
    Html,
    Xml,
    Pdf,
    Office,
}

impl Single {
    pub fn parse(self, bytes: &[u8], name: &str, options: &Options) -> Result<Parsed> {
        let bytes = charset::without_bom(bytes);
        let markup = || charset::decode(bytes, charset::declared(bytes));
        let mut parsed: Parsed = match self {
            Self::Message => return mail::parse(bytes),
            Self::Text => plain::parse(&charset::decode(bytes, None)),
            Self::Html => html::document(&markup()).into(),
            Self::Xml => records::whole_xml(&markup(), options)?,
            Self::Pdf => pdf::document(bytes)?.into(),
            Self::Office => office::document(bytes)?.into(),
        };
        let title = &mut parsed.document.title;
        *title = title.take().or_else(|| charset::one_line(names::title(name)));
        Ok(parsed)
    }
}

/// Decides how to read a stream, without consuming any of it. The name only breaks ties.
pub fn recognise(stream: &mut Stream, name: &str, options: &Options) -> Result<Format> {
    let glance = stream.peek(GLANCE);
    let extension = names::split(name).1;
    if let Some(single) = packaged(glance, &extension) {
        return Ok(Format::One(single));
    } else if let Some(archive) = Archive::recognise(glance) {
        return Ok(Format::Archive(archive));
    }
    let start = glance.len() - charset::without_bom(glance).trim_ascii_start().len();
    if start == glance.len() && start < GLANCE {
        stream.check()?;
        bail!("empty");
    } else if let Some(format) = mail::recognise(stream, start, name) {
        return Ok(format);
    }
    let glance = stream.peek(GLANCE);
    if let Some(reason) = unreadable::reason(glance, &extension) {
        bail!(reason);
    } else if html::is_page(&glance[start..], &extension) && options.record.is_none() {
        return Ok(Format::One(Single::Html));
    }
    records::recognise(stream, start, &extension, options)
}

/// Recognises the binary formats that hold one document.
pub fn packaged(head: &[u8], extension: &str) -> Option<Single> {
    let is_pdf = |start: &[u8]| memchr::memmem::find(start, b"%PDF-").is_some();
    if is_pdf(&head[..head.len().min(if extension == "pdf" { 1024 } else { 8 })]) {
        return Some(Single::Pdf);
    }
    office::recognise(head, extension).then_some(Single::Office)
}
