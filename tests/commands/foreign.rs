//! Tantivy indexes that other programs made.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use tantivy::schema::{
    IndexRecordOption, STORED, STRING, Schema, TEXT, TextFieldIndexing, TextOptions,
};
use tantivy::tokenizer::WhitespaceTokenizer;
use tantivy::{Index, Term, doc};

use crate::support::{DEMO, Home, TOPICS, list, strings, words};

/// Makes an index of 80 documents, less the first, with a tokenizer that we don't have.
fn make_index(home: &Home, stores_text: bool) {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("theirs")
        .set_index_option(IndexRecordOption::WithFreqs);
    let mut story_options = TextOptions::default().set_indexing_options(indexing);
    if stores_text {
        story_options = story_options.set_stored();
    }
    let mut schema = Schema::builder();
    let id = schema.add_text_field("id", STRING | STORED);
    let headline = schema.add_text_field("headline", TEXT | STORED);
    let story = schema.add_text_field("story_en", story_options);
    let desk = schema.add_text_field("desk", TEXT | STORED);
    let pages = schema.add_u64_field("pages", STORED);

    fs::create_dir(home.path("theirs")).unwrap();
    let index = Index::create_in_dir(home.path("theirs"), schema.build()).unwrap();
    index.tokenizers().register("theirs", WhitespaceTokenizer::default());
    let mut writer = index.writer_with_num_threads(1, 20_000_000).unwrap();
    for n in 0..80 {
        let document = doc!(
            id => format!("d{n}"),
            headline => format!("No. {n}"),
            story => words(TOPICS[n % 4], 12, n),
            desk => "zeppelin",
            pages => 3u64,
        );
        writer.add_document(document).unwrap();
    }
    writer.commit().unwrap();
    writer.delete_term(Term::from_field_text(id, "d0"));
    writer.commit().unwrap();
    writer.wait_merging_threads().unwrap();
}

fn files_of_index(home: &Home) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(home.path("theirs")).unwrap() {
        let path = entry.unwrap().path();
        files.insert(path.clone(), fs::read(path).unwrap());
    }
    files
}

#[test]
fn it_is_read_as_it_is_and_left_as_it_was() {
    for stores_text in [true, false] {
        let home = Home::new();
        make_index(&home, stores_text);
        let before = files_of_index(&home);

        let scatter = home.json(&["scatter", "theirs", "-k", "4"]);
        let clusters = list(&scatter, "clusters");
        let sizes: Vec<u64> = clusters.iter().map(|pane| pane["size"].as_u64().unwrap()).collect();
        assert_eq!(sizes, [20, 20, 20, 19]);
        let warns_of_stems = scatter["note"].as_str().is_some_and(|note| note.contains("stems"));
        assert_eq!(warns_of_stems, !stores_text);

        let document = home.json(&["show", "theirs", "--id", "d1"]);
        assert_eq!(document["title"], "No. 1");
        assert_eq!(document["fields"]["desk"], "zeppelin");
        assert_eq!(document["fields"]["pages"], "3");

        assert!(!home.titles("theirs", "nebula").is_empty());
        assert!(home.titles("theirs", "body:zeppelin").is_empty());
        assert_eq!(home.titles("theirs", "zeppelin").len(), 79);
        let exported = home.lines(&["export", "theirs", "--text-field", "desk"]);
        assert_eq!(strings(&exported, "text")[0], "zeppelin");

        let refusal = home.error(&["index", DEMO, "--index", "theirs"]);
        assert!(refusal.contains("not a buckshot index"));
        assert_eq!(files_of_index(&home), before);
    }
}

#[test]
fn a_damaged_one_is_an_error_even_beside_other_sources() {
    let home = Home::new();
    make_index(&home, true);
    for path in files_of_index(&home).keys() {
        if path.extension().is_some_and(|extension| extension == "store") {
            fs::remove_file(path).unwrap();
        }
    }
    fs::write(home.path("note.txt"), "The lane is dark.").unwrap();
    let error = home.error(&["export", "theirs", "note.txt"]);
    assert!(error.contains("cannot read the tantivy index"), "{error}");
}

#[test]
fn text_in_json_a_twin_field_and_a_date_that_is_only_fast_are_read_rightly() {
    let home = Home::new();
    let mut builder = Schema::builder();
    builder.add_text_field("host", TEXT | STORED);
    builder.add_json_field("page", TEXT | STORED);
    builder.add_text_field("body", TEXT | STORED);
    builder.add_text_field("body_stemmed", TEXT);
    builder.add_date_field("date", tantivy::schema::FAST);
    let schema = builder.build();
    let json = r#"{"host": "wheels", "page": {"lead": "The bell is stuck again."},
        "body": "It rang until the ford.", "body_stemmed": "It rang until the ford.",
        "date": "2021-03-01T10:00:00Z"}"#;
    let document = tantivy::TantivyDocument::parse_json(&schema, json).unwrap();
    fs::create_dir(home.path("theirs")).unwrap();
    let index = Index::create_in_dir(home.path("theirs"), schema).unwrap();
    let mut writer = index.writer_with_num_threads(1, 20_000_000).unwrap();
    writer.add_document(document).unwrap();
    writer.commit().unwrap();

    let exported = home.lines(&["export", "theirs"]);
    let mut paragraphs: Vec<&str> = exported[0]["text"].as_str().unwrap().split("\n\n").collect();
    paragraphs.sort_unstable();
    assert_eq!(paragraphs, ["It rang until the ford.", "The bell is stuck again."]);
    assert_eq!(exported[0]["date"], "2021-03-01T10:00:00Z");
}
