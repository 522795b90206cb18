//! The one pass over the whole set.

use std::cmp::Reverse;

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use rayon::prelude::*;

use super::BRISK_ROWS;
use super::mixture::{Block, Mixture};
use super::units::{Units, fingerprint};
use crate::cluster::shared::assignment::Assignment;
use crate::cluster::shared::space::Space;
use crate::cluster::{Input, UNCLUSTERED};
use crate::progress::{Cancelled, Progress};
use crate::vector::{Entry, LANES, Table, TermId};

/// Added to a text's length, so that a few lucky words do not make it the most central.
const DOUBT: f32 = 20.0;

/// What a cluster must make up in votes for each halving of its size below half an even share.
const HANDICAP: f32 = 2.5;

/// In a large set, the rarest terms beyond this share of the sample's entries have no vote.
const COVERAGE: f32 = 0.99;

/// Units that one task places between two checks for cancellation.
const CHUNK: usize = 1024;

/// Gives every unit the cluster that its terms vote for.
pub fn place(
    units: &Units,
    mixture: &Mixture,
    progress: &Progress,
) -> Result<Assignment, Cancelled> {
    let (space, votes) = (&mixture.evidence.space, mixture.votes());
    let terms = (0..units.input.vectors.terms as u32).map(TermId);
    let is_large = units.input.rows.len() >= BRISK_ROWS;
    let last = is_large.then(|| last_that_counts(space, terms.clone())).flatten();
    let Some(last) = last else {
        return place_by(
            units,
            &votes,
            |term| space.slot(term) as usize,
            &starts(mixture),
            progress,
        );
    };
    // The pass over a large set waits mostly for this table, so it is made to fit the processor's
    // cache: a line for each common term by its id, and an empty one for all the rest.
    let mut by_term = Table::new(last.index() + 2, votes.k());
    for term in terms.take(last.index() + 1).filter(|&term| space.slot(term) != 0) {
        by_term.line_mut(term.index()).copy_from_slice(votes.line(space.slot(term) as usize));
    }
    place_by(
        units,
        &by_term,
        move |term| term.index().min(last.index() + 1),
        &starts(mixture),
        progress,
    )
}

/// The term by which, going from common to rare, nearly all of the sample's entries are covered.
fn last_that_counts(space: &Space, mut terms: impl Iterator<Item = TermId>) -> Option<TermId> {
    let mut wanted = (space.frequencies().iter().sum::<u32>() as f32 * COVERAGE) as u32;
    terms.find(|&term| {
        let column = space.slot(term).checked_sub(1);
        wanted =
            wanted.saturating_sub(column.map_or(0, |column| space.frequencies()[column as usize]));
        wanted == 0
    })
}

/// `line` gives a term's line in `votes`.
fn place_by(
    units: &Units,
    votes: &Table,
    line: impl Fn(TermId) -> usize + Copy + Sync,
    starts: &[Block],
    progress: &Progress,
) -> Result<Assignment, Cancelled> {
    let (mut labels, mut scores) = (vec![0; units.all().len()], vec![0.0; units.all().len()]);
    let chunks = labels.par_chunks_mut(CHUNK).zip(scores.par_chunks_mut(CHUNK)).enumerate();
    chunks.try_for_each(|(chunk, (labels, scores))| {
        dispatch!(Level::new(), simd => {
            for ((unit, label), score) in ((chunk * CHUNK) as u32..).zip(labels).zip(scores) {
                // Apart, so that the loop for lone documents is compiled without the rest.
                (*label, *score) = match units.thread(unit) {
                    None => vote(simd, units.input, &[unit], line, votes, starts),
                    Some(members) => vote(simd, units.input, members, line, votes, starts),
                };
            }
        });
        progress.check()
    })?;
    Ok(Assignment { labels, scores })
}

/// The votes that each cluster starts with. A small one starts behind, so that it does not collect
/// the short texts whose few words fit nowhere.
fn starts(mixture: &Mixture) -> Vec<Block> {
    let sizes = mixture.sizes();
    let half_share = sizes.iter().sum::<f32>() / (2 * sizes.len()) as f32;
    let mut starts = vec![[f32::NEG_INFINITY; LANES]; mixture.masses.len()];
    for (start, size) in starts.as_flattened_mut().iter_mut().zip(sizes) {
        *start = HANDICAP * ((size + 1.0) / (half_share + 1.0)).min(1.0).log2();
    }
    starts
}

/// The best cluster for the documents at some positions, and its lead for each of their terms.
#[inline(always)]
fn vote<S: Simd>(
    simd: S,
    input: &Input,
    positions: &[u32],
    line: impl Fn(TermId) -> usize,
    votes: &Table,
    starts: &[Block],
) -> (u32, f32) {
    let (mut label, mut best, mut length) = (0, f32::NEG_INFINITY, 0);
    for (block, starts) in starts.iter().enumerate() {
        let mut sums = f32x8::from_slice(simd, starts);
        let lines = |entry: &Entry| votes.block(line(entry.term()), block);
        length = 0;
        for entries in positions.iter().map(|&position| input.entries(position)) {
            length += entries.len();
            // Two at a time, so that an addition need not wait for the one before.
            let (pairs, odd) = entries.as_chunks();
            for [first, second] in pairs {
                sums += weighted(simd, lines(first), first) + weighted(simd, lines(second), second);
            }
            if let [last] = odd {
                sums += weighted(simd, lines(last), last);
            }
        }
        let top = sums.reduce_max();
        if top > best {
            let lane = sums.simd_eq(top).to_bitmask().trailing_zeros();
            (label, best) = ((block * LANES) as u32 + lane, top);
        }
    }
    if best == 0.0 && !positions.iter().any(|&position| input.is_usable(position)) {
        label = UNCLUSTERED;
    }
    (label, best / (length as f32 + DOUBT))
}

#[inline(always)]
fn weighted<S: Simd>(simd: S, votes: &Block, entry: &Entry) -> f32x8<S> {
    f32x8::from_slice(simd, votes) * entry.damped()
}

/// Makes up k clusters if the fit left fewer, as it may in a small set. Each new cluster is the
/// unit that fits least in the largest cluster that can spare it, along with its copies.
pub fn fill(
    units: &Units,
    assignment: &mut Assignment,
    k: usize,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let Assignment { labels, scores } = assignment;
    let mut used = vec![false; k];
    labels.iter().filter(|&&label| label != UNCLUSTERED).for_each(|&l| used[l as usize] = true);
    let vacant: Vec<u32> = (0..k as u32).filter(|&label| !used[label as usize]).collect();
    if vacant.is_empty() {
        return Ok(());
    }

    let mut clusters = vec![Vec::new(); k];
    for unit in units.all().filter(|&unit| units.is_usable(unit)) {
        progress.check()?;
        let print = fingerprint(&units.entries(unit));
        clusters[labels[unit as usize] as usize].push((print, units.key(unit), unit as usize));
    }
    // A cluster becomes a list of groups of copies, the best fit first.
    clusters.iter_mut().for_each(|members| members.sort_unstable());
    let grouped = clusters.iter().map(|members| {
        let mut groups: Vec<_> = members.chunk_by(|a, b| a.0 == b.0).collect();
        groups.sort_by_key(|copies| (Reverse(scores[copies[0].2].to_bits()), copies[0].1));
        groups
    });
    let mut grouped: Vec<_> = grouped.collect();
    for label in vacant {
        progress.check()?;
        let largest = grouped.iter_mut().filter(|groups| groups.len() > 1).max_by_key(|g| g.len());
        let Some(copies) = largest.and_then(Vec::pop) else { break };
        copies.iter().for_each(|&(_, _, unit)| labels[unit] = label);
    }
    Ok(())
}
