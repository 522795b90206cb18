//! Which part of the sources to show while the whole is being indexed.

use std::sync::{Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use crate::build::{Amount, Observer};
use crate::ingest::{Found, Input, Listing};

/// Sources below both limits are indexed so soon that a preview would only flicker.
const MIN_BYTES: u64 = 48 << 20;
const MIN_FILES: usize = 30_000;
/// Text is taken to be this many times the size of its compressed file.
const COMPRESSION_RATIO: u64 = 5;
const COMPRESSED_EXTENSIONS: [&str; 6] = ["gz", "tgz", "bz2", "xz", "zst", "zip"];
/// The size of a preview. It is a small part of `MIN_BYTES`, as the whole waits for it.
const SAMPLE_BYTES: usize = 10 << 20;
/// A slow stream is shown after this long, once it has given enough documents to fill the panes.
const STREAM_WAIT: Duration = Duration::from_secs(1);
const MIN_STREAM_DOCUMENTS: usize = 200;

/// Runs `build_whole`. If the sources are large, `build_preview` runs before it or beside it.
pub fn build_with_preview<T>(
    listing: &Listing,
    build_preview: impl FnOnce(Amount) + Send,
    build_whole: impl FnOnce(Observer) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    if listing.inputs.iter().any(Input::is_stream) {
        return build_from_stream(build_preview, build_whole);
    }
    let bytes: u64 = listing.inputs.iter().map(estimated_text_bytes).sum();
    if listing.inputs.len() >= MIN_FILES || bytes >= MIN_BYTES {
        build_preview(Amount::Sample(SAMPLE_BYTES as u64));
    }
    build_whole(None)
}

fn estimated_text_bytes(input: &Input) -> u64 {
    let extension = input.path.extension().unwrap_or_default();
    if COMPRESSED_EXTENSIONS.iter().any(|compressed| extension == *compressed) {
        input.size * COMPRESSION_RATIO
    } else {
        input.size
    }
}

/// The first documents of a stream, on their way to the thread that builds the preview.
struct StreamStart {
    /// Each with the number of its file.
    documents: Vec<(usize, Found)>,
    bytes: usize,
    started: Instant,
    sender: mpsc::Sender<Vec<(usize, Found)>>,
}

impl StreamStart {
    fn add(&mut self, file: usize, found: &Found) {
        self.documents.push((file, found.clone()));
        self.bytes += found.document.text.len() + size_of::<Found>();
    }

    fn is_enough(&self) -> bool {
        let has_waited = self.started.elapsed() >= STREAM_WAIT;
        self.bytes >= SAMPLE_BYTES || (has_waited && self.documents.len() >= MIN_STREAM_DOCUMENTS)
    }
}

/// A stream can't be sampled, so its first documents are copied as they go by.
fn build_from_stream<T>(
    build_preview: impl FnOnce(Amount) + Send,
    build_whole: impl FnOnce(Observer) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    // The usual pool's threads may all be waiting for the stream.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build()?;
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            // If the stream ends early, the sender is dropped and there is no preview.
            if let Ok(documents) = receiver.recv() {
                pool.install(|| build_preview(Amount::Given(documents)));
            }
        });
        let start =
            StreamStart { documents: Vec::new(), bytes: 0, started: Instant::now(), sender };
        let unsent = Mutex::new(Some(start));
        build_whole(Some(&|file, found: &Found| {
            let mut unsent = unsent.lock().unwrap_or_else(PoisonError::into_inner);
            let Some(mut start) = unsent.take() else { return };
            start.add(file, found);
            if start.is_enough() {
                start.sender.send(start.documents).ok();
            } else {
                *unsent = Some(start);
            }
        }))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::{Document, Locator};

    /// How many documents of a stream are previewed, if each has a megabyte.
    fn previewed(documents: usize) -> Option<usize> {
        let document = Document { text: "x".repeat(1 << 20), ..Document::default() };
        let found = Found { document, sources: Vec::new(), locator: Locator::default() };
        let mut shown = None;
        let build_preview = |amount| {
            if let Amount::Given(first) = amount {
                shown = Some(first.len());
            }
        };
        let build_whole = |observer: Observer| {
            for _ in 0..documents {
                observer.unwrap()(0, &found);
            }
            Ok(())
        };
        build_from_stream(build_preview, build_whole).unwrap();
        shown
    }

    #[test]
    fn only_a_long_stream_is_previewed_and_only_by_its_start() {
        assert_eq!(previewed(3), None);
        assert_eq!(previewed(30), Some(10));
    }
}
