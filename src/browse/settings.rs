//! The choices that hold for a view until a step adjusts them.

use serde::{Deserialize, Serialize};

use crate::cluster::Params;
use crate::digest::Weighting;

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
