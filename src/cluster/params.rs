//! The choices that decide how a set is clustered.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::choice::choice;

/// The most clusters that can be asked for.
const MAX_CLUSTERS: usize = 1000;
/// The same for the mixture models, which keep a probability for each document and cluster.
const MAX_SOFT_CLUSTERS: usize = 200;

choice! {
    /// A clustering method.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Algorithm {
        /// The best for browsing; keeps threads together
        #[default]
        Buckshot = "buckshot",
        /// Buckshot as published in 1992
        Classic = "classic",
        /// Assign to the nearest centroid until stable
        Kmeans = "kmeans",
        /// Each document joins a close enough cluster, or starts one
        Threshold = "threshold",
        /// Merge the two closest clusters until k are left
        Agglomerative = "agglomerative",
        /// Split clusters in two until there are k
        Bisecting = "bisecting",
        /// A mixture of Bernoulli distributions, with soft membership
        Em = "em",
        /// A mixture of normal distributions over numeric fields
        Gaussian = "gaussian",
    }
}

choice! {
    /// How the similarity of two clusters follows from that of their members.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Linkage {
        /// The most similar pair
        Single = "single",
        /// The least similar pair
        Complete = "complete",
        /// The mean over the pairs
        #[default]
        Average = "average",
        /// The similarity of the centroids
        Centroid = "centroid",
    }
}

choice! {
    /// How two vectors are compared.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Similarity {
        /// The cosine of their angle
        #[default]
        Cosine = "cosine",
        /// The scalar product of the unnormalised weights
        Dot = "dot",
    }
}

choice! {
    /// Where a mixture model starts.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Init {
        /// From a few k-means passes
        #[default]
        Kmeans = "kmeans",
        /// From k single documents that differ enough
        Seeds = "seeds",
    }
}

choice! {
    /// Which way a hierarchy is built.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum Direction {
        /// Start with the whole set, and split it
        #[default]
        TopDown = "top-down",
        /// Start with small clusters, and merge them
        BottomUp = "bottom-up",
    }
}

/// How many clusters to make. Written as a number or `auto`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClusterCount {
    /// Chosen by an internal measure.
    Auto,
    /// This many, or fewer if the set has too few distinct documents.
    #[serde(untagged)]
    Exactly(usize),
}

/// Everything that an algorithm needs besides the documents.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Params {
    /// The method.
    pub algorithm: Algorithm,
    /// The number of clusters.
    pub k: ClusterCount,
    /// The same seed gives the same clusters.
    pub seed: u64,
    /// For the methods that compare vectors.
    pub similarity: Similarity,
    /// For `threshold`, `agglomerative` and bottom-up trees.
    pub linkage: Linkage,
    /// For `threshold`; by default it is chosen from sampled similarities.
    pub threshold: Option<f32>,
    /// For `em` and `gaussian`.
    pub init: Init,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::default(),
            k: ClusterCount::Exactly(8),
            seed: 0,
            similarity: Similarity::default(),
            linkage: Linkage::default(),
            threshold: None,
            init: Init::default(),
        }
    }
}

/// Why some parameters cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParamsError {
    /// The number of clusters is not a whole number, or is out of range.
    #[error("the number of clusters must be from 1 to {MAX_CLUSTERS}, or `auto`")]
    Count,
    /// A mixture model was asked for too many clusters.
    #[error("`{0}` makes at most {MAX_SOFT_CLUSTERS} clusters")]
    SoftCount(Algorithm),
    /// No similarity could be compared with the threshold.
    #[error("the threshold must be from 0 to 1; with the `dot` similarity it may be higher")]
    Threshold,
    /// Both a threshold and `auto` would decide the number of clusters.
    #[error("a threshold decides the number of clusters, so that cannot be `auto` as well")]
    ThresholdAndAuto,
    /// The one-pass method has no centroid linkage.
    #[error("`threshold` takes the linkage `single`, `complete` or `average`, not `centroid`")]
    CentroidThreshold,
}

impl Params {
    /// Refuses what the algorithm cannot do. Options of other algorithms may stay set, so that
    /// switching between algorithms loses none.
    pub fn validate(&self) -> Result<(), ParamsError> {
        let max_threshold = match self.similarity {
            Similarity::Cosine => 1.0,
            Similarity::Dot => f32::MAX,
        };
        if self.threshold.is_some_and(|threshold| !(0.0..=max_threshold).contains(&threshold)) {
            return Err(ParamsError::Threshold);
        }
        self.k.validate()?;
        if self.algorithm.is_soft()
            && let ClusterCount::Exactly(k) = self.k
            && k > MAX_SOFT_CLUSTERS
        {
            return Err(ParamsError::SoftCount(self.algorithm));
        }
        if self.algorithm == Algorithm::Threshold {
            if self.k == ClusterCount::Auto && self.threshold.is_some() {
                return Err(ParamsError::ThresholdAndAuto);
            }
            if self.linkage == Linkage::Centroid {
                return Err(ParamsError::CentroidThreshold);
            }
        }
        Ok(())
    }
}

impl Algorithm {
    /// Whether it gives each document a probability for every cluster.
    fn is_soft(self) -> bool {
        match self {
            Self::Em | Self::Gaussian => true,
            Self::Buckshot
            | Self::Classic
            | Self::Kmeans
            | Self::Threshold
            | Self::Agglomerative
            | Self::Bisecting => false,
        }
    }
}

impl ClusterCount {
    fn validate(self) -> Result<(), ParamsError> {
        match self {
            Self::Auto | Self::Exactly(1..=MAX_CLUSTERS) => Ok(()),
            Self::Exactly(_) => Err(ParamsError::Count),
        }
    }
}

/// The one parser of k, wherever a user types it.
impl FromStr for ClusterCount {
    type Err = ParamsError;

    fn from_str(text: &str) -> Result<Self, ParamsError> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("auto") {
            return Ok(Self::Auto);
        }
        let count = Self::Exactly(text.parse().map_err(|_| ParamsError::Count)?);
        count.validate()?;
        Ok(count)
    }
}

impl fmt::Display for ClusterCount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Auto => f.pad("auto"),
            Self::Exactly(k) => k.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_back_as_they_are_shown() {
        for text in ["1", "1000", "auto"] {
            assert_eq!(text.parse::<ClusterCount>().unwrap().to_string(), text);
        }
        for text in ["0", "1001", "-3", "2.5", "many", ""] {
            assert_eq!(text.parse::<ClusterCount>(), Err(ParamsError::Count));
        }
    }

    #[test]
    fn impossible_combinations_are_refused() {
        let plain = Params { algorithm: Algorithm::Threshold, ..Params::default() };
        let high = Params { threshold: Some(3.0), ..plain };
        let em = Algorithm::Em;
        let dot = Params { similarity: Similarity::Dot, ..high };
        assert_eq!(dot.validate(), Ok(()));
        for (params, error) in [
            (high, ParamsError::Threshold),
            (Params { threshold: Some(f32::NAN), ..dot }, ParamsError::Threshold),
            (Params { k: ClusterCount::Auto, ..dot }, ParamsError::ThresholdAndAuto),
            (Params { linkage: Linkage::Centroid, ..plain }, ParamsError::CentroidThreshold),
            (Params { k: ClusterCount::Exactly(0), ..plain }, ParamsError::Count),
            (
                Params { algorithm: em, k: ClusterCount::Exactly(201), ..plain },
                ParamsError::SoftCount(em),
            ),
        ] {
            assert_eq!(params.validate(), Err(error));
        }
    }
}
