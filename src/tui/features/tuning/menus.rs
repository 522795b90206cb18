//! The menus and prompts that ask for a change of settings.

use super::change::SettingChange;
use super::{TuningCommand, change};
use crate::browse::{Algorithm, ClusterCount, Digest, Settings, View};
use crate::choice::Choice;
use crate::tui::command::Command;
use crate::tui::dialogs::{LineEditor, Menu, MenuItem, Prompt};

/// Offers every algorithm, and then the options of the one in use.
pub fn ask_algorithm(settings: &Settings) -> Command {
    let mut choices = Vec::new();
    for &algorithm in Algorithm::ALL {
        let command = if algorithm == Algorithm::Gaussian && settings.features.is_empty() {
            Command::Tune(TuningCommand::AskFeatures)
        } else {
            change(SettingChange::Algorithm(algorithm))
        };
        choices.push((MenuItem::for_choice(algorithm, Some(settings.params.algorithm)), command));
    }
    choices.extend(algorithm_options(settings));
    Command::dialog(Menu::one("Algorithm", choices))
}

fn algorithm_options(settings: &Settings) -> Vec<(MenuItem, Command)> {
    let params = settings.params;
    let count = (MenuItem::new("clusters…", params.k.to_string()), ask_count());
    let similarity = choice_option("similarity", params.similarity, SettingChange::Similarity);
    let linkage = choice_option("linkage", params.linkage, SettingChange::Linkage);
    let start = choice_option("start", params.init, SettingChange::Init);
    match params.algorithm {
        Algorithm::Buckshot | Algorithm::Classic | Algorithm::Kmeans | Algorithm::Bisecting => {
            vec![count, similarity]
        }
        Algorithm::Agglomerative => vec![count, linkage, similarity],
        Algorithm::Threshold => {
            let value = params.threshold.map_or("auto".into(), |value| value.to_string());
            vec![(MenuItem::new("threshold…", value), ask_threshold()), linkage, similarity]
        }
        Algorithm::Em => vec![count, start],
        Algorithm::Gaussian => {
            let fields = MenuItem::new("fields…", settings.features.join(", "));
            vec![count, start, (fields, Command::Tune(TuningCommand::AskFeatures))]
        }
    }
}

/// An item that opens a menu of an option's values.
fn choice_option<T: Choice>(
    name: &str,
    current: T,
    set: fn(T) -> SettingChange,
) -> (MenuItem, Command) {
    let mut choices = Vec::new();
    for &value in T::ALL {
        choices.push((MenuItem::for_choice(value, Some(current)), change(set(value))));
    }
    let menu = Menu::one(format!("Which {name}?"), choices);
    (MenuItem::new(format!("{name}…"), current.name()), Command::dialog(menu))
}

pub fn ask_features(view: &View) -> Command {
    let mut choices = Vec::new();
    for name in view.field_names() {
        choices.push((MenuItem::new(&name, ""), name));
    }
    if choices.is_empty() {
        return Command::say("gaussian needs numeric fields, and these documents have no fields.");
    }
    Command::dialog(Menu::many("Which numeric fields?", choices, ask_whether_to_use_terms))
}

fn ask_whether_to_use_terms(fields: Vec<String>) -> Command {
    let mut choices = Vec::new();
    for (label, without_terms) in [("the fields alone", true), ("the fields and the terms", false)]
    {
        let features = SettingChange::Features { fields: fields.clone(), without_terms };
        choices.push((MenuItem::new(label, ""), change(features)));
    }
    Command::dialog(Menu::one("Cluster by", choices))
}

fn ask_count() -> Command {
    let editor = LineEditor::new("clusters", "a number, or auto");
    Command::dialog(Prompt::new(editor, |text| match text.parse::<ClusterCount>() {
        Ok(k) => change(SettingChange::Count(k)),
        Err(error) => Command::ShowError(error.into()),
    }))
}

pub fn ask_threshold() -> Command {
    let advice = "a similarity such as 0.05, or auto; a higher one makes more clusters";
    Command::dialog(Prompt::new(LineEditor::new("threshold", advice), |text| {
        if text.eq_ignore_ascii_case("auto") {
            return change(SettingChange::Threshold(None));
        }
        match text.replace(',', ".").parse::<f32>() {
            Ok(value) if value.is_finite() && value >= 0.0 => {
                change(SettingChange::Threshold(Some(value)))
            }
            _ => Command::Say(format!("{text} is neither a similarity nor auto.")),
        }
    }))
}

/// The label and the terms of the focused pane are suggested.
pub fn ask_banned_words(settings: &Settings, pane: Option<&Digest>) -> Command {
    let mut suggestions = Vec::new();
    if let Some(pane) = pane
        && !pane.wordless
    {
        suggestions.extend(pane.label_parts().map(str::to_owned));
        suggestions.extend(pane.terms.iter().map(|term| term.text.clone()));
    }
    let advice = if settings.banned.is_empty() {
        "tab goes through this pane's terms; commas separate several".into()
    } else {
        format!(
            "tab suggests terms; type a banned word to allow it again: {}",
            settings.banned.join(", ")
        )
    };
    let editor = LineEditor::new("ban", advice).with_suggestions(suggestions);
    Command::dialog(Prompt::new(editor, |text| {
        let words = text.split(',').map(str::trim).filter(|word| !word.is_empty());
        change(SettingChange::ToggleBanned(words.map(str::to_owned).collect()))
    }))
}
