//! SHIM: implement `reader::Reader`.

use super::batches::Splitter;
pub use super::reader::SourceName as Source;

pub enum Format {
    One(Single),
    Many(Many),
}

pub struct Many {
    pub splitter: Box<dyn Splitter>,
    pub start: usize,
    pub notes: Vec<String>,
    pub source: Source,
}

impl Many {
    pub fn new(splitter: impl Splitter + 'static, start: usize) -> Self {
        Self { splitter: Box::new(splitter), start, notes: Vec::new(), source: Source::File }
    }
}

pub enum Single {
    Text,
    Xml,
}

pub fn is_pdf(head: &[u8], extension: &str) -> bool {
    let start = &head[..head.len().min(if extension == "pdf" { 1024 } else { 8 })];
    memchr::memmem::find(start, b"%PDF-").is_some()
}
