//! The query language, which follows notmuch's.

mod parser;
mod pattern;
mod period;
mod prefixes;
mod relative_date;
#[cfg(test)]
mod tests;
mod tree;
mod unsupported;

pub use pattern::Pattern;
pub use period::Period;
pub use tree::{
    Condition, Matching, Query, QueryError, State, TextAttribute, Within, Words, field_key, quote,
};
pub use unsupported::notmuch_prefix_message;
