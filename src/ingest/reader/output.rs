//! Where a reader's documents go.

use std::sync::Arc;

use super::item::Item;
use super::member::VisitAll;
use super::parsed::Parsed;
use super::splitter::Splitter;
use crate::ingest::fault::Fault;

/// The names of people by their ids.
pub type People = foldhash::HashMap<String, String>;

/// Takes the documents of one item. A reader picks the method that suits its format, and the
/// pipeline sees to locators, threads, limits, progress, sampling and resuming.
///
/// Every method that can fail does so with `Fault::Stopped` once no more is wanted, and the reader
/// must pass that on.
pub trait Output: Sync {
    /// The item is one document. `parse` is given its bytes without a byte order mark. A file that
    /// has no title gets its name as one.
    fn whole(
        &self,
        item: Item,
        parse: &dyn Fn(&[u8]) -> Result<Parsed, Fault>,
    ) -> Result<(), Fault>;

    /// The item is a run of messages or records, the first of which lies at or after `start`.
    /// They are parsed in parallel, and a bad one is named by its line while the rest go on.
    fn split(
        &self,
        item: Item,
        splitter: &dyn Splitter,
        start: usize,
        source: &SourceName,
    ) -> Result<(), Fault>;

    /// One document that is no range of bytes, such as a row of a spreadsheet. It may be called
    /// from any thread.
    ///
    /// `number` is the reader's own key for it: distinct within the item, and rising in reading
    /// order. `hash` changes when the document does. If `parsed` is a fault, the document is named
    /// as skipped and the reader goes on.
    fn numbered(&self, number: u64, hash: u64, parsed: Result<Parsed, Fault>) -> Result<(), Fault>;

    /// The item holds other files, which `visit_all` hands one by one to its argument. They are
    /// read as the files of a folder called `folder_name`, or else named for the item's source.
    fn members(&self, folder_name: Option<&str>, visit_all: VisitAll) -> Result<(), Fault>;

    /// Moves the progress bar to an offset, for a reader that opens the item's file on disk itself.
    fn advance_to(&self, offset: u64);

    /// The source that the item's folder gives it.
    fn folder(&self) -> &str;

    /// The people in another file of the same export, at `path` from the item's folder. `parse` is
    /// called once for all the items that ask. There are none if that file cannot be had.
    fn people(&self, path: &str, parse: &dyn Fn(&[u8]) -> People) -> Arc<People>;

    /// Tells the user what was chosen on their behalf. It names no path, so that equal notes merge.
    fn note(&self, note: String);

    /// Records that the documents hold indexed terms, which may be stems, in place of their text.
    fn report_stems(&self);

    /// Whether only a quick sample is wanted. A reader that is slow to start may then give nothing.
    fn is_sample(&self) -> bool;
}

/// What the documents of a file of many are said to come from, unless they name their own source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum SourceName {
    /// The file, or its folder if the file's name is only a date or a number.
    #[default]
    File,
    /// The folder, since the file is only one item in it.
    Folder,
    /// A name that the file gives itself, such as a feed's title.
    Named(String),
}
