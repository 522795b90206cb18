//! Input past a limit is refused by name, and what lies around it is still read.

use std::io::{self, Read};

use super::support::{ENVELOPE, ReadResult, ScratchFile, gzip, mbox, tar};
use crate::ingest::fault::Fault;
use crate::ingest::limits::{EXPANSION_ALLOWANCE, EXPANSION_RATIO};
use crate::ingest::unpack::Meter;

/// Checks that a file gives this many documents, and one fault whose reason has these words.
fn check(name: &str, bytes: impl AsRef<[u8]>, documents: usize, reason: &str) {
    let ReadResult { found, outcome } = ScratchFile::new(name, bytes).read();
    assert_eq!(found.len(), documents, "{name}: {outcome:?}");
    assert_eq!(outcome.skipped.len(), 1, "{name}: {outcome:?}");
    assert!(outcome.skipped[0].reason.contains(reason), "{name}: {outcome:?}");
}

#[test]
fn deeply_nested_content_is_refused() {
    let forwards = "Content-Type: message/rfc822\n\n".repeat(5000);
    let mailbox = format!("{}{ENVELOPE}{forwards}{}", mbox(0..1), mbox(1..2));
    check("rides", mailbox, 2, "line 7: MIME parts nested deeper");

    check("a.xml", "<a>".repeat(50_000), 0, "nested deeper");

    let json_lines = format!("{{\"text\":\"Fine.\"}}\n{{\"text\":{}\n", "[".repeat(50_000));
    check("a.jsonl", json_lines, 1, "line 2: JSON nested deeper");
}

#[test]
fn deeply_nested_wrapping_is_refused() {
    let mut compressed = mbox(0..1).into_bytes();
    let mut archived = compressed.clone();
    for _ in 0..12 {
        compressed = gzip(compressed);
        archived = tar(&[("in", &archived)]);
    }
    check("a.gz", compressed, 0, "compressed more than");
    check("a.tar", archived, 0, "archives nested deeper");
}

#[test]
fn entities_are_never_expanded_or_fetched() {
    let secret = ScratchFile::new("secret", "combination");
    let xml = format!(
        "<!DOCTYPE note [<!ENTITY a \"lap lap\"><!ENTITY b \"&a;&a;\">\
         <!ENTITY c SYSTEM \"file://{}\">]>\
         <note><text>&b; &c; &eacute;&#65;</text></note>",
        secret.path.display()
    );
    assert_eq!(ScratchFile::new("a.xml", xml).read().found[0].document.text, "&b; &c; éA");
}

#[test]
fn unpacking_stops_at_the_limit_on_growth() {
    let meter = Meter::default();
    let mut gigabyte = meter.limit(io::repeat(0).take(1 << 30));
    let fault = Fault::from(io::copy(&mut gigabyte, &mut io::sink()).unwrap_err());
    assert!(matches!(fault, Fault::OverLimit(_)));
    assert!(fault.reason().contains("times its size"));
}

#[test]
fn the_step_that_passes_the_limit_on_growth_is_the_one_that_fails() {
    let meter = Meter::default();
    meter.reach(10);
    meter.count(EXPANSION_ALLOWANCE + 10 * EXPANSION_RATIO).unwrap();
    assert!(meter.count(1).is_err());
    assert!(Meter::default().count(EXPANSION_ALLOWANCE + 1).is_err());
}

#[test]
fn an_oversized_message_is_passed_over() {
    let frame = |text: String| zstd::encode_all(text.as_bytes(), 1).unwrap();
    let megabyte = frame("padding\n".repeat(1 << 17));
    let bytes = [frame(mbox(0..2)), megabyte.repeat(257), frame(mbox(2..3))].concat();
    check("rides.zst", bytes, 2, "line 7: larger than the limit");
}

#[test]
fn a_file_that_was_cut_short_loses_only_its_end() {
    let packed = gzip(mbox(0..400));
    let half = ScratchFile::new("rides.gz", &packed[..packed.len() / 2]).read();
    assert!(half.found.len() > 100, "{}", half.found.len());
    assert_eq!(half.outcome.skipped.len(), 1, "{:?}", half.outcome);

    check("a.json", r#"[{"text":"Whole."},{"text":"Not wh"#, 1, "cut short");
    let xml = "<all><r><text>One.</text></r><r><text>Two.</text></r><r><text>Thr";
    check("a.xml", xml, 2, "never closed");
}
