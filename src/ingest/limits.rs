//! The limits past which an item is refused. `docs/formats.md` lists them.
//!
//! Each is far above what real files need. They exist so that a damaged or hostile file is refused
//! quickly, before it uses up the memory or the stack.

/// The size of one message, record or whole-file document, after decompression. Each thread may
/// hold one such document in memory.
pub const DOCUMENT_BYTES: usize = 256 << 20;

/// MIME parts within parts, forwarded messages included. Each level is a recursive call.
pub const MIME_DEPTH: usize = 64;

/// XML elements within elements. Each level is a recursive call.
pub const XML_DEPTH: usize = 512;

/// RTF groups within groups. Each level keeps its settings in memory. Converters from HTML leave
/// groups open, so real files can be hundreds deep.
pub const RTF_DEPTH: usize = 10_000;

/// The rows and columns of a sheet. These are the most that any spreadsheet program allows.
pub const SHEET_ROWS: u64 = 1 << 24;
pub const SHEET_COLUMNS: usize = 1 << 14;

/// The memory for the texts of an XLS workbook, and that for the grids of its sheets. Unlike other
/// workbooks it is loaded whole. This holds two sheets of the largest size that the format allows.
pub const XLS_BYTES: u64 = 1 << 30;

/// The length to which the name of a field is cut, since every value carries a copy of it.
pub const NAME_BYTES: usize = 200;

/// How long `pdftotext` may take over one file, since a damaged one can make it run for ever.
pub const PDF_SECONDS: u64 = 60;

/// Layers of compression around one file, and archives within archives. An archive can be made to
/// contain itself.
pub const WRAPPING_DEPTH: usize = 8;

/// How many times its own size a file may grow to when it is unpacked, on top of
/// `EXPANSION_ALLOWANCE`. This is half of the most that one layer of gzip can reach.
pub const EXPANSION_RATIO: u64 = 500;

/// The size to which any file may be unpacked, so that the largest document always fits.
pub const EXPANSION_ALLOWANCE: u64 = 256 << 20;
