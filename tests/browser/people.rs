//! The screens of people, of pairs and of comparisons.

use crate::pty::{CLUB, ENTER};
use crate::support::Home;

#[test]
fn a_person_and_a_pair_are_steps_that_undo_and_print() {
    let home = Home::with_club();
    let mut session = home.start(&format!("NO_COLOR=1 exec {CLUB}"), 80, 24);
    session.expect("[1]");
    let screen = session.send("O").expect("5 people");
    assert!(screen.contains("2020-2021") && screen.contains("@example.org"), "{screen}");
    session.send("/marsh\r").expect("1 with “marsh”");
    session.send(ENTER).expect("person=\"Cy Marsh");
    session.send("Y").expect("The command line for this set");
    assert!(home.clipboard(&session).contains("--filter 'person=Cy Marsh <cy@example.org>'"));

    session.send("qu").expect("1 with “marsh”");
    session.send("i").expect("exchange messages with Cy Marsh");
    session.send("d").expect("between Cy Marsh and");
    session.send("Y").expect("--between");
    let printed = home.output(&home.clipboard(&session));
    assert!(printed.contains("between Cy Marsh and"), "{printed}");
}

#[test]
fn two_periods_are_compared_and_a_cell_is_a_step() {
    let home = Home::with_club();
    let mut session = home.start(&format!("NO_COLOR=1 exec {CLUB}"), 80, 24);
    session.expect("[1]");
    session.send("V").expect("Compare two");
    session.send("1").expect("first period");
    let screen = session.send("2020\r2021\r").expect("More in 2021");
    assert!(screen.contains("2020 against 2021") && screen.contains("all documents"), "{screen}");
    session.send("jld").expect("date:2020");
    session.send("Y").expect("The command line for this set");
    let command = home.clipboard(&session);
    assert!(command.contains("--gather") && command.ends_with("--query date:2020"), "{command}");
    session.send("qu").expect("More in 2021");
}

#[test]
fn a_set_without_authors_or_dates_says_so() {
    let home = Home::new();
    home.write("a.csv", "text\nslugs eat hostas\nsnails eat lettuce\n");
    let mut session = home.browse("buckshot a.csv");
    session.send("O").expect("No document in this set has an author.");
    session.send("V1").expect("No document in this set has a date.");
    session.send("V3").expect("No document in this set has a tag.");
}
