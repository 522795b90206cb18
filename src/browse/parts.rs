//! Panes and their topics, as things to choose.

use std::fmt;
use std::str::FromStr;

use anyhow::{bail, ensure};
use serde::{Deserialize, Serialize};

use super::scatter::Scatter;
use super::wording::either_of;
use crate::digest::Topic;
use crate::document::Row;

/// A whole pane or one of its topics, both numbered from 1. It is written as `3` or `3.2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PanePart {
    /// The pane.
    pub pane: usize,
    /// The topic, unless all of the pane is meant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<usize>,
}

impl PanePart {
    /// All of a pane.
    pub fn whole(pane: usize) -> Self {
        Self { pane, topic: None }
    }

    /// One topic of a pane.
    pub fn topic(pane: usize, topic: usize) -> Self {
        Self { pane, topic: Some(topic) }
    }

    /// All of each of some panes.
    pub fn wholes(panes: &[usize]) -> Vec<Self> {
        panes.iter().copied().map(Self::whole).collect()
    }

    /// The numbers of the panes, if every part is a whole pane.
    pub fn as_panes(parts: &[Self]) -> Option<Vec<usize>> {
        parts.iter().map(|part| if part.topic.is_none() { Some(part.pane) } else { None }).collect()
    }
}

impl fmt::Display for PanePart {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.topic {
            Some(topic) => write!(formatter, "{}.{topic}", self.pane),
            None => write!(formatter, "{}", self.pane),
        }
    }
}

impl FromStr for PanePart {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let number = |text: &str| match text.parse() {
            Ok(number @ 1..) => Ok(number),
            _ => bail!("expected numbers from 1 up, such as 1,3, or 3.2 for a topic of pane 3"),
        };
        match text.split_once('.') {
            Some((pane, topic)) => Ok(Self::topic(number(pane)?, number(topic)?)),
            None => Ok(Self::whole(number(text)?)),
        }
    }
}

impl Scatter {
    /// The label and the size of a pane or a topic.
    pub fn part(&self, part: PanePart) -> anyhow::Result<Topic> {
        let pane = &self.panes[self.pane_index(part.pane)?];
        let Some(topic) = part.topic else {
            return Ok(Topic { label: pane.label.clone(), size: pane.size });
        };
        let count = pane.topics.len();
        ensure!(
            (1..=count).contains(&topic),
            "there is no topic {part}; pane {} has {count}",
            part.pane
        );
        Ok(pane.topics[topic - 1].clone())
    }

    /// The documents of some panes and topics, in rising order.
    pub fn rows_of_parts(&self, parts: &[PanePart]) -> anyhow::Result<Vec<Row>> {
        let mut rows = Vec::new();
        for part in parts {
            match part.topic {
                Some(topic) => rows.extend(self.topic_rows(part.pane, topic)?),
                None => rows.extend_from_slice(self.rows(part.pane)?),
            }
        }
        rows.sort();
        rows.dedup();
        Ok(rows)
    }

    pub(super) fn labels_of_parts(&self, parts: &[PanePart]) -> anyhow::Result<Vec<String>> {
        parts.iter().map(|&part| Ok(self.part(part)?.label)).collect()
    }

    /// Some panes and topics in a few words.
    pub fn label_of_parts(&self, parts: &[PanePart]) -> anyhow::Result<String> {
        Ok(either_of(&self.labels_of_parts(parts)?))
    }
}
