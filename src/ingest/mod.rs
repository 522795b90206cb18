//! Bytes to documents. Knows nothing of analysis or of the index.
//!
//! [`list`] walks the sources and finds the files. [`read`] takes the compression off each one
//! (`unpack`), finds its format in one ordered table (`formats`), and lets that format's `Reader`
//! hand documents to the `pipeline`, which spreads the work over the threads and records every
//! `Fault`.
//!
//! Imports run one way. From the bottom up: `limits`, `fault`, `options`, `names`, `globs`, `input`,
//! `steps`, `stream`, `unpack` and `text`; then `reader`; then `formats`; then `walk` and `pipeline`.

mod fault;
mod formats;
mod globs;
mod input;
mod limits;
mod names;
mod options;
mod pipeline;
mod reader;
mod steps;
mod stream;
#[cfg(test)]
mod tests;
mod text;
mod unpack;
mod walk;

pub use formats::mail::omission::{Omission, can_read_more};
pub use formats::mail::{Attachment, attachments, recipients};
pub use formats::tantivy::STEMS_NOTE;
pub use input::{Checkpoint, Found, Input, Listing, Outcome, Task, is_stream};
pub use options::{DateOrder, Options, parse_delimiter};
pub use pipeline::{original, originals, read, sample};
pub use walk::list;
