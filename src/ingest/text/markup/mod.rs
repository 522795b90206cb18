//! A forgiving reader of XML and SGML.
//!
//! Collections hold bare `<` and `&`, unclosed tags and legacy encodings, all of which stop an XML
//! parser. No DTD is read, and the only entities expanded are characters known by name or number.

mod element;
mod tokens;

pub use element::{Element, XmlAttribute};
pub use tokens::{MarkupToken, tokens};
