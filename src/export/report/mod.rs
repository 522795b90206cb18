//! A set as a page to read and send, in Markdown or self-contained HTML.
//!
//! This module decides what a report says. `html` and `markdown` only lay that out, and escape it.

mod html;
mod markdown;
mod overview;
mod sections;

use rayon::prelude::*;

use self::overview::{Chart, Table};
use self::sections::Section;
use crate::browse::{
    BASKET, Collection, CommandPrinter, NO_AUTHORS, NO_BURSTS, NO_DATES, Row, View,
};
use crate::progress::Progress;
use crate::text::{author_name, counted, format_date};

const ABOUT_BURSTS: &str = "A burst is a stretch of time in which one subject was far commoner than \
    before and after. The strongest come first.";
const ABOUT_TOPICS: &str = "The documents were grouped by their words, and each group is named by \
    the words that set it apart, unless it has been given a name.";

/// What the user adds to a report.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Foreword {
    /// The report's title. Without one, the trail is used.
    pub title: Option<String>,
    /// Paragraphs to stand under the title.
    pub notes: Vec<String>,
}

/// What a report says, before it is escaped for a format.
pub struct Report {
    title: String,
    /// Such as "1,204 documents from garden › slugs, 2019-03-01 to 2022-10-04".
    subtitle: String,
    notes: Vec<String>,
    chapters: Vec<Chapter>,
    command: String,
    /// Every document once under its pane, and again under each of its tags.
    appendix: Vec<DocumentGroup>,
}

struct Chapter {
    heading: &'static str,
    /// How to read it, or why it is empty.
    remark: Option<String>,
    body: Body,
}

enum Body {
    Empty,
    Chart(Chart),
    Table(Table),
    Sections(Vec<Section>),
}

struct DocumentGroup {
    heading: String,
    documents: Vec<DocumentLine>,
}

struct DocumentLine {
    title: String,
    /// Its author, date and id, and the user's tags and note.
    byline: String,
}

impl Report {
    pub fn new(
        view: &View,
        foreword: &Foreword,
        print_command: CommandPrinter,
        progress: &Progress,
    ) -> anyhow::Result<Self> {
        let panes = sections::of_panes(view, progress)?;
        let tags = sections::of_tags(view, progress)?;
        let mut appendix = Vec::new();
        for section in panes.iter().chain(&tags) {
            let lines = section.rows.par_iter().map(|&row| line(view.collection(), row));
            let documents = lines.collect::<anyhow::Result<_>>()?;
            appendix.push(DocumentGroup { heading: section.heading.clone(), documents });
        }

        let mut chapters = time_chapters(view, progress)?;
        // What the user has found comes before what the program has.
        let findings: Vec<Section> = tags.into_iter().chain(sections::of_notes(view)?).collect();
        if !findings.is_empty() {
            let body = Body::Sections(findings);
            chapters.insert(0, Chapter { heading: "Findings", remark: None, body });
        }
        chapters.push(table_chapter("People", overview::people(view)?, None, NO_AUTHORS));
        let remark = Some(ABOUT_TOPICS.to_owned());
        chapters.push(Chapter { heading: "Topics", remark, body: Body::Sections(panes) });

        let trail = view.crumbs().join(" › ");
        let mut subtitle = counted(view.len(), "document");
        if foreword.title.is_some() {
            subtitle += &format!(" from {trail}");
        }
        if let Some(period) = view.period() {
            subtitle += &format!(", {}", period.describe());
        }
        Ok(Self {
            title: foreword.title.clone().unwrap_or(trail),
            subtitle,
            notes: foreword.notes.iter().flat_map(|note| paragraphs(note)).collect(),
            chapters,
            command: print_command(view),
            appendix,
        })
    }
}

fn time_chapters(view: &View, progress: &Progress) -> anyhow::Result<Vec<Chapter>> {
    let heading = "Timeline";
    let Some(period) = view.period() else {
        return Ok(vec![Chapter { heading, remark: Some(NO_DATES.to_owned()), body: Body::Empty }]);
    };
    let chart = overview::chart(view, period, progress)?;
    let bursts = overview::bursts(view, progress)?;
    Ok(vec![
        Chapter { heading, remark: Some(chart.explanation()), body: Body::Chart(chart) },
        table_chapter("Bursts", bursts, Some(ABOUT_BURSTS), NO_BURSTS),
    ])
}

fn table_chapter(
    heading: &'static str,
    table: Table,
    remark: Option<&str>,
    if_empty: &str,
) -> Chapter {
    if table.rows.is_empty() {
        return Chapter { heading, remark: Some(if_empty.to_owned()), body: Body::Empty };
    }
    Chapter { heading, remark: remark.map(str::to_owned), body: Body::Table(table) }
}

/// The parts of a text between its empty lines, each on one line.
fn paragraphs(text: &str) -> Vec<String> {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let parts = lines.split(|line| line.is_empty()).filter(|part| !part.is_empty());
    parts.map(|part| part.join(" ")).collect()
}

fn line(collection: &Collection, row: Row) -> anyhow::Result<DocumentLine> {
    let summary = collection.try_summary(row)?;
    let mut parts = Vec::new();
    parts.extend(summary.author.as_deref().map(|author| author_name(author).to_owned()));
    parts.extend(summary.date.map(format_date));
    parts.push(format!("id {}", summary.id));
    let annotations = collection.annotations();
    let tags = annotations.tags_of(row).filter(|&tag| tag != BASKET);
    parts.extend(tags.map(|tag| format!("tagged {tag}")));
    parts.extend(annotations.note(row).map(|note| format!("Note: {note}")));
    Ok(DocumentLine { title: summary.title, byline: parts.join(" · ") })
}
