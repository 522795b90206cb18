//! Damage to an index is reported when it is met, never changes a result, and is mended from the
//! sources.

use std::fs;
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::support::{Home, TOPICS, archive, message, words};

const MESSAGES: usize = 200;
/// How many bytes at each end of a column [`damage`] leaves as they are.
const SPARED_END: usize = 256;

fn mail(number: usize) -> String {
    let author = format!("Writer{number} <w{number}@example.org>");
    let body = format!("{} mark{number}x", words(TOPICS[number % TOPICS.len()], 14, number));
    message(number, &author, &format!("Matter {number}"), "To: cy@example.org\n", &body)
}

/// An index of enough files, authors and skipped files for their columns to have a middle.
fn indexed_home() -> Home {
    let home = Home::new();
    for number in 0..MESSAGES {
        home.write(&format!("in/list{number}x.mbox"), mail(number));
    }
    for number in 0..20 {
        home.write(&format!("in/unreadable-{number}.bin"), [0; 64]);
    }
    index(&home, &[]);
    home
}

fn index(home: &Home, flags: &[&str]) {
    home.out(&[&["index", "in", "--index", "index"], flags].concat());
}

/// The columns that are long enough to have a middle.
fn long_columns(home: &Home) -> Vec<String> {
    let mut columns = Vec::new();
    for entry in fs::read_dir(home.path("index")).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        if name.ends_with(".col") && entry.metadata().unwrap().len() > 2 * SPARED_END as u64 {
            columns.push(name.split('.').next().unwrap().to_owned());
        }
    }
    columns
}

/// Overwrites all of a column but its ends. Gives its file, and what that held before.
fn damage(home: &Home, column: &str) -> (PathBuf, Vec<u8>) {
    let mut paths = fs::read_dir(home.path("index")).unwrap().map(|entry| entry.unwrap().path());
    let path = paths.find(|path| path.file_prefix().unwrap() == column).unwrap();
    let sound = fs::read(&path).unwrap();
    assert!(sound.len() > 2 * SPARED_END, "{column} has no middle");
    let mut damaged = sound.clone();
    damaged[SPARED_END..sound.len() - SPARED_END].fill(0xFE);
    fs::write(&path, damaged).unwrap();
    (path, sound)
}

/// Damages one column after another, and runs commands that must meet the damage.
fn assert_reported(cases: &[(&str, &[&str])]) {
    let home = indexed_home();
    for &(column, command) in cases {
        assert!(home.run(command).status.code() < Some(2), "{command:?} fails without damage");
        let (path, sound) = damage(&home, column);
        let error = home.error(command);
        assert!(error.contains("damaged; make it again"), "{column}, {command:?}: {error}");
        fs::write(path, sound).unwrap();
    }
}

#[test]
fn a_search_that_meets_damage_does_not_say_that_nothing_matched() {
    assert_reported(&[
        ("heads", &["search", "index", "to:nobody"]),
        ("heads", &["search", "index", "has:attachment"]),
        ("heads", &["search", "index", "filename:pdf"]),
        ("heads", &["search", "index", "field.to:nobody"]),
        ("copies", &["search", "index", "id:nothing"]),
        ("copies", &["search", "index", "thread:nothing"]),
        ("key_order", &["search", "index", "id:nothing"]),
        ("authors", &["search", "index", "from:nobody"]),
        ("author_names", &["search", "index", "from:nobody"]),
        ("author_names_starts", &["search", "index", "from:nobody"]),
        ("sources", &["search", "index", "source:nowhere"]),
        ("names", &["search", "index", "source:nowhere"]),
    ]);
}

#[test]
fn damage_is_not_passed_off_as_an_empty_id_text_or_label() {
    assert_reported(&[
        ("ids", &["export", "index", "--format", "jsonl"]),
        ("texts", &["export", "index", "--format", "jsonl"]),
        ("files", &["export", "index", "--format", "mbox"]),
        ("counts", &["scatter", "index"]),
        ("spellings", &["scatter", "index"]),
    ]);
}

#[test]
fn a_rebuild_mends_damage_to_any_column() {
    let home = indexed_home();
    let expected = home.documents("index");
    let columns = long_columns(&home);
    assert!(columns.len() > 20, "{columns:?}");
    for column in columns {
        damage(&home, &column);
        index(&home, &["--rebuild"]);
        assert_eq!(home.documents("index"), expected, "{column}");
    }
}

#[test]
fn an_update_that_meets_damage_makes_the_index_again() {
    let home = indexed_home();
    let columns =
        ["ids", "keys", "copies", "live", "author_names", "names", "sightings", "files", "origin"];
    for (number, column) in (MESSAGES..).zip(columns) {
        damage(&home, column);
        home.write(&format!("in/late-{number}.mbox"), mail(number));
        index(&home, &[]);
        let fresh = home.lines(&["export", "in", "--no-cache"]);
        assert_eq!(home.documents("index"), fresh, "{column}");
    }
}

/// The files of the index with their contents, in an order that is the same in
/// every run although segments have random names.
fn snapshot(home: &Home) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(home.path("index")).unwrap() {
        let path = entry.unwrap().path();
        files.push((path.clone(), fs::read(path).unwrap()));
    }
    files.sort_by_key(|(path, _)| (path.extension().map(ToOwned::to_owned), path.clone()));
    files
}

fn restore(home: &Home, files: &[(PathBuf, Vec<u8>)]) {
    fs::remove_dir_all(home.path("index")).unwrap();
    fs::create_dir(home.path("index")).unwrap();
    for (path, bytes) in files {
        fs::write(path, bytes).unwrap();
    }
}

const COMMANDS: [&[&str]; 5] = [
    &["scatter", "--json"],
    &["search", "\"tomato seedling\" OR mark7x OR from:ann", "-n", "0", "--json"],
    &["similar", "--text", "comet orbit", "--json"],
    &["export", "--format", "jsonl"],
    &["export", "--format", "mbox"],
];

fn with_source<'a>(command: &[&'a str], source: &[&'a str]) -> Vec<&'a str> {
    [&command[..1], source, &command[1..]].concat()
}

/// Each round flips a bit in every file in turn. `DAMAGE_ROUNDS` asks for more than one.
#[test]
fn a_flipped_bit_never_changes_a_result_and_is_always_cured() {
    let home = Home::new();
    home.write("in/list.mbox", archive(0..MESSAGES));
    home.out(&["index", "in", "--index", "index", "--threads", "1"]);
    let sound = snapshot(&home);
    let output = |command: &[&str], source: &[&str]| home.out(&with_source(command, source));
    let expected = COMMANDS.map(|command| output(command, &["index"]));

    let rounds: usize = std::env::var("DAMAGE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    for (seed, (path, bytes)) in sound.iter().cycle().take(rounds * sound.len()).enumerate() {
        if bytes.is_empty() {
            continue;
        }
        let random = xxh3_64_with_seed(b"flip", seed as u64) as usize;
        let mut flipped = bytes.clone();
        flipped[random / 8 % bytes.len()] ^= 1 << (random % 8);
        restore(&home, &sound);
        fs::write(path, flipped).unwrap();
        let case = format!("seed {seed}, {}", path.display());

        for (command, expected) in COMMANDS.iter().zip(&expected) {
            let output = home.run(&with_source(command, &["index"]));
            let message = String::from_utf8_lossy(&output.stderr);
            if output.status.success() {
                assert!(output.stdout == expected.as_bytes(), "{case}: {command:?} differs");
            } else {
                assert!(message.contains("is damaged"), "{case}: {command:?}: {message}");
                assert!(output.stdout.is_empty(), "{case}: {command:?} printed a part");
            }
        }
        // The cures must work without the mark that those commands may have left.
        fs::remove_file(home.path("index/suspect")).ok();
        let turn = seed % COMMANDS.len();
        if seed % 3 == 0 {
            home.out(&["index", "index", "--rebuild"]);
            assert!(output(COMMANDS[turn], &["index"]) == expected[turn], "{case}: not rebuilt");
        } else {
            let mended = output(COMMANDS[turn], &["in", "--index", "index"]);
            assert!(mended == expected[turn], "{case}: not mended");
        }
    }
}

#[test]
fn a_command_that_names_the_sources_mends_the_damage_that_it_meets() {
    let home = indexed_home();
    let expected = home.out(&["export", "index"]);
    damage(&home, "texts");
    let output = home.run(&["export", "in", "--index", "index"]);
    assert!(String::from_utf8(output.stderr).unwrap().contains("is being made again"));
    assert_eq!(output.stdout, expected.as_bytes());
    assert_eq!(home.out(&["export", "index"]), expected);
}

#[test]
fn a_file_that_is_cut_short_or_lost_is_cured_by_a_rebuild() {
    let home = Home::new();
    home.write("in/list.csv", "title;text\nSheds;A felt roof.\nSlugs;They eat the lettuce.\n");
    index(&home, &["--title-field", "text"]);
    let expected = home.documents("index");
    let sound = snapshot(&home);
    for (number, (path, bytes)) in sound.iter().enumerate() {
        if bytes.is_empty() {
            continue;
        }
        restore(&home, &sound);
        if number % 2 == 0 {
            fs::remove_file(path).unwrap();
        } else {
            fs::write(path, &bytes[..bytes.len() / 2]).unwrap();
        }
        home.out(&["index", "index", "--rebuild"]);
        assert_eq!(home.documents("index"), expected, "{}", path.display());
    }
}

#[test]
fn any_change_to_meta_json_is_noticed() {
    let home = indexed_home();
    let sound = fs::read_to_string(home.path("index/meta.json")).unwrap();
    let changes = [
        (r#"\"buckshot\":2"#, r#"\"buckshot\":1"#),
        (r#"\"has_dates\":true"#, r#"\"has_dates\":false"#),
        (r#""checksum""#, r#""checksun""#),
        (r#""title""#, r#""tithe""#),
    ];
    for (old, new) in changes {
        home.write("index/meta.json", sound.replacen(old, new, 1));
        assert!(home.error(&["scatter", "index"]).contains("is damaged"), "{new}");
    }
}
