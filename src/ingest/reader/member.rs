//! Files within files.

use std::io::Read;

use crate::ingest::fault::Fault;

/// One file in an archive or repository.
pub struct Member<'a> {
    /// Its path within the archive, which no other member has.
    pub path: String,
    pub size: u64,
    /// How far into the archive it reaches, for the progress bar and the limit on unpacking.
    /// A reader that takes its members from the item's stream gives 0, as that is counted already.
    pub reaches: u64,
    /// Its bytes, or why they cannot be had.
    pub content: Result<&'a mut dyn Read, Fault>,
}

/// Takes the members of an archive one by one. Its error must end the visit.
pub type MemberVisitor<'a> = dyn FnMut(Member) -> Result<(), Fault> + 'a;

/// Hands each member of an archive to a visitor, in order.
pub type VisitAll<'a> = Box<dyn FnOnce(&mut MemberVisitor) -> Result<(), Fault> + 'a>;
