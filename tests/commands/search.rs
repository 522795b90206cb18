//! Queries and "more like this".

use std::collections::HashMap;

use crate::support::{DEMO, Home, TOPICS, archive, message, strings, words};

#[test]
fn every_part_of_the_query_language_finds_what_it_says() {
    let home = Home::new();
    let attached = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\nOrganization: Allotment Society\n";
    let parts = "--b\n\nA café plan.\n--b\nContent-Disposition: attachment; filename=plot-map.png\nContent-Type: image/png\n\nx\n--b--";
    let mbox = [
        message(
            1,
            "Ann Roe <ann@example.org>",
            "A",
            "To: Cy <cy@example.org>\n",
            "Copper tape stops slugs.",
        ),
        message(
            2,
            "Joanna Li <jo@example.org>",
            "B",
            "Cc: cy@example.org\nIn-Reply-To: <1@example.org>\n",
            "Tape of copper stopped one slug.",
        ),
        message(9000, "Bo <bo@example.org>", "C", attached, parts),
    ];
    home.write("veg.mbox", mbox.concat());
    for (query, expected) in [
        ("slug", "AB"),
        ("\"slug\"", "B"),
        ("STOPPING copper", "AB"),
        ("\"copper tape\"", "A"),
        ("copper -\"copper tape\"", "B"),
        ("-copper", "C"),
        ("(plan OR stops) NOT from:ann", "BC"),
        ("cop*", "AB"),
        ("copper-ta*", "A"),
        ("cafe", "C"),
        ("from:ann", "A"),
        ("from:\"joanna li\"", "B"),
        ("from:jo*", "B"),
        ("to:cy@example.org", "AB"),
        ("subject:b", "B"),
        ("source:veg", "ABC"),
        ("thread:2@example.org", "AB"),
        ("id:<1@example.org>", "A"),
        ("has:attachment", "C"),
        ("filename:png", "C"),
        ("organization:allotment", "C"),
        ("date:2020", "C"),
        ("date:2019-03..2019", "AB"),
        ("*", "ABC"),
    ] {
        assert_eq!(home.titles("veg.mbox", query).concat(), expected, "{query}");
    }
}

#[test]
fn a_bad_query_is_underlined() {
    let home = Home::new();
    assert!(
        home.error(&["search", DEMO, "bees form:ann"])
            .ends_with("\n  bees form:ann\n       ^^^^\n")
    );
}

#[test]
fn queries_are_analysed_like_the_documents_of_each_language() {
    let home = Home::new();
    let texts = [
        ("de", "Die alten Häuser und die Gärten sind nicht mehr zu verkaufen"),
        ("en", "The houses and the gardens are not for sale any more"),
        ("ru", "Мы и они не были в этих старых домах"),
        ("zh", "我们的数据库今天升级了"),
        ("ja", "新しいデータベースを東京で使います"),
        ("ko", "토마토 씨앗을 심었습니다"),
        ("ka", "ძველი სახლი იყიდება"),
    ];
    home.write(
        "a.jsonl",
        texts
            .map(|(title, text)| format!("{{\"title\": \"{title}\", \"text\": \"{text}\"}}\n"))
            .concat(),
    );
    for (query, expected) in [
        ("haus", "de"),
        ("house", "en"),
        ("дом", "ru"),
        ("数据库", "zh"),
        ("库数", ""),
        ("東京", "ja"),
        ("データベース", "ja"),
        ("씨앗", "ko"),
        ("სახლი", "ka"),
    ] {
        assert_eq!(home.titles("a.jsonl", query).concat(), expected, "{query}");
    }
    assert_eq!(
        home.lines(&["similar", "a.jsonl", "--text", "Häusern", "--json"])[0]["title"],
        "de"
    );
}

#[test]
fn footers_do_not_flood_a_search() {
    let home = Home::new();
    let footer = "\n_______________\nPlease read the posting guide before you write";
    let mail = |number: usize, text: String| {
        message(
            number,
            &format!("p{number}@example.org"),
            &format!("matter {number}"),
            "",
            &(text + footer),
        )
    };
    let mut mbox: String =
        (0..40).map(|number| mail(number, words(TOPICS[0], 9, number))).collect();
    mbox += &mail(40, "Is there a guide to pruning?".into());
    home.write("a.mbox", mbox);
    assert_eq!(home.titles("a.mbox", "guide"), ["matter 40"]);
    assert_eq!(home.titles("a.mbox", "footer:guide").len(), 41);
    assert!(
        strings(&home.documents("a.mbox"), "text")
            .iter()
            .all(|text| text.contains("posting guide"))
    );
}

#[test]
fn a_near_copy_ranks_first_and_hits_are_explained() {
    let home = Home::new();
    let original = "Which rosin suits a cello in a damp harbour town?";
    let extra = [(500, original), (501, "Which rosin suits a cello in a damp town?")];
    home.write(
        "a.mbox",
        archive(0..200)
            + &extra
                .map(|(number, text)| {
                    message(number, "x@example.org", &format!("{number}"), "", text)
                })
                .concat(),
    );
    let hits = home.lines(&["similar", "a.mbox", "--id", "500@example.org", "--json"]);
    assert_eq!(hits[0]["title"], "501");
    assert!(hits[0]["shared"].as_array().unwrap().contains(&"damp".into()));
    assert!(!strings(&hits, "title").contains(&"500".to_owned()));
    for via in ["vector", "clusters"] {
        assert_eq!(
            home.lines(&["similar", "a.mbox", "--text", original, "--via", via, "--json"])[0]["title"],
            "500"
        );
    }
}

#[test]
fn exported_vectors_have_length_one() {
    for document in Home::new().lines(&["export", DEMO, "--vectors"]) {
        let vector: HashMap<String, f64> =
            serde_json::from_value(document["vector"].clone()).unwrap();
        assert!((vector.values().map(|weight| weight * weight).sum::<f64>() - 1.0).abs() < 1e-4);
    }
}

#[test]
fn a_search_by_clusters_needs_not_every_word_but_keeps_its_filters() {
    let home = Home::new();
    home.write("a.mbox", archive(0..200));
    let search =
        |query| home.lines(&["search", "a.mbox", query, "--via", "clusters", "--json"]).len();
    assert!(home.titles("a.mbox", "nebula zeppelin").is_empty());
    assert_eq!((search("nebula zeppelin"), search("nebula date:1999")), (20, 0));
}

#[test]
fn an_attribute_is_not_mixed_up_with_an_element_of_its_name() {
    let home = Home::new();
    let item = |title: &str, inner: &str| {
        format!(
            "<item topics=\"yes\"><title>{title}</title>{inner}<body>Prices rose.</body></item>"
        )
    };
    home.write(
        "a.xml",
        format!(
            "<items>{}{}</items>",
            item("A", "<topics>tin</topics>"),
            item("B", "<topics>yes</topics>")
        ),
    );
    assert_eq!(home.titles("a.xml", "topics:yes"), ["B"]);
    assert_eq!(home.titles("a.xml", "field.@topics:yes"), ["A", "B"]);
}
