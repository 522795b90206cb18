//! Scattering the same set in another way.

mod change;
mod menus;

use crate::browse::{Algorithm, ClusterCount, Settings, Step, Weighting};
use crate::tui::command::{BackgroundTask, Command};
use crate::tui::history::{HistoryEntry, Presentation};
use crate::tui::screens::PanesScreen;
use crate::tui::state::BrowserState;
use crate::tui::work::Work;
use change::SettingChange;

pub enum TuningCommand {
    MoreClusters,
    FewerClusters,
    NextSeed,
    SwitchWeighting,
    AskAlgorithm,
    AskFeatures,
    AskBannedWords,
    Change(SettingChange),
}

pub fn run(command: TuningCommand, state: &BrowserState, work: &Work) -> Command {
    // A change builds on one that is still being scattered.
    let settings = work.new_settings().unwrap_or(state.view().settings());
    let panes = state.current().find::<PanesScreen>();
    let shown = panes.map_or(0, PanesScreen::cluster_count);
    match command {
        TuningCommand::MoreClusters => step_count(true, settings, shown, work.is_running()),
        TuningCommand::FewerClusters => step_count(false, settings, shown, work.is_running()),
        TuningCommand::NextSeed => {
            change(SettingChange::Seed(settings.params.seed.wrapping_add(1)))
        }
        TuningCommand::SwitchWeighting => {
            change(SettingChange::Weighting(match settings.weighting {
                Weighting::Information => Weighting::Frequency,
                Weighting::Frequency => Weighting::Information,
            }))
        }
        TuningCommand::AskAlgorithm => menus::ask_algorithm(settings),
        TuningCommand::AskFeatures => menus::ask_features(state.view()),
        TuningCommand::AskBannedWords => {
            menus::ask_banned_words(settings, panes.and_then(PanesScreen::focused_pane))
        }
        TuningCommand::Change(change) => scatter_with(change, settings.clone(), state),
    }
}

fn change(change: SettingChange) -> Command {
    Command::Tune(TuningCommand::Change(change))
}

/// One cluster more or fewer than are `shown`, or than are on their way.
fn step_count(more: bool, settings: &Settings, shown: usize, is_scattering: bool) -> Command {
    if settings.params.algorithm == Algorithm::Threshold {
        return menus::ask_threshold();
    }
    let k = match settings.params.k {
        ClusterCount::Exactly(k) if is_scattering => k,
        ClusterCount::Exactly(k) if more && k > shown => {
            return Command::say("This set has too few distinct documents for more clusters.");
        }
        ClusterCount::Exactly(_) | ClusterCount::Auto => shown,
    };
    if !more && k <= 2 {
        return Command::say("There must be at least two clusters.");
    }
    change(SettingChange::Count(ClusterCount::Exactly(if more { k + 1 } else { k - 1 })))
}

fn scatter_with(change: SettingChange, mut settings: Settings, state: &BrowserState) -> Command {
    let message = change.apply(&mut settings);
    let set = state.whole_set();
    let step = Step::Adjust { settings: settings.clone() };
    let mut task = BackgroundTask::new("scattering", move |progress| {
        let view = set.resolve(progress)?.apply(step, progress)?;
        let entry = HistoryEntry::load(view, Presentation::Panes, progress)?;
        Ok(Command::Push(entry).then(message.map_or(Command::Nothing, Command::Say)))
    });
    task.new_settings = Some(settings);
    Command::StartTask(task)
}
