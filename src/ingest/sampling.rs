//! A quick sample of documents from across all the inputs.

use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use super::batches::{self, Position, Splitter};
use super::reading::{Item, Portion, Run};
use super::stream::Stream;
use super::{Found, Input, Options, Sink, parallel};
use crate::progress::Progress;

/// The length of a run of adjacent documents: enough for a few whole threads of mail.
const WINDOW: u64 = 64 << 10;

/// Gives the sink about `bytes` of documents, each with the index of its input. Streams are left
/// untouched, and so are the counts in `progress`.
pub fn sample(
    inputs: &[Input],
    bytes: u64,
    options: &Options,
    progress: &Progress,
    sink: &Sink,
) -> Result<()> {
    let mut portions = plan(inputs, bytes.max(1));
    // Files that can only be read whole may use up the budget early, so no region goes first.
    portions.sort_by_key(|(index, ..)| index.reverse_bits());
    let spent = AtomicU64::new(0);
    let counting = |index, found: Found| {
        spent.fetch_add(found.extent.bytes.end - found.extent.bytes.start, Relaxed);
        sink(index, found)
    };
    let run = Run::new(options, progress, &counting)?;
    parallel::for_each(portions.len(), |at| {
        let (index, windows, share) = portions[at].clone();
        if spent.load(Relaxed) / 2 <= bytes {
            run.read(index, &inputs[index], Portion::Sample { windows, bytes: share });
        }
    });
    run.finish()
}

/// Lays evenly spaced windows over the inputs set end to end. Returns each input that they touch,
/// with its windows and its share of the bytes.
fn plan(inputs: &[Input], bytes: u64) -> Vec<(usize, Vec<Range<u64>>, u64)> {
    let total: u64 = inputs.iter().map(|input| input.size).sum();
    let window = WINDOW.min(bytes.div_ceil(32));
    let stride = (total / bytes.div_ceil(window)).max(window);
    let (mut portions, mut end) = (Vec::new(), 0);
    for (index, input) in inputs.iter().enumerate().filter(|(_, input)| input.size > 0) {
        let start = end;
        end += input.size;
        if total <= bytes {
            // There is room to spare, which compressed files will need.
            let share = (input.size as f64 * bytes as f64 / total as f64) as u64;
            portions.push((
                index,
                vec![Range { start: 0, end: input.size }],
                share.max(input.size),
            ));
            continue;
        }
        let windows: Vec<Range<u64>> = (start / stride..=end / stride)
            .map(|step| (step * stride).max(start)..(step * stride + window).min(end))
            .filter(|window| !window.is_empty())
            .map(|window| window.start - start..window.end - start)
            .collect();
        let share = windows.iter().map(|window| window.end - window.start).sum();
        if share > 0 {
            portions.push((index, windows, share));
        }
    }
    portions
}

/// Reads the pieces that start in the windows of a plain file whose first piece is at `first`.
pub fn read_windows(
    item: &Item,
    splitter: &dyn Splitter,
    path: &Path,
    windows: &[Range<u64>],
    first: u64,
) -> Result<()> {
    let read = |window: &Range<u64>| -> Result<()> {
        item.file.check()?;
        // One byte early, since a piece is known by the line ending before it.
        let offset = window.start.saturating_sub(1).max(first);
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(offset))?;
        let (mut stream, mut position) = (Stream::new(file, WINDOW), Position::at(offset));
        if offset > first {
            let Some(start) = splitter.find_start(stream.peek(WINDOW as usize)) else {
                return Ok(());
            };
            position.skip(&mut stream, start as u64);
        }
        if position.offset < window.end {
            batches::read(item, splitter, &mut stream, position, window.end)?;
        }
        Ok(())
    };
    parallel::for_each(windows.len(), |index| item.attempt(|| read(&windows[index])));
    Ok(())
}
