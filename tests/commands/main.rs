//! The commands, through the real binary.

mod basics;
mod cleaning;
mod damage;
mod docs;
mod eval;
mod export;
mod findable;
mod foreign;
mod layers;
mod mail;
mod panes;
mod people;
mod repeats;
mod report;
mod robots;
mod search;
mod stored;
mod stored_work;
#[path = "../support/mod.rs"]
mod support;
mod tag_histories;
mod tags;
mod time;
mod topics;
mod trails;
mod updates;
