//! A report as Markdown.

use std::io::{self, Write};

use super::Report;
use crate::text::inert_line;

impl Report {
    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "# {}\n", escape(&self.title))?;
        writeln!(out, "{}, from:\n", self.totals)?;
        writeln!(out, "    {}", inert_line(&self.command))?;
        for section in &self.sections {
            writeln!(out, "\n## {}", escape(&section.heading))?;
            for (name, text) in &section.details {
                writeln!(out, "\n**{name}:** {}", escape(text))?;
            }
            writeln!(out)?;
            for line in &section.documents {
                // The quotation mark keeps a title such as "1. Dig" from starting a list of its own.
                writeln!(out, "- “{}” {}", escape(&line.title), escape(&line.byline))?;
            }
        }
        Ok(())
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
