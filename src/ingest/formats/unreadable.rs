//! Naming the files that cannot be read, with a way to convert those that hold documents.

use memchr::memmem;

use super::binary::COMPOUND_FILE;
use crate::ingest::fault::Fault;
use crate::ingest::names;
use crate::ingest::reader::{Item, Output, Reader, Recognition};
use crate::ingest::stream::GLANCE;

/// The reason given for a file that nothing recognises.
pub const UNKNOWN: &str = "not text, nor any format that can be read";

const PICTURE: &str = "a picture";
const UTF_32: &str = "UTF-32 text; convert it with `iconv -f UTF-32 -t UTF-8`";

/// Formats that look like text, by their first bytes.
const TEXT_SIGNATURES: &[(&[u8], &str)] = &[
    (b"%!PS", "PostScript; convert it with `ps2pdf`"),
    (b"BABYL OPTIONS", "an Rmail Babyl file; convert it with `M-x unrmail` in Emacs"),
    (b"// <!-- <mdb:mork", names::BOOKKEEPING),
];

/// Binary formats, by their first bytes. A text may start with `Rar!` too, so these are looked for
/// only in what is not text.
const BINARY_SIGNATURES: &[(&[u8], &str)] = &[
    (
        COMPOUND_FILE,
        "an old or encrypted Office document; convert it with `libreoffice --convert-to docx` \
         (or csv, for a spreadsheet)",
    ),
    (b"\xCF\xAD\x12\xFE", "an Outlook Express mailbox; convert it with `undbx`"),
    (b"7z\xBC\xAF", "a 7-Zip archive; unpack it with `7z x`"),
    (b"Rar!", "a RAR archive; unpack it with `unar`"),
    (b"\x1F\x9D", "packed by compress; unpack it with `gzip -d`"),
    (b"\x04\x22\x4D\x18", "packed by LZ4; unpack it with `lz4 -d`"),
    (b"PAR1", "a Parquet table; export it as CSV or JSON Lines, with DuckDB for one"),
    (b"SQLite format", "an SQLite database; export a table with `sqlite3 -header -csv`"),
    (b"\xFF\xFE\0\0", UTF_32),
    (b"\0\0\xFE\xFF", UTF_32),
    (b"\xFF\xD8\xFF", PICTURE),
    (b"\x89PNG", PICTURE),
    (b"GIF8", PICTURE),
];

/// A file with nothing in it but white space.
pub struct Empty;

impl Reader for Empty {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let is_whole = item.glance().len() < GLANCE;
        Ok(Recognition::when(is_whole && item.content().is_empty(), Self))
    }

    fn read(&self, mut item: Item, _: &dyn Output) -> Result<(), Fault> {
        // A file that cannot be read at all looks empty too.
        item.stream.check()?;
        Err(Fault::Empty)
    }
}

/// A file in a format that we do not read.
pub struct Unreadable {
    reason: &'static str,
}

impl Reader for Unreadable {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        Ok(reason(item.glance(), &item.extension).map(|reason| Self { reason }).into())
    }

    fn read(&self, _: Item, _: &dyn Output) -> Result<(), Fault> {
        Err(Fault::Unsupported(self.reason.to_owned()))
    }
}

/// Why a file that starts with these bytes cannot be read, or `None` if it is ordinary text.
fn reason(head: &[u8], extension: &str) -> Option<&'static str> {
    let look_up = |signatures: &[(&[u8], &'static str)]| {
        let found = signatures.iter().find(|(signature, _)| head.starts_with(signature));
        found.map(|&(_, reason)| reason)
    };
    if let Some(reason) = look_up(TEXT_SIGNATURES) {
        Some(reason)
    } else if extension == "svg" {
        Some(PICTURE)
    } else if extension == "plist" && memmem::find(head, b"<key>Mailbox").is_some() {
        Some(names::BOOKKEEPING)
    } else if !is_binary(head) {
        None
    } else {
        Some(look_up(BINARY_SIGNATURES).unwrap_or(UNKNOWN))
    }
}

/// Whether the bytes hold more control characters than text does.
pub fn is_binary(bytes: &[u8]) -> bool {
    const BYTES_EXAMINED: usize = 4096;
    // Most binary formats have a zero in their signature or just after it.
    const SIGNATURE_BYTES: usize = 16;
    // Old mail and logs have a few. Random bytes have about one in eleven.
    const ALLOWED_ONE_IN: usize = 50;
    const ALWAYS_ALLOWED: usize = 2;

    if matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
        // A byte order mark shows UTF-16, unless it is that of UTF-32.
        return bytes[2..].starts_with(&[0, 0]);
    }
    let head = &bytes[..bytes.len().min(BYTES_EXAMINED)];
    // Bell, backspace, the kinds of white space, end of file and escape all occur in text.
    let controls = head.iter().filter(|byte| matches!(byte, 0..=6 | 14..=25 | 28..=31)).count();
    controls > ALWAYS_ALLOWED + head.len() / ALLOWED_ONE_IN
        || head[..head.len().min(SIGNATURE_BYTES)].contains(&0)
}
