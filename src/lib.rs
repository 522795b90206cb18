//! Scatter/Gather browsing of mail archives and document collections.

pub mod cluster;

pub mod config;

pub mod document;

pub mod ingest;

pub mod jobs;

pub mod progress;

pub mod vector;
