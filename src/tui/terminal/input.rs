//! Bytes from the terminal to events. On a slow link one key can arrive in pieces, so an
//! unfinished sequence is kept until the rest comes.

use std::time::{Duration, Instant};

use ratatui::layout::Position;

use crate::config::{Action, Key, Keymap};

const ESC: u8 = 0x1b;
/// How long the rest of a sequence that has clearly begun may take.
const SEQUENCE_TIMEOUT: Duration = Duration::from_secs(2);

/// Something that the user did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Key(Key),
    /// Pasted text is only ever text: it goes to a prompt or nowhere.
    Pasted(char),
    Click(Position),
    RightClick(Position),
    WheelUp,
    WheelDown,
}

impl Event {
    /// The action of the key, if this is a key that has one.
    pub fn action(self, keys: &Keymap) -> Option<Action> {
        if let Event::Key(key) = self { keys.action(key) } else { None }
    }
}

enum InputToken {
    Event(Event),
    PasteStart,
    PasteEnd,
    /// The terminal's answer to a status request.
    StatusReply,
    Unknown,
}

/// Turns the bytes that the terminal sends into events.
pub struct InputDecoder {
    /// The start of an unfinished sequence.
    pending: Vec<u8>,
    last_input: Instant,
    /// How long a lone escape byte waits before it counts as the Esc key.
    escape_timeout: Duration,
    /// Whether the last thing decoded was a lone escape byte that timed out.
    escape_timed_out: bool,
    pasting: bool,
    status_replies: u64,
}

impl InputDecoder {
    pub fn new(escape_timeout: Duration) -> Self {
        Self {
            pending: Vec::new(),
            last_input: Instant::now(),
            escape_timeout,
            escape_timed_out: false,
            pasting: false,
            status_replies: 0,
        }
    }

    /// How many status requests the terminal has answered.
    pub fn status_replies(&self) -> u64 {
        self.status_replies
    }

    /// Whether a paste has begun and not yet ended.
    pub fn is_pasting(&self) -> bool {
        self.pasting
    }

    pub fn feed(&mut self, bytes: &[u8], now: Instant) -> Vec<Event> {
        // If the rest of a sequence comes after all, it must not be read as the keys `[` and `A`.
        let may_be_late = self.escape_timed_out && now < self.last_input + SEQUENCE_TIMEOUT;
        if may_be_late && matches!(bytes, [b'[', ..] | [b'O', b'A'..=b'H', ..]) {
            self.pending.push(ESC);
        }
        self.escape_timed_out = false;
        self.pending.extend_from_slice(bytes);
        self.last_input = now;

        let mut events = Vec::new();
        let mut used = 0;
        while let Some((token, length)) = first_token(&self.pending[used..]) {
            used += length;
            match token {
                InputToken::PasteStart => self.pasting = true,
                InputToken::PasteEnd => self.pasting = false,
                InputToken::StatusReply => self.status_replies += 1,
                InputToken::Event(Event::Key(key)) if self.pasting && key != Key::Ctrl('c') => {
                    events.push(Event::Pasted(if let Key::Char(c) = key { c } else { ' ' }));
                }
                InputToken::Event(event) => events.push(event),
                InputToken::Unknown => {}
            }
        }
        self.pending.drain(..used);
        events
    }

    /// When to stop waiting for the rest of a sequence.
    pub fn deadline(&self) -> Option<Instant> {
        match self.pending[..] {
            [] => None,
            [ESC] => Some(self.last_input + self.escape_timeout),
            _ => Some(self.last_input + SEQUENCE_TIMEOUT),
        }
    }

    /// Drops an unfinished sequence whose deadline has passed. A lone escape byte is the Esc key.
    pub fn expire(&mut self, now: Instant) -> Option<Event> {
        if now < self.deadline()? {
            return None;
        }
        self.escape_timed_out = self.pending == [ESC];
        self.pending.clear();
        if self.escape_timed_out { Some(Event::Key(Key::Esc)) } else { None }
    }
}

/// The first token and its length, unless it is unfinished.
fn first_token(bytes: &[u8]) -> Option<(InputToken, usize)> {
    let pressed = |key| InputToken::Event(Event::Key(key));
    Some(match *bytes {
        [] | [ESC] | [ESC, b'[' | b'O'] | [ESC, b'[', b'['] => return None,
        // The Linux console's function keys.
        [ESC, b'[', b'[', letter, ..] => (pressed(Key::Function(letter.wrapping_sub(b'@'))), 4),
        // The older mouse report, from terminals without SGR coordinates.
        [ESC, b'[', b'M', ..] => {
            let [button, x, y] = bytes[3..].first_chunk()?.map(|b| u16::from(b.wrapping_sub(32)));
            (mouse(button, x, y), 6)
        }
        [ESC, b'[' | b'O', ..] => {
            let end = 2 + bytes[2..].iter().position(|byte| !(0x20..0x40).contains(byte))?;
            if bytes[end].is_ascii_graphic() {
                (sequence(&bytes[2..end], bytes[end]), end + 1)
            } else {
                (InputToken::Unknown, end)
            }
        }
        [ESC, byte @ b'!'..=b'~', ..] => (pressed(Key::Alt(byte.into())), 2),
        [ESC, ..] => (pressed(Key::Esc), 1),
        [b'\r' | b'\n', ..] => (pressed(Key::Enter), 1),
        [b'\t', ..] => (pressed(Key::Tab), 1),
        [0x08 | 0x7f, ..] => (pressed(Key::Backspace), 1),
        [byte @ 1..=26, ..] => (pressed(Key::Ctrl((b'a' + byte - 1).into())), 1),
        _ => first_character(bytes)?,
    })
}

/// The first UTF-8 character and its length, unless it is unfinished.
fn first_character(bytes: &[u8]) -> Option<(InputToken, usize)> {
    let head = &bytes[..bytes.len().min(4)];
    Some(match head.utf8_chunks().next()?.valid().chars().next() {
        Some(c) if c.is_control() => (InputToken::Unknown, c.len_utf8()),
        Some(c) => (InputToken::Event(Event::Key(Key::Char(c))), c.len_utf8()),
        None => (InputToken::Unknown, str::from_utf8(head).err()?.error_len()?),
    })
}

fn sequence(parameters: &[u8], last: u8) -> InputToken {
    let text = str::from_utf8(parameters).unwrap_or_default();
    let numbers: Vec<u16> = text.trim_start_matches('<').split(';').flat_map(str::parse).collect();
    let key = match (last, &numbers[..]) {
        (b'M', &[button, x, y]) => return mouse(button, x, y),
        (b'~', [200]) => return InputToken::PasteStart,
        (b'~', [201]) => return InputToken::PasteEnd,
        (b'n', [0]) => return InputToken::StatusReply,
        (b'A', _) => Key::Up,
        (b'B', _) => Key::Down,
        (b'C', _) => Key::Right,
        (b'D', _) => Key::Left,
        (b'H', _) | (b'~', [1 | 7, ..]) => Key::Home,
        (b'F', _) | (b'~', [4 | 8, ..]) => Key::End,
        (b'Z', _) => Key::BackTab,
        (b'~', [3, ..]) => Key::Delete,
        (b'~', [5, ..]) => Key::PageUp,
        (b'~', [6, ..]) => Key::PageDown,
        (b'P'..=b'S', _) => Key::Function(last - b'O'),
        (b'~', &[code @ 11..=15, ..]) => Key::Function(code as u8 - 10),
        (b'~', &[code @ 17..=21, ..]) => Key::Function(code as u8 - 11),
        (b'~', &[code @ 23..=24, ..]) => Key::Function(code as u8 - 12),
        _ => return InputToken::Unknown,
    };
    InputToken::Event(Event::Key(key))
}

fn mouse(button: u16, x: u16, y: u16) -> InputToken {
    let at = Position::new(x.saturating_sub(1), y.saturating_sub(1));
    InputToken::Event(match button {
        0 => Event::Click(at),
        2 => Event::RightClick(at),
        64 => Event::WheelUp,
        65 => Event::WheelDown,
        _ => return InputToken::Unknown,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const TIMEOUT: Duration = Duration::from_millis(100);

    fn decode(bytes: &[u8], piece: usize) -> Vec<Event> {
        let mut decoder = InputDecoder::new(TIMEOUT);
        bytes.chunks(piece).flat_map(|bytes| decoder.feed(bytes, Instant::now())).collect()
    }

    #[test]
    fn keys_clicks_and_pastes_are_told_apart() {
        let bytes = "é\x1b[B\x1bOH\x1b[6~\x1bb\x12\x1b[<0;5;2M\x1b[<0;5;2m\x1b[200~q\r\x1b[201~q";
        let keys = ["é", "down", "home", "pgdn", "alt-b", "ctrl-r"];
        let mut expected = keys.map(|name| Event::Key(name.parse().unwrap())).to_vec();
        expected.push(Event::Click(Position::new(4, 1)));
        expected.extend([Event::Pasted('q'), Event::Pasted(' '), Event::Key(Key::Char('q'))]);
        assert_eq!(decode(bytes.as_bytes(), 1), expected);
    }

    #[test]
    fn a_very_late_tail_is_still_an_arrow() {
        let mut decoder = InputDecoder::new(TIMEOUT);
        let start = Instant::now();
        assert_eq!(decoder.feed(&[ESC], start), []);
        assert_eq!(decoder.expire(start + TIMEOUT / 2), None);
        assert_eq!(decoder.expire(start + TIMEOUT), Some(Event::Key(Key::Esc)));
        assert_eq!(decoder.feed(b"[A", start + TIMEOUT * 5), [Event::Key(Key::Up)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn events_do_not_depend_on_how_the_bytes_are_split(
            bytes in prop::collection::vec(
                prop_oneof![any::<u8>(), prop::sample::select(b"\x1b\x1b[[O<;012~AM".to_vec())],
                0..80,
            ),
            piece in 1..6usize,
        ) {
            prop_assert_eq!(decode(&bytes, piece), decode(&bytes, 100));
        }
    }
}
