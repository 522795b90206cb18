//! The clusters of a set as a page to read, in Markdown or self-contained HTML.

mod html;
mod markdown;

use rayon::prelude::*;

use crate::browse::{Collection, CommandPrinter, Digest, Order, Row, View};
use crate::progress::Progress;
use crate::text::{counted, format_date, grouped};

/// How many sources and authors a section names.
const NAMES_LISTED: usize = 8;

/// What a report says, before it is escaped for a format.
pub struct Report {
    title: String,
    /// Such as "1,204 documents in 8 clusters".
    totals: String,
    command: String,
    sections: Vec<ReportSection>,
}

/// One cluster.
struct ReportSection {
    label: String,
    size: usize,
    heading: String,
    /// Its topics, terms, sources, authors and dates, each under its name.
    details: Vec<(&'static str, String)>,
    /// All its documents, the most central first.
    documents: Vec<ReportLine>,
}

/// One document.
struct ReportLine {
    title: String,
    /// Its author, date and id.
    byline: String,
}

impl Report {
    pub fn new(
        view: &View,
        print_command: CommandPrinter,
        progress: &Progress,
    ) -> anyhow::Result<Self> {
        let scatter = view.scatter(progress)?;
        let mut sections = Vec::new();
        for (digest, pane) in scatter.panes.iter().zip(1..) {
            let rows = view.list(&[pane], Order::Centrality, progress)?.rows;
            let lines = rows.par_iter().map(|&row| line(view.collection(), row));
            sections.push(ReportSection {
                label: digest.label.clone(),
                size: digest.size,
                heading: format!("{pane}. {} ({})", digest.label, grouped(digest.size)),
                details: details(digest),
                documents: lines.collect::<anyhow::Result<_>>()?,
            });
        }
        let documents = counted(scatter.documents, "document");
        Ok(Self {
            title: view.crumbs().join(" › "),
            totals: format!("{documents} in {}", counted(sections.len(), "cluster")),
            command: print_command(view),
            sections,
        })
    }
}

fn details(digest: &Digest) -> Vec<(&'static str, String)> {
    let terms: Vec<&str> = digest.terms.iter().map(|term| term.text.as_str()).collect();
    let mut details = vec![
        ("Topics", digest.describe_topics()),
        ("Terms", terms.join(", ")),
        ("Sources", names_with_counts(&digest.sources)),
        ("Authors", names_with_counts(&digest.authors)),
    ];
    if let Some(histogram) = &digest.histogram {
        details.push(("Dates", histogram.describe()));
    }
    details.retain(|(_, text)| !text.is_empty());
    details
}

fn names_with_counts(counts: &[(String, usize)]) -> String {
    let listed = counts.iter().take(NAMES_LISTED);
    let names = listed.map(|(name, count)| format!("{name} ({})", grouped(*count)));
    names.collect::<Vec<_>>().join(", ")
}

fn line(collection: &Collection, row: Row) -> anyhow::Result<ReportLine> {
    let summary = collection.try_summary(row)?;
    let mut parts = Vec::new();
    parts.extend(summary.author);
    parts.extend(summary.date.map(format_date));
    parts.push(format!("id {}", summary.id));
    Ok(ReportLine { title: summary.title, byline: parts.join(" · ") })
}
