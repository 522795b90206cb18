//! The choices that decide how a set is clustered.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// A clustering method.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Algorithm {
    /// A seeded sample, refined; keeps threads together
    #[default]
    Buckshot,
    /// Buckshot as published in 1992
    Classic,
    /// Assign to the nearest centroid until stable
    Kmeans,
    /// One pass; a document joins a close enough cluster or starts one
    Threshold,
    /// Merge the two closest clusters until k are left
    Agglomerative,
    /// Split clusters in two until there are k
    Bisecting,
    /// A mixture of Bernoulli distributions, with soft membership
    Em,
    /// A mixture of normal distributions over numeric fields
    Gaussian,
}

/// How the similarity of two clusters follows from that of their members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Linkage {
    /// The most similar pair
    Single,
    /// The least similar pair
    Complete,
    /// The mean over the pairs
    #[default]
    Average,
    /// The similarity of the centroids
    Centroid,
}

/// How two vectors are compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Similarity {
    /// The cosine of their angle
    #[default]
    Cosine,
    /// The scalar product of the unnormalised weights
    Dot,
}

/// Where a mixture model starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Init {
    /// From a few k-means passes
    #[default]
    Kmeans,
    /// From k single documents that differ enough
    Seeds,
}

/// Which way a hierarchy is built.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    /// By splitting
    #[default]
    TopDown,
    /// By merging
    BottomUp,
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
