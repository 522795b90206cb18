//! Files that hold many records.

mod bibliographies;
mod chats;
mod fields;
mod json;
mod markup;
mod sites;
mod spreadsheets;
mod tables;

use super::*;

const TITLES: &[&str] = &["Chain care", "Côte de Blé"];
