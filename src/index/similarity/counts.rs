//! Term counts as bytes: for each term in rising order, two varints, which are the step from the
//! last term and its count.

use crate::analysis::TermCount;
use crate::index::error::Damaged;

pub fn encode(counts: &mut [TermCount], out: &mut Vec<u8>) -> postcard::Result<()> {
    counts.sort_unstable_by_key(|count| count.term);
    let mut last_term = 0;
    for count in counts {
        postcard::to_io(&(count.term - last_term, count.quarters), &mut *out)?;
        last_term = count.term;
    }
    Ok(())
}

/// Decodes the counts of one document. It ends after the first error.
pub struct TermCounts<'a> {
    bytes: Result<&'a [u8], Damaged>,
    last_term: u32,
    vocabulary_size: usize,
}

impl<'a> TermCounts<'a> {
    pub fn new(bytes: Result<&'a [u8], Damaged>, vocabulary_size: usize) -> Self {
        Self { bytes, last_term: 0, vocabulary_size }
    }

    #[inline]
    fn decode_next(&mut self) -> Result<TermCount, Damaged> {
        let ((step, quarters), rest) =
            postcard::take_from_bytes::<(u32, u32)>(self.bytes?).map_err(|_| Damaged)?;
        let term = self.last_term.checked_add(step).ok_or(Damaged)?;
        if term as usize >= self.vocabulary_size {
            return Err(Damaged);
        }
        self.bytes = Ok(rest);
        self.last_term = term;
        Ok(TermCount { term, quarters })
    }
}

impl Iterator for TermCounts<'_> {
    type Item = Result<TermCount, Damaged>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if let Ok([]) = self.bytes {
            return None;
        }
        let count = self.decode_next();
        if count.is_err() {
            self.bytes = Ok(&[]);
        }
        Some(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8], vocabulary_size: usize) -> Result<Vec<TermCount>, Damaged> {
        TermCounts::new(Ok(bytes), vocabulary_size).collect()
    }

    #[test]
    fn counts_are_stored_as_format_1_has_them() {
        let mut counts =
            [TermCount { term: 130, quarters: 4 }, TermCount { term: 2, quarters: 300 }];
        let mut bytes = Vec::new();
        encode(&mut counts, &mut bytes).unwrap();
        assert_eq!(bytes, [2, 0xAC, 0x02, 0x80, 0x01, 4]);
    }

    #[test]
    fn counts_survive_encoding() {
        let mut counts = [(u32::MAX, 1), (0, 300), (128, u32::MAX)]
            .map(|(term, quarters)| TermCount { term, quarters });
        let mut bytes = Vec::new();
        encode(&mut counts, &mut bytes).unwrap();
        assert_eq!(decode(&bytes, usize::MAX).unwrap(), counts);
    }

    #[test]
    fn counts_that_are_cut_short_or_name_no_term_are_damage() {
        assert_eq!(decode(&[2, 4, 1], 10), Err(Damaged));
        assert_eq!(decode(&[2, 4, 8, 4], 10), Err(Damaged));
    }
}
