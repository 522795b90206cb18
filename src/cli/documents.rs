//! `search`, `similar`, `show` and `export`.

use std::io::{IsTerminal, Write};
use std::path::Path;

use clap::ValueEnum;
use serde::Serialize;

use super::args::{Export, Hits, Search, Selection, Show, Similar};
use super::{Outcome, Session, apply, warn, watch};
use crate::browse::{
    AlreadyExists, Collection, Destination, ExportRequest, Format, Hit, Like, Record, Step, View,
    counted, format_date, format_time, grouped, inert, inert_line,
};

impl Hits {
    fn count(&self) -> usize {
        if self.limit == 0 { usize::MAX } else { self.limit }
    }
}

pub fn search(args: Search, session: &Session, out: &mut dyn Write) -> anyhow::Result<Outcome> {
    let scope = session.select(Selection {
        sources: vec![args.source],
        plan: args.plan,
        opening: args.opening,
    })?;
    let step = Step::Query { query: args.query.clone(), anywhere: false, via: args.hits.via };
    let view = apply(&scope, step, &session.progress)?;
    let hits = view.best(args.hits.count());
    print_hits(&view, &hits, args.hits.json, |_| Vec::new(), out)?;
    if !args.hits.json && hits.len() < view.len() {
        out.flush()?;
        warn(format_args!(
            "{} of {} shown; -n 0 shows all",
            grouped(hits.len()),
            counted(view.len(), "hit")
        ));
    }
    if hits.is_empty() {
        let step = Step::Query {
            query: format!("footer:({})", args.query),
            anywhere: false,
            via: Default::default(),
        };
        if scope.apply(step, &session.progress).is_ok_and(|footers| !footers.is_empty()) {
            warn(format_args!("footers hold this, but only `footer:` searches them"));
        }
    }
    Ok(Outcome::of(&view))
}

pub fn similar(args: Similar, session: &Session, out: &mut dyn Write) -> anyhow::Result<Outcome> {
    let view = session.select(args.selection)?;
    let like = Like { ids: args.id, unwanted: args.not, panes: Vec::new(), text: args.text };
    let alike = view.similar(&like, args.hits.via, args.hits.count(), &session.progress)?;
    print_hits(&view, &alike.hits, args.hits.json, |hit| alike.shared_terms(hit.row), out)?;
    Ok(if alike.hits.is_empty() { Outcome::NothingMatched } else { Outcome::Done })
}

fn print_hits(
    view: &View,
    hits: &[Hit],
    json: bool,
    shared: impl Fn(&Hit) -> Vec<String>,
    out: &mut dyn Write,
) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Line {
        #[serde(flatten)]
        record: Record,
        score: f32,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        shared: Vec<String>,
    }
    for hit in hits {
        if json {
            let line = Line {
                record: view.collection().record(hit.row, false)?,
                score: hit.score,
                shared: shared(hit),
            };
            serde_json::to_writer(&mut *out, &line)?;
            writeln!(out)?;
            continue;
        }
        let summary = view.collection().summary(hit.row);
        let author = summary
            .author
            .as_deref()
            .map(|author| format!("({})", author.split(" <").next().unwrap_or(author)));
        let shared = Some(shared(hit))
            .filter(|terms| !terms.is_empty())
            .map(|terms| format!("[{}]", terms.join(", ")));
        let parts =
            [Some(summary.id), summary.date.map(format_date), Some(summary.title), author, shared];
        writeln!(
            out,
            "{}",
            inert_line(&parts.into_iter().flatten().collect::<Vec<_>>().join("  "))
        )?;
    }
    Ok(())
}

pub fn show(args: Show, session: &Session, out: &mut dyn Write) -> anyhow::Result<Outcome> {
    let collection: Collection =
        session.open(&args.opening.request(args.sources, &session.general))?;
    let row = collection.find(&args.id)?;
    let record = collection.record(row, true)?;
    if args.raw {
        Screened::new(out).write_all(&collection.original(row)?)?;
    } else if args.json {
        writeln!(out, "{}", serde_json::to_string(&record)?)?;
    } else {
        let Record { id, thread, sources, path, document, .. } = record;
        let headers = [
            ("Title", document.title),
            ("Author", document.author),
            ("Date", document.date.map(format_time)),
            ("Source", Some(sources.join(", "))),
            ("Path", path),
            ("Id", Some(id)),
            ("Thread", thread),
        ];
        let headers =
            headers.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
        let attachments =
            document.attachments.into_iter().map(|name| ("Attachment".to_owned(), name));
        for (name, value) in headers.chain(document.fields).chain(attachments) {
            writeln!(out, "{}: {}", inert_line(&name), inert_line(&value))?;
        }
        writeln!(out, "\n{}", inert(document.text.trim_end()))?;
    }
    Ok(Outcome::Done)
}

pub fn export(args: Export, session: &Session, out: &mut dyn Write) -> anyhow::Result<Outcome> {
    let view = session.select(args.selection)?;
    let path = args.output.filter(|path| path != Path::new("-"));
    let by_ending = || Format::from_str(path.as_ref()?.extension()?.to_str()?, true).ok();
    let request = ExportRequest {
        format: args.format.or_else(by_ending).unwrap_or_default(),
        vectors: args.vectors,
    };
    if view.is_empty() {
        return Ok(Outcome::NothingMatched);
    }
    let exported = match path.clone() {
        Some(path) => watch::with_progress(&session.progress, || {
            view.export(
                &request,
                Destination::Path { path, overwrite: args.force },
                &session.progress,
            )
        }),
        None => {
            view.export(&request, Destination::Writer(&mut Screened::new(out)), &session.progress)
        }
    };
    let exported = exported.map_err(|error| match error.downcast_ref::<AlreadyExists>() {
        Some(taken) => anyhow::anyhow!("{taken}; choose another path, or allow it with --force"),
        None => error,
    })?;
    exported.problems.iter().for_each(|problem| warn(format_args!("{problem}")));
    if let Some(path) = path {
        warn(format_args!(
            "exported {} to {}",
            counted(exported.documents, "document"),
            path.display()
        ));
    }
    Ok(Outcome::Done)
}

/// Standard output for original bytes, which a terminal gets only in inert form.
struct Screened<'a> {
    out: &'a mut dyn Write,
    is_terminal: bool,
}

impl<'a> Screened<'a> {
    fn new(out: &'a mut dyn Write) -> Self {
        Self { out, is_terminal: std::io::stdout().is_terminal() }
    }
}

impl Write for Screened<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if !self.is_terminal {
            return self.out.write(bytes);
        }
        self.out
            .write_all(inert(&String::from_utf8_lossy(bytes).replace("\r\n", "\n")).as_bytes())
            .map(|()| bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.out.flush()
    }
}
