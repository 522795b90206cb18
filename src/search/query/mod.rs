//! The query language, which follows notmuch's.

mod parser;
mod pattern;
mod period;
mod prefixes;
#[cfg(test)]
mod tests;
mod tree;

pub use pattern::Pattern;
pub use period::Period;
pub use tree::{
    Condition, Matching, Query, QueryError, TextAttribute, Within, Words, field_key, quote,
};
