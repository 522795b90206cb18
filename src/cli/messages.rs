//! What the commands say on standard error.

use std::io::{self, Write};

use anyhow::anyhow;
use unicode_width::UnicodeWidthStr;

use crate::browse::{QueryError, Skipped, Step};
use crate::text::{counted, inert, inert_line};

/// A longer query would wrap so often that marks under it would point at nothing.
const MAX_UNDERLINED_BYTES: usize = 500;

/// Says something on standard error. If that is closed, there is nobody to tell.
pub fn warn(message: &str) {
    writeln!(io::stderr(), "buckshot: {}", inert(message)).ok();
}

/// Names up to `limit` of the files that could not be read.
pub fn warn_of_skipped(skipped: &[Skipped], limit: usize) {
    for Skipped { path, reason } in skipped.iter().take(limit) {
        warn(&format!("skipped {}: {reason}", inert_line(path)));
    }
    if skipped.len() > limit {
        let total = counted(skipped.len(), "item");
        warn(&format!("skipped {total} in all; `buckshot index` names every one"));
    }
}

/// If a step failed on a bad query, adds the query to the error, with its fault underlined.
pub fn underline_query_error(error: anyhow::Error, step: &Step) -> anyhow::Error {
    let Step::Query { query, .. } = step else { return error };
    let Some(QueryError { message, at }) = error.downcast_ref() else { return error };
    if query.len() >= MAX_UNDERLINED_BYTES {
        return error;
    }
    let indent = " ".repeat(inert_line(&query[..at.start]).width());
    let marks = "^".repeat(inert_line(&query[at.clone()]).width().max(1));
    anyhow!("{message}\n  {}\n  {indent}{marks}", inert_line(query))
}
