//! The scope and clustering flags together, in their order, which clap's derive can't tell.

use std::path::Path;

use anyhow::Context;
use clap::error::ErrorKind;
use clap::{ArgMatches, Command};

use super::flag::{CommandWords, NotPrintable};
use super::settings::{self, SettingFlag};
use super::steps::{self, StepFlag, StepSource};
use crate::browse::{Settings, Step, View};
use crate::cli::messages::underline_query_error;
use crate::library;
use crate::progress::Progress;

/// A trail as flags gave it.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    first: PlanSection,
    /// One for each `--then`.
    later: Vec<PlanSection>,
}

/// The flags up to a `--then`. Its settings hold for all its steps, wherever they stand among them.
#[derive(Clone, Debug, Default)]
struct PlanSection {
    settings: Vec<SettingFlag>,
    steps: Vec<StepSource>,
}

impl Plan {
    fn parse(matches: &ArgMatches) -> anyhow::Result<Self> {
        let mut plan = Self::default();
        let mut then_positions = Vec::new();
        for (position, flag) in flags_in_order::<StepFlag>(matches) {
            let section = plan.section_mut(then_positions.len());
            match flag {
                StepFlag::Take(source) => section.steps.push(source),
                StepFlag::Amend(amendment) => amendment.apply_to(section.last_given_step())?,
                StepFlag::Then => {
                    plan.later.push(PlanSection::default());
                    then_positions.push(position);
                }
            }
        }
        for (position, flag) in flags_in_order::<SettingFlag>(matches) {
            let thens_before = then_positions.partition_point(|&then| then < position);
            plan.section_mut(thens_before).settings.push(flag);
        }
        Ok(plan)
    }

    fn section_mut(&mut self, number: usize) -> &mut PlanSection {
        if number == 0 { &mut self.first } else { &mut self.later[number - 1] }
    }

    fn sections(&self) -> impl Iterator<Item = &PlanSection> {
        std::iter::once(&self.first).chain(&self.later)
    }

    /// The settings at the root, given those of the configuration.
    pub fn initial_settings(&self, configured: Settings) -> Settings {
        self.first.adjust(configured)
    }

    pub fn has_steps(&self) -> bool {
        !self.first.steps.is_empty() || !self.later.is_empty()
    }

    /// Whether `-k` was given.
    pub fn names_k(&self) -> bool {
        let mut flags = self.sections().flat_map(|section| &section.settings);
        flags.any(|flag| matches!(flag, SettingFlag::Clusters(_)))
    }

    /// Whether `--algorithm all` was given.
    pub fn names_all_algorithms(&self) -> bool {
        let mut flags = self.sections().flat_map(|section| &section.settings);
        flags.any(|flag| matches!(flag, SettingFlag::AllAlgorithms))
    }

    /// Takes the steps, from a root view that has the [`Plan::initial_settings`].
    pub fn follow(&self, mut view: View, progress: &Progress) -> anyhow::Result<View> {
        for section in self.sections() {
            view = section.adjust_view(&view, progress)?;
            for source in &section.steps {
                view = section.take(source, &view, progress)?;
            }
        }
        Ok(view)
    }

    /// The steps of a plan that names no file, with an adjustment for each `--then`.
    #[cfg(test)]
    pub fn given_steps(&self, mut settings: Settings) -> Vec<Step> {
        let mut steps = Vec::new();
        for (number, section) in self.sections().enumerate() {
            if number > 0 {
                settings = section.adjust(settings);
                steps.push(Step::Adjust { settings: settings.clone() });
            }
            for source in &section.steps {
                let StepSource::Given(step) = source else { panic!("{source:?} names a file") };
                steps.push(step.clone());
            }
        }
        steps
    }
}

/// The flags that give a trail. This is the inverse of parsing a [`Plan`].
pub fn print_plan(initial: &Settings, steps: &[&Step]) -> Result<CommandWords, NotPrintable> {
    let mut words = CommandWords::default();
    settings::print_initial(initial, &mut words)?;
    let mut current = initial;
    for step in steps {
        steps::print(step, current, &mut words)?;
        if let Step::Adjust { settings } = step {
            current = settings;
        }
    }
    Ok(words)
}

impl PlanSection {
    fn last_given_step(&mut self) -> Option<&mut Step> {
        match self.steps.last_mut()? {
            StepSource::Given(step) => Some(step),
            StepSource::IdsFile(_) | StepSource::TrailFile(_) => None,
        }
    }

    fn adjust(&self, mut settings: Settings) -> Settings {
        for flag in &self.settings {
            flag.apply_to(&mut settings);
        }
        settings
    }

    fn adjust_view(&self, view: &View, progress: &Progress) -> anyhow::Result<View> {
        with_settings(view, self.adjust(view.settings().clone()), progress)
    }

    fn take(&self, source: &StepSource, view: &View, progress: &Progress) -> anyhow::Result<View> {
        match source {
            StepSource::Given(step) => view
                .apply(step.clone(), progress)
                .map_err(|error| underline_query_error(error, step)),
            StepSource::IdsFile(path) => view.apply(Step::Ids { ids: read_ids(path)? }, progress),
            StepSource::TrailFile(name) => {
                // A trail is taken with its own settings, and the flags hold again after it.
                let trail = library::load_trail(name, view.collection())?;
                let start = with_settings(view, trail.settings, progress)?;
                self.adjust_view(&start.follow(&trail.steps, progress)?, progress)
            }
        }
    }
}

fn with_settings(view: &View, settings: Settings, progress: &Progress) -> anyhow::Result<View> {
    if settings == *view.settings() {
        return Ok(view.clone());
    }
    view.apply(Step::Adjust { settings }, progress)
}

fn read_ids(path: &Path) -> anyhow::Result<Vec<String>> {
    let file = if path == Path::new("-") { Path::new("/dev/stdin") } else { path };
    let bytes = std::fs::read(file).with_context(|| format!("cannot read {}", path.display()))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let lines = text.split(['\r', '\n']).map(str::trim);
    Ok(lines.filter(|id| !id.is_empty()).map(str::to_owned).collect())
}

/// The flags whose meaning has the type `T`, each with its position on the command line.
fn flags_in_order<T: Clone + Send + Sync + 'static>(matches: &ArgMatches) -> Vec<(usize, T)> {
    let mut flags = Vec::new();
    for id in matches.ids() {
        if let Ok(Some(values)) = matches.try_get_many::<T>(id.as_str())
            && let Some(positions) = matches.indices_of(id.as_str())
        {
            flags.extend(positions.zip(values.cloned()));
        }
    }
    flags.sort_by_key(|&(position, _)| position);
    flags
}

impl clap::Args for Plan {
    fn augment_args(command: Command) -> Command {
        // Only the command that runs needs them, and defining them for all slows every start.
        command.defer(|command| {
            let steps = steps::definitions().into_iter();
            let settings = settings::definitions().into_iter();
            command
                .args(steps.map(|arg| arg.help_heading("Scope (steps, taken in the order given)")))
                .args(settings.map(|arg| arg.help_heading("Clustering")))
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Plan {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Self::parse(matches).map_err(|error| clap::Error::raw(ErrorKind::ArgumentConflict, error))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
