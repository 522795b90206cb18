//! Which part of a file of many documents to read: all of it, what was added to it, or a sample.

use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use super::batches::{self, BATCH_BYTES, StreamCursor};
use super::input_run::Portion;
use super::item_run::ItemRun;
use super::parallel;
use crate::ingest::fault::Fault;
use crate::ingest::input::Checkpoint;
use crate::ingest::reader::{Item, OnDisk, Splitter};
use crate::ingest::stream::{GLANCE, Stream};

/// The longest run of adjacent documents in a sample: enough for a few whole threads of mail.
pub const WINDOW_BYTES: u64 = 64 << 10;

/// Reads the wanted pieces of an item whose first piece lies at or after `start`.
pub fn read(
    item_run: &ItemRun,
    item: Item,
    splitter: &dyn Splitter,
    start: u64,
) -> Result<(), Fault> {
    let mut cursor = StreamCursor::new(item.stream, 0);
    // Only a file that lies on disk as it is can be sampled by windows, or resumed.
    let OnDisk::File(path) = item.on_disk else {
        cursor.skip(start);
        read_to_end(item_run, splitter, cursor)?;
        return Ok(());
    };
    let input_run = item_run.input_run;
    let settled_after = splitter.settled_after();
    match &input_run.portion {
        Portion::Sample { windows, .. } if can_start_anywhere(splitter, &mut cursor) => {
            parallel::for_each(windows.len(), |index| {
                item_run.attempt(|| read_window(item_run, splitter, path, &windows[index], start));
            });
            return Ok(());
        }
        &Portion::All { resume: Some(resume) }
            if settled_after.is_some() && resume.offset > start =>
        {
            if skip_unchanged(splitter, &mut cursor, resume) {
                input_run.update_outcome(|outcome| outcome.resumed_at = Some(resume.offset));
            } else {
                cursor = StreamCursor::new(input_run.open()?.stream, 0);
                cursor.skip(start);
            }
        }
        Portion::All { .. } | Portion::Sample { .. } => cursor.skip(start),
    }
    let last_piece = read_to_end(item_run, splitter, cursor)?;
    if settled_after.is_some_and(|settled| last_piece.offset >= settled) {
        input_run.update_outcome(|outcome| outcome.checkpoint = Some(last_piece));
    }
    Ok(())
}

/// Returns the start of the last piece.
fn read_to_end(
    item_run: &ItemRun,
    splitter: &dyn Splitter,
    cursor: StreamCursor,
) -> Result<Checkpoint, Fault> {
    batches::read(item_run, splitter, cursor, u64::MAX)?.ok_or(Fault::NoRecords)
}

/// Whether the format can find a piece from the middle of this file.
fn can_start_anywhere(splitter: &dyn Splitter, cursor: &mut StreamCursor) -> bool {
    splitter.find_start(cursor.stream.peek(BATCH_BYTES)).is_some()
}

/// Moves the cursor from the start of the file to a checkpoint. Returns whether the bytes before
/// that are as they were, and a piece still starts there.
fn skip_unchanged(splitter: &dyn Splitter, cursor: &mut StreamCursor, resume: Checkpoint) -> bool {
    cursor.skip(resume.offset);
    // A piece is known by the line ending before it.
    let from_line_end = [b"\n", cursor.stream.peek(GLANCE)].concat();
    cursor.checkpoint() == resume && splitter.find_start(&from_line_end) == Some(1)
}

/// Reads the pieces that start in a window of a file whose first piece is at `first`.
fn read_window(
    item_run: &ItemRun,
    splitter: &dyn Splitter,
    path: &Path,
    window: &Range<u64>,
    first: u64,
) -> Result<(), Fault> {
    // One byte early, since a piece is known by the line ending before it.
    let offset = window.start.saturating_sub(1).max(first);
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(offset))?;
    let mut cursor = StreamCursor::new(Stream::new(file, WINDOW_BYTES), offset);
    if offset > first {
        match splitter.find_start(cursor.stream.peek(WINDOW_BYTES as usize)) {
            Some(start) => cursor.skip(start as u64),
            None => return Ok(()),
        }
    }
    if cursor.offset() < window.end {
        batches::read(item_run, splitter, cursor, window.end)?;
    }
    Ok(())
}
