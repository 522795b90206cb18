//! `timeline` and `threads`, on mail in which bursts are planted or left out.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{DEMO, Home, TOPICS, list, message, strings, words};

const HOURS: usize = 3 * 365 * 24;
const FLOOD: &str = "flood levee sandbags evacuation pumps cellar insurance warning";

/// A number below `limit` that two others decide.
fn pick(number: usize, seed: u64, limit: usize) -> usize {
    xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), seed) as usize % limit
}

/// A thread with a message an hour, written by so many people in turn.
fn thread(hour: usize, subject: &str, messages: usize, people: usize) -> String {
    let id = |turn: usize| format!("<{hour}.{turn}.{}@example.org>", subject.replace(' ', "."));
    let mut mbox = String::new();
    for turn in 0..messages {
        let from = format!("Writer{0} <w{0}@example.org>", turn % people);
        let (mark, parent) = match turn {
            0 => ("", String::new()),
            _ => ("Re: ", format!("In-Reply-To: {}\n", id(turn - 1))),
        };
        let body = words(subject, 12, hour + turn);
        let text = message(hour + turn, &from, &format!("{mark}{subject}"), &parent, &body);
        mbox += &text.replace(&format!("<{}@example.org>", hour + turn), &id(turn));
    }
    mbox
}

/// Three years of threads at random times, of uneven sizes, with common words and rare ones. There
/// are three times as many at the end as at the start.
fn steady(seed: u64) -> String {
    let mut mbox = String::new();
    for number in 0..900 {
        let hour =
            pick(number, seed, HOURS).max(pick(number, seed + 100, HOURS) / 2 * (number % 3));
        let rare = format!("item{}x", pick(number, seed + 200, 1 + number));
        let subject = format!("{} {rare}", words(TOPICS[number % 4], 2, number + seed as usize));
        let replies =
            (0..).take_while(|&turn| pick(number * 99 + turn, seed + 300, 2) == 0).count();
        mbox += &thread(hour, &subject, 1 + replies, 3);
    }
    mbox
}

/// Forty messages in May 2020, each with a few of the flood's words, and one long thread in 2021.
fn with_bursts() -> Home {
    let mut mbox = steady(1);
    for number in 0..40 {
        mbox += &thread(430 * 24 + number * 9, &words(FLOOD, 3, number), 1, 1);
    }
    mbox += &thread(800 * 24, "Proposal to ban bonfires", 70, 12);
    let home = Home::new();
    home.write("a.mbox", mbox);
    home
}

fn count(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

#[test]
fn planted_bursts_are_found_once_each_and_can_be_kept() {
    let home = with_bursts();
    let timeline = home.json(&["timeline", "a.mbox"]);
    let [bonfires, flood] = list(&timeline, "bursts") else { panic!("{}", timeline["bursts"]) };

    assert!(bonfires["label"].as_str().unwrap().contains("ban bonfires"), "{bonfires}");
    assert_eq!(
        (&bonfires["start"], count(&bonfires["documents"])),
        (&json!("2021-05-09T00:00:00Z"), 70)
    );
    let largest = &home.lines(&["threads", "a.mbox", "--json"])[0];
    assert_eq!(bonfires["threads"], json!([largest["thread"]]));
    assert_eq!(bonfires["largest_threads"], json!([largest]));

    let is_flood = |text: &str| text.split([' ', ',']).all(|word| FLOOD.contains(word));
    assert!(is_flood(flood["label"].as_str().unwrap()), "{flood}");
    assert!(["start", "end"].iter().all(|end| flood[end].as_str().unwrap().starts_with("2020-05")));
    let kept = home.lines(&["export", "a.mbox", "--bursts", "2"]);
    assert_eq!(kept.len(), count(&flood["documents"]));
    assert!(kept.len() >= 36 && strings(&kept, "title").iter().all(|title| is_flood(title)));

    assert!(home.error(&["scatter", "a.mbox", "--bursts", "3"]).contains("this set has 2"));
    let banned = ["--ban", "proposal", "--ban", "ban", "--ban", "bonfire"];
    let without = home.json(&[&["timeline", "a.mbox"][..], &banned].concat());
    assert_eq!(list(&without, "bursts").len(), 1);
    for format in ["markdown", "html"] {
        let report = home.out(&["export", "a.mbox", "--format", format]);
        let chapter = report.split("A burst is").nth(1).unwrap().split("People").next().unwrap();
        assert!(chapter.contains("Proposal to ban bonfires (70)"), "{chapter}");
    }
}

#[test]
fn a_steady_collection_has_no_bursts() {
    for seed in 1..4 {
        let home = Home::new();
        home.write("a.mbox", steady(seed));
        assert_eq!(home.json(&["timeline", "a.mbox"])["bursts"], json!([]), "{seed}");
        assert!(home.out(&["timeline", "a.mbox"]).contains("No bursts"));
    }
}

#[test]
fn a_word_that_comes_to_stay_and_a_busy_week_are_no_bursts() {
    let mut mbox = steady(2);
    for number in 0..200 {
        mbox += &thread(HOURS / 2 + number * HOURS / 400, &format!("drone part{number}x"), 1, 1);
    }
    for number in 0..80 {
        mbox += &thread(5000 + number * 2, &words(TOPICS[number % 4], 2, number), 1, 1);
    }
    let home = Home::new();
    home.write("a.mbox", mbox);
    assert_eq!(home.json(&["timeline", "a.mbox"])["bursts"], json!([]));
}

#[test]
fn one_upheaval_does_not_push_another_event_down_the_list() {
    let mut mbox = steady(3);
    for (number, subject) in ["casino", "lottery", "watches", "mortgage"].into_iter().enumerate() {
        mbox += &thread(100 * 24 + number, subject, 100 - number, 1);
    }
    mbox += &thread(700 * 24, "Linux 2.6.1 has long been awaited by all of us", 38, 5);
    let home = Home::new();
    home.write("a.mbox", mbox);
    let labels = strings(list(&home.json(&["timeline", "a.mbox"]), "bursts"), "label");
    assert!(labels.len() == 5 && labels[1].starts_with("Linux 2.6.1"), "{labels:?}");
}

#[test]
fn documents_without_titles_burst_by_their_text() {
    let mut lines = String::new();
    for number in 0..640 {
        let (topic, day) =
            if number < 600 { (TOPICS[number % 4], number) } else { (FLOOD, 300 + number % 5) };
        let date = jiff::Timestamp::from_second(1_600_000_000 + 86_400 * day as i64).unwrap();
        lines +=
            &format!("{}\n", json!({"date": date.to_string(), "text": words(topic, 30, number)}));
    }
    let home = Home::new();
    home.write("a.jsonl", lines);
    let timeline = home.json(&["timeline", "a.jsonl"]);
    let [flood] = list(&timeline, "bursts") else { panic!("{}", timeline["bursts"]) };
    assert_eq!(count(&flood["documents"]), 40);
}

#[test]
fn periods_count_what_the_filters_keep() {
    let home = Home::new();
    let sizes = home.json(&["scatter", DEMO]);
    let sizes: Vec<usize> =
        list(&sizes, "clusters").iter().map(|pane| count(&pane["size"])).collect();
    for (unit, length) in [("day", 10), ("month", 7), ("year", 4)] {
        let timeline = home.json(&["timeline", DEMO, "--by", unit]);
        let periods = list(&timeline, "periods");
        let total = |pane: usize| periods.iter().map(|period| count(&period["panes"][pane])).sum();
        assert_eq!((0..sizes.len()).map(total).collect::<Vec<usize>>(), sizes);

        let busiest = periods.iter().max_by_key(|period| count(&period["panes"][0])).unwrap();
        let filter = format!("date={}", &busiest["start"].as_str().unwrap()[..length]);
        let kept = home.lines(&["export", DEMO, "--filter", &filter]);
        assert_eq!(kept.len(), count(&busiest["documents"]));
        let kept = home.lines(&["export", DEMO, "--gather", "1", "--filter", &filter]);
        assert_eq!(kept.len(), count(&busiest["panes"][0]));
    }
}

#[test]
fn threads_are_ordered_by_size_people_and_age() {
    let home = Home::new();
    let threads =
        [(0, "kayak", 2, 2), (50, "violin", 9, 2), (100, "comet", 5, 5), (200, "keel", 1, 1)];
    let threads = threads.map(|(hour, subject, size, people)| thread(hour, subject, size, people));
    home.write("a.mbox", threads.concat());
    let titles =
        |sort| strings(&home.lines(&["threads", "a.mbox", "--sort", sort, "--json"]), "title");
    assert_eq!(titles("size"), ["violin", "comet", "kayak", "keel"]);
    assert_eq!(titles("people"), ["comet", "violin", "kayak", "keel"]);
    assert_eq!(titles("newest"), ["keel", "comet", "violin", "kayak"]);
    assert_eq!(titles("oldest"), ["kayak", "violin", "comet", "keel"]);

    let members = home.lines(&["export", "a.mbox", "--query", "violin"]);
    let ids: BTreeSet<String> = strings(&members, "thread").into_iter().collect();
    let expected = json!({
        "thread": ids.first(), "title": "violin", "messages": 9, "people": 2,
        "first": "2019-03-03T02:00:00Z", "last": "2019-03-03T10:00:00Z",
    });
    assert_eq!(home.lines(&["threads", "a.mbox", "-n", "1", "--json"]), [expected]);
}

#[test]
fn a_set_without_dates_or_authors_says_so() {
    let home = Home::new();
    home.write("a.csv", "title,text\nSlugs,They ate the hostas\nComets,One is due tonight\n");
    assert!(home.out(&["timeline", "a.csv"]).contains("No document in this set has a date"));
    let timeline = home.json(&["timeline", "a.csv"]);
    assert_eq!((&timeline["periods"], &timeline["bursts"]), (&json!([]), &json!([])));
    assert!(home.out(&["threads", "a.csv", "--sort", "oldest"]).contains("has a date"));
    assert!(home.out(&["threads", "a.csv", "--sort", "people"]).contains("has an author"));
    let report = home.out(&["export", "a.csv", "--format", "html"]);
    assert!(report.contains("has a date") && report.contains("has an author"));
}
