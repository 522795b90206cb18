//! The clusters of a set as a page to read, in Markdown or self-contained HTML.

use std::io::{self, Write};

use crate::digest::Digest;
use crate::text::{counted, format_date, grouped, inert_line};

const STYLE: &str = "body{font:16px/1.5 system-ui,sans-serif;max-width:60rem;margin:2rem auto;padding:0 1rem;color-scheme:light dark}\
    h2{margin-top:2rem;border-top:1px solid #8886;padding-top:1rem}small,summary{opacity:.7}code{overflow-wrap:anywhere}";

pub struct Report<'a> {
    pub title: String,
    pub command: String,
    pub sections: Vec<Section<'a>>,
}

/// A cluster, and all its documents: each a title, and who wrote it when.
pub struct Section<'a> {
    pub digest: &'a Digest,
    pub documents: Vec<(String, String)>,
}

impl Section<'_> {
    fn heading(&self, number: usize) -> String {
        format!("{}. {} ({})", number + 1, self.digest.label, grouped(self.digest.size))
    }

    fn facts(&self) -> impl Iterator<Item = (&'static str, String)> {
        let digest = self.digest;
        let counts = |counts: &[(String, usize)]| {
            counts
                .iter()
                .take(8)
                .map(|(name, count)| format!("{name} ({})", grouped(*count)))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let facts = [
            (
                "Terms",
                digest.terms.iter().map(|term| term.text.as_str()).collect::<Vec<_>>().join(", "),
            ),
            ("Sources", counts(&digest.sources)),
            ("Authors", counts(&digest.authors)),
            (
                "Dates",
                digest
                    .dates
                    .map(|(first, last)| format!("{} to {}", format_date(first), format_date(last)))
                    .unwrap_or_default(),
            ),
        ];
        facts.into_iter().filter(|(_, text)| !text.is_empty())
    }
}

fn for_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in inert_line(text).chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '|' | '&' | '~' | '$' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

fn for_html(text: &str) -> String {
    quick_xml::escape::escape(inert_line(text)).into_owned()
}

impl Report<'_> {
    fn totals(&self) -> String {
        let documents = self.sections.iter().map(|section| section.digest.size).sum();
        format!("{} in {}", counted(documents, "document"), counted(self.sections.len(), "cluster"))
    }

    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "# {}\n\n{}, from:\n\n    {}",
            for_markdown(&self.title),
            self.totals(),
            inert_line(&self.command)
        )?;
        for (number, section) in self.sections.iter().enumerate() {
            writeln!(out, "\n## {}", for_markdown(&section.heading(number)))?;
            for (name, text) in section.facts() {
                writeln!(out, "\n**{name}:** {}", for_markdown(&text))?;
            }
            writeln!(out)?;
            for (title, about) in &section.documents {
                // The quotation mark keeps a title such as "1. Dig" from starting a list of its own.
                writeln!(out, "- “{}” {}", for_markdown(title), for_markdown(about))?;
            }
        }
        Ok(())
    }

    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        let title = for_html(&self.title);
        writeln!(
            out,
            "<!DOCTYPE html>\n<html><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">"
        )?;
        writeln!(
            out,
            "<title>{title}</title><style>{STYLE}</style></head><body>\n<h1>{title}</h1>"
        )?;
        writeln!(
            out,
            "<p>{}, from <code>{}</code></p>\n<ol>",
            self.totals(),
            for_html(&self.command)
        )?;
        for (number, Section { digest, .. }) in self.sections.iter().enumerate() {
            writeln!(
                out,
                "<li><a href=\"#c{number}\">{}</a> <small>{}</small></li>",
                for_html(&digest.label),
                grouped(digest.size)
            )?;
        }
        writeln!(out, "</ol>")?;
        for (number, section) in self.sections.iter().enumerate() {
            writeln!(out, "<h2 id=\"c{number}\">{}</h2>", for_html(&section.heading(number)))?;
            for (name, text) in section.facts() {
                writeln!(out, "<p><b>{name}:</b> {}</p>", for_html(&text))?;
            }
            let list = |documents: &[(String, String)], out: &mut dyn Write| {
                writeln!(out, "<ul>")?;
                for (title, about) in documents {
                    writeln!(
                        out,
                        "<li>{} <small>{}</small></li>",
                        for_html(title),
                        for_html(about)
                    )?;
                }
                writeln!(out, "</ul>")
            };
            let (first, rest) = section.documents.split_at(section.documents.len().min(10));
            list(first, out)?;
            if !rest.is_empty() {
                writeln!(out, "<details><summary>{} more</summary>", grouped(rest.len()))?;
                list(rest, out)?;
                writeln!(out, "</details>")?;
            }
        }
        writeln!(out, "</body></html>")
    }
}
