//! The browser, as the real binary in a real pseudo-terminal.

mod archive;
mod jobs;
mod journeys;
mod keeping;
mod panes;
mod papercuts;
mod people;
mod preview;
#[path = "../support/programs.rs"]
mod programs;
mod pty;
mod random;
mod reading;
mod repeats;
mod screens;
#[allow(dead_code, reason = "the commands' tests use the rest of it")]
#[path = "../support/mod.rs"]
mod support;
mod terminal;
mod time;
