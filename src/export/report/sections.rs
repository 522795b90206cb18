//! A report's section on one pane or one tag: its topics, and its key threads with excerpts.

use crate::browse::{BASKET, Collection, Digest, Order, Row, Topic, View};
use crate::progress::Progress;
use crate::text::{author_name, format_date, grouped};

/// How many terms and sources a section names.
const MAX_TERMS: usize = 10;
const MAX_SOURCES: usize = 5;
/// The largest threads show what was argued about, and typical documents what the rest is like.
const LARGEST_THREADS: usize = 2;
const KEY_THREADS: usize = 4;
/// A thread of two is only a question and its answer.
const MIN_LARGE_THREAD: usize = 3;
/// A tag with no more threads than this was chosen one by one, so all of them are shown.
const MAX_THREADS_OF_SMALL_TAG: usize = 10;
/// About three lines.
const EXCERPT_CHARACTERS: usize = 300;

pub struct Section {
    /// Such as "3. slugs · snails (214)".
    pub heading: String,
    /// What the user wrote about it.
    pub note: Option<String>,
    /// The subjects within it, which add up to its size if there are any.
    pub topics: Vec<Topic>,
    /// Its terms, sources and dates, each under its name.
    pub details: Vec<(&'static str, String)>,
    pub excerpts: Vec<Excerpt>,
    /// All its documents, in the order for the appendix.
    pub rows: Vec<Row>,
}

/// A key thread or document.
pub struct Excerpt {
    pub title: String,
    /// Who wrote the text and when, the size of its thread, and its id.
    pub byline: String,
    pub text: String,
    /// What the user wrote about it.
    pub note: Option<String>,
}

pub fn of_panes(view: &View, progress: &Progress) -> anyhow::Result<Vec<Section>> {
    let scatter = view.scatter(progress)?;
    let mut sections = Vec::new();
    for ((digest, name), pane) in scatter.panes.iter().zip(view.pane_names(&scatter)).zip(1..) {
        let rows = view.list(&[pane], Order::Centrality, progress)?.rows;
        let key_rows = key_rows(view.collection(), &rows, digest)?;
        sections.push(Section {
            heading: format!("{pane}. {name} ({})", grouped(digest.size)),
            note: None,
            topics: topics(digest),
            details: details(digest),
            excerpts: excerpts(view.collection(), &key_rows, &rows)?,
            rows,
        });
    }
    Ok(sections)
}

/// A section for each of the user's tags that the set has.
pub fn of_tags(view: &View, progress: &Progress) -> anyhow::Result<Vec<Section>> {
    let collection = view.collection();
    let annotations = collection.annotations();
    let mut sections = Vec::new();
    for (name, tag) in annotations.tags().filter(|&(name, _)| name != BASKET) {
        let mut rows: Vec<Row> =
            tag.rows.iter().copied().filter(|&row| view.contains(row)).collect();
        if rows.is_empty() {
            continue;
        }
        let digest = view.digest_of(rows.clone(), progress)?;
        rows.sort_by_key(|&row| collection.date(row));

        let mut shown: Vec<Row> =
            rows.iter().copied().filter(|&row| annotations.note(row).is_some()).collect();
        let threads = collection.largest_threads(&rows, MAX_THREADS_OF_SMALL_TAG + 1)?;
        let mut others: Vec<Row> = threads.iter().map(|thread| thread.first_row).collect();
        if others.len() > MAX_THREADS_OF_SMALL_TAG {
            others = key_rows(collection, &rows, &digest)?;
        }
        others.retain(|&row| annotations.note(row).is_none());
        shown.extend(others);
        shown.sort_by_key(|&row| collection.date(row));

        sections.push(Section {
            heading: format!("Tagged {name} ({})", grouped(rows.len())),
            note: tag.note.clone(),
            topics: topics(&digest),
            details: details(&digest),
            excerpts: excerpts(collection, &shown, &rows)?,
            rows,
        });
    }
    Ok(sections)
}

/// A section for the documents that have a note, but no tag to be shown under.
pub fn of_notes(view: &View) -> anyhow::Result<Option<Section>> {
    let collection = view.collection();
    let annotations = collection.annotations();
    let mut rows = view.rows().to_vec();
    rows.retain(|&row| {
        annotations.note(row).is_some() && annotations.tags_of(row).all(|tag| tag == BASKET)
    });
    if rows.is_empty() {
        return Ok(None);
    }
    rows.sort_by_key(|&row| collection.date(row));
    Ok(Some(Section {
        heading: format!("With a note ({})", grouped(rows.len())),
        note: None,
        topics: Vec::new(),
        details: Vec::new(),
        excerpts: excerpts(collection, &rows, view.rows())?,
        rows,
    }))
}

fn topics(digest: &Digest) -> Vec<Topic> {
    let mut topics = digest.topics.clone();
    if !topics.is_empty() && digest.outside_topics() > 0 {
        topics.push(Topic { label: "other".to_owned(), size: digest.outside_topics() });
    }
    topics
}

fn details(digest: &Digest) -> Vec<(&'static str, String)> {
    let terms = digest.terms.iter().take(MAX_TERMS).map(|term| term.text.as_str());
    let sources = digest.sources.iter().take(MAX_SOURCES);
    let sources = sources.map(|(name, count)| format!("{name} ({})", grouped(*count)));
    let mut details = vec![
        ("Terms", terms.collect::<Vec<_>>().join(", ")),
        ("Sources", sources.collect::<Vec<_>>().join(", ")),
    ];
    if let Some(histogram) = &digest.histogram {
        details.push(("Dates", histogram.describe()));
    }
    details.retain(|(_, text)| !text.is_empty());
    details
}

/// The first messages of the largest threads, and then typical documents of other threads.
fn key_rows(collection: &Collection, rows: &[Row], digest: &Digest) -> anyhow::Result<Vec<Row>> {
    let mut largest = collection.largest_threads(rows, LARGEST_THREADS)?;
    largest.retain(|thread| thread.messages >= MIN_LARGE_THREAD);
    let mut chosen: Vec<Row> = largest.iter().map(|thread| thread.first_row).collect();
    for example in &digest.examples {
        let thread = collection.thread(example.row);
        let is_new = chosen.iter().all(|&row| collection.thread(row) != thread);
        if is_new && chosen.len() < KEY_THREADS {
            chosen.push(example.row);
        }
    }
    Ok(chosen)
}

/// Excerpts of some documents. Their threads are counted `among` the documents of the section.
fn excerpts(collection: &Collection, shown: &[Row], among: &[Row]) -> anyhow::Result<Vec<Excerpt>> {
    let mut by_thread = among.to_vec();
    by_thread.sort_by_key(|&row| collection.thread(row));
    let annotations = collection.annotations();
    let mut excerpts = Vec::new();
    for &row in shown {
        let summary = collection.try_summary(row)?;
        let start = by_thread.partition_point(|&other| collection.thread(other) < summary.thread);
        let end = by_thread.partition_point(|&other| collection.thread(other) <= summary.thread);
        let thread = collection.thread_summary(&by_thread[start..end])?;

        let mut byline = Vec::new();
        byline.extend(summary.author.as_deref().map(|author| author_name(author).to_owned()));
        byline.extend(summary.date.map(format_date));
        if thread.messages > 1 {
            byline.push(format!("thread of {}", thread.describe_size()));
        }
        byline.push(format!("id {}", summary.id));
        excerpts.push(Excerpt {
            title: collection.bare_title(row)?,
            byline: byline.join(" · "),
            text: collection.excerpt(row, EXCERPT_CHARACTERS)?,
            note: annotations.note(row).map(str::to_owned),
        });
    }
    Ok(excerpts)
}
