//! Finding all that a change can reach.
//!
//! Merging, threading and grouping repeats only ever compare items that have a key in common. So it is
//! enough to do them again for the changed items and for those that a chain of keys leads to.

use std::ops::Range;

use foldhash::HashSet;
use rayon::prelude::*;

/// Each round looks at every item. Real collections take from 2 to 25, and after this many it is quicker to
/// give up and take all items.
const MAX_ROUNDS: usize = 64;
/// What is read for this many items stays in the nearest cache.
const ITEMS_PER_RUN: usize = 256;
/// The filter of a [`KeySet`] has this many words, which fit into the processor's nearer caches.
const FILTER_WORDS: usize = 1 << 13;

/// By item: whether a chain of shared keys leads to it from one of the `changed` items. A key of 0
/// stands for none. More items may be marked than need be, but a marked item never shares a key with
/// an unmarked one.
///
/// `keys_of` is given a short run of items at a time.
pub fn related<const KEYS: usize, Keys: Iterator<Item = [u64; KEYS]>>(
    count: usize,
    changed: Vec<usize>,
    keys_of: impl Fn(Range<usize>) -> Keys + Sync,
) -> Vec<bool> {
    if changed.len() > count / 2 {
        return vec![true; count];
    }
    let mut keys = vec![[0; KEYS]; count];
    keys.par_chunks_mut(ITEMS_PER_RUN).enumerate().for_each(|(number, run)| {
        let start = number * ITEMS_PER_RUN;
        for (full, short) in keys_of(start..start + run.len()).zip(run) {
            *short = full.map(shorten);
        }
    });
    let mut is_related = vec![false; count];
    let mut reached = changed;
    for _ in 0..MAX_ROUNDS {
        if reached.is_empty() {
            return is_related;
        }
        let mut wanted = KeySet::new();
        for item in reached {
            is_related[item] = true;
            keys[item].iter().filter(|&&key| key != 0).for_each(|&key| wanted.insert(key));
        }
        let is_reached = |&item: &usize| wanted.contains_any(&keys[item]) && !is_related[item];
        reached = (0..count).into_par_iter().filter(is_reached).collect();
    }
    vec![true; count]
}

/// Half of a key is read twice as fast, and is 0 only if the key is.
fn shorten(key: u64) -> u32 {
    (key as u32).max(u32::from(key != 0))
}

/// A set that is quick to say no.
struct KeySet {
    keys: HashSet<u32>,
    /// Has a bit set for each of the keys.
    filter: Box<[u64; FILTER_WORDS]>,
}

impl KeySet {
    fn new() -> Self {
        Self { keys: HashSet::default(), filter: Box::new([0; FILTER_WORDS]) }
    }

    fn word_and_bit(key: u32) -> (usize, u64) {
        (key as usize / 64 % FILTER_WORDS, 1 << (key % 64))
    }

    fn insert(&mut self, key: u32) {
        let (word, bit) = Self::word_and_bit(key);
        self.filter[word] |= bit;
        self.keys.insert(key);
    }

    #[inline]
    fn contains_any(&self, keys: &[u32]) -> bool {
        keys.iter().any(|key| {
            let (word, bit) = Self::word_and_bit(*key);
            self.filter[word] & bit != 0 && self.keys.contains(key)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each item shares a key with the next, except that every `length` items a new chain starts.
    fn chains(length: usize, changed: usize) -> Vec<bool> {
        let link = move |item: usize| if item.is_multiple_of(length) { 0 } else { item as u64 };
        related(200, vec![changed], |items| items.map(move |item| [link(item), link(item + 1)]))
    }

    #[test]
    fn a_chain_is_followed_both_ways_and_no_further() {
        let expected: Vec<bool> = (0..200).map(|item| (20..30).contains(&item)).collect();
        assert_eq!(chains(10, 23), expected);
    }

    #[test]
    fn a_very_long_chain_takes_in_everything() {
        assert_eq!(chains(100, 0), [true; 200]);
    }
}
