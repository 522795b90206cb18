//! Keeping frames from piling up in a slow link.
//!
//! SSH buffers megabytes, so writes never block, and a held key could leave the screen scrolling
//! long after it was let go. In a burst, each frame therefore asks the terminal for its status, and
//! drawing pauses while too many replies are outstanding.

use std::time::{Duration, Instant};

/// A device status request, which terminals answer with `ESC [ 0 n`.
pub const STATUS_REQUEST: &[u8] = b"\x1b[5n";
const MAX_FRAMES_IN_FLIGHT: u64 = 3;
/// Frames closer together than this are a burst.
const BURST_INTERVAL: Duration = Duration::from_millis(80);
/// After this long, a reply counts as lost.
const REPLY_TIMEOUT: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub struct Throttle {
    requests: u64,
    replies: u64,
    last_frame: Option<Instant>,
    last_request: Option<Instant>,
}

impl Throttle {
    /// Records a frame, and returns whether it should carry a status request.
    pub fn record_frame(&mut self, now: Instant) -> bool {
        let in_burst = self.last_frame.is_some_and(|last| now < last + BURST_INTERVAL);
        self.last_frame = Some(now);
        let never_replies = self.replies == 0 && self.requests >= MAX_FRAMES_IN_FLIGHT;
        if never_replies {
            return false;
        }
        if self.reply_deadline(now).is_none() {
            if !in_burst {
                return false;
            }
            // Forget the requests whose replies were lost.
            if self.replies > 0 {
                self.requests = self.replies;
            }
        }
        self.requests += 1;
        self.last_request = Some(now);
        true
    }

    /// Records how many replies have come in all.
    pub fn record_replies(&mut self, replies: u64) {
        self.replies = replies;
    }

    /// If a reply is still expected, until when.
    pub fn reply_deadline(&self, now: Instant) -> Option<Instant> {
        let deadline = self.last_request? + REPLY_TIMEOUT;
        if self.requests > self.replies && now < deadline { Some(deadline) } else { None }
    }

    /// If drawing should pause, until when at the latest.
    pub fn paused_until(&self, now: Instant) -> Option<Instant> {
        let is_full = self.replies > 0 && self.requests >= self.replies + MAX_FRAMES_IN_FLIGHT;
        if is_full { self.reply_deadline(now) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_pauses_for_replies_only_if_the_terminal_gives_them() {
        let mut throttle = Throttle::default();
        let now = Instant::now();
        let requests = (0..10).filter(|_| throttle.record_frame(now)).count();
        assert_eq!(requests as u64, MAX_FRAMES_IN_FLIGHT);
        assert_eq!(throttle.paused_until(now), None);
        throttle.record_replies(1);
        assert!(throttle.record_frame(now));
        assert_eq!(throttle.paused_until(now), Some(now + REPLY_TIMEOUT));
        assert_eq!(throttle.paused_until(now + REPLY_TIMEOUT), None);
        throttle.record_replies(2);
        assert_eq!(throttle.paused_until(now), None);
    }
}
