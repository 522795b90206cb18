//! Many small clusters, made when indexing, by which rows are laid out and searched.

use rayon::prelude::*;

use crate::cluster::algorithms::buckshot::rough;
use crate::cluster::shared::assignment::Assignment;
use crate::cluster::{Input, Partition};
use crate::progress::{Cancelled, Progress};

/// Splits a collection into about 1.5 times the square root of its size in clusters, in two
/// levels. Threads stay whole, so only a thread with no terms at all is `UNCLUSTERED`.
pub fn fine(input: &Input, progress: &Progress) -> Result<Partition, Cancelled> {
    let wanted = (input.rows.len().isqrt() * 3 / 2).max(1);
    let mut assignment = rough(input, wanted.isqrt(), progress)?;
    let mut groups = vec![Vec::new(); wanted.isqrt()];
    for (position, &label) in assignment.labels.iter().enumerate() {
        groups.get_mut(label as usize).into_iter().for_each(|group| group.push(position));
    }
    let split = |group: &Vec<usize>| {
        let rows: Vec<_> = group.iter().map(|&position| input.rows[position]).collect();
        let k = (wanted * group.len()).div_ceil(input.rows.len().max(1)).max(1);
        Ok((k, rough(&Input { rows: &rows, ..*input }, k, progress)?))
    };
    let splits: Vec<(usize, Assignment)> =
        groups.par_iter().map(split).collect::<Result<_, _>>()?;
    let mut first = 0;
    for (group, (k, split)) in groups.iter().zip(splits) {
        for (i, &position) in group.iter().enumerate() {
            assignment.labels[position] = first + split.labels[i];
            assignment.scores[position] = split.scores[i];
        }
        first += k as u32;
    }
    Ok(Partition::new(input, assignment))
}
