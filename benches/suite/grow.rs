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
const LONG_WORD_BYTES: usize = 5;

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

/// The text with a letter of the copy's own before some of its long words. Copy 0 is unchanged.
fn respelled(text: &Value, copy: u8) -> String {
    let is_separator = |character: char| !character.is_alphabetic();
    let mut out = String::new();
    for piece in text.as_str().unwrap_or_default().split_inclusive(is_separator) {
        if is_respelled(piece.trim_end_matches(is_separator), copy) {
            out.push(char::from(b'a' + copy % 26));
        }
        out.push_str(piece);
    }
    out
}

fn is_respelled(word: &str, copy: u8) -> bool {
    if copy == 0 || word.len() < LONG_WORD_BYTES {
        return false;
    }
    xxh3_64_with_seed(word.to_lowercase().as_bytes(), copy.into()).is_multiple_of(RESPELLED_ONE_IN)
}

pub fn write(bench: &Bench, file: &Path, times: usize) -> Result<()> {
    let mut out = BufWriter::new(File::create_new(file)?);
    each_document(bench, |document| {
        for copy in 0..u8::try_from(times)? {
            let numbered = |key: &str| document[key].as_str().map(|text| format!("{text}-{copy}"));
            let record = json!({
                "id": numbered("id"),
                "thread": numbered("thread"),
                "title": respelled(&document["title"], copy),
                "author": document["author"],
                "date": document["date"],
                "text": respelled(&document["text"], copy),
            });
            writeln!(out, "{record}")?;
        }
        Ok(true)
    })?;
    Ok(out.flush()?)
}
