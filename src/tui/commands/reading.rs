//! Opening documents, and moving between and within them.

use crate::browse::Row;
use crate::config::Action;
use crate::tui::app::Effect;
use crate::tui::browser::Browser;
use crate::tui::external::Guest;
use crate::tui::overlays::Prompt;
use crate::tui::screens::{Find, Form, Reader, as_text};

impl Browser {
    pub fn read(&mut self, row: Option<Row>) {
        let Some(row) = row else { return };
        let stop = self.stop();
        let find = match (&stop.reader, &stop.list) {
            (Some(Reader { find: find @ Find::Text(_), .. }), _) => find.clone(),
            (_, list) => {
                Find::Words(list.iter().flat_map(|l| l.words_for(&stop.view, row)).collect())
            }
        };
        let collection = stop.view.collection().clone();
        let form = Form { raw: false, ..self.form };
        let work = move |_: &_| Reader::open(&collection, row, form, find);
        self.start("opening", work, move |browser, reader| {
            browser.form = form;
            let stop = browser.stop_mut();
            stop.list.iter_mut().for_each(|list| list.reveal(row));
            stop.reader = Some(reader);
        });
    }

    /// Shows the same document in another form.
    pub fn reform(&mut self, form: Form) {
        let Some(Reader { row, find, .. }) = &self.stop().reader else { return };
        let (collection, row, find) = (self.view().collection().clone(), *row, find.clone());
        let work = move |_: &_| Reader::open(&collection, row, form, find);
        self.start("opening", work, move |browser, mut reader| {
            browser.form = form;
            let stop = browser.stop_mut();
            stop.reader.iter().for_each(|old| reader.keep_place(old));
            stop.reader = Some(reader);
        });
    }

    /// Goes to the next or previous document of the thread, if it has others, or else of the list.
    pub fn turn(&mut self, forward: bool, in_thread: bool) {
        let stop = self.stop();
        let (row, of) = match &stop.reader {
            Some(reader) if in_thread && reader.outline.len() > 1 => {
                (reader.neighbour(forward), "thread")
            }
            _ => (stop.list.as_ref().and_then(|list| list.neighbour(forward)), "list"),
        };
        if row.is_none() {
            self.say(format!("This is the {} of the {of}.", if forward { "end" } else { "start" }));
        }
        self.read(row);
    }

    /// A page down, or from the last page on to the next document.
    pub fn read_on(&mut self) {
        let (stop, scene) = self.stage();
        match &mut stop.reader {
            Some(reader) if !reader.is_at_end(scene) => reader.act(Action::PageDown, scene),
            _ => self.turn(true, false),
        }
    }

    pub fn ask_find(&mut self) {
        let [next, previous] = [Action::NextMatch, Action::PreviousMatch].map(|a| self.key(a));
        let advice =
            format!("text in any letter case; then {next} and {previous} go between matches");
        self.ask(Prompt::new("find", advice), |browser, text, _| {
            if let Some(reader) = &mut browser.stop_mut().reader {
                reader.find = Find::Text(text);
            }
            browser.jump(true);
        });
    }

    pub fn jump(&mut self, forward: bool) {
        let (stop, scene) = self.stage();
        let Some(reader) = &mut stop.reader else { return };
        if !reader.jump(stop.view.collection(), forward, scene) {
            let news = match &reader.find {
                Find::Text(text) => format!("“{text}” is not in this document."),
                Find::Words(_) => format!("No matches; {} finds text.", self.key(Action::Search)),
            };
            self.say(news);
        }
    }

    pub fn open_outside(&mut self, in_editor: bool) {
        let Some(row) = self.focused_document() else { return };
        let collection = self.view().collection().clone();
        let raw = self.stop().reader.as_ref().is_some_and(|reader| reader.form.raw);
        let form = Form { raw, quotes_folded: false, ..self.form };
        let work = move |_: &_| as_text(&collection, row, form);
        self.start("opening", work, move |browser, text| {
            let guest = if in_editor { Guest::Editor(text) } else { Guest::Pager(text) };
            browser.effects.push_back(Effect::Run(guest));
        });
    }
}
