//! Mail and news: the files that hold messages, and the messages themselves.

mod address;
mod attachment;
mod author;
mod body;
mod calendar;
mod charsets;
mod contents;
mod dates;
mod disguised;
mod encodings;
mod enriched;
mod envelope;
mod forms;
mod header_fields;
mod headers;
mod inline;
mod labels;
pub mod mapi;
mod marked;
mod mbox;
pub mod message;
mod message_file;
mod message_ids;
mod mime;
pub mod omission;
mod parameters;
mod signed;
mod wrapping;

pub use attachment::Attachment;
pub use body::attachments;
pub use headers::{CONVINCING, Entity, evidence};
pub use marked::MarkedMailbox;
pub use mbox::Mbox;
pub use message::parse as parse_message;
pub use message_file::MessageFile;
pub use wrapping::unwrapped;
