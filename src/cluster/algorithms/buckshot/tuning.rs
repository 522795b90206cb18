//! The tuned constants of the default method, each with its reason.
//!
//! A gain is the mean NMI that is lost without the rule, over the twelve labelled sets of
//! `docs/performance.md`. Other seeds move that mean by about 0.005.

use crate::vector::LANES;

// The sample.

/// The sample may cost this many entries for each `LANES` clusters. Twice as much gains under
/// 0.001, and takes nearly twice as long on a large set.
const BUDGET_PER_BLOCK: usize = 500_000;
/// The most that the sample may cost, which bounds the time at a large k.
const MAX_BUDGET: usize = 1_000_000;
/// The budget for each cluster of a rough fit, which only has to put similar documents together.
pub const ROUGH_BUDGET: usize = 12_000;
/// Scoring a unit takes as long as this many entries do, besides its own entries.
pub const UNIT_COST: usize = 20;
/// How many documents of a thread are read for the sample, so that a long one cannot fill it.
pub const MAX_THREAD_SAMPLE: usize = 12;

// The weights of terms.

/// The power to which a term's burstiness is raised. Burstiness gains 0.009.
pub const BURST_POWER: f32 = 1.9;
/// Texts with fewer terms than this seldom repeat a word, so the power shrinks with them. Gains 0.003.
pub const BURST_FULL_LENGTH: f32 = 50.0;
/// Ordinary occurrences credited to each term, so that a rare one does not seem bursty by chance.
/// Gains 0.007.
pub const BURST_PRIOR: f32 = 5.0;
/// A unit of n times the weight counts n to this power times as much. It keeps a few books from
/// outweighing many notes, and changes nothing where the lengths are alike.
pub const LENGTH_POWER: f32 = 0.8;
/// Clusters are smoothed with the whole sample's terms, up to this many times as much where the
/// sample stands for a larger set. Gains 0.009 on the one set that is much larger than its sample.
pub const MAX_SMOOTHING: f32 = 6.0;

// The passes.

/// The share of the sample that the first pass covers. It saves time and costs no quality.
pub const OPENING_SHARE: f32 = 0.3;
/// A smaller sample than this is covered whole from the first pass.
pub const MIN_OPENING_ROWS: usize = 1000;
/// The sharpness of the first pass. Starting soft gains 0.007.
pub const OPENING_SHARPNESS: f32 = 8.0;
/// The sharpness that the opening passes rise to.
pub const SHARPNESS: f32 = 16.0;
/// In the closing passes, a cluster's odds are multiplied by its size to this power. Gains 0.004.
pub const SIZE_PRIOR_POWER: f32 = 2.0;
/// A change in a row's shares below this is skipped. It saves about a seventh of the time.
pub const MIN_SHARE_CHANGE: f32 = 0.02;
/// The passes of a rough fit.
pub const ROUGH_PASSES: usize = 5;
/// More clusters than this are found in two levels, since one fit takes time in proportion to k.
/// Below it, one fit gives purer clusters.
pub const MAX_CLUSTERS_AT_ONCE: usize = 256;

// Merging.

/// The sharpness of the shares by which overlap is measured. Sharper ones show too little of a
/// row's second choices, and softer ones tie every cluster to every other.
pub const OVERLAP_SHARPNESS: f32 = 6.0;
/// The distance of two clusters grows with their size to this power. At 1 sizes come out even,
/// and at 0 large clusters go on absorbing each other.
pub const MERGE_SIZE_POWER: f64 = 0.15;
/// Merging takes time with the square of the clusters, so a fit starts with no more than this.
pub const MAX_CLUSTERS_TO_MERGE: usize = 96;
/// A cluster with less than this part of an even share of the rows is merged first. A clump of
/// near-copies holds much information, but nobody wants a pane for it.
pub const TINY_SHARE: f32 = 0.12;
/// A tiny cluster is spared if it has this part of an even share of the weight and varied terms, as
/// a few books among many notes have.
pub const HEAVY_SHARE: f32 = 0.25;
/// Terms are varied if they are this many times as many as those of the longest row.
pub const VARIED_TERMS: f32 = 1.25;

// Topics.

/// The sample for the topics of one cluster may cost this many entries.
pub const TOPIC_BUDGET: usize = 60_000;
/// The most that the samples of all clusters may cost together.
pub const MAX_TOPICS_BUDGET: usize = 1_000_000;
/// With more topics than this, each is too small a part of its pane to say much about it.
pub const MAX_TOPICS: usize = 6;
/// A cluster has at most one topic for this many documents, since fewer make no subject.
pub const MIN_DOCUMENTS_PER_TOPIC: usize = 8;
/// The same in threads, since a topic of one thread would only repeat its title.
pub const MIN_UNITS_PER_TOPIC: usize = 3;
/// How many documents of a thread are read for topics, so that the small sample has many threads.
pub const TOPIC_THREAD_SAMPLE: usize = 2;

// Placing.

/// Added to a text's length, so that a few lucky words do not make it the most central.
pub const LENGTH_PRIOR: f32 = 20.0;

/// The most entries that the sample for k clusters may cost. It does not depend on the size of the
/// set, so a larger set never gets a smaller sample.
pub fn sample_budget(k: usize) -> usize {
    MAX_BUDGET.min(BUDGET_PER_BLOCK * k.div_ceil(LANES))
}

/// How much work goes into fitting a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    /// How many fits there are to choose among.
    pub attempts: usize,
    /// The passes before the first merge.
    pub opening_passes: usize,
    /// The passes after each merge but the last.
    pub merging_passes: usize,
    /// The passes after the last merge.
    pub closing_passes: usize,
}

impl Effort {
    /// Every cluster is split for its topics, so each split must be quick.
    pub const FOR_TOPICS: Self =
        Self { attempts: 1, opening_passes: 5, merging_passes: 0, closing_passes: 1 };

    /// The effort falls as one pass gets dearer, which it does with the sample's cost and with k.
    pub fn new(sample_cost: usize, k: usize) -> Self {
        let pass_cost = (sample_cost * k.div_ceil(LANES)).max(1);
        let affordable = |entries: usize, min, max| (entries / pass_cost).clamp(min, max);
        Self {
            // Attempts come in pairs, since most machines run two for the price of one.
            attempts: 2 * affordable(500_000, 1, 4),
            opening_passes: affordable(23_000_000, 3, 7),
            merging_passes: affordable(450_000, 0, 1),
            closing_passes: affordable(10_000_000, 2, 3),
        }
    }
}
