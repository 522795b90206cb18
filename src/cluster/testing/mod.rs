//! Generated sets, and the tests that every method must pass.

mod contract;
pub mod planted;

pub use planted::Planted;
