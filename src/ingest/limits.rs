//! The limits past which an item is refused. `docs/formats.md` lists them.

/// The size of one message, record or whole-file document, after decompression.
pub const DOCUMENT_BYTES: usize = 256 << 20;

/// MIME parts within parts, forwarded messages included.
pub const MIME_DEPTH: usize = 64;

/// XML elements within elements.
pub const XML_DEPTH: usize = 512;

/// The length to which the name of a field is cut, since every value carries a copy of it.
pub const NAME_BYTES: usize = 200;

/// How long `pdftotext` may take over one file.
pub const PDF_SECONDS: u64 = 60;

/// Layers of compression around one file, and archives within archives.
pub const WRAPPING_DEPTH: usize = 8;

/// How many times larger than itself a file may become when it is unpacked...
pub const EXPANSION_RATIO: u64 = 500;

/// ...beyond this many bytes, to which any file may grow.
pub const EXPANSION_ALLOWANCE: u64 = 256 << 20;

/// The reason given for an item that is too large.
pub fn too_large() -> String {
    format!("larger than the limit of {} MB for one document", DOCUMENT_BYTES >> 20)
}
