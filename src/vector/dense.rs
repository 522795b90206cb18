//! The kernel: a sparse row against k dense vectors at once.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::{Cell, reciprocal};

/// How many vectors one operation handles.
pub const LANES: usize = 8;

/// How many blocks are summed in one pass over a row. Their sums must all fit in registers.
const BLOCKS_PER_PASS: usize = 4;

/// A block: one column's weight in `LANES` vectors. It is aligned, so that no load
/// straddles two cache lines.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
struct AlignedLanes([f32; LANES]);

/// k dense vectors, stored term by term: a line holds one column's weight in all k of them, so a
/// sparse row meets them all with one vector operation a cell.
#[derive(Clone, Debug)]
pub struct DenseVectors {
    blocks: Vec<AlignedLanes>,
    k: usize,
    /// Blocks in a line.
    stride: usize,
    /// The vector instructions that this processor has.
    level: Level,
}

impl DenseVectors {
    /// k zero vectors over `columns` columns.
    pub fn new(columns: usize, k: usize) -> Self {
        let stride = k.div_ceil(LANES).max(1);
        Self {
            blocks: vec![AlignedLanes::zeroed(); columns * stride],
            k,
            stride,
            level: Level::new(),
        }
    }

    /// How many vectors it holds.
    pub fn k(&self) -> usize {
        self.k
    }

    pub fn columns(&self) -> usize {
        self.blocks.len() / self.stride
    }

    /// A column's weight in each vector.
    #[inline]
    pub fn line(&self, column: usize) -> &[f32] {
        let blocks = &self.blocks[column * self.stride..][..self.stride];
        &bytemuck::cast_slice(blocks)[..self.k]
    }

    #[inline]
    pub fn line_mut(&mut self, column: usize) -> &mut [f32] {
        let blocks = &mut self.blocks[column * self.stride..][..self.stride];
        &mut bytemuck::cast_slice_mut(blocks)[..self.k]
    }

    /// A column's weight in one block of `LANES` vectors; zero past the last vector.
    #[inline(always)]
    pub fn block(&self, column: usize, block: usize) -> &[f32; LANES] {
        &self.blocks[column * self.stride + block].0
    }

    #[inline(always)]
    pub fn block_mut(&mut self, column: usize, block: usize) -> &mut [f32; LANES] {
        &mut self.blocks[column * self.stride + block].0
    }

    /// By column and then by block: the weights. A loop that indexes this slice reads the table's
    /// address and width once, and not for every cell.
    #[inline(always)]
    pub fn blocks(&self) -> &[[f32; LANES]] {
        bytemuck::cast_slice(&self.blocks)
    }

    #[inline(always)]
    pub fn blocks_mut(&mut self) -> &mut [[f32; LANES]] {
        bytemuck::cast_slice_mut(&mut self.blocks)
    }

    /// Adds `scale` times a row to one of the vectors.
    #[inline]
    pub fn add(&mut self, vector: usize, row: &[Cell], scale: f32) {
        let width = self.stride * LANES;
        let weights: &mut [f32] = bytemuck::cast_slice_mut(&mut self.blocks);
        for cell in row {
            weights[cell.column as usize * width + vector] += scale * cell.weight;
        }
    }

    /// Each vector's Euclidean length.
    pub fn lengths(&self) -> Vec<f32> {
        let mut squares = vec![0.0; self.k];
        for column in 0..self.columns() {
            for (square, weight) in squares.iter_mut().zip(self.line(column)) {
                *square += weight * weight;
            }
        }
        squares.into_iter().map(f32::sqrt).collect()
    }

    /// Multiplies each vector by its factor.
    pub fn scale(&mut self, factors: &[f32]) {
        for column in 0..self.columns() {
            for (weight, factor) in self.line_mut(column).iter_mut().zip(factors) {
                *weight *= factor;
            }
        }
    }

    /// Scales each vector that is not all zero to length one.
    pub fn normalise(&mut self) {
        let factors: Vec<f32> = self.lengths().into_iter().map(reciprocal).collect();
        self.scale(&factors);
    }

    /// Writes the row's scalar product with each vector to `products`, which holds k values.
    ///
    /// There is no fused multiply-add, so every processor gives the same bits.
    #[inline]
    pub fn products(&self, row: &[Cell], products: &mut [f32]) {
        dispatch!(self.level, simd => {
            for (pass, out) in products.chunks_mut(BLOCKS_PER_PASS * LANES).enumerate() {
                let first = pass * BLOCKS_PER_PASS;
                match out.len().div_ceil(LANES) {
                    1 => self.accumulate::<_, 1>(simd, row, first, out),
                    2 => self.accumulate::<_, 2>(simd, row, first, out),
                    3 => self.accumulate::<_, 3>(simd, row, first, out),
                    _ => self.accumulate::<_, BLOCKS_PER_PASS>(simd, row, first, out),
                }
            }
        });
    }

    /// The products with `N` blocks of vectors from block `first` on, summed in registers.
    #[inline(always)]
    fn accumulate<S: Simd, const N: usize>(
        &self,
        simd: S,
        row: &[Cell],
        first: usize,
        out: &mut [f32],
    ) {
        let mut sums = [f32x8::splat(simd, 0.0); N];
        for cell in row {
            let line = &self.blocks[cell.column as usize * self.stride + first..][..N];
            for (sum, block) in sums.iter_mut().zip(line) {
                *sum += f32x8::from_slice(simd, &block.0) * cell.weight;
            }
        }
        let mut all = [[0.0; LANES]; N];
        for (sum, lanes) in sums.iter().zip(&mut all) {
            sum.store_slice(lanes);
        }
        out.copy_from_slice(&all.as_flattened()[..out.len()]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_match_the_obvious_loop_for_any_k() {
        let row = [(4, 0.5), (0, 2.0), (9, -1.25)].map(|(column, weight)| Cell { column, weight });
        let weight = |column: usize, vector: usize| ((column * 31 + vector * 7) % 13) as f32 / 3.0;
        for k in 1..=75 {
            let mut table = DenseVectors::new(10, k);
            for (column, vector) in (0..10).flat_map(|c| (0..k).map(move |v| (c, v))) {
                table.line_mut(column)[vector] = weight(column, vector);
            }
            let mut products = vec![0.0; k];
            table.products(&row, &mut products);
            let obvious = (0..k).map(|vector| {
                row.iter().map(|c| c.weight * weight(c.column as usize, vector)).sum::<f32>()
            });
            assert_eq!(products, obvious.collect::<Vec<_>>());
        }
    }

    #[test]
    fn normalising_leaves_a_zero_vector_alone() {
        let mut table = DenseVectors::new(2, 2);
        table.add(1, &[Cell { column: 0, weight: 3.0 }, Cell { column: 1, weight: 4.0 }], 2.0);
        assert_eq!(table.lengths(), [0.0, 10.0]);
        table.normalise();
        assert_eq!((table.line(0), table.line(1)), (&[0.0, 0.6][..], &[0.0, 0.8][..]));
    }
}
