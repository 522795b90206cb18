//! Mail and news: the files that hold messages, and the messages themselves.

mod address;
mod attachment;
mod body;
mod encodings;
mod envelope;
mod header_fields;
mod headers;
mod inline;
mod marked;
mod mbox;
mod message;
mod message_file;
mod message_ids;
mod mime;
mod wrapping;

pub use attachment::Attachment;
pub use body::attachments;
pub use headers::{CONVINCING, evidence};
pub use marked::MarkedMailbox;
pub use mbox::Mbox;
pub use message::parse as parse_message;
pub use message_file::MessageFile;
pub use wrapping::unwrapped;
