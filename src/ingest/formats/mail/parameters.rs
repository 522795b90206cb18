//! Parameters that are split over several lines or name their charset (RFC 2231).
//!
//! mail-parser decodes each piece by itself, and so garbles any that is not in UTF-8.

use super::{charsets, encodings};

/// The value of `name*=` or of `name*0*=`, `name*1*=` and so on, if the header has it in that form.
pub fn extended(header: &[u8], name: &str) -> Option<String> {
    if !header.contains(&b'*') {
        return None;
    }
    let header = charsets::decode(header, None);
    let mut pieces: Vec<Piece> =
        split_unquoted(&header, ';').filter_map(|text| Piece::parse(text, name)).collect();
    pieces.sort_by_key(|piece| piece.index);

    let mut label = None;
    let first = pieces.first_mut()?;
    // The first piece starts with `charset'language'`.
    if first.is_encoded
        && let [charset, _, value] = first.value.splitn(3, '\'').collect::<Vec<_>>()[..]
    {
        label = Some(charset);
        first.value = value;
    }
    let mut bytes = Vec::new();
    for piece in &pieces {
        if piece.is_encoded {
            bytes.extend(percent_decoded(piece.value.as_bytes()));
        } else {
            bytes.extend_from_slice(piece.value.as_bytes());
        }
    }
    Some(charsets::decode(&bytes, label).into_owned())
}

/// The items of a list, which may be quoted to hold the separator.
pub fn split_unquoted(list: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let is_separator = move |character| {
        is_quoted ^= character == '"';
        character == separator && !is_quoted
    };
    list.split(is_separator).map(str::trim)
}

struct Piece<'a> {
    index: u32,
    is_encoded: bool,
    value: &'a str,
}

impl<'a> Piece<'a> {
    fn parse(parameter: &'a str, name: &str) -> Option<Self> {
        let (key, value) = parameter.split_once('=')?;
        let (own_name, suffix) = key.trim_end().split_once('*')?;
        if !own_name.eq_ignore_ascii_case(name) {
            return None;
        }
        let index =
            if suffix.is_empty() { 0 } else { suffix.trim_end_matches('*').parse().ok()? };
        let is_encoded = suffix.is_empty() || suffix.ends_with('*');
        Some(Self { index, is_encoded, value: value.trim().trim_matches('"') })
    }
}

fn percent_decoded(mut rest: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    while let Some(&byte) = rest.split_off_first() {
        if byte == b'%'
            && let Some(escaped) = encodings::hex_pair(rest)
        {
            bytes.push(escaped);
            rest = &rest[2..];
        } else {
            bytes.push(byte);
        }
    }
    bytes
}
