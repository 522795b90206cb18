//! What is placed as one: a thread, or a document where there are no threads.

use std::borrow::Cow;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::tuning::MAX_THREAD_SAMPLE;
use crate::cluster::Input;
use crate::document::Row;
use crate::vector::Entry;

/// A set's units, numbered from zero.
pub struct Units<'a> {
    pub input: &'a Input<'a>,
    /// Without threads, a unit's number is its position, and nothing the size of the set is made.
    threads: Option<ThreadMembers>,
    /// How many documents of a thread are read for a sample.
    pub thread_sample: usize,
}

/// The positions of a set's documents, grouped by thread.
struct ThreadMembers {
    positions: Vec<u32>,
    /// Where each thread starts in `positions`, and where the last one ends.
    starts: Vec<u32>,
}

impl ThreadMembers {
    fn new(rows: &[Row], threads: &[Row]) -> Self {
        let mut thread_ids: Vec<Row> = rows.iter().map(|row| threads[row.index()]).collect();
        let mut positions: Vec<u32> = (0..rows.len() as u32).collect();
        // Only the rows that an update added lie apart from their threads.
        if !thread_ids.is_sorted() {
            positions.sort_by_key(|&position| thread_ids[position as usize]);
            thread_ids.sort();
        }
        // Where a thread ends cannot be predicted, so each end is written and only true ones kept.
        let mut starts = vec![0; rows.len() + 1];
        let mut count = 1;
        for (position, thread) in thread_ids.iter().enumerate() {
            starts[count] = position as u32 + 1;
            count += usize::from(thread_ids.get(position + 1) != Some(thread));
        }
        starts.truncate(count);
        Self { positions, starts }
    }
}

impl<'a> Units<'a> {
    pub fn new(input: &'a Input<'a>) -> Self {
        let threads = input.threads.map(|threads| ThreadMembers::new(input.rows, threads));
        Self { input, threads, thread_sample: MAX_THREAD_SAMPLE }
    }

    /// Some of the units, numbered from zero again.
    pub fn select(&self, units: &[u32]) -> Self {
        let mut selected = ThreadMembers { positions: Vec::new(), starts: vec![0] };
        for unit in units {
            selected.positions.extend_from_slice(self.members(unit));
            selected.starts.push(selected.positions.len() as u32);
        }
        Self { threads: Some(selected), ..*self }
    }

    /// The numbers of all the units.
    pub fn all(&self) -> Range<u32> {
        let count = match &self.threads {
            Some(threads) => threads.starts.len() - 1,
            None => self.input.rows.len(),
        };
        0..count as u32
    }

    /// The positions of a unit's documents.
    #[inline]
    pub fn members<'b>(&'b self, unit: &'b u32) -> &'b [u32] {
        let Some(threads) = &self.threads else { return std::slice::from_ref(unit) };
        let start = threads.starts[*unit as usize] as usize;
        let end = threads.starts[*unit as usize + 1] as usize;
        &threads.positions[start..end]
    }

    /// The lowest key of a unit's documents.
    #[inline(always)]
    pub fn key(&self, unit: u32) -> u64 {
        let mut lowest = u64::MAX;
        for &position in self.members(&unit) {
            lowest = lowest.min(self.input.key(position));
        }
        lowest
    }

    /// Whether any of a unit's documents has a term that is not banned.
    pub fn is_usable(&self, unit: u32) -> bool {
        self.members(&unit).iter().any(|&position| self.input.is_usable(position))
    }

    /// About how many entries `entries` reads, found without reading them.
    pub fn length(&self, unit: u32) -> usize {
        let members = self.members(&unit);
        let total: usize = members.iter().map(|&position| self.input.entries(position).len()).sum();
        total * members.len().min(self.thread_sample) / members.len()
    }

    /// A unit's summed counts, without banned terms.
    pub fn entries(&self, unit: u32) -> Cow<'a, [Entry]> {
        let input = self.input;
        if let (&[position], []) = (self.members(&unit), input.banned) {
            return input.entries(position).into();
        }
        let mut members = self.members(&unit).to_vec();
        members.retain(|&position| input.is_usable(position));
        members.sort_unstable_by_key(|&position| input.key(position));
        members.truncate(self.thread_sample);
        members.dedup_by_key(|position| input.entries(*position));

        let mut entries = Vec::with_capacity(self.length(unit));
        for &position in &members {
            entries.extend_from_slice(input.entries(position));
        }
        entries.retain(|entry| !input.banned.contains(&entry.term()));
        if members.len() > 1 {
            sum_by_term(&mut entries);
        }
        entries.into()
    }

    /// Turns labels by unit into labels by position.
    pub fn by_position(&self, by_unit: Vec<u32>) -> Vec<u32> {
        if self.threads.is_none() {
            return by_unit;
        }
        let mut labels = vec![0; self.input.rows.len()];
        for unit in self.all() {
            for &position in self.members(&unit) {
                labels[position as usize] = by_unit[unit as usize];
            }
        }
        labels
    }
}

/// Leaves one entry for each term, with the sum of its counts.
fn sum_by_term(entries: &mut Vec<Entry>) {
    entries.sort_unstable_by_key(|entry| entry.term());
    entries.dedup_by(|next, kept| {
        let is_same_term = next.term() == kept.term();
        if is_same_term {
            let quarters = u32::from(kept.quarters()) + u32::from(next.quarters());
            *kept = Entry::new(kept.term(), quarters);
        }
        is_same_term
    });
}

/// A hash that is equal for equal vectors.
pub fn fingerprint(entries: &[Entry]) -> u64 {
    xxh3_64(bytemuck::cast_slice(entries))
}
