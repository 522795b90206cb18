use super::*;
use crate::tui::features::steps;
use crate::tui::testing::{ScreenTest, run_task};

#[test]
fn the_focus_moves_in_the_grid_and_the_detail_pane_follows() {
    let mut test = ScreenTest::panes();
    assert!(test.draw().starts_with("┏ [1]"));
    test.press(Action::Right);
    test.press(Action::Down);
    let narrow = test.draw();
    assert!(narrow.contains("┏ [4]") && !narrow.contains("Typical"), "{narrow}");

    test.resize(160, 46);
    let wide = test.draw();
    assert!(wide.matches("[4] ").count() == 2 && wide.contains("Typical"), "{wide}");
}

#[test]
fn panes_that_do_not_fit_scroll() {
    let mut test = ScreenTest::panes();
    test.resize(40, 10);
    assert!(test.draw().contains("↓ 6 more"));
    test.press(Action::Last);
    assert!(test.draw().contains("↑ 6 more"));
}

#[test]
fn enter_gathers_the_marked_panes_or_else_the_focused_one() {
    let mut test = ScreenTest::panes();
    let gathered = |test: &mut ScreenTest| {
        let Command::Push(entry) = run_task(test.press(Action::Open)) else { panic!() };
        assert_eq!(entry.view().len(), test.state().chosen().unwrap().count());
        entry.view().step().cloned().unwrap()
    };
    assert_eq!(gathered(&mut test), Step::Gather { panes: vec![1] });
    test.press_all(&[Action::Right, Action::Mark, Action::Right, Action::Mark, Action::First]);
    assert!(test.draw().contains("[3] ✓"));
    assert_eq!(gathered(&mut test), Step::Gather { panes: vec![2, 3] });
}

#[test]
fn dropping_every_pane_is_refused() {
    let mut test = ScreenTest::panes();
    test.press(Action::MarkAll);
    assert!(matches!(test.press(Action::Drop), Command::Say(text) if text == steps::NOTHING_LEFT));
}

#[test]
fn every_key_and_hint_of_the_table_is_handled() {
    ScreenTest::panes().check_keys();
}
