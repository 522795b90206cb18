//! Writing a view's documents, or a report of its clusters. Whatever a document says stays text in
//! each format.

mod csv;
mod destination;
mod json;
mod mail;
mod maildir;
mod message;
mod records;
mod report;

use anyhow::{bail, ensure};

pub use destination::{AlreadyExists, Destination};
pub(crate) use json::RecordJson;
pub use report::Foreword;
use report::Report;

use crate::browse::{CommandPrinter, TermWeights, View};
use crate::choice::choice;
use crate::progress::Progress;

choice! {
    /// What documents can be exported as.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub enum Format {
        /// JSON Lines, with one document on each line
        #[default]
        Jsonl = "jsonl",
        /// A table for spreadsheets
        Csv = "csv",
        /// The original messages in one file
        Mbox = "mbox",
        /// The original messages, each in its own file
        Maildir = "maildir",
        /// A report to read, with topics and excerpts
        Markdown = "markdown",
        /// That report as a single web page
        Html = "html",
    }
}

impl Format {
    /// Whether it is a report about the documents, rather than the documents themselves.
    pub fn is_report(self) -> bool {
        match self {
            Self::Jsonl | Self::Csv | Self::Mbox | Self::Maildir => false,
            Self::Markdown | Self::Html => true,
        }
    }

    /// The usual ending of its file names.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Jsonl => "jsonl",
            Self::Csv => "csv",
            Self::Mbox => "mbox",
            Self::Maildir => "maildir",
            Self::Markdown => "md",
            Self::Html => "html",
        }
    }
}

/// What to export a view as.
#[derive(Clone, Debug)]
pub struct ExportOptions {
    /// The format.
    pub format: Format,
    /// Add each document's vector to JSON Lines.
    pub vectors: bool,
    /// The title and notes of a report.
    pub foreword: Foreword,
    /// Gives the command that a report names as its origin.
    pub print_command: CommandPrinter,
}

/// What an export wrote.
#[derive(Clone, Debug, Default)]
pub struct Exported {
    /// How many documents.
    pub documents: usize,
    /// Sources that have changed or gone, whose messages were written from the index instead.
    pub problems: Vec<String>,
}

/// Exports the whole of a view, in the order in which the sources have it.
pub fn export(
    view: &View,
    options: &ExportOptions,
    destination: Destination,
    progress: &Progress,
) -> anyhow::Result<Exported> {
    if options.vectors {
        ensure!(options.format == Format::Jsonl, "vectors can be exported as jsonl only");
    }
    if options.foreword != Foreword::default() {
        ensure!(options.format.is_report(), "only markdown and html have a title and notes");
    }
    if let Destination::Path { path, overwrite: true } = &destination
        && view.collection().is_source(path)?
    {
        bail!("{} is a source of this collection, and is never written to", path.display());
    }
    // What has gone down a pipe can't be taken back.
    view.verify_records()?;
    progress.begin("exporting", view.len() as u64);
    let report = || Report::new(view, &options.foreword, options.print_command, progress);
    let mut problems = Vec::new();
    match options.format {
        Format::Jsonl => {
            let weights =
                if options.vectors { Some(TermWeights::new(view, progress)?) } else { None };
            destination.write(|out| json::write_lines(view, weights.as_ref(), out, progress))?;
        }
        Format::Csv => destination.write(|out| csv::write(view, out, progress))?,
        Format::Mbox => {
            problems = destination.write(|out| mail::write_mbox(view, out, progress))?
        }
        Format::Maildir => {
            let Destination::Path { path, overwrite } = destination else {
                bail!("a Maildir is a folder, so it needs a path");
            };
            problems = mail::write_maildir(view, &path, overwrite, progress)
                .map_err(|error| destination::naming(&path, error))?;
        }
        Format::Markdown => destination.write(|out| Ok(report()?.write_markdown(out)?))?,
        Format::Html => destination.write(|out| Ok(report()?.write_html(out)?))?,
    }
    Ok(Exported { documents: view.len(), problems })
}
