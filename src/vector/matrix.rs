//! Weighted sparse rows over compact column numbers.

use std::collections::HashSet;

use super::reciprocal;

/// One weight of a sparse row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    pub column: u32,
    pub weight: f32,
}

/// Sparse rows, stored one after another. A row's cells are in no particular order.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    starts: Vec<usize>,
    cells: Vec<Cell>,
    columns: usize,
}

impl Matrix {
    /// A matrix with no rows yet.
    pub fn new(columns: usize) -> Self {
        Self::with_capacity(columns, 0)
    }

    /// As `new`, with room for `cells` cells.
    pub fn with_capacity(columns: usize, cells: usize) -> Self {
        Self { starts: vec![0], cells: Vec::with_capacity(cells), columns }
    }

    /// Appends a row.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.cells.extend(row);
        self.starts.push(self.cells.len());
    }

    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[Cell] {
        &self.cells[self.starts[row]..self.starts[row + 1]]
    }

    /// Every row, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.starts.windows(2).map(|range| &self.cells[range[0]..range[1]])
    }

    /// Some of the rows, over only the columns that they use. Those are renumbered in order of
    /// first use.
    pub fn select(&self, rows: impl Iterator<Item = u32> + Clone) -> Self {
        // By column: one more than its new number, or zero. Untouched pages of zeros cost nothing.
        let mut slots = vec![0u32; self.columns];
        let mut columns = 0;
        for cell in rows.clone().flat_map(|row| self.row(row as usize)) {
            let slot = &mut slots[cell.column as usize];
            if *slot == 0 {
                columns += 1;
                *slot = columns;
            }
        }
        let renumber = |cell: &Cell| Cell { column: slots[cell.column as usize] - 1, ..*cell };
        let mut selected = Self::new(columns as usize);
        for row in rows {
            selected.push(self.row(row as usize).iter().map(renumber));
        }
        selected
    }

    /// How many of the rows differ, counting no further than `limit`.
    pub fn distinct_rows(&self, limit: usize) -> usize {
        // The lowest bits of a weight are dropped, so that rounding does not set two copies apart.
        let coarse = |cell: &Cell| (cell.column, cell.weight.to_bits() >> 8);
        let mut seen = HashSet::new();
        for row in self.iter() {
            if seen.len() == limit {
                break;
            }
            let mut cells: Vec<_> = row.iter().map(coarse).collect();
            cells.sort_unstable();
            seen.insert(cells);
        }
        seen.len()
    }
}

/// The Euclidean length of a row.
pub fn length(row: &[Cell]) -> f32 {
    row.iter().map(|cell| cell.weight * cell.weight).sum::<f32>().sqrt()
}

/// Scales a row to length one, unless it is all zero.
pub fn normalise(row: &mut [Cell]) {
    let scale = reciprocal(length(row));
    for cell in row {
        cell.weight *= scale;
    }
}
