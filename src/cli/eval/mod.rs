//! `eval`: how good the clusters of a set are, or its searches.

mod clustering;
mod retrieval;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;
use unicode_width::UnicodeWidthStr;

use super::args::Selection;
use super::{Outcome, Session, watch};
use crate::browse::inert_line;

#[derive(Debug, Args)]
pub struct Eval {
    /// Compare the clusters with this field, or with `source`; -k defaults to its number of values
    #[arg(long, value_name = "FIELD", conflicts_with = "queries")]
    label: Option<String>,
    /// Measure search instead, on these queries: SMART, TREC topics, a table, or one a line
    #[arg(long, value_name = "FILE", requires = "qrels")]
    queries: Option<PathBuf>,
    /// The documents that are relevant to each query, as SMART or TREC judgements
    #[arg(long, value_name = "FILE", requires = "queries")]
    qrels: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    selection: Selection,
}

pub fn eval(args: Eval, session: &Session, out: &mut dyn Write) -> anyhow::Result<Outcome> {
    let plan = args.selection.plan.clone();
    let judged = args.queries.zip(args.qrels);
    ensure!(
        judged.is_none() || !plan.names_all_algorithms(),
        "--queries measures search, which no --algorithm changes"
    );
    let (view, progress) = (session.follow(args.selection)?, &session.progress);
    if view.is_empty() {
        return Ok(Outcome::NothingMatched);
    }
    if let Some((queries, qrels)) = judged {
        let report = watch::with_progress(progress, || view.retrieval(&queries, &qrels, progress))?;
        if args.json {
            writeln!(out, "{}", retrieval::json(&view, &report))?;
        } else {
            retrieval::write(&view, &report, out)?;
        }
    } else {
        let run = || clustering::Report::new(&view, args.label.as_deref(), &plan, progress);
        let report = watch::with_progress(progress, run)?;
        if args.json {
            writeln!(out, "{}", report.json())?;
        } else {
            report.write(out)?;
        }
    }
    Ok(Outcome::Done)
}

/// Writes rows after an empty line, the first column set to the left and the others to the right.
fn write_table(rows: &[Vec<String>], out: &mut dyn Write) -> io::Result<()> {
    let rows: Vec<Vec<_>> =
        rows.iter().map(|row| row.iter().map(|c| inert_line(c)).collect()).collect();
    let widest =
        |column| rows.iter().filter_map(|row| row.get(column)).map(|c: &String| c.width()).max();
    let widths: Vec<usize> = (0..).map_while(widest).collect();
    writeln!(out)?;
    for row in &rows {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width - cell.width());
            if column == 0 { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        });
        writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}
