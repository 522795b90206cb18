//! Finding people by one of their spellings, names or addresses.

use rayon::prelude::*;

use super::query::Pattern;
use crate::analysis::split_author;
use crate::index::{Damaged, Index, PersonId};

/// The people, sorted, who have a spelling that matches.
pub fn people_matching(index: &Index, pattern: &Pattern) -> Result<Vec<PersonId>, Damaged> {
    match pattern {
        Pattern::Is(text) => find_people(index, text),
        Pattern::Holds { .. } => people_where(index, |spelling| pattern.matches(spelling)),
    }
}

/// The person with just this spelling, or else the people with this name or address. They are sorted.
pub fn find_people(index: &Index, text: &str) -> Result<Vec<PersonId>, Damaged> {
    let exact = people_where(index, |spelling| spelling == text)?;
    if !exact.is_empty() {
        return Ok(exact);
    }
    let text = text.to_lowercase();
    let (name, address) = split_author(&text);
    let found = people_where(index, |spelling| {
        let (own_name, own_address) = split_author(spelling);
        if address.is_empty() {
            !name.is_empty() && own_name.to_lowercase() == name
        } else {
            own_address.to_lowercase() == address
        }
    })?;
    // A spelling that has left the collection still leads to its person, unless the address is shared.
    let is_ambiguous = !name.is_empty() && !address.is_empty() && found.len() > 1;
    Ok(if is_ambiguous { Vec::new() } else { found })
}

fn people_where(
    index: &Index,
    test: impl Fn(&str) -> bool + Sync,
) -> Result<Vec<PersonId>, Damaged> {
    let documents = index.documents();
    let matching = documents.authors()?.into_par_iter().filter(|(_, spelling)| test(spelling));
    let mut people: Vec<PersonId> =
        matching.filter_map(|(author, _)| documents.person_of_author(author)).collect();
    people.sort_unstable();
    people.dedup();
    Ok(people)
}
