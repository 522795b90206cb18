//! The clusters of a set as a page to read, in Markdown or self-contained HTML.

mod html;
mod markdown;

use rayon::prelude::*;

use crate::browse::{BASKET, Collection, CommandPrinter, Digest, Order, PanePart, Row, View};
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

/// One cluster, or one tag.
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
    /// Its author, date and id, and the user's tags and note.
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
            let label = view.name_of_parts(&scatter, &[PanePart::whole(pane)])?;
            sections.push(ReportSection {
                size: digest.size,
                heading: format!("{pane}. {label} ({})", grouped(digest.size)),
                label,
                details: details(digest),
                documents: lines.collect::<anyhow::Result<_>>()?,
            });
        }
        let documents = counted(scatter.documents, "document");
        let totals = format!("{documents} in {}", counted(sections.len(), "cluster"));
        sections.extend(tag_sections(view)?);
        Ok(Self {
            title: view.crumbs().join(" › "),
            totals,
            command: print_command(view),
            sections,
        })
    }
}

/// A section for each of the user's tags that the set has, with its documents in the order of time.
fn tag_sections(view: &View) -> anyhow::Result<Vec<ReportSection>> {
    let collection = view.collection();
    let mut sections = Vec::new();
    for (name, tag) in collection.annotations().tags().filter(|&(name, _)| name != BASKET) {
        let mut rows: Vec<Row> =
            tag.rows.iter().copied().filter(|&row| view.contains(row)).collect();
        if rows.is_empty() {
            continue;
        }
        rows.sort_by_key(|&row| collection.date(row));
        sections.push(ReportSection {
            label: format!("Tagged {name}"),
            size: rows.len(),
            heading: format!("Tagged {name} ({})", grouped(rows.len())),
            details: tag.note.iter().map(|note| ("Note", note.clone())).collect(),
            documents: rows
                .par_iter()
                .map(|&row| line(collection, row))
                .collect::<anyhow::Result<_>>()?,
        });
    }
    Ok(sections)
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
    let annotations = collection.annotations();
    parts.extend(
        annotations.tags_of(row).filter(|&tag| tag != BASKET).map(|tag| format!("tagged {tag}")),
    );
    parts.extend(annotations.note(row).map(|note| format!("Note: {note}")));
    Ok(ReportLine { title: summary.title, byline: parts.join(" · ") })
}
