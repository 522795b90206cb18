//! What surrounds the content of company mail stays searchable, and makes no terms.

use crate::support::{Home, TOPICS, list, message, words};

/// The words of the labels and terms of a source's panes, in lower case.
fn shown_words(home: &Home, source: &str) -> Vec<String> {
    let scatter = home.json(&["scatter", source, "-k", "4"]);
    let terms = list(&scatter, "clusters").iter().flat_map(|pane| list(pane, "terms"));
    let words = terms.flat_map(|term| term.as_str().unwrap().split(' '));
    words.map(str::to_lowercase).collect()
}

/// Mail on each topic in turn, in which `dress` wraps the text. Each topic has its own people, so
/// that their names would make good labels.
fn company_mail(dress: impl Fn(&str, &str) -> String) -> Home {
    let people = ["Imelda Quist", "Ottokar Venn", "Perpetua Zahl", "Lysander Wick"];
    let one = |number: usize| {
        let (topic, person) = (TOPICS[number % 4], people[number % 4]);
        let body = dress(person, &words(topic, 14, number));
        message(number, "ann.roe@example.org", &format!("FW: {number}"), "", &body)
    };
    let home = Home::new();
    home.write("a.mbox", (0..40).map(one).collect::<String>());
    home
}

fn assert_only_topics_show(home: &Home) {
    let shown = shown_words(home, "a.mbox");
    let is_topical = |word: &&String| TOPICS.iter().any(|topic| topic.contains(word.as_str()));
    let others: Vec<&String> = shown.iter().filter(|word| !is_topical(word)).collect();
    assert!(others.is_empty(), "{others:?}");
    for topic in TOPICS {
        assert!(shown.iter().any(|word| topic.contains(word.as_str())), "{topic}");
    }
    assert_eq!(home.titles("a.mbox", "\"Imelda Quist\"").len(), 10);
}

#[test]
fn a_notes_forward_is_clustered_by_what_it_forwards() {
    assert_only_topics_show(&company_mail(|person, text| {
        format!(
            "---------------------- Forwarded by Ann Roe/HOU/Acme on 07/06/2001 \n\
            07:23 AM ---------------------------\n\n\n{person}@ACME\n07/05/2001 07:25 PM\n\
            To: Ann Roe/HOU/Acme@Acme, Bo \nLund/Corp/Acme@Acme\ncc:  \n\nSubject: Look\n\n\
            {text}, says {person}."
        )
    }));
}

#[test]
fn the_names_in_an_outlook_header_are_no_terms_in_any_language() {
    assert_only_topics_show(&company_mail(|person, text| {
        format!(
            "Bitte.\n\n  -----Ursprüngliche Nachricht-----\n  Von: {person} [mailto:p@example.org]\n  \
            Gesendet: Montag, 4. März 2019 10:00\n  An: Roe, Ann; Lund,\n  Bo\n  Betreff: Schau\n\n\
            {text}, {person}"
        )
    }));
}

#[test]
fn a_byline_is_no_term() {
    assert_only_topics_show(&company_mail(|person, text| {
        format!("By {person}, Staff Writer\n\n{text}")
    }));
}

#[test]
fn a_stamp_of_secrecy_is_no_topic() {
    let home = Home::new();
    let one = |number: usize| {
        let text = words(TOPICS[number % 4], 14, number);
        let stamp =
            if number.is_multiple_of(4) { "Confidential attorney work product: " } else { "" };
        message(number, "ann@example.org", &format!("{stamp}{number}"), "", &text)
    };
    home.write("a.mbox", (0..40).map(one).collect::<String>());
    let shown = shown_words(&home, "a.mbox");
    assert!(!shown.iter().any(|word| word == "confidential" || word == "attorney"), "{shown:?}");
    assert_eq!(home.titles("a.mbox", "confidential").len(), 10);
}
