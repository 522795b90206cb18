//! Keeping an index true: through changes, kills, full disks and damage.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use buckshot::browse::{Settings, Step, View};
use buckshot::library::{self, Request};
use buckshot::progress::Progress;
use serde_json::Value;

use crate::support::{Home, archive, message, strings};

fn index(home: &Home) -> (u64, u64, u64) {
    let report = home.json(&["index", "in", "--index", "index"]);
    ["documents", "added", "removed"].map(|key| report[key].as_u64().unwrap()).into()
}

fn append(home: &Home, name: &str, text: &str) {
    fs::OpenOptions::new()
        .append(true)
        .open(home.path(name))
        .unwrap()
        .write_all(text.as_bytes())
        .unwrap();
}

fn assert_as_fresh(home: &Home) {
    assert_eq!(home.documents("index"), home.lines(&["export", "in", "--no-cache"]));
    for query in [
        "nebula",
        "mark7x OR mark401x OR mark900x",
        "\"comet orbit\"",
        "source:late",
        "from:bo",
        "thread:3@example.org",
    ] {
        let found = |source| {
            let mut ids = strings(
                &home.lines(&["search", source, query, "-n", "0", "--json", "--no-cache"]),
                "id",
            );
            ids.sort();
            ids
        };
        assert_eq!(found("index"), found("in"), "{query}");
    }
}

#[test]
fn an_updated_index_holds_and_matches_what_a_fresh_one_does() {
    let home = Home::new();
    home.write("in/early/a.mbox", archive(0..400));
    home.write("in/early/b.mbox", archive(400..404));
    assert_eq!((index(&home), index(&home)), ((404, 404, 0), (404, 0, 0)));

    append(
        &home,
        "in/early/a.mbox",
        &message(
            900,
            "Bo <bo@example.org>",
            "Re: it",
            "In-Reply-To: <3@example.org>\n",
            "mark900x",
        ),
    );
    assert_eq!(index(&home), (405, 1, 0));
    assert_as_fresh(&home);
    assert_eq!(
        home.lines(&["similar", "index", "--text", "mark900x", "--json"])[0]["title"],
        "Re: it"
    );

    fs::create_dir(home.path("in/late")).unwrap();
    fs::rename(home.path("in/early/b.mbox"), home.path("in/late/c.mbox")).unwrap();
    assert_eq!(index(&home), (405, 0, 0));
    assert_as_fresh(&home);

    home.write("in/early/a.mbox", archive(0..7) + &archive(8..400).replace("mark9x", "mark9y"));
    assert_eq!(index(&home), (403, 1, 3));
    assert_as_fresh(&home);
    let scatter = home.json(&["scatter", "index"]);
    assert_eq!(
        scatter["clusters"]
            .as_array()
            .unwrap()
            .iter()
            .map(|c| c["size"].as_u64().unwrap())
            .sum::<u64>(),
        403
    );

    // Past a tenth, the model is learned again, and even the clusters are those of a fresh index.
    home.write("in/late/d.mbox", archive(500..600));
    assert_eq!(index(&home), (503, 100, 0));
    assert_as_fresh(&home);
    assert_eq!(
        home.json(&["scatter", "index", "--members"]),
        home.json(&["scatter", "in", "--members", "--no-cache"])
    );
}

#[test]
fn a_file_that_is_replaced_by_one_of_the_same_size_and_date_is_read_again() {
    let home = Home::new();
    let write = |name: &str, word: &str| {
        let path = home.write(name, archive(0..40).replace("mark7x", word));
        let file = fs::File::options().write(true).open(path).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    };
    write("in/a.mbox", "walrus");
    assert_eq!(home.titles("in", "walrus").len(), 1);
    write("in/a.mbox", "badger");
    assert_eq!((home.titles("in", "walrus").len(), home.titles("in", "badger").len()), (0, 1));
    write("other.mbox", "marmot");
    fs::rename(home.path("other.mbox"), home.path("in/a.mbox")).unwrap();
    assert_eq!((home.titles("in", "badger").len(), home.titles("in", "marmot").len()), (0, 1));
}

#[test]
fn files_keep_their_ids_when_edited_renamed_or_rebuilt() {
    let home = Home::new();
    let ids = || -> Vec<(Value, Value)> {
        home.documents("in").into_iter().map(|d| (d["title"].clone(), d["id"].clone())).collect()
    };
    home.write("in/a.txt", "Slugs\n\nTry copper.");
    home.write("in/b.txt", "Slugs\n\nTry copper.");
    let before = ids();
    home.write("in/a.txt", "Slugs\n\nTry beer instead.");
    assert_eq!((ids(), home.titles("in", "beer").len()), (before.clone(), 1));
    fs::rename(home.path("in/b.txt"), home.path("in/c.txt")).unwrap();
    home.out(&["index", "in", "--rebuild"]);
    assert_eq!(ids(), before);
}

#[test]
fn an_index_works_with_its_sources_gone_and_updates_by_its_own_name() {
    let home = Home::new();
    home.write("in/a.mbox", archive(0..20));
    index(&home);
    home.write("in/b.mbox", archive(20..21));
    assert_eq!(home.json(&["index", "index"])["added"], 1);
    fs::remove_dir_all(home.path("in")).unwrap();
    assert!(home.error(&["index", "index"]).contains("cannot read"));
    assert_eq!(home.titles("index", "mark20x").len(), 1);
}

/// A limit on file size kills the indexer at its first write past it, or fails that write as a full
/// disk would. Rising limits reach ever later points, the same on every run.
#[test]
fn the_last_good_index_survives_a_kill_or_a_full_disk_at_any_point() {
    for (grown, signal) in [(620, ""), (620, "trap '' XFSZ;"), (900, ""), (900, "trap '' XFSZ;")] {
        let home = Home::new();
        home.write("in/a.mbox", archive(0..600));
        index(&home);
        home.write("in/b.mbox", archive(600..grown));
        let mut failures = 0;
        for blocks in std::iter::successors(Some(1), |blocks| Some(blocks * 5 / 4 + 1)) {
            let script = format!(
                "{signal} ulimit -c 0; ulimit -f {blocks}; exec buckshot index in --index index"
            );
            let output = home.program("sh").args(["-c", &script]).output().unwrap();
            if output.status.success() {
                break;
            }
            assert!(signal.is_empty() || output.status.code() == Some(2), "{output:?}");
            let names_path =
                String::from_utf8_lossy(&output.stderr).contains("write the index in /");
            assert!(signal.is_empty() || names_path, "{output:?}");
            assert_eq!(home.titles("index", "mark*").len(), 600);
            failures += 1;
        }
        assert!(failures > 10);
        assert_as_fresh(&home);
    }
}

#[test]
fn an_indexer_killed_among_its_files_leaves_one_commit_or_the_other() {
    let home = Home::new();
    home.write("in/a.mbox", archive(0..1500));
    index(&home);
    let files = || fs::read_dir(home.path("index")).unwrap().count();
    let committed = files();
    for more in (1..committed).step_by(4) {
        let mut child = home
            .command(&["index", "in", "--index", "index", "--rebuild"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while files() < committed + more && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(home.titles("index", "mark*").len(), 1500);
    }
    home.out(&["index", "index", "--rebuild"]);
    assert!(files() <= committed + 6 * std::thread::available_parallelism().unwrap().get());
    assert_as_fresh(&home);
}

#[test]
fn what_a_killed_indexer_left_is_removed_even_if_there_is_nothing_to_update() {
    let home = Home::new();
    home.write("in/a.mbox", archive(0..600));
    index(&home);
    let files = || fs::read_dir(home.path("index")).unwrap().count();
    let committed = files();
    let script = "ulimit -c 0; ulimit -f 8; exec buckshot index index --rebuild";
    assert!(!home.program("sh").args(["-c", script]).status().unwrap().success());
    assert!(files() > committed);
    home.out(&["search", "in", "mark1x", "--index", "index"]);
    assert_eq!(files(), committed);
}

#[test]
fn writers_take_turns() {
    let home = Home::new();
    home.write("in/a.mbox", archive(0..1000));
    let start = |_| {
        home.command(&["index", "in", "--index", "index", "--rebuild"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    assert!([0, 1, 2].map(start).into_iter().all(|mut child| child.wait().unwrap().success()));
    assert_as_fresh(&home);
}

#[test]
fn an_open_collection_outlasts_a_rebuild() {
    let home = Home::new();
    let progress = Progress::default();
    home.write("in/a.mbox", archive(0..50));
    index(&home);
    let request = Request { sources: vec![home.path("index")], ..Request::default() };
    let collection = library::open_with_preview(&request, &progress, &|_| {}).unwrap();
    let view = View::root(&collection, Settings::default());
    home.write("in/a.mbox", archive(100..120));
    index(&home);
    let found = view
        .apply(
            Step::Query { query: "mark7x".into(), anywhere: false, via: Default::default() },
            &progress,
        )
        .unwrap();
    assert!(view.collection().document(found.rows()[0]).unwrap().text.contains("mark7x"));
    assert_eq!(view.scatter(&progress).unwrap().documents, 50);
}

#[test]
fn damage_to_any_file_is_reported_and_mended() {
    let home = Home::new();
    home.write("in/a.mbox", archive(0..60));
    index(&home);
    let names = || {
        let mut paths: Vec<_> =
            fs::read_dir(home.path("index")).unwrap().map(|entry| entry.unwrap().path()).collect();
        // The spare copy of the origin is read only when the index itself is damaged.
        paths.retain(|path| path.metadata().unwrap().len() > 0 && !path.ends_with("spare-origin"));
        paths.sort_by_key(|path| (path.extension().map(ToOwned::to_owned), path.clone()));
        paths
    };
    for at in 0..names().len() {
        let Some(path) = names().into_iter().nth(at) else { break };
        let bytes = fs::read(&path).unwrap();
        fs::write(
            &path,
            if at % 2 == 0 { bytes[..bytes.len() / 2].to_vec() } else { vec![0xA5; bytes.len()] },
        )
        .unwrap();
        assert!(home.error(&["search", "index", "nebula"]).contains("damaged"), "{path:?}");
        assert_eq!(index(&home).0, 60);
    }
}

#[test]
fn a_folder_that_is_not_ours_is_left_alone() {
    let home = Home::new();
    home.write("in/a.mbox", archive(0..5));
    home.write("index/meta.json", "mine");
    assert!(home.error(&["index", "in", "--index", "index"]).contains("not a buckshot index"));
    assert_eq!(fs::read_dir(home.path("index")).unwrap().count(), 1);
}

#[test]
fn a_file_that_needed_a_missing_program_is_read_once_that_is_there() {
    let home = Home::new();
    home.write("in/a.mbox", archive(0..20));
    home.write("in/b.pdf", "%PDF-1.4\n");
    let documents = || {
        let output = home
            .command(&["index", "in", "--json"])
            .env("PATH", home.path("bin"))
            .output()
            .unwrap();
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["documents"].clone()
    };
    assert_eq!([documents(), documents()], [20, 20]);
    let program = home.write("bin/pdftotext", "#!/bin/sh\necho '<pre>Rosin and bows</pre>'");
    fs::set_permissions(program, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(documents(), 21);
}

#[test]
fn the_warning_of_stems_lasts_just_as_long_as_its_source() {
    let home = Home::new();
    let mut schema = tantivy::schema::Schema::builder();
    let unstored = schema.add_text_field("story", tantivy::schema::TEXT);
    fs::create_dir(home.path("theirs")).unwrap();
    let theirs = tantivy::Index::create_in_dir(home.path("theirs"), schema.build()).unwrap();
    let mut writer = theirs.writer_with_num_threads(1, 20_000_000).unwrap();
    writer.add_document(tantivy::doc!(unstored => "a comet in orbit")).unwrap();
    writer.commit().unwrap();
    writer.wait_merging_threads().unwrap();

    let warns_after_indexing = |sources: &[&str]| {
        home.out(&[&["index", "--index", "index"], sources].concat());
        let scatter = home.json(&["scatter", "index"]);
        scatter["note"].as_str().is_some_and(|note| note.contains("stems"))
    };
    home.write("in/a.mbox", archive(0..100));
    assert!(warns_after_indexing(&["in", "theirs"]));
    home.write("in/b.mbox", archive(100..101));
    assert!(warns_after_indexing(&["in", "theirs"]));
    assert!(!warns_after_indexing(&["in"]));
}
