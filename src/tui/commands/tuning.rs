//! Scattering the same set in another way.

use clap::ValueEnum;

use super::{Deed, deed};
use crate::browse::{Algorithm, ClusterCount, Params, Settings, Step, Weighting};
use crate::config::name_of;
use crate::tui::browser::Browser;
use crate::tui::overlays::{Item, Menu, Prompt};
use crate::tui::screens::{Show, Stop};

impl Browser {
    /// The settings in force, or those about to be.
    fn settings(&self) -> &Settings {
        self.aimed
            .as_ref()
            .filter(|_| self.work.running().is_some())
            .unwrap_or(self.view().settings())
    }

    /// Scatters again with changed settings, and then says `news`.
    fn adjust(&mut self, news: String, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.settings().clone();
        change(&mut settings);
        let (set, step) = (self.whole_set(), Step::Adjust { settings: settings.clone() });
        let work = move |progress: &_| {
            Stop::load(set.resolve(progress)?.apply(step, progress)?, Show::Panes, progress)
        };
        self.start("scattering", work, |browser, stop| {
            browser.push(stop);
            if !news.is_empty() {
                browser.say(news);
            }
        });
        self.aimed = Some(settings);
    }

    pub fn recount(&mut self, more: bool) {
        let panes = self.stop().grid.iter().flat_map(|grid| &grid.scatter.panes);
        let shown = panes.filter(|pane| !pane.wordless).count();
        let Params { k, algorithm, .. } = self.settings().params;
        if algorithm == Algorithm::Threshold {
            return self.ask_threshold();
        }
        let k = match k {
            ClusterCount::Exactly(k) if self.work.running().is_some() => k,
            ClusterCount::Exactly(k) if k > shown && more => {
                return self.say("This set has too few distinct documents for more clusters.");
            }
            _ => shown,
        };
        if !more && k <= 2 {
            return self.say("Two clusters are the fewest.");
        }
        let k = ClusterCount::Exactly(if more { k + 1 } else { k - 1 });
        self.adjust(String::new(), |settings| settings.params.k = k);
    }

    pub fn reseed(&mut self) {
        let seed = self.settings().params.seed.wrapping_add(1);
        self.adjust(format!("Scattered with seed {seed}."), |settings| settings.params.seed = seed);
    }

    pub fn reweigh(&mut self) {
        let (weighting, news) = match self.settings().weighting {
            Weighting::Information => {
                (Weighting::Frequency, "frequency: the commonest in each pane")
            }
            Weighting::Frequency => {
                (Weighting::Information, "information: what sets each pane apart")
            }
        };
        self.adjust(format!("Terms by {news}."), |settings| settings.weighting = weighting);
    }

    pub fn ask_ban(&mut self) {
        let pane = self.stop().grid.as_ref().and_then(|grid| grid.focused());
        let terms = pane.into_iter().filter(|pane| !pane.wordless).flat_map(|pane| {
            [&pane.label].into_iter().chain(pane.terms.iter().map(|term| &term.text))
        });
        let advice = match &self.settings().banned[..] {
            [] => "tab goes through this pane's terms; commas separate several".into(),
            banned => {
                format!("tab suggests terms; naming one allows it again: {}", banned.join(", "))
            }
        };
        let prompt = Prompt::new("ban", advice).with_recall(terms.cloned().collect());
        self.ask(prompt, |browser, words, _| {
            let mut banned = browser.settings().banned.clone();
            for word in words.split(',').map(str::trim).filter(|word| !word.is_empty()) {
                match banned.iter().position(|old| old.to_lowercase() == word.to_lowercase()) {
                    Some(index) => _ = banned.remove(index),
                    None => banned.push(word.into()),
                }
            }
            let list = if banned.is_empty() { "nothing".into() } else { banned.join(", ") };
            browser.adjust(format!("Banned: {list}."), |settings| settings.banned = banned);
        });
    }

    pub fn ask_algorithm(&mut self) {
        use Algorithm::*;
        let Settings { params, features, .. } = self.settings().clone();
        let mut choices: Vec<(Item, Deed)> = Vec::new();
        for (item, algorithm) in items(params.algorithm) {
            choices.push((item, deed(move |browser| browser.use_algorithm(algorithm))));
        }
        let mut option = |name: &str, value: String, deed: Deed| {
            choices.push((Item::new(format!("{name}…"), value), deed));
        };
        if params.algorithm == Threshold {
            let value = params.threshold.map_or("auto".into(), |value| value.to_string());
            option("threshold", value, deed(Self::ask_threshold));
        } else {
            let value =
                if let ClusterCount::Exactly(k) = params.k { k.to_string() } else { "auto".into() };
            option("clusters", value, deed(Self::ask_count));
        }
        if matches!(params.algorithm, Threshold | Agglomerative) {
            option("linkage", name_of(&params.linkage), choose("linkage", |p| &mut p.linkage));
        }
        if matches!(params.algorithm, Em | Gaussian) {
            option("start", name_of(&params.init), choose("start", |p| &mut p.init));
        } else {
            option(
                "similarity",
                name_of(&params.similarity),
                choose("similarity", |p| &mut p.similarity),
            );
        }
        if params.algorithm == Gaussian {
            option("fields", features.join(", "), deed(Self::ask_features));
        }
        self.offer(Menu::one("Algorithm", choices, |browser, deed| deed(browser)));
    }

    fn use_algorithm(&mut self, algorithm: Algorithm) {
        if algorithm == Algorithm::Gaussian && self.settings().features.is_empty() {
            return self.ask_features();
        }
        let news = format!("Scattered by {}.", name_of(&algorithm));
        self.adjust(news, |settings| settings.params.algorithm = algorithm);
    }

    fn ask_features(&mut self) {
        let fields = self.view().field_names();
        if fields.is_empty() {
            return self.say("gaussian needs numeric fields, and these documents have no fields.");
        }
        let choices = fields.into_iter().map(|name| (Item::new(&name, ""), name));
        self.offer(Menu::many("Which numeric fields?", choices, |browser, features| {
            let choices = [("the fields alone", true), ("the fields and the terms", false)];
            let choices = choices.map(|(label, alone)| (Item::new(label, ""), alone));
            browser.offer(Menu::one("Cluster by", choices, |browser, alone| {
                browser.adjust("Scattered by gaussian.".into(), |settings| {
                    settings.params.algorithm = Algorithm::Gaussian;
                    (settings.features, settings.features_only) = (features, alone);
                });
            }));
        }));
    }

    fn ask_count(&mut self) {
        self.ask(Prompt::new("clusters", "a number, or auto"), |browser, text, _| {
            let k = match text.parse() {
                Ok(k @ 1..) => ClusterCount::Exactly(k),
                _ if text.eq_ignore_ascii_case("auto") => ClusterCount::Auto,
                _ => return browser.say(format!("{text} is neither a number above 0 nor auto.")),
            };
            browser.adjust(String::new(), |settings| settings.params.k = k);
        });
    }

    fn ask_threshold(&mut self) {
        let advice = "a similarity such as 0.05, or auto; a higher one makes more clusters";
        self.ask(Prompt::new("threshold", advice), |browser, text, _| {
            let threshold = match text.replace(',', ".").parse::<f32>() {
                Ok(threshold) if threshold.is_finite() && threshold >= 0.0 => Some(threshold),
                _ if text.eq_ignore_ascii_case("auto") => None,
                _ => return browser.say(format!("{text} is neither a similarity nor auto.")),
            };
            browser.adjust(String::new(), |settings| settings.params.threshold = threshold);
        });
    }
}

/// Each value of a choice, with the help that the command line gives for it.
pub fn items<T: ValueEnum + PartialEq>(current: impl Into<Option<T>>) -> Vec<(Item, T)> {
    let current = current.into();
    let item = |value: &T| {
        let help =
            value.to_possible_value().and_then(|value| value.get_help().map(|h| h.to_string()));
        Item::new(name_of(value), help.unwrap_or_default()).current(current.as_ref() == Some(value))
    };
    T::value_variants().iter().map(|value| (item(value), value.clone())).collect()
}

/// Opens a menu for one of the parameters.
fn choose<T: ValueEnum + PartialEq + Copy + 'static>(
    name: &'static str,
    field: fn(&mut Params) -> &mut T,
) -> Deed {
    deed(move |browser| {
        let current = *field(&mut browser.settings().params.clone());
        browser.offer(Menu::one(
            format!("Which {name}?"),
            items::<T>(current),
            move |browser, value| {
                let news = format!("Scattered with {} {name}.", name_of(&value));
                browser.adjust(news, |settings| *field(&mut settings.params) = value);
            },
        ));
    })
}
