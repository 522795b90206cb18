//! The report on the cluster hypothesis, and on the ways of searching.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::table::write_table;
use crate::browse::View;
use crate::cli::clusters::heading;
use crate::eval::{Histogram, Hypothesis, Ranking, Retrieval};
use crate::text::{counted, grouped};

/// Two bars of this length fit side by side into 80 columns.
const MAX_BAR_LENGTH: usize = 26;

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
            "relevant": histogram_json(&report.hypothesis.relevant),
            "other": histogram_json(&report.hypothesis.other),
            "overlap": report.hypothesis.overlap(),
        },
        "search": Value::from_iter(searches),
    })
}

fn histogram_json(histogram: &Histogram) -> Value {
    json!({"pairs": histogram.pairs(), "mean": histogram.mean(), "shares": histogram.shares()})
}

fn queries(count: usize) -> String {
    if count == 1 { "1 query".into() } else { format!("{} queries", grouped(count)) }
}

pub fn write(view: &View, report: &Retrieval, out: &mut dyn Write) -> io::Result<()> {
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

    let header = ["search", "MAP", "P@10", "scored", "found", "only here"];
    let mut rows = vec![header.map(str::to_owned).to_vec()];
    for (name, ranking, only) in searches(report) {
        rows.push(vec![
            name.to_owned(),
            format!("{:.3}", ranking.map),
            format!("{:.3}", ranking.precision_at_10),
            grouped(ranking.scored.round() as usize),
            grouped(ranking.found()),
            only.map(grouped).unwrap_or_default(),
        ]);
    }
    write_table(&rows, out)?;
    writeln!(
        out,
        "\nindex ranks by BM25; vector and clusters by cosine, in all or the nearest clusters.\n\
         scored: documents for each query. found: relevant ones in the first {} hits.\n\
         only here: found by index and not by clusters, or the other way round.",
        Ranking::FOUND_DEPTH
    )
}

fn write_histograms(hypothesis: &Hypothesis, out: &mut dyn Write) -> io::Result<()> {
    let relevant = hypothesis.relevant.shares();
    let other = hypothesis.other.shares();
    let highest = relevant.into_iter().chain(other).fold(f64::MIN_POSITIVE, f64::max);
    let bar = |share: f64| {
        let length = (share / highest * MAX_BAR_LENGTH as f64).round() as usize;
        format!("{:5.1}% {}", 100.0 * share, "#".repeat(length))
    };
    writeln!(out)?;
    write_histogram_line("cosine", "relevant with relevant", "relevant with other", out)?;
    for bin in 0..Histogram::BINS {
        let from = bin as f64 * Histogram::WIDTH;
        let to = if bin + 1 == Histogram::BINS { 1.0 } else { (bin + 1) as f64 * Histogram::WIDTH };
        let range = format!("{from:.2}-{to:.2}");
        write_histogram_line(&range, &bar(relevant[bin]), &bar(other[bin]), out)?;
    }
    write_histogram_line("mean", &mean(&hypothesis.relevant), &mean(&hypothesis.other), out)?;
    writeln!(out, "The two overlap by {:.0}%.", 100.0 * hypothesis.overlap())
}

fn write_histogram_line(
    name: &str,
    left: &str,
    right: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let width = "100.0% ".len() + MAX_BAR_LENGTH;
    writeln!(out, "{name:9}  {left:width$}  {}", right.trim_end())
}

fn mean(histogram: &Histogram) -> String {
    format!("{:.3} over {}", histogram.mean(), counted(histogram.pairs() as usize, "pair"))
}
