//! The rows of a workbook, in whichever format it is.

use std::sync::Arc;

use crate::ingest::fault::Fault;
use crate::ingest::limits;
use crate::ingest::unpack::Meter;

/// What an empty cell costs in memory, which counts towards the limit on a file's growth.
const CELL_BYTES: usize = size_of::<String>();

pub struct Sheet {
    pub index: usize,
    pub name: String,
    /// Whether the workbook has no other, so that its name says nothing.
    pub is_only: bool,
}

/// A row that is not blank.
pub struct SheetRow {
    pub sheet: Arc<Sheet>,
    /// As the program shows it, from 1.
    pub number: u64,
    /// Up to the last that is not blank.
    pub cells: Vec<String>,
}

/// Takes rows one by one. Its error must end the visit.
pub type RowVisitor<'a> = dyn FnMut(SheetRow) -> Result<(), Fault> + 'a;

/// Gathers cells, which come in reading order, into rows.
pub struct RowBuilder<'a, 'b> {
    row: SheetRow,
    meter: &'a Meter,
    visit: &'a mut RowVisitor<'b>,
}

impl<'a, 'b> RowBuilder<'a, 'b> {
    pub fn new(sheet: Sheet, meter: &'a Meter, visit: &'a mut RowVisitor<'b>) -> Self {
        Self {
            row: SheetRow { sheet: Arc::new(sheet), number: 0, cells: Vec::new() },
            meter,
            visit,
        }
    }

    /// Rows and columns count from 0.
    pub fn add(&mut self, row: u64, column: usize, text: String) -> Result<(), Fault> {
        if text.trim().is_empty() {
            return Ok(());
        }
        if row >= limits::SHEET_ROWS || column >= limits::SHEET_COLUMNS {
            let (rows, columns) = (limits::SHEET_ROWS, limits::SHEET_COLUMNS);
            let reason = format!("a sheet past the limit of {rows} rows or {columns} columns");
            return Err(Fault::OverLimit(reason));
        }
        if row + 1 < self.row.number {
            return Err(Fault::damaged("its rows are out of order"));
        }
        if row + 1 > self.row.number {
            self.finish()?;
            self.row.number = row + 1;
        }
        // A few bytes can repeat a long text, or reach a far column, any number of times.
        let new_cells = (column + 1).saturating_sub(self.row.cells.len());
        self.meter.count((new_cells * CELL_BYTES + text.len()) as u64)?;
        self.row.cells.resize(self.row.cells.len() + new_cells, String::new());
        self.row.cells[column] = text;
        Ok(())
    }

    /// Hands over the row that is being gathered.
    pub fn finish(&mut self) -> Result<(), Fault> {
        if self.row.cells.is_empty() {
            return Ok(());
        }
        let cells = std::mem::take(&mut self.row.cells);
        (self.visit)(SheetRow { sheet: self.row.sheet.clone(), number: self.row.number, cells })
    }
}
