//! A report as Markdown.

use std::io::{self, Write};

use super::overview::{Chart, ColumnKind, Table};
use super::sections::Section;
use super::{Body, Report};
use crate::text::{BAR_LEVELS, grouped, inert_line};

/// Stands for a count of zero, since spaces would collapse.
const NO_BAR: char = '·';

impl Report {
    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "# {}\n\n{}", escape(&self.title), escape(&self.subtitle))?;
        for note in &self.notes {
            writeln!(out, "\n{}", escape(note))?;
        }
        for chapter in &self.chapters {
            writeln!(out, "\n## {}", chapter.heading)?;
            if let Some(remark) = &chapter.remark {
                writeln!(out, "\n{}", escape(remark))?;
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

        writeln!(out, "\n## Appendix: all documents\n\nThis command gives the same set:\n")?;
        writeln!(out, "    {}", inert_line(&self.command))?;
        for group in &self.appendix {
            writeln!(out, "\n### {}\n", escape(&group.heading))?;
            for line in &group.documents {
                // The quotation mark keeps a title such as "1. Dig" from starting a list of its own.
                writeln!(out, "- “{}” {}", escape(&line.title), escape(&line.byline))?;
            }
        }
        Ok(())
    }
}

fn write_chart(chart: &Chart, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\n| | {} | Peak |\n|---|---|--:|", chart.timeline.span().describe())?;
    for (name, counts) in chart.bands() {
        let peak = counts.iter().copied().max().unwrap_or(0);
        let mut bars = String::new();
        for &count in counts {
            let level = (count * (BAR_LEVELS.len() - 1)).div_ceil(peak.max(1));
            bars.push(if level == 0 { NO_BAR } else { BAR_LEVELS[level] });
        }
        writeln!(out, "| {} | `{bars}` | {} |", escape(name), grouped(peak))?;
    }
    Ok(())
}

fn write_table(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let mut headings = String::new();
    let mut rule = String::new();
    for column in &table.columns {
        headings += &format!(" {} |", column.heading);
        rule += match column.kind {
            ColumnKind::Number => "--:|",
            ColumnKind::Text | ColumnKind::Dates => "---|",
        };
    }
    writeln!(out, "\n|{headings}\n|{rule}")?;
    for row in &table.rows {
        let cells: Vec<String> = row.iter().map(|cell| escape(cell)).collect();
        writeln!(out, "| {} |", cells.join(" | "))?;
    }
    Ok(())
}

fn write_section(section: &Section, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\n### {}", escape(&section.heading))?;
    write_note(section.note.as_deref(), out)?;
    if !section.topics.is_empty() {
        writeln!(out, "\n| Topic | Documents |\n|---|--:|")?;
        for topic in &section.topics {
            writeln!(out, "| {} | {} |", escape(&topic.label), grouped(topic.size))?;
        }
    }
    for (name, text) in &section.details {
        writeln!(out, "\n**{name}:** {}", escape(text))?;
    }
    for excerpt in &section.excerpts {
        writeln!(out, "\n#### {}\n\n({})", escape(&excerpt.title), escape(&excerpt.byline))?;
        if !excerpt.text.is_empty() {
            writeln!(out, "\n> “{}”", escape(&excerpt.text))?;
        }
        write_note(excerpt.note.as_deref(), out)?;
    }
    Ok(())
}

fn write_note(note: Option<&str>, out: &mut dyn Write) -> io::Result<()> {
    match note {
        Some(note) => writeln!(out, "\n**Note:** {}", escape(note)),
        None => Ok(()),
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in inert_line(text).chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '|' | '&' | '~' | '$' => {
                escaped.push('\\');
                escaped.push(character);
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
