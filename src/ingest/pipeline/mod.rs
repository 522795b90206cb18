//! From inputs to documents: threads, batches, locators, faults, sampling and resuming. Nothing here
//! depends on which format a file has.
//!
//! A `Run` is shared by all the inputs of one reading. An `InputRun` is the reading of one input,
//! and an `ItemRun` that of one file or archive member within it.

mod batches;
mod input_run;
mod item_run;
mod members;
mod originals;
mod output;
mod parallel;
mod people;
mod read;
mod renamed;
mod sample;
mod split;

pub use originals::{original, originals};
pub use read::read;
pub use sample::sample;
