//! Starts from single documents and merges the two closest clusters until k are left.

use crate::cluster::shared::linkage::{Link, labels, merge};
use crate::cluster::shared::pairs::{EXACT_LIMIT, square};
use crate::cluster::shared::weighted::{WeightedSample, distinct};
use crate::cluster::{Input, Params, Partition};
use crate::progress::{Cancelled, Progress};
use crate::vector::Matrix;

pub fn agglomerative(
    input: &Input,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let set = WeightedSample::sample(input, EXACT_LIMIT, params, progress)?;
    let link = Link::new(params.linkage, params.similarity);
    set.partition(input, &cut(&set.matrix, link, k, progress)?, progress)
}

/// Each row's cluster when k are left, or as many as there are distinct rows.
pub fn cut(
    matrix: &Matrix,
    link: Link,
    k: usize,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    let merges = merge(square(matrix, progress)?, link, distinct(matrix, k), progress)?;
    Ok(labels(matrix.rows(), &merges))
}
