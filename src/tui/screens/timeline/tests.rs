use crate::config::Action::{self, *};
use crate::progress::Progress;
use crate::tui::testing::ScreenTest;

fn timeline() -> ScreenTest {
    let mut test = ScreenTest::panes();
    test.open(Timeline);
    test
}

#[test]
fn whatever_is_chosen_has_as_many_documents_as_the_screen_counted() {
    let mut test = timeline();
    let walks: [&[Action]; 7] = [
        &[Right, Right],
        &[Down, Right],
        &[Cancel],
        &[More],
        &[Left, Mark, Left, Left, Mark],
        &[Cancel, Mark, Down, Mark],
        &[More, Right, Left, Left],
    ];
    for walk in walks {
        test.press_all(walk);
        let context = test.state().context();
        let screen = test.state().screen();
        let selections = [screen.marked(&context), screen.focused(&context)];
        for selection in selections.into_iter().flatten().chain([screen.in_view(&context)]) {
            let view = selection.resolve(&Progress::default()).unwrap();
            assert_eq!(view.len(), selection.count(), "{walk:?}");
        }
    }
}

#[test]
fn zooming_out_leads_back_to_the_whole() {
    let mut test = timeline();
    let whole = test.draw();
    test.press_all(&[More, More]);
    assert!(test.draw().contains("1 day to a bar") || test.draw().contains("2 days to a bar"));
    test.press_all(&[Fewer, Fewer]);
    assert_eq!(test.draw(), whole);
}

#[test]
fn every_key_and_hint_of_the_table_is_handled() {
    timeline().check_keys();
}
