//! What a pane says of its documents is true of them.

use std::collections::HashSet;

use buckshot::browse::{Order, Settings, View};
use buckshot::library::{self, Request};
use buckshot::progress::Progress;
use serde_json::{Value, json};

use crate::support::{Home, TOPICS, archive, list, message, strings, words};

fn records(texts: impl IntoIterator<Item = (String, String)>) -> String {
    let line = |(id, (title, text))| {
        format!("{}\n", json!({"id": format!("d{id}"), "title": title, "text": text}))
    };
    texts.into_iter().enumerate().map(line).collect()
}

/// Words with commas between them, which make no phrases.
fn loose(topic: &str, count: usize, seed: usize) -> String {
    words(topic, count, seed).replace(' ', ", ")
}

fn clusters(home: &Home, args: &[&str]) -> Vec<Value> {
    list(&home.json(&[&["scatter", "--members"], args].concat()), "clusters").to_vec()
}

fn label_parts(cluster: &Value) -> HashSet<&str> {
    cluster["label"].as_str().unwrap().split(" · ").collect()
}

#[test]
fn a_label_has_a_part_for_each_subject_of_its_pane_and_one_where_one_is_enough() {
    let home = Home::new();
    let text = |number: usize| match number % 6 {
        0 => format!("quince, quince, {}", loose(TOPICS[0], 2, number)),
        1 => format!("medlar, medlar, {}", loose(TOPICS[0], 2, number)),
        2 => format!("damson, damson, {}", loose(TOPICS[0], 2, number)),
        _ => format!("astronomy, {}", loose(TOPICS[1], 3, number)),
    };
    home.write("a.jsonl", records((0..300).map(|number| (String::new(), text(number)))));
    let clusters = clusters(&home, &["a.jsonl", "-k", "2"]);
    let labels: Vec<HashSet<&str>> = clusters.iter().map(label_parts).collect();
    assert!(labels.contains(&HashSet::from(["astronomy"])), "{labels:?}");
    assert!(labels.contains(&HashSet::from(["quince", "medlar", "damson"])), "{labels:?}");
    for cluster in &clusters {
        let first_terms = &list(cluster, "terms")[..label_parts(cluster).len()];
        let first_terms: HashSet<&str> = first_terms.iter().filter_map(Value::as_str).collect();
        assert_eq!(first_terms, label_parts(cluster));
    }
}

#[test]
fn filler_names_no_pane_however_well_it_sets_one_apart() {
    for (filler, function_words) in [
        ("think, using, ways", "and the of it"),
        ("natürlich, Fragen, machen", "und der die nicht das"),
        ("вопросы, просто, работает", "и не что это как"),
    ] {
        let home = Home::new();
        let text = |number: usize| {
            let filler = if number.is_multiple_of(2) { filler } else { "" };
            format!("{function_words}, {filler}, {}", loose(TOPICS[number % 2], 3, number))
        };
        home.write("a.jsonl", records((0..80).map(|number| (String::new(), text(number)))));
        for cluster in clusters(&home, &["a.jsonl", "-k", "2"]) {
            for term in list(&cluster, "terms") {
                assert!(TOPICS.join(" ").contains(term.as_str().unwrap()), "{term}");
            }
        }
    }
}

#[test]
fn one_long_thread_does_not_name_a_pane_of_many() {
    let home = Home::new();
    let reply = |number: usize| {
        let body = format!("gazebo, gazebo, {}", loose(TOPICS[0], 6, number));
        message(number, "bo@example.org", "Re: gazebo", "In-Reply-To: <0@example.org>\n", &body)
    };
    home.write("a.mbox", archive(0..160) + &(1000..1060).map(reply).collect::<String>());
    let clusters = clusters(&home, &["a.mbox", "-k", "4"]);
    assert_eq!(clusters[0]["size"], 100);
    assert!(!label_parts(&clusters[0]).contains("gazebo"), "{}", clusters[0]["label"]);
}

#[test]
fn topics_are_the_subjects_of_a_pane_and_gather_as_many_as_they_say() {
    let home = Home::new();
    let text = |number: usize| {
        let broad = ["outdoors, nature", "leisure, hobby"][number % 4 / 2];
        format!("{broad}, {broad}, {}", loose(TOPICS[number % 4], 6, number))
    };
    home.write("a.jsonl", records((0..400).map(|number| (String::new(), text(number)))));
    for (pane, cluster) in (1..).zip(clusters(&home, &["a.jsonl", "-k", "2"])) {
        let topics = list(&cluster, "topics");
        let sizes: Vec<u64> = topics.iter().map(|topic| topic["size"].as_u64().unwrap()).collect();
        assert!(sizes.len() >= 2 && sizes.is_sorted_by(|a, b| a >= b), "{sizes:?}");
        assert!(sizes.iter().sum::<u64>() <= cluster["size"].as_u64().unwrap());
        for (number, topic) in (1..).zip(topics) {
            let part = format!("{pane}.{number}");
            let args = ["export", "a.jsonl", "-k", "2", "--gather", &part, "--format", "jsonl"];
            let texts = strings(&home.lines(&args), "text");
            assert_eq!(topic["size"], texts.len());
            let parts: Vec<&str> = topic["label"].as_str().unwrap().split(", ").collect();
            let named = texts.iter().filter(|text| parts.iter().any(|part| text.contains(part)));
            assert!(named.count() * 4 > texts.len(), "{topic}");
        }
    }
}

/// Garden notes, some of them with a poor title or with rare words that they repeat.
fn garden_with_oddities() -> String {
    let one = |number: usize| {
        let topic = TOPICS[number % 2];
        let title = words(topic, 4, number + 5000);
        match number % 20 {
            0 => (format!("odd {title}"), format!("tomato, {}", "zqx, vrkl, qwxz, ".repeat(30))),
            2 | 4 => ("Help!".to_owned(), loose(topic, 30, number)),
            _ => (title, loose(topic, 10, number)),
        }
    };
    records((0..200).map(one))
}

#[test]
fn examples_are_typical_and_have_telling_titles() {
    let home = Home::new();
    home.write("a.jsonl", garden_with_oddities());
    for cluster in clusters(&home, &["a.jsonl", "-k", "2"]) {
        for title in &strings(list(&cluster, "examples"), "title")[..4] {
            assert!(title != "Help!" && !title.starts_with("odd"), "{title}");
        }
    }
}

#[test]
fn a_list_starts_with_the_examples_and_ends_with_the_oddities() {
    let home = Home::new();
    home.write("a.jsonl", garden_with_oddities());
    home.out(&["index", "a.jsonl", "--index", "index"]);
    let progress = Progress::default();
    let request = Request { sources: vec![home.path("index")], ..Request::default() };
    let collection = library::open(&request, &progress).unwrap();
    let mut settings = Settings::default();
    settings.params.k = "2".parse().unwrap();
    let view = View::root(&collection, settings);
    let scatter = view.scatter(&progress).unwrap();
    let mut last_ids = Vec::new();
    for (pane, digest) in (1..).zip(&scatter.panes) {
        let rows = view.list(&[pane], Order::Centrality, &progress).unwrap().rows;
        let examples: Vec<_> = digest.examples.iter().map(|example| example.row).collect();
        assert_eq!(rows[..examples.len()], examples);
        last_ids.push(collection.ids(&rows).unwrap().pop().unwrap().to_owned());
    }
    let is_oddity = |id: &String| id[1..].parse::<usize>().unwrap().is_multiple_of(20);
    assert!(last_ids.iter().any(is_oddity), "{last_ids:?}");
}

#[test]
fn a_large_topic_keeps_one_pane_and_small_ones_get_their_own() {
    let home = Home::new();
    let sizes = [600, 90, 60, 40];
    let mut texts = Vec::new();
    for (topic, size) in TOPICS.iter().zip(sizes) {
        texts.extend((0..size).map(|number| (String::new(), loose(topic, 8, number))));
    }
    home.write("a.jsonl", records(texts));
    let clusters = clusters(&home, &["a.jsonl", "-k", "4"]);
    let found: Vec<usize> = clusters.iter().map(|cluster| list(cluster, "members").len()).collect();
    assert_eq!(found, sizes);
}

/// Notices from five programs, each with words of its own.
fn notices(count: usize) -> String {
    let programs =
        ["backup volume", "build compiler", "ticket queue", "commit branch", "quota disk"];
    let one = |number: usize| {
        let own = programs[number % programs.len()];
        let body = format!("{own} {} notice{number}x", words(own, 6, number));
        message(10_000 + number, "cron@example.org", own, "Auto-Submitted: auto-generated\n", &body)
    };
    (0..count).map(one).collect()
}

#[test]
fn robots_share_one_pane_until_it_is_gathered() {
    let home = Home::new();
    home.write("a.mbox", archive(0..80) + &notices(400));
    let top = clusters(&home, &["a.mbox", "-k", "5"]);
    let sizes: Vec<&Value> = top.iter().map(|cluster| &cluster["size"]).collect();
    assert_eq!(sizes, [400, 20, 20, 20, 20]);
    assert!(top[0]["label"].as_str().unwrap().starts_with("robot mail"));

    let gathered = clusters(&home, &["a.mbox", "-k", "5", "--gather", "1"]);
    assert!(gathered.iter().all(|cluster| cluster["size"] == 80));
    assert!(!strings(&gathered, "label").iter().any(|label| label.contains("robot")));
}

#[test]
fn a_few_people_among_robots_share_one_pane() {
    let home = Home::new();
    home.write("a.mbox", archive(0..6) + &notices(400));
    let clusters = clusters(&home, &["a.mbox", "-k", "6"]);
    let sizes: Vec<&Value> = clusters.iter().map(|cluster| &cluster["size"]).collect();
    assert_eq!(sizes, [80, 80, 80, 80, 80, 6]);
}

#[test]
fn digests_that_match_every_query_do_not_take_over_the_hits() {
    let home = Home::new();
    let digest = |number: usize| {
        let mut body = String::new();
        for part in 0..8 {
            let topic = TOPICS[(number + part) % 4];
            let (subject, text) = (words(topic, 3, number * 8 + part), words(topic, 30, number));
            body += &format!(
                "Message: {part}\nDate: 1 Mar 2019\nFrom: p{part}@example.org\nSubject: {subject}\n\n{text}\n\n"
            );
        }
        message(5000 + number, "veg@example.org", &format!("Veg Digest {number}"), "", &body)
    };
    home.write("a.mbox", archive(0..80) + &(0..60).map(digest).collect::<String>());
    let query = "tomato OR comet OR violin";
    let clusters = clusters(&home, &["a.mbox", "-k", "4", "--query", query]);
    let digests = home.lines(&["search", "a.mbox", "subject:Digest", "-n", "0", "--json"]);
    assert_eq!(digests.len(), 60);
    let is_digest = |id: &Value| digests.iter().any(|digest| digest["id"] == *id);
    let with_digests = clusters.iter().filter(|own| list(own, "members").iter().any(is_digest));
    assert_eq!(with_digests.count(), 1);
}

#[test]
fn the_topics_of_a_large_pane_gather_about_as_many_as_they_say() {
    let home = Home::new();
    let text =
        |number: usize| format!("{}, mark{number}x", loose(TOPICS[number % 7 % 4], 5, number));
    home.write("a.jsonl", records((0..8400).map(|number| (String::new(), text(number)))));
    let topics = list(&clusters(&home, &["a.jsonl", "-k", "1"])[0], "topics").to_vec();
    assert!(topics.len() >= 4);
    for (number, topic) in (1..).zip(&topics[..2]) {
        let gathered =
            home.json(&["scatter", "a.jsonl", "-k", "1", "--gather", &format!("1.{number}")]);
        let size = topic["size"].as_u64().unwrap();
        assert!(
            size.is_multiple_of(100)
                && gathered["documents"].as_u64().unwrap().abs_diff(size) < 250
        );
        let first_part = topic["label"].as_str().unwrap().split(", ").next().unwrap();
        let own = TOPICS.iter().find(|words| words.contains(first_part)).unwrap();
        let label = gathered["clusters"][0]["label"].as_str().unwrap();
        assert!(label.split(" · ").all(|part| own.contains(part)), "{label}");
    }
}
