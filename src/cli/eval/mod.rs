//! `eval`: how good the clusters of a set are, or its searches.

mod classes;
mod clustering;
mod retrieval;
mod table;

use std::io::Write;

use anyhow::bail;
use clustering::ClusteringReport;

use super::args::EvalArgs;
use super::invocation::{ExitStatus, Invocation};
use crate::eval::evaluate_retrieval;

pub fn eval(
    args: EvalArgs,
    invocation: &Invocation,
    out: &mut dyn Write,
) -> anyhow::Result<ExitStatus> {
    let plan = args.scope.plan.clone();
    if args.queries.is_some() && plan.names_all_algorithms() {
        bail!("--queries measures search, which no --algorithm changes");
    }
    let view = invocation.view_for_comparison(args.scope)?;
    if view.is_empty() {
        return Ok(ExitStatus::NothingMatched);
    }
    if let (Some(queries), Some(qrels)) = (&args.queries, &args.qrels) {
        let report = invocation
            .with_progress(|progress| evaluate_retrieval(&view, queries, qrels, progress))?;
        if args.json {
            writeln!(out, "{}", retrieval::json(&view, &report))?;
        } else {
            retrieval::write(&view, &report, out)?;
        }
    } else {
        let label = args.label.as_deref();
        let report = invocation
            .with_progress(|progress| ClusteringReport::new(&view, label, &plan, progress))?;
        if args.json {
            writeln!(out, "{}", report.json())?;
        } else {
            report.write(out)?;
        }
    }
    Ok(ExitStatus::Done)
}
