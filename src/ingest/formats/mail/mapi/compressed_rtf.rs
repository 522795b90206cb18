//! The compression in which Outlook keeps RTF bodies ([MS-OXRTFCP]).

use crate::ingest::fault::Fault;
use crate::ingest::formats::binary::slice;
use crate::ingest::limits;

const HEADER_BYTES: usize = 16;

/// References point into a ring of this size, which holds what was written last.
const RING_BYTES: usize = 4096;

/// What the ring holds at first.
const PRELOADED: &[u8] = b"{\\rtf1\\ansi\\mac\\deff0\\deftab720{\\fonttbl;}{\\f0\\fnil \\froman \
    \\fswiss \\fmodern \\fscript \\fdecor MS Sans SerifSymbolArialTimes New RomanCourier\
    {\\colortbl\\red0\\green0\\blue0\r\n\\par \\pard\\plain\\f0\\fs20\\b\\i\\u\\tab\\tx";

const MIN_REFERENCE_BYTES: usize = 2;

/// The RTF. A body that was cut short loses only its end.
pub fn decompress(bytes: &[u8]) -> Result<Vec<u8>, Fault> {
    let header = slice(bytes, 0, HEADER_BYTES)?;
    let content = &bytes[HEADER_BYTES..];
    match &header[8..12] {
        b"MELA" => Ok(content.to_vec()),
        b"LZFu" => expand(content),
        _ => Err(Fault::damaged("an RTF body in an unknown compression")),
    }
}

fn expand(mut rest: &[u8]) -> Result<Vec<u8>, Fault> {
    let mut output = PRELOADED.to_vec();
    // Each bit of a control byte says whether the next item is a byte or a reference.
    'items: while let Some(control) = rest.split_off_first() {
        for bit in 0..8 {
            let Some(&first) = rest.split_off_first() else { break 'items };
            if control >> bit & 1 == 0 {
                output.push(first);
                continue;
            }
            let Some(&second) = rest.split_off_first() else { break 'items };
            let reference = usize::from(u16::from_be_bytes([first, second]));
            let distance = (output.len() + RING_BYTES - (reference >> 4)) % RING_BYTES;
            // A reference to the place that is about to be written marks the end.
            if distance == 0 || distance > output.len() {
                break 'items;
            }
            for _ in 0..MIN_REFERENCE_BYTES + (reference & 0xF) {
                output.push(output[output.len() - distance]);
            }
        }
        if output.len() > limits::DOCUMENT_BYTES {
            return Err(Fault::TooLarge);
        }
    }
    Ok(output.split_off(PRELOADED.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_reach_into_the_preloaded_text_and_may_overlap_what_they_write() {
        // "{\rtf1" from offset 0, the bytes " ab", six bytes from offset 214, "}", and the end.
        let items = [0b0101_0001, 0x00, 0x04, b' ', b'a', b'b', 0x0D, 0x64, b'}', 0x0D, 0xF0, b'x'];
        let bytes = [&[0; 8][..], b"LZFu", &[0; 4], &items].concat();
        assert_eq!(PRELOADED.len(), 207);
        assert_eq!(decompress(&bytes).unwrap(), b"{\\rtf1 abababab}");
    }
}
