//! The paths by which a profile picks values from an XML record, as in `/revision[last]/text`.

use super::flatten;
use crate::ingest::text::markup::Element;

/// The values at a path from `record`, in the order of the file.
pub fn values(record: &Element, path: &str) -> Vec<String> {
    let mut elements = vec![record];
    let mut at_any_depth = false;
    for step in path.split('/').skip(1) {
        if step.is_empty() {
            at_any_depth = true;
        } else if let Some(name) = step.strip_prefix('@') {
            return elements.iter().filter_map(|element| element.attribute(name)).collect();
        } else {
            elements =
                elements.iter().flat_map(|parent| follow(parent, step, at_any_depth)).collect();
            at_any_depth = false;
        }
    }
    elements.into_iter().map(flatten::value_of).collect()
}

/// The elements that one step leads to. It is a name, perhaps with `[last]` or `[key=value]`.
fn follow<'a>(parent: &'a Element<'a>, step: &str, at_any_depth: bool) -> Vec<&'a Element<'a>> {
    let (name, condition) = step.trim_end_matches(']').split_once('[').unwrap_or((step, ""));
    let mut found = if at_any_depth {
        parent.descendants(name)
    } else {
        parent.children().filter(|child| child.name == name).collect()
    };
    if let Some((key, wanted)) = condition.split_once('=') {
        found.retain(|element| {
            let value = element.attribute(key).or_else(|| Some(element.child(key)?.text()));
            value.is_some_and(|value| value.trim() == wanted)
        });
    } else if condition == "last" {
        found.drain(..found.len().saturating_sub(1));
    }
    found
}
