//! Repeats in a list.

use crate::pty::{ENTER, Session};
use crate::support::{Home, TOPICS, archive, message, words};

/// Lists twelve copies of an offer, which are the newest, and twenty other messages.
fn list(home: &Home) -> Session {
    let offer = |number: usize| {
        let from = format!("Seller <s{number}@example.org>");
        message(number, &from, &format!("Offer {number}"), "", &words(TOPICS[0], 60, 1))
    };
    home.write("a.mbox", archive(0..20) + &(100..112).map(offer).collect::<String>());
    let mut session = home.start("exec buckshot a.mbox -k 1", 80, 40);
    session.expect("[1]");
    session.send("*do").expect("newest first");
    session
}

#[test]
fn repeats_fold_into_one_row_that_unfolds() {
    let home = Home::new();
    let mut session = list(&home);
    let screen = session.expect("×12 ▸ Offer 100");
    assert!(screen.contains("32 documents (11 repeats)"), "{screen}");
    assert!(!screen.contains("Offer 111"), "{screen}");
    session.send("z").expect("└ Offer 111");
    session.send("jx").expect("×11 ▾ Offer 100");
    session.send("z").expect("×11 ▸ Offer 100");
}

#[test]
fn a_key_on_the_folded_row_takes_every_copy() {
    let home = Home::new();
    let mut session = list(&home);
    session.send(&format!("#junk{ENTER}")).expect("12 documents");
    session.send("x").expect("20 documents, newest first");
    assert_eq!(home.titles("a.mbox", "tag:junk").len(), 12);
}
