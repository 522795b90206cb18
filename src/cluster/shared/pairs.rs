//! The similarity of every pair of rows, for the quadratic methods.

use rayon::prelude::*;

use crate::progress::{Cancelled, Progress};
use crate::vector::{Cell, Matrix};

/// The most documents that a quadratic method takes; their pairs fill 400 MB.
pub const EXACT_LIMIT: usize = 10_000;

/// A matrix stored column by column, so that a row meets only the rows that share a term with it.
#[derive(Debug)]
pub struct InvertedMatrix {
    starts: Vec<usize>,
    /// A row and its weight; within a column, rows rise.
    postings: Vec<(u32, f32)>,
    rows: usize,
}

impl InvertedMatrix {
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

/// By row: its scalar product with every row.
pub fn square(matrix: &Matrix, progress: &Progress) -> Result<Vec<Vec<f32>>, Cancelled> {
    lines(matrix, |_| matrix.rows(), progress)
}

/// By row: its scalar product with each row before it.
pub fn triangle(matrix: &Matrix, progress: &Progress) -> Result<Vec<Vec<f32>>, Cancelled> {
    lines(matrix, |row| row, progress)
}

fn lines(
    matrix: &Matrix,
    length: impl Fn(usize) -> usize + Sync,
    progress: &Progress,
) -> Result<Vec<Vec<f32>>, Cancelled> {
    let postings = InvertedMatrix::new(matrix);
    let line = |row| {
        progress.check()?;
        let mut line = vec![0.0; length(row)];
        postings.products(matrix.row(row), &mut line);
        Ok(line)
    };
    (0..matrix.rows()).into_par_iter().map(line).collect()
}
