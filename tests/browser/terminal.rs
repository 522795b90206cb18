//! Behaving well on a terminal, and on a poor link to one.

use std::thread::sleep;
use std::time::Duration;

use crate::pty::{CLUB, ENTER, FRAME_END, FRAME_START, Session, eventually};
use crate::support::Home;

fn frames(session: &Session) -> usize {
    session.look(|output| output.sent().matches(FRAME_START).count())
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_is_sent_and_no_thread_wakes_while_idle() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send(ENTER).expect("24 of 72");
    let script = format!("grep ctxt /proc/{}/task/*/status", session.child.process_id().unwrap());
    let activity = || (home.output(&script), session.look(|output| output.bytes.len()));
    eventually("a whole second without a wake-up", || {
        let before = activity();
        sleep(Duration::from_secs(1));
        before.0.contains("voluntary") && before == activity()
    });
}

#[test]
fn a_move_is_one_small_synchronized_frame() {
    let home = Home::with_club();
    let mut session = home.start("exec buckshot demo", 120, 40);
    session.expect("[8]");
    let before = session.look(|output| output.bytes.len());
    session.send("l").expect("┏ [2]");
    let sent = session.look(|output| String::from_utf8(output.bytes[before..].to_vec()).unwrap());
    assert!(sent.starts_with(FRAME_START) && sent.ends_with(FRAME_END));
    assert_eq!(sent.matches(FRAME_START).count(), 1);
    assert!(sent.len() < 4000, "{} bytes", sent.len());
}

#[test]
fn held_keys_do_not_queue_frames() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("dZ").expect("1 of 24");
    let before = frames(&session);
    session.send(&("jk".repeat(400) + "G")).expect("24 of 24");
    assert!(frames(&session) - before < 20);
}

#[test]
fn over_ssh_frames_wait_for_a_terminal_that_has_fallen_behind() {
    const REQUEST: &str = "\x1b[5n";
    let home = Home::with_club();
    let mut session = home.browse(&format!("SSH_CONNECTION=test {CLUB}"));
    let requests = |session: &Session| session.look(|o| o.sent().matches(REQUEST).count());
    let mut moves = ["l", "h"].into_iter().cycle();
    eventually("a burst", || requests(session.send(moves.next().unwrap())) > 0);
    session.send("\x1b[0n");
    eventually("three frames in flight", || requests(session.send(moves.next().unwrap())) > 3);
    let before = frames(&session);
    for key in moves.take(30) {
        session.send(key);
        sleep(Duration::from_millis(2));
    }
    session.send("G\x1b[0n").expect("┏ [4]");
    assert!(frames(&session) - before < 5);
}

#[test]
fn resizing_to_one_cell_and_back_changes_nothing() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    let before = session.send("2").expect("1 marked");
    session.resize(1, 1);
    session.expect("…");
    session.resize(60, 16);
    session.expect("? help");
    session.resize(100, 30);
    session.until("the same screen", |output| output.screen() == before);
}

#[test]
fn ctrl_z_gives_the_terminal_back_until_fg() {
    let home = Home::with_club();
    let mut session =
        home.start(&format!("set -m; {CLUB}; echo in the shell; read _; fg"), 100, 30);
    let before = session.expect("[1]");
    session.send("\x1a").expect("in the shell");
    session.assert_restored();
    session.send(ENTER).until("the same screen", |output| output.screen() == before);
    assert_eq!(session.send("q").end(), 0);
}

#[test]
fn ctrl_c_and_signals_restore_the_terminal() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("/half typed").expect("half typed");
    assert_eq!(session.send("\x03").end(), 130);
    for signal in ["TERM", "INT", "HUP"] {
        let mut session = home.browse(CLUB);
        home.output(&format!("kill -{signal} {}", session.child.process_id().unwrap()));
        assert_eq!(session.end(), 130);
    }
}

#[test]
fn the_program_ends_when_its_terminal_goes_even_with_sighup_ignored() {
    let home = Home::with_club();
    let mut session = home.start(&format!("trap '' HUP; {CLUB}; echo $? > status"), 100, 30);
    session.expect("[1]");
    session.hang_up();
    eventually("the exit", || home.read("status") == "130\n");
}

#[test]
fn an_arrow_key_may_arrive_in_pieces() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    for (delay, pane) in [(20, "┏ [2]"), (400, "┏ [3]")] {
        for byte in ["\x1b", "[", "C"] {
            session.send(byte);
            sleep(Duration::from_millis(delay));
        }
        assert!(!session.expect(pane).contains("basket"));
    }
}

#[test]
fn pasted_text_is_never_taken_for_commands() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("\x1b[200~xq\r\x1b[201~/\x1b[200~kayak\rhull\x1b[201~");
    session.expect("everything: kayak hull");
}

#[test]
fn a_long_paste_is_searched_for_even_if_its_end_never_comes() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    let words: String = (0..1000).map(|number| format!("word{number} OR ")).collect();
    session.send(&format!("/\x1b[200~{words}sourdough")).expect("16 hits");
}

#[test]
fn keys_come_from_the_terminal_when_documents_come_from_a_pipe() {
    let home = Home::with_club();
    let mut session = home.start("cat club.mbox | buckshot - -k 4", 100, 30);
    session.expect("[1]");
    session.send(ENTER).expect("24 of 72");
    assert_eq!(session.send("q").end(), 0);
}

#[test]
fn it_works_inside_tmux() {
    crate::programs::require("tmux", "tmux");
    let home = Home::with_club();
    let script = format!("exec tmux -u -S socket new '{CLUB}' \\; set destroy-unattached on");
    let mut session = home.start(&script, 100, 30);
    session.expect("[4]");
    session.send("\x1b[C\r").expect("20 of 72");
    session.send("q").expect("[exited]");
}

#[test]
fn wide_characters_and_tabs_keep_the_frame_straight() {
    let home = Home::with_club();
    home.write("wide.txt", format!("鴨の池 🦆\n\na\tb\n{}\n", "漢字🦆é".repeat(60)));
    let mut session = home.browse("buckshot wide.txt");
    let screen = session.send("d\r").expect("a       b");
    assert_eq!(screen.matches('é').count(), 60, "{screen}");
    let cells = session.look(|output| output.parser.screen().clone());
    assert!((2..28).all(|row| cells.cell(row, 99).unwrap().contents() == "│"), "{screen}");
}

#[test]
fn escapes_and_bidi_controls_are_shown_inert() {
    const ACTIVE: [&str; 4] = ["\x1b]0;", "\x07", "\u{202e}", "\u{9b}"];
    let home = Home::with_club();
    let text = format!("otter {} otter", ACTIVE.concat());
    let record =
        serde_json::json!({"title": text, "author": text, "text": text, text.clone(): text});
    home.write(&format!("{text}.jsonl"), format!("{record}\n"));
    let mut session = home.browse("PAGER=cat buckshot *.jsonl");
    for (keys, expected) in
        [("i", "Typical"), ("qf2", "Keep which"), ("qd", "enter read"), ("\rH", "File:")]
    {
        assert!(session.send(keys).expect(expected).contains("^[]0;"));
    }
    session.send("|cat\r").expect("Press a key");
    session.send(" ").expect("Piped");
    session.send("v").expect("The raw source");
    let sent = session.look(|output| output.sent());
    assert_eq!(ACTIVE.map(|active| sent.contains(active)), [false; 4]);
}

#[test]
fn a_document_of_70_000_lines_scrolls_and_is_searched() {
    let home = Home::with_club();
    home.write("long.txt", (1..=70_000).map(|n| format!("entry {n}.\n")).collect::<String>());
    let mut session = home.browse("buckshot long.txt");
    session.send("d\rG").expect("entry 70000.");
    session.send("/Y 6600\r").expect("› entry 6600.");
    session.send("n").expect("› entry 66000.");
    session.send("NN").expect("› entry 66009.");
    session.send("g").expect_no("entry 66009.");
}
