//! Writing a view's records in order while all cores format them.

use std::io::Write;

use rayon::prelude::*;

use crate::browse::{Record, Row, View};
use crate::progress::Progress;

/// Neighbouring texts are compressed together, so each thread takes a run of documents.
const ROWS_PER_CHUNK: usize = 256;
/// This many chunks for each thread are held in memory before they are written.
const CHUNKS_PER_THREAD: usize = 4;

/// Writes what `format` makes of each record, in the order of the sources.
pub fn write_records(
    view: &View,
    out: &mut dyn Write,
    progress: &Progress,
    format: impl Fn(Row, &Record, &mut Vec<u8>) -> anyhow::Result<()> + Sync,
) -> anyhow::Result<()> {
    let format_chunk = |rows: &[Row]| {
        let mut reader = view.collection().record_reader();
        let mut bytes = Vec::new();
        for &row in rows {
            format(row, &reader.read(row)?, &mut bytes)?;
        }
        Ok(bytes)
    };
    let batch_size = ROWS_PER_CHUNK * CHUNKS_PER_THREAD * rayon::current_num_threads();
    for batch in view.rows_in_source_order()?.chunks(batch_size) {
        progress.check()?;
        let chunks: Vec<Vec<u8>> =
            batch.par_chunks(ROWS_PER_CHUNK).map(format_chunk).collect::<anyhow::Result<_>>()?;
        for chunk in chunks {
            out.write_all(&chunk)?;
        }
        progress.advance(batch.len() as u64);
    }
    Ok(())
}
