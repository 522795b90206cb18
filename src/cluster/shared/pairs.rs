//! The similarity of every pair of rows, for the quadratic methods.

use rayon::prelude::*;

use crate::progress::{Cancelled, Progress};
use crate::vector::{Cell, Matrix};

/// The most documents that a quadratic method takes; their pairs fill 400 MB.
pub const MAX_PAIRWISE_DOCUMENTS: usize = 10_000;

/// A matrix stored column by column, so that a row meets only the rows that share a term with it.
#[derive(Debug)]
pub struct InvertedMatrix {
    /// Where each column starts in `postings`, and where the last one ends.
    starts: Vec<usize>,
    /// A row and its weight; within a column, rows rise.
    postings: Vec<(u32, f32)>,
    rows: usize,
}

impl InvertedMatrix {
    pub fn new(matrix: &Matrix) -> Self {
        let mut starts = vec![0; matrix.columns() + 1];
        for cell in matrix.iter().flatten() {
            starts[cell.column as usize + 1] += 1;
        }
        for column in 0..matrix.columns() {
            starts[column + 1] += starts[column];
        }

        let mut postings = vec![(0, 0.0); starts[matrix.columns()]];
        let mut next_free = starts.clone();
        for (row, cells) in matrix.iter().enumerate() {
            for cell in cells {
                let free = &mut next_free[cell.column as usize];
                postings[*free] = (row as u32, cell.weight);
                *free += 1;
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
pub fn all_products(matrix: &Matrix, progress: &Progress) -> Result<Vec<Vec<f32>>, Cancelled> {
    products_by_row(matrix, |_| matrix.rows(), progress)
}

/// By row: its scalar product with each row before it.
pub fn products_with_earlier(
    matrix: &Matrix,
    progress: &Progress,
) -> Result<Vec<Vec<f32>>, Cancelled> {
    products_by_row(matrix, |row| row, progress)
}

/// By row: its scalar products with the first `count(row)` rows.
fn products_by_row(
    matrix: &Matrix,
    count: impl Fn(usize) -> usize + Sync,
    progress: &Progress,
) -> Result<Vec<Vec<f32>>, Cancelled> {
    let inverted = InvertedMatrix::new(matrix);
    let products_of = |row| {
        progress.check()?;
        let mut products = vec![0.0; count(row)];
        inverted.products(matrix.row(row), &mut products);
        Ok(products)
    };
    (0..matrix.rows()).into_par_iter().map(products_of).collect()
}
