//! Telling the mail of programs from that of people.

use crate::support::{Home, TOPICS, archive, message, words};

const ANN: &str = "Ann Roe <ann@example.org>";
const BO: &str = "Bo Lund <bo@example.org>";

/// How many messages `is:robot` finds among some.
fn robot_count(mbox: impl IntoIterator<Item = String>) -> usize {
    let home = Home::new();
    home.write("a.mbox", mbox.into_iter().collect::<String>());
    home.titles("a.mbox", "is:robot").len()
}

fn prose(number: usize) -> String {
    words(TOPICS[number % TOPICS.len()], 9, number)
}

/// A commit notice, which goes out under the name of whoever committed.
fn commit(number: usize) -> String {
    let (from, user) = [(ANN, "ann"), (BO, "bo")][number % 2];
    let body = format!("Author: {user}\nNew Revision: {number}\n\nLog:\n{}", prose(number));
    message(number, from, &format!("r{number} - {}", words(TOPICS[0], 2, number)), "", &body)
}

#[test]
fn commit_notices_are_robots_but_their_senders_talk_is_not() {
    let home = Home::new();
    let answer = "> Author: ann\n> New Revision: 100\n\nThis breaks the build.";
    let reply = message(120, BO, "Re: r100", "In-Reply-To: <100@example.org>\n", answer);
    home.write("a.mbox", archive(0..40) + &(100..112).map(commit).collect::<String>() + &reply);
    let titles = home.titles("a.mbox", "is:robot");
    assert_eq!(titles.len(), 12);
    assert!(titles.iter().all(|title| title.starts_with("r1")), "{titles:?}");
    assert_eq!(home.titles("a.mbox", "NOT is:robot").len(), 41);
}

#[test]
fn a_robot_that_starts_later_is_found_by_an_update_with_its_earlier_mail() {
    let home = Home::new();
    home.write("in/a.mbox", archive(0..300) + &commit(1000) + &commit(1001));
    assert!(home.titles("in", "is:robot").is_empty());
    home.write("in/b.mbox", (1002..1008).map(commit).collect::<String>());
    assert_eq!(home.json(&["index", "in"])["added"], 6);
    assert_eq!(home.titles("in", "is:robot").len(), 8);
}

#[test]
fn a_report_is_known_by_its_title_whatever_its_text() {
    let report =
        |day| message(24 * day, "root@example.org", &format!("Backup {day}"), "", &prose(day));
    assert_eq!(robot_count((0..10).map(report)), 10);
}

#[test]
fn standard_headers_mark_a_single_message() {
    for (headers, expected) in [
        ("Auto-Submitted: auto-replied\n", 1),
        ("Auto-Submitted: no\n", 0),
        ("Return-Path: <>\n", 1),
        ("Return-Path: <ann@example.org>\n", 0),
        ("Content-Type: multipart/report; report-type=delivery-status\n", 1),
        ("List-Unsubscribe: <mailto:off@example.org>\n", 1),
        ("List-Unsubscribe: <mailto:off@example.org>\nList-Post: <mailto:veg@example.org>\n", 0),
    ] {
        assert_eq!(
            robot_count([message(1, ANN, "Away", headers, "Until May.")]),
            expected,
            "{headers}"
        );
    }
}

#[test]
fn a_bounce_is_a_robot_though_it_quotes() {
    let text = format!("No such user.\n\nReceived: from example.org\nFrom: {ANN}\n\nSlugs?");
    assert_eq!(robot_count([message(1, "MAILER-DAEMON@example.org", "Failure", "", &text)]), 1);
    assert_eq!(robot_count([message(1, BO, "Failure", "", &text)]), 0);
}

#[test]
fn a_digest_is_a_robot_but_a_chain_of_forwards_is_not() {
    let parts = |title: &str| -> String {
        let part = |number| {
            let subject = words(TOPICS[number], 3, number);
            format!(
                "{title}\nFrom: {BO}\nDate: 5 March 2019\nSubject: {subject}\n\n{}\n\n",
                prose(number)
            )
        };
        (0..3).map(part).collect()
    };
    assert_eq!(robot_count([message(1, ANN, "Today", "", &parts("----------\n"))]), 1);
    assert_eq!(robot_count([message(1, ANN, "Today", "", &parts("--- Forwarded message ---"))]), 0);
}

#[test]
fn signatures_footers_and_banners_make_no_robot_of_a_person() {
    let foot = "\n\nAnn Roe\nHead Gardener, Garden Club\nTel: 555 0100\nFax: 555 0101\n\n\
        ______\nveg mailing list\nTo leave, write to off@example.org";
    let signed = |number| message(number, ANN, &prose(number), "", &(prose(number + 50) + foot));
    assert_eq!(robot_count((0..30).map(signed)), 0);

    let banner = "CAUTION: This mail comes from outside.\nDo not open what you did not expect.\n\n";
    let talk = |number: usize| {
        let question =
            message(number, ANN, &prose(number), "", &format!("{banner}{}", prose(number)));
        let parent = format!("In-Reply-To: <{number}@example.org>\n");
        question
            + &message(number + 100, BO, "Re:", &parent, &format!("{banner}{}", prose(number + 1)))
    };
    assert_eq!(robot_count((0..15).map(talk)), 0);
}

#[test]
fn records_are_never_robots_and_an_unknown_state_is_refused() {
    let home = Home::new();
    let record = |n| {
        format!(
            "{{\"author\": \"Desk\", \"title\": \"Prices {n}\", \"text\": \"Shr {n} cts\\nNet {n} mln\"}}\n"
        )
    };
    home.write("news.jsonl", (0..20).map(record).collect::<String>());
    assert!(home.titles("news.jsonl", "is:robot").is_empty());
    assert!(home.error(&["search", "news.jsonl", "is:android"]).contains("not one of: robot"));
}

#[test]
fn announcing_each_release_in_the_same_words_makes_no_robot() {
    let text = "I have uploaded a new version.\nIt is at the usual place.";
    let every = |days: usize| {
        (0..10).map(move |n| message(24 * days * n, ANN, &format!("Version {n} is out"), "", text))
    };
    assert_eq!(robot_count(every(60)), 0);
    assert_eq!(robot_count(every(1)), 10);
}

#[test]
fn a_list_without_an_address_for_posts_is_no_newsletter_if_people_talk_on_it() {
    let list = "List-Unsubscribe: <mailto:off@lists.example.org>\n";
    let mbox = [
        message(1, ANN, "Slugs", list, "They ate it all."),
        message(2, BO, "Re: Slugs", list, "Try copper."),
        message(3, ANN, "Comets", list, "Is there one tonight?"),
    ];
    assert_eq!(robot_count(mbox), 0);
}
