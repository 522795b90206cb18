//! From copies to documents: the copies of a message are merged, documents of the last commit are
//! recognised, and each new one gets its id for good.

mod document;
mod exports;
mod ids;
mod inherit;
mod places;
mod recognise;
mod taken;
mod twins;

use std::path::Path;

pub use document::MergedDocument;
pub use inherit::{FileIdentity, IdMemory, file_identities};
use rayon::prelude::*;
use taken::TakenKeys;
use twins::Twins;
pub use twins::{alias_keys, twins_of};

use super::job::Changes;
use super::plan::Survey;
use crate::document::{Kind, Row};
use crate::index::{CopyId, Damaged, Index, Location, NameTable, Store};

pub struct Deduped {
    /// In an order that depends only on what they are.
    pub documents: Vec<MergedDocument>,
    /// Since the last commit.
    pub changes: Changes,
}

impl Deduped {
    /// For a rebuild, in which documents keep their ids but not their rows.
    pub fn give_up_rows(&mut self, last: &Index) -> Result<(), Damaged> {
        for document in &mut self.documents {
            if let Some(row) = document.row() {
                document.set_id(last.documents().id(row)?);
            }
        }
        Ok(())
    }
}

/// The last commit, with those of its live rows that the documents may turn out to be.
#[derive(Clone, Copy)]
pub struct Earlier<'a> {
    pub index: &'a Index,
    /// In rising order.
    pub rows: &'a [Row],
}

/// What has been read today.
struct Today<'a> {
    survey: &'a Survey<'a>,
    /// Sorted by document.
    locations: &'a [Location],
    names: &'a NameTable,
    store: &'a Store,
}

impl Today<'_> {
    /// Where the copy that stands for a document was found.
    fn location(&self, document: &MergedDocument) -> &Location {
        &document.locations(self.locations)[0]
    }

    /// The file of that copy, and its member if the file is an archive.
    fn place(&self, document: &MergedDocument) -> (&Path, Option<&str>) {
        let location = self.location(document);
        (&self.survey.input(location.file).path, self.names.member_name(location.member))
    }
}

/// Copies are merged only if these keys lead from one to the other. 0 stands
/// for none.
#[inline]
pub fn merging_keys(copy: CopyId, store: &Store) -> [u64; 2] {
    [store.facts(copy).identity, store.twin_key(copy).unwrap_or(0)]
}

/// Sorts `locations`, so that each document has a range of them.
pub fn dedupe(
    locations: &mut Vec<Location>,
    names: &NameTable,
    store: &Store,
    survey: &Survey,
    earlier: Option<Earlier>,
    id_memory: Option<&dyn IdMemory>,
) -> Result<Deduped, Damaged> {
    let identities = sort_by_identity(locations, names, store);
    let (mut documents, identities) = merge_copies(locations, &identities, store);
    if let Some(earlier) = earlier {
        let recogniser = recognise::Recogniser { index: earlier.index, survey, locations, store };
        recogniser.match_identities(&mut documents, &identities, earlier.rows)?;
        if earlier.index.has_outdated_documents() {
            places::match_places(&mut documents, locations, names, earlier.index, survey)?;
        }
        twins::match_twins(&mut documents, store, earlier)?;
    }
    let today = Today { survey, locations, names, store };
    let mut taken_keys = TakenKeys::new(&documents, earlier);
    inherit::inherit_ids(&mut documents, &mut taken_keys, &today, earlier, id_memory)?;
    ids::give_ids(&mut documents, taken_keys, &today)?;

    let documents_before = earlier.map_or(0, |earlier| earlier.rows.len());
    let kept = documents.iter().filter(|document| document.row().is_some()).count();
    let changes = Changes { added: documents.len() - kept, removed: documents_before - kept };
    Ok(Deduped { documents, changes })
}

/// Gives the identity of each location's copy in the new order.
fn sort_by_identity(locations: &mut Vec<Location>, names: &NameTable, store: &Store) -> Vec<u64> {
    // The first copy stands for the document. The shortest is the one that the fewest lists have
    // added to, and the rest only settles ties.
    let preference = |position: u32| {
        let location = &locations[position as usize];
        (
            store.text_length(location.copy),
            store.facts(location.copy).content,
            location.file,
            names.member_name(location.member),
            location.start,
        )
    };
    let twins = Twins::find(locations, store);
    let mut order: Vec<(u64, u32)> = locations
        .par_iter()
        .enumerate()
        .map(|(position, location)| {
            (twins.identity(store.facts(location.copy).identity), position as u32)
        })
        .collect();
    order.par_sort_unstable_by(|&(identity_a, a), &(identity_b, b)| {
        identity_a.cmp(&identity_b).then_with(|| preference(a).cmp(&preference(b)))
    });
    *locations = order.par_iter().map(|&(_, position)| locations[position as usize]).collect();
    order.into_iter().map(|(identity, _)| identity).collect()
}

/// The documents, and the identity of each. Messages of one identity are one document, whereas
/// equal records and files stay apart.
fn merge_copies(
    locations: &[Location],
    identities: &[u64],
    store: &Store,
) -> (Vec<MergedDocument>, Vec<u64>) {
    let mut documents = Vec::with_capacity(locations.len());
    let mut document_identities = Vec::with_capacity(locations.len());
    let mut start = 0;
    for same in identities.chunk_by(|a, b| a == b) {
        let end = start + same.len();
        if same.len() == 1 || store.facts(locations[start].copy).is(Kind::Message) {
            documents.push(MergedDocument::new(start..end, locations));
        } else {
            for position in start..end {
                documents.push(MergedDocument::new(position..position + 1, locations));
            }
        }
        document_identities.resize(documents.len(), same[0]);
        start = end;
    }
    (documents, document_identities)
}
