use super::*;
use crate::browse::Step;
use crate::progress::Progress;
use crate::tui::history::{HistoryEntry, Presentation};
use crate::tui::testing::{ScreenTest, one_text};

fn reader() -> ScreenTest {
    let mut test = ScreenTest::panes();
    test.open(Action::Documents);
    test.open(Action::Open);
    test
}

fn open_row(test: &ScreenTest) -> Row {
    test.state().current().find::<ReaderScreen>().unwrap().row()
}

#[test]
fn the_text_scrolls_to_its_end_and_space_goes_on_to_the_next_document() {
    let mut test = reader();
    test.resize(60, 7);
    let first = open_row(&test);
    let start = test.draw();
    assert!(start.contains("From: ") && start.contains(" 0% "), "{start}");
    test.press(Action::Last);
    let end = test.draw();
    assert!(!end.contains("From: ") && end.contains(" end "), "{end}");

    test.open(Action::Mark);
    assert_ne!(open_row(&test), first);
    test.open(Action::Previous);
    assert_eq!(open_row(&test), first);
    assert!(
        matches!(test.press(Action::Previous), Command::Say(text) if text.contains("start of the list"))
    );
}

#[test]
fn all_headers_stay_on_for_the_next_document_but_the_raw_source_does_not() {
    let mut test = reader();
    test.resize(100, 60);
    assert!(!test.draw().contains("Id: "));
    test.open(Action::Headers);
    test.open(Action::Raw);
    assert!(test.draw().contains("The raw source"));
    test.open(Action::Next);
    let next = test.draw();
    assert!(next.contains("Id: ") && !next.contains("The raw source"), "{next}");
}

#[test]
fn only_the_open_document_is_exported() {
    assert_eq!(reader().state().marked_or_in_view().describe(), "1 document (this one)");
}

#[test]
fn every_key_and_hint_of_the_table_is_handled() {
    reader().check_keys();
}

#[test]
fn matches_far_apart_are_visited_in_turn_and_round_the_end() {
    let line = |number: usize| match number {
        40 | 999 | 1000 | 3500 => format!("A quokka at {number}.\n\n"),
        _ => "Nothing here.\n".to_owned(),
    };
    let text: String = (0..4200).map(line).collect();
    let hits = one_text(&text).apply(Step::query("quokkas"), &Progress::default()).unwrap();
    let entry = HistoryEntry::load(hits, Presentation::List, &Progress::default()).unwrap();
    let mut test = ScreenTest::new(entry);
    test.open(Action::Open);
    let forward = [40, 999, 1000, 3500, 40].map(|number| (Action::NextMatch, number));
    let back = [3500, 1000, 999].map(|number| (Action::PreviousMatch, number));
    for (action, number) in forward.into_iter().chain(back) {
        test.open(action);
        assert!(test.draw().contains(&format!("›A quokka at {number}.")), "{}", test.draw());
    }
}
