//! The files in which Outlook keeps mail. `mail::mapi` turns what they hold into ordinary messages.

mod document;
mod message_file;
mod pst;

pub use message_file::OutlookMessage;
pub use pst::Pst;
