//! Recognising documents by their bytes in the sources. An earlier version may have made another
//! text or title of the same bytes, and so another identity.

use foldhash::{HashMap, HashSet};

use super::document::MergedDocument;
use crate::build::plan::Survey;
use crate::index::{Damaged, Index, Location, NameTable};

/// Gives a document the row of `last` that came from the same bytes of the same file, unless it has
/// been recognised as another one.
pub fn match_places(
    documents: &mut [MergedDocument],
    locations: &[Location],
    names: &NameTable,
    last: &Index,
    survey: &Survey,
) -> Result<(), Damaged> {
    let mut rows_by_place = HashMap::default();
    for &row in last.live() {
        let old = last.locations().first(row)?;
        if let Some(file) = survey.renumber(old.file) {
            let member = last.locations().member_name(old.member)?;
            rows_by_place.insert((file, member, old.start, old.hash), row);
        }
    }

    let named = documents.iter().filter(|document| document.has_id());
    let mut taken_keys: HashSet<u64> = named.map(|document| document.key).collect();
    for document in documents {
        for new in document.locations(locations) {
            let place = (new.file, names.member_name(new.member), new.start, new.hash);
            let Some(&row) = rows_by_place.get(&place) else { continue };
            let key = last.key(row);
            let is_its_row =
                if document.has_id() { document.key == key } else { taken_keys.insert(key) };
            if is_its_row {
                document.keep_row(row, key);
            }
        }
    }
    Ok(())
}
