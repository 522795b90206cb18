//! From an event to what it does.

use std::time::Duration;

use ratatui::layout::Position;

use super::Exit;
use super::app::Effect;
use super::browser::Browser;
use super::overlays::{Overlay, Verdict};
use super::paint::Target;
use super::screens::{Form, Show};
use super::terminal::Event;
use crate::config::{Action, Key, Screen};

/// Keys that follow a step this closely are meant for its result, and wait for it. Later ones are
/// meant for the screen that is still showing.
pub const TYPE_AHEAD: Duration = Duration::from_millis(300);
/// Rows that one notch of the wheel moves.
const NOTCH: usize = 3;

impl Browser {
    pub fn handle(&mut self, event: Event) {
        let action = if let Event::Key(key) = event { self.keys.action(key) } else { None };
        if action == Some(Action::Cancel) && !self.held.is_empty() && self.is_slow() {
            self.held.clear();
        }
        if !self.must_wait(action) {
            return self.dispatch(event);
        }
        // A key that is held down must not pile up steps.
        let repeats = self.held.iter().rev().take_while(|&&held| held == event).count();
        if repeats < 2 || !self.seen || matches!(event, Event::Pasted(_)) {
            self.held.push_back(event);
        }
    }

    fn is_slow(&self) -> bool {
        self.work.running().is_some_and(|job| job.since.elapsed() >= TYPE_AHEAD)
    }

    fn must_wait(&self, action: Option<Action>) -> bool {
        use Action::*;
        if !self.held.is_empty() {
            return true;
        }
        match &self.overlay {
            _ if self.work.running().is_none() => false,
            Some(Overlay::Search(search)) => {
                search.is_submitted() && !(action == Some(Cancel) && self.is_slow())
            }
            Some(_) => false,
            None if self.is_slow() => false,
            // There is no screen yet for a move to be meant for.
            None if !self.seen || self.stop().pending.is_some() => true,
            None => match action {
                Some(Up | Down | Left | Right | PageUp | PageDown | First | Last | Cancel) => false,
                Some(More | Fewer | Seed) => self.aimed.is_none(),
                _ => true,
            },
        }
    }

    pub fn dispatch(&mut self, event: Event) {
        self.notice = None;
        match event {
            Event::Key(key) => self.press(key),
            Event::Pasted(character) => {
                if matches!(self.overlay, Some(Overlay::Question(..) | Overlay::Search(_))) {
                    self.press(Key::Char(character));
                }
            }
            Event::Click(at) => self.click(at, false),
            Event::RightClick(at) => self.click(at, true),
            Event::WheelUp | Event::WheelDown => {
                let action = if event == Event::WheelUp { Action::Up } else { Action::Down };
                let in_grid = self.overlay.is_none() && self.stop().screen() == Screen::Panes;
                (0..if in_grid { 1 } else { NOTCH }).for_each(|_| self.act(action));
            }
        }
        self.settle();
    }

    fn press(&mut self, key: Key) {
        let action = self.keys.action(key);
        let verdict = match &mut self.overlay {
            Some(Overlay::Question(prompt, _)) => prompt.press(key),
            Some(Overlay::Search(search)) => search.press(key),
            _ if action.is_none() && matches!(key, Key::Alt(_)) => None,
            Some(Overlay::Menu(menu)) => Some(menu.press(key, action)),
            _ => {
                return match (action, key) {
                    (Some(action), _) => self.act(action),
                    (_, Key::Char(digit @ '1'..='9')) => self.mark_pane(digit),
                    _ => {}
                };
            }
        };
        match (verdict, key) {
            (Some(verdict), _) => self.conclude(verdict),
            // Esc and another key in quick succession arrive just like that key with Alt.
            (None, Key::Alt(character)) => {
                self.press(Key::Esc);
                self.press(Key::Char(character));
            }
            _ => {}
        }
    }

    fn mark_pane(&mut self, digit: char) {
        let shown = self.overlay.is_none() && self.stop().screen() == Screen::Panes;
        if let Some(grid) = self.stop_mut().grid.as_mut().filter(|_| shown) {
            grid.mark(digit as usize - '1' as usize);
        }
    }

    fn conclude(&mut self, verdict: Verdict) {
        match (self.overlay.take_if(|_| verdict != Verdict::Stay), verdict) {
            (Some(Overlay::Menu(menu)), Verdict::Accept) => menu.accept(self),
            (Some(Overlay::Search(search)), Verdict::Accept) => self.submit(search),
            (Some(Overlay::Search(_)), _) => self.work.cancel(),
            (Some(Overlay::Question(prompt, reply)), Verdict::Accept)
                if !prompt.answer().is_empty() =>
            {
                reply(self, (prompt.answer(), prompt.mode));
            }
            _ => {}
        }
    }

    /// A click moves there, a second one opens, and a right click marks.
    fn click(&mut self, at: Position, marks: bool) {
        let target = self.targets.iter().rev().find(|(area, _)| area.contains(at));
        let again = match (target.map(|&(_, target)| target), &mut self.overlay) {
            (_, Some(Overlay::Question(..) | Overlay::Search(_))) => return,
            (Some(Target::Action(action)), _) => return self.act(action),
            (None, Some(_)) => return self.conclude(Verdict::Close),
            (Some(Target::Item(item)), Some(Overlay::Menu(menu))) => {
                menu.cursor.at = item;
                true
            }
            (Some(Target::Item(item)), None) => match &self.stop().reader {
                Some(reader) => return self.read(reader.outline.get(item).map(|&(row, _)| row)),
                None => self.stop_mut().point_at(item),
            },
            _ => return,
        };
        if marks || again {
            self.act(if marks { Action::Mark } else { Action::Open });
        }
    }

    fn act(&mut self, action: Action) {
        // What was drawn may be about to change.
        self.targets.clear();
        let verdict = match &mut self.overlay {
            Some(Overlay::Menu(menu)) => menu.act(action),
            Some(Overlay::Page(page)) => page.act(action),
            Some(_) => Verdict::Stay,
            None => return self.command(action),
        };
        self.conclude(verdict);
    }

    fn command(&mut self, action: Action) {
        use Action::*;
        let screen = self.stop().screen();
        let Form { all_headers, quotes_folded, raw } = self.form;
        match (action, screen) {
            _ if action.entry().meaning(screen).is_none() => {}
            (Cancel | Undo, _) if self.work.running().is_some() => self.cancel_work(),
            (Back, Screen::Panes) => self.quit(),
            (Cancel, Screen::Panes) => self.cancel_export(),
            (Cancel | Back, _) => self.close_screen(),
            (Undo, _) => self.undo(),
            (Redo, _) => self.redo(),

            (Open, Screen::List) => self.read(self.focused_document()),
            (Open, _) => self.gather(),
            (Drop, _) => self.drop_chosen(),
            (Documents, _) => self.list_documents(),
            (Scatter, _) => self.scatter_list(),
            (Order, _) => self.reorder(),
            (Tree, _) => self.grow_tree(),

            (Search, Screen::Reader) => self.ask_find(),
            (NextMatch | PreviousMatch, _) => self.jump(action == NextMatch),
            (Next | Previous, _) => self.turn(action == Next, false),
            (Right | Left, Screen::Reader) => self.turn(action == Right, true),
            (Mark, Screen::Reader) => self.read_on(),
            (Fold, Screen::Reader) => {
                self.reform(Form { quotes_folded: !quotes_folded, ..self.form })
            }
            (Headers, _) => self.reform(Form { all_headers: !all_headers, ..self.form }),
            (Raw, _) => self.reform(Form { raw: !raw, ..self.form }),
            (Pager | Editor, _) => self.open_outside(action == Editor),

            (Search, _) => self.ask_search(),
            (Similar, _) => self.similar(),
            (SimilarText, _) => self.ask_similar_text(),
            (Filter, _) => self.ask_filter(),
            (Widen, _) => self.ask_widen(),

            (More | Fewer, _) => self.recount(action == More),
            (Seed, _) => self.reseed(),
            (Algorithm, _) => self.ask_algorithm(),
            (Weighting, _) => self.reweigh(),
            (Ban, _) => self.ask_ban(),

            (Collect, _) => self.collect(),
            (Basket, _) => self.show_basket(),
            (Export, _) => self.ask_export(),
            (Pipe, _) => self.ask_pipe(),
            (Copy, _) => self.copy(),
            (CommandLine, _) => self.show_command_line(),
            (Attachments, _) => self.ask_attachments(),
            (Trails, _) => self.ask_trail(),
            (Resume, _) => self.resume(),

            (Detail, Screen::Panes) => self.show_detail(),
            (Detail, _) => self.show_why(),
            (Report, _) => self.show_report(),
            (Help, _) => self.show_help(),
            (Sidebar, _) => match self.plain.iter().position(|&plain| plain == screen) {
                Some(index) => _ = self.plain.remove(index),
                None => self.plain.push(screen),
            },
            (Suspend, _) => self.effects.push_back(Effect::Suspend),
            (Redraw, _) => self.effects.push_back(Effect::Redraw),
            (Mark | MarkAll | Fold | FoldAll, _)
            | (Up | Down | Left | Right | PageUp | PageDown | First | Last, _) => {
                let (stop, scene) = self.stage();
                stop.act(action, scene);
            }
        }
    }

    fn cancel_work(&mut self) {
        self.work.cancel();
        self.stalled = true;
        self.say("Cancelled.");
    }

    fn quit(&mut self) {
        if self.exports.running().is_some() {
            let cancel = self.key(Action::Cancel);
            return self.say(format!("An export is still being written; {cancel} cancels it."));
        }
        self.effects.push_back(Effect::Exit(Ok(Exit::Quit)));
    }

    fn close_screen(&mut self) {
        self.work.cancel();
        let can_undo = self.can_undo();
        let stop = self.stop_mut();
        match stop.screen() {
            Screen::Reader => stop.reader = None,
            Screen::Tree => stop.tree = None,
            _ if stop.grid.is_some() => stop.list = None,
            // A list with no panes behind it was a step of its own, and redo brings it back.
            _ if can_undo => self.undo(),
            _ => (stop.list, stop.pending) = (None, Some(Show::Panes)),
        }
    }
}
