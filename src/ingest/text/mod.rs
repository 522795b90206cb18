//! What several formats need in order to read text: character sets, dates and markup.

pub mod charset;
pub mod date;
pub mod markup;
