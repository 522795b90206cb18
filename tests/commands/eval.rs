//! `buckshot eval`, through the binary.

use serde_json::{Value, json};

use crate::support::{DEMO, Home};

const TOPICS: [(&str, [&str; 5]); 3] = [
    ("fruit", ["apple", "plum", "cherry", "pear", "quince"]),
    ("metal", ["copper", "zinc", "iron", "nickel", "cobalt"]),
    ("boats", ["keel", "mast", "rudder", "anchor", "hull"]),
];

/// A home with some files in it.
struct Folder(Home);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let home = Home::new();
        for (name, text) in files {
            home.write(name, text);
        }
        Self(home)
    }

    fn text(&self, source: &str, flags: &str) -> String {
        self.0.out(&arguments(source, flags))
    }

    fn json(&self, source: &str, flags: &str) -> Value {
        self.0.json(&arguments(source, flags))
    }

    fn assert_refused(&self, source: &str, flags: &str, cause: &str) {
        let message = self.0.error(&arguments(source, flags));
        assert!(message.contains(cause), "{flags}: {message}");
    }
}

fn arguments<'a>(source: &'a str, flags: &'a str) -> Vec<&'a str> {
    ["eval", source].into_iter().chain(flags.split_whitespace()).collect()
}

/// Documents 1 to 5 are on fruit, 6 to 10 on metal and 11 to 15 on boats.
fn labelled() -> String {
    let document = |i: usize| {
        let (kind, words) = TOPICS[i / 5];
        let text = [0, 1, 2, 3].map(|step| words[(i + step) % 5]).join(" ");
        format!("{}\n", json!({"id": (i + 1).to_string(), "text": text, "kind": kind}))
    };
    (0..15).map(document).collect()
}

fn number(value: &Value) -> f64 {
    (value.as_f64().unwrap() * 1e6).round() / 1e6
}

#[test]
fn labels_give_the_measures_and_the_table() {
    let records = labelled() + r#"{"id": "16", "text": "apple mast", "kind": " "}"#;
    let folder = Folder::with(&[("set.jsonl", &records)]);
    let report = folder.json("set.jsonl", "--label Kind");
    assert_eq!(["documents", "unlabelled", "clusters"].map(|key| &report[key]), [15, 1, 3]);
    let measures = ["f_micro", "f_macro", "entropy", "purity", "nmi", "ari"];
    assert_eq!(measures.map(|key| number(&report[key])), [1.0, 1.0, 0.0, 1.0, 1.0, 1.0]);

    let one = folder.json("set.jsonl", "--label kind -k 1");
    assert_eq!(measures.map(|key| number(&one[key])), [0.5, 0.5, 1.584963, 0.333333, 0.0, 0.0]);
    assert_eq!(
        (&one["classes"], &one["table"]),
        (&json!(["boats", "fruit", "metal"]), &json!([[5, 5, 5]]))
    );

    let text = folder.text("set.jsonl", "--label kind");
    assert!(
        text.contains("boats  fruit  metal") && text.contains("1 document without a label"),
        "{text}"
    );
}

#[test]
fn without_a_label_the_measures_are_internal() {
    let report = Folder::with(&[("set.jsonl", &labelled())]).json("set.jsonl", "-k 3");
    // Two documents of a topic share three of their four words.
    assert_eq!(
        ["cohesion", "separation", "silhouette"].map(|key| number(&report[key])),
        [0.75, 1.0, 0.75]
    );
}

#[test]
fn all_compares_every_method_that_applies() {
    let folder = Folder::with(&[("set.jsonl", &labelled())]);
    let report = folder.json("set.jsonl", "--label kind --algorithm all");
    let methods = report["methods"].as_array().unwrap();
    let names = ["buckshot", "classic", "kmeans", "threshold", "agglomerative", "bisecting", "em"];
    assert_eq!(methods.iter().map(|method| &method["algorithm"]).collect::<Vec<_>>(), names);
    assert!(
        methods.iter().all(|method| method["seconds"].is_f64() && number(&method["nmi"]) > 0.5)
    );
    assert!(folder.text("set.jsonl", "--algorithm all").contains("gaussian: left out"));
}

#[test]
fn a_table_of_numbers_needs_no_text() {
    let row = |i: u32| {
        format!("{}.{i},{},{}\n", 1 + i % 2 * 20, 50 + i, ["wren", "swan"][i as usize % 2])
    };
    let table = "mass,ring,bird\n".to_owned() + &(0..20).map(row).collect::<String>();
    let flags = "--label bird --algorithm gaussian --features mass,ring";
    assert_eq!(
        number(&Folder::with(&[("birds.csv", &table)]).json("birds.csv", flags)["ari"]),
        1.0
    );
}

#[test]
fn the_demo_shows_its_topics_and_then_their_sub_topics() {
    let folder = Folder::with(&[]);
    let topics = folder.json(DEMO, "--label X-Topic");
    assert!(number(&topics["purity"]) > 0.99, "{topics}");
    for pane in 1..=8 {
        let inside = folder.json(DEMO, &format!("--gather {pane} --label X-Subtopic"));
        assert!(number(&inside["purity"]) > 0.9, "{inside}");
    }
}

#[test]
fn judgements_compare_the_searches() {
    let qrels = "1 1 2\n1 2 1\n1 3 4\n1 4 1\n1 6 -1\n2 11 1\n2 12 1\n2 13 1\n2 15 1\n2 99 1\n";
    let smart = ".I 001\n.W\nwhat is a pear (or not)?\n.I 004\n.W\nthe rudder\n";
    let folder = Folder::with(&[("set.jsonl", &labelled()), ("qrels", qrels), ("queries", smart)]);
    let flags = "--queries queries --qrels qrels";
    let report = folder.json("set.jsonl", flags);
    assert_eq!(["queries", "relevant", "missing"].map(|key| &report[key]), [2, 8, 1]);
    assert_eq!(report["matched_by"], "position");
    for search in ["index", "vector", "clusters"].map(|name| &report["search"][name]) {
        assert_eq!(
            ["map", "precision_at_10", "found"].map(|key| number(&search[key])),
            [1.0, 0.4, 8.0]
        );
    }
    let relevant = &report["hypothesis"]["relevant"];
    assert_eq!(["pairs", "mean"].map(|key| number(&relevant[key])), [12.0, 0.75]);
    assert!(folder.text("set.jsonl", flags).contains("0.30-1.00  100.0% ####"));
}

#[test]
fn queries_come_in_any_format() {
    let trec = "<top>\n<num> Number: 051\n<title> pear\n</top>\n<top>\n<num> Number: 007\n<title> rudder\n</top>\n";
    for (name, queries) in [
        ("topics", trec),
        ("lines.txt", "51 a ripe pear\n7 the rudder\n"),
        ("table.tsv", "51\ta ripe pear\n7\tthe rudder\n"),
        ("table.csv", "qid,query\n51,pear\n7,rudder\n"),
        (
            "records.jsonl",
            "{\"_id\": \"51\", \"text\": \"pear\"}\n{\"_id\": \"7\", \"text\": \"rudder\"}",
        ),
    ] {
        let qrels = ("qrels", "7 0 11 1\n51 0 1 1\n");
        let folder = Folder::with(&[("set.jsonl", &labelled()), qrels, (name, queries)]);
        let report = folder.json("set.jsonl", &format!("--queries {name} --qrels qrels"));
        assert_eq!(report["search"]["index"]["found"], 2, "{name}");
    }
}

#[test]
fn mistakes_are_named() {
    let files = [
        ("q", "pear\nrudder\n"),
        ("ragged", "1 1 1\n2\n"),
        ("other", "1 77 1\n"),
        ("far", "9 1 1\n"),
    ];
    let folder = Folder::with(&[&files[..], &[("set.jsonl", &labelled())]].concat());
    for (flags, cause) in [
        ("--label colour", "takes: source, kind"),
        ("--algorithm gaussian", "--features"),
        ("--queries q", "--qrels"),
        ("--queries q --qrels absent", "cannot read absent"),
        ("--queries q --qrels ragged", "line 2"),
        ("--queries q --qrels other", "by their ids"),
        ("--queries q --qrels far", "judges none"),
    ] {
        folder.assert_refused("set.jsonl", flags, cause);
    }
    assert_eq!(folder.0.run(&arguments("set.jsonl", "--query walrus")).status.code(), Some(1));
}
