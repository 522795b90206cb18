//! `index` and `cache`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use serde_json::json;

use super::args::{CacheAction, Index};
use super::{Outcome, Session, warn_of_skipped, watch};
use crate::browse::{Cached, Collection, Report, Request, counted, grouped, inert_line};

pub fn index(args: Index, session: &Session, out: &mut dyn Write) -> anyhow::Result<Outcome> {
    let request =
        Request { rebuild: args.rebuild, ..args.opening.request(args.sources, &session.general) };
    let collection = watch::with_progress(&session.progress, || {
        Collection::update(&request, &session.progress)
    })?;
    let Report { documents, added, removed, duplicates, skipped, notes } = collection.report();
    if args.json {
        let report = json!({
            "documents": documents, "added": added, "removed": removed, "duplicates": duplicates, "skipped": skipped, "notes": notes,
        });
        writeln!(out, "{report}")?;
        return Ok(Outcome::Done);
    }
    notes.iter().try_for_each(|note| writeln!(out, "{}", inert_line(note)))?;
    warn_of_skipped(skipped, usize::MAX);
    let counts = [
        (added, "added"),
        (removed, "removed"),
        (duplicates, "repeats merged"),
        (&skipped.len(), "skipped"),
    ];
    let counts = counts.map(|(&count, what)| format!("{} {what}", grouped(count)));
    writeln!(
        out,
        "{}: {} ({})",
        inert_line(collection.name()),
        counted(*documents, "document"),
        counts.join(", ")
    )?;
    Ok(Outcome::Done)
}

pub fn cache(
    action: Option<CacheAction>,
    session: &Session,
    out: &mut dyn Write,
) -> anyhow::Result<Outcome> {
    let all = Cached::list()?;
    let name = |cached: &Cached| {
        cached.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    };
    let goes_by = |cached: &Cached, given: &Path| {
        let path = given.canonicalize().or_else(|_| std::path::absolute(given)).unwrap_or_default();
        given == Path::new(&name(cached)) || path == cached.folder || cached.sources.contains(&path)
    };
    let doomed: Vec<&Cached> = match action.unwrap_or(CacheAction::List) {
        CacheAction::Clear => all.iter().collect(),
        CacheAction::Remove { names } => {
            for given in &names {
                ensure!(
                    all.iter().any(|cached| goes_by(cached, given)),
                    "no cached index goes by {}; `buckshot cache` lists them",
                    given.display()
                );
            }
            all.iter().filter(|cached| names.iter().any(|given| goes_by(cached, given))).collect()
        }
        CacheAction::List => {
            for cached in &all {
                let (documents, megabytes) =
                    (counted(cached.documents, "document"), cached.bytes as f64 / 1e6);
                writeln!(
                    out,
                    "{}  {documents}, {megabytes:.1} MB\n    {}",
                    inert_line(&name(cached)),
                    sources(&cached.sources)
                )?;
            }
            if all.is_empty() {
                writeln!(out, "no cached indexes")?;
            }
            Vec::new()
        }
    };
    for cached in doomed {
        watch::with_progress(&session.progress, || cached.remove(&session.progress))?;
        writeln!(out, "removed {}", inert_line(&name(cached)))?;
    }
    Ok(Outcome::Done)
}

fn sources(paths: &[PathBuf]) -> String {
    let named: Vec<_> =
        paths.iter().take(3).map(|path| inert_line(&path.to_string_lossy())).collect();
    match paths.len() - named.len() {
        _ if paths.is_empty() => "(unfinished or damaged)".to_owned(),
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
