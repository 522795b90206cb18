//! Reading binary structures whose offsets and lengths may be wrong.

use crate::ingest::fault::Fault;
use crate::ingest::limits;

/// How every compound file starts, be it an Outlook message or in an old Office format.
pub const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

pub fn damaged() -> Fault {
    Fault::damaged("damaged or cut short")
}

pub fn slice(bytes: &[u8], at: usize, length: usize) -> Result<&[u8], Fault> {
    bytes.get(at..).and_then(|rest| rest.get(..length)).ok_or_else(damaged)
}

/// The little-endian number in some bytes, of which there are at most eight.
pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// The little-endian number of `width` bytes at an offset.
pub fn number(bytes: &[u8], at: usize, width: usize) -> Result<u64, Fault> {
    slice(bytes, at, width).map(little_endian)
}

pub fn u16_at(bytes: &[u8], at: usize) -> Result<u16, Fault> {
    Ok(number(bytes, at, 2)? as u16)
}

pub fn u32_at(bytes: &[u8], at: usize) -> Result<u32, Fault> {
    Ok(number(bytes, at, 4)? as u32)
}

/// Counts the memory that one message takes. Its parts can point to the same bytes many times over,
/// so the size of its file is no bound.
#[derive(Default)]
pub struct MessageSize(usize);

impl MessageSize {
    /// What keeping a value costs beside its bytes, so that empty ones reach the limit too.
    const OVERHEAD_BYTES: usize = 32;

    pub fn add(&mut self, bytes: usize) -> Result<(), Fault> {
        self.0 = self.0.saturating_add(bytes).saturating_add(Self::OVERHEAD_BYTES);
        if self.0 > limits::DOCUMENT_BYTES { Err(Fault::TooLarge) } else { Ok(()) }
    }
}
