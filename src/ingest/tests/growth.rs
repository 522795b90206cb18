//! Inputs that could take quadratic time take a number of steps in proportion to their size.

use super::support::{ScratchFile, pool};
use crate::ingest::steps;

/// Four times the size may take somewhat more than four times the steps, but not sixteen times.
const MAX_GROWTH: usize = 6;

#[track_caller]
fn check(name: &str, content: impl Fn(usize) -> String) {
    let steps_for = |size| {
        let file = ScratchFile::new(name, content(size));
        pool(1).install(|| steps::taken_by(|| assert!(!file.read().found.is_empty())))
    };
    let small = steps_for(100);
    let large = steps_for(400);
    assert!(small >= 100 && large <= small * MAX_GROWTH, "{small} steps, and then {large}");
}

#[test]
fn stray_end_tags_do_not_search_all_the_open_elements() {
    check("a.xml", |size| format!("<note>{}{}Bell", "<a>".repeat(size), "</b>".repeat(size * 50)));
}

#[test]
fn commas_after_the_last_json_record_are_passed_over_at_once() {
    check("a.json", |size| format!(r#"[{{"text":"Bell"}}{}"#, ",".repeat(size * 10)));
}

#[test]
fn attributes_are_not_compared_with_every_child() {
    check("a.xml", |size| {
        let attributes: String = (0..size).map(|number| format!(" a{number}='1'")).collect();
        let children: String = (0..size).map(|number| format!("<c{number}/>")).collect();
        format!("<note{attributes}><text>Bell</text>{children}</note>")
    });
}

#[test]
fn the_sources_in_an_export_are_not_compared_with_each_other() {
    check("a.jsonl", |size| {
        let sources: Vec<String> = (0..size * 10).map(|number| format!("list{number}")).collect();
        let record = serde_json::json!({
            "id": "1", "title": "Bell", "text": "Stuck.", "author": null, "date": null,
            "thread": null, "source": "list0", "path": null, "sources": sources,
        });
        format!("{record}\n")
    });
}

#[test]
fn the_headers_of_a_warc_record_end_at_the_next_record() {
    let page = "WARC/1.0\nWARC-Type: resource\n\nBell\n";
    check("a.warc", |size| format!("{page}{}", "WARC/1.0\nDate: now\n".repeat(size)));
}
