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

#[test]
fn an_address_is_not_taken_for_the_id_of_a_parent() {
    let reply = |number, subject, parent: &str| {
        message(number, BO, subject, &format!("To: veg@example.org\nIn-Reply-To: {parent}\n"), "!")
    };
    let prose = "Message from Ann Roe <ann@example.org> of \"Fri, 1 Mar 2019 01:00:00 +0000.\"";
    let found = reply(2, "Copper", &format!("{prose} <1@example.org>"));
    assert_eq!(thread_count(&[message(1, ANN, "Slugs", "", "?"), found]), 1);
    for parent in [prose, "<veg@example.org>"] {
        assert_eq!(thread_count(&[reply(1, "Slugs", parent), reply(2, "Comets", parent)]), 2);
    }
    // Nothing shows that this is no id, but the replies are far apart and on different subjects.
    assert_eq!(thread_count(&[reply(1, "Slugs", "<null>"), reply(900, "Comets", "<null>")]), 2);
}

#[test]
fn a_ticket_number_is_part_of_a_subject_but_a_lists_count_is_not() {
    let threads = |first, second| {
        thread_count(&[message(1, ANN, first, "", "?"), message(2, BO, second, "", "!")])
    };
    assert_eq!(threads("[PROJ-101] The build has failed", "[PROJ-202] The build has failed"), 2);
    assert_eq!(threads("[dev] [Bug 7] It crashes", "Re: [dev] [Bug 8] It crashes"), 2);
    assert_eq!(threads("[Bug 7] It crashes", "Re[2]: [dev] [Bug 7] Re: [Bug 7] It crashes"), 1);
    assert_eq!(threads("[veg:1201] Slug trouble", "[veg:1202] Re: Slug trouble"), 1);
}

#[test]
fn the_placeholder_for_a_subject_joins_nothing() {
    for subject in ["(no subject)", "[veg] (kein Betreff)", "<sans objet>", "(無題)", "No Subject"]
    {
        let reply = message(2, BO, &format!("Re: {subject}"), "", "!");
        assert_eq!(thread_count(&[message(1, ANN, subject, "", "?"), reply]), 2, "{subject}");
    }
}

#[test]
fn gmail_and_outlook_conversations_are_threads() {
    let threads = |headers: [&str; 3]| {
        let one = |number: usize| {
            message(number, ANN, &format!("Note {number}"), &format!("{}\n", headers[number]), "!")
        };
        thread_count(&[one(0), one(1), one(2)])
    };
    assert_eq!(threads(["X-GM-THRID: 1690001", "X-GM-THRID: 1690001", "X-GM-THRID: 1690002"]), 2);
    let outlook = [
        "Thread-Index: AdTQAAABAgMEBQYHCAkKCwwNDg8QEQ==",
        "Thread-Index: AdTQAAABAgMEBQYHCAkKCwwNDg8QEQAAAbyw",
        "Thread-Index: AdTQAAABAgMEBQYHCAkKCwwNDg9REQ==",
    ];
    assert_eq!(threads(outlook), 2);
}

#[test]
fn copies_under_different_message_ids_are_one_document_that_answers_to_each_id() {
    let copy = |id: &str, to: &str| {
        message(1, ANN, "Slugs", &format!("To: {to}\n"), "Try copper.").replace("<1@", id)
    };
    let only_id = |home: &Home| strings(&home.documents("in"), "id").concat();
    let (home, other) = (Home::new(), Home::new());
    home.write("in/sent.mbox", copy("<sent@", BO));
    other.write("in/all.mbox", copy("<all@", BO));
    let (sent_id, all_id) = (only_id(&home), only_id(&other));
    assert_ne!(sent_id, all_id);

    // Whichever came first keeps its id.
    home.write("in/all.mbox", copy("<all@", BO));
    other.write("in/sent.mbox", copy("<sent@", BO));
    assert_eq!((only_id(&home), only_id(&other)), (sent_id.clone(), all_id.clone()));
    for id in [&sent_id, &all_id, "sent@example.org", "all@example.org"] {
        assert_eq!(home.titles("in", &format!("id:{id}")), ["Slugs"]);
        assert_eq!(other.titles("in", &format!("id:{id}")), ["Slugs"]);
    }
    std::fs::remove_file(home.path("in/sent.mbox")).unwrap();
    assert_eq!(only_id(&home), sent_id);

    let reply = |number, id| {
        message(number, BO, "Copper", &format!("In-Reply-To: <{id}@example.org>\n"), "!")
    };
    let both = [copy("<sent@", BO), copy("<all@", BO), reply(2, "sent"), reply(3, "all")];
    assert_eq!(thread_count(&both), 1);
    assert_eq!(thread_count(&[copy("<sent@", BO), copy("<all@", "cy@example.org")]), 2);
}

#[test]
fn a_thread_number_holds_within_its_table_and_a_long_id_across_files() {
    let home = Home::new();
    for name in ["slugs", "comets"] {
        let rows = format!("7,{name} one\n7,{name} two\n1551398400.0001,{name} three\n");
        home.write(&format!("in/{name}.csv"), format!("thread,text\n{rows}"));
    }
    let mut threads = strings(&home.documents("in"), "thread");
    threads.sort();
    threads.dedup();
    assert_eq!(threads.len(), 3, "{threads:?}");
    for thread in threads {
        assert_eq!(home.titles("in", &format!("thread:\"{thread}\"")).len(), 2, "{thread}");
    }
    assert_eq!(home.titles("in", "thread:7").len(), 4);
}

#[test]
fn fields_that_recur_in_a_long_mailbox_stay_with_their_messages() {
    let mailer = |number: usize| format!("Mailer {}", number % 7);
    let ticket = |number: usize| format!("T{}", number / 2);
    let numbered = |number: usize| {
        let headers = format!("X-Mailer: {}\nX-Ticket: {}\n", mailer(number), ticket(number));
        // Long texts fill many blocks of the store, and fields are shared between blocks.
        let body = format!("Message {number}.\n{}", "-\n".repeat(4000));
        message(number, "Ann <ann@garden.example>", &number.to_string(), &headers, &body)
    };
    let home = Home::new();
    for count in [60, 64] {
        home.write("list.mbox", (0..count).map(numbered).collect::<String>());
        let documents = home.documents("list.mbox");
        assert_eq!(documents.len(), count);
        for document in documents {
            let number = document["title"].as_str().unwrap().parse().unwrap();
            assert_eq!(document["fields"]["x-mailer"], mailer(number));
            assert_eq!(document["fields"]["x-ticket"], ticket(number));
        }
    }
}
