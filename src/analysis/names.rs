//! People's names, which are not topics in the threads that those people write in.

use super::batch::word_hash;
use super::folding::lower_into;
use super::words::words;

/// The name in `Name <address>`; empty if there is only an address.
fn display_name(author: &str) -> &str {
    let name = author.split('<').next().unwrap_or_default().trim();
    if name.contains('@') || name.contains(" at ") { "" } else { name }
}

/// The hashes of the words of a person's name, in the form that `ThreadContext::is_participant`
/// is given.
pub fn name_hashes(author: &str) -> Vec<u64> {
    let name = display_name(author);
    let mut hashes = Vec::new();
    let mut lower = String::new();
    for (range, _) in words(name) {
        lower.clear();
        lower_into(&name[range], &mut lower);
        hashes.push(word_hash(&lower));
    }
    hashes
}
