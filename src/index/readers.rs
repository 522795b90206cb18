//! The typed readers of an index.
#![allow(dead_code)] // SHIM

use bytemuck::{Pod, Zeroable};

use super::{Columns, Facts, Head, Index, Lists, NO_AUTHOR, Reader, TermWeight};
use crate::analysis::{Count, TermKey};
use crate::document::{Document, Kind, Row};
use crate::vector::TermId;

/// A part of an index is not as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the index is damaged; make it again with `buckshot index --rebuild`")]
pub struct Damaged;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct AuthorId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct SourceSetId(u32);

/// Sorts documents as their sources have them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ReadingOrder<'a>(u32, Option<&'a str>, u64);

fn text(lists: &Lists<u8>, index: usize) -> Result<&str, Damaged> {
    str::from_utf8(lists.get(index)).map_err(|_| Damaged)
}

impl Index {
    pub fn documents(&self) -> Documents<'_> {
        Documents(self)
    }
    pub fn locations(&self) -> Locations<'_> {
        Locations(self)
    }
    pub fn vocabulary(&self) -> Vocabulary<'_> {
        Vocabulary(self)
    }
    pub fn similarity(&self) -> Similarity<'_> {
        Similarity(self)
    }
    pub fn postings(&self) -> Result<&tantivy::Searcher, Damaged> {
        self.searcher().map_err(|_| Damaged)
    }
}

#[derive(Clone, Copy)]
pub struct Documents<'a>(&'a Index);

impl<'a> Documents<'a> {
    fn columns(self) -> &'a Columns {
        &self.0.columns
    }
    pub fn row_count(self) -> usize {
        self.0.rows()
    }
    pub fn id(self, row: Row) -> Result<&'a str, Damaged> {
        text(&self.columns().ids, row.index())
    }
    pub fn row_of(self, id: &str) -> Result<Option<Row>, Damaged> {
        Ok(self.0.row_of(id))
    }
    pub fn keys(self) -> &'a [u64] {
        &self.columns().keys
    }
    pub fn threads(self) -> Option<&'a [Row]> {
        self.0.about().has_threads.then_some(&self.columns().threads)
    }
    pub fn thread_root(self, row: Row) -> Row {
        self.columns().roots[row.index()]
    }
    pub fn has_authors(self) -> bool {
        self.columns().author_names.count() > 0
    }
    #[inline]
    pub fn author_id(self, row: Row) -> Option<AuthorId> {
        let author = self.columns().authors[row.index()];
        (author != NO_AUTHOR).then_some(AuthorId(author))
    }
    pub fn author_name(self, author: AuthorId) -> Result<&'a str, Damaged> {
        text(&self.columns().author_names, author.0 as usize)
    }
    pub fn author(self, row: Row) -> Result<Option<&'a str>, Damaged> {
        self.author_id(row).map(|author| self.author_name(author)).transpose()
    }
    pub fn facts(self, row: Row) -> Result<&'a Facts, Damaged> {
        Ok(self.0.store().facts(self.0.copy(row)))
    }
    pub fn head(self, row: Row) -> Result<Head<'a>, Damaged> {
        self.0.store().head(self.0.copy(row)).map_err(|_| Damaged)
    }
    pub fn title(self, row: Row) -> Result<(Kind, Option<&'a str>), Damaged> {
        Ok(self.0.store().title(self.0.copy(row)))
    }
    pub fn reader(self) -> DocumentReader<'a> {
        DocumentReader(self.0, self.0.store().reader())
    }
}

pub struct DocumentReader<'a>(&'a Index, Reader<'a>);

impl DocumentReader<'_> {
    pub fn document(&mut self, row: Row) -> Result<Document, Damaged> {
        self.1.document(self.0.copy(row)).map_err(|_| Damaged)
    }
    pub fn text(&mut self, row: Row) -> Result<&str, Damaged> {
        self.1.text(self.0.copy(row)).map_err(|_| Damaged)
    }
}

#[derive(Clone, Copy)]
pub struct Locations<'a>(pub &'a Index);

impl<'a> Locations<'a> {
    #[inline]
    pub fn source_set(self, row: Row) -> SourceSetId {
        SourceSetId(self.0.columns.sources[row.index()])
    }
    pub fn only_source_set(self) -> Option<SourceSetId> {
        (self.0.columns.names.count() == 1).then_some(SourceSetId(0))
    }
    pub fn source_names(self, set: SourceSetId) -> Result<std::str::Split<'a, char>, Damaged> {
        Ok(text(&self.0.columns.names, set.0 as usize)?.split('\n'))
    }
    pub fn sources(self, row: Row) -> Result<std::str::Split<'a, char>, Damaged> {
        self.source_names(self.source_set(row))
    }
    pub fn reading_order(self, row: Row) -> Result<ReadingOrder<'a>, Damaged> {
        let mut all = self.0.columns.sightings.get(row.index()).iter();
        let first = all.next().map(|seen| ReadingOrder(seen.file, self.0.member(seen), seen.start));
        first.ok_or(Damaged)
    }
}

#[derive(Clone, Copy)]
pub struct Vocabulary<'a>(&'a Index);

impl<'a> Vocabulary<'a> {
    pub fn find(self, key: TermKey) -> Option<TermId> {
        self.0.term(key)
    }
    pub fn spelling(self, term: TermId) -> Result<&'a str, Damaged> {
        text(&self.0.columns.spellings, term.index())
    }
    #[inline]
    pub fn weight(self, term: TermId) -> TermWeight {
        self.0.columns.term_weights[term.index()]
    }
}

#[derive(Clone, Copy)]
pub struct Similarity<'a>(&'a Index);

impl<'a> Similarity<'a> {
    pub fn term_counts(self, row: Row) -> impl Iterator<Item = Result<Count, Damaged>> + 'a {
        self.0.counts(row).map(Ok)
    }
}
