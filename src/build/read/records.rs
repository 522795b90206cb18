//! What the index is to remember of each file and of how its reading went.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use crate::build::plan::Survey;
use crate::document::Skipped;
use crate::index::{FileId, FileRecord, Remarks, ResumePoint};
use crate::ingest::{Input, Outcome};

/// By file: its record. In an append, a file that has no outcome keeps the record that it had.
pub fn file_records(
    survey: &Survey,
    is_append: bool,
    outcomes: Vec<(FileId, Outcome)>,
) -> Vec<FileRecord> {
    let record_before_reading = |file: FileId| match survey.record(file) {
        Some(record) if is_append => record.clone(),
        _ => blank_record(survey.input(file)),
    };
    let files = (0..survey.listing.inputs.len()).into_par_iter().map(FileId::new);
    let mut records: Vec<FileRecord> = files.map(record_before_reading).collect();
    for (file, outcome) in outcomes {
        let record = &mut records[file.index()];
        let earlier_remarks = std::mem::take(&mut record.remarks);
        *record = record_after_reading(survey.input(file), earlier_remarks, outcome);
    }
    records
}

fn blank_record(input: &Input) -> FileRecord {
    FileRecord {
        path: input.path.clone().into(),
        source: input.source.clone(),
        size: input.size,
        stamp: input.stamp,
        resume: None,
        remarks: Remarks::default(),
        is_worth_retrying: false,
    }
}

fn record_after_reading(input: &Input, earlier_remarks: Remarks, outcome: Outcome) -> FileRecord {
    // A resumed reading says nothing of the start of the file.
    let was_resumed = outcome.resumed_at.is_some();
    let mut remarks = if was_resumed { earlier_remarks } else { Remarks::default() };
    remarks.skipped.extend(outcome.skipped);
    remarks.skipped.sort();
    remarks.skipped.dedup();
    remarks.notes.extend(outcome.notes);
    remarks.notes.dedup();
    let resume =
        outcome.checkpoint.map(|point| ResumePoint { offset: point.offset, hash: point.hash });
    FileRecord {
        resume,
        remarks,
        is_worth_retrying: outcome.is_worth_retrying,
        ..blank_record(input)
    }
}

/// The remarks on all files, with a note that several files share said once. `unopened` is what
/// the listing passed over.
pub fn all_remarks(files: &[FileRecord], unopened: &[Skipped]) -> Remarks {
    let mut skipped = unopened.to_vec();
    let mut paths_by_note = BTreeMap::<&str, Vec<&Path>>::new();
    for file in files {
        skipped.extend_from_slice(&file.remarks.skipped);
        for note in &file.remarks.notes {
            paths_by_note.entry(note).or_default().push(Path::new(&file.path));
        }
    }
    skipped.sort();

    let mut notes = Vec::new();
    for (note, paths) in paths_by_note {
        let name = paths[0].file_name().unwrap_or_default().to_string_lossy();
        notes.push(match paths.len() - 1 {
            0 => format!("{name}: {note}"),
            others => format!("{name} and {others} more: {note}"),
        });
    }
    Remarks { skipped, notes }
}
