use super::*;
use crate::tui::testing::{ScreenTest, run_task};

fn list() -> ScreenTest {
    let mut test = ScreenTest::panes();
    test.open(Action::Documents);
    test
}

#[test]
fn threads_unfold_to_a_line_for_each_document() {
    let mut test = list();
    let documents = test.state().in_view().count();
    let folded = test.draw();
    assert!(
        folded.contains(&format!("{documents} documents in ")) && !folded.contains('└'),
        "{folded}"
    );
    test.press_all(&[Action::FoldAll, Action::Last]);
    let unfolded = test.draw();
    assert!(unfolded.contains(&format!("{documents} of {documents}")), "{unfolded}");
}

#[test]
fn marks_survive_a_change_of_order() {
    let mut test = list();
    test.press_all(&[Action::Mark, Action::Mark]);
    assert_eq!(test.draw().matches('✓').count(), 2);
    let marked = test.state().chosen().unwrap().describe();
    test.open(Action::Order);
    assert!(test.draw().contains("newest first"));
    assert_eq!(test.state().chosen().unwrap().describe(), marked);
}

#[test]
fn dropping_a_line_makes_a_set_of_the_rest() {
    let mut test = list();
    let left = test.state().in_view().count() - test.state().chosen().unwrap().count();
    let Command::Push(entry) = run_task(test.press(Action::Drop)) else { panic!() };
    assert_eq!(entry.view().len(), left);
    assert_eq!(entry.top().kind(), ScreenKind::List);
}

#[test]
fn the_preview_is_left_out_of_a_low_terminal() {
    let mut test = list();
    assert_eq!(test.draw().matches('╭').count(), 2);
    test.resize(80, 12);
    assert_eq!(test.draw().matches('╭').count(), 1);
}

#[test]
fn every_key_and_hint_of_the_table_is_handled() {
    list().check_keys();
}
