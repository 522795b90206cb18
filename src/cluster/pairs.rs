//! The similarity of every pair of rows, for the quadratic methods.

use rayon::prelude::*;

use crate::progress::{Cancelled, Progress};
use crate::vector::{Cell, Matrix};

/// The most documents that a quadratic method takes; their pairs fill 200 MB.
pub const EXACT_LIMIT: usize = 10_000;

/// A matrix stored column by column, so that a row meets only the rows that share a term with it.
#[derive(Debug)]
pub struct Postings {
    starts: Vec<usize>,
    /// A row and its weight; within a column, rows rise.
    postings: Vec<(u32, f32)>,
    rows: usize,
}

impl Postings {
    pub fn new(matrix: &Matrix) -> Self {
        let mut starts = vec![0; matrix.columns() + 1];
        matrix.iter().flatten().for_each(|cell| starts[cell.column as usize + 1] += 1);
        (0..matrix.columns()).for_each(|column| starts[column + 1] += starts[column]);
        let (mut next, mut postings) = (starts.clone(), vec![(0, 0.0); starts[matrix.columns()]]);
        for (row, cells) in (0..).zip(matrix.iter()) {
            for cell in cells {
                postings[next[cell.column as usize]] = (row, cell.weight);
                next[cell.column as usize] += 1;
            }
        }
        Self { starts, postings, rows: matrix.rows() }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Fills `products` with the scalar products of `row` and as many of the first rows as fit.
    pub fn products(&self, row: &[Cell], products: &mut [f32]) {
        products.fill(0.0);
        for cell in row {
            let column = cell.column as usize;
            for &(other, weight) in &self.postings[self.starts[column]..self.starts[column + 1]] {
                let Some(product) = products.get_mut(other as usize) else { break };
                *product += weight * cell.weight;
            }
        }
    }
}

/// A value for each pair of items, and for each item with itself.
#[derive(Clone, Debug)]
pub struct Pairs {
    /// The lower triangle with its diagonal, row by row.
    values: Vec<f32>,
    items: usize,
}

impl Pairs {
    /// The scalar products of a matrix's rows.
    pub fn products(matrix: &Matrix, progress: &Progress) -> Result<Self, Cancelled> {
        let postings = Postings::new(matrix);
        Self::new(matrix.rows(), progress, |row, line| postings.products(matrix.row(row), line))
    }

    /// Calls `fill` in parallel for each item, to write its values with the items up to itself.
    pub fn new(
        items: usize,
        progress: &Progress,
        fill: impl Fn(usize, &mut [f32]) + Sync,
    ) -> Result<Self, Cancelled> {
        let mut values = vec![0.0; start(items)];
        let mut rest = values.as_mut_slice();
        let lines: Vec<_> = (1..=items).filter_map(|length| rest.split_off_mut(..length)).collect();
        lines.into_par_iter().enumerate().try_for_each(|(item, line)| {
            fill(item, line);
            progress.check()
        })?;
        Ok(Self { values, items })
    }

    pub fn items(&self) -> usize {
        self.items
    }

    /// An item's values with the items before it.
    #[inline]
    pub fn earlier(&self, item: usize) -> &[f32] {
        &self.values[start(item)..][..item]
    }

    #[inline]
    pub fn get(&self, a: usize, b: usize) -> f32 {
        self.values[start(a.max(b)) + a.min(b)]
    }

    #[inline]
    pub fn set(&mut self, a: usize, b: usize, value: f32) {
        self.values[start(a.max(b)) + a.min(b)] = value;
    }
}

#[inline]
fn start(item: usize) -> usize {
    item * (item + 1) / 2
}
