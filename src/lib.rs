//! Scatter/Gather browsing of mail archives and document collections.

pub mod analysis;

pub mod browse;

pub mod build;

pub mod cli;

pub mod cluster;

pub mod config;

pub mod digest;

pub mod document;

pub mod eval;

pub mod export;

pub mod index;

pub mod ingest;

pub mod jobs;

pub mod progress;

pub mod search;

pub mod text;

pub mod tui;

pub mod vector;
