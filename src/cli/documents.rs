//! `show` and `export`.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::anyhow;

use super::args::{ExportArgs, ShowArgs};
use super::invocation::{ExitStatus, Invocation};
use super::messages::warn;
use super::scope::command_line;
use crate::browse::Record;
use crate::choice::Choice;
use crate::export::{
    self, AlreadyExists, Destination, ExportOptions, Foreword, Format, RecordJson,
};
use crate::text::{counted, format_time, inert, inert_line};

pub fn show(
    args: ShowArgs,
    invocation: &Invocation,
    out: &mut dyn Write,
) -> anyhow::Result<ExitStatus> {
    let request = invocation.request(args.source.sources, args.source.opening);
    let collection = invocation.open(&request)?;
    let row = collection.find(&args.id)?;
    if args.raw {
        TerminalSafe::new(out).write_all(&collection.original(row)?)?;
    } else if args.json {
        let record = collection.record(row)?;
        writeln!(out, "{}", serde_json::to_string(&RecordJson::new(&record))?)?;
    } else {
        write_document(collection.record(row)?, out)?;
    }
    Ok(ExitStatus::Done)
}

fn write_document(record: Record, out: &mut dyn Write) -> io::Result<()> {
    let Record { id, thread, sources, path, document, .. } = record;
    let mut write_header =
        |name: &str, value: &str| writeln!(out, "{}: {}", inert_line(name), inert_line(value));
    let headers = [
        ("Title", document.title),
        ("Author", document.author),
        ("Date", document.date.map(format_time)),
        ("Source", Some(sources.join(", "))),
        ("Path", path),
        ("Id", Some(id)),
        ("Thread", thread),
    ];
    for (name, value) in headers {
        if let Some(value) = value {
            write_header(name, &value)?;
        }
    }
    for (name, value) in &document.fields {
        write_header(name, value)?;
    }
    for name in &document.attachments {
        write_header("Attachment", name)?;
    }
    writeln!(out, "\n{}", inert(document.text.trim_end()))
}

pub fn export(
    args: ExportArgs,
    invocation: &Invocation,
    out: &mut dyn Write,
) -> anyhow::Result<ExitStatus> {
    let view = invocation.view(args.scope)?;
    if view.is_empty() {
        return Ok(ExitStatus::NothingMatched);
    }
    let path = args.output.filter(|path| path != Path::new("-"));
    let implied_format = path.as_deref().and_then(format_of_path);
    let options = ExportOptions {
        format: args.format.or(implied_format).unwrap_or_default(),
        vectors: args.vectors,
        foreword: Foreword { title: args.title, notes: args.note },
        print_command: command_line,
    };
    let result = match path.clone() {
        Some(path) => invocation.with_progress(|progress| {
            let destination = Destination::Path { path, overwrite: args.force };
            export::export(&view, &options, destination, progress)
        }),
        None => {
            let destination = Destination::Writer(&mut TerminalSafe::new(out));
            export::export(&view, &options, destination, &invocation.progress)
        }
    };
    let exported = result.map_err(|error| match error.downcast_ref::<AlreadyExists>() {
        Some(exists) => anyhow!("{exists}; choose another path, or allow it with --force"),
        None => error,
    })?;
    for problem in &exported.problems {
        warn(problem);
    }
    if let Some(path) = path {
        let documents = counted(exported.documents, "document");
        warn(&format!("exported {documents} to {}", path.display()));
    }
    Ok(ExitStatus::Done)
}

/// The format whose usual extension or name a path ends in.
fn format_of_path(path: &Path) -> Option<Format> {
    let extension = path.extension()?;
    Format::ALL.iter().copied().find(|format| {
        extension.eq_ignore_ascii_case(format.extension())
            || extension.eq_ignore_ascii_case(format.name())
    })
}

/// Standard output for original bytes, which a terminal gets only in inert form.
struct TerminalSafe<'a> {
    out: &'a mut dyn Write,
    is_terminal: bool,
}

impl<'a> TerminalSafe<'a> {
    fn new(out: &'a mut dyn Write) -> Self {
        Self { out, is_terminal: io::stdout().is_terminal() }
    }
}

impl Write for TerminalSafe<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_terminal {
            return self.out.write(bytes);
        }
        let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        self.out.write_all(inert(&text).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
