//! `trails`.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::args::TrailsArgs;
use super::invocation::{ExitStatus, Invocation};
use crate::browse::Edit;
use crate::library::{self, TagStore, TrailStore};
use crate::text::{format_date, format_time, inert_line};

pub fn trails(
    args: TrailsArgs,
    invocation: &Invocation,
    out: &mut dyn Write,
) -> Result<ExitStatus> {
    let request = invocation.request(args.source.sources, args.source.opening);
    let collection = invocation.open(&request)?;
    if let Some(name) = args.print {
        writeln!(out, "{}", json!(library::load_trail(&name, &collection)?))?;
        return Ok(ExitStatus::Done);
    }

    let store = TrailStore::of(&collection)
        .context("no trails are kept with --no-cache or for standard input")?;
    let named = store.named()?;
    if let Some(name) = args.delete {
        ensure!(named.contains_key(&name), "no trail is named {name}");
        TagStore::of(&collection).save(&[Edit::Trail { name: name.clone(), is_deleted: true }])?;
        writeln!(out, "deleted the trail {}", inert_line(&name))?;
        return Ok(ExitStatus::Done);
    }

    for (name, summary) in &named {
        if args.json {
            let saved = format_time(summary.saved);
            let line = json!({"name": name, "steps": summary.crumbs, "documents": summary.documents, "saved": saved});
            writeln!(out, "{line}")?;
        } else {
            let line = format!("{}  {name}: {}", format_date(summary.saved), summary.describe());
            writeln!(out, "{}", inert_line(&line))?;
        }
    }
    if !args.json && named.is_empty() {
        writeln!(out, "no named trails")?;
    }
    Ok(ExitStatus::Done)
}
