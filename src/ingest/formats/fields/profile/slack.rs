//! Slack's markup, in which mentions and links stand in angle brackets.

use crate::ingest::reader::People;
use crate::ingest::text::entities;

/// The text as Slack shows it.
pub fn to_text(message: &str, people: &People) -> String {
    let mut pieces = message.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('>') {
            Some((inside, after)) => {
                text.push_str(&shown(inside, people));
                text.push_str(after);
            }
            None => {
                text.push('<');
                text.push_str(piece);
            }
        }
    }
    entities::unescape(&text)
}

/// What is shown for `<@U1>`, `<#C1|rides>`, `<!here>` or `<https://example.org|a page>`.
fn shown(inside: &str, people: &People) -> String {
    let (target, label) = inside.split_once('|').unwrap_or((inside, ""));
    let label_or = |other: &str| if label.is_empty() { other.to_owned() } else { label.to_owned() };
    if let Some(id) = target.strip_prefix('@') {
        format!("@{}", people.get(id).cloned().unwrap_or_else(|| label_or(id)))
    } else if let Some(id) = target.strip_prefix('#') {
        format!("#{}", label_or(id))
    } else if let Some(group) = target.strip_prefix('!') {
        label_or(&format!("@{group}"))
    } else if label.is_empty() || target.ends_with(label) {
        label_or(target)
    } else {
        format!("{label} ({target})")
    }
}
