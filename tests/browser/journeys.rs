//! Finding one's way through a collection.

use crate::pty::{CLUB, ENTER, ESC};
use crate::support::{Home, message};

#[test]
fn mark_gather_undo_search_find_similar_read_and_quit() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.expect("72 documents · 4 clusters");
    let marked = session.send("l 3").expect("2 marked");
    session.send(ENTER).expect("36 of 72");
    assert_eq!(session.send("u").expect("72 documents"), marked);
    session.send("U").expect("36 of 72");

    session.send("/nebula").expect("enter keeps them");
    session.send(ENTER).expect("enter read");
    session.send("m").expect("shares ");
    let reader = session.send(ENTER).expect("From: ");
    assert!(reader.contains("telescope") && reader.contains("Thread: "), "{reader}");
    session.send("q").expect("enter read");
    session.send("s").expect("enter gather");
    assert_eq!(session.send("q").end(), 0);
}

#[test]
fn hits_that_are_left_to_footers_are_counted_while_typing_and_afterwards() {
    let home = Home::new();
    let mail = |number: usize| {
        let text = if number == 0 { "How do I unsubscribe?" } else { "Slugs again." };
        let body = format!("{text}\n_____\nTo unsubscribe, write to off@example.org");
        message(number, &format!("p{number}@example.org"), &format!("matter {number}"), "", &body)
    };
    home.write("a.mbox", (0..12).map(mail).collect::<String>());
    let mut session = home.browse("buckshot a.mbox");
    session.send("/write").expect("no matches · 12 more only in a list's tag or footer");
    session.send(ENTER).expect("No hits for write; 12 more");
    session.send("/unsubscribe").expect("1 hit · enter keeps them · 11 more");
    let screen = session.send(ENTER).expect("enter read");
    assert!(screen.contains("11 more only in a list's tag or footer"), "{screen}");
}

#[test]
fn keys_typed_ahead_act_on_the_screen_that_they_were_meant_for() {
    let home = Home::with_club();
    let mut session = home.start(&format!("exec {CLUB}"), 100, 30);
    session.expect("[1]");
    session.send("x/paddle\rW\r");
    let screen = session.expect("whole threads");
    assert!(screen.contains("without compost"), "{screen}");
}

#[test]
fn the_number_of_clusters_the_seed_and_the_words_can_be_changed() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("+").expect("5 clusters");
    session.send("--").expect("3 clusters");
    session.send("r").expect("seed 1");
    session.send("w").expect("Terms by frequency");
    let screen = session.send("bcompost\r").expect("Banned: compost");
    assert!(!screen.contains("] compost"), "{screen}");
    session.send("bCompost\r").expect("Banned: nothing");
}

#[test]
fn a_mixture_shows_probabilities_and_any_method_says_why() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("di").expect("Runner-up");
    session.send("qqa7").expect("Scattered by em");
    session.send("d").expect("[1] 100%");
    session.send("i").expect("Probabilities");
}

#[test]
fn nodes_of_the_tree_can_be_gathered() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("t").expect("Tree, top-down");
    session.send("t").expect("Tree, bottom-up");
    session.send("j ").expect("1 marked");
    session.send(ENTER).expect(" of 72");
    session.send("u").expect("1 marked");
}

#[test]
fn a_bad_query_is_pointed_at_and_an_earlier_one_recalled() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    let screen = session.send("/kayak date:soon\r").expect("vvvv");
    let rows: Vec<_> = screen.lines().rev().collect();
    let (query, pointer) = (rows[0].find("date:").unwrap(), rows[1].find("vvvv").unwrap());
    assert!((query..=query + "date:".len()).contains(&pointer), "{screen}");
    session.send("\x15kayak\r").expect("12 of 72");
    session.send("/comet\r").expect("Nothing in this set matches");
    session.send("/\x1b[A\t\r").expect("\"comet\" in all");
}

#[test]
fn filters_count_their_values() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    let years = session.send("f3").expect("Keep which year");
    assert!(years.contains(" 40 ") && years.contains(" 32 "), "{years}");
    session.send("/2021\r").expect("32 of 72");
    session.send("uf52020-01 to 2020-02\r").expect("8 of 72");
}

#[test]
fn threads_and_quotes_fold() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("d").expect("24 documents in 12 threads");
    session.send("Z").expect("1 of 24");
    session.send("j\r").expect("> Or not?");
    session.send("z").expect("2 quoted lines");
    session.send("v").expect("In-Reply-To:");
    session.send("h").expect("Thread: 1 of 2");
    session.send(ESC).expect("1 of 24");
}

#[test]
fn unwanted_hits_refine_more_like_this() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("Mkayak paddle\r").expect("12 documents");
    session.send("x").expect("m refine");
    session.send("m").expect("10 documents");
}

#[test]
fn the_mouse_moves_marks_and_gathers() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("\x1b[<2;70;5M").expect("[2] ✓");
    session.send("\x1b[<0;70;5M").expect("20 of 72");
}

#[test]
fn keys_follow_the_configuration() {
    let home = Home::with_club();
    home.write("keys.toml", "k = 3\n[keys]\ndocuments = \"L\"");
    let mut session = home.browse("buckshot club.mbox --config keys.toml");
    assert!(session.expect("3 clusters").contains("L documents"));
    session.send("L").expect("most typical first");
}

#[test]
fn the_smallest_collections_have_a_screen() {
    let home = Home::with_club();
    home.write("one/a.txt", "A single note about otters.");
    for number in 0..20 {
        home.write(&format!("same/{number}.txt"), "Identical notes about otters.");
    }
    for number in 0..2 {
        home.write(&format!("mute/{number}.txt"), "?!");
    }
    for (command, size) in
        [("one", "1 document"), ("same -k 50", "20 documents"), ("mute", "2 documents")]
    {
        let mut session = home.browse(&format!("buckshot {command}"));
        assert!(!session.expect(size).contains("[2]"));
        session.send("+-x\r\r").expect("Source:");
        assert_eq!(session.send("qqq").end(), 0);
    }
}

#[test]
fn what_cannot_be_opened_is_said_on_the_restored_terminal() {
    let home = Home::with_club();
    home.write("empty/nothing.txt", "");
    for (source, message) in [("empty", "no documents"), ("missing", "missing")] {
        let mut session = home.start(&format!("exec buckshot {source}"), 80, 24);
        assert_eq!(session.end(), 2);
        session.expect(message);
    }
    assert!(home.output(CLUB).contains("`buckshot scatter`"));
}

#[test]
fn skipped_files_are_named() {
    let home = Home::with_club();
    home.write("broken.gz", b"\x1f\x8b\x08\0\0\0\0\0\0\0not deflate");
    let mut session = home.browse("buckshot club.mbox broken.gz");
    session.expect("1 item skipped");
    session.send("!").expect("broken.gz: ");
}

#[test]
fn dropping_from_a_list_keeps_its_order_and_the_cursor() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    let lines = |screen: String| {
        let threads = screen.lines().filter_map(|line| line.split_once('▸'));
        Vec::from_iter(threads.map(|(_, rest)| rest.to_owned()))
    };
    let mut expected = lines(session.send("djj").expect("3 of 12"));
    expected.remove(2);
    assert_eq!(lines(session.send("x").expect("3 of 11")), expected);
}

#[test]
fn documents_without_words_take_one_row_and_can_be_listed() {
    let home = Home::with_club();
    home.write("mute.jsonl", "{\"text\": \"?!\"}\n");
    let mut session = home.browse("buckshot club.mbox mute.jsonl -k 4");
    session.expect("73 documents · 4 clusters");
    session.send("jj").expect("› [5] ");
    session.send("k").expect("┏ [3]");
    session.send("G\r").expect("1 of 73");
}
