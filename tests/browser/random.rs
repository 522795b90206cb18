//! Seeded streams of keys, clicks and resizes. `BUCKSHOT_RANDOM_KEYS=100000` makes a long one.

use crate::support::Home;

/// Every key but those that end the run or hand the terminal to another program.
const KEYS: &str = " \r\r\rjjkkhl123gG*xdduuUsmM/nNfWitzZopJKHv!+-rawbcCeyYATR?\t\x7f\x06\x02\x15";
const SEQUENCES: [&str; 8] =
    ["\x1b\x1b[A", "\x1b[B", "\x1b[F", "bread", "\"(", "日本🦆", "\x07", "\x07"];

#[test]
fn random_keys_and_resizes_break_nothing() {
    let length = std::env::var("BUCKSHOT_RANDOM_KEYS").map_or(600, |keys| keys.parse().unwrap());
    let home = Home::with_club();
    let mut session = home.browse("buckshot demo");
    let mut state = 0u64;
    let mut below = |bound: usize| {
        state += 1;
        xxhash_rust::xxh3::xxh3_64(&state.to_le_bytes()) as usize % bound
    };
    for _ in 0..length {
        let keys = match below(20) {
            0 => {
                let max_columns = [30, 200][below(4).min(1)];
                session.resize(1 + below(max_columns) as u16, 1 + below(max_columns / 3) as u16);
                continue;
            }
            1 | 2 => {
                format!("\x1b[<{};{};{}M", [0, 2, 64, 65][below(4)], below(120), 1 + below(12))
            }
            3 | 4 => SEQUENCES[below(SEQUENCES.len())].into(),
            _ => match &KEYS[below(KEYS.len())..][..1] {
                // Ctrl-G closes any prompt first, so that no path to export to begins with a slash.
                "/" => "\x07/".into(),
                key => key.into(),
            },
        };
        // Ctrl-L draws a frame whatever the state, so there is always something to wait for.
        let before = session.look(|output| output.bytes.len());
        session.send(&keys).send("\x0c");
        let screen = session.until("a frame", |output| output.bytes.len() > before);
        assert!(!screen.contains("internal error"), "{screen}");
    }
    assert_eq!(session.send("\x03").end(), 130);
}
