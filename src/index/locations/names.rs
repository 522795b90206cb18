//! The names that locations refer to by number. Archive members and sets of sources share one list.

use std::str::Split;

use bytemuck::{Pod, Zeroable};
use foldhash::{HashMap, HashSet};

use super::{Location, Locations};
use crate::index::error::Damaged;

/// A set of sources is stored as one name, with this between its sources.
const SOURCE_SEPARATOR: char = '\n';

pub(super) fn split_sources(name: &str) -> Split<'_, char> {
    name.split(SOURCE_SEPARATOR)
}

/// The number of a path inside an archive, or of none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct MemberId(u32);

impl MemberId {
    const NONE: Self = Self(u32::MAX);

    pub(super) fn index(self) -> Option<usize> {
        if self == Self::NONE { None } else { Some(self.0 as usize) }
    }
}

/// The number of the lists, newsgroups, folders or feeds that a document is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct SourceSetId(u32);

impl SourceSetId {
    pub(super) const FIRST: Self = Self(0);

    pub(super) fn all(name_count: usize) -> Vec<Self> {
        (0..name_count as u32).map(Self).collect()
    }

    /// Its position in [`Locations::source_sets`].
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Numbers the names of the next commit.
#[derive(Default)]
pub struct NameTable {
    numbers: HashMap<String, u32>,
    pub(super) names: Vec<String>,
    /// By name of the base: its number here, once it has one.
    adopted: Vec<Option<u32>>,
}

impl NameTable {
    fn number(&mut self, name: &str) -> u32 {
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        let number = self.names.len() as u32;
        self.numbers.insert(name.to_owned(), number);
        self.names.push(name.to_owned());
        number
    }

    pub fn member(&mut self, path: Option<&str>) -> MemberId {
        match path {
            Some(path) => MemberId(self.number(path)),
            None => MemberId::NONE,
        }
    }

    pub fn member_name(&self, member: MemberId) -> Option<&str> {
        Some(&self.names[member.index()?])
    }

    pub fn source_set(&mut self, sources: &[String]) -> SourceSetId {
        // This runs under a lock for every document, and nearly all have one plain source.
        if let [only] = sources
            && !only.contains(SOURCE_SEPARATOR)
        {
            return SourceSetId(self.number(only));
        }
        let cleaned: Vec<String> =
            sources.iter().map(|source| source.replace(SOURCE_SEPARATOR, " ")).collect();
        SourceSetId(self.number(&cleaned.join(&SOURCE_SEPARATOR.to_string())))
    }

    /// The set of all the sources of some locations, in the order of their first mention.
    pub fn union(&mut self, locations: &[Location]) -> SourceSetId {
        let Some(first) = locations.first() else { return SourceSetId::FIRST };
        if locations.iter().all(|location| location.sources == first.sources) {
            return first.sources;
        }
        let mut seen = HashSet::default();
        let mut sources = Vec::new();
        for location in locations {
            for source in split_sources(&self.names[location.sources.index()]) {
                if seen.insert(source) {
                    sources.push(source.to_owned());
                }
            }
        }
        self.source_set(&sources)
    }

    /// A location of the base, with the numbers that its names have here.
    #[inline]
    pub fn adopt(&mut self, base: &Locations, old: &Location) -> Result<Location, Damaged> {
        let member = match old.member.index() {
            Some(name) => MemberId(self.adopt_name(base, name)?),
            None => MemberId::NONE,
        };
        Ok(Location { member, sources: self.adopt_sources(base, old.sources)?, ..*old })
    }

    /// The number here of a set of sources of the base.
    #[inline]
    pub fn adopt_sources(
        &mut self,
        base: &Locations,
        old: SourceSetId,
    ) -> Result<SourceSetId, Damaged> {
        Ok(SourceSetId(self.adopt_name(base, old.index())?))
    }

    fn adopt_name(&mut self, base: &Locations, old: usize) -> Result<u32, Damaged> {
        if let Some(&Some(number)) = self.adopted.get(old) {
            return Ok(number);
        }
        let number = self.number(base.columns.names.text(old)?);
        self.adopted.resize(base.columns.names.count(), None);
        self.adopted[old] = Some(number);
        Ok(number)
    }
}
