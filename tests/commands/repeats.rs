//! Finding copies and near-copies, and counting them once.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{Home, TOPICS, archive, list, message, strings, words};

const ANN: &str = "Ann Roe <ann@example.org>";
const BO: &str = "Bo Lund <bo@example.org>";
const ADVERT: &str = "casino jackpot bonus roulette winner poker chips lucky spin prize";

/// A text of ten words to the line.
fn prose(vocabulary: &str, lines: usize, seed: usize) -> String {
    let line = |number| words(vocabulary, 10, 1000 * seed + number);
    (0..lines).map(line).collect::<Vec<_>>().join("\n")
}

fn letter() -> String {
    prose(&TOPICS.join(" "), 12, 1)
}

/// The titles of the repeats among some messages.
fn repeats(mbox: &[String]) -> Vec<String> {
    let home = Home::new();
    home.write("a.mbox", mbox.concat());
    home.titles("a.mbox", "is:repeat")
}

/// One of a run that has a new sender, title, greeting, reference and link each time.
fn spam(number: usize) -> String {
    let body = format!(
        "Dear {},\n\nYour reference is {number}.\n{}\nhttps://example.org/?to={number}",
        ["Ann", "Bo", "Cy"][number % 3],
        prose(ADVERT, 25, 2),
    );
    let title = words(ADVERT, 3, number);
    message(number, &format!("Seller <s{number}@example.org>"), &title, "", &body)
}

#[test]
fn all_but_the_earliest_copy_are_repeats_and_name_it() {
    let home = Home::new();
    let copy = |number, from, title| message(number, from, title, "", &letter());
    let copies = [copy(52, BO, "Third"), copy(50, ANN, "First"), copy(51, ANN, "Second")];
    home.write("a.mbox", archive(0..20) + &copies.concat());
    assert_eq!(home.titles("a.mbox", "is:repeat"), ["Second", "Third"]);
    assert_eq!(home.titles("a.mbox", "NOT is:repeat").len(), 21);

    let first = &home.lines(&["search", "a.mbox", "title:first", "--json"])[0];
    assert!(first.get("repeats").is_none());
    for repeat in home.lines(&["search", "a.mbox", "is:repeat", "--json"]) {
        assert_eq!(repeat["repeats"], first["id"]);
    }
}

#[test]
fn a_resend_may_be_wrapped_signed_prefaced_or_corrected() {
    let footer = "\n\n________\nClub mailing list\nhttps://example.org/listinfo/club";
    for resend in [
        letter().replace('\n', " "),
        format!("Hello all,\n\n{}\n\n-- \nAnn Roe, head gardener", letter()),
        letter() + footer,
        format!("Sorry if you get this twice.\n\n{}", letter()),
        letter().replacen('\n', " typo\n", 1),
    ] {
        let first = message(1, ANN, "Plans", "", &letter());
        let second = message(2, ANN, "[club] Plans", "", &resend);
        assert_eq!(repeats(&[first, second]).len(), 1, "{resend}");
    }
}

#[test]
fn a_reply_is_no_repeat_of_what_it_quotes_nor_of_another_reply() {
    let quoted = format!("> {}", letter().replace('\n', "\n> "));
    let reply = |number, body: &str| {
        message(number, BO, "Re: Plans", "In-Reply-To: <1@example.org>\n", body)
    };
    let mbox = [
        message(1, ANN, "Plans", "", &letter()),
        reply(2, &quoted),
        reply(3, &format!("{quoted}\n\nI am all for this plan.")),
        reply(4, &format!("{quoted}\n\nI am all against this plan.")),
        message(6, BO, "Plans", "", &format!("Which shed?\n\n{quoted}")),
        reply(5, &format!("Agreed.\n\n{}", letter())),
    ];
    assert!(repeats(&mbox).is_empty());
}

#[test]
fn notices_from_one_template_are_no_repeats() {
    let notices = |title: &dyn Fn(usize) -> String, news: &dyn Fn(usize) -> String| {
        let notice = |number| {
            message(number, ANN, &title(number), "", &format!("{}\n{}", news(number), letter()))
        };
        repeats(&(0..4).map(notice).collect::<Vec<_>>()).len()
    };
    let fixed = |_| "Notice".to_owned();
    let topic = |number: usize| TOPICS[number].to_owned();
    let one_word = |number| words(TOPICS[number], 1, 0);
    assert_eq!(notices(&fixed, &|number| format!("Pay {} by day {number}.", 70 + number)), 0);
    assert_eq!(notices(&fixed, &topic), 0);
    assert_eq!(notices(&one_word, &one_word), 0);
}

#[test]
fn a_short_text_repeats_only_under_the_same_title_and_sender() {
    let text = "The meeting has moved to the shed.";
    let mbox = [
        message(1, ANN, "Seeds", "", text),
        message(2, ANN, "Tools", "", text),
        message(3, BO, "Tools", "", text),
        message(4, ANN, "Seeds", "", text),
        message(5, BO, "Hose", "", "Yes."),
        message(6, BO, "Hose", "", "Yes."),
    ];
    assert_eq!(repeats(&mbox), ["Seeds"]);
}

#[test]
fn one_covering_note_with_different_attachments_is_no_repeat() {
    let covering = |number, name| {
        let body = format!(
            "--cut\n\nHere is the file that you asked for.\n--cut\n\
             Content-Type: image/png; name={name}\n\n1234\n--cut--"
        );
        message(number, ANN, "File", "Content-Type: multipart/mixed; boundary=cut\n", &body)
    };
    assert!(repeats(&[covering(1, "shed.png"), covering(2, "pond.png")]).is_empty());
}

#[test]
fn a_story_sent_twice_is_a_repeat() {
    let home = Home::new();
    let story = |date, text| json!({"title": "Harbour opens", "date": date, "text": text});
    let stories = [story("2020-03-01", letter()), story("2020-03-02", letter() + " More follows.")];
    home.write("news.jsonl", format!("{}\n{}\n", stories[0], stories[1]));
    let found = home.lines(&["search", "news.jsonl", "is:repeat", "--json"]);
    assert_eq!(strings(&found, "date"), ["2020-03-02T00:00:00Z"]);
}

#[test]
fn an_update_finds_repeats_and_chooses_the_first_again() {
    let home = Home::new();
    home.write("in/a.mbox", archive(0..300));
    home.write("in/b.mbox", message(500, BO, "Later", "", &letter()));
    assert!(home.titles("in", "is:repeat").is_empty());
    home.write("in/c.mbox", message(400, ANN, "Earlier", "", &(letter() + " Enjoy.")));
    assert_eq!(home.json(&["index", "in"])["added"], 1);
    assert_eq!(home.titles("in", "is:repeat"), ["Later"]);
    home.write("in/c.mbox", archive(300..301));
    assert!(home.titles("in", "is:repeat").is_empty());
}

#[test]
fn a_run_of_spam_is_one_group_that_takes_no_pane_and_names_none() {
    let home = Home::new();
    home.write("a.mbox", archive(0..120) + &(1000..1400).map(spam).collect::<String>());
    let found = home.lines(&["search", "a.mbox", "is:repeat", "-n", "0", "--json"]);
    assert_eq!(found.len(), 399);
    assert_eq!(strings(&found, "repeats").into_iter().collect::<BTreeSet<_>>().len(), 1);

    let scatter = home.json(&["scatter", "a.mbox", "-k", "4"]);
    let is_spam = |text: &str| ADVERT.split(' ').any(|word| text.contains(word));
    let mut sizes = Vec::new();
    let mut spam_examples = 0;
    for cluster in list(&scatter, "clusters") {
        assert!(!is_spam(cluster["label"].as_str().unwrap()), "{cluster}");
        sizes.push(cluster["size"].as_u64().unwrap());
        let titles = strings(list(cluster, "examples"), "title");
        spam_examples += titles.iter().filter(|title| is_spam(title)).count();
    }
    assert_eq!(sizes, [430, 30, 30, 30]);
    assert!(spam_examples <= 1);
}

#[test]
fn a_repeat_that_was_answered_stays_in_the_pane_of_its_thread() {
    let home = Home::new();
    let advert = prose(ADVERT, 4, 3);
    let mut mbox = archive(0..120);
    for (topic, start) in [(TOPICS[0], 200), (TOPICS[1], 300)] {
        let title = format!("Offer {start}");
        mbox += &message(start, ANN, &title, "", &advert);
        let parent = format!("In-Reply-To: <{start}@example.org>\n");
        for number in start + 1..start + 9 {
            mbox +=
                &message(number, BO, &format!("Re: {title}"), &parent, &prose(topic, 3, number));
        }
    }
    home.write("a.mbox", mbox);
    assert_eq!(home.titles("a.mbox", "is:repeat"), ["Offer 300"]);
    let scatter = home.json(&["scatter", "a.mbox", "-k", "4"]);
    let sizes: Vec<_> = list(&scatter, "clusters").iter().map(|pane| &pane["size"]).collect();
    assert_eq!(sizes, [39, 39, 30, 30]);
}
