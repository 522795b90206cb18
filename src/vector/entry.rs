//! One term of a stored vector, with its count.

use bytemuck::{Pod, Zeroable};

use super::TermId;

/// One term of a vector: a 24-bit term id above an 8-bit count of quarter occurrences.
///
/// Counts rather than weights are stored, so that each set can be weighted by its own statistics.
/// Quarters let a word that a reply borrows from its thread count for less than its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Entry(u32);

impl Entry {
    /// Term ids from here on do not fit, and are left out of vectors.
    pub const TERM_LIMIT: u32 = 1 << 24;
    /// The stored count of a term that occurs once.
    pub const ONCE: u32 = 4;

    /// An entry with its count capped at what fits.
    #[inline]
    pub fn new(term: TermId, quarters: u32) -> Self {
        debug_assert!(term.0 < Self::TERM_LIMIT);
        Self((term.0 << 8) | quarters.min(255))
    }

    #[inline]
    pub fn term(self) -> TermId {
        TermId(self.0 >> 8)
    }

    #[inline]
    pub fn quarters(self) -> u8 {
        self.0 as u8
    }

    /// How often the term occurs.
    #[cfg(test)]
    pub fn count(self) -> f32 {
        f32::from(self.quarters()) / Self::ONCE as f32
    }

    /// The count, damped: 1 + ln(count), or the count itself below one.
    #[inline]
    pub fn damped(self) -> f32 {
        DAMPED[usize::from(self.quarters())]
    }
}

/// By count in quarters: the damped count.
static DAMPED: [f32; 256] = {
    let mut table = [0.0; 256];
    let mut value = 0.0f64;
    let mut quarters = 1;
    while quarters < table.len() {
        if quarters <= Entry::ONCE as usize {
            value += 1.0 / Entry::ONCE as f64;
        } else {
            value += ln_step(quarters);
        }
        table[quarters] = value as f32;
        quarters += 1;
    }
    table
};

/// ln(n) - ln(n - 1), to within the precision of an `f32`. It is a series because `ln` is not const.
const fn ln_step(n: usize) -> f64 {
    let x = 1.0 / (2 * n - 1) as f64;
    2.0 * x * (1.0 + x * x * (1.0 / 3.0 + x * x * (1.0 / 5.0 + x * x / 7.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damping_is_logarithmic_from_one_occurrence_up() {
        for entry in (0..256).map(|quarters| Entry::new(TermId(0), quarters)) {
            let count = entry.count();
            let expected = if count < 1.0 { count } else { 1.0 + count.ln() };
            assert!((entry.damped() - expected).abs() < 1e-6, "{count}");
        }
    }
}
