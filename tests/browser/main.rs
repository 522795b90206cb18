//! The browser, as the real binary in a real pseudo-terminal.

mod archive;
mod journeys;
mod keeping;
mod pty;
mod random;
mod screens;
mod terminal;
