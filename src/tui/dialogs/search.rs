//! Searching, with the hits shown while the query is typed.

use anyhow::Result;

use super::DialogResponse;
use super::line_editor::{EditResult, InputError, LineEditor};
use crate::browse::{QueryError, Step, Via};
use crate::config::{Action, Key, Keymap};
use crate::progress::{Cancelled, Progress};
use crate::text::counted;
use crate::tui::command::Command;
use crate::tui::history::{HistoryEntry, Presentation};
use crate::tui::paint::Canvas;
use crate::tui::selection::Selection;

const ADVICE: &str = "words, \"a phrase\", OR, -not, prefix*, from:, subject:, date:2004..2006";

/// Where and how to search.
struct SearchMode {
    name: &'static str,
    anywhere: bool,
    via: Via,
}

const MODES_IN_A_SET: &[SearchMode] = &[
    SearchMode { name: "this set", anywhere: false, via: Via::Index },
    SearchMode { name: "everything", anywhere: true, via: Via::Index },
    SearchMode { name: "this set via clusters", anywhere: false, via: Via::Clusters },
    SearchMode { name: "everything via clusters", anywhere: true, via: Via::Clusters },
];

/// When the set is everything, searching only the set makes the shorter command line.
const MODES_IN_EVERYTHING: &[SearchMode] = &[
    SearchMode { name: "everything", anywhere: false, via: Via::Index },
    SearchMode { name: "everything via clusters", anywhere: false, via: Via::Clusters },
];

/// How far the search for the text in the editor has come.
#[derive(Clone, Copy, PartialEq)]
enum SearchStage {
    NotStarted,
    Running,
    /// The hits, or the editor's error, are the answer.
    Answered,
}

pub struct SearchDialog {
    editor: LineEditor,
    within: Selection,
    /// Whether `within` is the whole collection.
    is_everything: bool,
    stage: SearchStage,
    /// The last list that a query gave.
    hits: Option<HistoryEntry>,
    /// Whether Enter was pressed before the answer came.
    is_submitted: bool,
}

impl SearchDialog {
    pub fn new(within: Selection, collection_size: usize, earlier_queries: &[String]) -> Self {
        let is_everything = within.count() == collection_size;
        let names = modes(is_everything).iter().map(|mode| mode.name.to_owned()).collect();
        let editor = LineEditor::new("search", ADVICE)
            .with_suggestions(earlier_queries.to_vec())
            .with_modes(names);
        Self {
            editor,
            within,
            is_everything,
            stage: SearchStage::NotStarted,
            hits: None,
            is_submitted: false,
        }
    }

    pub fn is_submitted(&self) -> bool {
        self.is_submitted
    }

    pub fn hits_mut(&mut self) -> Option<&mut HistoryEntry> {
        self.hits.as_mut()
    }

    fn mode(&self) -> &'static SearchMode {
        &modes(self.is_everything)[self.editor.mode()]
    }

    pub fn press(&mut self, key: Key, keys: &Keymap) -> Option<DialogResponse> {
        let old_text = self.editor.typed().to_owned();
        let old_mode = self.editor.mode();
        self.is_submitted = false;
        let result = self.editor.press(key)?;
        if self.editor.typed() != old_text || self.editor.mode() != old_mode {
            self.stage = SearchStage::NotStarted;
        }
        Some(match result {
            EditResult::Edited => DialogResponse::HANDLED,
            EditResult::Submitted => self.submit(keys),
            EditResult::Cancelled => DialogResponse::Close(Command::StopTask),
        })
    }

    /// The command that brings the hits up to date. It is asked for after a batch of keys, so that
    /// a pasted query is searched for only once.
    pub fn refresh(&mut self) -> Command {
        if self.editor.answer().is_empty() {
            self.hits = None;
            self.editor.set_advice(ADVICE);
            return Command::StopTask;
        }
        if self.stage != SearchStage::NotStarted {
            return Command::Nothing;
        }
        self.stage = SearchStage::Running;
        let within = self.within.clone();
        let &SearchMode { anywhere, via, .. } = self.mode();
        let step = Step::Query { query: self.editor.typed().to_owned(), anywhere, via };
        Command::task("searching", move |progress| match search(&within, step, progress) {
            Err(error) if error.is::<Cancelled>() => Err(error),
            answer => Ok(Command::SearchAnswer(answer)),
        })
    }

    pub fn receive(&mut self, answer: Result<HistoryEntry>, keys: &Keymap) -> DialogResponse {
        // Otherwise the text has changed since, and the answer is of no use.
        if self.stage == SearchStage::Running {
            self.stage = SearchStage::Answered;
            match answer {
                Ok(hits) => self.show_hits(hits),
                Err(error) => self.editor.set_error(input_error(&error)),
            }
        }
        if self.is_submitted { self.submit(keys) } else { DialogResponse::HANDLED }
    }

    fn show_hits(&mut self, hits: HistoryEntry) {
        let mut advice = match hits.view().len() {
            0 => "no matches".to_owned(),
            count => format!("{} · enter keeps them", counted(count, "hit")),
        };
        if let Some(note) = hits.view().footer_note() {
            advice += &format!(" · {note}");
        }
        self.editor.set_advice(advice);
        self.hits = Some(hits);
    }

    /// Makes the hits the current set, as soon as they are there.
    fn submit(&mut self, keys: &Keymap) -> DialogResponse {
        let query = self.editor.answer();
        if query.is_empty() {
            return DialogResponse::Close(Command::StopTask);
        }
        self.is_submitted = self.stage != SearchStage::Answered;
        if self.is_submitted || self.editor.has_error() {
            return DialogResponse::StayOpen(self.refresh());
        }
        let footer_note = self.hits.as_ref().and_then(|hits| hits.view().footer_note());
        let command = if let Some(hits) = self.hits.take()
            && !hits.view().is_empty()
        {
            Command::Push(hits)
        } else if let Some(note) = footer_note {
            Command::Say(format!("No hits for {query}; {note}."))
        } else if self.is_everything || self.mode().anywhere {
            Command::Say(format!("Nothing matches {query}."))
        } else {
            let key = keys.name(Action::Search);
            Command::Say(format!(
                "Nothing in this set matches {query}. To search everything, press {key}, up and tab."
            ))
        };
        DialogResponse::Close(Command::RememberQuery(query).then(command))
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        self.editor.draw(canvas);
    }
}

fn modes(is_everything: bool) -> &'static [SearchMode] {
    if is_everything { MODES_IN_EVERYTHING } else { MODES_IN_A_SET }
}

fn search(within: &Selection, step: Step, progress: &Progress) -> Result<HistoryEntry> {
    let hits = within.resolve(progress)?.apply(step, progress)?;
    HistoryEntry::load(hits, Presentation::List, progress)
}

fn input_error(error: &anyhow::Error) -> InputError {
    match error.downcast_ref::<QueryError>() {
        Some(error) => InputError { message: error.message.clone(), at: error.at.clone() },
        None => InputError { message: format!("{error:#}"), at: 0..0 },
    }
}
