//! `scatter` and `tree`.

use std::io::Write;

use serde_json::{Map, Value, json};

use super::args::{ScatterArgs, TreeArgs};
use super::invocation::{ExitStatus, Invocation};
use crate::browse::{Digest, Histogram, Outline, PanePart, Row, Scatter, View};
use crate::text::{counted, format_time, grouped, inert_line};

// How much of a pane or a node the text shows. JSON has all of it.
const PANE_TERMS: usize = 10;
const PANE_EXAMPLES: usize = 3;
const PANE_SOURCES: usize = 4;
const NODE_TERMS: usize = 5;

/// Such as "garden › slugs: 42 of 1,204 documents".
pub fn heading(view: &View) -> String {
    let crumbs = inert_line(&view.crumbs().join(" › "));
    let total = counted(view.collection().len(), "document");
    if view.len() < view.collection().len() {
        format!("{crumbs}: {} of {total}", grouped(view.len()))
    } else {
        format!("{crumbs}: {total}")
    }
}

pub fn scatter(
    args: ScatterArgs,
    invocation: &Invocation,
    out: &mut dyn Write,
) -> anyhow::Result<ExitStatus> {
    let view = invocation.view(args.scope)?;
    // On a thread of the pool, its many short parallel stages need not each wait for one to wake.
    let scatter = invocation.with_progress(|progress| rayon::scope(|_| view.scatter(progress)))?;
    if args.json {
        serde_json::to_writer(&mut *out, &scatter_json(&view, &scatter, args.members)?)?;
        writeln!(out)?;
    } else {
        write_scatter(&view, &scatter, args.members, out)?;
    }
    Ok(ExitStatus::of(&view))
}

fn write_scatter(
    view: &View,
    scatter: &Scatter,
    with_members: bool,
    out: &mut dyn Write,
) -> anyhow::Result<()> {
    let clusters = scatter.panes.iter().filter(|pane| !pane.wordless).count();
    writeln!(out, "{}, {}", heading(view), counted(clusters, "cluster"))?;
    if let Some(note) = &scatter.note {
        writeln!(out, "{}", inert_line(note))?;
    }
    let work = view.pane_work(scatter, &view.collection().annotations());
    for ((digest, pane), work) in scatter.panes.iter().zip(1..).zip(work) {
        let label = inert_line(work.name.as_ref().unwrap_or(&digest.label));
        let share = 100.0 * digest.size as f64 / scatter.documents as f64;
        writeln!(out, "\n[{pane}] {label}  {} ({share:.0}%)", grouped(digest.size))?;
        let mut lines = topic_lines(digest, pane);
        lines.extend(digest_lines(digest));
        let tags = work.tags.iter().map(|(name, count)| format!("#{name} {}", grouped(*count)));
        lines.push(tags.collect::<Vec<_>>().join(" · "));
        if with_members {
            lines
                .extend(view.collection().ids(scatter.rows(pane)?)?.into_iter().map(str::to_owned));
        }
        for line in lines.iter().filter(|line| !line.is_empty()) {
            writeln!(out, "    {}", inert_line(line))?;
        }
    }
    Ok(())
}

/// A pane's topics, each with the number by which `--gather` takes it.
fn topic_lines(digest: &Digest, pane: usize) -> Vec<String> {
    let width = grouped(digest.size).len();
    let mut lines = Vec::new();
    for (topic, number) in digest.topics.iter().zip(1..) {
        let part = PanePart::topic(pane, number);
        lines.push(format!("{part}  {:>width$}  {}", grouped(topic.size), topic.label));
    }
    if !lines.is_empty() && digest.outside_topics() > 0 {
        let indent = PanePart::topic(pane, 1).to_string().len();
        lines.push(format!("{:indent$}  {:>width$}  other", "", grouped(digest.outside_topics())));
    }
    lines
}

/// A pane's terms, its examples, and its sources with its dates.
fn digest_lines(digest: &Digest) -> Vec<String> {
    let terms = digest.terms.iter().take(PANE_TERMS).map(|term| term.text.as_str());
    let mut lines = vec![terms.collect::<Vec<_>>().join(" · ")];
    for example in digest.examples.iter().take(PANE_EXAMPLES) {
        lines.push(match example.thread_size {
            1 => format!("- {}", example.title),
            size => format!("- {} ({size})", example.title),
        });
    }
    let mut origin = Vec::new();
    for (name, count) in digest.sources.iter().take(PANE_SOURCES) {
        origin.push(format!("{name} {}", grouped(*count)));
    }
    if digest.dates.is_some() {
        origin.extend(digest.histogram.as_ref().map(Histogram::describe));
    }
    lines.push(origin.join(" · "));
    lines
}

fn scatter_json(view: &View, scatter: &Scatter, with_members: bool) -> anyhow::Result<Value> {
    let mut clusters = Vec::new();
    let work = view.pane_work(scatter, &view.collection().annotations());
    for ((digest, pane), work) in scatter.panes.iter().zip(1..).zip(work) {
        let mut cluster = digest_json(digest);
        cluster["name"] = work.name.into();
        let tag_json = |(name, documents)| json!({"name": name, "documents": documents});
        cluster["tags"] = work.tags.into_iter().map(tag_json).collect();
        if with_members {
            add_members(view, scatter.rows(pane)?, &mut cluster)?;
        }
        clusters.push(cluster);
    }
    let note = scatter.note.as_deref().or(view.collection().caveat());
    let mut report = json!({"documents": scatter.documents, "note": note});
    // Inside `json!`, the clusters would be copied.
    report["clusters"] = clusters.into();
    Ok(report)
}

fn digest_json(digest: &Digest) -> Value {
    let mut terms = Vec::new();
    if !digest.wordless {
        terms.extend(digest.label_parts());
    }
    terms.extend(digest.terms.iter().map(|term| term.text.as_str()));
    let topics =
        digest.topics.iter().map(|topic| json!({"label": topic.label, "size": topic.size}));
    let examples =
        digest.examples.iter().map(|example| json!({"id": example.id, "title": example.title}));
    json!({
        "size": digest.size,
        "label": digest.label,
        "topics": Value::from_iter(topics),
        "terms": terms,
        "examples": Value::from_iter(examples),
        "sources": Value::from_iter(digest.sources.iter().cloned()),
        "authors": Value::from_iter(digest.authors.iter().cloned()),
        "dates": digest.dates.map(|(first, last)| [format_time(first), format_time(last)]),
        "wordless": digest.wordless,
    })
}

/// Adds a cluster's ids and, if a mixture model made it, how sure the model is of each.
fn add_members(view: &View, rows: &[Row], cluster: &mut Value) -> anyhow::Result<()> {
    let ids = view.collection().ids(rows)?;
    let mut probabilities = Map::new();
    let mut log_odds = Map::new();
    for (&row, &id) in rows.iter().zip(&ids) {
        let Some(membership) = view.membership(row) else { break };
        let Some(own_probabilities) = membership.probabilities else { break };

        probabilities.insert(id.to_owned(), own_probabilities.into());
        log_odds.insert(id.to_owned(), membership.log_odds.into());
    }
    cluster["members"] = ids.into();
    if !probabilities.is_empty() {
        cluster["probabilities"] = probabilities.into();
        cluster["log_odds"] = log_odds.into();
    }
    Ok(())
}

pub fn tree(
    args: TreeArgs,
    invocation: &Invocation,
    out: &mut dyn Write,
) -> anyhow::Result<ExitStatus> {
    let view = invocation.view(args.scope)?;
    let outline = invocation.with_progress(|progress| view.tree(args.direction, progress))?;
    if args.json {
        let mut report = json!({"documents": view.len(), "note": outline.note, "tree": null});
        if !outline.nodes.is_empty() {
            report["tree"] = node_json(&view, &outline, 0, args.members)?;
        }
        writeln!(out, "{report}")?;
    } else {
        write_tree(&view, &outline, out)?;
    }
    Ok(ExitStatus::of(&view))
}

fn write_tree(view: &View, outline: &Outline, out: &mut dyn Write) -> anyhow::Result<()> {
    writeln!(out, "{}", heading(view))?;
    if let Some(note) = &outline.note {
        writeln!(out, "{}", inert_line(note))?;
    }
    for (node, number) in outline.nodes.iter().zip(1..) {
        let terms = node.terms[..node.terms.len().min(NODE_TERMS)].join(" · ");
        let line = format!("[{number}] {}  {}  {terms}", node.label, grouped(node.size));
        writeln!(out, "{}{}", "  ".repeat(node.depth), inert_line(line.trim_end()))?;
    }
    Ok(())
}

fn node_json(
    view: &View,
    outline: &Outline,
    index: usize,
    with_members: bool,
) -> anyhow::Result<Value> {
    let node = &outline.nodes[index];
    let mut value =
        json!({"node": index + 1, "size": node.size, "label": node.label, "terms": node.terms});
    let children = node.children.iter().map(|&child| node_json(view, outline, child, with_members));
    value["children"] = children.collect::<anyhow::Result<_>>()?;
    if with_members && node.children.is_empty() {
        value["members"] = view.collection().ids(outline.rows(node))?.into();
    }
    Ok(value)
}
