//! The flags of the steps.

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Arg, ValueHint};

use super::flag::{CommandWords, NotPrintable, option, switch};
use super::settings;
use crate::browse::{
    Direction, FacetFilter, FilterKey, Like, PanePart, SearchOptions, Settings, Step, Via,
};

const EXPECTED_NUMBERS: &str = "expected numbers from 1 up, such as 1,3";

/// What one scope flag says.
#[derive(Clone, Debug)]
pub enum StepFlag {
    Take(StepSource),
    Amend(Amendment),
    /// The clustering flags after this hold only from here on.
    Then,
}

/// A step, or a file to read steps from once the collection is open.
#[derive(Clone, Debug)]
pub enum StepSource {
    Given(Step),
    IdsFile(PathBuf),
    TrailFile(PathBuf),
}

/// A flag that adds to the step before it.
#[derive(Clone, Debug)]
pub enum Amendment {
    AndLike(Like),
    Or(String),
    And(String),
    Anywhere,
    ByClusters,
}

pub fn definitions() -> Vec<Arg> {
    let and_like = |text: &str| Ok(Amendment::AndLike(parse_like(text)?));
    let anywhere =
        "Make the preceding --query or --like search the whole collection, and not just the set";
    let by_clusters = "Make the preceding --query or --like search only the nearest clusters";
    let like = "Keep the 200 documents that are most like a document (id:ID), some panes (panes:1,3) or a text (text:TEXT)";
    let filter = "Keep the documents with source=NAME, person=NAME, author=NAME, date=PERIOD, tag=NAME or field.NAME=VALUE";
    let ids = "Keep the documents whose ids are in this file, one on each line";
    let trail = "Take the steps in a trail file, or those of a trail that you saved under this name in the browser";
    let threads = StepFlag::Take(StepSource::Given(Step::Threads));
    vec![
        step("query", "QUERY", "Keep the documents that a query finds", |query| {
            Ok(Step::query(query))
        })
        .allow_hyphen_values(true),
        step("gather", "1,3", "Keep these panes, or topics such as 3.2", |text| {
            Ok(Step::gather(parse_parts(text)?))
        }),
        step("drop", "1,3", "Keep all but these panes or topics", |text| {
            Ok(Step::drop(parse_parts(text)?))
        }),
        step("nodes", "2,9", "Keep these nodes of the tree", |text| {
            Ok(Step::Nodes { direction: Direction::TopDown, nodes: parse_numbers(text)? })
        }),
        step("bottom-up-nodes", "2,9", "Keep these nodes of the bottom-up tree", |text| {
            Ok(Step::Nodes { direction: Direction::BottomUp, nodes: parse_numbers(text)? })
        }),
        step("bursts", "1,3", "Keep these bursts of the timeline", |text| {
            Ok(Step::Bursts { bursts: parse_numbers(text)? })
        }),
        step("like", "WHAT", like, |text| {
            Ok(Step::Similar { like: parse_like(text)?, anywhere: false, via: Via::Index })
        }),
        amendment(
            "and-like",
            "WHAT",
            "Add to the preceding --like. With not:ID, prefer documents that are unlike that one",
            and_like,
        ),
        switch("anywhere", anywhere, StepFlag::Amend(Amendment::Anywhere)),
        switch("by-clusters", by_clusters, StepFlag::Amend(Amendment::ByClusters)),
        step("filter", "KEY=VALUE", filter, |text| Ok(Step::Filter(parse_filter(text)?))),
        step("keep-id", "ID", "Keep the document with this id", |id| {
            Ok(Step::Ids { ids: vec![id.to_owned()] })
        }),
        amendment(
            "or",
            "VALUE",
            "Also keep this value of the preceding --filter or --keep-id",
            |value| Ok(Amendment::Or(value.to_owned())),
        ),
        step("between", "PERSON", "Keep the messages between this person and another", |person| {
            Ok(Step::Between { people: vec![person.to_owned()] })
        }),
        amendment("and", "PERSON", "The other person of the preceding --between", |person| {
            Ok(Amendment::And(person.to_owned()))
        }),
        switch("whole-threads", "Add the other messages of every thread in the set", threads),
        file("ids", ids, StepSource::IdsFile),
        file("trail", trail, StepSource::TrailFile),
        switch(
            "then",
            "Apply the clustering flags that follow only to what follows, and not to the earlier steps",
            StepFlag::Then,
        ),
    ]
}

/// Prints the flags of a step that is taken with these settings.
pub fn print(
    step: &Step,
    settings: &Settings,
    words: &mut CommandWords,
) -> Result<(), NotPrintable> {
    match step {
        Step::Gather { panes } => words.option("--gather", print_numbers(panes)?),
        Step::Drop { panes } => words.option("--drop", print_numbers(panes)?),
        Step::GatherTopics { parts } => words.option("--gather", print_numbers(parts)?),
        Step::DropTopics { parts } => words.option("--drop", print_numbers(parts)?),
        Step::Nodes { direction, nodes } => {
            let flag = match direction {
                Direction::TopDown => "--nodes",
                Direction::BottomUp => "--bottom-up-nodes",
            };
            words.option(flag, print_numbers(nodes)?);
        }
        Step::Bursts { bursts } => words.option("--bursts", print_numbers(bursts)?),
        Step::Previewed { .. } => return Err(NotPrintable),
        Step::Query { query, .. } => words.option("--query", query),
        Step::Similar { like, .. } => {
            print_parts(&print_like(like)?, "--like", "--and-like", words)?;
        }
        Step::Filter(filter) => print_parts(&print_filter(filter)?, "--filter", "--or", words)?,
        Step::Between { people } => print_parts(people, "--between", "--and", words)?,
        Step::Threads => words.push("--whole-threads"),
        Step::Ids { ids } => print_parts(ids, "--keep-id", "--or", words)?,
        Step::Adjust { settings: new } => {
            words.push("--then");
            settings::print_changes(settings, new, words)?;
        }
    }
    if let Some(SearchOptions { anywhere, via }) = step.search_options() {
        words.push_if(anywhere, "--anywhere");
        words.push_if(via == Via::Clusters, "--by-clusters");
    }
    Ok(())
}

/// Prints a step whose first part has one flag, and whose other parts amend it.
fn print_parts(
    parts: &[String],
    first_flag: &str,
    amending_flag: &str,
    words: &mut CommandWords,
) -> Result<(), NotPrintable> {
    let (first, others) = parts.split_first().ok_or(NotPrintable)?;
    words.option(first_flag, first);
    words.options(amending_flag, others);
    Ok(())
}

fn parse_parts(text: &str) -> anyhow::Result<Vec<PanePart>> {
    let parts = text.split([',', ' ']).filter(|part| !part.is_empty());
    let parts: Vec<PanePart> = parts.map(str::parse).collect::<Result<_, _>>()?;
    ensure!(!parts.is_empty(), EXPECTED_NUMBERS);
    Ok(parts)
}

fn parse_numbers(text: &str) -> anyhow::Result<Vec<usize>> {
    let numbers = parse_parts(text).ok().and_then(|parts| PanePart::as_panes(&parts));
    numbers.context(EXPECTED_NUMBERS)
}

fn print_numbers(numbers: &[impl ToString]) -> Result<String, NotPrintable> {
    if numbers.is_empty() {
        return Err(NotPrintable);
    }
    Ok(numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(","))
}

fn parse_like(text: &str) -> anyhow::Result<Like> {
    let mut like = Like::default();
    match text.split_once(':') {
        Some(("id", id)) => like.ids.push(id.to_owned()),
        Some(("not", id)) => like.unwanted.push(id.to_owned()),
        Some(("panes", panes)) => like = Like::parts(&parse_parts(panes)?),
        Some(("text", text)) => like.text = Some(text.to_owned()),
        _ => bail!("expected id:ID, not:ID, panes:1,3 or text:TEXT"),
    }
    Ok(like)
}

fn print_like(like: &Like) -> Result<Vec<String>, NotPrintable> {
    let Like { ids, unwanted, panes: _, topics: _, text } = like;
    let panes = like.panes_and_topics();
    let mut parts = Vec::new();
    parts.extend(ids.iter().map(|id| format!("id:{id}")));
    parts.extend(unwanted.iter().map(|id| format!("not:{id}")));
    if !panes.is_empty() {
        parts.push(format!("panes:{}", print_numbers(&panes)?));
    }
    if let Some(text) = text {
        parts.push(format!("text:{text}"));
    }
    Ok(parts)
}

fn parse_filter(text: &str) -> anyhow::Result<FacetFilter> {
    const EXPECTED: &str =
        "expected source=NAME, person=NAME, author=NAME, date=PERIOD, tag=NAME or field.NAME=VALUE";
    let Some((key, value)) = text.split_once('=') else { bail!(EXPECTED) };
    let by = match key {
        "source" => FilterKey::Source,
        "author" => FilterKey::Author,
        "person" => FilterKey::Person,
        "date" => FilterKey::Date,
        "tag" => FilterKey::Tag,
        _ => match key.strip_prefix("field.") {
            Some(name) => FilterKey::Field(name.to_owned()),
            None => bail!(EXPECTED),
        },
    };
    Ok(FacetFilter { by, values: vec![value.to_owned()] })
}

fn print_filter(filter: &FacetFilter) -> Result<Vec<String>, NotPrintable> {
    let key = match &filter.by {
        FilterKey::Source => "source".to_owned(),
        FilterKey::Author => "author".to_owned(),
        FilterKey::Person => "person".to_owned(),
        FilterKey::Date => "date".to_owned(),
        FilterKey::Tag => "tag".to_owned(),
        FilterKey::Field(name) if name.contains('=') => return Err(NotPrintable),
        FilterKey::Field(name) => format!("field.{name}"),
    };
    let mut parts = filter.values.clone();
    if let Some(first) = parts.first_mut() {
        *first = format!("{key}={first}");
    }
    Ok(parts)
}

impl Amendment {
    /// Adds to the step of the flag before it, if that is one that it fits.
    pub fn apply_to(self, step: Option<&mut Step>) -> anyhow::Result<()> {
        match self {
            Self::AndLike(more) => {
                let Some(Step::Similar { like, .. }) = step else {
                    bail!("--and-like must follow --like");
                };
                extend_like(like, more);
            }
            Self::Or(value) => {
                let Some(Step::Filter(FacetFilter { values, .. }) | Step::Ids { ids: values }) =
                    step
                else {
                    bail!("--or must follow --filter or --keep-id");
                };
                values.push(value);
            }
            Self::And(person) => {
                let Some(Step::Between { people }) = step else {
                    bail!("--and must follow --between");
                };
                people.push(person);
            }
            Self::Anywhere => amend_search(step, |options| options.anywhere = true)?,
            Self::ByClusters => amend_search(step, |options| options.via = Via::Clusters)?,
        }
        Ok(())
    }
}

fn extend_like(like: &mut Like, more: Like) {
    like.ids.extend(more.ids);
    like.unwanted.extend(more.unwanted);
    like.panes.extend(more.panes);
    like.topics.extend(more.topics);
    like.text = match (like.text.take(), more.text) {
        (Some(first), Some(second)) => Some(format!("{first} {second}")),
        (first, second) => first.or(second),
    };
}

fn amend_search(step: Option<&mut Step>, change: fn(&mut SearchOptions)) -> anyhow::Result<()> {
    if let Some(step) = step
        && let Some(mut options) = step.search_options()
    {
        change(&mut options);
        step.set_search_options(options);
        return Ok(());
    }
    bail!("--anywhere and --by-clusters must follow --query or --like")
}

fn step(
    name: &'static str,
    value_name: &'static str,
    help: &'static str,
    parse: fn(&str) -> anyhow::Result<Step>,
) -> Arg {
    let parser = move |text: &str| anyhow::Ok(StepFlag::Take(StepSource::Given(parse(text)?)));
    option(name, value_name, help, parser)
}

fn amendment(
    name: &'static str,
    value_name: &'static str,
    help: &'static str,
    parse: fn(&str) -> anyhow::Result<Amendment>,
) -> Arg {
    option(name, value_name, help, move |text: &str| parse(text).map(StepFlag::Amend))
}

fn file(name: &'static str, help: &'static str, source: fn(PathBuf) -> StepSource) -> Arg {
    let parser = PathBufValueParser::new().map(move |path| StepFlag::Take(source(path)));
    option(name, "FILE", help, parser).value_hint(ValueHint::FilePath)
}

/// Steps of every kind, for the test that trails survive printing and parsing.
#[cfg(test)]
pub fn any_step() -> impl proptest::strategy::Strategy<Value = Step> {
    use proptest::prelude::*;

    use super::round_trip::{any_choice, any_settings, any_text};

    let numbers = || prop::collection::vec(1..2000usize, 1..4);
    let part = || {
        (1..9usize, prop::option::of(1..9usize)).prop_map(|(pane, topic)| PanePart { pane, topic })
    };
    let parts = |least| prop::collection::vec(part(), least..4);
    let texts = |least| prop::collection::vec(any_text(), least..4);
    let like = (texts(1), texts(0), parts(0), prop::option::of(any_text())).prop_map(
        |(ids, unwanted, parts, text)| Like { ids, unwanted, text, ..Like::parts(&parts) },
    );
    let key = prop_oneof![
        prop::sample::select(vec![
            FilterKey::Source,
            FilterKey::Author,
            FilterKey::Person,
            FilterKey::Date,
            FilterKey::Tag
        ]),
        "[a-z@.]{1,6}".prop_map(FilterKey::Field),
    ];
    prop_oneof![
        parts(1).prop_map(Step::gather),
        parts(1).prop_map(Step::drop),
        (any_choice(), numbers()).prop_map(|(direction, nodes)| Step::Nodes { direction, nodes }),
        (any_text(), any::<bool>(), any_choice()).prop_map(|(query, anywhere, via)| Step::Query {
            query,
            anywhere,
            via
        }),
        (like, any::<bool>(), any_choice()).prop_map(|(like, anywhere, via)| Step::Similar {
            like,
            anywhere,
            via
        }),
        (key, texts(1)).prop_map(|(by, values)| Step::Filter(FacetFilter { by, values })),
        numbers().prop_map(|bursts| Step::Bursts { bursts }),
        texts(2).prop_map(|people| Step::Between { people }),
        Just(Step::Threads),
        texts(1).prop_map(|ids| Step::Ids { ids }),
        any_settings().prop_map(|settings| Step::Adjust { settings }),
    ]
}
