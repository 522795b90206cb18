//! The formats that can be read.

pub mod html;
pub mod json;
pub mod lines;
pub mod mail;
pub mod office;
pub mod pdf;
pub mod plain;
pub mod records;
pub mod smart;
pub mod table;
pub mod unreadable;
pub mod xml;
