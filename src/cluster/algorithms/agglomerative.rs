//! Starts from single documents and merges the two closest clusters until k are left.

use crate::cluster::shared::linkage::{Link, labels_after, merge_nearest};
use crate::cluster::shared::pairs::{MAX_PAIRWISE_DOCUMENTS, all_products};
use crate::cluster::{Input, Params, Partition, WeightedSample};
use crate::progress::{Cancelled, Progress};
use crate::vector::Matrix;

pub fn agglomerative(
    input: &Input,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let sample = WeightedSample::draw(input, MAX_PAIRWISE_DOCUMENTS, params, progress)?;
    let link = Link::new(params.linkage, params.similarity);
    let labels = merge_rows(&sample.matrix, link, k, progress)?;
    sample.partition(input, &labels, progress)
}

/// Each row's cluster when k are left, or as many as there are distinct rows.
pub fn merge_rows(
    matrix: &Matrix,
    link: Link,
    k: usize,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    let products = all_products(matrix, progress)?;
    let merges = merge_nearest(products, link, matrix.distinct_rows(k), progress)?;
    Ok(labels_after(matrix.rows(), &merges))
}
