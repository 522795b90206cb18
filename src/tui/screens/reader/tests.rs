use super::*;
use crate::tui::testing::ScreenTest;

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
