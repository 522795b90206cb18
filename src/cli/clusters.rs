//! `scatter` and `tree`.

use std::io::Write;

use serde_json::{Value, json};

use super::args::{Scatter, Tree};
use super::{Outcome, Session, watch};
use crate::browse::{
    Digest, Outline, Row, View, counted, format_date, format_time, grouped, inert_line,
};

const TERMS: usize = 10;
const EXAMPLES: usize = 3;
const SOURCES: usize = 4;

pub fn scatter(args: Scatter, session: &Session, out: &mut dyn Write) -> anyhow::Result<Outcome> {
    let view = session.select(args.selection)?;
    let scatter = watch::with_progress(&session.progress, || view.scatter(&session.progress))?;
    let members = |pane: usize| args.members.then(|| scatter.rows(pane)).transpose();
    if args.json {
        let cluster = |(digest, pane)| Ok(cluster_json(&view, digest, members(pane)?));
        let clusters =
            scatter.panes.iter().zip(1..).map(cluster).collect::<anyhow::Result<Vec<Value>>>()?;
        let note = scatter.note.as_deref().or(view.collection().caveat());
        let mut report = json!({"documents": scatter.documents, "note": note});
        report["clusters"] = clusters.into();
        serde_json::to_writer(&mut *out, &report)?;
        writeln!(out)?;
        return Ok(Outcome::of(&view));
    }
    let clusters = scatter.panes.iter().filter(|pane| !pane.wordless).count();
    writeln!(out, "{}, {}", heading(&view), counted(clusters, "cluster"))?;
    scatter.note.iter().try_for_each(|note| writeln!(out, "{}", inert_line(note)))?;
    for (digest, pane) in scatter.panes.iter().zip(1..) {
        let share = 100.0 * digest.size as f64 / scatter.documents as f64;
        writeln!(
            out,
            "\n[{pane}] {}  {} ({share:.0}%)",
            inert_line(&digest.label),
            grouped(digest.size)
        )?;
        let terms = digest
            .terms
            .iter()
            .take(TERMS)
            .map(|term| term.text.as_str())
            .collect::<Vec<_>>()
            .join(" · ");
        let examples =
            digest.examples.iter().take(EXAMPLES).map(|example| match example.thread_size {
                1 => format!("- {}", example.title),
                size => format!("- {} ({size})", example.title),
            });
        let sources = digest
            .sources
            .iter()
            .take(SOURCES)
            .map(|(name, count)| format!("{name} {}", grouped(*count)));
        let dates = digest
            .dates
            .map(|(first, last)| format!("{} to {}", format_date(first), format_date(last)));
        let origin = sources.chain(dates).collect::<Vec<_>>().join(" · ");
        let ids =
            members(pane)?.map(|rows| ids(&view, rows)).into_iter().flatten().map(str::to_owned);
        for line in [terms]
            .into_iter()
            .chain(examples)
            .chain([origin])
            .chain(ids)
            .filter(|line| !line.is_empty())
        {
            writeln!(out, "    {}", inert_line(&line))?;
        }
    }
    Ok(Outcome::of(&view))
}

pub fn heading(view: &View) -> String {
    let total = view.collection().len();
    let size =
        if view.len() < total { format!("{} of ", grouped(view.len())) } else { String::new() };
    format!("{}: {size}{}", inert_line(&view.crumbs().join(" › ")), counted(total, "document"))
}

fn ids<'a>(view: &'a View, rows: &[Row]) -> Vec<&'a str> {
    rows.iter().map(|&row| view.collection().id(row)).collect()
}

fn cluster_json(view: &View, digest: &Digest, members: Option<&[Row]>) -> Value {
    let counts = |counts: &[(String, usize)]| Value::from_iter(counts.iter().cloned());
    let label = (!digest.wordless).then_some(&digest.label);
    let mut cluster = json!({
        "size": digest.size,
        "label": digest.label,
        "terms": label.into_iter().chain(digest.terms.iter().map(|term| &term.text)).collect::<Vec<_>>(),
        "examples": Value::from_iter(digest.examples.iter().map(|example| json!({"id": example.id, "title": example.title}))),
        "sources": counts(&digest.sources),
        "authors": counts(&digest.authors),
        "dates": digest.dates.map(|(first, last)| [first, last].map(format_time)),
        "wordless": digest.wordless,
    });
    if let Some(rows) = members {
        cluster["members"] = ids(view, rows).into();
        if rows.first().and_then(|&row| view.membership(row)?.probabilities).is_some() {
            let soft = rows
                .iter()
                .filter_map(|&row| Some((view.collection().id(row), view.membership(row)?)));
            let (probabilities, log_odds): (Vec<_>, Vec<_>) =
                soft.map(|(id, soft)| ((id, soft.probabilities), (id, soft.log_odds))).unzip();
            (cluster["probabilities"], cluster["log_odds"]) =
                (Value::from_iter(probabilities), Value::from_iter(log_odds));
        }
    }
    cluster
}

pub fn tree(args: Tree, session: &Session, out: &mut dyn Write) -> anyhow::Result<Outcome> {
    let view = session.select(args.selection)?;
    let outline =
        watch::with_progress(&session.progress, || view.tree(args.direction, &session.progress))?;
    if args.json {
        let root = (!outline.nodes.is_empty()).then(|| node_json(&view, &outline, 0, args.members));
        writeln!(out, "{}", json!({"documents": view.len(), "note": outline.note, "tree": root}))?;
        return Ok(Outcome::of(&view));
    }
    writeln!(out, "{}", heading(&view))?;
    outline.note.iter().try_for_each(|note| writeln!(out, "{}", inert_line(note)))?;
    for (node, number) in outline.nodes.iter().zip(1..) {
        let line = format!(
            "[{number}] {}  {}  {}",
            node.label,
            grouped(node.size),
            node.terms[..node.terms.len().min(5)].join(" · ")
        );
        writeln!(out, "{}{}", "  ".repeat(node.depth), inert_line(line.trim_end()))?;
    }
    Ok(Outcome::of(&view))
}

fn node_json(view: &View, outline: &Outline, at: usize, members: bool) -> Value {
    let node = &outline.nodes[at];
    let mut value =
        json!({"node": at + 1, "size": node.size, "label": node.label, "terms": node.terms});
    value["children"] =
        node.children.iter().map(|&child| node_json(view, outline, child, members)).collect();
    if members && node.children.is_empty() {
        value["members"] = ids(view, outline.rows(node)).into();
    }
    value
}
