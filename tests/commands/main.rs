//! The commands, through the real binary.

mod basics;
mod export;
mod foreign;
mod mail;
mod search;
#[path = "../support/mod.rs"]
mod support;
mod topics;
mod trails;
mod updates;
