//! MediaWiki's markup. Templates, references and formulas are left out, and the prose is kept.

use crate::ingest::text::entities;
use crate::ingest::text::markup::{MarkupToken, tokens};

/// The elements whose content is no part of the prose.
const HIDDEN_ELEMENTS: [&[u8]; 7] =
    [b"ref", b"references", b"math", b"gallery", b"timeline", b"score", b"mapframe"];

/// A link is written again as it closes, so deeper ones would take quadratic time. Real pages have
/// two levels: a link in a caption.
const MAX_LINK_DEPTH: usize = 8;

/// The longest option of a picture that has no `=` in it is `frameless`.
const MAX_PICTURE_OPTION_BYTES: usize = 10;
const PICTURE_ENDINGS: [&str; 9] =
    [".jpg", ".jpeg", ".png", ".gif", ".svg", ".webp", ".tif", ".ogg", ".webm"];

pub fn to_text(wikitext: &str) -> String {
    let plain = without_brackets(&without_tags(wikitext));
    let mut text = String::with_capacity(plain.len());
    let mut is_in_table = false;
    for line in plain.lines().map(str::trim) {
        is_in_table |= line.starts_with("{|");
        let shown = if is_in_table { table_line(line) } else { prose_line(line).to_owned() };
        is_in_table &= !line.starts_with("|}");
        if !shown.is_empty() || !text.ends_with("\n\n") {
            text.push_str(&shown.replace("'''", "").replace("''", ""));
            text.push('\n');
        }
    }
    entities::unescape(&text)
}

/// Text is written as it comes and taken back at an end tag, so an unclosed element hides nothing.
fn without_tags(wikitext: &str) -> String {
    let mut text = String::with_capacity(wikitext.len());
    let mut hidden: Option<(&[u8], usize)> = None;
    for (token, range) in tokens(wikitext.as_bytes()) {
        match token {
            MarkupToken::Start(name) if HIDDEN_ELEMENTS.contains(&name) => {
                if hidden.is_none_or(|(open, _)| open == name) {
                    hidden = Some((name, text.len()));
                }
            }
            MarkupToken::End(name) => {
                if let Some((_, length)) = hidden.take_if(|(open, _)| *open == name) {
                    text.truncate(length);
                }
            }
            MarkupToken::Start(b"br" | b"li" | b"p") | MarkupToken::Empty(b"br") => text.push(' '),
            MarkupToken::Text | MarkupToken::Cdata | MarkupToken::Unfinished => {
                text.push_str(&wikitext[range]);
            }
            MarkupToken::Start(_) | MarkupToken::Empty(_) | MarkupToken::Other => {}
        }
    }
    text
}

/// Removes templates, and replaces links by what they show.
fn without_brackets(wikitext: &str) -> String {
    let mut text = String::with_capacity(wikitext.len());
    // Where each open template and link starts in the text.
    let mut templates = Vec::new();
    let mut links = Vec::new();
    let mut rest = wikitext;
    while let Some(at) = rest.find(['{', '}', '[', ']']) {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        let mut length = 2;
        if rest.starts_with("{{") {
            templates.push(text.len());
        } else if rest.starts_with("}}")
            && let Some(start) = templates.pop()
        {
            text.truncate(start);
            links.retain(|&link| link <= start);
        } else if rest.starts_with("[[") && links.len() < MAX_LINK_DEPTH {
            links.push(text.len());
        } else if rest.starts_with("]]")
            && let Some(start) = links.pop()
        {
            let link = text.split_off(start);
            text.push_str(link_label(&link));
            while templates.pop_if(|template| *template > start).is_some() {}
        } else if let Some((label, after)) = external_link(rest) {
            text.push_str(label);
            length = rest.len() - after.len();
        } else {
            length = 1;
            text.push_str(&rest[..length]);
        }
        rest = &rest[length..];
    }
    text + rest
}

fn link_label(link: &str) -> &str {
    let (target, options) = link.split_once('|').unwrap_or((link, ""));
    let label = options.rsplit('|').next().unwrap_or_default();
    let lower_case = target.trim().to_lowercase();
    if PICTURE_ENDINGS.iter().any(|ending| lower_case.ends_with(ending)) {
        let is_caption = label.len() > MAX_PICTURE_OPTION_BYTES && !label.contains('=');
        return if is_caption { label } else { "" };
    }
    if !label.is_empty() {
        return label;
    }
    // In any language, `Category:Bells` has no space after its colon, and a page's title has.
    let has_namespace = target
        .split_once(':')
        .is_some_and(|(before, after)| !before.is_empty() && !after.starts_with(' '));
    if has_namespace { "" } else { target.trim_start_matches(':') }
}

/// The label of the `[https://example.org label]` that the text starts with, and what follows it.
fn external_link(text: &str) -> Option<(&str, &str)> {
    let link = text.strip_prefix("[http").or_else(|| text.strip_prefix("[//"))?;
    let end = link.find([']', '[', '\n'])?;
    let label = link[..end].split_once(' ').map_or("", |(_, label)| label);
    Some((label, link[end..].strip_prefix(']')?))
}

/// A line without the marks of a heading or a list. Rules and switches such as `__TOC__` are blank.
fn prose_line(line: &str) -> &str {
    if line.starts_with("----") || (line.starts_with("__") && line.ends_with("__")) {
        ""
    } else if line.starts_with('=') {
        line.trim_matches('=').trim()
    } else {
        line.trim_start_matches(['*', '#', ':', ';', ' '])
    }
}

/// The cells on a line of a table, without the attributes that may stand before each.
fn table_line(line: &str) -> String {
    if line.starts_with("{|") || line.starts_with("|}") || line.starts_with("|-") {
        return String::new();
    }
    let cells = line.trim_start_matches(['|', '!', '+']).replace("!!", "||");
    let contents = cells.split("||").filter_map(|cell| cell.rsplit('|').next());
    contents.map(str::trim).collect::<Vec<_>>().join(" ")
}
