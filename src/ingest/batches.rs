//! SHIM: use `reader::{Splitter, Cut, pieces}`.

use std::ops::Range;

use super::fault::Fault;
pub use super::reader::Cut;
use super::reader::{self, Parsed};

pub trait Splitter: Sync {
    fn cut(&self, bytes: &[u8], last: bool) -> Option<Cut>;

    fn parse(&self, piece: &[u8]) -> anyhow::Result<Option<Parsed>>;

    fn find_start(&self, _bytes: &[u8]) -> Option<usize> {
        None
    }

    fn settled_after(&self) -> Option<u64> {
        None
    }
}

pub struct Adapter<'a>(pub &'a dyn Splitter);

impl reader::Splitter for Adapter<'_> {
    fn cut(&self, bytes: &[u8], is_last: bool) -> Option<Cut> {
        self.0.cut(bytes, is_last)
    }

    fn parse(&self, piece: &[u8]) -> Result<Option<Parsed>, Fault> {
        Ok(self.0.parse(piece)?)
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        self.0.find_start(bytes)
    }

    fn settled_after(&self) -> Option<u64> {
        self.0.settled_after()
    }
}

pub fn pieces(splitter: &dyn Splitter, bytes: &[u8], last: bool) -> (Vec<Range<usize>>, usize) {
    reader::pieces(&Adapter(splitter), bytes, last)
}
