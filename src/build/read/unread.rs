//! The files, and starts of files, that an update did not read again. The base's locations there
//! still stand.

use crate::build::plan::Survey;
use crate::document::Row;
use crate::index::{Damaged, FileId, Location, Locations, NameTable};
use crate::ingest::Outcome;

#[derive(Default)]
pub struct Unread {
    /// By file of the base, unless it is gone.
    files: Vec<Option<UnreadPart>>,
}

#[derive(Clone, Copy)]
struct UnreadPart {
    /// Today's number of the file.
    file: FileId,
    /// The offset from which it was read again.
    end: u64,
}

impl Unread {
    pub fn new(survey: &Survey, outcomes: &[(FileId, Outcome)]) -> Self {
        let mut ends = vec![u64::MAX; survey.listing.inputs.len()];
        for (file, outcome) in outcomes {
            ends[file.index()] = outcome.resumed_at.unwrap_or(0);
        }
        let part_of = |file: FileId| UnreadPart { file, end: ends[file.index()] };
        Self { files: survey.renumbered().iter().map(|file| file.map(part_of)).collect() }
    }

    /// Today's number for a file of the base, unless it is gone.
    pub fn renumber(&self, old: FileId) -> Option<FileId> {
        self.files[old.index()].map(|part| part.file)
    }

    /// Whether a location of the base still stands.
    #[inline]
    pub fn holds(&self, old: &Location) -> bool {
        self.files[old.file.index()].is_some_and(|part| old.start < part.end)
    }

    /// A location of the base with today's numbers for its file and names, if it still stands.
    #[inline]
    pub fn adopt(
        &self,
        base: &Locations,
        old: &Location,
        names: &mut NameTable,
    ) -> Result<Option<Location>, Damaged> {
        match self.renumber(old.file) {
            Some(file) if self.holds(old) => Ok(Some(Location { file, ..names.adopt(base, old)? })),
            _ => Ok(None),
        }
    }

    /// Appends those of a row's locations that still stand.
    #[inline]
    pub fn add_locations(
        &self,
        base: &Locations,
        row: Row,
        names: &mut NameTable,
        out: &mut Vec<Location>,
    ) -> Result<(), Damaged> {
        for old in base.of(row)? {
            out.extend(self.adopt(base, old, names)?);
        }
        Ok(())
    }
}
