//! `people` and `compare`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::args::{OpeningArgs, ScopeArgs, SourceArgs};
use super::clusters::heading;
use super::invocation::{ExitStatus, Invocation};
use super::messages::{underline_query_error, warn};
use super::scope::Plan;
use crate::browse::{
    Comparison, Correspondent, EmptySide, NO_AUTHORS, People, Person, Selector, Side, Step,
};
use crate::text::{counted, format_time, grouped, inert_line};

/// People are described this many at a time, so that a long list starts to print at once.
const BATCH: usize = 256;
const ITEMS_IN_TEXT: usize = 8;
const CORRESPONDENTS_IN_TEXT: usize = 4;

#[derive(Debug, Args)]
pub struct PeopleArgs {
    /// Print at most this many people, or all of them with 0
    #[arg(short = 'n', long, value_name = "N", default_value_t = 20)]
    limit: usize,
    /// Print a line of JSON for each person
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scope: ScopeArgs,
}

#[derive(Debug, Args)]
pub struct CompareArgs {
    /// A file, a folder, an index, or - for standard input
    source: PathBuf,
    /// The query that finds the first group of documents, such as date:2005, tag:pests or person:ann
    #[arg(value_name = "QUERY", allow_hyphen_values = true)]
    first: String,
    /// The query that finds the second group
    #[arg(value_name = "QUERY", allow_hyphen_values = true)]
    second: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    plan: Plan,
    #[command(flatten)]
    opening: OpeningArgs,
}

pub fn people(
    args: PeopleArgs,
    invocation: &Invocation,
    out: &mut dyn Write,
) -> Result<ExitStatus> {
    let view = invocation.view(args.scope)?;
    let people = view.people()?;
    if people.is_empty() {
        if !view.is_empty() {
            warn(NO_AUTHORS);
        }
        return Ok(ExitStatus::of(&view));
    }
    if !args.json {
        writeln!(out, "{} by {}", heading(&view), people.describe())?;
    }
    let shown = if args.limit == 0 { people.len() } else { args.limit.min(people.len()) };
    for start in (0..shown).step_by(BATCH) {
        invocation.progress.check()?;
        let ranks = (start..shown.min(start + BATCH)).into_par_iter();
        let texts = ranks.map(|rank| describe(&people, rank, args.json));
        for text in texts.collect::<Result<Vec<String>>>()? {
            writeln!(out, "{text}")?;
        }
    }
    if !args.json && shown < people.len() {
        out.flush()?;
        warn(&format!("{} of {} shown; -n 0 shows all", grouped(shown), grouped(people.len())));
    }
    Ok(ExitStatus::Done)
}

fn describe(people: &People, rank: usize, as_json: bool) -> Result<String> {
    let person = people.person(rank)?;
    let correspondents = people.correspondents(rank)?;
    if as_json {
        return Ok(person_json(&person, &correspondents).to_string());
    }
    let mut text =
        format!("\n{}: {}", inert_line(&person.name), counted(person.documents, "document"));
    if person.dates.is_some() {
        text.push_str(&format!(", {}", person.years()));
    }
    let correspondents = correspondents.iter().take(CORRESPONDENTS_IN_TEXT);
    let correspondents: Vec<String> =
        correspondents.map(|other| with_count(&other.name, other.documents)).collect();
    for (label, items) in
        [("from", &person.addresses), ("about", &person.terms), ("to", &correspondents)]
    {
        if !items.is_empty() {
            text.push_str(&format!("\n  {label:5}  {}", listed(items, ITEMS_IN_TEXT)));
        }
    }
    Ok(text)
}

fn person_json(person: &Person, correspondents: &[Correspondent]) -> Value {
    let correspondents = correspondents.iter().map(|other| name_json(&other.name, other.documents));
    json!({
        "name": person.name,
        "addresses": person.addresses,
        "spellings": person.spellings,
        "documents": person.documents,
        "first": person.dates.map(|(first, _)| format_time(first)),
        "last": person.dates.map(|(_, last)| format_time(last)),
        "terms": person.terms,
        "correspondents": Value::from_iter(correspondents),
    })
}

fn name_json(name: &str, documents: usize) -> Value {
    json!({"name": name, "documents": documents})
}

fn with_count(name: &str, documents: usize) -> String {
    format!("{name} ({})", grouped(documents))
}

fn listed(items: &[String], limit: usize) -> String {
    inert_line(&items[..limit.min(items.len())].join(" · "))
}

pub fn compare(
    args: CompareArgs,
    invocation: &Invocation,
    out: &mut dyn Write,
) -> Result<ExitStatus> {
    let source = SourceArgs { sources: vec![args.source], opening: args.opening };
    let view = invocation.view(ScopeArgs { plan: args.plan, source })?;
    let selectors = [Selector::query(&args.first), Selector::query(&args.second)];
    let result = invocation.with_progress(|progress| view.compare(selectors.clone(), progress));
    let comparison = match result {
        Ok(comparison) => comparison,
        Err(error) if error.is::<EmptySide>() => {
            warn(&error.to_string());
            return Ok(ExitStatus::NothingMatched);
        }
        Err(error) => {
            // Each is tried on its own, so that an error is shown under the query that has it.
            for step in selectors.map(|selector| Step::query(selector.query)) {
                view.apply(step.clone(), &invocation.progress)
                    .map_err(|error| underline_query_error(error, &step))?;
            }
            return Err(error);
        }
    };
    if args.json {
        writeln!(out, "{}", comparison_json(&comparison))?;
    } else {
        writeln!(out, "{}", heading(&view))?;
        write_comparison(&comparison, out)?;
    }
    Ok(ExitStatus::Done)
}

fn write_comparison(comparison: &Comparison, out: &mut dyn Write) -> Result<()> {
    for (side, place) in comparison.sides.iter().zip(["First", "Second"]) {
        let documents = counted(side.view.len(), "document");
        writeln!(out, "\n{place}, {}: {documents}", inert_line(&side.selector.name))?;
        let people: Vec<String> =
            side.people.iter().map(|(name, documents)| with_count(name, *documents)).collect();
        let or_else = |text: String, why: &str| if text.is_empty() { why.to_owned() } else { text };
        let terms = or_else(listed(&side.terms, usize::MAX), side.why_no_terms());
        let people = or_else(listed(&people, ITEMS_IN_TEXT), side.why_no_people());
        writeln!(out, "  terms   {terms}\n  people  {people}")?;
    }
    if comparison.overlap() > 0 {
        writeln!(out, "\nOn both sides: {}", counted(comparison.overlap(), "document"))?;
    }
    writeln!(out, "\n first  second  topic")?;
    for topic in &comparison.topics {
        let [first, second] = topic.shares.map(|share| 100.0 * share);
        writeln!(
            out,
            "{first:5.1}%  {second:5.1}%  [{}] {}",
            topic.pane,
            inert_line(&topic.label)
        )?;
    }
    Ok(())
}

fn comparison_json(comparison: &Comparison) -> Value {
    let side_json = |side: &Side| {
        let people = side.people.iter().map(|(name, documents)| name_json(name, *documents));
        json!({
            "query": side.selector.query,
            "documents": side.view.len(),
            "terms": side.terms,
            "people": Value::from_iter(people),
        })
    };
    let topics = comparison.topics.iter().map(|topic| {
        json!({
            "label": topic.label,
            "first": topic.shares[0],
            "second": topic.shares[1],
            "pane": topic.pane,
            "documents": topic.documents,
        })
    });
    json!({
        "first": side_json(&comparison.sides[0]),
        "second": side_json(&comparison.sides[1]),
        "both": comparison.overlap(),
        "topics": Value::from_iter(topics),
    })
}
