//! Telling our own exports from other sources. An export carries the ids of its originals, and must
//! not take them over when it is saved beside them.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

/// How `export --format csv` starts.
const CSV_HEADER: &str = r#""id","title","author","date","thread","source","path","text""#;
/// The first keys of each line of `export --format jsonl`, in their order.
const JSON_KEYS: [&str; 8] = [
    r#"{"id":"#,
    r#","title":"#,
    r#","author":"#,
    r#","date":"#,
    r#","thread":"#,
    r#","source":"#,
    r#","path":"#,
    r#","fields":"#,
];
/// The values between those keys are one line each.
const MAX_START_BYTES: u64 = 16 << 10;

pub fn is_export(path: &Path) -> bool {
    // A pipe can't be read again.
    path.is_file() && first_line(path).is_ok_and(|line| starts_an_export(&line))
}

fn first_line(path: &Path) -> std::io::Result<String> {
    let mut line = Vec::new();
    BufReader::new(File::open(path)?.take(MAX_START_BYTES)).read_until(b'\n', &mut line)?;
    Ok(String::from_utf8_lossy(&line).into_owned())
}

fn starts_an_export(line: &str) -> bool {
    if line.trim_start_matches('\u{feff}').starts_with(CSV_HEADER) {
        return true;
    }
    let mut rest = line;
    for key in JSON_KEYS {
        let Some((_, after)) = rest.split_once(key) else { return false };
        rest = after;
    }
    true
}
