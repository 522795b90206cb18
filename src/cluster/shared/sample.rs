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
    sample_from(input, usable, count, seed)
}

/// Up to `count` of the given positions, in seeded order.
pub fn sample_from(
    input: &Input,
    positions: impl Iterator<Item = u32>,
    count: usize,
    seed: u64,
) -> Vec<u32> {
    lowest(positions.map(|position| (rank(input.key(position), seed), position)), count)
}

/// The `count` items of lowest rank, lowest first, in memory that grows only with `count`.
pub fn lowest(ranked: impl Iterator<Item = (u64, u32)>, count: usize) -> Vec<u32> {
    let mut kept = Vec::new();
    let mut max_rank = u64::MAX;
    for (rank, item) in ranked {
        if rank > max_rank {
            continue;
        }
        kept.push((rank, item));
        // Cutting back only once the list has doubled keeps the total time linear.
        if kept.len() / 2 > count {
            let (_, &mut (first_dropped_rank, _), _) = kept.select_nth_unstable(count);
            max_rank = first_dropped_rank;
            kept.truncate(count);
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
        // An `f32` holds 24 bits exactly.
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number from 0 up to, but not including, `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.bits()) * limit as u128) >> 64) as usize
    }

    /// `N` indexes, each drawn in proportion to its weight. `None` if the weights are all zero.
    pub fn weighted_indexes<const N: usize>(&mut self, weights: &[f32]) -> Option<[usize; N]> {
        let mut total = 0.0;
        let mut running_totals = Vec::with_capacity(weights.len());
        for &weight in weights {
            total += f64::from(weight);
            running_totals.push(total);
        }
        if total <= 0.0 {
            return None;
        }
        Some(std::array::from_fn(|_| {
            let point = f64::from(self.fraction()) * total;
            running_totals.partition_point(|&sum| sum <= point)
        }))
    }
}

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's scrambling function.
#[inline]
fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(GOLDEN_RATIO);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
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
