use crate::config::Action;
use crate::tui::command::Command;
use crate::tui::testing::{ScreenTest, run_task};

fn people() -> ScreenTest {
    let mut test = ScreenTest::panes();
    test.open(Action::People);
    test
}

#[track_caller]
fn assert_choice_is_as_large_as_shown(mut test: ScreenTest) {
    let count = test.state().chosen().unwrap().count();
    let Command::Push(entry) = run_task(test.press(Action::Open)) else { panic!() };
    assert_eq!(entry.view().len(), count);
}

#[test]
fn marked_people_and_a_pair_are_steps() {
    let mut test = people();
    test.press_all(&[Action::Mark, Action::Mark]);
    assert_eq!(test.draw().matches('✓').count(), 2);
    assert_choice_is_as_large_as_shown(test);

    let mut test = people();
    test.open(Action::Detail);
    test.press_all(&[Action::Down]);
    assert_choice_is_as_large_as_shown(test);
}

#[test]
fn every_key_and_hint_of_the_table_is_handled() {
    people().check_keys();
    for action in [Action::Detail, Action::Compare] {
        let mut test = people();
        test.open(action);
        test.check_keys();
    }
}

#[test]
fn every_cell_of_a_comparison_is_a_step() {
    for sideways in [&[][..], &[Action::Right], &[Action::Right, Action::Right]] {
        for down in [&[][..], &[Action::Down]] {
            let mut test = people();
            test.open(Action::Compare);
            test.press_all(sideways);
            test.press_all(down);
            assert_choice_is_as_large_as_shown(test);
        }
    }
}
