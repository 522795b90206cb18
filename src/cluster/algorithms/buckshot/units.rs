//! What is placed as one: a thread, or a document where there are no threads.

use std::borrow::Cow;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use crate::cluster::Input;
use crate::cluster::shared::assignment::Assignment;
use crate::vector::Entry;

/// How many of a long thread's documents stand for it in a sample.
const SPOKESMEN: usize = 12;

/// A set's units, numbered from zero.
pub struct Units<'a> {
    pub input: &'a Input<'a>,
    /// The positions, thread by thread, and where each thread starts among them. Without threads
    /// a unit's number is its position, and nothing the size of the set need be made.
    threads: Option<(Vec<u32>, Vec<u32>)>,
}

impl<'a> Units<'a> {
    pub fn new(input: &'a Input<'a>) -> Self {
        let threads = input.threads.map(|threads| {
            let thread = |position: &u32| threads[input.rows[*position as usize].index()];
            let mut order: Vec<u32> = (0..input.rows.len() as u32).collect();
            order.sort_by_key(thread);
            let mut starts = vec![0];
            for members in order.chunk_by(|a, b| thread(a) == thread(b)) {
                starts.push(starts[starts.len() - 1] + members.len() as u32);
            }
            (order, starts)
        });
        Self { input, threads }
    }

    pub fn all(&self) -> Range<u32> {
        0..self.threads.as_ref().map_or(self.input.rows.len(), |(_, starts)| starts.len() - 1)
            as u32
    }

    /// The positions of a unit's documents, if units are threads.
    #[inline]
    pub fn thread(&self, unit: u32) -> Option<&[u32]> {
        let (order, starts) = self.threads.as_ref()?;
        Some(&order[starts[unit as usize] as usize..starts[unit as usize + 1] as usize])
    }

    /// The positions of a unit's documents.
    #[inline]
    fn members<'b>(&'b self, unit: &'b u32) -> impl ExactSizeIterator<Item = u32> + 'b {
        self.thread(*unit).unwrap_or(std::slice::from_ref(unit)).iter().copied()
    }

    /// The lowest key of a unit's documents.
    #[inline(always)]
    pub fn key(&self, unit: u32) -> u64 {
        let key = |position| self.input.key(position);
        self.thread(unit)
            .map_or_else(|| key(unit), |all| all.iter().fold(u64::MAX, |a, &b| a.min(key(b))))
    }

    /// Whether any of a unit's documents has a term that is not banned.
    pub fn is_usable(&self, unit: u32) -> bool {
        self.members(&unit).any(|position| self.input.is_usable(position))
    }

    /// About how many entries `entries` reads, found without reading them.
    pub fn length(&self, unit: u32) -> usize {
        let lengths = self.members(&unit).map(|position| self.input.entries(position).len());
        let count = lengths.len();
        lengths.sum::<usize>() * count.min(SPOKESMEN) / count
    }

    /// A unit's summed counts, without banned terms.
    pub fn entries(&self, unit: u32) -> Cow<'a, [Entry]> {
        let input = self.input;
        if self.threads.is_none() && input.banned.is_empty() {
            return input.entries(unit).into();
        }
        let mut members: Vec<_> = self.members(&unit).filter(|&p| input.is_usable(p)).collect();
        members.sort_unstable_by_key(|&position| input.key(position));
        members.truncate(SPOKESMEN);
        members.dedup_by_key(|position| input.entries(*position));
        let mut entries = Vec::with_capacity(self.length(unit));
        members.iter().for_each(|&position| entries.extend(input.entries(position)));
        entries.retain(|entry: &Entry| !input.banned.contains(&entry.term()));
        if members.len() > 1 {
            entries.sort_unstable_by_key(|entry| entry.term());
            entries.dedup_by(|next, kept| {
                let same = next.term() == kept.term();
                if same {
                    let quarters = u32::from(kept.quarters()) + u32::from(next.quarters());
                    *kept = Entry::new(kept.term(), quarters);
                }
                same
            });
        }
        entries.into()
    }

    /// Turns an assignment by unit into one by position.
    pub fn spread(&self, by_unit: Assignment) -> Assignment {
        if self.threads.is_none() {
            return by_unit;
        }
        let count = self.input.rows.len();
        let (mut labels, mut scores) = (vec![0; count], vec![0.0; count]);
        for (unit, (&label, &score)) in (0..).zip(by_unit.labels.iter().zip(&by_unit.scores)) {
            for position in self.members(&unit) {
                (labels[position as usize], scores[position as usize]) = (label, score);
            }
        }
        Assignment { labels, scores }
    }
}

/// Equal for equal vectors.
pub fn fingerprint(entries: &[Entry]) -> u64 {
    xxh3_64(bytemuck::cast_slice(entries))
}
