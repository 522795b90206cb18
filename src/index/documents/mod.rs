//! The documents of a collection, a row each.
//!
//! A row is never changed or reused. A document that is deleted or edited only leaves `live`.

mod traits;
mod writer;

use std::io;

use bytemuck::{Pod, Zeroable};
pub use traits::MessageTraits;
pub use writer::{DocumentsWriter, NewDocument, ThreadRows};

use super::error::{Damaged, check};
use super::storage::{Column, Commit, Lists, columns, expect_length};
use super::store::{CopyId, CopyReader, DocumentHead, Facts, Store, StoredDate, link_hash};
use crate::analysis::{Fingerprint, Language};
use crate::document::{Document, Kind, Row};

columns! {
    /// By row: its id.
    ids: Lists<u8> = Append "ids",
    /// By row: the [`key_of`] its id.
    keys: Column<u64> = Append "keys",
    /// By row: the stored copy that stands for it.
    copies: Column<CopyId> = Append "copies",
    /// By row: its date.
    dates: Column<StoredDate> = Append "dates",
    /// By row: its author, or `NO_AUTHOR`.
    authors: Column<AuthorId> = Append "authors",
    /// By author: the name.
    author_names: Lists<u8> = Append "author_names",
    /// By author: the main spelling of the same person, or `NO_AUTHOR` if no live row has it.
    people: Option<Column<AuthorId>> = Rewrite "people",
    /// By row: the author of the document that it answers, or `NO_AUTHOR`.
    answered: Option<Column<AuthorId>> = Rewrite "answered",
    /// By row: 1 if it names recipients.
    addressed: Option<Column<u8>> = Append "addressed",
    /// By row: its language.
    languages: Column<Language> = Append "languages",
    /// By row: what tells whether a program wrote it.
    traits: Option<Column<MessageTraits>> = Append "traits",
    /// By row: 1 if a program wrote it. It is empty if that holds of no live row.
    robots: Option<Column<u8>> = Rewrite "robots",
    /// By row: what its near-copies are found by.
    fingerprints: Option<Column<Fingerprint>> = Append "fingerprints",
    /// By row: the first of its copies and near-copies, or `NO_GROUP`. It is empty if no row has any.
    repeat_groups: Option<Column<Row>> = Rewrite "repeat_groups",
    /// The rows that have not been deleted, in rising order.
    live: Column<Row> = Rewrite "live",
    /// The live rows, sorted by key.
    key_order: Column<Row> = Rewrite "key_order",
    /// By row: the first row of its thread.
    threads: Column<Row> = Rewrite "threads",
    /// By row: the earliest message of its thread.
    thread_roots: Column<Row> = Rewrite "roots",
    /// The hashes of the names that records give to more than one thread, sorted.
    shared_thread_names: Option<Column<u64>> = Rewrite "shared_thread_names",
    /// The other names that live documents answer to, sorted.
    aliases: Option<Column<Alias>> = Rewrite "aliases",
}

/// A hash of a document's id, by which it is found, sampled and ordered.
pub fn key_of(id: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(id.as_bytes())
}

/// Another name of a document that has copies under several Message-IDs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
struct Alias {
    /// The [`key_of`] the name.
    key: u64,
    row: u64,
}

/// The number of one spelling of an author.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct AuthorId(u32);

const NO_GROUP: Row = Row(u32::MAX);
const NO_AUTHOR: AuthorId = AuthorId(u32::MAX);

impl AuthorId {
    /// Its position in [`Documents::authors`].
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Someone who has written, under whatever spellings. It holds only within one commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PersonId(AuthorId);

impl PersonId {
    /// The spelling under which the person is shown.
    #[inline]
    pub fn main_spelling(self) -> AuthorId {
        self.0
    }
}

pub struct Documents {
    columns: Columns,
    store: Store,
    has_threads: bool,
}

impl Documents {
    pub(super) fn open(commit: &Commit) -> io::Result<Self> {
        let columns = Columns::open(commit)?;
        let rows = columns.keys.len();
        expect_length("ids", columns.ids.count(), rows)?;
        expect_length("copies", columns.copies.len(), rows)?;
        expect_length("dates", columns.dates.len(), rows)?;
        expect_length("authors", columns.authors.len(), rows)?;
        expect_length("languages", columns.languages.len(), rows)?;
        expect_length("threads", columns.threads.len(), rows)?;
        expect_length("roots", columns.thread_roots.len(), rows)?;
        expect_length("key_order", columns.key_order.len(), columns.live.len())?;
        if let Some(traits) = &columns.traits {
            expect_length("traits", traits.len(), rows)?;
        }
        if let Some(people) = &columns.people {
            expect_length("people", people.len(), columns.author_names.count())?;
        }
        if let Some(answered) = &columns.answered {
            expect_length("answered", answered.len(), rows)?;
        }
        if let Some(addressed) = &columns.addressed {
            expect_length("addressed", addressed.len(), rows)?;
        }
        if let Some(fingerprints) = &columns.fingerprints {
            expect_length("fingerprints", fingerprints.len(), rows)?;
        }
        if let Some(groups) = columns.repeat_groups.as_ref().filter(|groups| !groups.is_empty()) {
            expect_length("repeat_groups", groups.len(), rows)?;
        }
        if let Some(robots) = columns.robots.as_ref().filter(|robots| !robots.is_empty()) {
            expect_length("robots", robots.len(), rows)?;
        }
        Ok(Self { columns, store: Store::open(commit)?, has_threads: commit.about().has_threads })
    }

    pub(super) fn check_references(&self) -> Result<(), Damaged> {
        check(self.live().is_sorted_by(|row, next| row < next))?;
        for &row in self.live() {
            check(row.index() < self.row_count() && key_of(self.id(row)?) == self.key(row))?;
            self.facts(row)?;
        }
        Ok(())
    }

    pub(super) fn verify_record(&self, row: Row) -> Result<(), Damaged> {
        self.id(row)?;
        self.id(*self.columns.thread_roots.item(row.index())?)?;
        self.columns.keys.item(row.index())?;
        self.columns.dates.item(row.index())?;
        self.store.verify(self.checked_copy(row)?)
    }

    pub(super) fn store(&self) -> &Store {
        &self.store
    }

    /// How many rows there are, deleted ones too.
    #[inline]
    pub fn row_count(&self) -> usize {
        self.columns.keys.len()
    }

    /// How many rows have not been deleted.
    #[inline]
    pub fn live_count(&self) -> usize {
        self.columns.live.len()
    }

    /// The rows that have not been deleted, in rising order.
    #[inline]
    pub fn live(&self) -> &[Row] {
        &self.columns.live
    }

    pub fn id(&self, row: Row) -> Result<&str, Damaged> {
        self.columns.ids.text(row.index())
    }

    #[inline]
    pub fn key(&self, row: Row) -> u64 {
        self.columns.keys[row.index()]
    }

    /// By row: its key.
    pub fn keys(&self) -> &[u64] {
        &self.columns.keys
    }

    /// The live document with an id, or the one that a copy with that id was merged into.
    pub fn row_of(&self, id: &str) -> Result<Option<Row>, Damaged> {
        if let Some(row) = self.row_with_key(key_of(id))
            && self.id(row)? == id
        {
            return Ok(Some(row));
        }
        let Some(aliases) = &self.columns.aliases else { return Ok(None) };
        let Ok(position) = aliases.binary_search_by_key(&key_of(id), |alias| alias.key) else {
            return Ok(None);
        };
        check(aliases[position].row < self.row_count() as u64)?;
        Ok(Some(Row(aliases[position].row as u32)))
    }

    /// The live document whose id has this key.
    pub fn row_with_key(&self, key: u64) -> Option<Row> {
        let key_order = &self.columns.key_order;
        let position = key_order.partition_point(|&row| self.key(row) < key);
        if position == key_order.len() {
            return None;
        }
        Some(key_order[position]).filter(|&row| self.key(row) == key)
    }

    #[inline]
    pub fn date(&self, row: Row) -> Option<i64> {
        self.columns.dates[row.index()].get()
    }

    #[inline]
    pub fn language(&self, row: Row) -> Language {
        self.columns.languages[row.index()]
    }

    /// The first row of a row's thread.
    #[inline]
    pub fn thread(&self, row: Row) -> Row {
        if self.has_threads { self.columns.threads[row.index()] } else { row }
    }

    /// By row: the first row of its thread. `None` if every document stands alone.
    pub fn threads(&self) -> Option<&[Row]> {
        if self.has_threads { Some(&self.columns.threads) } else { None }
    }

    pub fn has_dates(&self) -> bool {
        self.columns.dates.iter().any(|date| date.get().is_some())
    }

    /// The earliest message of a row's thread.
    #[inline]
    pub fn thread_root(&self, row: Row) -> Row {
        self.columns.thread_roots[row.index()]
    }

    /// Whether records in different threads give their thread this name.
    pub fn is_shared_thread_name(&self, name: &str) -> bool {
        self.shared_thread_names().binary_search(&link_hash(Some(name))).is_ok()
    }

    /// The hashes of all such names, sorted.
    pub fn shared_thread_names(&self) -> &[u64] {
        self.columns.shared_thread_names.as_deref().unwrap_or_default()
    }

    pub fn twin_key(&self, row: Row) -> Result<Option<u64>, Damaged> {
        Ok(self.store.twin_key(self.checked_copy(row)?))
    }

    /// Whether a program wrote the message, as it does a commit notice, a digest or a bounce.
    #[inline]
    pub fn is_robot(&self, row: Row) -> bool {
        self.robots().get(row.index()).is_some_and(|&flag| flag != 0)
    }

    /// Whether a program wrote any live message.
    #[inline]
    pub fn has_robots(&self) -> bool {
        !self.robots().is_empty()
    }

    #[inline]
    fn robots(&self) -> &[u8] {
        self.columns.robots.as_deref().unwrap_or_default()
    }

    /// By row: what tells whether a program wrote it. It is empty in an index of format 1.
    pub fn traits(&self) -> &[MessageTraits] {
        self.columns.traits.as_deref().unwrap_or_default()
    }

    #[inline]
    pub fn fingerprint(&self, row: Row) -> Fingerprint {
        self.columns.fingerprints.as_ref().map(|column| column[row.index()]).unwrap_or_default()
    }

    /// Whether any live document is a copy or near-copy of another.
    pub fn has_repeats(&self) -> bool {
        self.columns.repeat_groups.as_ref().is_some_and(|groups| !groups.is_empty())
    }

    /// If a document has copies or near-copies, the first of them all, which may be itself.
    #[inline]
    pub fn repeat_group(&self, row: Row) -> Option<Row> {
        let groups = self.columns.repeat_groups.as_ref().filter(|groups| !groups.is_empty())?;
        Some(groups[row.index()]).filter(|&first| first != NO_GROUP)
    }

    /// The position of each of some rows that has a [`Self::repeat_group`], with that group.
    pub fn repeat_groups_among(&self, rows: &[Row]) -> Vec<(usize, Row)> {
        let groups = self.columns.repeat_groups.as_deref().unwrap_or_default();
        let mut found = Vec::new();
        for (position, row) in rows.iter().enumerate() {
            if let Some(&group) = groups.get(row.index())
                && group != NO_GROUP
            {
                found.push((position, group));
            }
        }
        found
    }

    /// The earlier document that this one repeats.
    #[inline]
    pub fn repeated(&self, row: Row) -> Option<Row> {
        self.repeat_group(row).filter(|&first| first != row)
    }

    pub fn has_authors(&self) -> bool {
        self.columns.author_names.count() > 0
    }

    #[inline]
    pub fn author_id(&self, row: Row) -> Option<AuthorId> {
        match self.columns.authors[row.index()] {
            NO_AUTHOR => None,
            author => Some(author),
        }
    }

    pub fn author_name(&self, author: AuthorId) -> Result<&str, Damaged> {
        self.columns.author_names.text(author.index())
    }

    pub fn author(&self, row: Row) -> Result<Option<&str>, Damaged> {
        self.author_id(row).map(|author| self.author_name(author)).transpose()
    }

    /// Who wrote a document.
    #[inline]
    pub fn person(&self, row: Row) -> Option<PersonId> {
        self.person_of_author(self.author_id(row)?)
    }

    /// Whose spelling it is, if a live document has it.
    #[inline]
    pub fn person_of_author(&self, author: AuthorId) -> Option<PersonId> {
        let Some(people) = &self.columns.people else { return Some(PersonId(author)) };
        match people[author.index()] {
            NO_AUTHOR => None,
            main => Some(PersonId(main)),
        }
    }

    /// Who wrote the document that one answers.
    #[inline]
    pub fn answered_person(&self, row: Row) -> Option<PersonId> {
        match self.columns.answered.as_ref()?[row.index()] {
            NO_AUTHOR => None,
            author => self.person_of_author(author),
        }
    }

    /// False if a document's head need not be read to know that it names no recipients.
    #[inline]
    pub fn may_have_recipients(&self, row: Row) -> bool {
        self.columns.addressed.as_ref().is_none_or(|addressed| addressed[row.index()] != 0)
    }

    /// How many spellings of authors there are.
    pub fn author_count(&self) -> usize {
        self.columns.author_names.count()
    }

    /// Every author with its name, in the order of their numbers.
    pub fn authors(&self) -> Result<Vec<(AuthorId, &str)>, Damaged> {
        let names = self.columns.author_names.texts()?;
        Ok((0..).map(AuthorId).zip(names).collect())
    }

    /// The stored copy that stands for a row.
    #[inline]
    pub fn copy(&self, row: Row) -> CopyId {
        self.columns.copies[row.index()]
    }

    /// The same for a row that was read from a column and may be wrong.
    #[inline]
    fn checked_copy(&self, row: Row) -> Result<CopyId, Damaged> {
        self.columns.copies.item(row.index()).copied()
    }

    #[inline]
    pub fn facts(&self, row: Row) -> Result<&Facts, Damaged> {
        self.store.checked_facts(self.checked_copy(row)?)
    }

    /// A document without its text.
    pub fn head(&self, row: Row) -> Result<DocumentHead<'_>, Damaged> {
        self.store.head(self.checked_copy(row)?)
    }

    /// A document's kind and title, which are quicker to read than all of its head.
    pub fn title(&self, row: Row) -> Result<(Kind, Option<&str>), Damaged> {
        self.store.title(self.checked_copy(row)?)
    }

    pub fn reader(&self) -> DocumentReader<'_> {
        DocumentReader { documents: self, copies: self.store.reader() }
    }
}

/// Reads documents with their texts. Reading many through one reader is quicker.
pub struct DocumentReader<'a> {
    documents: &'a Documents,
    copies: CopyReader<'a>,
}

impl DocumentReader<'_> {
    pub fn document(&mut self, row: Row) -> Result<Document, Damaged> {
        self.copies.document(self.documents.checked_copy(row)?)
    }

    /// A hash of its text, or of its title if it has no text.
    pub fn text_hash(&mut self, row: Row) -> Result<u64, Damaged> {
        self.copies.text_hash(self.documents.checked_copy(row)?)
    }

    /// As many whole characters of its text as fit in `bytes`.
    pub fn opening(&mut self, row: Row, bytes: usize) -> Result<String, Damaged> {
        self.copies.opening(self.documents.checked_copy(row)?, bytes)
    }
}
