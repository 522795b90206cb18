//! Searching, with the hits shown as the query is typed.

use super::selection::Selection;
use crate::browse::{QueryError, Step, Via, counted};
use crate::config::{Action, Key};
use crate::progress::Cancelled;
use crate::tui::browser::Browser;
use crate::tui::overlays::{Overlay, Prompt, Verdict};
use crate::tui::screens::{Show, Stop};

const ADVICE: &str = "words, \"a phrase\", OR, -not, prefix*, from:, subject:, date:2004..2006";
const QUERIES_KEPT: usize = 100;

/// Where and how to look: whether anywhere, by what means, and the name of that.
const MODES: [(bool, Via, &str); 4] = [
    (false, Via::Index, "this set"),
    (true, Via::Index, "everything"),
    (false, Via::Clusters, "this set via clusters"),
    (true, Via::Clusters, "everything via clusters"),
];

pub struct Search {
    pub prompt: Prompt,
    within: Selection,
    /// The indexes into `MODES` that are on offer.
    modes: Vec<usize>,
    /// The text and mode that were last searched for.
    asked: (String, usize),
    /// The last list that a query gave.
    pub hits: Option<Stop>,
    /// Whether `hits` or the prompt's mistake is the answer to `asked`.
    answered: bool,
    submitted: bool,
}

impl Search {
    pub fn is_submitted(&self) -> bool {
        self.submitted
    }

    pub fn press(&mut self, key: Key) -> Option<Verdict> {
        let before = self.typed();
        let verdict = self.prompt.press(key);
        self.submitted = false;
        if self.typed() != before {
            // Even if the text comes back to what it was, its mistake has been cleared.
            self.asked.0.clear();
        }
        verdict
    }

    fn typed(&self) -> (String, usize) {
        (self.prompt.typed().to_owned(), self.prompt.mode)
    }
}

impl Browser {
    pub fn ask_search(&mut self) {
        let within = self.in_view();
        let is_everything = within.count == self.view().collection().len();
        let modes = if is_everything { vec![1, 3] } else { vec![0, 1, 2, 3] };
        let prompt = Prompt::new("search", ADVICE)
            .with_recall(self.queries.clone())
            .with_modes(modes.iter().map(|&mode| MODES[mode].2.into()).collect());
        let (asked, hits, answered, submitted) = Default::default();
        let search = Search { prompt, within, modes, asked, hits, answered, submitted };
        self.overlay = Some(Overlay::Search(Box::new(search)));
    }

    /// Starts a search if the query has changed.
    pub fn search_as_typed(&mut self) {
        let Some(Overlay::Search(search)) = &mut self.overlay else { return };
        let (query, mode) = search.typed();
        if query.trim().is_empty() {
            (search.hits, search.prompt.advice) = (None, ADVICE.into());
            return self.work.cancel();
        }
        if search.asked == search.typed() {
            return;
        }
        (search.asked, search.answered) = (search.typed(), false);
        let (anywhere, via, _) = MODES[search.modes[mode]];
        let within = search.within.clone();
        // At the root the two are the same, and the plain form makes the shorter command line.
        let anywhere = anywhere && search.modes.len() == MODES.len();
        let work = move |progress: &_| {
            let step = Step::Query { query, anywhere, via };
            let view = within.resolve(progress).and_then(|view| view.apply(step, progress));
            match view.and_then(|view| Stop::load(view, Show::List, progress)) {
                Err(error) if error.is::<Cancelled>() => Err(error),
                answer => Ok(answer),
            }
        };
        self.start("searching", work, Self::answer);
    }

    fn answer(&mut self, answer: anyhow::Result<Stop>) {
        let Some(Overlay::Search(mut search)) = self.overlay.take() else { return };
        match answer {
            _ if search.asked != search.typed() => {}
            Ok(hits) => {
                search.prompt.advice = match hits.view.len() {
                    0 => "no matches".into(),
                    count => format!("{} · enter keeps them", counted(count, "hit")),
                };
                (search.hits, search.answered) = (Some(hits), true);
            }
            Err(error) => {
                let at = error.downcast_ref::<QueryError>();
                let mistake = at.map(|error| (error.message.clone(), error.at.clone()));
                search.prompt.mistake = mistake.or(Some((format!("{error:#}"), 0..0)));
                search.answered = true;
            }
        }
        if search.submitted {
            self.submit(search)
        } else {
            self.overlay = Some(Overlay::Search(search))
        }
    }

    /// Makes the hits the current set, as soon as they are there.
    pub fn submit(&mut self, mut search: Box<Search>) {
        let query = search.prompt.answer();
        if query.is_empty() {
            return self.work.cancel();
        }
        search.submitted = !search.answered || search.asked != search.typed();
        if search.submitted || search.prompt.mistake.is_some() {
            self.overlay = Some(Overlay::Search(search));
            return self.search_as_typed();
        }
        self.queries.retain(|earlier| *earlier != query);
        self.queries.insert(0, query.clone());
        self.queries.truncate(QUERIES_KEPT);
        match search.hits.filter(|hits| !hits.view.is_empty()) {
            Some(hits) => self.push(hits),
            None if MODES[search.modes[search.prompt.mode]].0 => {
                self.say(format!("Nothing matches {query}."));
            }
            None => self.say(format!(
                "Nothing in this set matches {query}; {}, up and tab searches everything for it.",
                self.key(Action::Search)
            )),
        }
    }
}
