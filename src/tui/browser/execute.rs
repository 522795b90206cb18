//! What each command does to the browser.

use super::Browser;
use crate::config::Action;
use crate::tui::Exit;
use crate::tui::command::{Command, Effect};
use crate::tui::dialogs::Dialog;
use crate::tui::features::{export, filter, similar, trails, tuning};
use crate::tui::history::{HistoryEntry, Presentation};
use crate::tui::screens::{ReaderScreen, TextPosition};

impl Browser {
    pub fn execute(&mut self, command: Command) {
        match command {
            Command::Nothing => {}
            Command::Sequence(commands) => {
                for command in commands {
                    self.execute(command);
                }
            }
            Command::Perform(action) => self.perform(action),
            Command::Say(message) => self.say(message),
            Command::ShowError(error) => self.show_error(error),
            Command::OpenDialog(dialog) => self.dialog = Some(dialog),
            Command::Effect(effect) => self.effects.push_back(effect),
            Command::Quit => self.quit(),

            Command::StartTask(task) => self.work.start(task),
            Command::StopTask => self.work.stop(),
            Command::Retry => self.work.resume(),

            Command::Gather(gather) => self.work.start(self.ahead.take_over(gather)),
            Command::Push(entry) => {
                self.state.history_mut().push(entry);
                self.took_step();
            }
            Command::PushTrail(entry) => {
                self.state.history_mut().push_trail(entry);
                self.took_step();
            }
            Command::Replace(entry) => *self.state.history_mut().current_mut() = entry,
            Command::Refresh { entry, is_new_step } => self.refresh(entry, is_new_step),
            Command::Undo if self.undo_restores => self.undo_change(),
            Command::Undo => self.undo(),
            Command::Redo => self.redo(),

            Command::OpenScreen(screen) => self.state.history_mut().current_mut().open(screen),
            Command::CloseScreen => self.close_screen(),
            Command::ToggleSidebar => self.state.toggle_sidebar(),
            Command::OpenReader(reader) => self.open_reader(reader),
            Command::FindText(text) => self.find_text(text),
            Command::ShowMatch(position) => self.show_match(position),

            Command::Change(change) => self.change(change),
            Command::UndoChange => self.undo_change(),
            Command::RedoChange => self.redo_change(),

            Command::AskExport => self.ask_export(),
            Command::StartExport(task) => self.exports.start(task.label, task.run),
            Command::CancelExport => self.cancel_export(),
            Command::SaveAttachment(file) => self.execute(file.save()),

            Command::SearchAnswer(answer) => self.answer_search(answer),
            Command::RememberQuery(query) => self.state.remember_query(query),
            Command::FindSimilar(like) => self.execute(similar::find(&self.state, like)),
            Command::Filter(command) => self.execute(filter::run(command, &self.state)),
            Command::Tune(command) => self.execute(tuning::run(command, &self.state, &self.work)),
            Command::Trail(command) => {
                self.execute(trails::run(command, &self.state, &self.autosave));
            }
        }
    }

    fn quit(&mut self) {
        if self.exports.is_running() {
            let cancel = self.state.keys().name(Action::Cancel);
            self.say(format!("An export is still being written; {cancel} cancels it."));
        } else {
            self.effects.push_back(Effect::Exit(Exit::Quit));
        }
    }

    fn took_step(&mut self) {
        self.autosave.record_step();
        self.changed_set();
    }

    /// Whatever was running, or had failed, belongs to the set that was left.
    fn changed_set(&mut self) {
        self.undo_restores = false;
        self.work.stop();
        self.work.resume();
        self.autosave.record_change();
    }

    fn undo(&mut self) {
        if self.state.history_mut().undo() {
            self.changed_set();
        } else {
            self.say("This is the start of the trail.");
        }
    }

    fn redo(&mut self) {
        if self.state.history_mut().redo() {
            self.changed_set();
        } else {
            self.say("There is nothing to redo.");
        }
    }

    fn close_screen(&mut self) {
        self.work.stop();
        let history = self.state.history_mut();
        if history.current_mut().close_top() {
            return;
        }
        // A list with no panes behind it was a step of its own, and redo brings it back.
        if history.can_undo() {
            self.undo();
        } else {
            let view = history.current().view().clone();
            *history.current_mut() = HistoryEntry::pending(view, Presentation::Panes);
        }
    }

    fn find_text(&mut self, text: String) {
        let (screen, context) = self.state.screen_mut();
        if let Some(reader) = screen.downcast_mut::<ReaderScreen>() {
            let command = reader.find_text(text, &context);
            self.execute(command);
        }
    }

    fn show_match(&mut self, position: TextPosition) {
        let (screen, context) = self.state.screen_mut();
        if let Some(reader) = screen.downcast_mut::<ReaderScreen>() {
            reader.show_match(position, &context);
        }
    }

    fn ask_export(&mut self) {
        if self.exports.is_running() {
            self.say("The last export is still being written.");
        } else {
            self.execute(export::ask(&self.state));
        }
    }

    fn cancel_export(&mut self) {
        if self.exports.is_running() {
            self.exports.cancel();
            self.say("The export was cancelled.");
        }
    }

    fn answer_search(&mut self, answer: anyhow::Result<HistoryEntry>) {
        if let Some(Dialog::Search(search)) = &mut self.dialog {
            let response = search.receive(answer, self.state.keys());
            self.apply_response(response);
        }
    }
}
