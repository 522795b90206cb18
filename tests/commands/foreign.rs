//! Tantivy indexes that other programs made.

use std::fs;

use tantivy::schema::{
    IndexRecordOption, STORED, STRING, Schema, TEXT, TextFieldIndexing, TextOptions,
};
use tantivy::tokenizer::WhitespaceTokenizer;
use tantivy::{Index, Term, doc};

use crate::support::{Home, TOPICS, list, strings, words};

/// 80 documents, less the first, with a tokenizer that we don't have.
fn make(home: &Home, stores_text: bool) {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("theirs")
        .set_index_option(IndexRecordOption::WithFreqs);
    let options = TextOptions::default().set_indexing_options(indexing);
    let mut schema = Schema::builder();
    let (id, title) = (
        schema.add_text_field("id", STRING | STORED),
        schema.add_text_field("headline", TEXT | STORED),
    );
    let story =
        schema.add_text_field("story_en", if stores_text { options.set_stored() } else { options });
    let (desk, year) =
        (schema.add_text_field("desk", TEXT | STORED), schema.add_u64_field("pages", STORED));
    fs::create_dir(home.path("theirs")).unwrap();
    let index = Index::create_in_dir(home.path("theirs"), schema.build()).unwrap();
    index.tokenizers().register("theirs", WhitespaceTokenizer::default());
    let mut writer = index.writer_with_num_threads(1, 20_000_000).unwrap();
    for n in 0..80 {
        let document = doc!(id => format!("d{n}"), title => format!("No. {n}"), story => words(TOPICS[n % 4], 12, n), desk => "zeppelin", year => 3u64);
        writer.add_document(document).unwrap();
    }
    writer.commit().unwrap();
    writer.delete_term(Term::from_field_text(id, "d0"));
    writer.commit().unwrap();
    writer.wait_merging_threads().unwrap();
}

fn contents(home: &Home) -> std::collections::BTreeMap<std::path::PathBuf, Vec<u8>> {
    fs::read_dir(home.path("theirs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .map(|path| (path.clone(), fs::read(path).unwrap()))
        .collect()
}

#[test]
fn it_is_read_as_it_is_and_left_as_it_was() {
    for stores_text in [true, false] {
        let home = Home::new();
        make(&home, stores_text);
        let before = contents(&home);
        let scatter = home.json(&["scatter", "theirs", "-k", "4"]);
        assert_eq!(
            list(&scatter, "clusters")
                .iter()
                .map(|c| c["size"].as_u64().unwrap())
                .collect::<Vec<_>>(),
            [20, 20, 20, 19]
        );
        assert_eq!(
            scatter["note"].as_str().is_some_and(|note| note.contains("stems")),
            !stores_text
        );
        let document = home.json(&["show", "theirs", "--id", "d1"]);
        assert_eq!(
            (&document["title"], &document["fields"]["desk"], &document["fields"]["pages"]),
            (&"No. 1".into(), &"zeppelin".into(), &"3".into())
        );
        assert!(
            !home.titles("theirs", "nebula").is_empty()
                && home.titles("theirs", "zeppelin").is_empty()
        );
        assert_eq!(
            strings(&home.lines(&["export", "theirs", "--text-field", "desk"]), "text")[0],
            "zeppelin"
        );
        assert!(
            home.error(&["index", crate::support::DEMO, "--index", "theirs"])
                .contains("not a buckshot index")
        );
        assert_eq!(contents(&home), before);
    }
}
