//! Columns that list rows or terms in the order of their keys.

use std::io;

use bytemuck::Pod;
use rayon::prelude::*;

use super::storage::ColumnWriter;

/// Writes the items of `old`, which are in order already, with those of `new` in their places.
pub fn write_merged<T: Pod + Ord + Send, Key: Ord + Send>(
    mut old: &[T],
    new: impl Iterator<Item = T>,
    key_of: impl Fn(T) -> Key,
    column: &mut ColumnWriter<T>,
) -> io::Result<()> {
    let mut new: Vec<(Key, T)> = new.map(|item| (key_of(item), item)).collect();
    new.par_sort_unstable();
    for (key, item) in new {
        let (before, after) = old.split_at(old.partition_point(|&own| key_of(own) <= key));
        column.extend(before)?;
        column.push(item)?;
        old = after;
    }
    column.extend(old)
}
