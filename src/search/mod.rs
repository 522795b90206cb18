//! Queries and "more like this". Knows nothing of the screen.
//!
//! Sets of rows, and hits that have not been ranked by [`best`], are always in rising row order.

mod clusters;
mod conditions;
mod evaluate;
mod filter;
mod forms;
mod highlight;
mod hit;
mod lists;
mod people;
mod probe;
mod query;
mod scoring;
mod similar;
mod via;
mod words;

pub use conditions::{field_values, find_id};
pub use evaluate::{SearchResults, count_footer_hits, search};
pub use filter::{Filter, filter_any};
pub use highlight::Highlighter;
pub use hit::{Hit, best};
pub use people::find_people;
pub use probe::Probe;
pub use query::{Condition, Matching, Query, QueryError, State, field_key, quote};
pub use similar::{cosines, similar};
pub use via::Via;
