//! What makes a cluster and what names it.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::support::{DEMO, Home, TOPICS, archive, list, message, strings, words};

/// Every label and term, in lower case.
fn shown(scatter: &Value) -> Vec<String> {
    let terms = list(scatter, "clusters").iter().flat_map(|cluster| list(cluster, "terms"));
    terms.map(|term| term.as_str().unwrap().to_lowercase()).collect()
}

/// The pane of each document, in the order of the source.
fn panes(home: &Home, source: &str, k: &str) -> Vec<usize> {
    let scatter = home.json(&["scatter", source, "-k", k, "--members"]);
    let clusters = list(&scatter, "clusters").iter().enumerate();
    let panes: HashMap<&str, usize> = clusters
        .flat_map(|(pane, c)| list(c, "members").iter().map(move |id| (id.as_str().unwrap(), pane)))
        .collect();
    strings(&home.documents(source), "id").iter().map(|id| panes[id.as_str()]).collect()
}

/// Whether documents share a pane exactly when they share a topic, taking `topics` in turn.
fn follows_topics(panes: &[usize], topics: usize) -> bool {
    panes[..topics].iter().collect::<HashSet<_>>().len() == topics
        && panes.iter().enumerate().all(|(at, pane)| *pane == panes[at % topics])
}

#[test]
fn boilerplate_makes_no_clusters_and_no_labels() {
    let home = Home::new();
    let boilerplate = [
        "Regards,\nZelda Quimby\nFlange Widgets Limited, Gasket Road",
        "This transmission is privileged and confidential; unintended recipients must destroy it.\nLiability for viruses is disclaimed by the corporation.",
        "-----BEGIN PGP SIGNATURE-----\nVersion: GnuPG\n\nwsBcBAEBCAAQBQJ\n-----END PGP SIGNATURE-----",
        "On Monday, Zelda Quimby <zelda@flange.example> wrote:\n> Lottery jackpot winners claim their prizes at the casino\n> with roulette tokens and bingo cards",
        "-----Original Message-----\nFrom: Zelda\nSent: Monday\nTo: all\n\nQuarterly invoices await the auditor in the accounts office",
    ];
    let mail = |number: usize| {
        let topic = TOPICS[number % 4];
        let body =
            format!("Hi Zelda,\n\n{}\n\n{}", words(topic, 7, number), boilerplate[number % 5]);
        message(
            number,
            "Zelda Quimby <zelda@flange.example>",
            &format!("[gadgets] {} {number}", words(topic, 2, number + 999)),
            "",
            &body,
        )
    };
    home.write("a.mbox", (0..200).map(mail).collect::<String>());
    assert!(follows_topics(&panes(&home, "a.mbox", "4"), 4));
    let topical = TOPICS.join(" ");
    for term in shown(&home.json(&["scatter", "a.mbox", "-k", "4"])) {
        assert!(term.split(' ').all(|word| topical.contains(word)), "{term}");
    }
}

#[test]
fn a_short_reply_stays_with_its_thread_and_finds_its_like() {
    let home = Home::new();
    let reply = |number: usize| {
        message(
            1000 + number,
            "bo@example.org",
            "Re: this",
            &format!("In-Reply-To: <{number}@example.org>\n"),
            "Agreed!",
        )
    };
    home.write("a.mbox", archive(0..80) + &(0..80).map(reply).collect::<String>());
    assert!(follows_topics(&panes(&home, "a.mbox", "4"), 4));
    let hits = home.lines(&["similar", "a.mbox", "--id", "1001@example.org", "-n", "5", "--json"]);
    assert!(hits.iter().all(|hit| {
        list(hit, "shared").iter().any(|term| TOPICS[1].contains(term.as_str().unwrap()))
    }));
}

#[test]
fn the_words_of_mail_can_be_topics_in_their_usual_spelling() {
    let home = Home::new();
    let topics = ["Mailman listinfo unsubscribe", "HTTP proxy header", "C++ ggplot2 NASA"];
    let filler = "red green blue pink grey teal gold plum sand rose";
    let mail = |number: usize| {
        let parts: Vec<String> = topics[number % 3]
            .split(' ')
            .zip(0..)
            .map(|(word, at)| format!("{} and {word} of", words(filler, 2, number * 3 + at)))
            .collect();
        message(
            number,
            &format!("p{number}@example.org"),
            &number.to_string(),
            "",
            &parts.join(" "),
        )
    };
    home.write("a.mbox", (0..90).map(mail).collect::<String>());
    let printed = home.out(&["scatter", "a.mbox", "-k", "3"]);
    for word in topics.join(" ").split(' ') {
        assert!(printed.contains(word), "{word} in {printed}");
    }
}

#[test]
fn labels_are_distinct_phrases_where_they_fit_and_never_the_query() {
    let home = Home::new();
    let scatter = home.json(&["scatter", DEMO, "-k", "30"]);
    let labels = strings(list(&scatter, "clusters"), "label");
    assert_eq!(labels.iter().collect::<HashSet<_>>().len(), 30);
    assert!(shown(&scatter).contains(&"sourdough starter".to_owned()));
    for cluster in list(&scatter, "clusters") {
        let titles = strings(list(cluster, "examples"), "title");
        assert_eq!(titles.iter().collect::<HashSet<_>>().len(), titles.len());
        assert!(titles.iter().all(|title| !title.starts_with("Re:") && !title.starts_with('[')));
    }
    for scope in [["--query", "hives"], ["--ban", "Hives"]] {
        let terms = shown(&home.json(&[&["scatter", DEMO], &scope[..]].concat()));
        assert!(
            !terms.iter().any(|term| term.split(' ').any(|word| word == "hive" || word == "hives")),
            "{terms:?}"
        );
    }
}

#[test]
fn frequency_weighting_puts_the_commonest_word_first() {
    let home = Home::new();
    home.write(
        "a.jsonl",
        (0..40)
            .map(|n| {
                format!(
                    "{{\"text\": \"widget, widget, widget, {}\"}}\n",
                    words(TOPICS[n % 2], 6, n).replace(' ', ", ")
                )
            })
            .collect::<String>(),
    );
    let first = |weighting| {
        home.json(&["scatter", "a.jsonl", "-k", "2", "--terms", weighting])["clusters"]
            .as_array()
            .unwrap()
            .iter()
            .any(|c| c["label"] == "widget")
    };
    assert_eq!((first("frequency"), first("information")), (true, false));
}

#[test]
fn unspaced_scripts_cluster_and_get_whole_words_as_labels() {
    let home = Home::new();
    let topics = ["数据库 索引 查询 备份", "足球 比赛 冠军 球队"];
    home.write(
        "a.jsonl",
        (0..60)
            .map(|n| {
                format!("{{\"text\": \"{}\"}}\n", words(topics[n % 2], 5, n).replace(' ', "的"))
            })
            .collect::<String>(),
    );
    assert!(follows_topics(&panes(&home, "a.jsonl", "2"), 2));
    assert!(shown(&home.json(&["scatter", "a.jsonl", "-k", "2"])).contains(&"数据库".to_owned()));
}

#[test]
fn clusters_depend_on_neither_threads_nor_the_order_of_sources() {
    let home = Home::new();
    home.write("a.mbox", archive(0..700));
    let scatter = |sources: [&str; 2], threads| {
        home.out(&[
            "scatter",
            sources[0],
            sources[1],
            "--threads",
            threads,
            "--no-cache",
            "--members",
            "--json",
        ])
    };
    let one = scatter(["a.mbox", DEMO], "1");
    assert_eq!(one, scatter([DEMO, "a.mbox"], "2"));
    assert_eq!(one, scatter(["a.mbox", DEMO], "8"));
}

#[test]
fn a_robots_template_is_no_topic_but_stock_sentences_alone_are() {
    let home = Home::new();
    let template =
        "A ticket was filed in the tracker.\nKindly refrain from answering this notification.";
    let robot = |n: usize| {
        message(
            n,
            "bot@example.org",
            &words(TOPICS[n % 4], 3, n),
            "Auto-Submitted: auto-generated\n",
            if n.is_multiple_of(3) { template } else { "" },
        )
    };
    home.write("robot.mbox", (0..120).map(robot).collect::<String>());
    assert!(follows_topics(&panes(&home, "robot.mbox", "4"), 4));

    let stock = |n: usize| {
        (0..3)
            .map(|line| words(TOPICS[n % 4], 6, (n / 4 + line * line) % 5))
            .collect::<Vec<_>>()
            .join("\n")
    };
    home.write(
        "stock.mbox",
        (0..120)
            .map(|n| message(n, "ann@example.org", &format!("Note {n}"), "", &stock(n)))
            .collect::<String>(),
    );
    assert!(follows_topics(&panes(&home, "stock.mbox", "4"), 4));
}

#[test]
fn each_language_of_a_bilingual_text_loses_its_function_words() {
    let home = Home::new();
    let text = "This is what we have to say about all of the gardens, and it was not for them\\nLes jardins et les arbres sont dans une ville";
    home.write("a.jsonl", format!("{{\"text\": \"{text}\"}}"));
    let vector = &home.lines(&["export", "a.jsonl", "--vectors"])[0]["vector"];
    let mut terms: Vec<&String> = vector.as_object().unwrap().keys().collect();
    terms.sort();
    assert_eq!(terms, ["arbres", "gardens", "jardins", "ville"]);
}

#[test]
fn a_few_long_texts_keep_a_pane_among_many_short_ones() {
    let home = Home::new();
    let archaic = (0..600).map(|number| format!("ye{number}th")).collect::<Vec<_>>().join(" ");
    let books = (0..20).map(|n| format!("{{\"text\": \"{}\"}}\n", words(&archaic, 3000, n)));
    home.write("books.jsonl", books.collect::<String>());
    home.write("notes.mbox", archive(0..1200));
    let scatter = home.json(&["scatter", "books.jsonl", "notes.mbox", "-k", "5"]);
    assert_eq!(scatter["clusters"][4]["sources"], serde_json::json!({"books": 20}));
}

#[test]
fn every_short_word_keeps_its_own_spelling() {
    let home = Home::new();
    let word = |n: usize| {
        ['q', char::from(b'f' + (n / 20) as u8), char::from(b'f' + (n % 20) as u8)]
            .iter()
            .collect::<String>()
    };
    let varied = |n: usize| if n.is_multiple_of(2) { word(n).replace('q', "z") } else { word(n) };
    let words: Vec<String> =
        (0..400).map(varied).filter(|word| !word.ends_with(['s', 'y'])).collect();
    home.write("a.txt", words.join("\n"));
    for document in home.lines(&["export", "a.txt", "--lines", "--vectors"]) {
        assert!(
            document["vector"].get(document["text"].as_str().unwrap().trim()).is_some(),
            "{document}"
        );
    }
}
