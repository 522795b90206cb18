//! The tantivy side: which words stand where. Words are indexed folded but not stemmed, so that
//! phrases and prefixes match what was written. A query finds a word's other forms for itself.
//!
//! Every row, deleted or not, is one document of one segment.

mod dictionary;
mod segment;
mod zone;

use std::io;
use std::sync::OnceLock;

use anyhow::Context;
use tantivy::index::SegmentMeta;
use tantivy::{ReloadPolicy, Searcher, SegmentReader};
pub use zone::{schema, zone_field};

use super::error::{Damaged, check};
use super::storage::{Column, Commit, Draft, SegmentDirectory, columns, expect_length};
use crate::analysis::{ListMarks, TokenBatch, TokenisedText};
use crate::document::Row;

columns! {
    /// The row of each of tantivy's documents, segment after segment.
    rows: Column<Row> = Append "addresses",
    /// By row: what a list may have added to it.
    list_marks: Option<Column<ListMarks>> = Append "list_marks",
}

/// Postings that are opened on first use, since most commands never search for a word.
pub struct LazyPostings {
    columns: Columns,
    directory: SegmentDirectory,
    searcher: OnceLock<Searcher>,
}

impl LazyPostings {
    pub fn open(commit: &Commit, rows: usize) -> io::Result<Self> {
        let columns = Columns::open(commit)?;
        expect_length("addresses", columns.rows.len(), rows)?;
        if let Some(marks) = &columns.list_marks {
            expect_length("list_marks", marks.len(), rows)?;
        }
        Ok(Self { columns, directory: commit.segment_directory()?, searcher: OnceLock::new() })
    }

    pub fn get(&self) -> anyhow::Result<Postings<'_>> {
        let searcher = match self.searcher.get() {
            Some(searcher) => searcher,
            None => {
                let searcher = Damaged::catch(|| self.open_searcher().context(Damaged))?;
                check(searcher.num_docs() == self.columns.rows.len() as u64)?;
                self.searcher.get_or_init(|| searcher)
            }
        };
        Ok(Postings {
            searcher,
            rows: &self.columns.rows,
            list_marks: self.columns.list_marks.as_ref(),
        })
    }

    fn open_searcher(&self) -> tantivy::Result<Searcher> {
        let index = tantivy::Index::open(self.directory.clone())?;
        let reader = index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        Ok(reader.searcher())
    }
}

#[derive(Clone, Copy)]
pub struct Postings<'a> {
    searcher: &'a Searcher,
    rows: &'a [Row],
    list_marks: Option<&'a Column<ListMarks>>,
}

impl<'a> Postings<'a> {
    pub fn searcher(self) -> &'a Searcher {
        self.searcher
    }

    /// How many documents the segments hold, deleted ones too.
    pub fn document_count(self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub fn list_marks(self, row: Row) -> ListMarks {
        self.list_marks.map(|marks| marks[row.index()]).unwrap_or_default()
    }

    /// Each segment, with the row of each of its documents.
    pub fn segments(self) -> Vec<(&'a SegmentReader, &'a [Row])> {
        let mut segments = Vec::new();
        let mut start = 0;
        for segment in self.searcher.segment_readers() {
            let end = start + segment.max_doc() as usize;
            segments.push((segment, &self.rows[start..end]));
            start = end;
        }
        segments
    }
}

/// A segment whose files have been written, but whose documents have no rows yet.
pub struct NewSegment {
    meta: SegmentMeta,
    /// By text.
    list_marks: Vec<ListMarks>,
}

pub struct PostingsWriter {
    columns: ColumnWriters,
    index: tantivy::Index,
    segments: Vec<SegmentMeta>,
    /// Of the new rows, in the order of their segments.
    list_marks: Vec<(Row, ListMarks)>,
}

impl PostingsWriter {
    pub(super) fn new(draft: &Draft) -> anyhow::Result<Self> {
        let index = tantivy::Index::open(draft.segment_directory())?;
        let segments = index.searchable_segment_metas()?;
        Ok(Self { columns: ColumnWriters::new(draft)?, index, segments, list_marks: Vec::new() })
    }

    /// Writes some texts of a batch as one segment. Many threads may do so at once.
    pub fn write_segment(
        &self,
        batch: &TokenBatch,
        texts: &[TokenisedText],
    ) -> anyhow::Result<NewSegment> {
        let meta = segment::write(&self.index, batch, texts)?;
        Ok(NewSegment { meta, list_marks: texts.iter().map(|text| text.list_marks).collect() })
    }

    /// Makes a segment part of the commit, given the row of each of its texts.
    pub fn add_segment(&mut self, segment: NewSegment, rows: &[Row]) -> io::Result<()> {
        assert_eq!(rows.len(), segment.meta.max_doc() as usize, "every text needs a row");
        self.segments.push(segment.meta);
        self.list_marks.extend(rows.iter().copied().zip(segment.list_marks));
        self.columns.rows.extend(rows)
    }

    pub(super) fn finish(mut self, draft: &mut Draft) -> io::Result<Vec<SegmentMeta>> {
        if let Some(column) = &mut self.columns.list_marks {
            self.list_marks.sort_unstable_by_key(|&(row, _)| row);
            for &(_, marks) in &self.list_marks {
                column.push(marks)?;
            }
        }
        self.columns.finish(draft)?;
        Ok(self.segments)
    }
}
