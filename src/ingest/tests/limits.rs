//! Input past a limit is refused by name, and what lies around it is still read.

use std::io::Read;

use super::*;
use crate::ingest::unpack::Meter;

fn check(name: &str, bytes: impl AsRef<[u8]>, documents: usize, reason: &str) {
    let (found, outcome) = Scratch::new(name, bytes).read();
    assert_eq!(found.len(), documents, "{name}: {outcome:?}");
    assert!(
        matches!(&outcome.skipped[..], [only] if only.reason.contains(reason)),
        "{name}: {outcome:?}"
    );
}

#[test]
fn deep_nesting_is_refused() {
    let deep = "Content-Type: message/rfc822\n\n".repeat(5000);
    check(
        "rides",
        format!("{}{ENVELOPE}{deep}{}", mbox(0..1), mbox(1..2)),
        2,
        "line 7: MIME parts nested deeper",
    );
    check("a.xml", "<a>".repeat(50_000), 0, "nested deeper");
    check(
        "a.jsonl",
        format!("{{\"text\":\"Fine.\"}}\n{{\"text\":{}\n", "[".repeat(50_000)),
        1,
        "line 2: JSON nested deeper",
    );
    check(
        "a.gz",
        (0..12).fold(mbox(0..1).into_bytes(), |bytes, _| gzip(bytes)),
        0,
        "compressed more than",
    );
    check(
        "a.tar",
        (0..12).fold(mbox(0..1).into_bytes(), |bytes, _| tar(&[("in", &bytes)])),
        0,
        "archives nested deeper",
    );
}

#[test]
fn entities_are_never_expanded_or_fetched() {
    let secret = Scratch::new("secret", "combination");
    let xml = format!(
        "<!DOCTYPE note [<!ENTITY a \"lap lap\"><!ENTITY b \"&a;&a;\"><!ENTITY c SYSTEM \"file://{}\">]>\
         <note><text>&b; &c; &eacute;&#65;</text></note>",
        secret.path.display()
    );
    assert_eq!(Scratch::new("a.xml", xml).read().0[0].document.text, "&b; &c; éA");
}

#[test]
fn unpacking_stops_once_a_file_has_grown_past_all_reason() {
    let error = std::io::copy(
        &mut Meter::default().limit(std::io::repeat(0).take(1 << 30)),
        &mut std::io::sink(),
    );
    assert!(error.unwrap_err().to_string().contains("times its size"));
}

#[test]
fn an_oversized_message_is_passed_over() {
    let filler = zstd::encode_all("padding\n".repeat(1 << 17).as_bytes(), 1).unwrap();
    let frame = |text: String| zstd::encode_all(text.as_bytes(), 1).unwrap();
    let bytes = [frame(mbox(0..2)), filler.repeat(257), frame(mbox(2..3))].concat();
    check("rides.zst", bytes, 2, "line 7: larger than the limit");
}

#[test]
fn a_file_that_was_cut_short_loses_only_its_end() {
    let packed = gzip(mbox(0..400));
    let (found, outcome) = Scratch::new("rides.gz", &packed[..packed.len() / 2]).read();
    assert!(found.len() > 100 && outcome.skipped.len() == 1, "{} {outcome:?}", found.len());
    check("a.json", r#"[{"text":"Whole."},{"text":"Not wh"#, 1, "cut short");
    check(
        "a.xml",
        "<all><r><text>One.</text></r><r><text>Two.</text></r><r><text>Thr",
        2,
        "never closed",
    );
}
