//! Marking several things with one key.

use std::collections::BTreeSet;

/// Adds the items to the set, or removes them if they are all in it. Returns whether it added.
pub fn toggle<T: Ord>(set: &mut BTreeSet<T>, items: impl IntoIterator<Item = T>) -> bool {
    let items: Vec<T> = items.into_iter().collect();
    if items.iter().all(|item| set.contains(item)) {
        for item in &items {
            set.remove(item);
        }
        false
    } else {
        set.extend(items);
        true
    }
}
