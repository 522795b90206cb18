//! Excel's workbooks, read by calamine.

use std::io::{self, Cursor};

use anyhow::Context;
use calamine::{
    Cell, Data, DataRef, ExcelDateTime, Reader, SheetType, Xls, XlsError, XlsOptions, Xlsb, Xlsx,
};

use super::sheet::{RowBuilder, RowVisitor, Sheet};
use super::xls_size;
use crate::ingest::fault::Fault;
use crate::ingest::limits;
use crate::ingest::unpack::Meter;

const DAMAGED: &str = "a damaged spreadsheet";

pub fn read_xlsx(bytes: &[u8], meter: &Meter, visit: &mut RowVisitor) -> Result<(), Fault> {
    check_growth(bytes, meter)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).context(DAMAGED)?;
    for sheet in worksheets(workbook.sheets_metadata()) {
        let mut cells = workbook.worksheet_cells_reader(&sheet.name).context(DAMAGED)?;
        add_cells(RowBuilder::new(sheet, meter, visit), || cells.next_cell().context(DAMAGED))?;
    }
    Ok(())
}

pub fn read_xlsb(bytes: &[u8], meter: &Meter, visit: &mut RowVisitor) -> Result<(), Fault> {
    check_growth(bytes, meter)?;
    let mut workbook = Xlsb::new(Cursor::new(bytes)).context(DAMAGED)?;
    for sheet in worksheets(workbook.sheets_metadata()) {
        let mut cells = workbook.worksheet_cells_reader(&sheet.name).context(DAMAGED)?;
        add_cells(RowBuilder::new(sheet, meter, visit), || cells.next_cell().context(DAMAGED))?;
    }
    Ok(())
}

pub fn read_xls(bytes: &[u8], meter: &Meter, visit: &mut RowVisitor) -> Result<(), Fault> {
    let mut workbook = open_xls(bytes, meter.remaining().min(limits::XLS_BYTES))?;
    for sheet in worksheets(workbook.sheets_metadata()) {
        let range = workbook.worksheet_range(&sheet.name).context(DAMAGED)?;
        let (first_row, first_column) = range.start().unwrap_or_default();
        let mut rows = RowBuilder::new(sheet, meter, visit);
        for (row, column, value) in range.used_cells() {
            let row = u64::from(first_row) + row as u64;
            rows.add(row, first_column as usize + column, to_text(value.clone()))?;
        }
        rows.finish()?;
    }
    Ok(())
}

/// Loads a workbook, unless its texts or its grids would take more than `limit` bytes.
fn open_xls(bytes: &[u8], limit: u64) -> Result<Xls<Cursor<&[u8]>>, Fault> {
    let too_large = || {
        let megabytes = limit >> 20;
        Fault::OverLimit(format!("needs more than the limit of {megabytes} MB; save it as XLSX"))
    };
    if xls_size::measure(bytes, limit)? > limit {
        return Err(too_large());
    }
    let mut options = XlsOptions::default();
    // A sheet is kept as a grid, with its empty cells.
    options.max_cells = limit as usize / size_of::<Data>();
    match Xls::new_with_options(Cursor::new(bytes), options) {
        Err(XlsError::CellLimitExceeded { .. }) => Err(too_large()),
        opened => Ok(opened.context(DAMAGED)?),
    }
}

/// calamine unpacks the parts out of our sight, so they are measured first.
fn check_growth(bytes: &[u8], meter: &Meter) -> Result<(), Fault> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).context(DAMAGED)?;
    for index in 0..archive.len() {
        let part = archive.by_index(index).context(DAMAGED)?;
        io::copy(&mut meter.limit(part), &mut io::sink())?;
    }
    Ok(())
}

/// The sheets that have cells, unlike those that are a chart.
fn worksheets(all: &[calamine::Sheet]) -> Vec<Sheet> {
    let with_cells: Vec<_> = all.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).collect();
    let is_only = with_cells.len() == 1;
    let numbered = with_cells.into_iter().enumerate();
    numbered.map(|(index, sheet)| Sheet { index, name: sheet.name.clone(), is_only }).collect()
}

fn add_cells<'a>(
    mut rows: RowBuilder,
    mut next_cell: impl FnMut() -> anyhow::Result<Option<Cell<DataRef<'a>>>>,
) -> Result<(), Fault> {
    while let Some(cell) = next_cell()? {
        let (row, column) = cell.get_position();
        rows.add(row.into(), column as usize, to_text(cell.get_value().clone().into()))?;
    }
    rows.finish()
}

fn to_text(value: Data) -> String {
    match value {
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => text,
        Data::Int(number) => number.to_string(),
        // Excel shows fifteen digits, and so 0.3 for 0.1 + 0.2.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(number).to_string(),
        Data::Bool(is_true) => is_true.to_string(),
        Data::DateTime(moment) => moment_to_text(&moment),
        Data::Error(_) | Data::Empty => String::new(),
    }
}

fn moment_to_text(moment: &ExcelDateTime) -> String {
    const SECONDS_PER_DAY: f64 = 86_400.0;
    if moment.is_duration() || moment.as_f64() < 1.0 {
        let seconds = (moment.as_f64() * SECONDS_PER_DAY).round() as i64;
        return format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
