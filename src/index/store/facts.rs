//! What is kept of each copy as numbers, so that merging and threading need not read any text.

use bytemuck::{Pod, Zeroable};

use crate::document::Kind;

/// The hashes by which copies are merged and messages threaded. 0 stands for none.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Facts {
    /// Of the whole document.
    pub content: u64,
    /// Of what its copies have in common.
    pub identity: u64,
    pub own_id: u64,
    /// Of the message that it answers.
    pub parent: u64,
    /// Of the thread that it names, or else of the first message that it refers to.
    pub root: u64,
    pub author: u64,
    pub date: StoredDate,
    /// Of its title without marks and tags, but with the tags that name a ticket.
    pub subject: u32,
    /// 0 also for a title such as "(no subject)".
    pub subject_words: u8,
    /// 1 if its title is marked as a reply's, else 0.
    pub is_reply: u8,
    /// A [`Kind`].
    pub kind: u16,
}

impl Facts {
    pub fn is(&self, kind: Kind) -> bool {
        self.kind == kind as u16
    }
}

/// The hash that [`Facts`] keep of a text, which is 0 only for `None`.
pub fn link_hash(text: Option<&str>) -> u64 {
    text.map_or(0, |text| xxhash_rust::xxh3::xxh3_64(text.as_bytes()).max(1))
}

/// Seconds since 1970, or no date, which comes before all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct StoredDate(i64);

impl StoredDate {
    const NONE: Self = Self(i64::MIN);

    pub fn new(date: Option<i64>) -> Self {
        date.map_or(Self::NONE, Self)
    }

    #[inline]
    pub fn get(self) -> Option<i64> {
        if self == Self::NONE { None } else { Some(self.0) }
    }

    pub fn to_le_bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }
}
