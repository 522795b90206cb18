//! The SCOPE and CLUSTERING flags. Their order matters, which clap's derive can't tell.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::builder::{
    EnumValueParser, PossibleValue, PossibleValuesParser, TypedValueParser, ValueParser,
};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueEnum, ValueHint};

use crate::browse::{
    Algorithm, ClusterCount, Direction, Init, Like, Linkage, Settings, Similarity, Step, Via, View,
    Weighting,
};
use crate::progress::Progress;

#[derive(Clone, Debug)]
enum Setting {
    K(ClusterCount),
    Seed(u64),
    /// `None` is `all`, which only `eval` takes.
    Algorithm(Option<Algorithm>),
    Terms(Weighting),
    Similarity(Similarity),
    Linkage(Linkage),
    Threshold(f32),
    Init(Init),
    Features(String),
    FeaturesOnly,
    Ban(String),
    Unban(String),
}

impl Setting {
    fn apply(&self, settings: &mut Settings) {
        let params = &mut settings.params;
        match self.clone() {
            Self::K(k) => params.k = k,
            Self::Seed(seed) => params.seed = seed,
            Self::Algorithm(algorithm) => params.algorithm = algorithm.unwrap_or(params.algorithm),
            Self::Terms(weighting) => settings.weighting = weighting,
            Self::Similarity(similarity) => params.similarity = similarity,
            Self::Linkage(linkage) => params.linkage = linkage,
            Self::Threshold(threshold) => params.threshold = Some(threshold),
            Self::Init(init) => params.init = init,
            Self::Features(names) => {
                settings.features = names
                    .split(',')
                    .map(|name| name.trim().to_owned())
                    .filter(|name| !name.is_empty())
                    .collect()
            }
            Self::FeaturesOnly => settings.features_only = true,
            Self::Ban(word) if settings.banned.contains(&word) => {}
            Self::Ban(word) => settings.banned.push(word),
            Self::Unban(word) => settings.banned.retain(|banned| *banned != word),
        }
    }
}

#[derive(Clone, Debug)]
enum Move {
    Step(Step),
    Ids(PathBuf),
    Trail(PathBuf),
}

#[derive(Clone, Debug)]
enum Flag {
    Set(Setting),
    Move(Move),
    AndLike(Like),
    Anywhere,
    ByClusters,
    Then,
}

/// Settings, and the moves that are made with them.
#[derive(Clone, Debug, Default)]
struct Leg {
    settings: Vec<Setting>,
    moves: Vec<Move>,
}

impl Leg {
    fn adjust(&self, mut settings: Settings) -> Settings {
        self.settings.iter().for_each(|setting| setting.apply(&mut settings));
        settings
    }
}

/// A trail as flags gave it: one leg, and one more for each `--then`.
#[derive(Clone, Debug)]
pub struct Plan {
    legs: Vec<Leg>,
}

impl Plan {
    /// The settings at the root, given those of the configuration.
    pub fn settings(&self, configured: Settings) -> Settings {
        self.legs[0].adjust(configured)
    }

    pub fn has_steps(&self) -> bool {
        self.legs.len() > 1 || !self.legs[0].moves.is_empty()
    }

    fn all_settings(&self) -> impl Iterator<Item = &Setting> {
        self.legs.iter().flat_map(|leg| &leg.settings)
    }

    /// Whether `-k` was given.
    pub fn names_k(&self) -> bool {
        self.all_settings().any(|setting| matches!(setting, Setting::K(_)))
    }

    /// Whether `--algorithm all` was given.
    pub fn names_all_algorithms(&self) -> bool {
        self.all_settings().any(|setting| matches!(setting, Setting::Algorithm(None)))
    }

    /// Takes the steps, from a root view that has [`Plan::settings`].
    pub fn follow(&self, mut view: View, progress: &Progress) -> anyhow::Result<View> {
        let with = |view: View, settings: Settings| match settings == *view.settings() {
            true => Ok(view),
            false => view.apply(Step::Adjust { settings }, progress),
        };
        for leg in &self.legs {
            view = with(view.clone(), leg.adjust(view.settings().clone()))?;
            for next in &leg.moves {
                view = match next {
                    Move::Step(step) => super::apply(&view, step.clone(), progress)?,
                    Move::Ids(path) => view.apply(Step::Ids { ids: read_ids(path)? }, progress)?,
                    Move::Trail(name) => {
                        let trail = crate::browse::saved::load_trail(name, view.collection())?;
                        let end = with(view, trail.settings)?.follow(&trail.steps, progress)?;
                        with(end.clone(), leg.adjust(end.settings().clone()))?
                    }
                };
            }
        }
        Ok(view)
    }

    fn add(&mut self, flag: Flag) -> anyhow::Result<()> {
        let Some(leg) = self.legs.last_mut() else { return Ok(()) };
        let last = leg
            .moves
            .last_mut()
            .and_then(|last| if let Move::Step(step) = last { Some(step) } else { None });
        match (flag, last) {
            (Flag::Then, _) => self.legs.push(Leg::default()),
            (Flag::Set(setting), _) => leg.settings.push(setting),
            (Flag::Move(next), _) => leg.moves.push(next),
            (
                Flag::Anywhere,
                Some(Step::Query { anywhere, .. } | Step::Similar { anywhere, .. }),
            ) => *anywhere = true,
            (Flag::ByClusters, Some(Step::Query { via, .. } | Step::Similar { via, .. })) => {
                *via = Via::Clusters
            }
            (Flag::AndLike(more), Some(Step::Similar { like, .. })) => {
                like.ids.extend(more.ids);
                like.unwanted.extend(more.unwanted);
                like.panes.extend(more.panes);
                like.text = [like.text.take(), more.text]
                    .into_iter()
                    .flatten()
                    .reduce(|text, more| text + " " + &more);
            }
            (Flag::AndLike(_), _) => bail!("--and-like must follow --like"),
            (Flag::Anywhere | Flag::ByClusters, _) => {
                bail!("--anywhere and --by-clusters must follow --query or --like")
            }
        }
        Ok(())
    }
}

fn read_ids(path: &Path) -> anyhow::Result<Vec<String>> {
    let bytes = std::fs::read(if path == Path::new("-") { Path::new("/dev/stdin") } else { path });
    let bytes = bytes.with_context(|| format!("cannot read {}", path.display()))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text
        .split(['\r', '\n'])
        .map(str::trim)
        .filter(|id| !id.is_empty())
        .map(str::to_owned)
        .collect())
}

fn numbers(text: &str) -> anyhow::Result<Vec<usize>> {
    let numbers: Option<Vec<usize>> = text
        .split([',', ' '])
        .filter(|part| !part.is_empty())
        .map(|part| part.parse().ok())
        .collect();
    let numbers = numbers.unwrap_or_default();
    ensure!(
        !numbers.is_empty() && !numbers.contains(&0),
        "expected numbers from 1 up, such as 1,3"
    );
    Ok(numbers)
}

fn like(text: &str) -> anyhow::Result<Like> {
    Ok(match text.split_once(':') {
        Some(("id", id)) => Like { ids: vec![id.into()], ..Like::default() },
        Some(("not", id)) => Like { unwanted: vec![id.into()], ..Like::default() },
        Some(("panes", panes)) => Like { panes: numbers(panes)?, ..Like::default() },
        Some(("text", text)) => Like { text: Some(text.into()), ..Like::default() },
        _ => bail!("expected id:ID, not:ID, panes:1,3 or text:TEXT"),
    })
}

fn arguments() -> [(&'static str, Vec<Arg>); 2] {
    let flag =
        |name: &'static str, value: &'static str, help: &'static str, parser: ValueParser| {
            Arg::new(name)
                .long(name)
                .value_name(value)
                .help(help)
                .action(ArgAction::Append)
                .value_parser(parser)
        };
    let switch = |name, help, meaning: Flag| {
        let parser = move |_: &str| anyhow::Ok(meaning.clone());
        flag(name, "", help, parser.into()).value_name(None).num_args(0).default_missing_value("")
    };
    let parsed = |parse: fn(&str) -> anyhow::Result<Flag>| ValueParser::from(parse);
    let path = |make: fn(PathBuf) -> Move| {
        clap::builder::PathBufValueParser::new().map(move |path| Flag::Move(make(path))).into()
    };
    fn choice<T: ValueEnum + Send + Sync + 'static>(make: fn(T) -> Setting) -> ValueParser {
        EnumValueParser::<T>::new().map(move |value| Flag::Set(make(value))).into()
    }
    fn step(step: Step) -> anyhow::Result<Flag> {
        Ok(Flag::Move(Move::Step(step)))
    }
    let algorithms = Algorithm::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    let algorithms =
        PossibleValuesParser::new(algorithms.chain([PossibleValue::new("all").hide(true)]));
    let algorithms =
        algorithms.map(|name| Flag::Set(Setting::Algorithm(Algorithm::from_str(&name, true).ok())));

    let scope = vec![
        flag(
            "query",
            "QUERY",
            "Keep what a query finds",
            parsed(|query| {
                step(Step::Query { query: query.into(), anywhere: false, via: Via::Index })
            }),
        )
        .allow_hyphen_values(true),
        flag(
            "gather",
            "1,3",
            "Scatter, and keep these panes",
            parsed(|text| step(Step::Gather { panes: numbers(text)? })),
        ),
        flag(
            "drop",
            "1,3",
            "Scatter, and keep the other panes",
            parsed(|text| step(Step::Drop { panes: numbers(text)? })),
        ),
        flag(
            "nodes",
            "2,9",
            "Keep these nodes of the tree",
            parsed(|text| {
                step(Step::Nodes { direction: Direction::TopDown, nodes: numbers(text)? })
            }),
        ),
        flag(
            "bottom-up-nodes",
            "2,9",
            "The same for the bottom-up tree",
            parsed(|text| {
                step(Step::Nodes { direction: Direction::BottomUp, nodes: numbers(text)? })
            }),
        ),
        flag(
            "like",
            "WHAT",
            "Keep the 200 documents most like id:ID, panes:1,3 or text:TEXT",
            parsed(|text| {
                step(Step::Similar { like: like(text)?, anywhere: false, via: Via::Index })
            }),
        ),
        flag(
            "and-like",
            "WHAT",
            "Add to the last --like; not:ID steers away from a document",
            parsed(|text| Ok(Flag::AndLike(like(text)?))),
        ),
        switch(
            "anywhere",
            "Make the last --query or --like search the whole collection",
            Flag::Anywhere,
        ),
        switch(
            "by-clusters",
            "Make the last --query or --like search the nearest fine clusters only",
            Flag::ByClusters,
        ),
        switch(
            "whole-threads",
            "Add the rest of every thread",
            Flag::Move(Move::Step(Step::Threads)),
        ),
        flag(
            "ids",
            "FILE",
            "Keep the documents whose ids a file lists, one a line",
            path(Move::Ids),
        )
        .value_hint(ValueHint::FilePath),
        flag(
            "trail",
            "FILE",
            "Take the steps of a trail file, or of a trail named in the browser",
            path(Move::Trail),
        )
        .value_hint(ValueHint::FilePath),
        switch("then", "Make the clustering flags after this hold only from here on", Flag::Then),
    ];
    let clustering = vec![
        flag(
            "clusters",
            "N",
            "How many clusters to make, or `auto` [default: 8]",
            parsed(|text| Ok(Flag::Set(Setting::K(text.parse()?)))),
        )
        .short('k'),
        flag(
            "seed",
            "N",
            "Another seed gives other clusters [default: 0]",
            parsed(|text| Ok(Flag::Set(Setting::Seed(text.parse()?)))),
        ),
        flag("algorithm", "NAME", "The method [default: buckshot]", algorithms.into())
            .ignore_case(true),
        flag(
            "terms",
            "WEIGHTING",
            "How the terms of a pane are chosen [default: information]",
            choice(Setting::Terms),
        )
        .ignore_case(true),
        flag(
            "ban",
            "WORD",
            "Neither cluster by a word nor show it",
            parsed(|word| Ok(Flag::Set(Setting::Ban(word.into())))),
        ),
        flag(
            "unban",
            "WORD",
            "Lift a ban",
            parsed(|word| Ok(Flag::Set(Setting::Unban(word.into())))),
        ),
        flag(
            "similarity",
            "MEASURE",
            "How the classical methods compare vectors [default: cosine]",
            choice(Setting::Similarity),
        )
        .ignore_case(true),
        flag(
            "linkage",
            "LINKAGE",
            "For threshold, agglomerative and bottom-up trees [default: average]",
            choice(Setting::Linkage),
        )
        .ignore_case(true),
        flag(
            "threshold",
            "SIMILARITY",
            "For threshold [default: from sampled similarities]",
            parsed(|text| Ok(Flag::Set(Setting::Threshold(text.parse()?)))),
        ),
        flag(
            "init",
            "START",
            "Where em and gaussian start [default: kmeans]",
            choice(Setting::Init),
        )
        .ignore_case(true),
        flag(
            "features",
            "A,B",
            "The numeric fields for gaussian",
            parsed(|names| Ok(Flag::Set(Setting::Features(names.into())))),
        ),
        switch("features-only", "Make gaussian ignore the terms", Flag::Set(Setting::FeaturesOnly)),
    ];
    [("Scope (steps, taken in the order given)", scope), ("Clustering", clustering)]
}

impl clap::Args for Plan {
    fn augment_args(command: Command) -> Command {
        // Only the command that runs needs them, and defining them for all slows every start.
        command.defer(|command| {
            arguments().into_iter().fold(command, |command, (heading, arguments)| {
                command.args(arguments.into_iter().map(|argument| argument.help_heading(heading)))
            })
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Plan {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = matches.ids().filter_map(|id| {
            Some(std::iter::zip(
                matches.indices_of(id.as_str())?,
                matches.try_get_many::<Flag>(id.as_str()).ok()??,
            ))
        });
        let mut given: Vec<(usize, &Flag)> = given.flatten().collect();
        given.sort_by_key(|&(position, _)| position);
        let mut plan = Self { legs: vec![Leg::default()] };
        let added = given.into_iter().try_for_each(|(_, flag)| plan.add(flag.clone()));
        added
            .map(|()| plan)
            .map_err(|error| clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, error))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|plan| *self = plan)
    }
}
