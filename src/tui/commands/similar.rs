//! "More like this", and widening a set or a search.

use super::deed;
use super::selection::ids;
use crate::browse::{Like, Step, Via};
use crate::config::Screen;
use crate::tui::browser::Browser;
use crate::tui::overlays::{Item, Menu, Prompt};
use crate::tui::screens::Show;

impl Browser {
    pub fn similar(&mut self) {
        let stop = self.stop();
        let ids = |rows: Vec<_>| ids(stop.view.collection(), &rows);
        let like = match (stop.screen(), &stop.grid, &stop.list) {
            (Screen::Panes, Some(grid), _) => Like { panes: grid.chosen(), ..Like::default() },
            (Screen::List, _, Some(list)) if list.marks.len() + list.unwanted.len() > 0 => {
                let wanted = ids(Vec::from_iter(list.marks.clone()));
                if list.is_similar(&stop.view) {
                    return self.refine(wanted, ids(Vec::from_iter(list.unwanted.clone())));
                }
                Like { ids: wanted, ..Like::default() }
            }
            _ => match self.focused_document() {
                Some(row) => Like { ids: ids(vec![row]), ..Like::default() },
                None => return,
            },
        };
        self.find_like(like);
    }

    fn find_like(&mut self, like: Like) {
        let step =
            Step::Similar { like, anywhere: self.view().parent().is_some(), via: Via::Index };
        self.go(self.whole_set(), Some(step), Show::List);
    }

    /// Asks the question that gave this list again, with what the user said of its hits.
    fn refine(&mut self, wanted: Vec<String>, unwanted: Vec<String>) {
        let Some(mut step) = self.view().step().cloned() else { return };
        if let Step::Similar { like, .. } = &mut step {
            like.ids.retain(|id| !unwanted.contains(id));
            like.ids.extend(wanted);
            like.unwanted.extend(unwanted);
        }
        self.go(self.previous_set(), Some(step), Show::List);
    }

    pub fn ask_similar_text(&mut self) {
        let prompt = Prompt::new("more like", "describe or paste what you are looking for");
        self.ask(prompt, |browser, text, _| {
            browser.find_like(Like { text: Some(text), ..Like::default() });
        });
    }

    pub fn ask_widen(&mut self) {
        let show = if self.stop().screen() == Screen::List { Show::List } else { Show::Panes };
        let threads = Item::new("whole threads", "add the other messages of each thread");
        let within = self.marked_or_in_view();
        let mut choices = vec![(threads, deed(move |b| b.go(within, Some(Step::Threads), show)))];

        if let Some(
            step @ (&Step::Query { anywhere, via, .. } | &Step::Similar { anywhere, via, .. }),
        ) = self.view().step()
        {
            let mut again = |label: &str, detail: &str, place: bool, means: Via| {
                let mut step = step.clone();
                if let Step::Query { anywhere, via, .. } | Step::Similar { anywhere, via, .. } =
                    &mut step
                {
                    (*anywhere, *via) = (place, means);
                }
                let from = self.previous_set();
                choices
                    .push((Item::new(label, detail), deed(move |b| b.go(from, Some(step), show))));
            };
            match anywhere {
                _ if self.previous_set().count == self.view().collection().len() => {}
                true => again("the previous set", "the same search, only there", false, via),
                false => again("everything", "the same search in the whole collection", true, via),
            }
            match via {
                Via::Index => again(
                    "via clusters",
                    "rank clusters, then their documents",
                    anywhere,
                    Via::Clusters,
                ),
                Via::Clusters => again("via the index", "rank all documents", anywhere, Via::Index),
            }
        }
        self.offer(Menu::one("Widen", choices, |browser, deed| deed(browser)));
    }
}
