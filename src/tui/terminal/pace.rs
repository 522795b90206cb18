//! Keeping frames from piling up in a slow link.
//!
//! SSH buffers megabytes, so writes never block, and a held key could leave the screen scrolling
//! long after it was let go. In a burst, each frame therefore asks the terminal for a receipt, and
//! drawing pauses while too many are owed.

use std::time::{Duration, Instant};

/// A device status request, which terminals answer with `ESC [ 0 n`.
pub const REQUEST: &[u8] = b"\x1b[5n";
const FRAMES_IN_FLIGHT: u64 = 3;
/// Frames closer together than this are a burst.
const BURST: Duration = Duration::from_millis(80);
/// After this long, a receipt counts as lost.
const PATIENCE: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub struct Pace {
    requests: u64,
    receipts: u64,
    last_frame: Option<Instant>,
    last_request: Option<Instant>,
}

impl Pace {
    /// Records a frame, and says whether it should carry a request.
    pub fn send(&mut self, now: Instant) -> bool {
        let burst = self.last_frame.replace(now).is_some_and(|last| now < last + BURST);
        let mute = self.receipts == 0 && self.requests >= FRAMES_IN_FLIGHT;
        let owed = self.owed_until(now).is_some();
        if mute || !(burst || owed) {
            return false;
        }
        if !owed && self.receipts > 0 {
            self.requests = self.receipts;
        }
        self.requests += 1;
        self.last_request = Some(now);
        true
    }

    /// Records how many receipts have come in all.
    pub fn receive(&mut self, receipts: u64) {
        self.receipts = receipts;
    }

    /// If a receipt is still expected, until when.
    pub fn owed_until(&self, now: Instant) -> Option<Instant> {
        let until = self.last_request? + PATIENCE;
        (self.requests > self.receipts && now < until).then_some(until)
    }

    /// If drawing should pause, until when at the latest.
    pub fn paused_until(&self, now: Instant) -> Option<Instant> {
        let full = self.receipts > 0 && self.requests >= self.receipts + FRAMES_IN_FLIGHT;
        self.owed_until(now).filter(|_| full)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_pauses_for_receipts_only_if_the_terminal_gives_them() {
        let (mut pace, now) = (Pace::default(), Instant::now());
        let requests = (0..10).filter(|_| pace.send(now)).count();
        assert_eq!((requests as u64, pace.paused_until(now)), (FRAMES_IN_FLIGHT, None));
        pace.receive(1);
        assert!(pace.send(now));
        assert_eq!(pace.paused_until(now), Some(now + PATIENCE));
        assert_eq!(pace.paused_until(now + PATIENCE), None);
        pace.receive(2);
        assert_eq!(pace.paused_until(now), None);
    }
}
