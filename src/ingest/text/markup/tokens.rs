//! Splitting markup into tags and text. It works on bytes, so that records can be found in a file
//! before it is decoded.

use std::ops::Range;

use memchr::memmem;

use crate::ingest::limits;

pub const CDATA_START: &str = "<![CDATA[";
pub const CDATA_END: &str = "]]>";

/// A tag or a run of text. Tags carry their names without a namespace prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkupToken<'a> {
    Start(&'a [u8]),
    /// A tag that closes itself, such as `<br/>`.
    Empty(&'a [u8]),
    End(&'a [u8]),
    Text,
    Cdata,
    /// A comment, declaration or processing instruction.
    Other,
    /// Markup that is cut off by the end of the bytes.
    Unfinished,
}

impl<'a> MarkupToken<'a> {
    /// The name of the element that this token opens, if it opens one.
    pub fn opened_name(self) -> Option<&'a [u8]> {
        match self {
            Self::Start(name) | Self::Empty(name) => Some(name),
            Self::End(_) | Self::Text | Self::Cdata | Self::Other | Self::Unfinished => None,
        }
    }

    /// The name of the element that this token closes, if it closes one.
    pub fn closed_name(self) -> Option<&'a [u8]> {
        match self {
            Self::End(name) | Self::Empty(name) => Some(name),
            Self::Start(_) | Self::Text | Self::Cdata | Self::Other | Self::Unfinished => None,
        }
    }
}

/// Each token, with its place in `bytes`.
pub fn tokens(bytes: &[u8]) -> impl Iterator<Item = (MarkupToken<'_>, Range<usize>)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let start = offset;
        let rest = &bytes[start..];
        if rest.is_empty() {
            return None;
        }
        let (token, length) = first_token(rest).unwrap_or((MarkupToken::Unfinished, rest.len()));
        offset += length;
        Some((token, start..offset))
    })
}

/// The first token and its length, or `None` if it is cut off.
fn first_token(bytes: &[u8]) -> Option<(MarkupToken<'_>, usize)> {
    let length_through = |end: &str| memmem::find(bytes, end.as_bytes()).map(|at| at + end.len());
    if bytes[0] != b'<' {
        Some(text(bytes))
    } else if bytes.starts_with(b"<!--") {
        Some((MarkupToken::Other, length_through("-->")?))
    } else if bytes.starts_with(CDATA_START.as_bytes()) {
        Some((MarkupToken::Cdata, length_through(CDATA_END)?))
    } else if bytes.starts_with(b"<!") {
        match find_tag_end(bytes, TagKind::Declaration) {
            TagEnd::After(length) => Some((MarkupToken::Other, length)),
            TagEnd::NotATag => Some((MarkupToken::Other, "<!".len())),
            TagEnd::CutOff => None,
        }
    } else if bytes.starts_with(b"<?") {
        Some((MarkupToken::Other, length_through(">")?))
    } else {
        element_tag(bytes)
    }
}

/// The text up to the next `<`. Its first byte may be a `<` that starts no tag.
fn text(bytes: &[u8]) -> (MarkupToken<'_>, usize) {
    let length = memchr::memchr(b'<', &bytes[1..]).map_or(bytes.len(), |at| at + 1);
    (MarkupToken::Text, length)
}

/// Reads what follows a `<`: a tag if it has the form of one, or else text.
fn element_tag(bytes: &[u8]) -> Option<(MarkupToken<'_>, usize)> {
    let is_end_tag = bytes.starts_with(b"</");
    let inside = if is_end_tag { &bytes[2..] } else { &bytes[1..] };
    let name_length = inside.iter().position(|&byte| !is_name_byte(byte))?;
    let name = &inside[..name_length];
    if !is_valid_name(name) || !b" \t\r\n/>".contains(&inside[name_length]) {
        return Some(text(bytes));
    }
    let length = match find_tag_end(bytes, TagKind::Element) {
        TagEnd::After(length) => length,
        TagEnd::NotATag => return Some(text(bytes)),
        TagEnd::CutOff => return None,
    };
    let local_name = name.rsplit(|&byte| byte == b':').next()?;
    let token = if is_end_tag {
        MarkupToken::End(local_name)
    } else if bytes[..length].ends_with(b"/>") {
        MarkupToken::Empty(local_name)
    } else {
        MarkupToken::Start(local_name)
    };
    Some((token, length))
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_:.-".contains(&byte) || !byte.is_ascii()
}

fn is_valid_name(name: &[u8]) -> bool {
    let Some(&first) = name.first() else { return false };
    let starts_well = first.is_ascii_alphabetic() || first == b'_' || !first.is_ascii();
    starts_well && name.len() <= limits::NAME_BYTES
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TagKind {
    /// Only an attribute's value can be quoted, so a stray apostrophe does no harm.
    Element,
    /// Anything can be quoted. A `[` ends it too, so that the declarations inside a DOCTYPE come as
    /// tokens of their own.
    Declaration,
}

enum TagEnd {
    /// The tag is this many bytes long.
    After(usize),
    /// Another `<` comes first.
    NotATag,
    CutOff,
}

fn find_tag_end(bytes: &[u8], kind: TagKind) -> TagEnd {
    let is_declaration = kind == TagKind::Declaration;
    let mut open_quote = None;
    let mut previous = b'<';
    for (at, &byte) in bytes.iter().enumerate().skip(1) {
        if byte == b'<' {
            return TagEnd::NotATag;
        }
        if let Some(quote) = open_quote {
            if byte == quote {
                open_quote = None;
            }
        } else if matches!(byte, b'"' | b'\'') && (previous == b'=' || is_declaration) {
            open_quote = Some(byte);
        } else if byte == b'>' || (byte == b'[' && is_declaration) {
            return TagEnd::After(at + 1);
        }
        if !byte.is_ascii_whitespace() {
            previous = byte;
        }
    }
    TagEnd::CutOff
}
