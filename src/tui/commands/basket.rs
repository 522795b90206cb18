//! The basket, which collects documents across steps.

use std::sync::Arc;

use super::selection::ids;
use crate::browse::counted;
use crate::config::Action;
use crate::tui::browser::Browser;
use crate::tui::screens::{Show, Stop, toggle};

impl Browser {
    /// Puts what is chosen into the basket, or takes it out if all of it is there.
    pub fn collect(&mut self) {
        let Some(chosen) = self.chosen().filter(|chosen| self.is_whole(chosen)) else { return };
        let stop = self.stop();
        if stop.reader.is_none() && stop.tree.is_none() && self.lists_basket() {
            return self.take_out_of_basket();
        }
        self.start(
            "collecting",
            move |progress| chosen.ids(progress),
            |browser, ids| {
                let before = browser.basket.len();
                let added = toggle(Arc::make_mut(&mut browser.basket), ids);
                let moved = counted(browser.basket.len().abs_diff(before), "document");
                browser.unsaved = true;
                browser.say(match added {
                    true => format!(
                        "Put {moved} into the basket; {} lists it.",
                        browser.key(Action::Basket)
                    ),
                    false => format!("Took {moved} out of the basket."),
                });
            },
        );
    }

    pub(super) fn lists_basket(&self) -> bool {
        self.stop().list.as_ref().is_some_and(|list| list.is_basket)
    }

    /// Takes what is chosen in the basket's list out of both.
    pub(super) fn take_out_of_basket(&mut self) {
        let Some(list) = &self.stop().list else { return };
        let ids = ids(self.view().collection(), &list.chosen());
        self.drop_from_list(move |browser, stop| {
            let basket = Arc::make_mut(&mut browser.basket);
            let taken = ids.iter().filter(|&id| basket.remove(id)).count();
            (*browser.stop_mut(), browser.unsaved) = (stop, true);
            browser.say(format!("Took {} out of the basket.", counted(taken, "document")));
        });
    }

    pub fn show_basket(&mut self) {
        if self.basket.is_empty() {
            let collect = self.key(Action::Collect);
            return self
                .say(format!("The basket is empty; {collect} collects panes and documents."));
        }
        let basket = self.basket_set();
        let work = move |progress: &_| Stop::load(basket.resolve(progress)?, Show::List, progress);
        self.start("listing", work, |browser, mut stop| {
            stop.list.iter_mut().for_each(|list| list.is_basket = true);
            if browser.lists_basket() { *browser.stop_mut() = stop } else { browser.push(stop) }
        });
    }
}
