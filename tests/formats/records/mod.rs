//! Files that hold many records.

mod fields;
mod json;
mod markup;
mod tables;

use super::*;

const TITLES: &[&str] = &["Chain care", "Côte de Blé"];
