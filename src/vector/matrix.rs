//! Weighted sparse rows over compact column numbers.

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
}

/// The Euclidean length of a row.
pub fn length(row: &[Cell]) -> f32 {
    row.iter().map(|cell| cell.weight * cell.weight).sum::<f32>().sqrt()
}

/// Scales a row to length one, unless it is all zero.
pub fn normalise(row: &mut [Cell]) {
    let scale = 1.0 / length(row).max(f32::MIN_POSITIVE);
    row.iter_mut().for_each(|cell| cell.weight *= scale);
}
