//! Text in the charset that its message names.

use std::borrow::Cow;

use encoding_rs::{Encoding, ISO_2022_JP};
use mail_parser::decoders::charsets::map::charset_decoder;
use memchr::memmem;

use crate::ingest::text::charset;
use crate::ingest::text::tidy::one_line;

/// What programs write when they don't know.
#[rustfmt::skip]
const UNSTATED: [&str; 10] = [
    "", "us-ascii", "ascii", "ansi_x3.4-1968", "unknown", "unknown-8bit", "x-unknown",
    "x-user-defined", "default", "default_charset",
];

/// No registered name is longer.
const MAX_NAME_CHARACTERS: usize = 45;

enum Decoder {
    Detected,
    Web(&'static Encoding),
    /// Mail has some charsets that the web has not, UTF-7 among them.
    Mail(fn(&[u8]) -> String),
    Lacking,
}

impl Decoder {
    fn named(label: &str) -> Self {
        let label = label.trim().to_ascii_lowercase();
        let label = match label.as_str() {
            label if UNSTATED.contains(&label) => return Self::Detected,
            "unicode-1-1-utf-7" | "utf7" => "utf-7",
            // These add characters that are seldom used.
            "iso-2022-jp-1" | "iso-2022-jp-2" | "iso-2022-jp-3" => "iso-2022-jp",
            label => label,
        };
        if let Some(encoding) = Encoding::for_label(label.as_bytes()) {
            let is_refused = encoding == encoding_rs::REPLACEMENT;
            return if is_refused { Self::Lacking } else { Self::Web(encoding) };
        }
        // Code pages go by many names, such as cp932, ms932 and x-windows-932.
        let digits = label.trim_start_matches(|character: char| !character.is_ascii_digit());
        if let Some(encoding) = digits.parse().ok().and_then(codepage::to_encoding_no_replacement) {
            return Self::Web(encoding);
        }
        let decoder =
            charset_decoder(label.as_bytes()).or_else(|| charset_decoder(digits.as_bytes()));
        decoder.map_or(Self::Lacking, Self::Mail)
    }
}

pub fn decode<'a>(bytes: &'a [u8], label: Option<&str>) -> Cow<'a, str> {
    match label.map_or(Decoder::Detected, Decoder::named) {
        Decoder::Web(encoding) => charset::decode(bytes, Some(encoding)),
        Decoder::Mail(decode) => Cow::Owned(decode(bytes)),
        Decoder::Detected | Decoder::Lacking => {
            let shifts_to_japanese = memmem::find(bytes, b"\x1B$B").is_some();
            charset::decode(bytes, if shifts_to_japanese { Some(ISO_2022_JP) } else { None })
        }
    }
}

/// The name of the charset, if we have no decoder for it and the text needs one.
pub fn lacking(bytes: &[u8], label: &str) -> Option<String> {
    if !matches!(Decoder::named(label), Decoder::Lacking) {
        return None;
    }
    // The charsets that keep to seven bits shift with a control character or, in HZ, with `~{`.
    let has_shift =
        memchr::memchr2(0x0E, 0x1B, bytes).is_some() || memmem::find(bytes, b"~{").is_some();
    if !has_shift && str::from_utf8(bytes).is_ok() {
        return None;
    }
    one_line(&label.to_lowercase().chars().take(MAX_NAME_CHARACTERS).collect::<String>())
}
