//! Taking the documents from the copies that an index has stored, in place of its sources.

use rayon::prelude::*;

use super::facts::facts_of;
use super::intake::Intake;
use super::{Reading, Unread};
use crate::document::Locator;
use crate::index::{Facts, Index, IndexWriter, Location};
use crate::ingest::Found;
use crate::progress::Progress;

/// Neighbouring copies are compressed together, so each thread takes a run of them.
const COPIES_PER_CHUNK: usize = 256;

/// Stores every copy of `old` again, with its file and place unchanged.
pub fn read_stored(
    old: &Index,
    writer: &mut IndexWriter,
    progress: &Progress,
) -> anyhow::Result<Reading> {
    let mut old_locations = old.locations().all().to_vec();
    old_locations.par_sort_unstable_by_key(|location| location.copy);
    progress.begin("upgrading the index", old_locations.len() as u64);

    let intake = Intake::new(writer)?;
    old_locations.par_chunks(COPIES_PER_CHUNK).try_for_each(|chunk| {
        progress.check()?;
        take_copies(old, chunk, &intake)?;
        progress.advance(chunk.len() as u64);
        anyhow::Ok(())
    })?;
    let (locations, names, batches) = intake.finish()?;
    Ok(Reading {
        files: old.locations().files()?,
        locations,
        unread: Unread::default(),
        names,
        batches,
        remarks: old.locations().remarks()?,
        has_stems: old.about().has_stems,
    })
}

fn take_copies(old: &Index, locations: &[Location], intake: &Intake) -> anyhow::Result<()> {
    let store = old.store();
    let mut copies = store.reader();
    for location in locations {
        let member = old.locations().member_name(location.member)?.map(str::to_owned);
        let found = Found {
            document: copies.document(location.copy)?,
            sources: old.locations().source_names(location.sources)?.map(str::to_owned).collect(),
            locator: Locator::from_stored(member, location.start, location.end, location.hash),
        };
        // Ids rest on the first two. The third is of a reference that a stored copy does not keep.
        let Facts { content, identity, root, .. } = *store.facts(location.copy);
        let facts = Facts { content, identity, root, ..facts_of(&found.document) };
        intake.add_with_facts(location.file, &found, facts)?;
    }
    Ok(())
}
