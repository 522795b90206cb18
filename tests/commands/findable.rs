//! A plain word finds every document that shows it, and only a list's own marks are left out.

use crate::support::{Home, TOPICS, archive, message, strings, words};

const FOOTER: &str =
    "_______________\nGarden mailing list\nTo unsubscribe, see https://example.org/off";

/// Mail that a list has tagged and given a footer, each from another sender.
fn list_mail(number: usize, subject: &str, text: &str) -> String {
    let body = format!("{} {text}\n{FOOTER}", words(TOPICS[0], 9, number));
    message(number, &format!("p{number}@example.org"), &format!("[greens] {subject}"), "", &body)
}

fn list_archive(numbers: std::ops::Range<usize>) -> String {
    numbers.map(|number| list_mail(number, &format!("matter {number}"), "")).collect()
}

/// How many hits a search has, and what it says beside them.
fn search(home: &Home, source: &str, query: &str) -> (usize, String) {
    let output = home.run(&["search", source, query, "-n", "0", "--json"]);
    let hits = String::from_utf8(output.stdout).unwrap().lines().count();
    (hits, String::from_utf8(output.stderr).unwrap())
}

#[test]
fn every_part_of_a_message_is_searched() {
    let home = Home::new();
    let headers = "To: Cy Okafor <cy@harbour.example>\nCc: dee@example.org\nIn-Reply-To: <0@x>\n\
        Newsgroups: rec.ponds\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n";
    let long_word = "pneumono".repeat(20);
    let body = format!(
        "--b\nContent-Type: text/plain; charset=utf-8\n\n\
        Zelda> Is it a well-\nZelda> known pest?\nIt is a re-\nmarkable story of count++ and Ge\u{AD}samt.\n\
        /Users/someone/Library/Frameworks/Versions/Current/Resources/walrus/libs\n\
        {long_word}\n-- \nHead Beekeeper\n\
        --b\nContent-Disposition: attachment; filename=plot-map.png\nContent-Type: image/png\n\nx\n--b--"
    );
    let subject = "Re: [CVE-2030-1234] [urgent] Patch the servers";
    let mbox = message(1, "Ann Roe <ann@meadow.example>", subject, headers, &body)
        + &message(2, "Bo <bo@example.org>", "Lunch", "", "At noon.");
    home.write("a.mbox", mbox);
    for query in [
        "CVE-2030-1234",
        "urgent",
        "\"[CVE-2030-1234] [urgent] Patch the\"",
        "roe patch",
        "ann@meadow.example",
        "okafor",
        "dee@example.org",
        "ponds",
        "plot-map.png",
        "zelda",
        "well-known",
        "remarkable",
        "\"is a remarkable story of\"",
        "count",
        "gesamt",
        "walrus",
        &long_word,
        "beekeeper",
    ] {
        assert_eq!(home.titles("a.mbox", query), [subject], "{query}");
    }
    assert!(home.titles("a.mbox", "\"example cy\" OR body:okafor").is_empty());
}

#[test]
fn the_fields_and_sources_of_records_are_searched() {
    let home = Home::new();
    let record = |title: &str| {
        format!("{{\"title\": \"{title}\", \"text\": \"Sold out.\", \"town\": \"{title}ville\"}}\n")
    };
    home.write("in/shop-north.jsonl", record("Ash"));
    home.write("in/shop-south.jsonl", record("Elm"));
    assert_eq!(home.titles("in", "ashville"), ["Ash"]);
    assert_eq!(home.titles("in", "south"), ["Elm"]);
    assert!(home.titles("in", "shop").is_empty());
}

#[test]
fn long_runs_of_encoded_data_are_left_out_but_not_paths() {
    let home = Home::new();
    let data = "QmFzZTY0IGRhdGE/WalrusXYZ/aGVyZSBhbmQgVEhFUkUgQU5EIEVWRVJZV0hFUkU0\n".repeat(6);
    let paths = "/Users/someone/Library/Frameworks/Versions/Current/Resources/badger\n".repeat(6);
    home.write("a.mbox", message(1, "a@example.org", "A", "", &format!("See:\n{data}{paths}")));
    assert_eq!(
        (search(&home, "a.mbox", "badger").0, search(&home, "a.mbox", "WalrusXYZ").0),
        (1, 0)
    );
}

#[test]
fn recurring_last_lines_and_brackets_are_found_whoever_sends_them() {
    let home = Home::new();
    let mail = |number: usize| {
        let subject = format!("[CVE-2030-{number}] job {number}");
        let body = "Backup started.\n\n-----\nDisk quota exceeded\n\nSent from my walrus";
        message(number, &format!("root@host{number}.example"), &subject, "", body)
    };
    home.write("a.mbox", (0..60).map(mail).collect::<String>());
    for query in ["quota", "walrus", "cve"] {
        assert_eq!(search(&home, "a.mbox", query), (60, String::new()), "{query}");
    }
}

#[test]
fn a_lists_own_tag_and_footer_are_left_out_and_counted() {
    let home = Home::new();
    let mbox = list_archive(0..40)
        + &list_mail(40, "[OT] Leaving", "How do I unsubscribe?")
        + &list_mail(41, "Winter greens", "");
    home.write("a.mbox", mbox);
    for (query, hits, further) in [
        ("unsubscribe", 1, "41 more"),
        ("greens", 1, "41 more"),
        ("garden", 0, "42 more"),
        ("\"garden mailing\" from:p7", 0, "1 more"),
        ("unsubscribe OR winter", 2, "40 more"),
    ] {
        let (found, said) = search(&home, "a.mbox", query);
        assert!(found == hits && said.contains(further), "{query}: {found}, {said}");
    }
    for (query, hits) in [
        ("ot", 1),
        ("footer:garden", 42),
        ("footer:greens", 42),
        ("subject:greens", 42),
        ("* -garden", 42),
    ] {
        assert_eq!(search(&home, "a.mbox", query), (hits, String::new()), "{query}");
    }
    let export = home.run(&["export", "a.mbox", "--query", "unsubscribe", "--whole-threads"]);
    assert!(String::from_utf8(export.stderr).unwrap().contains("unsubscribe: 41 more"));
}

#[test]
fn an_update_follows_a_change_of_the_usual_language() {
    let home = Home::new();
    let records = |text: &str, count: usize| {
        (0..count).map(|number| format!("{{\"text\": \"{text} {number}\"}}\n")).collect::<String>()
    };
    let german = "Die alten Gärten sind nicht mehr zu verkaufen und wir warten";
    home.write("in/a.jsonl", records("The gardens are not for sale", 30) + &records("Häuser", 1));
    home.write("in/b.jsonl", records(german, 30));
    assert_eq!(search(&home, "in", "haus").0, 0);
    home.write("in/c.jsonl", records(&format!("{german} noch"), 2));
    assert_eq!(search(&home, "in", "haus").0, 1);
}

#[test]
fn an_update_decides_about_footers_as_a_fresh_index_does() {
    let home = Home::new();
    let private =
        |number| message(number, "me@example.org", "Note", "", &words(TOPICS[1], 9, number));
    home.write("in/a.mbox", (100..300).map(private).collect::<String>() + &list_archive(0..4));
    assert_eq!(search(&home, "in", "unsubscribe").0, 4);
    let more = home.write("in/b.mbox", list_archive(4..6));
    assert_eq!(search(&home, "in", "unsubscribe").0, 0);
    assert!(home.lines(&["search", "in", "unsubscribe", "--no-cache", "--json"]).is_empty());
    std::fs::remove_file(more).unwrap();
    assert_eq!(search(&home, "in", "unsubscribe").0, 4);
}

#[test]
fn mail_about_a_word_ranks_above_mail_that_only_shows_it() {
    let home = Home::new();
    let filler = words(TOPICS[0], 60, 1);
    let mbox = [
        message(1, "Bo <bo@example.org>", "The heron", "", &filler),
        message(2, "Bo <bo@example.org>", "Pond", "", &format!("A heron came. {filler}")),
        message(3, "Al Heron <heron@example.org>", "Lunch", "", "At noon."),
    ];
    home.write("a.mbox", mbox.concat());
    let hits = home.lines(&["search", "a.mbox", "heron", "--json"]);
    assert_eq!(strings(&hits, "title"), ["The heron", "Pond", "Lunch"]);
}

#[test]
fn what_only_a_search_sees_is_no_term() {
    let home = Home::new();
    let mail = |number: usize| {
        let body = format!(
            "{} re-\nmarkable\n/Users/someone/Library/Frameworks/Versions/Current/Resources/walrus",
            words(TOPICS[number % 2], 9, number)
        );
        let to = format!("To: badger{}@example.org\n", number % 2);
        message(number, "Marmot <m@example.org>", &format!("[otter] {number}"), &to, &body)
    };
    home.write("a.mbox", (0..30).map(mail).collect::<String>());
    let documents = home.lines(&["export", "a.mbox", "--vectors"]);
    let vectors: String =
        documents.iter().map(|own| own["vector"].to_string().to_lowercase()).collect();
    assert!(vectors.contains("tomato"));
    for word in ["remarkable", "walrus", "badger", "marmot", "otter"] {
        assert!(!vectors.contains(word), "{word}");
        assert_eq!(search(&home, "a.mbox", &format!("{word}*")).0, 30, "{word}");
    }
}

/// Such a text has a block of the store to itself, is split into words a section at a time, and has
/// more words than are sorted in one pass.
#[test]
fn nothing_of_a_very_long_text_is_lost() {
    const LINES: usize = 370_000;
    let line = |number| format!("{number} é a b c d e f g h i j k l m n o p q r s t u v w\n");
    let text: String = (0..LINES).map(line).collect();
    let home = Home::new();
    home.write("texts/a.txt", "A note\n\nSlugs.");
    home.write("texts/b.txt", format!("A book\n\n{text}").replace('\n', "\r\n"));
    home.write("texts/c.txt", "Another note\n\nSnails.");
    home.out(&["index", "texts", "--index", "index"]);

    // The first section ends after 4 MiB.
    let seam = text[..text.floor_char_boundary(4 << 20)].lines().count();
    let across: String = (seam - 3..seam + 3).map(line).collect();
    for query in ["0", &format!("\"{across}\""), &format!("\"w {} e a\"", LINES - 1)] {
        assert_eq!(home.titles("index", query), ["A book"], "{query}");
    }
    assert_eq!(home.titles("index", "slugs OR snails"), ["A note", "Another note"]);
    let texts = strings(&home.documents("index"), "text");
    assert!(texts == ["Slugs.", text.trim_end(), "Snails."]);
    let report = home.out(&["export", "index", "--format", "markdown"]);
    assert!(report.contains("0 é a b c d"), "{report}");
}

#[test]
fn a_query_of_thousands_of_words_finds_what_its_words_do() {
    let home = Home::new();
    home.write("a.mbox", list_archive(0..6) + &archive(100..140));
    let marks = |numbers: std::ops::Range<usize>, before: &str| -> String {
        numbers.map(|number| format!("{before}mark{number}x ")).collect()
    };
    let any = format!("unsubscribe {}", marks(110..2000, "OR "));
    let (hits, note) = search(&home, "a.mbox", &any);
    assert!(hits == 30 && note.contains("6 more"), "{hits} {note}");
    assert_eq!(
        search(&home, "a.mbox", &format!("({any}) -unsubscribe {}", marks(120..1000, "-"))).0,
        10
    );
    assert_eq!(search(&home, "a.mbox", &marks(100..2000, "")).0, 0);

    // A word that a query repeats counts each time.
    let first =
        |query: &str| home.lines(&["search", "a.mbox", query, "-n", "1", "--json"]).remove(0);
    let once = first("mark100x")["score"].as_f64().unwrap();
    let often = first(&"mark100x ".repeat(2000))["score"].as_f64().unwrap();
    assert!((often / once - 2000.0).abs() < 1.0, "{once} {often}");
}
