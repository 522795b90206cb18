//! From an event to a command: the open dialog gets it, or else the screen.

use ratatui::layout::Position;

use super::Browser;
use crate::config::{Action, Key};
use crate::tui::dialogs::{Dialog, DialogResponse};
use crate::tui::paint::ClickTarget;
use crate::tui::screens::{self, DEFAULT_WHEEL_STEP, MouseButton};
use crate::tui::terminal::Event;

impl Browser {
    pub fn handle(&mut self, event: Event) {
        let action = event.action(self.state.keys());
        self.work.yield_to_key();
        if self.cancels_slow_task(action) {
            self.work.discard_typed_ahead();
        }
        if self.must_wait(action) {
            self.work.type_ahead(event);
        } else {
            self.dispatch(event);
        }
    }

    fn cancels_slow_task(&self, action: Option<Action>) -> bool {
        action == Some(Action::Cancel) && self.work.is_slow()
    }

    /// Whether an event is meant for the result of the running task.
    fn must_wait(&self, action: Option<Action>) -> bool {
        if self.work.has_typed_ahead() {
            return true;
        }
        if !self.work.is_running() {
            return false;
        }
        if let Some(dialog) = &self.dialog {
            return dialog.awaits_task() && !self.cancels_slow_task(action);
        }
        if self.work.is_slow() {
            return false;
        }
        let is_loaded = self.state.current().pending_presentation().is_none();
        !(is_loaded && self.work.allows_at_once(action))
    }

    pub(super) fn dispatch(&mut self, event: Event) {
        self.notice = None;
        match event {
            Event::Key(key) => self.press(key),
            Event::Pasted(character) => {
                if self.is_typing() {
                    self.press(Key::Char(character));
                }
            }
            Event::Click(position) => self.click(position, MouseButton::Left),
            Event::RightClick(position) => self.click(position, MouseButton::Right),
            Event::WheelUp => self.scroll(Action::Up),
            Event::WheelDown => self.scroll(Action::Down),
        }
        self.load_current_set();
    }

    pub(super) fn is_typing(&self) -> bool {
        self.dialog.as_ref().is_some_and(Dialog::is_prompt)
    }

    fn press(&mut self, key: Key) {
        let action = self.state.keys().action(key);
        let response = match &mut self.dialog {
            Some(dialog) => dialog.press(key, self.state.keys()),
            None => None,
        };
        if let Some(response) = response {
            self.apply_response(response);
        } else if let Some(action) = action
            && !self.is_typing()
        {
            self.perform(action);
        } else if let Key::Alt(character) = key {
            // Esc and another key in quick succession arrive just like that key with Alt.
            self.press(Key::Esc);
            self.press(Key::Char(character));
        } else if let Some(index) = key.digit_index()
            && self.dialog.is_none()
        {
            self.state.screen_mut().0.press_digit(index);
        }
    }

    fn scroll(&mut self, action: Action) {
        let rows = match self.dialog {
            Some(_) => DEFAULT_WHEEL_STEP,
            None => self.state.screen().wheel_step(),
        };
        for _ in 0..rows {
            self.perform(action);
        }
    }

    fn click(&mut self, position: Position, button: MouseButton) {
        if self.is_typing() {
            return;
        }
        match self.targets.at(position) {
            Some(ClickTarget::Action(action)) => self.perform(action),
            Some(ClickTarget::Item(index)) => {
                let command = match &mut self.dialog {
                    Some(dialog) => dialog.click(index, button),
                    None => {
                        let (screen, context) = self.state.screen_mut();
                        screen.click(index, button, &context)
                    }
                };
                self.execute(command);
            }
            Some(ClickTarget::Dialog) => {}
            None => self.dialog = None,
        }
    }

    /// Does what an action means to the open dialog, or else on the screen.
    pub(super) fn perform(&mut self, action: Action) {
        // What was drawn may be about to change.
        self.targets.clear();
        if let Some(dialog) = &mut self.dialog {
            let response = dialog.perform(action);
            return self.apply_response(response);
        }
        if self.work.is_running() && [Action::Cancel, Action::Undo].contains(&action) {
            self.work.halt();
            return self.say("Cancelled.");
        }
        if let Some(command) = screens::command_for(action, &mut self.state) {
            self.execute(command);
        }
    }

    pub(super) fn apply_response(&mut self, response: DialogResponse) {
        match response {
            DialogResponse::StayOpen(command) => self.execute(command),
            DialogResponse::Close(command) => {
                self.dialog = None;
                self.execute(command);
            }
        }
    }
}
