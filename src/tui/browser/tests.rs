//! The whole browser on a buffer, with its tasks run to their end between keys.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::*;
use crate::browse::Step;
use crate::config::Key;
use crate::tui::paint::Canvas;
use crate::tui::terminal::Event;
use crate::tui::testing::{demo, state_for, text_of};

fn browser() -> Browser {
    let wake: Wake = Arc::new(|| ());
    let mut browser = Browser::new(state_for(demo()), &wake).unwrap();
    settle(&mut browser);
    browser
}

fn draw(browser: &mut Browser) -> String {
    let mut canvas = Canvas::new(Rect::new(0, 0, 100, 30));
    browser.draw(&mut canvas, None);
    text_of(canvas)
}

/// Waits for every task, and returns the frame after that.
fn settle(browser: &mut Browser) -> String {
    browser.advance();
    while browser.work.is_running() {
        browser.work.wait();
        browser.advance();
    }
    draw(browser)
}

fn type_keys(browser: &mut Browser, keys: &str) -> String {
    for character in keys.chars() {
        let key = if character == '\r' { Key::Enter } else { Key::Char(character) };
        browser.handle(Event::Key(key));
        settle(browser);
    }
    draw(browser)
}

#[test]
fn undo_returns_to_the_screens_as_they_were_left() {
    let mut browser = browser();
    let list = type_keys(&mut browser, "2d j");
    assert!(type_keys(&mut browser, "s").contains("enter gather"));
    assert_eq!(type_keys(&mut browser, "u"), list);
    assert!(type_keys(&mut browser, "q").contains("[2] ✓"));
}

#[test]
fn menus_lead_to_prompts_and_then_to_a_step() {
    let mut browser = browser();
    assert!(type_keys(&mut browser, "a9").contains("clusters: "));
    assert!(type_keys(&mut browser, "0\r").contains("must be from 1 to"));
    assert!(type_keys(&mut browser, "a93\r").contains("3 clusters"));
    assert!(type_keys(&mut browser, "u").contains("8 clusters"));
}

#[test]
fn a_cancelled_set_is_loaded_again_only_on_request() {
    let wake: Wake = Arc::new(|| ());
    let mut browser = Browser::new(state_for(demo()), &wake).unwrap();
    browser.advance();
    browser.perform(crate::config::Action::Cancel);
    assert!(settle(&mut browser).contains("Not scattered"));
    assert!(type_keys(&mut browser, "\r").contains("8 clusters"));
}

#[test]
fn a_screen_that_is_opened_during_the_first_scatter_stays_open() {
    let wake: Wake = Arc::new(|| ());
    let mut browser = Browser::new(state_for(demo()), &wake).unwrap();
    browser.advance();
    browser.perform(crate::config::Action::People);
    assert!(settle(&mut browser).contains("i pairs"));
    assert!(type_keys(&mut browser, "q").contains("8 clusters"));
}

#[test]
fn the_command_line_is_copied_and_shown() {
    let mut browser = browser();
    let expected = format!("buckshot for {}", browser.state.view().len());
    assert!(type_keys(&mut browser, "Y").contains(&expected));
    assert!(matches!(browser.next_effect(), Some(Effect::Copy(text)) if text == expected));
}

/// Types keys as someone does who reads each screen for long enough to have its gather prepared.
fn type_slowly(browser: &mut Browser, keys: &str) -> String {
    for character in keys.chars() {
        browser.gather_ahead();
        browser.ahead.wait();
        type_keys(browser, &character.to_string());
    }
    draw(browser)
}

#[test]
fn a_gather_shows_the_view_that_was_prepared_while_the_user_read() {
    let mut browser = browser();
    for keys in ["", "l", " l ", "n"] {
        type_keys(&mut browser, keys);
        browser.gather_ahead();
        let prepared = browser.ahead.wait().unwrap();
        // A look at the documents in between loses nothing.
        type_slowly(&mut browser, "d\rqq\r");
        assert!(browser.state.view().is_same(&prepared), "{keys:?}");
        type_keys(&mut browser, "u");
    }
}

#[test]
fn a_prepared_gather_shows_what_any_other_does() {
    for keys in
        ["l\r", "13\r", "+\r", "r\r", "w\r", "@Mine\r\r", "#own\r\r", "X\r\r", "\ru\r\r", "2x\r"]
    {
        let mut slow = browser();
        let shown = type_slowly(&mut slow, keys);
        assert_eq!(shown, type_keys(&mut browser(), keys), "{keys:?}");
        assert!(matches!(slow.state.view().step(), Some(Step::Gather { .. })), "{keys:?}\n{shown}");
    }
}

#[test]
fn work_ahead_stops_for_a_task_and_for_a_prompt() {
    let mut browser = browser();
    for key in ['t', '/'] {
        browser.gather_ahead();
        assert!(browser.ahead.has_started());
        browser.handle(Event::Key(Key::Char(key)));
        browser.advance();
        browser.gather_ahead();
        assert!(!browser.ahead.has_started(), "{key}");
        settle(&mut browser);
        type_keys(&mut browser, "q");
    }
}
