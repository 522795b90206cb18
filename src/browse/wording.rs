//! What the browser, the commands and the reports all say of a pane in the same words.

use crate::digest::{Digest, Histogram, PART_SEPARATOR, TOPIC_SEPARATOR, TimeUnit};
use crate::text::{counted, format_date, grouped};

/// The parts of a pane's or a topic's label, each with the byte at which it ends.
pub fn split_label(label: &str) -> Vec<(&str, usize)> {
    let separator = if label.contains(PART_SEPARATOR) { PART_SEPARATOR } else { TOPIC_SEPARATOR };
    let mut parts = Vec::new();
    let mut start = 0;
    for part in label.split(separator) {
        parts.push((part, start + part.len()));
        start += part.len() + separator.len();
    }
    parts
}

/// The labels of what is kept as one label, such as "oil… + wheat".
pub(super) fn either_of(labels: &[String]) -> String {
    shortened(labels).join(" + ")
}

/// The labels of what is dropped as one label, such as "without oil…, wheat and gold".
pub(super) fn none_of(labels: &[String]) -> String {
    match shortened(labels).as_slice() {
        [] => String::new(),
        [only] => format!("without {only}"),
        [others @ .., last] => format!("without {} and {last}", others.join(", ")),
    }
}

/// Each of several labels keeps only its first part, with an ellipsis if it had more.
fn shortened(labels: &[String]) -> Vec<String> {
    let shorten = |label: &String| match split_label(label).as_slice() {
        [(first, _), _, ..] if labels.len() > 1 => format!("{first}…"),
        _ => label.clone(),
    };
    labels.iter().map(shorten).collect()
}

/// Such as "2004-03-01 to 2004-03-19", or one day if both moments are on it.
pub(super) fn days_between(first: i64, last: i64) -> String {
    let (first, last) = (format_date(first), format_date(last));
    if first == last { first } else { format!("{first} to {last}") }
}

impl Digest {
    /// How many of its documents are in none of its topics.
    pub fn outside_topics(&self) -> usize {
        self.size - self.topics.iter().map(|topic| topic.size).sum::<usize>()
    }

    /// Its topics on one line, such as "crude oil, OPEC (740); cars (360); other (90)".
    pub fn describe_topics(&self) -> String {
        let mut parts = Vec::new();
        for topic in &self.topics {
            parts.push(format!("{} ({})", topic.label, grouped(topic.size)));
        }
        if !parts.is_empty() && self.outside_topics() > 0 {
            parts.push(format!("other ({})", grouped(self.outside_topics())));
        }
        parts.join("; ")
    }
}

impl Histogram {
    /// Such as "2004-03-01 to 2009-12-24, and 3 dated far earlier".
    pub fn describe(&self) -> String {
        let mut parts = Vec::new();
        if let Some((first, last)) = self.dates {
            parts.push(days_between(first, last));
        }
        parts.extend(self.describe_strays());
        parts.join(", and ")
    }

    /// Such as "3 dated far earlier", if any documents are dated outside the period.
    pub fn describe_strays(&self) -> Option<String> {
        match (self.earlier, self.later) {
            (0, 0) => None,
            (earlier, 0) => Some(format!("{} dated far earlier", grouped(earlier))),
            (0, later) => Some(format!("{} dated far later", grouped(later))),
            (earlier, later) => Some(format!("{} dated far outside", grouped(earlier + later))),
        }
    }

    /// How long so many bins are, such as "2 weeks".
    pub fn describe_bins(&self, bins: usize) -> String {
        match self.unit {
            TimeUnit::Day if bins.is_multiple_of(7) => counted(bins / 7, "week"),
            TimeUnit::Day => counted(bins, "day"),
            TimeUnit::Month if bins.is_multiple_of(12) => counted(bins / 12, "year"),
            TimeUnit::Month => counted(bins, "month"),
            TimeUnit::Year => counted(bins, "year"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn several_labels_are_joined_by_their_first_parts() {
        let labels = ["oil · cars", "wheat", "gold, silver"].map(String::from);
        assert_eq!(either_of(&labels[..1]), "oil · cars");
        assert_eq!(either_of(&labels), "oil… + wheat + gold…");
        assert_eq!(none_of(&labels[..1]), "without oil · cars");
        assert_eq!(none_of(&labels), "without oil…, wheat and gold…");
    }
}
