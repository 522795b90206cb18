//! Saving the trail as it grows, resuming it, and trails with names.

use std::sync::Arc;

use anyhow::Result;

use super::deed;
use crate::browse::saved::{Session, Shelf};
use crate::browse::{Collection, View, format_date};
use crate::config::Action;
use crate::progress::Progress;
use crate::tui::browser::Browser;
use crate::tui::overlays::{Item, Menu, Prompt};
use crate::tui::screens::{Show, Stop};

/// What is kept for a collection from one run to the next.
#[derive(Default)]
pub struct Kept {
    /// There is none if nothing is to be kept, or if what is there could not be read.
    shelf: Option<Shelf>,
    trouble: Option<anyhow::Error>,
    /// Where the last run ended.
    pub last: Option<Arc<Session>>,
    /// Whether the user has yet to take a step of their own.
    pub offered: bool,
}

impl Kept {
    pub fn load(collection: &Collection) -> Self {
        let load = || -> Result<Self> {
            let Some(shelf) = Shelf::of(collection)? else { return Ok(Self::default()) };
            let last = shelf.last()?.map(Arc::new);
            shelf.note_visit(collection)?;
            Ok(Self { shelf: Some(shelf), last, ..Self::default() })
        };
        load().unwrap_or_else(|error| Self { trouble: Some(error), ..Self::default() })
    }
}

impl Browser {
    /// Takes in the complete index, and what was kept for it. The basket always comes back.
    pub fn complete_with(&mut self, complete: Collection, mut kept: Kept, may_offer: bool) {
        if let Some(error) = kept.trouble.take() {
            self.complain(error.context("the trail will not be saved"));
        }
        self.unsaved = self.can_undo() && may_offer || !self.basket.is_empty();
        if let Some(last) = &kept.last {
            let (known, gone): (Vec<_>, Vec<_>) =
                last.basket.iter().cloned().partition(|id| complete.row_of(id).is_some());
            if !gone.is_empty() {
                self.say(format!(
                    "{} of the basket's documents are no longer in the sources.",
                    gone.len()
                ));
            }
            Arc::make_mut(&mut self.basket).extend(known);
            self.queries.extend_from_slice(&last.queries);
            kept.offered = may_offer && !self.can_undo() && last.heading.steps > 0;
        }
        (self.complete, self.kept) = (Some(complete), kept);
    }

    /// The work of putting the present state into a session.
    fn session(&self) -> impl FnOnce(&Progress) -> Result<Session> + Send + use<> {
        let stop = self.stop();
        let listed = stop.grid.is_none() && stop.pending != Some(Show::Panes);
        let (set, basket, queries) = (self.whole_set(), self.basket.clone(), self.queries.clone());
        move |progress| Session::new(&set.resolve(progress)?, listed, basket, queries)
    }

    pub fn save(&mut self) {
        let Some(shelf) = self.kept.shelf.clone().filter(|_| self.unsaved) else { return };
        self.unsaved = false;
        // Until the user goes somewhere else, the trail worth keeping is still last time's.
        let earlier = self.kept.last.clone().filter(|_| self.kept.offered);
        let session = self.session();
        self.saves.start("saving", move |progress| {
            let now = session(progress)?;
            shelf.save_last(&match earlier {
                Some(earlier) => {
                    Session { basket: now.basket, queries: now.queries, ..(*earlier).clone() }
                }
                None => now,
            })
        });
    }

    pub fn resume(&mut self) {
        match (self.kept.last.clone().filter(|last| last.heading.steps > 0), &self.complete) {
            (_, None) => self.say("Indexing is not done yet."),
            _ if self.view().collection().is_preview() => self.leave_preview(),
            (Some(last), _) => self.replay(move || Ok(last)),
            (None, _) => self.say("There is no trail from last time."),
        }
    }

    fn replay(&mut self, load: impl FnOnce() -> Result<Arc<Session>> + Send + 'static) {
        let Some(collection) = self.complete.clone() else { return };
        let work = move |progress: &_| {
            let session = load()?;
            let view = View::replay(&collection, &session.trail, progress)?;
            let show = if session.listed || view.is_empty() { Show::List } else { Show::Panes };
            Stop::load(view, show, progress)
        };
        self.start("resuming", work, Self::follow);
    }

    pub fn ask_trail(&mut self) {
        let Some(shelf) = self.kept.shelf.clone() else {
            return self.say(match self.complete {
                Some(_) => "No trails are kept for this collection.",
                None => "Trails can be kept once indexing is done.",
            });
        };
        let listed = shelf.clone();
        self.start(
            "listing",
            move |_| listed.named(),
            move |browser, named| {
                let names: Vec<String> = named.iter().map(|(name, _)| name.clone()).collect();
                let own = shelf.clone();
                let mut choices =
                    vec![(Item::new("name this trail…", ""), deed(|b| b.ask_name(own, names)))];
                if let Some(last) = browser.kept.last.clone().filter(|last| last.heading.steps > 0)
                {
                    let item = Item::new("last time", last.heading.place());
                    choices.push((item, deed(|browser| browser.replay(|| Ok(last)))));
                }
                for (name, heading) in named {
                    let about = heading.map_or_else(
                        |error| format!("{error:#}"),
                        |heading| format!("{}  {}", format_date(heading.saved), heading.place()),
                    );
                    let (item, shelf) = (Item::new(&name, about), shelf.clone());
                    choices
                        .push((item, deed(|b| b.replay(move || shelf.load(&name).map(Arc::new)))));
                }
                browser.offer(Menu::one("Trails", choices, |browser, deed| deed(browser)));
            },
        );
    }

    fn ask_name(&mut self, shelf: Shelf, taken: Vec<String>) {
        let advice =
            format!("{} opens it again, and so does --trail NAME", self.key(Action::Trails));
        self.ask(Prompt::new("name", advice), move |browser, name, _| {
            let (shown, exists) = (name.clone(), taken.contains(&name));
            let save = move |browser: &mut Browser| {
                let (session, news) = (browser.session(), format!("Saved the trail as {name}."));
                let work = move |progress: &_| shelf.save(&name, &session(progress)?);
                browser.start("saving", work, |browser, ()| browser.say(news));
            };
            if exists { browser.confirm_overwrite(&shown, save) } else { save(browser) }
        });
    }
}
