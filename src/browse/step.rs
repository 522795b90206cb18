//! The steps of a trail, whether keys, flags or a file gave them.

use serde::{Deserialize, Serialize};

use crate::cluster::{Direction, Params};
use crate::digest::Weighting;
use crate::search::Via;

/// How a set is scattered and its panes are worded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The algorithm and its options.
    pub params: Params,
    /// How the terms of digests are weighted.
    pub weighting: Weighting,
    /// Words that neither make clusters nor name them.
    pub banned: Vec<String>,
    /// Numeric fields for `gaussian`.
    pub features: Vec<String>,
    /// Whether `gaussian` leaves the terms out.
    pub features_only: bool,
}

/// What "more like this" goes by. Its parts count equally.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Like {
    /// Documents to be like.
    pub ids: Vec<String>,
    /// Documents to be unlike.
    pub unwanted: Vec<String>,
    /// Panes whose centroid to be like.
    pub panes: Vec<usize>,
    /// A text to be like.
    pub text: Option<String>,
}

/// One step from a set of documents to the next. Panes and nodes are numbered from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "lowercase")]
pub enum Step {
    /// Scatter, and keep some panes.
    Gather {
        /// The panes.
        panes: Vec<usize>,
    },
    /// Scatter, and keep all but some panes.
    Drop {
        /// The panes.
        panes: Vec<usize>,
    },
    /// Keep some nodes of the tree.
    Nodes {
        /// Which tree.
        #[serde(default)]
        direction: Direction,
        /// The nodes.
        nodes: Vec<usize>,
    },
    /// Keep what a query finds.
    Query {
        /// The query.
        query: String,
        /// Search the whole collection rather than the set.
        #[serde(default)]
        anywhere: bool,
        /// How to search.
        #[serde(default)]
        via: Via,
    },
    /// Keep the documents that are most like something.
    Similar {
        /// What they are to be like.
        like: Like,
        /// Search the whole collection rather than the set.
        #[serde(default)]
        anywhere: bool,
        /// How to search.
        #[serde(default)]
        via: Via,
    },
    /// Add the rest of every thread.
    Threads,
    /// Keep the documents with some ids.
    Ids {
        /// The ids.
        ids: Vec<String>,
    },
    /// Keep the set, and scatter it differently.
    Adjust {
        /// The new settings.
        settings: Settings,
    },
}
