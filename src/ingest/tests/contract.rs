//! Resuming, sampling, originals, threads and cancellation.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;
use crate::progress::Cancelled;

fn story(number: usize) -> String {
    format!("The group rode stage {number} over the moor, \nthen stopped for tea. ").repeat(6)
}

fn json_lines(numbers: std::ops::Range<usize>) -> String {
    numbers
        .map(|number| {
            format!(
                "{}\n",
                serde_json::json!({"title": format!("Stage {number}"), "text": story(number)})
            )
        })
        .collect()
}

/// Files of `COUNT` documents that span several batches.
const COUNT: usize = 2500;

fn large_files() -> Vec<Scratch> {
    let each = |record: fn(usize) -> String| (0..COUNT).map(record).collect::<String>();
    vec![
        Scratch::new("rides", mbox(0..COUNT)),
        Scratch::new("rides.jsonl", json_lines(0..COUNT)),
        Scratch::new(
            "rides.csv",
            "title,text\n".to_owned() + &each(|n| format!("Stage {n},\"{}\"\n", story(n))),
        ),
        Scratch::new(
            "rides.xml",
            "<rides>".to_owned()
                + &each(|n| {
                    format!("<ride><title>Stage {n}</title><text>{}</text></ride>\n", story(n))
                })
                + "</rides>",
        ),
        Scratch::new("rides.all", each(|n| format!(".I {n}\n.T\nStage {n}\n.W\n{}\n", story(n)))),
        Scratch::new(
            "rides.json",
            format!("[{}]", json_lines(0..COUNT).trim().replace('\n', ",\n")),
        ),
        Scratch::new("rides.gz", gzip(mbox(0..COUNT))),
    ]
}

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

#[test]
fn large_files_read_the_same_on_any_number_of_threads() {
    for file in large_files() {
        let (found, outcome) = pool(1).install(|| file.read());
        assert_eq!((found.len(), &outcome.skipped[..]), (COUNT, &[][..]), "{:?}", file.path);
        assert!(found.iter().enumerate().all(|(number, found)| {
            found.document.title.as_ref().unwrap().ends_with(&format!(" {number}"))
        }));
        assert!((found, outcome) == pool(4).install(|| file.read()), "{:?}", file.path);
    }
}

#[test]
fn a_sample_is_a_small_part_of_what_is_read_and_spans_what_can_seek() {
    for (kind, file) in large_files().into_iter().enumerate() {
        let all = file.read().0;
        let some = collect(|sink| {
            sample(&inputs(&file.path), 100_000, &Options::default(), &Progress::default(), sink)
                .unwrap()
        });
        let size: u64 =
            some.iter().map(|found| found.extent.bytes.end - found.extent.bytes.start).sum();
        assert!((50_000..200_000).contains(&size), "{size} bytes of {:?}", file.path);
        let position = |found: &Found| {
            all.binary_search_by_key(&found.extent.bytes.start, |own| own.extent.bytes.start)
                .unwrap()
        };
        assert!(some.iter().all(|found| all[position(found)] == *found));
        assert!(kind >= 5 || position(some.last().unwrap()) > COUNT * 8 / 10, "{:?}", file.path);
    }
}

#[test]
fn a_file_that_grew_is_read_from_its_last_record() {
    for (name, content) in [("rides", mbox as fn(_) -> String), ("rides.jsonl", json_lines)] {
        let file = Scratch::new(name, content(0..1000));
        let checkpoint = file.read().1.checkpoint;
        std::fs::write(&file.path, content(0..1010)).unwrap();
        let ((added, outcome), (all, fresh)) = (file.resume(checkpoint), file.read());
        assert_eq!(added, all[999..]);
        assert_eq!(outcome.resumed_at, Some(all[999].extent.bytes.start));
        assert_eq!(outcome.checkpoint, fresh.checkpoint);

        std::fs::write(&file.path, content(0..1010).replacen("e 500", "e 005", 1)).unwrap();
        let (again, outcome) = file.resume(checkpoint);
        assert_eq!((again.len(), outcome.resumed_at), (1010, None));
    }
}

#[test]
fn originals_come_back_from_every_wrapping() {
    let sent = "From: Kit <kit@wheelers.example>\nSubject: Route\n\nFrom the bridge, go north.\n>From here it climbs.\n";
    let boxed = format!(
        "{ENVELOPE}{}\n{}",
        sent.replace("\n>From", "\n>>From").replace("\nFrom the", "\n>From the"),
        mbox(0..1)
    );
    let inner = zip(&[("deep/rides.gz", &gzip(&boxed))]);
    let files = [
        Scratch::new("rides", &boxed),
        Scratch::new("rides.gz", gzip(&boxed)),
        Scratch::new("rides.zip", &inner),
        Scratch::new(
            "rides.tgz",
            gzip(tar(&[
                ("z", message(1).as_bytes()),
                ("a.zip", &inner),
                ("z", message(2).as_bytes()),
            ])),
        ),
        Scratch::new("7.emlx", format!("{}   \n{sent}<?xml version=\"1.0\"?><plist/>", sent.len())),
        Scratch::new("batch", format!("#! rnews {}\n{sent}", sent.len())),
    ];
    for file in files {
        let found = file.read().0;
        let mut places = file.places(&found);
        places.reverse();
        let mut fetched = vec![String::new(); places.len()];
        originals(&places, &mut |index, bytes| {
            fetched[places.len() - 1 - index] = String::from_utf8(bytes?)?;
            Ok(())
        })
        .unwrap();
        for (found, fetched) in found.iter().zip(fetched) {
            let number = found.document.title.as_ref().unwrap().strip_prefix("Ride ");
            assert_eq!(
                fetched,
                number.map_or(sent.to_owned(), |number| message(number.parse().unwrap())),
                "{:?}",
                file.path
            );
        }
    }
}

#[test]
fn an_original_says_when_its_source_changed_or_went() {
    let file = Scratch::new("rides", mbox(0..2));
    let places = file.places(&file.read().0);
    std::fs::write(&file.path, mbox(0..2).replace("Ride 1", "Ride 9")).unwrap();
    assert!(original(&places[0]).is_ok());
    assert!(original(&places[1]).unwrap_err().to_string().contains("has changed"));
    std::fs::remove_file(&file.path).unwrap();
    assert!(original(&places[0]).unwrap_err().to_string().contains("rides"));
}

#[test]
fn attachments_come_in_the_order_of_their_names() {
    let message = "From: kit@wheelers.example\nContent-Type: multipart/mixed; boundary=x\n\n--x\n\nMaps.\nbegin 644 old.bin\n#0V%T\n`\nend\n\
        =ybegin line=128 size=2 name=new.bin\nr=}\n=yend size=2\n\
        --x\nContent-Type: image/png; name=map.png\nContent-Transfer-Encoding: base64\n\nAAEC\n/w==\n--x--\n";
    let document = Scratch::new("maps", message).read().0.remove(0).document;
    let files: Vec<_> =
        attachments(message.as_bytes()).into_iter().map(|file| (file.name, file.bytes)).collect();
    let expected =
        [("old.bin", &b"Cat"[..]), ("new.bin", b"H\x13"), ("map.png", b"\0\x01\x02\xFF")];
    assert_eq!(files, expected.map(|(name, bytes)| (name.to_owned(), bytes.to_vec())));
    assert_eq!(document.attachments, expected.map(|file| file.0));
    assert_eq!(document.text, "Maps.");
}

#[test]
fn cancelling_or_a_failing_sink_ends_the_run_early() {
    let file = Scratch::new("rides", mbox(0..COUNT));
    let tasks = [Task { input: &inputs(&file.path)[0], resume: None }];
    let (progress, calls) = (Progress::default(), AtomicUsize::new(0));
    let cancel = |_, _| {
        calls.fetch_add(1, Relaxed);
        progress.cancel();
        Ok(())
    };
    assert!(read(&tasks, &Options::default(), &progress, &cancel).unwrap_err().is::<Cancelled>());
    assert!(calls.load(Relaxed) <= rayon::current_num_threads());
    let failed =
        read(&tasks, &Options::default(), &Progress::default(), &|_, _| anyhow::bail!("disk full"));
    assert_eq!(failed.unwrap_err().to_string(), "disk full");
}

#[test]
fn progress_counts_each_byte_on_disk_once() {
    let content = mbox(0..500);
    for file in [
        Scratch::new("a", &content),
        Scratch::new("a.gz", gzip(&content)),
        Scratch::new("a.zip", zip(&[("a", content.as_bytes())])),
    ] {
        let (input, progress) = (&inputs(&file.path)[0], Progress::default());
        progress.begin("reading", 2 * input.size);
        read(&[Task { input, resume: None }], &Options::default(), &progress, &|_, _| Ok(()))
            .unwrap();
        assert_eq!((progress.status().fraction, progress.status().documents), (Some(0.5), 500));
    }
}

#[test]
fn stored_fields_are_chosen_by_name_or_by_flag() {
    let fields =
        [("category", "road and gravel racing"), ("headline", "Hill climb"), ("body", "Up.")]
            .map(|(name, value)| (name.to_owned(), value.to_owned()));
    let document = document_from_fields(fields.to_vec(), &Options::default());
    assert_eq!(
        (document.title.as_deref(), &*document.text, &document.fields[..]),
        (Some("Hill climb"), "Up.", &fields[..1])
    );
    let options = Options { text_field: vec!["Category".into()], ..Options::default() };
    assert_eq!(document_from_fields(fields.to_vec(), &options).text, "road and gravel racing");
}
