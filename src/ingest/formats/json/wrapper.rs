//! Finding the records inside a JSON file that is one object.

use super::scan::{self, JsonMember};
use crate::ingest::formats::fields::{
    FieldRole, is_known_name, is_metadata_name, is_sure_name, same_name,
};

/// Replies of web services nest their records a few objects deep. Each level scans the head again.
const MAX_WRAPPER_DEPTH: usize = 4;

/// The search enters an inner object only if that is more than half of the outer one.
const MAX_OUTER_TO_INNER_RATIO: usize = 2;

/// Records must be more than a third of their object, which leaves room for side tables, such as a
/// list of users. A smaller array is a detail of one document.
const MAX_OBJECT_TO_RECORDS_RATIO: usize = 3;

/// One known name may be chance, but two are the names of columns.
const MIN_KNOWN_COLUMNS: usize = 2;

/// The array of records in the object that starts at `start` and ends with `bytes`. `wanted_key` is
/// the value of `--record`.
pub fn find_record_array<'a>(
    bytes: &'a [u8],
    start: usize,
    wanted_key: Option<&str>,
) -> Option<JsonMember<'a>> {
    let mut object = start..bytes.len();
    for _ in 0..=MAX_WRAPPER_DEPTH {
        let members = scan::members(&bytes[..object.end], object.start);
        if let Some(wanted) = wanted_key {
            let is_wanted =
                |member: &&JsonMember| member.is_array() && same_name(wanted, member.key);
            if let Some(&array) = members.iter().find(is_wanted) {
                return Some(array);
            }
        } else if members.iter().any(is_text) {
            // An article with its comments is still one article.
            return None;
        }

        let largest = members
            .iter()
            .filter(|member| member.is_object() || member.first_item_key().is_some())
            .max_by_key(|member| member.value.len())?;
        if !largest.is_object() {
            return first_similar_array(&members, largest, object.len());
        }
        if largest.value.len() * MAX_OUTER_TO_INNER_RATIO <= object.len() {
            return None;
        }
        object = largest.offset..largest.offset + largest.value.len();
    }
    None
}

fn is_text(member: &JsonMember) -> bool {
    member.is_string() && is_sure_name(member.key, FieldRole::Text)
}

/// The first of the arrays whose records are like those of `largest`, if together they are the
/// substance of their object. A data set may have one each for "train" and "test".
fn first_similar_array<'a>(
    members: &[JsonMember<'a>],
    largest: &JsonMember,
    object_size: usize,
) -> Option<JsonMember<'a>> {
    // A long list of authors beside a title is still a detail of one document.
    let has_own_fields =
        members.iter().any(|member| member.is_string() && is_known_name(member.key));
    if has_own_fields && is_metadata_name(largest.key) {
        return None;
    }
    let key = largest.first_item_key();
    let similar: Vec<JsonMember> =
        members.iter().filter(|member| member.first_item_key() == key).copied().collect();
    let size: usize = similar.iter().map(|member| member.value.len()).sum();
    if size * MAX_OBJECT_TO_RECORDS_RATIO <= object_size {
        return None;
    }
    similar.first().copied()
}

/// The title of a feed or another wrapper, unless it is blank.
pub fn title(members: &[JsonMember]) -> Option<String> {
    let member = members.iter().find(|member| member.key == "title")?;
    let title: String = serde_json::from_slice(member.value).ok()?;
    if title.trim().is_empty() { None } else { Some(title) }
}

/// Whether an object maps the names of columns to their values, as pandas writes by default.
pub fn is_table_of_columns(members: &[JsonMember]) -> bool {
    let is_column =
        |member: &JsonMember| member.is_array() || scan::first_key(member.value) == Some(b"\"0\"");
    let known_names = members.iter().filter(|member| is_known_name(member.key)).count();
    known_names >= MIN_KNOWN_COLUMNS && members.iter().all(is_column)
}

/// Whether an object maps ids to records: no key is a known name, and most values start alike.
pub fn is_keyed_by_id(members: &[JsonMember]) -> bool {
    if members.len() < 2 || members.iter().any(|member| is_known_name(member.key)) {
        return false;
    }
    let Some(key) = scan::first_key(members[0].value) else { return false };
    let similar = members.iter().filter(|member| scan::first_key(member.value) == Some(key));
    similar.count() * 2 > members.len()
}
