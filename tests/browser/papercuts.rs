//! Wording, and terminals and programs with habits of their own.

use crate::pty::{CLUB, ENTER};
use crate::support::Home;

#[test]
fn a_menu_shows_its_items_whole() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("c").expect("basket 24");
    let menu = session.send("12e").expect("24 documents (the basket)");
    assert!(menu.contains("44 documents (the marked panes)"), "{menu}");
}

#[test]
fn prompts_and_hints_say_what_their_keys_do() {
    let home = Home::with_club();
    let mut session = home.start(&format!("exec {CLUB}"), 80, 24);
    session.expect("[1]");
    let reader = session.send("d\r").expect("From: ");
    assert!(reader.contains("l down thread"), "{reader}");
    session.send("M").expect("searches the whole collection, not only this set");
}

#[test]
fn a_short_text_stays_in_sight_in_any_pager() {
    let home = Home::with_club();
    // It ends at once as `less -F` does, unless that option is turned off again.
    home.write("less", "#!/bin/sh\ncase \"$*\" in *-+F*) echo paging; read -r key;; esac\n");
    home.output("chmod +x less");
    for (pager, sign) in [("'./less -FRX'", "paging"), ("cat", "Press a key")] {
        let mut session = home.browse(&format!("LESS=FRX PAGER={pager} {CLUB}"));
        session.send("dP").expect(sign);
        session.send(ENTER).expect("most typical first");
    }
}

#[test]
fn flags_and_joined_emoji_are_sent_as_characters_of_a_known_width() {
    let home = Home::new();
    home.write("a.txt", "trip 🇩🇪 by 👨‍👩‍👧 with 👍🏽 and ❤️ or 1️⃣ in the end");
    let mut session = home.browse("buckshot a.txt");
    let screen = session.send("d\r").expect("Source:");
    assert!(screen.contains("trip DE by 👨 with 👍 and ❤  or 1  in"), "{screen}");
    let sent = session.look(|output| output.sent());
    assert!(!sent.contains(['🇩', '👩', '🏽', '\u{FE0F}']));
    session.send("y").expect("clipboard");
    assert!(home.clipboard(&session).contains("🇩🇪 by 👨‍👩‍👧"));
}

#[test]
fn a_long_copy_passes_through_gnu_screen_in_short_pieces() {
    let home = Home::new();
    let text = "a long text about compost ".repeat(200);
    home.write("a.txt", &text);
    let mut session = home.browse("STY=1.test TERM=screen buckshot a.txt");
    session.send("d\ry").expect("clipboard");
    let sent = session.look(|output| output.sent());
    let pieces = sent.split("\x1bP").skip(1).map(|rest| rest.split_once("\x1b\\").unwrap().0);
    let pieces: Vec<&str> = pieces.collect();
    assert!(pieces.iter().all(|piece| piece.len() < 256));
    let passed_on = pieces.concat();
    home.write("copy", passed_on.strip_prefix("\x1b]52;c;").unwrap().strip_suffix('\x07').unwrap());
    assert!(home.output("base64 -d <copy").contains(text.trim_end()));
}

#[test]
fn the_screen_is_drawn_again_after_a_copy_that_may_have_spilled() {
    let home = Home::with_club();
    let mut session = home.browse(&format!("TERM=screen {CLUB}"));
    session.send("y").expect("clipboard");
    let sent = session.look(|output| output.sent());
    assert!(sent.rsplit_once("\x1b]52;").unwrap().1.contains("\x1b[2J"));
}

#[test]
fn a_locale_without_utf_8_gets_ascii() {
    let home = Home::with_club();
    let locales = [
        ("LC_ALL=C", true),
        ("LANG=de_DE.ISO-8859-1", true),
        ("LANG=C LC_CTYPE=en_GB.utf8", false),
    ];
    for (locale, is_ascii) in locales {
        let session = home.browse(&format!("{locale} {CLUB}"));
        assert_eq!(session.look(|output| output.bytes.is_ascii()), is_ascii, "{locale}");
    }
}
