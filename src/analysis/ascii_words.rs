//! Finding runs of ASCII letters and digits, 64 bytes at a time. A loop over the bytes would guess
//! wrong at the end of nearly every word, which costs more than all else that is done with it.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

const WINDOW_BYTES: usize = 64;

/// The runs that a window of a text has left to give.
#[derive(Default)]
pub struct AsciiWords {
    /// Where the window starts in the text.
    offset: usize,
    /// A bit for the first byte of each run, and one for the byte after its last.
    starts: u64,
    ends: u64,
    has_seen_all: bool,
}

impl AsciiWords {
    /// The next run from `at` on. `None` if there is none, but also if it is far off, very long, or
    /// at or after a character that is not ASCII.
    #[inline]
    pub fn next(&mut self, text: &[u8], at: usize) -> Option<Range<usize>> {
        if self.ends == 0 && !self.has_seen_all {
            self.move_window(text, at);
        }
        if self.ends == 0 {
            return None;
        }
        let start = self.offset + self.starts.trailing_zeros() as usize;
        let end = self.offset + self.ends.trailing_zeros() as usize;
        self.starts &= self.starts - 1;
        self.ends &= self.ends - 1;
        Some(start..end)
    }

    /// Whether the window has reached the end of the text, so that no word follows its runs.
    #[inline]
    pub fn has_seen_all(&self) -> bool {
        self.has_seen_all
    }

    fn move_window(&mut self, text: &[u8], at: usize) {
        let rest = &text[at..];
        // In other scripts, nearly every window would be in vain.
        if rest.get(1).is_some_and(|byte| !byte.is_ascii()) {
            return;
        }
        let mut window = [0; WINDOW_BYTES];
        let length = rest.len().min(WINDOW_BYTES);
        window[..length].copy_from_slice(&rest[..length]);
        let (in_run, not_ascii) = dispatch!(Level::new(), simd => classify(simd, &window));

        let before_other_characters = not_ascii.wrapping_sub(1) & !not_ascii;
        self.offset = at;
        self.starts = in_run & !(in_run << 1);
        self.ends = !in_run & (in_run << 1) & before_other_characters;
        self.has_seen_all = length < WINDOW_BYTES && not_ascii == 0;
    }
}

/// A bit for each byte that is a letter or digit of ASCII, and one for each that is not ASCII.
#[inline(always)]
fn classify<S: Simd>(simd: S, window: &[u8; WINDOW_BYTES]) -> (u64, u64) {
    let bytes = u8x64::from_slice(simd, window);
    let is_digit = (bytes - b'0').simd_lt(10);
    // Setting this bit makes a capital a small letter.
    let is_letter = ((bytes | 0x20) - b'a').simd_lt(26);
    ((is_digit | is_letter).to_bitmask(), bytes.simd_ge(0x80).to_bitmask())
}
