//! Spreadsheets. Each sheet is a table of its own, and each row a document.

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::header::is_number_or_date;
use super::shape::{self, MAX_STUDIED_ROWS, TableShape};
use super::totals::{self, Totals};
use crate::ingest::fault::Fault;
use crate::ingest::formats::fields::{self, Context, RecordFields, Schema};
use crate::ingest::formats::office::{SheetRow, WorkbookKind};
use crate::ingest::names;
use crate::ingest::options::Options;
use crate::ingest::reader::{Item, Original, OriginalRequest, Output, Reader, Recognition};

/// Rows are turned into documents this many at a time, on all threads. The first batch of a sheet
/// also chooses its fields.
const BATCH_ROWS: usize = 1000;

/// A row's number is its own, plus this much for each sheet before it. No sheet has more rows, and
/// the number of a bad row can still be read by eye.
const ROWS_PER_SHEET: u64 = 1_000_000_000;

/// A longer sheet of figures is a table of numbers, whose rows are documents without text.
const MAX_COVER_ROWS: usize = 3;

pub struct Spreadsheet(WorkbookKind);

impl Reader for Spreadsheet {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        Ok(WorkbookKind::of(item)?.map(Self).into())
    }

    fn read(&self, mut item: Item, output: &dyn Output) -> Result<(), Fault> {
        let mut reading = SheetRun {
            options: item.options,
            output,
            file_source: names::title(item.name).unwrap_or(output.folder()),
            batch: Vec::new(),
            table: None,
            has_records: false,
        };
        let visited =
            self.0.for_each_row(&item.stream.whole()?, item.meter, &mut |row| reading.add(row));
        // What came before any damage is still read.
        reading.finish_batch()?;
        visited?;
        if reading.has_records { Ok(()) } else { Err(Fault::NoRecords) }
    }

    fn original(&self, mut item: Item, request: &mut dyn OriginalRequest) -> Result<(), Fault> {
        let wanted = request.numbers();
        self.0.for_each_row(&item.stream.whole()?, item.meter, &mut |row| {
            if wanted.binary_search(&number_of(&row)).is_err() {
                return Ok(());
            }
            let line = row.cells.join("\t");
            let hash = xxh3_64(line.as_bytes());
            let message = row.cells.iter().find(|cell| fields::is_message(cell));
            let bytes =
                message.map_or(line, |message| message.trim_start().to_owned()).into_bytes();
            request.give(number_of(&row), Ok(Original { bytes, hash }))
        })
    }
}

fn number_of(row: &SheetRow) -> u64 {
    row.sheet.index as u64 * ROWS_PER_SHEET + row.number
}

struct SheetRun<'a> {
    options: &'a Options,
    output: &'a dyn Output,
    file_source: &'a str,
    /// Rows of one sheet.
    batch: Vec<SheetRow>,
    table: Option<SheetTable>,
    has_records: bool,
}

/// A sheet whose first rows have been studied.
struct SheetTable {
    sheet_index: usize,
    shape: TableShape,
    schema: Schema,
    totals: Totals,
}

impl SheetRun<'_> {
    fn add(&mut self, row: SheetRow) -> Result<(), Fault> {
        let is_new_sheet =
            self.batch.last().is_some_and(|last| last.sheet.index != row.sheet.index);
        if is_new_sheet || self.batch.len() >= BATCH_ROWS {
            self.finish_batch()?;
        }
        self.batch.push(row);
        Ok(())
    }

    fn finish_batch(&mut self) -> Result<(), Fault> {
        let mut rows = std::mem::take(&mut self.batch);
        let Some(sheet) = rows.first().map(|row| row.sheet.clone()) else { return Ok(()) };
        let mut table = match self.table.take() {
            Some(table) if table.sheet_index == sheet.index => table,
            Some(_) | None if !sheet.is_only && is_cover(&rows) => {
                self.output.note(format!("the sheet {:?} was passed over as a cover", sheet.name));
                return Ok(());
            }
            Some(_) | None => self.study(sheet.index, &mut rows),
        };
        rows.retain(|row| table.shape.header.as_ref() != Some(&row.cells));
        self.has_records |= !rows.is_empty();
        let are_totals: Vec<bool> =
            rows.iter().map(|row| table.totals.is_total(&row.cells)).collect();
        let source = if sheet.is_only { self.file_source } else { &sheet.name };
        let context = Context { folder: self.output.folder().to_owned(), ..Context::default() };
        rows.into_par_iter().zip(are_totals).try_for_each(|(row, is_total)| {
            let number = number_of(&row);
            if is_total {
                return self.output.numbered(number, 0, Err(totals::fault()));
            }
            let hash = xxh3_64(row.cells.join("\t").as_bytes());
            let mut parsed = table.schema.to_document(named(row.cells, &table.shape), &context);
            if let Ok(parsed) = &mut parsed
                && parsed.sources.is_empty()
            {
                parsed.sources.push(source.to_owned());
            }
            self.output.numbered(number, hash, parsed)
        })?;
        self.table = Some(table);
        Ok(())
    }

    /// Chooses the header and the fields of a sheet, and takes the rows above its data out of `rows`.
    fn study(&self, sheet_index: usize, rows: &mut Vec<SheetRow>) -> SheetTable {
        let mut top: Vec<Vec<String>> =
            rows.iter().take(MAX_STUDIED_ROWS).map(|row| row.cells.clone()).collect();
        let width = top.iter().map(Vec::len).max().unwrap_or(0);
        for cells in &mut top {
            cells.resize(width, String::new());
        }
        let header_index = shape::choose_header(&top, width, self.options);
        let follows_blank = |index: usize| rows[index].number > rows[index - 1].number + 1;
        let mut shape = TableShape::new(&top, width, header_index, follows_blank);
        shape.header = header_index.map(|index| rows[index].cells.clone());
        rows.drain(..shape.rows_above);

        let mut sample: Vec<_> = rows.iter().map(|row| named(row.cells.clone(), &shape)).collect();
        // Columns that are blank throughout still show whose export this is.
        sample.push(named(vec![String::new(); shape.column_names.len()], &shape));
        let (schema, report) = Schema::infer(&mut sample, None, self.options);
        for note in report.into_notes().into_iter().chain(shape.notes.iter().cloned()) {
            self.output.note(note);
        }
        SheetTable { sheet_index, shape, schema, totals: Totals::default() }
    }
}

/// Whether a sheet is only a caption and a few dates or figures, such as when it was exported.
fn is_cover(rows: &[SheetRow]) -> bool {
    let is_figure = |row: &SheetRow| matches!(&row.cells[..], [cell] if is_number_or_date(cell));
    (2..=MAX_COVER_ROWS).contains(&rows.len()) && rows[1..].iter().all(is_figure)
}

/// A row's cells with their names. A cell beyond the named columns goes by its number.
fn named(cells: Vec<String>, shape: &TableShape) -> RecordFields {
    let numbers = (shape.column_names.len() + 1..).map(|number| number.to_string());
    shape.column_names.iter().cloned().chain(numbers).zip(cells).collect()
}
