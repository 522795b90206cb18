//! Outlook's own form of a message: a list of MAPI properties, with recipients and attachments.
//!
//! PST files, `.msg` files and TNEF (`winmail.dat`) all store it. Each is read into a `Message`,
//! which `compose` turns into RFC 5322. From there on it is indexed and exported like other mail.

pub mod compose;
mod compressed_rtf;
mod envelope;
pub mod items;
pub mod message;
pub mod msg;
pub mod named;
mod people;
pub mod properties;
pub mod tags;
pub mod tnef;
