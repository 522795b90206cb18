//! Merging the copies of a message, and threading.

use crate::support::{Home, message, strings};

const ANN: &str = "Ann Roe <ann@example.org>";
const BO: &str = "Bo Lund <bo@example.org>";

fn thread_count(mbox: &[String]) -> usize {
    let home = Home::new();
    home.write("a.mbox", mbox.concat());
    strings(&home.documents("a.mbox"), "thread")
        .into_iter()
        .collect::<std::collections::HashSet<_>>()
        .len()
}

#[test]
fn copies_that_differ_by_tag_or_footer_are_one_document_of_both_lists() {
    let home = Home::new();
    home.write("in/veg.mbox", message(1, ANN, "[veg] Slugs", "", "Try copper.\n_______\nveg list"));
    home.write(
        "in/lawn.mbox",
        message(1, ANN, "[lawn] Slugs", "", "Try copper.\n\nTo unsubscribe, write to us."),
    );
    home.write("in/pests.mbox", message(1, ANN, "[lawn] Slugs", "", "Try beer."));
    let report = home.json(&["index", "in"]);
    assert_eq!((&report["documents"], &report["duplicates"]), (&2.into(), &1.into()));
    assert_eq!(home.titles("in", "copper source:veg source:lawn").len(), 1);

    let id = strings(&home.lines(&["search", "in", "copper", "--json"]), "id");
    std::fs::remove_file(home.path("in/veg.mbox")).unwrap();
    assert_eq!(strings(&home.lines(&["search", "in", "copper", "--json"]), "id"), id);
    assert!(home.titles("in", "source:veg").is_empty());
}

#[test]
fn replies_are_threaded_by_references_even_to_a_missing_message() {
    let mbox = [
        message(1, ANN, "Slugs", "", "?"),
        message(2, BO, "Another matter", "In-Reply-To: <1@example.org>\n", "!"),
        message(3, BO, "Comets", "References: <gone@example.org>\n", "!"),
        message(4, ANN, "Tails", "References: <gone@example.org> <lost@example.org>\n", "!"),
    ];
    assert_eq!(thread_count(&mbox), 2);
}

#[test]
fn a_reply_without_references_follows_its_subject() {
    assert_eq!(
        thread_count(&[
            message(1, ANN, "[veg] Slugs", "", "?"),
            message(2, BO, "Re: [veg] slugs", "", "!")
        ]),
        1
    );
    assert_eq!(
        thread_count(&[
            message(1, ANN, "Slug trouble", "", "?"),
            message(9000, BO, "Re: Slug trouble", "", "!")
        ]),
        2
    );
}

#[test]
fn unrelated_messages_titled_help_stay_apart() {
    let mbox = [
        message(1, ANN, "help", "", "My tomatoes wilt."),
        message(2, BO, "Help", "", "My mirror is foggy."),
        message(3, BO, "Re: help", "In-Reply-To: <1@example.org>\n", "Water them."),
        message(4, ANN, "Re: help", "In-Reply-To: <gone@example.org>\n", "Use rosin."),
        message(5, ANN, "help", "", "My boat leaks."),
    ];
    assert_eq!(thread_count(&mbox), 4);
}
