//! Seeded choices that depend on the documents' keys, never on where the documents lie.

use crate::cluster::Input;

/// A key's place in the order that a seed gives.
#[inline]
pub fn rank(key: u64, seed: u64) -> u64 {
    mix(key ^ mix(seed))
}

/// The positions of up to `count` usable documents, in seeded order: a smaller sample is a prefix
/// of a larger one, and `usize::MAX` shuffles the whole set.
pub fn sample(input: &Input, count: usize, seed: u64) -> Vec<u32> {
    let usable = (0..input.rows.len() as u32).filter(|&position| input.is_usable(position));
    lowest(usable.map(|position| (rank(input.key(position), seed), position)), count)
}

/// The `count` items of lowest rank, lowest first, in memory that grows only with `count`.
pub fn lowest(ranked: impl Iterator<Item = (u64, u32)>, count: usize) -> Vec<u32> {
    let (mut kept, mut limit) = (Vec::new(), u64::MAX);
    for item in ranked {
        if item.0 <= limit {
            kept.push(item);
            if kept.len() / 2 > count {
                limit = kept.select_nth_unstable(count).1.0;
                kept.truncate(count);
            }
        }
    }
    kept.sort_unstable();
    kept.into_iter().take(count).map(|(_, item)| item).collect()
}

/// A stream of random numbers (SplitMix64), the same on every platform and in every release.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN_RATIO);
        mix(self.0)
    }

    /// A number from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number from 0 up to, but not including, `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.bits()) * limit as u128) >> 64) as usize
    }
}

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline]
fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(GOLDEN_RATIO);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_are_those_that_sorting_gives() {
        let ranked: Vec<_> = (0..500).map(|item| (rank(item.into(), 3), item)).collect();
        let mut sorted = ranked.clone();
        sorted.sort_unstable();
        for count in [0, 1, 7, 249, 500, usize::MAX] {
            let expected: Vec<_> = sorted.iter().take(count).map(|pair| pair.1).collect();
            assert_eq!(lowest(ranked.iter().copied(), count), expected);
        }
    }
}
