//! Threads, sampling, resuming, progress, cancellation and the naming of faults.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::support::{ENVELOPE, ReadResult, ScratchFile, gzip, mbox, pool, zip};
use crate::ingest::formats::fields::document_from_fields;
use crate::ingest::{Found, Options, Task, read};
use crate::progress::{Cancelled, Progress};

/// Enough documents to span several batches.
const COUNT: usize = 2500;

fn story(number: usize) -> String {
    format!("The group rode stage {number} over the moor, \nthen stopped for tea. ").repeat(6)
}

fn json_lines(numbers: Range<usize>) -> String {
    let record = |n| serde_json::json!({"title": format!("Stage {n}"), "text": story(n)});
    numbers.map(|number| format!("{}\n", record(number))).collect()
}

/// Large files in which a document can be found from any offset.
fn seekable_files() -> Vec<ScratchFile> {
    let mut rows = String::new();
    let mut elements = String::new();
    let mut smart = String::new();
    for n in 0..COUNT {
        let story = story(n);
        rows += &format!("Stage {n},\"{story}\"\n");
        elements += &format!("<ride><title>Stage {n}</title><text>{story}</text></ride>\n");
        smart += &format!(".I {n}\n.T\nStage {n}\n.W\n{story}\n");
    }
    vec![
        ScratchFile::new("rides", mbox(0..COUNT)),
        ScratchFile::new("rides.jsonl", json_lines(0..COUNT)),
        ScratchFile::new("rides.csv", format!("title,text\n{rows}")),
        ScratchFile::new("rides.xml", format!("<rides>{elements}</rides>")),
        ScratchFile::new("rides.all", smart),
    ]
}

/// Large files that can be read only from their start.
fn sequential_files() -> Vec<ScratchFile> {
    let items = json_lines(0..COUNT).trim().replace('\n', ",\n");
    vec![
        ScratchFile::new("rides.json", format!("[{items}]")),
        ScratchFile::new("rides.gz", gzip(mbox(0..COUNT))),
    ]
}

#[test]
fn large_files_read_the_same_on_any_number_of_threads() {
    for file in seekable_files().into_iter().chain(sequential_files()) {
        let alone = pool(1).install(|| file.read());
        assert_eq!(alone.found.len(), COUNT, "{:?}", file.path);
        assert_eq!(alone.outcome.skipped, []);
        for (number, found) in alone.found.iter().enumerate() {
            let title = found.document.title.as_ref().unwrap();
            assert!(title.ends_with(&format!(" {number}")), "{title} in {:?}", file.path);
        }
        assert!(alone == pool(4).install(|| file.read()), "{:?}", file.path);
    }
}

/// Checks that a sample is a part of the file, of about the size asked for. Returns the number of
/// its last document.
fn check_sample(file: &ScratchFile) -> usize {
    let all = file.read().found;
    let mut size = 0;
    let mut number = 0;
    for found in file.sample(100_000) {
        let start = |found: &Found| found.locator.start();
        number = all.binary_search_by_key(&start(&found), start).unwrap();
        assert_eq!(found, all[number]);
        size += found.locator.end() - found.locator.start();
    }
    assert!((50_000..200_000).contains(&size), "{size} bytes of {:?}", file.path);
    number
}

#[test]
fn a_sample_is_a_small_part_of_what_is_read_and_spans_what_can_seek() {
    for file in seekable_files() {
        assert!(check_sample(&file) > COUNT * 8 / 10, "{:?}", file.path);
    }
    for file in sequential_files() {
        check_sample(&file);
    }
}

fn check_resuming(name: &str, content: fn(Range<usize>) -> String) {
    let file = ScratchFile::new(name, content(0..1000));
    let checkpoint = file.read().outcome.checkpoint;

    file.write(content(0..1010));
    let resumed = file.resume(checkpoint);
    let fresh = file.read();
    assert_eq!(resumed.found, fresh.found[999..]);
    assert_eq!(resumed.outcome.resumed_at, Some(fresh.found[999].locator.start()));
    assert_eq!(resumed.outcome.checkpoint, fresh.outcome.checkpoint);

    file.write(content(0..1010).replacen("e 500", "e 005", 1));
    let edited = file.resume(checkpoint);
    assert_eq!(edited.found.len(), 1010);
    assert_eq!(edited.outcome.resumed_at, None);
}

#[test]
fn a_file_that_grew_is_read_from_its_last_record_unless_it_was_edited() {
    check_resuming("rides", mbox);
    check_resuming("rides.jsonl", json_lines);
}

#[test]
fn bad_records_are_named_in_order_up_to_a_limit_and_then_counted() {
    let content = json_lines(0..3) + &"{\"title\": ]\n".repeat(1200) + &json_lines(3..4);
    let ReadResult { found, outcome } = ScratchFile::new("rides.jsonl", content).read();
    assert_eq!(found.len(), 4);
    let (count, named) = outcome.skipped.split_last().unwrap();
    assert_eq!(count.reason, "200 more records could not be read");
    assert_eq!(named.len(), 1000);
    for (skipped, line) in named.iter().zip(4..) {
        assert!(skipped.reason.starts_with(&format!("line {line}: ")), "{skipped:?}");
    }
    assert!(!outcome.is_worth_retrying);
}

#[test]
fn a_file_that_cannot_be_opened_is_named_and_worth_retrying() {
    let file = ScratchFile::new("rides", mbox(0..1));
    let tasks = [Task { input: &file.input(), resume: None }];
    std::fs::remove_file(&file.path).unwrap();
    let outcomes = read(&tasks, &Options::default(), &Progress::default(), &|_, _| Ok(())).unwrap();
    assert_eq!(outcomes[0].skipped.len(), 1);
    assert!(outcomes[0].is_worth_retrying);
}

#[test]
fn cancelling_ends_the_run_early() {
    let file = ScratchFile::new("rides", mbox(0..COUNT));
    let tasks = [Task { input: &file.input(), resume: None }];
    let progress = Progress::default();
    let calls = AtomicUsize::new(0);
    let cancelling_sink = |_, _| {
        calls.fetch_add(1, Relaxed);
        progress.cancel();
        Ok(())
    };
    let error = read(&tasks, &Options::default(), &progress, &cancelling_sink).unwrap_err();
    assert!(error.is::<Cancelled>());
    assert!(calls.load(Relaxed) <= rayon::current_num_threads());
}

#[test]
fn an_error_of_the_sink_ends_the_run() {
    let file = ScratchFile::new("rides", mbox(0..COUNT));
    let tasks = [Task { input: &file.input(), resume: None }];
    let failing_sink = |_, _| anyhow::bail!("disk full");
    let error = read(&tasks, &Options::default(), &Progress::default(), &failing_sink).unwrap_err();
    assert_eq!(error.to_string(), "disk full");
}

#[test]
fn progress_counts_each_byte_on_disk_once() {
    let content = mbox(0..500);
    for file in [
        ScratchFile::new("a", &content),
        ScratchFile::new("a.gz", gzip(&content)),
        ScratchFile::new("a.zip", zip(&[("a", content.as_bytes())])),
    ] {
        let input = &file.input();
        let progress = Progress::default();
        // Twice the size, since the fraction never goes above 1.
        progress.begin("reading", 2 * input.size);
        let tasks = [Task { input, resume: None }];
        read(&tasks, &Options::default(), &progress, &|_, _| Ok(())).unwrap();
        assert_eq!(progress.status().fraction, Some(0.5));
        assert_eq!(progress.status().documents, 500);
    }
}

#[test]
fn stored_fields_are_chosen_by_name_or_by_flag() {
    let fields =
        [("category", "road and gravel racing"), ("headline", "Hill climb"), ("body", "Up.")];
    let fields = fields.map(|(name, value)| (name.to_owned(), value.to_owned()));
    let document = document_from_fields(fields.to_vec(), &Options::default());
    assert_eq!(document.title.as_deref(), Some("Hill climb"));
    assert_eq!(document.text, "Up.");
    assert_eq!(document.fields, fields[..1]);

    let options = Options { text_field: vec!["Category".into()], ..Options::default() };
    assert_eq!(document_from_fields(fields.to_vec(), &options).text, "road and gravel racing");
}

#[test]
fn each_note_is_given_once_and_in_order() {
    let message = |name| format!("{ENVELOPE}Content-Type: text/plain; charset={name}\n\n~{{\n\n");
    let notes =
        ScratchFile::new("box", ["zz", "aa", "zz"].map(message).concat()).read().outcome.notes;
    assert!(matches!(&notes[..], [a, z] if a.contains(" aa ") && z.contains(" zz ")), "{notes:?}");
}
