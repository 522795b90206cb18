//! The modified UTF-7 in which IMAP servers name their folders on disk (RFC 3501).

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;

/// `Entw&APw-rfe` as `Entwürfe`. `None` if the name is not so encoded, as `R&D-notes` is not.
pub fn decode(name: &str) -> Option<String> {
    let (start, shifted) = name.split_once('&')?;
    let mut decoded = start.to_owned();
    for piece in shifted.split('&') {
        let (digits, plain) = piece.split_once('-')?;
        let bytes = BASE64_STANDARD_NO_PAD.decode(digits.replace(',', "/")).ok()?;
        let text =
            encoding_rs::UTF_16BE.decode_without_bom_handling_and_without_replacement(&bytes)?;
        if text.chars().any(|character| character.is_ascii()) {
            return None;
        }
        decoded.push_str(if digits.is_empty() { "&" } else { &text });
        decoded.push_str(plain);
    }
    Some(decoded)
}
