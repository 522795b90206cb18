//! Narrowing a set by source, author, date or any field.

use super::deed;
use crate::browse::{Facet, FacetValue, Step, Via};
use crate::config::Screen;
use crate::tui::browser::Browser;
use crate::tui::overlays::{Item, Menu, Prompt};
use crate::tui::screens::Show;

impl Browser {
    pub fn ask_filter(&mut self) {
        let by = |name: &str, detail: &str, facet: Facet| {
            let name = name.to_owned();
            (Item::new(&name, detail), deed(|browser| browser.count_values(name, facet)))
        };
        let mut choices = vec![
            by("source", "list, newsgroup, folder or feed", Facet::Source),
            by("author", "", Facet::Author),
            by("year", "", Facet::Year),
            by("month", "", Facet::Month),
            (Item::new("date range", ""), deed(Self::ask_dates)),
        ];
        let fields = self.view().field_names().into_iter();
        choices.extend(fields.map(|name| by(&name, "field", Facet::Field(name.clone()))));
        self.offer(Menu::one("Filter by", choices, |browser, deed| deed(browser)));
    }

    fn count_values(&mut self, name: String, facet: Facet) {
        let within = self.in_view();
        let work = move |progress: &_| within.resolve(progress)?.facet(&facet, progress);
        self.start("counting", work, move |browser, values: Vec<FacetValue>| {
            if values.is_empty() {
                return browser.say(format!("No document in this set has a {name}."));
            }
            let choices = values.into_iter().map(|v| (Item::counted(v.value, v.count), v.query));
            let keep =
                |browser: &mut Browser, queries: Vec<_>| browser.filter(queries.join(" OR "));
            browser.offer(Menu::many(format!("Keep which {name}?"), choices, keep));
        });
    }

    fn ask_dates(&mut self) {
        let prompt = Prompt::new("dates", "such as 2004, 2004-03..2005, 2010.. or ..1999-06-30");
        self.ask(prompt, |browser, range, _| {
            let range = range.replace(" to ", "..").replace(' ', "");
            browser.filter(format!("date:{range}"));
        });
    }

    fn filter(&mut self, query: String) {
        let show = if self.stop().screen() == Screen::List { Show::List } else { Show::Either };
        let step = Step::Query { query, anywhere: false, via: Via::Index };
        self.go(self.in_view(), Some(step), show);
    }
}
