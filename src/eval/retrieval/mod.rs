//! Measures that need queries and relevance judgements.

mod hypothesis;
mod precision;
mod qrels;
mod queries;
mod searches;

pub use hypothesis::{Histogram, Hypothesis};
pub use searches::{Ranking, Retrieval, evaluate_retrieval};
