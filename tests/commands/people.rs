//! People with several spellings, whom they write to, and comparisons.

use serde_json::{Value, json};

use crate::support::{Home, TOPICS, list, message, strings, words};

const ANN: [&str; 4] = [
    "Ann Roe <ann@work.example>",
    "\"Roe, Ann\" <ANN@work.example>",
    "ann at work.example",
    "Dr Ann M. Roe <amr@home.example>",
];
const BO: &str = "Bo Lund <bo@example.org>";

fn post(number: usize, from: &str, topic: usize, headers: &str) -> String {
    let subject = format!("{} {number}", words(TOPICS[topic], 2, number + 99_999));
    message(number, from, &subject, headers, &words(TOPICS[topic], 9, number))
}

/// Ann asks 20 questions about gardens, of which Bo answers 8. Thirty others use a tracker.
fn club() -> Home {
    let mut mbox = String::new();
    for number in 0..20 {
        mbox += &post(number, ANN[number % 4], 0, "");
    }
    for number in 0..8 {
        mbox += &post(20 + number, BO, 1, &format!("In-Reply-To: <{number}@example.org>\n"));
    }
    for number in 0..30 {
        mbox += &post(30 + number, &format!("Member {number} <track@example.org>"), 2, "");
    }
    let home = Home::new();
    home.write("in/a.mbox", mbox);
    home
}

fn people(home: &Home, source: &str) -> Vec<Value> {
    home.lines(&["people", source, "-n", "0", "--json"])
}

fn size(home: &Home, scope: &[&str]) -> usize {
    home.lines(&[&["export", "in", "--format", "jsonl"], scope].concat()).len()
}

fn is_of_topic(term: &Value, topic: usize) -> bool {
    term.as_str().unwrap().split(' ').all(|word| TOPICS[topic].contains(word))
}

#[test]
fn aliases_are_one_person_and_a_tracker_is_many() {
    let people = people(&club(), "in");
    assert_eq!(people.len(), 32);
    let (ann, bo) = (&people[0], &people[1]);
    assert_eq!((&ann["name"], &ann["documents"]), (&json!("Ann Roe"), &json!(20)));
    assert_eq!(ann["addresses"], json!(["ann@work.example", "amr@home.example"]));
    assert_eq!(ann["first"], "2019-03-01T00:00:00Z");
    assert_eq!(ann["last"], "2019-03-01T19:00:00Z");
    assert!(list(ann, "terms")[..3].iter().all(|term| is_of_topic(term, 0)), "{ann}");
    assert_eq!(ann["correspondents"], json!([]));
    assert_eq!(bo["correspondents"], json!([{"name": "Ann Roe", "documents": 8}]));
}

#[test]
fn panes_filters_and_queries_count_the_person_but_an_author_filter_one_spelling() {
    let home = club();
    let panes = home.json(&["scatter", "in", "-k", "3"]);
    let counts = list(&panes, "clusters").iter().map(|pane| pane["authors"][ANN[0]].as_u64());
    assert_eq!(counts.flatten().sum::<u64>(), 20);
    for name in [ANN[3], "ann roe", "AMR@home.example", "A Former Spelling <amr@home.example>"] {
        assert_eq!(size(&home, &["--filter", &format!("person={name}")]), 20, "{name}");
    }
    assert_eq!(size(&home, &["--query", "person:amr"]), 20);
    assert_eq!(size(&home, &["--query", "from:amr"]), 5);
    let step = json!({"step": "filter", "by": "author", "values": [ANN[0]]});
    home.write("trail.json", json!({"steps": [step]}).to_string());
    assert_eq!(size(&home, &["--trail", "trail.json"]), 5);
}

#[test]
fn a_pair_is_what_passes_between_two_in_either_direction() {
    let home = club();
    let to = "To: \"Lund, Bo\" <BO@example.org>, stranger@far.example\nCc: ann@work.example\n";
    let listed =
        "List-Id: <club.example.org>\nTo: club@example.org\nIn-Reply-To: <20@example.org>\n";
    let hidden = "To: undisclosed-recipients:;\n";
    home.out(&["index", "in"]);
    let more = [post(70, ANN[3], 0, to), post(71, ANN[1], 0, listed), post(72, ANN[0], 0, hidden)];
    home.write("in/b.mbox", more.concat());
    let expected = json!([{"name": "Bo Lund", "documents": 2}, {"name": "stranger@far.example", "documents": 1}]);
    assert_eq!(people(&home, "in")[0]["correspondents"], expected);
    assert_eq!(size(&home, &["--between", "Ann Roe", "--and", BO]), 10);
    assert_eq!(size(&home, &["--between", "stranger@far.example", "--and", "Ann Roe"]), 1);
    assert!(home.error(&["scatter", "in", "--between", BO]).contains("a second person"));
}

#[test]
fn an_update_merges_and_parts_people_as_a_rebuild_does() {
    let home = club();
    let counts = |home: &Home| -> Vec<Value> {
        people(home, "in").iter().map(|one| json!([one["name"], one["documents"]])).collect()
    };
    let before = counts(&home);
    let namesake = home.write("in/b.mbox", post(70, "Ann K. Roe <akr@far.example>", 3, ""));
    assert_eq!(counts(&home)[0], json!(["Ann Roe", 15]));
    std::fs::remove_file(namesake).unwrap();
    assert_eq!(counts(&home), before);
}

#[test]
fn a_column_named_person_is_still_searched() {
    let home = Home::new();
    let rows = [
        json!({"title": "a", "author": "Ann Roe", "person": "Cy", "text": "slugs"}),
        json!({"title": "b", "author": "Bo Lund", "person": "Ann", "text": "snails"}),
    ];
    home.write("a.jsonl", format!("{}\n{}\n", rows[0], rows[1]));
    assert_eq!(home.titles("a.jsonl", "person:ann"), ["a", "b"]);
    assert_eq!(home.titles("a.jsonl", "person=Cy"), ["a"]);
}

/// 300 threads of two in March and as many in the next year. If it `shifts`, a newcomer then starts
/// a third of them, about boats, and gardens die out.
fn two_years(shifts: bool) -> Home {
    let mut mbox = String::new();
    for (year_start, is_later) in [(0, false), (9000, true)] {
        for thread in 0..300 {
            let number = year_start + 2 * thread;
            let writer =
                |turn| format!("{}@example.org", words("a b c d e f g h", 1, number + turn));
            let (topic, asker) = match thread % 3 {
                0 if shifts && is_later => (3, "Cy Okafor <cy@example.org>".to_owned()),
                topic => (topic, writer(0)),
            };
            mbox += &post(number, &asker, topic, "");
            let answer = format!("In-Reply-To: <{number}@example.org>\n");
            mbox += &post(number + 1, &writer(1), topic, &answer);
        }
    }
    let home = Home::new();
    home.write("in/a.mbox", mbox);
    home
}

#[test]
fn a_comparison_finds_a_shift_of_vocabulary_and_of_people() {
    let home = two_years(true);
    let found = home.json(&["compare", "in", "date:2019", "date:2020", "-k", "4"]);
    for (side, topic) in [("first", 0), ("second", 3)] {
        assert_eq!(found[side]["documents"], 600);
        let terms = list(&found[side], "terms");
        assert!(terms.len() >= 4 && terms.iter().all(|term| is_of_topic(term, topic)), "{terms:?}");
    }
    assert_eq!(found["second"]["people"], json!([{"name": "Cy Okafor", "documents": 100}]));
    let shares = |side| -> Vec<f64> {
        list(&found, "topics")
            .iter()
            .map(|topic| (3.0 * topic[side].as_f64().unwrap()).round())
            .collect()
    };
    assert_eq!(shares("first"), [1.0, 1.0, 1.0, 0.0]);
    assert_eq!(shares("second"), [0.0, 1.0, 1.0, 1.0]);

    // Its topics are the panes of the union, so they can be gathered.
    let union = home.json(&["scatter", "in", "--query", "(date:2019) OR (date:2020)", "-k", "4"]);
    let labels = strings(list(&union, "clusters"), "label");
    for topic in list(&found, "topics") {
        assert_eq!(topic["label"], labels[topic["pane"].as_u64().unwrap() as usize - 1]);
    }
}

#[test]
fn nothing_sets_the_years_of_a_steady_collection_apart() {
    let home = two_years(false);
    for [first, second] in
        [["date:2019", "date:2020"], ["date:2019", "date:2019.."], ["keel OR comet"; 2]]
    {
        let found = home.json(&["compare", "in", first, second]);
        for side in ["first", "second"] {
            assert_eq!((&found[side]["terms"], &found[side]["people"]), (&json!([]), &json!([])));
        }
    }
    let text = home.out(&["compare", "in", "date:2019", "date:2020"]);
    assert!(text.contains("No term sets it apart beyond chance."), "{text}");
}

#[test]
fn a_small_side_of_longer_texts_is_not_said_to_use_every_term_more() {
    let vocabulary = TOPICS.join(" ");
    let mut mbox = String::new();
    for (start, threads, length) in [(0, 1600, 3), (9000, 300, 6)] {
        for number in (start..).step_by(2).take(threads) {
            let answer = format!("In-Reply-To: <{number}@example.org>\n");
            for (number, headers) in [(number, ""), (number + 1, &answer)] {
                let text = words(&vocabulary, length, number);
                mbox += &message(number, BO, &format!("{number}"), headers, &text);
            }
        }
    }
    let home = Home::new();
    home.write("a.mbox", mbox);
    let found = home.json(&["compare", "a.mbox", "date:2019", "date:2020"]);
    assert_eq!((&found["first"]["terms"], &found["second"]["terms"]), (&json!([]), &json!([])));
}

#[test]
fn a_set_without_authors_or_dates_says_so() {
    let home = Home::new();
    home.write("in/a.txt", TOPICS[0]);
    home.write("in/b.txt", TOPICS[1]);
    home.write("a.csv", "text\nslugs eat hostas\nsnails eat lettuce\n");
    let said = |args: &[&str]| String::from_utf8(home.run(args).stderr).unwrap();
    assert!(said(&["people", "in"]).contains("No document in this set has an author."));
    assert!(
        said(&["compare", "a.csv", "date:2019", "date:2020"]).contains("in this set has a date")
    );
    assert!(said(&["compare", "in", "from:ann", "from:bo"]).contains("in this set has an author"));
    assert!(home.out(&["compare", "in", "tomato", "comet"]).contains("It has no authors."));
    assert!(home.error(&["compare", "in", "tomato", "(comet"]).contains("never closed"));
}
