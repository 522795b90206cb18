//! People's names, which are not topics in the mail that those people send and receive.

use std::ops::Range;

use super::batch::word_hash;
use super::folding::lower_into;
use super::words::words;

/// The fields that say whom a document was sent to.
pub const RECIPIENT_FIELDS: [&str; 3] = ["to", "cc", "bcc"];
/// A first name, two middle names and a surname.
const MAX_NAME_WORDS: usize = 4;
/// A recipient that has one of these in its name is a group, and its other words may be topics.
const GROUP_WORDS: [&str; 14] = [
    "all",
    "committee",
    "department",
    "desk",
    "developers",
    "development",
    "group",
    "help",
    "list",
    "liste",
    "mailing",
    "support",
    "team",
    "users",
];

/// The name and the address of an author. Either may be empty, and a name that is itself an
/// address counts as none.
pub fn split_author(author: &str) -> (&str, &str) {
    match author.strip_suffix('>').and_then(|open| open.rsplit_once(" <")) {
        Some((name, address)) if is_address(name) => ("", address),
        Some(parts) => parts,
        None if is_address(author) => ("", author),
        None => (author, ""),
    }
}

fn is_address(text: &str) -> bool {
    text.split(' ').next().is_some_and(|word| word.contains('@'))
}

/// The name in `Name <address>`; empty if there is only an address.
fn display_name(author: &str) -> &str {
    let name = author.split('<').next().unwrap_or_default().trim();
    if name.contains('@') || name.contains(" at ") { "" } else { name }
}

/// The hashes of the words of an author's name, in the form that `ThreadContext::is_participant`
/// is given. Without a name, an address such as `ann.roe@example.org` will do.
pub fn name_hashes(author: &str) -> Vec<u64> {
    match display_name(author) {
        "" => listed_name_hashes(author),
        name => word_hashes(name).collect(),
    }
}

/// The same for all the people in a header such as `To`.
pub fn listed_name_hashes(header: &str) -> Vec<u64> {
    person_names(header).into_iter().flat_map(|name| word_hashes(&header[name])).collect()
}

/// The hash of each word of a text.
pub fn word_hashes(text: &str) -> impl Iterator<Item = u64> {
    let mut lower = String::new();
    words(text).map(move |(range, _)| {
        lower.clear();
        lower_into(&text[range], &mut lower);
        word_hash(&lower)
    })
}

/// Where the names stand in a list of people. It may have `Ann Roe <ann@example.org>`, `Roe, Ann`,
/// `ann.roe@example.org` and the `Ann Roe/Sales/Acme@Acme` of Lotus Notes.
pub fn person_names(list: &str) -> Vec<Range<usize>> {
    let mut names = Vec::new();
    let mut start = 0;
    for entry in list.split_inclusive([',', ';', ':', '<', '>', '"', '(', ')', '[', ']']) {
        // These are a field's name and a remark.
        if !entry.ends_with([':', ')']) {
            let trimmed = entry.trim_start_matches([' ', '\t', '\'', '*']);
            let name_start = start + entry.len() - trimmed.len();
            if let Some(length) = name_length(trimmed) {
                names.push(name_start..name_start + length);
            }
        }
        start += entry.len();
    }
    names
}

/// The length of the name that an entry starts with.
fn name_length(entry: &str) -> Option<usize> {
    let before_path = entry.split(['/', '@']).next()?;
    let is_address = entry[before_path.len()..].starts_with('@') && !before_path.contains(' ');
    if is_address {
        let has_two_names = before_path.contains(['.', '_']);
        return if has_two_names { Some(before_path.len()) } else { None };
    }
    let mut length = None;
    for (number, (range, _)) in words(before_path).enumerate() {
        let word = &before_path[range.clone()];
        if number == MAX_NAME_WORDS || GROUP_WORDS.iter().any(|own| own.eq_ignore_ascii_case(word))
        {
            return None;
        }
        if !word.starts_with(char::is_uppercase) {
            break;
        }
        length = Some(range.end);
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_people_but_not_their_companies_or_groups() {
        let list = "To: Ann J Roe/Sales/Acme@Acme, Lind, Bo (Legal); cy.okafor@example.org, \
            \"Di Park\" <dp@example.org>, Garden Team <garden@example.org>, Ed Fox on 5/3/2001";
        let names: Vec<&str> = person_names(list).into_iter().map(|name| &list[name]).collect();
        assert_eq!(names, ["Ann J Roe", "Lind", "Bo", "cy.okafor", "Di Park", "Ed Fox"]);
    }
}
