//! `search` and `similar`.

use std::io::Write;

use serde::Serialize;

use super::args::{HitArgs, ScopeArgs, SearchArgs, SimilarArgs, SourceArgs};
use super::invocation::{ExitStatus, Invocation};
use super::messages::{underline_query_error, warn};
use crate::browse::{Collection, Hit, Like, Step};
use crate::export::RecordJson;
use crate::text::{counted, format_date, grouped, inert_line};

pub fn search(
    args: SearchArgs,
    invocation: &Invocation,
    out: &mut dyn Write,
) -> anyhow::Result<ExitStatus> {
    let source = SourceArgs { sources: vec![args.source], opening: args.opening };
    let scope = invocation.view(ScopeArgs { plan: args.plan, source })?;
    let step = Step::Query { query: args.query.clone(), anywhere: false, via: args.hits.via };
    let found = scope
        .apply(step.clone(), &invocation.progress)
        .map_err(|error| underline_query_error(error, &step))?;

    let hits = found.best(limit(&args.hits));
    for hit in &hits {
        write_hit(found.collection(), hit, &[], args.hits.json, out)?;
    }
    if !args.hits.json && hits.len() < found.len() {
        out.flush()?;
        let total = counted(found.len(), "hit");
        warn(&format!("{} of {total} shown; -n 0 shows all", grouped(hits.len())));
    }
    if let Some(note) = found.footer_note() {
        out.flush()?;
        warn(&note);
    }
    Ok(ExitStatus::of(&found))
}

pub fn similar(
    args: SimilarArgs,
    invocation: &Invocation,
    out: &mut dyn Write,
) -> anyhow::Result<ExitStatus> {
    let view = invocation.view(args.scope)?;
    let like = Like { ids: args.id, unwanted: args.not, text: args.text, ..Like::default() };
    let similar = view.similar(&like, args.hits.via, limit(&args.hits), &invocation.progress)?;
    for hit in &similar.hits {
        write_hit(view.collection(), hit, &similar.shared_terms(hit.row)?, args.hits.json, out)?;
    }
    Ok(if similar.hits.is_empty() { ExitStatus::NothingMatched } else { ExitStatus::Done })
}

fn limit(args: &HitArgs) -> usize {
    if args.limit == 0 { usize::MAX } else { args.limit }
}

#[derive(Serialize)]
struct HitJson<'a> {
    #[serde(flatten)]
    record: RecordJson<'a>,
    score: f32,
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    shared: &'a [String],
}

/// Writes a line for a hit, with the terms that it shares with what was asked for.
fn write_hit(
    collection: &Collection,
    hit: &Hit,
    shared: &[String],
    json: bool,
    out: &mut dyn Write,
) -> anyhow::Result<()> {
    if json {
        let record = collection.record_without_text(hit.row)?;
        let line = HitJson { record: RecordJson::new(&record), score: hit.score, shared };
        serde_json::to_writer(&mut *out, &line)?;
        writeln!(out)?;
        return Ok(());
    }
    let summary = collection.try_summary(hit.row)?;
    let mut parts = vec![summary.id];
    parts.extend(summary.date.map(format_date));
    parts.push(summary.title);
    if let Some(author) = &summary.author {
        let name = author.split(" <").next().unwrap_or(author);
        parts.push(format!("({name})"));
    }
    if !shared.is_empty() {
        parts.push(format!("[{}]", shared.join(", ")));
    }
    writeln!(out, "{}", inert_line(&parts.join("  ")))?;
    Ok(())
}
