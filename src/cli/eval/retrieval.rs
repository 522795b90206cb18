//! The report on the cluster hypothesis, and on the ways of searching.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::write_table;
use crate::browse::{Histogram, Hypothesis, Ranking, Retrieval, View, counted, grouped};
use crate::cli::clusters::heading;

/// The length of the longest bar.
const BAR: usize = 26;

/// Each search with its name, and how many relevant documents it found that its rival did not.
/// Plain search and cluster search are rivals.
fn searches(report: &Retrieval) -> [(&'static str, &Ranking, Option<usize>); 3] {
    let Retrieval { index, vector, clusters, .. } = report;
    [
        ("index", index, Some(index.found_only(clusters))),
        ("vector", vector, None),
        ("clusters", clusters, Some(clusters.found_only(index))),
    ]
}

pub fn json(view: &View, report: &Retrieval) -> Value {
    let histogram = |histogram: &Histogram| json!({"pairs": histogram.pairs(), "mean": histogram.mean(), "shares": histogram.shares()});
    let searches = searches(report).map(|(name, ranking, only)| {
        let measures = json!({
            "map": ranking.map,
            "precision_at_10": ranking.precision_at_10,
            "scored": ranking.scored,
            "found": ranking.found(),
            "found_only": only,
        });
        (name, measures)
    });
    json!({
        "documents": view.len(),
        "queries": report.queries,
        "unjudged": report.unjudged,
        "matched_by": if report.by_position { "position" } else { "id" },
        "relevant": report.relevant,
        "missing": report.missing,
        "hypothesis": {
            "bin_width": Histogram::WIDTH,
            "relevant": histogram(&report.hypothesis.relevant),
            "other": histogram(&report.hypothesis.other),
            "overlap": report.hypothesis.overlap(),
        },
        "search": Value::from_iter(searches),
    })
}

pub fn write(view: &View, report: &Retrieval, out: &mut dyn Write) -> io::Result<()> {
    let queries =
        |count| if count == 1 { "1 query".into() } else { format!("{} queries", grouped(count)) };
    let relevant = counted(report.relevant, "relevant document");
    writeln!(out, "{}, {} with {relevant}", heading(view), queries(report.queries))?;
    if report.by_position {
        writeln!(out, "The judgements number the queries by position, not by id.")?;
    }
    if report.unjudged > 0 {
        writeln!(out, "{} without a relevant document here: left out", queries(report.unjudged))?;
    }
    if report.missing > 0 {
        writeln!(out, "{} not here: left out", counted(report.missing, "relevant document"))?;
    }
    write_histograms(&report.hypothesis, out)?;

    let header = ["search", "MAP", "P@10", "scored", "found", "only here"].map(str::to_owned);
    let rows = searches(report).map(|(name, ranking, only)| {
        vec![
            name.to_owned(),
            format!("{:.3}", ranking.map),
            format!("{:.3}", ranking.precision_at_10),
            grouped(ranking.scored.round() as usize),
            grouped(ranking.found()),
            only.map(grouped).unwrap_or_default(),
        ]
    });
    write_table(&[&[header.to_vec()], &rows[..]].concat(), out)?;
    writeln!(
        out,
        "\nindex ranks by BM25; vector and clusters by cosine, in all or the nearest clusters.\n\
         scored: documents for each query. found: relevant ones in the first {} hits.\n\
         only here: found by index and not by clusters, or the other way round.",
        Ranking::FOUND
    )
}

fn write_histograms(hypothesis: &Hypothesis, out: &mut dyn Write) -> io::Result<()> {
    let histograms = [&hypothesis.relevant, &hypothesis.other];
    let shares = histograms.map(Histogram::shares);
    let highest = shares.as_flattened().iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    writeln!(out)?;
    let mut line = |name: &str, [left, right]: [String; 2]| {
        writeln!(out, "{name:9}  {left:width$}  {}", right.trim_end(), width = BAR + 7)
    };
    line("cosine", ["relevant with relevant", "relevant with other"].map(str::to_owned))?;
    for bin in 0..Histogram::BINS {
        let [from, to] = [bin, bin + 1].map(|edge| edge as f64 * Histogram::WIDTH);
        let to = if bin + 1 == Histogram::BINS { 1.0 } else { to };
        let bars = shares.map(|shares| {
            let length = (shares[bin] / highest * BAR as f64).round() as usize;
            format!("{:5.1}% {}", 100.0 * shares[bin], "#".repeat(length))
        });
        line(&format!("{from:.2}-{to:.2}"), bars)?;
    }
    let summary =
        |h: &Histogram| format!("{:.3} over {}", h.mean(), counted(h.pairs() as usize, "pair"));
    line("mean", histograms.map(summary))?;
    writeln!(out, "The two overlap by {:.0}%.", 100.0 * hypothesis.overlap())
}
