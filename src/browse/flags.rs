//! A view as the command line that gives it again.

use std::fmt::Display;

use clap::{Args, ValueEnum};
use serde_json::Value;

use super::step::{Like, Settings, Step};
use super::view::View;
use crate::cluster::Direction;
use crate::ingest;
use crate::search::{Via, quote};

fn name(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn list(items: &[impl Display]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
}

/// Flags and their values, as single words. A value that starts with `-` could pass for a flag.
#[derive(Default)]
struct Flags(Vec<String>);

impl Flags {
    fn switch(&mut self, flag: &str, is_set: bool) {
        self.0.extend(is_set.then(|| flag.to_owned()));
    }

    fn add(&mut self, flag: &str, value: impl Display) {
        match value.to_string() {
            value if value.starts_with('-') => self.0.push(format!("{flag}={value}")),
            value => self.0.extend([flag.to_owned(), value]),
        }
    }

    /// The flags that turn the settings `before` into these. At the start, those that a configuration
    /// file could have changed are all given.
    fn settings(&mut self, settings: &Settings, before: Option<&Settings>) {
        let base = before.cloned().unwrap_or_default();
        let (own, usual) = (settings.params, base.params);
        let mut differing =
            |flag, own: String, usual: String| (own != usual).then(|| self.add(flag, own));
        let known = |value: String| before.map_or(String::new(), |_| value);
        differing("-k", own.k.to_string(), known(usual.k.to_string()));
        differing("--algorithm", name(own.algorithm), known(name(usual.algorithm)));
        differing("--terms", name(settings.weighting), known(name(base.weighting)));
        differing("--seed", own.seed.to_string(), usual.seed.to_string());
        differing("--similarity", name(own.similarity), name(usual.similarity));
        differing("--linkage", name(own.linkage), name(usual.linkage));
        differing("--init", name(own.init), name(usual.init));
        differing("--features", list(&settings.features), list(&base.features));
        if let Some(threshold) = own.threshold.filter(|_| own.threshold != usual.threshold) {
            self.add("--threshold", threshold);
        }
        self.switch("--features-only", settings.features_only && !base.features_only);
        settings
            .banned
            .iter()
            .filter(|word| !base.banned.contains(word))
            .for_each(|word| self.add("--ban", word));
    }

    fn step(&mut self, step: &Step, before: &Settings) {
        match step {
            Step::Gather { panes } => self.add("--gather", list(panes)),
            Step::Drop { panes } => self.add("--drop", list(panes)),
            Step::Nodes { direction: Direction::TopDown, nodes } => {
                self.add("--nodes", list(nodes))
            }
            Step::Nodes { direction: Direction::BottomUp, nodes } => {
                self.add("--bottom-up-nodes", list(nodes))
            }
            Step::Query { query, .. } => self.add("--query", query),
            Step::Similar { like: Like { ids, unwanted, panes, text }, .. } => {
                let ids = ids
                    .iter()
                    .map(|id| ("id", id.clone()))
                    .chain(unwanted.iter().map(|id| ("not", id.clone())));
                let panes = (!panes.is_empty()).then(|| ("panes", list(panes)));
                for (at, (kind, value)) in
                    ids.chain(panes).chain(text.clone().map(|text| ("text", text))).enumerate()
                {
                    self.add(
                        if at == 0 { "--like" } else { "--and-like" },
                        format!("{kind}:{value}"),
                    );
                }
            }
            Step::Threads => self.switch("--whole-threads", true),
            Step::Ids { ids } => self.add(
                "--query",
                ids.iter().map(|id| format!("id:{}", quote(id))).collect::<Vec<_>>().join(" OR "),
            ),
            Step::Adjust { settings } => {
                self.switch("--then", true);
                self.settings(settings, Some(before));
                before
                    .banned
                    .iter()
                    .filter(|word| !settings.banned.contains(word))
                    .for_each(|word| self.add("--unban", word));
            }
        }
        if let Step::Query { anywhere, via, .. } | Step::Similar { anywhere, via, .. } = step {
            self.switch("--anywhere", *anywhere);
            self.switch("--by-clusters", *via == Via::Clusters);
        }
    }
}

/// The flags that give these reading options.
pub fn reading(options: &ingest::Options) -> Vec<String> {
    let mut flags = Flags::default();
    if *options == ingest::Options::default() {
        return flags.0;
    }
    let values = serde_json::to_value(options).unwrap_or_default();
    for argument in ingest::Options::augment_args(clap::Command::new("")).get_arguments() {
        let flag = format!("--{}", argument.get_long().unwrap_or_default());
        let value = &values[argument.get_id().as_str()];
        for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            match value {
                Value::Bool(is_set) => flags.switch(&flag, *is_set),
                Value::String(text) => flags.add(&flag, text),
                // The one number among them is the delimiter's byte.
                Value::Number(byte) => {
                    flags.add(&flag, char::from(byte.as_u64().unwrap_or_default() as u8))
                }
                _ => {}
            }
        }
    }
    flags.0
}

/// A word as a POSIX shell must be given it.
fn for_shell(word: &str) -> String {
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || "-_./,:=+@".contains(character);
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

impl View {
    /// A shell command that prints this view's panes; for the demo, one that opens it.
    pub fn command_line(&self) -> String {
        let request = self.collection().request();
        let sources = request.index.as_ref().map_or(&request.sources[..], std::slice::from_ref);
        let mut flags = Flags(vec![
            "buckshot".into(),
            if sources.is_empty() { "demo" } else { "scatter" }.into(),
        ]);
        flags.0.extend(sources.iter().map(|source| source.to_string_lossy().into_owned()));
        flags.0.extend(
            request.index.is_none().then(|| reading(&request.reading)).into_iter().flatten(),
        );
        flags.switch("--no-cache", request.no_cache);
        let path = self.path();
        flags.settings(path[0].settings(), None);
        for pair in path.windows(2) {
            pair[1].step().into_iter().for_each(|step| flags.step(step, pair[0].settings()));
        }
        let is_carried =
            |view: &&View| view.0.scatter.get().is_some_and(|scatter| scatter.is_carried);
        let caution = if self.collection().is_preview() || path.iter().any(is_carried) {
            " # these panes came from a preview, and will differ"
        } else {
            ""
        };
        flags.0.iter().map(|word| for_shell(word)).collect::<Vec<_>>().join(" ") + caution
    }
}
