//! A value of a record that may or may not hold HTML. Each is judged by itself, since one column
//! often mixes HTML, plain text, and text that speaks of tags.

use std::ops::Range;

use foldhash::HashSet;

use super::page::{starts_with_ignoring_case, to_text};
use crate::ingest::text::entities;
use crate::ingest::text::markup::{MarkupToken, tokens};

/// The elements that show a value to be markup: HTML's, and those of publishers' abstracts.
const KNOWN_ELEMENTS: &str = "a abbr article b big blockquote body bold br caption center cite code \
    dd del details div dl dt em figcaption figure font h1 h2 h3 h4 h5 h6 head hr html i iframe img \
    inf input ins italic kbd li link mark meta ol p pre q s script section small source span strike \
    strong style sub summary sup table tbody td th thead tr tt u ul video wbr";

/// With none of these, the lines of the value itself are its layout.
const LAYOUT_ELEMENTS: [&str; 3] = ["p", "br", "div"];

/// A tag that is not within Markdown's backticks.
struct Tag {
    /// In lower case.
    name: String,
    is_end: bool,
    range: Range<usize>,
}

impl Tag {
    fn is_known(&self) -> bool {
        KNOWN_ELEMENTS.split(' ').any(|known| known == self.name)
    }
}

/// The text of a value. Without markup it keeps its layout, and only has its character references
/// resolved.
pub fn value_to_text(value: String) -> String {
    let convert = |value: &str| {
        if value.contains('<') && has_markup(value) {
            Some(to_text(&as_html(value, &find_tags(value))))
        } else {
            None
        }
    };
    if let Some(text) = convert(&value) {
        return text;
    }
    if !value.contains('&') {
        return value;
    }
    // Text that came through a feed often has its tags escaped once more.
    let unescaped = entities::unescape(&value);
    convert(&unescaped).unwrap_or(unescaped)
}

/// Whether a text holds markup, rather than a stray angle bracket or the name of a tag.
pub fn has_markup(text: &str) -> bool {
    is_markup(text, &find_tags(text))
}

fn find_tags(value: &str) -> Vec<Tag> {
    let may_be_markdown = !value.trim_start().starts_with('<');
    let mut tags = Vec::new();
    let mut is_in_code = false;
    for (token, range) in tokens(value.as_bytes()) {
        if let Some(name) = token.opened_name().or(token.closed_name()) {
            if !is_in_code {
                let name = String::from_utf8_lossy(name).to_lowercase();
                tags.push(Tag { name, is_end: matches!(token, MarkupToken::End(_)), range });
            }
        } else if may_be_markdown && value[range].matches('`').count() % 2 == 1 {
            is_in_code = !is_in_code;
        }
    }
    tags
}

/// Whether the tags are used, rather than mentioned as in "Why is <br> ignored?".
fn is_markup(value: &str, tags: &[Tag]) -> bool {
    let mut opened = HashSet::default();
    let mut previous_end = 0;
    let mut line_breaks = 0;
    for tag in tags.iter().filter(|tag| tag.is_known()) {
        let before = &value[..tag.range.start];
        let is_before_space = value[tag.range.end..].starts_with([' ', '?', ',', '.']);
        let is_used = if tag.name == "script" || tag.name == "style" {
            // Alone in a text these are code that it speaks of, and as markup that would be lost.
            false
        } else if tag.is_end {
            opened.contains(&tag.name) && previous_end < tag.range.start
        } else if tag.name == "br" {
            line_breaks += 1;
            line_breaks > 1 || !is_before_space || !(before.is_empty() || before.ends_with(' '))
        } else if tag.name == "img" {
            value[tag.range.clone()].contains('=')
        } else {
            // Old forums open their paragraphs and never close them.
            tag.name == "p" && !is_before_space
        };
        if is_used {
            return true;
        }
        opened.insert(&tag.name);
        previous_end = tag.range.end;
    }
    false
}

/// The value as HTML in which what only looks like a tag, as `Vec<String>` does, is text.
fn as_html(value: &str, tags: &[Tag]) -> String {
    let closed: HashSet<&str> =
        tags.iter().filter(|tag| tag.is_end).map(|tag| tag.name.as_str()).collect();
    let keeps_lines = !tags.iter().any(|tag| LAYOUT_ELEMENTS.contains(&tag.name.as_str()));
    let mut html = String::with_capacity(value.len());
    let mut copied_to = 0;
    for tag in tags {
        let written = &value[tag.range.clone()];
        let is_surely_tag = written.contains("=\"") || written.ends_with("/>");
        if is_surely_tag || closed.contains(tag.name.as_str()) || tag.is_known() {
            append_text(&mut html, &value[copied_to..tag.range.start], keeps_lines);
            // `<jats:p>` is a paragraph like any other.
            match (LAYOUT_ELEMENTS.contains(&tag.name.as_str()), tag.is_end) {
                (true, false) => html.push_str(&format!("<{}>", tag.name)),
                (true, true) => html.push_str(&format!("</{}>", tag.name)),
                (false, _) => html.push_str(written),
            }
            copied_to = tag.range.end;
        }
    }
    append_text(&mut html, &value[copied_to..], keeps_lines);
    html
}

/// Appends what stands between two tags. Comments and declarations stay what they are.
fn append_text(html: &mut String, text: &str, keeps_lines: bool) {
    let last_comment_end = text.rfind("-->").unwrap_or(0);
    let is_hidden = |at: usize| {
        let rest = &text.as_bytes()[at..];
        (rest.starts_with(b"<!--") && at < last_comment_end)
            || ["<!doctype", "<?xml"].iter().any(|start| starts_with_ignoring_case(rest, start))
    };
    for (at, character) in text.char_indices() {
        match character {
            '<' if !is_hidden(at) => html.push_str("&lt;"),
            '\n' if keeps_lines => html.push_str("<br>"),
            other => html.push(other),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_removed_and_text_about_markup_is_kept() {
        for (value, expected) in [
            ("<h2>Head</h2>Oil it.", "Head\n\nOil it."),
            ("<!-- wp:paragraph -->\n<p class=\"x\">Oil it.</p>", "Oil it."),
            ("One<br>two", "One\ntwo"),
            ("One.<p>Two.", "One.\n\nTwo."),
            ("<jats:p>CO<sub>2</sub></jats:p><jats:p>p < 0.05</jats:p>", "CO2\n\np < 0.05"),
            ("A <b>Vec<Bell></b>\n\nfor <kit@w.example>", "A Vec<Bell>\n\nfor <kit@w.example>"),
            ("Up &lt;b&gt;hill&lt;/b&gt;", "Up hill"),
            ("<b>Use</b> <?php or <!-- here", "Use <?php or <!-- here"),
            ("Nuts &amp; bolts", "Nuts & bolts"),
        ] {
            assert_eq!(value_to_text(value.to_owned()), expected);
        }
        for value in [
            "Why is <br> ignored?",
            "An empty <div></div>",
            "Try `<b>x</b>`.",
            "a<b, c>d",
            "Is <script>go()</script> safe?",
        ] {
            assert_eq!(value_to_text(value.to_owned()), value);
        }
    }
}
