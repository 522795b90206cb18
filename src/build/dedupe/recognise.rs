//! Finding today's documents in the last commit, so that they keep their ids.

use rayon::prelude::*;

use super::document::MergedDocument;
use crate::build::plan::Survey;
use crate::document::Row;
use crate::index::{Damaged, FileId, Index, Location, Store};

pub struct Recogniser<'a> {
    /// The last commit.
    pub index: &'a Index,
    pub survey: &'a Survey<'a>,
    /// These two are today's.
    pub locations: &'a [Location],
    pub store: &'a Store,
}

/// A row of the last commit and where it was, with its file by today's number.
#[derive(Clone, Copy)]
struct OldRow {
    row: Row,
    file: Option<FileId>,
    start: u64,
}

impl Recogniser<'_> {
    /// Pairs documents with rows of the same identity. `identities` are theirs, in rising order.
    pub fn match_identities(
        &self,
        documents: &mut [MergedDocument],
        identities: &[u64],
        rows: &[Row],
    ) -> Result<(), Damaged> {
        let with_identity = |&row: &Row| Ok((self.index.documents().facts(row)?.identity, row));
        let mut old: Vec<(u64, Row)> =
            rows.par_iter().map(with_identity).collect::<Result<_, Damaged>>()?;
        old.par_sort_unstable();

        let mut start = 0;
        for rows in old.chunk_by(|a, b| a.0 == b.0) {
            let identity = rows[0].0;
            start += identities[start..].iter().take_while(|&&own| own < identity).count();
            let count = identities[start..].iter().take_while(|&&own| own == identity).count();
            match (&mut documents[start..start + count], rows) {
                ([], _) => {}
                ([document], &[(_, row)]) => self.pair(document, row)?,
                (equals, _) => self.pair_equals(equals, rows)?,
            }
        }
        Ok(())
    }

    /// Another copy may stand for a message now. It then keeps its id, but needs a new row.
    fn pair(&self, document: &mut MergedDocument, row: Row) -> Result<(), Damaged> {
        let old = self.index.documents();
        if old.facts(row)?.content == self.store.facts(document.copy).content {
            document.keep_row(row, old.key(row));
        } else {
            document.set_id(old.id(row)?);
        }
        Ok(())
    }

    /// Pairs equal documents with equal rows: first those in the same file, in reading order, and
    /// then whatever is left of both. The documents are sorted by file.
    fn pair_equals(
        &self,
        documents: &mut [MergedDocument],
        rows: &[(u64, Row)],
    ) -> Result<(), Damaged> {
        let mut old_rows = Vec::new();
        for &(_, row) in rows {
            let location = self.index.locations().first(row)?;
            let file = self.survey.renumber(location.file);
            old_rows.push(OldRow { row, file, start: location.start });
        }
        old_rows.sort_by_key(|old| (old.file, old.start));

        let mut old_rows = old_rows.into_iter().peekable();
        let mut spare_rows = Vec::new();
        let mut unpaired = Vec::new();
        for document in documents {
            let file = Some(document.locations(self.locations)[0].file);
            while let Some(passed) = old_rows.next_if(|old| old.file < file) {
                spare_rows.push(passed);
            }
            match old_rows.next_if(|old| old.file == file) {
                Some(old) => self.pair(document, old.row)?,
                None => unpaired.push(document),
            }
        }
        spare_rows.extend(old_rows);
        for (document, old) in unpaired.into_iter().zip(spare_rows) {
            self.pair(document, old.row)?;
        }
        Ok(())
    }
}
