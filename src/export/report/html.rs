//! A report as one HTML page, which needs no other file and has no script.

use std::io::{self, Write};

use super::overview::{Chart, Column, ColumnKind, Table};
use super::sections::Section;
use super::{Body, Report};
use crate::text::{grouped, inert_line};

/// A longer appendix starts folded, so that printing the report does not take a ream.
const MAX_UNFOLDED_DOCUMENTS: usize = 300;
/// The chart has room for this many names of periods, and for this many numbers of bursts.
const AXIS_LABELS: usize = 6;
const BURST_LABELS: usize = 25;

/// The policy forbids scripts and every request, should any text ever pass for markup.
const HEAD: &str = "<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
    <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">";
const STYLE: &str = include_str!("../../../assets/report.css");

impl Report {
    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "<!DOCTYPE html>\n<html>\n<head>\n{HEAD}")?;
        writeln!(out, "<title>{}</title>", escape(&self.title))?;
        writeln!(out, "<style>\n{STYLE}</style>\n</head>\n<body>")?;
        writeln!(out, "<h1>{}</h1>", isolate(&self.title))?;
        writeln!(out, "<p class=\"quiet\">{}</p>", escape(&self.subtitle))?;
        for note in &self.notes {
            writeln!(out, "<p dir=\"auto\">{}</p>", escape(note))?;
        }
        write!(out, "<nav>")?;
        for chapter in &self.chapters {
            write!(out, "<a href=\"#{0}\">{0}</a> ", chapter.heading)?;
        }
        writeln!(out, "<a href=\"#Appendix\">Appendix</a></nav>")?;

        for chapter in &self.chapters {
            writeln!(out, "<h2 id=\"{0}\">{0}</h2>", chapter.heading)?;
            if let Some(remark) = &chapter.remark {
                writeln!(out, "<p class=\"quiet remark\">{}</p>", escape(remark))?;
            }
            match &chapter.body {
                Body::Empty => {}
                Body::Chart(chart) => write_chart(chart, out)?,
                Body::Table(table) => write_table(table, out)?,
                Body::Sections(sections) => {
                    for section in sections {
                        write_section(section, out)?;
                    }
                }
            }
        }
        self.write_appendix(out)?;
        writeln!(out, "</body>\n</html>")
    }

    fn write_appendix(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "<h2 id=\"Appendix\">Appendix: all documents</h2>")?;
        let command = escape(&self.command);
        writeln!(
            out,
            "<p class=\"quiet\">This command gives the same set: <code>{command}</code></p>"
        )?;
        let lines: usize = self.appendix.iter().map(|group| group.documents.len()).sum();
        let is_open = lines <= MAX_UNFOLDED_DOCUMENTS;
        if !is_open {
            writeln!(out, "<p class=\"quiet\">Only the lists that are unfolded are printed.</p>")?;
        }
        for group in &self.appendix {
            let tag = if is_open { "<details open>" } else { "<details>" };
            writeln!(out, "{tag}<summary>{}</summary>\n<ul>", escape(&group.heading))?;
            for line in &group.documents {
                writeln!(
                    out,
                    "<li>{} <small>{}</small></li>",
                    isolate(&line.title),
                    escape(&line.byline)
                )?;
            }
            writeln!(out, "</ul></details>")?;
        }
        Ok(())
    }
}

fn write_chart(chart: &Chart, out: &mut dyn Write) -> io::Result<()> {
    let periods = &chart.timeline.periods;
    writeln!(out, "<table class=\"chart\">")?;
    writeln!(out, "<thead><tr><th></th><th></th><th class=\"number\">Peak</th></tr></thead>")?;
    for (name, counts) in chart.bands() {
        let peak = counts.iter().copied().max().unwrap_or(0);
        let size = format!("viewBox=\"0 0 {} 100\" preserveAspectRatio=\"none\"", counts.len());
        write!(out, "<tr><td>{}</td><td><svg {size}>", escape(name))?;
        for (bar, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
            // The least count must still be seen.
            let height = (count * 100 / peak).max(4);
            let shape =
                format!("x=\"{bar}\" y=\"{}\" width=\".85\" height=\"{height}\"", 100 - height);
            let title = format!("{}: {}", periods[bar].describe(), grouped(count));
            write!(out, "<rect {shape}><title>{title}</title></rect>")?;
        }
        writeln!(out, "</svg></td><td class=\"number\">{}</td></tr>", grouped(peak))?;
    }

    let step = periods.len().div_ceil(AXIS_LABELS);
    let axis = (0..periods.len()).step_by(step).map(|bar| (bar, periods[bar].ends().0));
    write_labels("axis", "", axis.collect(), periods.len(), out)?;
    if !chart.burst_bars.is_empty() {
        write_labels("bursts", "Bursts", burst_labels(chart), periods.len(), out)?;
    }
    writeln!(out, "</table>")
}

/// The numbers of the bursts by bar. Where they would touch, the stronger burst stays.
fn burst_labels(chart: &Chart) -> Vec<(usize, String)> {
    let min_distance = chart.timeline.periods.len().div_ceil(BURST_LABELS);
    let mut labels: Vec<(usize, String)> = Vec::new();
    for (&bar, number) in chart.burst_bars.iter().zip(1..) {
        if labels.iter().all(|(other, _)| other.abs_diff(bar) >= min_distance) {
            labels.push((bar, format!("{number}")));
        }
    }
    labels
}

/// A row of the chart that has a label under some of its `bars`.
fn write_labels(
    class: &str,
    name: &str,
    labels: Vec<(usize, String)>,
    bars: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(out, "<tr class=\"{class}\"><td>{name}</td><td class=\"labels\">")?;
    for (bar, label) in labels {
        write!(
            out,
            "<span style=\"left:{:.1}%\">{label}</span>",
            100.0 * bar as f64 / bars as f64
        )?;
    }
    writeln!(out, "</td><td></td></tr>")
}

fn write_table(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let class = |column: &Column| match column.kind {
        ColumnKind::Text => "text",
        ColumnKind::Number => "number",
        ColumnKind::Dates => "dates",
    };
    write!(out, "<table class=\"ruled\">\n<thead><tr>")?;
    for column in &table.columns {
        write!(out, "<th class=\"{}\">{}</th>", class(column), column.heading)?;
    }
    writeln!(out, "</tr></thead>")?;
    for row in &table.rows {
        write!(out, "<tr>")?;
        for (cell, column) in row.iter().zip(&table.columns) {
            let cell = match column.kind {
                // Browsers would break the line at a hyphen of a date.
                ColumnKind::Dates => escape(cell).replace(" to ", " to<br>"),
                ColumnKind::Text | ColumnKind::Number => escape(cell),
            };
            write!(out, "<td class=\"{}\">{cell}</td>", class(column))?;
        }
        writeln!(out, "</tr>")?;
    }
    writeln!(out, "</table>")
}

fn write_section(section: &Section, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "<section>\n<header>\n<h3>{}</h3>", escape(&section.heading))?;
    write_note(section.note.as_deref(), out)?;
    if let Some(largest) = section.topics.iter().map(|topic| topic.size).max() {
        writeln!(out, "<table class=\"topics\">")?;
        for topic in &section.topics {
            let width = (100 * topic.size).div_ceil(largest.max(1));
            let bar = format!("<svg><rect width=\"{width}%\" height=\"100%\"/></svg>");
            let (label, size) = (escape(&topic.label), grouped(topic.size));
            writeln!(
                out,
                "<tr><td>{label}</td><td class=\"number\">{size}</td><td>{bar}</td></tr>"
            )?;
        }
        writeln!(out, "</table>")?;
    }
    for (name, text) in &section.details {
        writeln!(out, "<p class=\"detail\"><b>{name}:</b> {}</p>", escape(text))?;
    }
    writeln!(out, "</header>")?;
    for excerpt in &section.excerpts {
        writeln!(out, "<article>\n<h4>{}</h4>", isolate(&excerpt.title))?;
        writeln!(out, "<small>{}</small>", escape(&excerpt.byline))?;
        if !excerpt.text.is_empty() {
            writeln!(out, "<blockquote dir=\"auto\">{}</blockquote>", escape(&excerpt.text))?;
        }
        write_note(excerpt.note.as_deref(), out)?;
        writeln!(out, "</article>")?;
    }
    writeln!(out, "</section>")
}

fn write_note(note: Option<&str>, out: &mut dyn Write) -> io::Result<()> {
    match note {
        Some(note) => writeln!(out, "<p class=\"note\"><b>Note:</b> {}</p>", isolate(note)),
        None => Ok(()),
    }
}

fn escape(text: &str) -> String {
    quick_xml::escape::escape(inert_line(text)).into_owned()
}

/// Text that, if it runs from right to left, does not reorder what stands beside it.
fn isolate(text: &str) -> String {
    format!("<bdi>{}</bdi>", escape(text))
}
