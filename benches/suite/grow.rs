//! A corpus several times the size of a real one, with a vocabulary that grows as a real one would.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Bench;

/// In each copy, one in this many long words is respelled. Ten copies then have about three times
/// the vocabulary, as Heaps' law has it for English.
const RESPELLED_ONE_IN: u64 = 4;
const LONG: usize = 5;

/// Visits the corpus's exported documents for as long as `visit` gives true.
pub fn each_document(bench: &Bench, mut visit: impl FnMut(Value) -> Result<bool>) -> Result<()> {
    let mut child = bench.command(&["export", bench.corpus()]).stdout(Stdio::piped()).spawn()?;
    for line in BufReader::new(child.stdout.take().context("no output")?).lines() {
        if !visit(serde_json::from_str(&line?)?)? {
            break;
        }
    }
    Ok(child.wait().map(drop)?)
}

fn respelled(text: &Value, copy: u8) -> String {
    let mut out = String::new();
    for piece in text
        .as_str()
        .unwrap_or_default()
        .split_inclusive(|character: char| !character.is_alphabetic())
    {
        let word = piece.trim_end_matches(|character: char| !character.is_alphabetic());
        let is_chosen = || {
            xxh3_64_with_seed(word.to_lowercase().as_bytes(), copy.into())
                .is_multiple_of(RESPELLED_ONE_IN)
        };
        out.extend(
            (copy > 0 && word.len() >= LONG && is_chosen()).then(|| char::from(b'a' + copy % 26)),
        );
        out.push_str(piece);
    }
    out
}

pub fn write(bench: &Bench, file: &Path, times: usize) -> Result<()> {
    let mut out = BufWriter::new(File::create_new(file)?);
    each_document(bench, |document| {
        for copy in 0..u8::try_from(times)? {
            let own = |key: &str| document[key].as_str().map(|text| format!("{text}-{copy}"));
            let (title, text) =
                (respelled(&document["title"], copy), respelled(&document["text"], copy));
            let (author, date) = (&document["author"], &document["date"]);
            writeln!(
                out,
                "{}",
                json!({"id": own("id"), "thread": own("thread"), "title": title, "author": author, "date": date, "text": text})
            )?;
        }
        Ok(true)
    })?;
    Ok(out.flush()?)
}
