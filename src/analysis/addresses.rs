//! Finding URLs and mail addresses, whose words are searchable but are not topics.

use std::ops::Range;

/// Nothing shorter than `a.bc` is an address, or the domain of one.
const MIN_ADDRESS_BYTES: usize = 4;

/// Calls `found` with the byte range of each URL and mail address in a line, including those
/// written as `ann at example.org`.
#[inline]
pub fn find_addresses(line: &str, mut found: impl FnMut(Range<usize>)) {
    let mut start = 0;
    let mut previous_start = 0;
    let mut start_before_previous = 0;
    let mut previous_is_at = false;
    // Splitting at anything but printable ASCII keeps an address apart from unspaced text.
    for chunk in line.as_bytes().split(|byte| !byte.is_ascii_graphic()) {
        let end = start + chunk.len();
        if chunk.len() >= MIN_ADDRESS_BYTES {
            if previous_is_at && looks_like_domain(chunk) {
                found(start_before_previous..end);
            } else if chunk.contains(&b'@') || looks_like_url(chunk) {
                found(start..end);
            }
        }
        previous_is_at = chunk == b"at";
        start_before_previous = previous_start;
        previous_start = start;
        start = end + 1;
    }
}

fn looks_like_domain(chunk: &[u8]) -> bool {
    chunk.windows(3).any(|three| {
        three[1] == b'.' && three[0].is_ascii_alphabetic() && three[2].is_ascii_lowercase()
    })
}

fn looks_like_url(chunk: &[u8]) -> bool {
    chunk.windows(3).any(|three| three == b"://" || three == b"ww.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_urls_and_plain_and_spelled_out_addresses() {
        let line = "Ask bo@example.org or ann at example.org at noon, 见www.example.org/slugs。";
        let mut addresses = Vec::new();
        find_addresses(line, |range| addresses.push(&line[range]));
        assert_eq!(addresses, ["bo@example.org", "ann at example.org", "www.example.org/slugs"]);
    }
}
