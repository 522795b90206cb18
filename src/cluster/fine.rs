//! Many small clusters, made when indexing, by which rows are laid out and searched.

use rayon::prelude::*;

use crate::cluster::algorithms::buckshot::rough;
use crate::cluster::shared::assignment::Assignment;
use crate::cluster::{Input, Partition, UNCLUSTERED};
use crate::progress::{Cancelled, Progress};

/// Splits a collection into about 1.5 times the square root of its size in clusters, in two
/// levels. Threads stay whole, so only a thread with no terms at all is `UNCLUSTERED`.
pub fn fine(input: &Input, progress: &Progress) -> Result<Partition, Cancelled> {
    let wanted = (input.rows.len().isqrt() * 3 / 2).max(1);
    let mut assignment = rough(input, wanted.isqrt(), progress)?;
    let mut groups = vec![Vec::new(); wanted.isqrt()];
    for (position, &label) in assignment.labels.iter().enumerate() {
        if label != UNCLUSTERED {
            groups[label as usize].push(position);
        }
    }

    // Each group gets its share of the clusters.
    let k_of = |group: &[usize]| (wanted * group.len()).div_ceil(input.rows.len().max(1)).max(1);
    let split = |group: &Vec<usize>| {
        let rows: Vec<_> = group.iter().map(|&position| input.rows[position]).collect();
        rough(&Input { rows: &rows, ..*input }, k_of(group), progress)
    };
    let splits: Vec<Assignment> = groups.par_iter().map(split).collect::<Result<_, _>>()?;

    let mut first_label = 0;
    for (group, split) in groups.iter().zip(splits) {
        for (index, &position) in group.iter().enumerate() {
            assignment.labels[position] = first_label + split.labels[index];
            assignment.scores[position] = split.scores[index];
        }
        first_label += k_of(group) as u32;
    }
    Ok(Partition::new(input, assignment))
}
