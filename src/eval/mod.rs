//! Measures of clusterings and of rankings. Knows nothing of the index or the screen.

mod agreement;
mod internal;
pub mod retrieval;

pub use agreement::Agreement;
pub use internal::Internal;
