//! Which part of the sources to show while the whole is being indexed.

use std::sync::{Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use crate::build::{Amount, Onlooker};
use crate::ingest::{Found, Input, Listing};

/// Smaller sources are indexed so soon that a preview would only flicker.
const FROM_BYTES: u64 = 48 << 20;
const FROM_FILES: usize = 30_000;
/// Compressed text is about this many times its size.
const EXPANSION: u64 = 5;
const SAMPLE_BYTES: usize = 10 << 20;
/// A slow stream is shown after this long, if it has given enough documents by then.
const PATIENCE: Duration = Duration::from_secs(1);
const ENOUGH_DOCUMENTS: usize = 200;

/// Runs `whole`, and `part` before it or beside it if the sources are large.
pub fn with_preview<T>(
    listing: &Listing,
    part: impl FnOnce(Amount) + Send,
    whole: impl FnOnce(Onlooker) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    if listing.inputs.iter().any(Input::is_stream) {
        return beside_a_stream(part, whole);
    }
    let text_bytes = |input: &Input| {
        let ending = input.path.extension().and_then(|ending| ending.to_str()).unwrap_or_default();
        input.size
            * if ["gz", "tgz", "bz2", "xz", "zst", "zip"].contains(&ending) { EXPANSION } else { 1 }
    };
    if listing.inputs.len() >= FROM_FILES
        || listing.inputs.iter().map(text_bytes).sum::<u64>() >= FROM_BYTES
    {
        part(Amount::Sample(SAMPLE_BYTES as u64));
    }
    whole(None)
}

/// A stream can't be sampled, so its first documents are copied as they go by.
fn beside_a_stream<T>(
    part: impl FnOnce(Amount) + Send,
    whole: impl FnOnce(Onlooker) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    // The usual pool's threads may all be waiting for the stream.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build()?;
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            receiver.recv().map(|first| pool.install(|| part(Amount::Given(first))))
        });
        let (started, collecting) = (Instant::now(), Mutex::new(Some((sender, Vec::new(), 0))));
        whole(Some(&|file, found: &Found| {
            let mut collecting = collecting.lock().unwrap_or_else(PoisonError::into_inner);
            let ready = collecting.take_if(|(_, first, bytes)| {
                first.push((file, found.clone()));
                *bytes += found.document.text.len() + size_of::<Found>();
                *bytes >= SAMPLE_BYTES
                    || first.len() >= ENOUGH_DOCUMENTS && started.elapsed() >= PATIENCE
            });
            if let Some((sender, first, _)) = ready {
                sender.send(first).ok();
            }
        }))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::{Document, Extent};

    fn previewed(documents: usize) -> Option<usize> {
        let document = Document { text: "x".repeat(1 << 20), ..Document::default() };
        let found = Found { document, sources: Vec::new(), extent: Extent::default() };
        let mut shown = None;
        let part = |amount| {
            shown = if let Amount::Given(first) = amount { Some(first.len()) } else { None }
        };
        let whole = |onlooker: Onlooker| {
            (0..documents).for_each(|_| onlooker.unwrap()(0, &found));
            Ok(())
        };
        beside_a_stream(part, whole).unwrap();
        shown
    }

    #[test]
    fn only_a_long_stream_is_previewed_and_only_by_its_start() {
        assert_eq!((previewed(3), previewed(30)), (None, Some(10)));
    }
}
