//! Documents in full, for showing and exporting: their records, originals and vectors.

use std::path::Path;

use anyhow::Context;
use foldhash::HashSet;
use rayon::prelude::*;

use super::collection::Collection;
use super::view::View;
use crate::cluster::space::TermSpace;
use crate::document::{Document, Kind, Place, Row};
use crate::index::DocumentReader;
use crate::ingest::{self, Attachment};
use crate::progress::Progress;

/// A document with all that the index knows about it.
#[derive(Clone, Debug)]
pub struct Record {
    /// Its id.
    pub id: String,
    /// What all documents of its thread share.
    pub thread: Option<String>,
    /// The id of the first of its copies and near-copies, unless it is that one.
    pub repeats: Option<String>,
    /// Its lists, newsgroups, folders or feeds, the main one first.
    pub sources: Vec<String>,
    /// The file that it came from.
    pub path: Option<String>,
    /// The document. Its text is empty unless `has_text`.
    pub document: Document,
    /// Whether the text was asked for.
    pub has_text: bool,
    /// The user's tags on it.
    pub tags: Vec<String>,
    /// The user's note on it.
    pub note: Option<String>,
}

/// Reads records with their texts. It is quickest when they are read in the order of the sources.
pub(crate) struct RecordReader<'a> {
    collection: &'a Collection,
    texts: DocumentReader<'a>,
}

impl RecordReader<'_> {
    pub fn read(&mut self, row: Row) -> anyhow::Result<Record> {
        let document = self.texts.document(row)?;
        self.collection.record_of(row, document, true)
    }
}

impl Collection {
    /// A document's record, with its text.
    pub fn record(&self, row: Row) -> anyhow::Result<Record> {
        self.record_reader().read(row)
    }

    /// A document's record without its text, which is quicker to read.
    pub fn record_without_text(&self, row: Row) -> anyhow::Result<Record> {
        self.record_of(row, self.head(row)?.into(), false)
    }

    pub(crate) fn record_reader(&self) -> RecordReader<'_> {
        RecordReader { collection: self, texts: self.index().documents().reader() }
    }

    fn record_of(&self, row: Row, document: Document, has_text: bool) -> anyhow::Result<Record> {
        let index = self.index();
        let thread = if document.kind == Kind::Message {
            Some(self.try_id(index.documents().thread_root(row))?.to_owned())
        } else if document.thread.is_some() {
            self.name_of_thread(row)?
        } else {
            None
        };
        let repeats =
            index.documents().repeated(row).map(|first| self.try_id(first)).transpose()?;
        let places = self.locations(row)?;
        let annotations = self.annotations();
        Ok(Record {
            id: self.try_id(row)?.to_owned(),
            thread,
            repeats: repeats.map(str::to_owned),
            sources: index.locations().sources(row)?.map(str::to_owned).collect(),
            path: places.first().map(|place| place.path.to_string_lossy().into_owned()),
            document,
            has_text,
            tags: annotations.tags_of(row).map(str::to_owned).collect(),
            note: annotations.note(row).map(str::to_owned),
        })
    }

    /// The records in a chain of replies each name a thread of their own, so the first one's counts.
    fn name_of_thread(&self, row: Row) -> anyhow::Result<Option<String>> {
        let documents = self.index().documents();
        let root = documents.thread_root(row);
        Ok(match self.head(root)?.thread {
            // Two tables may give the same name to different threads.
            Some(name) if documents.is_shared_thread_name(name) => {
                Some(format!("{name}/{}", self.try_id(root)?))
            }
            name => name.map(str::to_owned),
        })
    }

    /// Whether a document is a mail or news message.
    pub fn is_message(&self, row: Row) -> anyhow::Result<bool> {
        Ok(self.index().documents().facts(row)?.is(Kind::Message))
    }

    /// Whether the collection was read from this file.
    pub(crate) fn is_source(&self, path: &Path) -> anyhow::Result<bool> {
        Ok(self.index().locations().holds_source(path)?)
    }

    /// Everywhere that a document was found.
    pub fn locations(&self, row: Row) -> anyhow::Result<Vec<Place>> {
        Ok(self.index().locations().places(row)?)
    }

    /// A document's bytes as its source has them.
    pub fn original(&self, row: Row) -> anyhow::Result<Vec<u8>> {
        let places = self.locations(row)?;
        let first = places.first().context("the index does not say where it came from")?;
        ingest::original(first).or_else(|error| self.original_of_another_copy(row).ok_or(error))
    }

    fn original_of_another_copy(&self, row: Row) -> Option<Vec<u8>> {
        self.locations(row).ok()?.iter().skip(1).find_map(|place| ingest::original(place).ok())
    }

    /// Visits the originals of many documents, or the reason why one can't be read, opening each
    /// source once.
    pub(crate) fn for_each_original(
        &self,
        rows: &[Row],
        mut visit: impl FnMut(Row, anyhow::Result<Vec<u8>>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let first_place =
            |&row: &Row| Ok(self.locations(row)?.into_iter().next().unwrap_or_default());
        let places: Vec<Place> = rows.par_iter().map(first_place).collect::<anyhow::Result<_>>()?;
        ingest::originals(&places, &mut |position, original| {
            let row = rows[position];
            visit(row, original.or_else(|error| self.original_of_another_copy(row).ok_or(error)))
        })
    }

    /// A message's attachments, read from its source.
    pub fn attachments(&self, row: Row) -> anyhow::Result<Vec<Attachment>> {
        if !self.is_message(row)? {
            return Ok(Vec::new());
        }
        Ok(ingest::attachments(&self.original(row)?))
    }
}

/// The weights that the classical methods give to the terms of a view's documents.
pub(crate) struct TermWeights<'a> {
    view: &'a View,
    space: TermSpace,
}

impl<'a> TermWeights<'a> {
    pub fn new(view: &'a View, progress: &Progress) -> anyhow::Result<Self> {
        let positions: Vec<u32> = (0..view.len() as u32).collect();
        let similarity = view.settings().params.similarity;
        let space = view.with_cluster_input(|input| {
            Ok(TermSpace::new(input, &positions, 1, similarity, progress)?)
        })?;
        Ok(Self { view, space })
    }

    /// A document's terms with their weights. Terms of two languages may be spelled alike, and the
    /// later then has its number added.
    pub fn of(&self, row: Row) -> anyhow::Result<Vec<(String, f32)>> {
        let index = self.view.index();
        let entries = index.similarity().vector(row);
        let mut cells = Vec::new();
        self.space.weigh(entries, &mut cells);
        let terms = entries.iter().map(|entry| entry.term());
        let weighed_terms = terms.filter(|&term| self.space.slot(term) != 0);

        let mut seen = HashSet::default();
        let mut vector = Vec::with_capacity(cells.len());
        for (term, cell) in weighed_terms.zip(&cells) {
            let spelling = index.vocabulary().spelling(term)?;
            if seen.insert(spelling) {
                vector.push((spelling.to_owned(), cell.weight));
            } else {
                vector.push((format!("{spelling}#{}", term.0), cell.weight));
            }
        }
        Ok(vector)
    }
}

impl View {
    /// Fails if the index is damaged where the records of its documents lie.
    pub(crate) fn verify_records(&self) -> anyhow::Result<()> {
        Ok(self.index().verify_records(self.rows())?)
    }

    /// Its documents in the order in which the sources have them.
    pub fn rows_in_source_order(&self) -> anyhow::Result<Vec<Row>> {
        let with_order = |&row: &Row| Ok((self.index().locations().reading_order(row)?, row));
        let mut ordered: Vec<_> =
            self.rows().par_iter().map(with_order).collect::<anyhow::Result<_>>()?;
        ordered.par_sort_unstable();
        Ok(ordered.into_iter().map(|(_, row)| row).collect())
    }
}
