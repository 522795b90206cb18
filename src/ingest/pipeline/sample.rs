//! A quick sample of documents from across all the inputs.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::input_run::{Portion, Run, sample_size};
use super::parallel;
use super::read::read_input;
use super::split::WINDOW_BYTES;
use crate::ingest::input::{Found, Input, Sink};
use crate::ingest::options::Options;
use crate::progress::Progress;

/// A small sample gets shorter windows, so that it still comes from this many places.
const MIN_WINDOWS: u64 = 32;

/// How many times its budget a sample may reach before no more inputs are opened. An input that can
/// only be read whole gives more than its share.
const MAX_OVERSHOOT: u64 = 2;

/// What one input gives to the sample.
struct Share {
    /// The index of the input.
    input: usize,
    windows: Vec<Range<u64>>,
    bytes: u64,
}

/// Gives the sink about `budget` bytes of documents, each with the index of its input. Streams are
/// left untouched, and so are the counts in `progress`.
pub fn sample(
    inputs: &[Input],
    budget: u64,
    options: &Options,
    progress: &Progress,
    sink: &Sink,
) -> anyhow::Result<()> {
    let mut shares = plan(inputs, budget.max(1));
    // The budget may run out early, so the inputs are taken in an order that jumps about.
    shares.sort_by_key(|share| share.input.reverse_bits());
    let spent = AtomicU64::new(0);
    let counting_sink = |index, found: Found| {
        spent.fetch_add(sample_size(&found), Relaxed);
        sink(index, found)
    };
    let run = Run::new(options, progress, &counting_sink)?;
    parallel::for_each(shares.len(), |index| {
        if spent.load(Relaxed) / MAX_OVERSHOOT > budget {
            return;
        }
        let share = &shares[index];
        let portion = Portion::Sample { windows: share.windows.clone(), bytes: share.bytes };
        read_input(&run, share.input, &inputs[share.input], portion);
    });
    run.finish()
}

/// Lays evenly spaced windows over the inputs set end to end, and returns the shares of the inputs
/// that they touch.
fn plan(inputs: &[Input], budget: u64) -> Vec<Share> {
    let total: u64 = inputs.iter().map(|input| input.size).sum();
    let window = WINDOW_BYTES.min(budget.div_ceil(MIN_WINDOWS));
    let stride = (total / budget.div_ceil(window)).max(window);
    let mut shares = Vec::new();
    let mut start = 0;
    for (index, input) in inputs.iter().enumerate() {
        if input.size == 0 {
            continue;
        }
        if total <= budget {
            // There is room to spare, which compressed files will need.
            let bytes = (input.size as f64 * budget as f64 / total as f64) as u64;
            let all = 0..input.size;
            shares.push(Share { input: index, windows: vec![all], bytes: bytes.max(input.size) });
            continue;
        }
        let windows = windows_within(start..start + input.size, window, stride);
        let bytes = windows.iter().map(|window| window.end - window.start).sum();
        if bytes > 0 {
            shares.push(Share { input: index, windows, bytes });
        }
        start += input.size;
    }
    shares
}

/// The parts of the windows that fall within `span`, as offsets from its start.
fn windows_within(span: Range<u64>, window: u64, stride: u64) -> Vec<Range<u64>> {
    let mut windows = Vec::new();
    for step in span.start / stride..=span.end / stride {
        let start = (step * stride).max(span.start);
        let end = (step * stride + window).min(span.end);
        if start < end {
            windows.push(start - span.start..end - span.start);
        }
    }
    windows
}
