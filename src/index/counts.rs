//! Term counts as bytes: for each term in rising order, the step from the last and its count.

use crate::analysis::Count;

pub fn encode(counts: &mut [Count], out: &mut Vec<u8>) {
    counts.sort_unstable_by_key(|count| count.term);
    let mut last = 0;
    for count in counts {
        for mut number in [count.term - last, count.quarters] {
            while number >= 0x80 {
                out.push(number as u8 | 0x80);
                number >>= 7;
            }
            out.push(number as u8);
        }
        last = count.term;
    }
}

pub fn decode(mut bytes: &[u8]) -> impl Iterator<Item = Count> {
    let mut term = 0u32;
    std::iter::from_fn(move || {
        let ((step, quarters), rest) = postcard::take_from_bytes::<(u32, u32)>(bytes).ok()?;
        bytes = rest;
        term = term.checked_add(step)?;
        Some(Count { term, quarters })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_survive_encoding() {
        let mut counts = [(u32::MAX, 1), (0, 300), (128, u32::MAX)]
            .map(|(term, quarters)| Count { term, quarters });
        let mut bytes = Vec::new();
        encode(&mut counts, &mut bytes);
        assert_eq!(decode(&bytes).collect::<Vec<_>>(), counts);
    }
}
