//! `index` and `cache`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use anyhow::ensure;
use serde_json::json;

use super::args::{CacheAction, IndexArgs};
use super::invocation::{ExitStatus, Invocation};
use super::messages::warn_of_skipped;
use crate::browse::IndexingReport;
use crate::library::{self, CachedIndex};
use crate::text::{counted, grouped, inert_line};

/// How many of an index's sources the list of the cache names.
const SOURCES_LISTED: usize = 3;

pub fn index(
    args: IndexArgs,
    invocation: &Invocation,
    out: &mut dyn Write,
) -> anyhow::Result<ExitStatus> {
    let mut request = invocation.request(args.source.sources, args.source.opening);
    request.rebuild = args.rebuild;
    // An index that is named here stands for its sources.
    invocation.has_named_sources.store(true, Ordering::Relaxed);
    let collection = invocation.with_progress(|progress| library::update(&request, progress))?;
    let IndexingReport { documents, added, removed, duplicates, skipped, notes } =
        &collection.try_report()?;
    if args.json {
        let report = json!({
            "documents": documents,
            "added": added,
            "removed": removed,
            "duplicates": duplicates,
            "skipped": skipped,
            "notes": notes,
        });
        writeln!(out, "{report}")?;
        return Ok(ExitStatus::Done);
    }
    for note in notes {
        writeln!(out, "{}", inert_line(note))?;
    }
    warn_of_skipped(skipped, usize::MAX);
    writeln!(
        out,
        "{}: {} ({} added, {} removed, {} copies merged, {} skipped)",
        inert_line(collection.name()),
        counted(*documents, "document"),
        grouped(*added),
        grouped(*removed),
        grouped(*duplicates),
        grouped(skipped.len()),
    )?;
    Ok(ExitStatus::Done)
}

pub fn cache(
    action: Option<CacheAction>,
    invocation: &Invocation,
    out: &mut dyn Write,
) -> anyhow::Result<ExitStatus> {
    let mut indexes = CachedIndex::list()?;
    match action.unwrap_or(CacheAction::List) {
        CacheAction::List => list(&indexes, out)?,
        CacheAction::Clear => remove(&indexes, invocation, out)?,
        CacheAction::Remove { names } => {
            for name in &names {
                ensure!(
                    indexes.iter().any(|index| index.matches(name)),
                    "the cache has no index for {}; `buckshot cache` lists them",
                    name.display()
                );
            }
            indexes.retain(|index| names.iter().any(|name| index.matches(name)));
            remove(&indexes, invocation, out)?;
        }
    }
    Ok(ExitStatus::Done)
}

fn list(indexes: &[CachedIndex], out: &mut dyn Write) -> io::Result<()> {
    if indexes.is_empty() {
        writeln!(out, "no cached indexes")?;
    }
    for index in indexes {
        let documents = counted(index.documents, "document");
        let megabytes = index.bytes as f64 / 1e6;
        writeln!(out, "{}  {documents}, {megabytes:.1} MB", inert_line(&index.name()))?;
        writeln!(out, "    {}", inert_line(&describe_sources(&index.sources)))?;
    }
    Ok(())
}

fn describe_sources(sources: &[PathBuf]) -> String {
    if sources.is_empty() {
        return "(unfinished or damaged)".to_owned();
    }
    let listed: Vec<_> =
        sources.iter().take(SOURCES_LISTED).map(|source| source.to_string_lossy()).collect();
    match sources.len() - listed.len() {
        0 => listed.join(", "),
        more => format!("{} and {more} more", listed.join(", ")),
    }
}

fn remove(
    indexes: &[CachedIndex],
    invocation: &Invocation,
    out: &mut dyn Write,
) -> anyhow::Result<()> {
    for index in indexes {
        invocation.with_progress(|progress| index.remove(progress))?;
        writeln!(out, "removed {}", inert_line(&index.name()))?;
    }
    Ok(())
}
