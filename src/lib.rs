//! Scatter/Gather browsing of mail archives and document collections.
//!
//! Open a collection with [`library::open`], take the [`browse::View`] of all of it, and scatter
//! that or apply a [`browse::Step`] to it:
//!
//! ```no_run
#![doc = include_str!("../examples/scatter.rs")]
//! ```

#![deny(unsafe_code)]
#![warn(missing_docs)]

pub mod browse;
pub mod export;
pub mod library;
pub mod progress;

mod analysis;
mod build;
mod choice;
mod cli;
mod cluster;
mod config;
mod digest;
mod document;
mod eval;
mod files;
mod index;
mod ingest;
mod jobs;
mod mail_header;
mod search;
mod text;
mod tui;
mod vector;

pub use cli::{command_line, main as run_program};
