//! Keeping track of the ids that are in use.

use foldhash::HashSet;

use super::Earlier;
use super::document::MergedDocument;

/// The keys of the ids that today's documents have so far, the settled ones too.
pub struct TakenKeys<'a> {
    given: HashSet<u64>,
    /// The last commit, if it has settled rows.
    earlier: Option<Earlier<'a>>,
}

impl<'a> TakenKeys<'a> {
    pub fn new(documents: &[MergedDocument], earlier: Option<Earlier<'a>>) -> Self {
        let mut given = HashSet::with_capacity_and_hasher(documents.len(), Default::default());
        given.extend(documents.iter().filter(|own| own.has_id()).map(|own| own.key));
        Self { given, earlier: earlier.filter(|last| last.rows.len() < last.index.live().len()) }
    }

    pub fn contains(&self, key: u64) -> bool {
        self.given.contains(&key) || self.is_settled(key)
    }

    /// Whether the key was still free.
    pub fn insert(&mut self, key: u64) -> bool {
        !self.is_settled(key) && self.given.insert(key)
    }

    fn is_settled(&self, key: u64) -> bool {
        let Some(Earlier { index, rows }) = self.earlier else { return false };
        index.documents().row_with_key(key).is_some_and(|row| rows.binary_search(&row).is_err())
    }
}
