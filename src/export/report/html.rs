//! A report as one HTML page, which needs no other file and has no script.

use std::io::{self, Write};

use super::{Report, ReportLine, ReportSection};
use crate::text::{grouped, inert_line};

/// A section shows this many documents, and folds the rest away.
const DOCUMENTS_UNFOLDED: usize = 10;

const PAGE_START: &str = "<!DOCTYPE html>\n<html><head><meta charset=\"utf-8\">\
    <meta name=\"viewport\" content=\"width=device-width\">";
const STYLE: &str = "\
    body{font:16px/1.5 system-ui,sans-serif;max-width:60rem;margin:2rem auto;padding:0 1rem;\
    color-scheme:light dark}\
    h2{margin-top:2rem;border-top:1px solid #8886;padding-top:1rem}\
    small,summary{opacity:.7}\
    code{overflow-wrap:anywhere}";

impl Report {
    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        let title = escape(&self.title);
        writeln!(out, "{PAGE_START}")?;
        writeln!(out, "<title>{title}</title><style>{STYLE}</style></head><body>")?;
        writeln!(out, "<h1>{title}</h1>")?;
        writeln!(out, "<p>{}, from <code>{}</code></p>", self.totals, escape(&self.command))?;
        writeln!(out, "<ol>")?;
        for (anchor, section) in self.sections.iter().enumerate() {
            let link = format!("<a href=\"#c{anchor}\">{}</a>", escape(&section.label));
            writeln!(out, "<li>{link} <small>{}</small></li>", grouped(section.size))?;
        }
        writeln!(out, "</ol>")?;
        for (anchor, section) in self.sections.iter().enumerate() {
            write_section(section, anchor, out)?;
        }
        writeln!(out, "</body></html>")
    }
}

fn write_section(section: &ReportSection, anchor: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "<h2 id=\"c{anchor}\">{}</h2>", escape(&section.heading))?;
    for (name, text) in &section.details {
        writeln!(out, "<p><b>{name}:</b> {}</p>", escape(text))?;
    }
    let documents = &section.documents;
    let (unfolded, folded) = documents.split_at(documents.len().min(DOCUMENTS_UNFOLDED));
    write_list(unfolded, out)?;
    if !folded.is_empty() {
        writeln!(out, "<details><summary>{} more</summary>", grouped(folded.len()))?;
        write_list(folded, out)?;
        writeln!(out, "</details>")?;
    }
    Ok(())
}

fn write_list(lines: &[ReportLine], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "<ul>")?;
    for line in lines {
        writeln!(out, "<li>{} <small>{}</small></li>", escape(&line.title), escape(&line.byline))?;
    }
    writeln!(out, "</ul>")
}

fn escape(text: &str) -> String {
    quick_xml::escape::escape(inert_line(text)).into_owned()
}
