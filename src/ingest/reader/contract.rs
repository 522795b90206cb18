//! The trait that every format implements.

use std::path::{Path, PathBuf};

use super::item::Item;
use super::member::Member;
use super::output::Output;
use crate::ingest::fault::Fault;

/// A format. A value of the type is that format set up for one item: it holds whatever `recognise`
/// has learned, such as a table's separator and columns.
pub trait Reader {
    /// Decides whether an item is in this format. It may peek at the stream but must not consume
    /// it. The content decides, and the name only breaks ties.
    ///
    /// An error means that the item is in this format and cannot be read, so no other is tried.
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault>
    where
        Self: Sized;

    /// For a format that is a whole folder: what the walk should do with `folder`, if it is in
    /// this format. `is_source` says that the user named this very folder.
    fn recognise_folder(_folder: &Path, _is_source: bool) -> Option<Folder>
    where
        Self: Sized,
    {
        None
    }

    /// Gives the item's documents to `output`. An error names the item as skipped, and the
    /// documents that were given before it still count.
    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault>;

    /// Fetches documents again, as the source holds them. Only a format that has members or
    /// numbered documents implements this, since byte ranges are fetched without its help.
    fn original(&self, _item: Item, _request: &mut dyn OriginalRequest) -> Result<(), Fault> {
        Ok(())
    }

    /// The message within the bytes of a record or file, which is then their original.
    fn message_within(&self, _record: &[u8]) -> Option<Vec<u8>> {
        None
    }
}

/// Whether an item is in a format.
pub enum Recognition<R> {
    Yes(R),
    No,
    /// The head is too short to tell. Recognition starts again with a longer one, so this may be
    /// answered only while `Head::can_grow`.
    NeedsLongerHead,
}

impl<R> Recognition<R> {
    /// `Yes` if the condition holds, and `No` otherwise.
    pub fn when(condition: bool, reader: R) -> Self {
        if condition { Self::Yes(reader) } else { Self::No }
    }
}

impl<R> From<Option<R>> for Recognition<R> {
    fn from(reader: Option<R>) -> Self {
        reader.map_or(Self::No, Self::Yes)
    }
}

/// What the walk does with a folder that belongs to a format, instead of listing its files.
pub enum Folder {
    /// List the folder itself, as one input.
    Input(FolderInput),
    /// Walk only this folder within it.
    Within(PathBuf),
    /// Pass over it.
    Ignored,
}

/// A folder that is read as one input. It is read again when `size` or `modified` changes.
pub struct FolderInput {
    pub source: String,
    pub size: u64,
    pub modified: i64,
    /// Whether it is listed after the other inputs, instead of in the order of its path.
    pub comes_last: bool,
}

/// The documents that are wanted from one item. Any that are not given count as changed.
pub trait OriginalRequest {
    /// The numbers of the wanted documents, in rising order.
    fn numbers(&self) -> Vec<u64>;

    /// Answers for one of those numbers.
    fn give(&mut self, number: u64, original: Result<Original, Fault>) -> Result<(), Fault>;

    /// The paths of the wanted members, for a format that can go straight to them.
    fn members(&self) -> Vec<String>;

    /// Fetches whatever is wanted from a member. Any member may be offered.
    fn offer(&mut self, member: Member) -> Result<(), Fault>;
}

/// A numbered document as its source holds it.
#[derive(Clone)]
pub struct Original {
    /// For a message, its RFC 5322 form.
    pub bytes: Vec<u8>,
    /// The hash that `Output::numbered` would be given for it now.
    pub hash: u64,
}
