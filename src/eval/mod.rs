//! Measuring how well a view is clustered and searched. Knows nothing of how the results are shown.

mod agreement;
mod classes;
mod clustering;
mod internal;
mod retrieval;

pub use agreement::Agreement;
pub use classes::Classes;
pub use clustering::{Evaluation, Measures, evaluate_against_classes, evaluate_clusters};
pub use retrieval::{Histogram, Hypothesis, Ranking, Retrieval, evaluate_retrieval};
