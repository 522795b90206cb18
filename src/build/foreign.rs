//! SHIM: delete this file and its callers. `ingest` reads other programs' indexes.

use std::path::Path;

pub use crate::ingest::STEMS_NOTE as STEMS;
use crate::ingest::{Found, Input, Options, Outcome};
use crate::progress::Progress;

pub fn input(_: &Path) -> Option<Input> {
    None
}

pub fn read(
    _: &Input,
    _: &Options,
    _: &Progress,
    _: impl Fn(Found) -> anyhow::Result<()>,
) -> anyhow::Result<Outcome> {
    unreachable!("`input` never gives one")
}
