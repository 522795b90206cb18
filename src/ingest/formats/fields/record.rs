//! A record as a reader hands it over.

use crate::ingest::limits;

/// A record's names and values, in order. A name may repeat.
pub type RecordFields = Vec<(String, String)>;

/// Cuts a field's name to the limit.
pub fn limit_name(mut name: String) -> String {
    name.truncate(name.floor_char_boundary(limits::NAME_BYTES));
    name
}
