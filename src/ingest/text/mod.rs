//! What several formats need in order to read text: character sets, white space, dates and markup.

pub mod charset;
pub mod date;
pub mod entities;
pub mod html;
pub mod imap_utf7;
pub mod lines;
pub mod markup;
mod spacing;
pub mod tidy;
