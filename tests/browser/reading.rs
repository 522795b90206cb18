//! Lists and the reader, on a series of patches and its review.

use vt100::Color;

use crate::pty::{ENTER, Session};
use crate::support::Home;

const PATCH: &str =
    "- tidy up\n\n--- a/pump.c\n+++ b/pump.c\n@@ -1 +1 @@\n-slow();\n+fast();\n-- \nAda";
const ATTACHED: &str = "--cut\n\nSee the log.\n--cut\nContent-Type: application/octet-stream\n\
    Content-Disposition: attachment; filename=pump.bin\n\n1234\n--cut--";

fn message(day: usize, parent: Option<usize>, subject: &str, headers: &str, body: &str) -> String {
    let parent = parent.map_or(String::new(), |day| format!("In-Reply-To: <{day}@example.org>\n"));
    format!(
        "From a@example.org Mon Jan  6 10:00:00 2020\nFrom: Writer{day} <w{day}@example.org>\n\
         Message-ID: <{day}@example.org>\n{parent}Subject: {subject}\n{headers}\
         Date: {day} Mar 2020 10:00:00 +0000\n\n{body}\n\n"
    )
}

/// Lists an archive whose newest thread has, by date: a cover letter, two patches, and a reply to each.
fn list(home: &Home, columns: u16, rows: u16) -> Session {
    let people: Vec<String> =
        (1..=40).map(|number| format!("member{number}@example.org")).collect();
    let recipients = format!("To: {0}\nCc: {0}\n", people.join(", "));
    let letter: String = (1..=30).map(|number| format!("Pump note {number}.\n")).collect();
    let review = format!("> > {}\n\nFine.", "the pump is slow ".repeat(8));
    let multipart = "Content-Type: multipart/mixed; boundary=cut\n";
    let mbox = [
        message(1, None, "[dev] Valves", "", "Pump valves."),
        message(2, None, "[dev] Hoses", "", "Pump hoses."),
        message(3, Some(2), "[dev] Clamps", "", "Pump clamps."),
        message(11, None, "[dev] [PATCH v5 0/2] Pump", &recipients, &letter),
        message(12, Some(11), "[dev] [PATCH v5 1/2] Pump", "", PATCH),
        message(13, Some(11), "[dev] [PATCH v5 2/2] Pump", "", "The second part."),
        message(14, Some(12), "AW: [dev] Re[2]: [PATCH v5 1/2] Pump", "", &review),
        message(15, Some(13), "[dev] [PATCH v5 2/2] Pump leaks", multipart, ATTACHED),
        message(16, Some(11), "[dev] [PATCH v5 0/2] Pump", "", "Thanks."),
    ];
    home.write("dev.mbox", mbox.concat());
    let mut session = home.start("exec buckshot dev.mbox -k 1", columns, rows);
    session.expect("[1]");
    session.send("*do").expect("newest first");
    session
}

fn row_with<'a>(screen: &'a str, text: &str) -> &'a str {
    screen
        .lines()
        .find(|row| row.contains(text))
        .unwrap_or_else(|| panic!("no {text} in\n{screen}"))
}

#[test]
fn rows_tell_messages_apart_and_follow_the_tree() {
    let home = Home::new();
    let mut session = list(&home, 80, 40);
    assert!(row_with(&session.expect("6 ▸"), "6 ▸").contains("1 file"));
    let screen = session.send("z").expect("6 ▾");
    let expected = [
        ("Writer11", "▾ [PATCH v5 0/2] Pump"),
        ("Writer12", "├ [PATCH v5 1/2] Pump"),
        ("Writer14", "├ Re: [PATCH v5 1/2] Pump"),
        ("Writer13", "├ [PATCH v5 2/2] Pump"),
        ("Writer15", "├ [PATCH v5 2/2] Pump leaks"),
        ("Writer16", "└ Re: [PATCH v5 0/2] Pump"),
    ];
    for (row, (author, subject)) in
        screen.lines().skip_while(|row| !row.contains('▾')).zip(expected)
    {
        assert!(row.contains(author) && row.contains(subject), "{screen}");
        assert_eq!(row.contains("1 file"), author == "Writer15", "{screen}");
    }
    assert!(row_with(&session.send("Gkzg").expect("Clamps"), "Writer3").contains("└ Re: Clamps"));
    for (number, (author, _)) in expected.into_iter().enumerate() {
        session.send(if number == 0 { ENTER } else { "J" }).expect(&format!("From:   {author}"));
    }
}

#[test]
fn the_outline_has_subjects_where_they_change() {
    let home = Home::new();
    let screen = list(&home, 160, 40).send(ENTER).expect("Thread: 1 of 6");
    assert!(row_with(&screen, "└ Writer12").contains("[PATCH v5 1/2] Pump"));
    assert!(row_with(&screen, "└ Writer15").contains("Pump leaks"));
    assert!(!row_with(&screen, "└ Writer14").contains("PATCH"));
}

#[test]
fn most_of_a_small_reader_is_the_message() {
    let home = Home::new();
    let mut session = list(&home, 80, 24);
    let screen = session.send(ENTER).expect("Thread: 1 of 6");
    assert!(screen.matches("Pump note").count() > 24 / 2, "{screen}");
    assert!(row_with(&screen, "Cc:").contains("H shows all"));
    session.send("p").expect("└ Writer12");
    session.send("pH").expect("member40@");
}

#[test]
fn diffs_have_colour_and_wrapped_quotes_keep_their_marks() {
    let home = Home::new();
    let mut session = list(&home, 80, 24);
    let screen = session.send("\rJ").expect("+fast();");
    let colour = |text: &str| {
        let row = screen.lines().position(|row| row.contains(text)).unwrap();
        session.look(|output| output.parser.screen().cell(row as u16, 1).unwrap().fgcolor())
    };
    let colours = ["- tidy", "-slow", "+fast", "│-- "].map(colour);
    assert_eq!(colours, [Color::Default, Color::Idx(1), Color::Idx(2), Color::Default]);

    let screen = session.send("J").expect("Fine.");
    let quoted: Vec<&str> = screen.lines().filter(|row| row.contains("is slow")).collect();
    assert!(quoted.len() == 2 && quoted.iter().all(|row| row.starts_with("│> > ")), "{screen}");
}

#[test]
fn the_reader_says_what_could_not_be_read() {
    let home = Home::with_club();
    home.write(
        "note.eml",
        "From: a@example.org\nSubject: Plans\n\nThe shed plans.\n\
         -----BEGIN PGP MESSAGE-----\n\nhQEMA0x9\n-----END PGP MESSAGE-----\n",
    );
    let mut session = home.browse("buckshot note.eml");
    let screen = session.send("d\r").expect("Not-Read:");
    assert!(screen.contains("encrypted text"), "{screen}");
}
