//! The pipeline from sources to a committed index, for a new one and for an update alike.
//!
//! | Stage | Does |
//! |---|---|
//! | `plan` | Compares the files with the last commit, and chooses to do nothing, append or rebuild |
//! | `read` | Stores each copy of a document, and splits it into words |
//! | `affected` | Chooses the rows that an update works out again. A full build takes every document |
//! | `dedupe` | Merges copies into documents, and gives each its id |
//! | `thread` | Joins documents into threads |
//! | `analyse` | Learns or reuses the model, and writes the postings and the vocabulary |
//! | `derive` | Works out vectors and fine clusters, and gives the new documents their rows |
//! | `catalogue` | Records which rows are live, their threads, and where they were found |
//! | `robots` | Finds the messages that programs wrote |
//! | `repeats` | Groups copies and near-copies |
//! | `people` | Merges the spellings of authors, and records whom each document answers |
//!
//! `run` takes them in turn, and `compare` the last three at once. No result depends on the order in which threads finish.

mod affected;
mod analyse;
mod catalogue;
mod compare;
mod contents;
mod dedupe;
mod derive;
mod job;
mod locks;
mod omissions;
mod origin;
mod people;
mod plan;
mod read;
mod related;
mod repeats;
mod robots;
mod run;
#[cfg(test)]
mod tests;
mod thread;

pub use dedupe::{FileIdentity, IdMemory, file_identities};
pub use job::{Amount, Changes, Job, Observer};
pub use origin::Origin;
pub use run::{list, update};
