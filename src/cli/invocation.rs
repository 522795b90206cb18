//! What all commands share: opening their sources, taking their steps, and how they end.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::ensure;

use super::args::{GeneralArgs, OpeningArgs, ScopeArgs};
use super::messages::{warn, warn_of_skipped};
use super::scope::Plan;
use super::watch;
use crate::browse::{ASIDE, Collection, Request, Settings, View};
use crate::config::Config;
use crate::library;
use crate::progress::Progress;
use crate::text::counted;

/// How many skipped files and notes a command other than `index` names.
const MAX_WARNINGS: usize = 10;

/// How a command ended. The values are its exit statuses.
#[derive(Clone, Copy, PartialEq)]
pub enum ExitStatus {
    Done = 0,
    NothingMatched = 1,
    Failed = 2,
    Interrupted = 130,
}

impl ExitStatus {
    /// The status of a command that has printed a view.
    pub fn of(view: &View) -> Self {
        if view.is_empty() { Self::NothingMatched } else { Self::Done }
    }
}

/// One run of the program.
pub struct Invocation {
    pub general: GeneralArgs,
    pub progress: Progress,
    /// Whether it has asked for a collection by its sources, from which an index can be made again.
    pub has_named_sources: AtomicBool,
}

impl Invocation {
    pub fn config(&self) -> anyhow::Result<Config> {
        Config::load(self.general.config.as_deref())
    }

    pub fn request(&self, sources: Vec<PathBuf>, opening: OpeningArgs) -> Request {
        let request = Request {
            sources,
            index: opening.index,
            no_cache: self.general.no_cache,
            rebuild: false,
            reading: opening.reading.into(),
        };
        self.has_named_sources.store(library::names_sources(&request), Ordering::Relaxed);
        request
    }

    /// Runs some work, showing its progress if it takes a while.
    pub fn with_progress<T>(&self, work: impl FnOnce(&Progress) -> T) -> T {
        watch::with_progress(&self.progress, || work(&self.progress))
    }

    /// Opens a collection, and says what was left out of it.
    pub fn open(&self, request: &Request) -> anyhow::Result<Collection> {
        let collection = self.with_progress(|progress| library::open(request, progress))?;
        if collection.has_raw_sources() {
            let report = collection.try_report()?;
            warn_of_skipped(&report.skipped, MAX_WARNINGS);
            // How a file was read is news only in the run that read it.
            if report.added > 0 {
                for note in report.notes.iter().take(MAX_WARNINGS) {
                    warn(note);
                }
            }
        }
        for warning in collection.warnings() {
            warn(warning);
        }
        // The process is about to end, which unmaps the index faster than a drop does.
        std::mem::forget(collection.clone());
        Ok(collection)
    }

    /// Opens the sources and takes the steps, for a command that runs one algorithm.
    pub fn view(&self, scope: ScopeArgs) -> anyhow::Result<View> {
        refuse_all_algorithms(&scope.plan)?;
        self.view_for_comparison(scope)
    }

    /// The same for `eval`, which also takes `--algorithm all`.
    pub fn view_for_comparison(&self, scope: ScopeArgs) -> anyhow::Result<View> {
        self.view_from(scope, |collection, settings| {
            let aside = collection.annotations().rows(ASIDE).len();
            if aside > 0 {
                warn(&format!("{} set aside; tag:{ASIDE} finds them", counted(aside, "document")));
            }
            View::root(collection, settings)
        })
    }

    /// Like [`Self::view`], but starting from what is set aside too.
    pub fn view_with_aside(&self, scope: ScopeArgs) -> anyhow::Result<View> {
        refuse_all_algorithms(&scope.plan)?;
        self.view_from(scope, View::root_with_aside)
    }

    fn view_from(
        &self,
        scope: ScopeArgs,
        root: fn(&Collection, Settings) -> View,
    ) -> anyhow::Result<View> {
        let ScopeArgs { plan, source } = scope;
        let settings = initial_settings(&plan, &self.config()?)?;
        let collection = self.open(&self.request(source.sources, source.opening))?;
        let root = root(&collection, settings);
        let view = self.with_progress(|progress| plan.follow(root, progress))?;
        for note in view.footer_notes() {
            warn(&note);
        }
        Ok(view)
    }
}

/// Checked here, so that a bad flag is refused before the sources are indexed.
pub fn initial_settings(plan: &Plan, config: &Config) -> anyhow::Result<Settings> {
    let settings = plan.initial_settings(config.settings());
    settings.params.validate()?;
    Ok(settings)
}

pub fn refuse_all_algorithms(plan: &Plan) -> anyhow::Result<()> {
    ensure!(!plan.names_all_algorithms(), "only `eval` takes --algorithm all");
    Ok(())
}
