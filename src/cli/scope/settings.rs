//! The clustering flags.

use std::fmt::Display;

use clap::Arg;
use clap::builder::TypedValueParser;

use super::flag::{CommandWords, NotPrintable, option, switch};
use crate::browse::{
    Algorithm, ClusterCount, Init, Linkage, Params, Settings, Similarity, Weighting,
};
use crate::choice::Choice;
use crate::cli::choices::{choice_parser, with_unlisted_name};

/// What one clustering flag says.
#[derive(Clone, Debug)]
pub enum SettingFlag {
    Clusters(ClusterCount),
    Seed(u64),
    Algorithm(Algorithm),
    /// Only `eval` takes this, to compare them.
    AllAlgorithms,
    Terms(Weighting),
    Similarity(Similarity),
    Linkage(Linkage),
    Threshold(Option<f32>),
    Init(Init),
    Features(Vec<String>),
    FeaturesOnly(bool),
    Ban(String),
    Unban(String),
}

/// The flags that hold for every algorithm, and then those that only some have.
pub fn definitions() -> Vec<Arg> {
    let clusters = |text: &str| text.parse().map(SettingFlag::Clusters);
    let seed = |text: &str| text.parse().map(SettingFlag::Seed);
    let algorithm = with_unlisted_name("all")
        .map(|algorithm| algorithm.map_or(SettingFlag::AllAlgorithms, SettingFlag::Algorithm));
    let ban = |word: &str| anyhow::Ok(SettingFlag::Ban(word.to_owned()));
    let unban = |word: &str| anyhow::Ok(SettingFlag::Unban(word.to_owned()));
    let mut flags = vec![
        option("clusters", "N", "How many clusters to make, or `auto` [default: 8]", clusters)
            .short('k'),
        option(
            "seed",
            "N",
            "The seed for random choices. Another seed gives other clusters [default: 0]",
            seed,
        ),
        option("algorithm", "NAME", "The clustering method [default: buckshot]", algorithm)
            .ignore_case(true),
        choice(
            "terms",
            "WEIGHTING",
            "How the terms of a pane are chosen [default: information]",
            SettingFlag::Terms,
        ),
        option("ban", "WORD", "Ignore this word when clustering and labelling (repeatable)", ban),
        option("unban", "WORD", "Allow a banned word again (repeatable)", unban),
    ];
    flags.extend(algorithm_options());
    flags
}

fn algorithm_options() -> [Arg; 7] {
    let features = |names: &str| anyhow::Ok(SettingFlag::Features(parse_features(names)));
    [
        choice(
            "similarity",
            "MEASURE",
            "How all methods but buckshot compare documents [default: cosine]",
            SettingFlag::Similarity,
        ),
        choice(
            "linkage",
            "LINKAGE",
            "How threshold, agglomerative and bottom-up trees compare clusters [default: average]",
            SettingFlag::Linkage,
        ),
        option(
            "threshold",
            "SIMILARITY",
            "The similarity at which the threshold method lets a document join a cluster [default: auto]",
            parse_threshold,
        ),
        choice("init", "START", "How em and gaussian start [default: kmeans]", SettingFlag::Init),
        option("features", "A,B", "The numeric fields that gaussian clusters by", features),
        switch("features-only", "Make gaussian ignore the text", SettingFlag::FeaturesOnly(true)),
        switch("no-features-only", "Undo --features-only", SettingFlag::FeaturesOnly(false)),
    ]
}

fn choice<T: Choice + Send + Sync>(
    name: &'static str,
    value_name: &'static str,
    help: &'static str,
    meaning: fn(T) -> SettingFlag,
) -> Arg {
    option(name, value_name, help, choice_parser().map(meaning)).ignore_case(true)
}

fn parse_threshold(text: &str) -> anyhow::Result<SettingFlag> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(SettingFlag::Threshold(None));
    }
    Ok(SettingFlag::Threshold(Some(text.parse()?)))
}

fn parse_features(names: &str) -> Vec<String> {
    names.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

impl SettingFlag {
    pub fn apply_to(&self, settings: &mut Settings) {
        match self {
            Self::Clusters(k) => settings.params.k = *k,
            Self::Seed(seed) => settings.params.seed = *seed,
            Self::Algorithm(algorithm) => settings.params.algorithm = *algorithm,
            Self::AllAlgorithms => {}
            Self::Terms(weighting) => settings.weighting = *weighting,
            Self::Similarity(similarity) => settings.params.similarity = *similarity,
            Self::Linkage(linkage) => settings.params.linkage = *linkage,
            Self::Threshold(threshold) => settings.params.threshold = *threshold,
            Self::Init(init) => settings.params.init = *init,
            Self::Features(names) => settings.features = names.clone(),
            Self::FeaturesOnly(is_set) => settings.features_only = *is_set,
            Self::Ban(word) => {
                if !settings.banned.contains(word) {
                    settings.banned.push(word.clone());
                }
            }
            Self::Unban(word) => settings.banned.retain(|banned| banned != word),
        }
    }
}

/// Prints the settings that a trail starts with. Those that a configuration file can change are
/// always given, so that the command means the same to every user.
pub fn print_initial(settings: &Settings, words: &mut CommandWords) -> Result<(), NotPrintable> {
    words.option("-k", settings.params.k);
    words.option("--algorithm", settings.params.algorithm);
    words.option("--terms", settings.weighting);
    let mut so_far = Settings { weighting: settings.weighting, ..Settings::default() };
    so_far.params.k = settings.params.k;
    so_far.params.algorithm = settings.params.algorithm;
    print_changes(&so_far, settings, words)
}

/// Prints the flags that turn some settings into others.
pub fn print_changes(
    old: &Settings,
    new: &Settings,
    words: &mut CommandWords,
) -> Result<(), NotPrintable> {
    // Both are taken apart in full, so that a new setting can't be forgotten here.
    let Settings { params, weighting, banned, features, features_only } = new;
    let Params { algorithm, k, seed, similarity, linkage, threshold, init } = *params;
    print_if_changed("-k", old.params.k, k, words);
    print_if_changed("--algorithm", old.params.algorithm, algorithm, words);
    print_if_changed("--terms", old.weighting, *weighting, words);
    print_if_changed("--seed", old.params.seed, seed, words);
    print_if_changed("--similarity", old.params.similarity, similarity, words);
    print_if_changed("--linkage", old.params.linkage, linkage, words);
    print_if_changed("--init", old.params.init, init, words);
    if *features != old.features {
        let names = features.join(",");
        // The name of a field may itself hold a comma.
        if parse_features(&names) != *features {
            return Err(NotPrintable);
        }
        words.option("--features", names);
    }
    if threshold != old.params.threshold {
        match threshold {
            Some(threshold) => words.option("--threshold", threshold),
            None => words.option("--threshold", "auto"),
        }
    }
    if *features_only != old.features_only {
        words.push(if *features_only { "--features-only" } else { "--no-features-only" });
    }
    words.options("--ban", banned.iter().filter(|word| !old.banned.contains(word)));
    words.options("--unban", old.banned.iter().filter(|word| !banned.contains(word)));
    Ok(())
}

fn print_if_changed<T: PartialEq + Display>(flag: &str, old: T, new: T, words: &mut CommandWords) {
    if new != old {
        words.option(flag, new);
    }
}
