//! The one pass over the whole set.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use rayon::prelude::*;

use super::mixture::{Lanes, Mixture};
use super::tuning::LENGTH_PRIOR;
use super::units::Units;
use crate::cluster::shared::assignment::Assignment;
use crate::cluster::shared::space::TermSpace;
use crate::cluster::{Input, UNCLUSTERED};
use crate::progress::{Cancelled, Progress};
use crate::vector::{DenseVectors, Entry, LANES};

/// Units that one task places between two checks for cancellation.
const CHUNK: usize = 1024;

/// Gives every unit the cluster that its terms vote for.
pub fn place(
    units: &Units,
    mixture: &Mixture,
    progress: &Progress,
) -> Result<Assignment, Cancelled> {
    let votes = Votes::new(mixture);
    let mut labels = vec![0; units.all().len()];
    let mut scores = vec![0.0; units.all().len()];
    let chunks = labels.par_chunks_mut(CHUNK).zip(scores.par_chunks_mut(CHUNK)).enumerate();
    chunks.try_for_each(|(chunk, (labels, scores))| {
        let first_unit = (chunk * CHUNK) as u32;
        dispatch!(Level::new(), simd => {
            for (unit, (label, score)) in (first_unit..).zip(labels.iter_mut().zip(scores)) {
                // The usual cases are called apart, so that each gets a loop without the rest.
                (*label, *score) = match (votes.initial.len(), units.members(&unit)) {
                    (1, &[position]) => votes.winner(simd, 1, units.input, &[position]),
                    (1, members) => votes.winner(simd, 1, units.input, members),
                    (blocks, members) => votes.winner(simd, blocks, units.input, members),
                };
            }
        });
        progress.check()
    })?;
    Ok(Assignment { labels, scores })
}

/// What each term says for each cluster.
struct Votes<'a> {
    space: &'a TermSpace,
    /// By the space's slot and cluster.
    by_slot: DenseVectors,
    /// By cluster: zero, and past the kth a vote that cannot win.
    initial: Vec<Lanes>,
}

impl<'a> Votes<'a> {
    fn new(mixture: &Mixture<'a>) -> Self {
        let mut initial = vec![[f32::NEG_INFINITY; LANES]; mixture.masses.len()];
        initial.as_flattened_mut()[..mixture.k()].fill(0.0);
        Self { space: &mixture.sample.space, by_slot: mixture.votes(), initial }
    }

    /// The best cluster for the documents at some positions, and its lead for each of their terms.
    /// `blocks` is the length of `initial`.
    #[inline(always)]
    fn winner<S: Simd>(
        &self,
        simd: S,
        blocks: usize,
        input: &Input,
        positions: &[u32],
    ) -> (u32, f32) {
        let slots = self.space.slots();
        let by_slot = self.by_slot.blocks();
        let mut winner = 0;
        let mut best = f32::NEG_INFINITY;
        let mut length = 0;
        for block in 0..blocks {
            let votes =
                |entry: Entry| &by_slot[slots[entry.term().index()] as usize * blocks + block];
            let mut sums = f32x8::from_slice(simd, &self.initial[block]);
            length = 0;
            for &position in positions {
                let entries = input.entries(position);
                length += entries.len();
                // Two at a time, so that an addition need not wait for the one before.
                let (pairs, rest) = entries.as_chunks();
                for &[first, second] in pairs {
                    sums += f32x8::from_slice(simd, votes(first)) * first.damped()
                        + f32x8::from_slice(simd, votes(second)) * second.damped();
                }
                if let &[last] = rest {
                    sums += f32x8::from_slice(simd, votes(last)) * last.damped();
                }
            }
            let top = sums.reduce_max();
            if top > best {
                let lane = sums.simd_eq(top).to_bitmask().trailing_zeros();
                winner = (block * LANES) as u32 + lane;
                best = top;
            }
        }
        if best == 0.0 && !positions.iter().any(|&position| input.is_usable(position)) {
            winner = UNCLUSTERED;
        }
        (winner, best / (length as f32 + LENGTH_PRIOR))
    }
}
