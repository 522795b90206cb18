//! Buckshot as Cutting, Karger, Pedersen and Tukey gave it in 1992: group-average clustering of
//! sqrt(kn) documents gives the seeds for a few k-means passes.

use crate::cluster::algorithms::agglomerative::cut;
use crate::cluster::algorithms::kmeans::{refine, sample_limit};
use crate::cluster::shared::linkage::Link;
use crate::cluster::shared::pairs::EXACT_LIMIT;
use crate::cluster::shared::weighted::{WeightedSample, select};
use crate::cluster::{Input, Params, Partition};
use crate::progress::{Cancelled, Progress};

const PASSES: usize = 3;

pub fn classic(
    input: &Input,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let set = WeightedSample::sample(input, sample_limit(k), params, progress)?;
    let size = (k * input.rows.len()).isqrt().min(EXACT_LIMIT).min(set.matrix.rows());
    let seeds = cut(&select(&set.matrix, 0..size as u32), Link::Group, k, progress)?;
    let labels = refine(&set.matrix, seeds, PASSES, params.similarity, progress)?;
    set.partition(input, &labels, progress)
}
