//! Finding the records inside a JSON file that is one object.

use super::scan::{self, JsonMember};
use crate::ingest::formats::fields::{
    FieldRole, is_known_name, is_metadata_name, is_part_of_document, is_sure_name, match_name,
    same_name,
};

/// Replies of web services nest their records a few objects deep. Each level scans the head again.
const MAX_WRAPPER_DEPTH: usize = 4;

/// The search enters an inner object only if that is more than half of the outer one.
const MAX_OUTER_TO_INNER_RATIO: usize = 2;

/// Records must be more than a third of their object, which leaves room for side tables, such as a
/// list of users. A smaller array is a detail of one document.
const MAX_OBJECT_TO_RECORDS_RATIO: usize = 3;

/// One document may have an abstract, a body and a few captions. More texts are likely records.
const MANY_RECORDS: usize = 5;

/// A longer string is a value, and not worth looking up as a name.
const MAX_KEY_BYTES: usize = 20;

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
        } else if let Some(array) = main_data(&members) {
            return Some(array);
        }

        let largest = members
            .iter()
            .filter(|member| member.is_object() || member.first_item_key().is_some())
            .max_by_key(|member| member.value.len())?;
        if wanted_key.is_none() && is_part_of_titled_document(largest, &members) {
            return None;
        }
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

/// The records in the reply of a web service that also includes what they refer to, such as their
/// authors. That part may well be the larger one.
fn main_data<'a>(members: &[JsonMember<'a>]) -> Option<JsonMember<'a>> {
    if !members.iter().any(|member| matches!(member.key, "includes" | "included")) {
        return None;
    }
    members.iter().find(|member| member.key == "data" && member.is_array()).copied()
}

/// Whether a member is only the paragraphs, references or the like of an object with a title.
fn is_part_of_titled_document(part: &JsonMember, members: &[JsonMember]) -> bool {
    let is_title = |member: &JsonMember| is_sure_name(member.key, FieldRole::Title);
    let holds_title = |member: &JsonMember| {
        member.is_object()
            && member.key != part.key
            && scan::members(member.value, 0).iter().any(is_title)
    };
    let is_text = names_text(part.key) && !part.is_object();
    (is_text || is_part_of_document(part.key))
        && members.iter().any(|member| is_title(member) || holds_title(member))
}

/// Whether a name such as `body` or `body_text` ends in one that can only mean a text.
fn names_text(name: &str) -> bool {
    name.rsplit('_').next().is_some_and(|last| is_sure_name(last, FieldRole::Text))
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

/// Whether an object that is read as one document has a long list of objects with texts.
pub fn holds_many_records(bytes: &[u8], start: usize) -> bool {
    let mut texts = 0;
    for token in scan::tokens(&bytes[start..]) {
        if let [b'"', key @ .., b'"'] = &bytes[start..][token]
            && key.len() <= MAX_KEY_BYTES
            && let Ok(key) = str::from_utf8(key)
            && match_name(key, FieldRole::Text).is_some()
        {
            texts += 1;
            if texts >= MANY_RECORDS {
                return true;
            }
        }
    }
    false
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
