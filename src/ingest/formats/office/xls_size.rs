//! Measuring an XLS workbook ([MS-XLS]) before calamine loads it.
//!
//! calamine keeps every sheet in memory, and gives each cell its own copy of the text or formula that
//! it shares with others. A small file could thus fill any memory.

use std::io::{Cursor, Read};

use super::package;
use crate::ingest::fault::Fault;
use crate::ingest::formats::binary::{damaged, little_endian, u16_at, u32_at};

/// The stream that holds the workbook, since Excel 97 and before it.
pub const STREAM_NAMES: [&str; 2] = ["/Workbook", "/Book"];

/// The types of records.
const FORMULA: u16 = 0x0006;
const END: u16 = 0x000A;
const PASSWORD: u16 = 0x002F;
const CONTINUATION: u16 = 0x003C;
const SHEET: u16 = 0x0085;
const SHARED_TEXTS: u16 = 0x00FC;
const SHARED_TEXT_CELL: u16 = 0x00FD;
const ARRAY_FORMULA: u16 = 0x0221;
const SHARED_FORMULA: u16 = 0x04BC;
const START: u16 = 0x0809;

const RECORD_HEADER_BYTES: usize = 4;

/// The flags of a shared text.
const IS_UTF16: usize = 1;
const HAS_PHONETICS: usize = 4;
const HAS_STYLES: usize = 8;

/// About how many bytes the texts and formulas of all the cells take. Counting stops past `limit`.
pub fn measure(file: &[u8], limit: u64) -> Result<u64, Fault> {
    let mut file = cfb::CompoundFile::open(Cursor::new(file))?;
    let name = STREAM_NAMES.into_iter().find(|name| file.is_stream(name)).ok_or_else(damaged)?;
    let mut stream = Vec::new();
    file.open_stream(name)?.read_to_end(&mut stream)?;

    let mut sheet_starts = Vec::new();
    let mut text_sizes = Vec::new();
    let mut records = Records { rest: &stream };
    while let Some((kind, data)) = records.next() {
        match kind {
            // calamine overlooks the oldest kind of encryption, and would read it as noise.
            PASSWORD => return Err(package::encrypted()),
            SHEET => sheet_starts.push(u32_at(data, 0)? as usize),
            SHARED_TEXTS => text_sizes = SharedTexts { data, records }.sizes()?,
            END => break,
            _ => {}
        }
    }
    let mut size = 0;
    // Any number of sheets may start at the same place.
    for start in sheet_starts {
        size += sheet_size(stream.get(start..).ok_or_else(damaged)?, &text_sizes)?;
        if size > limit {
            break;
        }
    }
    Ok(size)
}

fn sheet_size(sheet: &[u8], text_sizes: &[usize]) -> Result<u64, Fault> {
    let mut size = 0;
    let mut formulas = 0;
    let mut longest_shared_formula = 0;
    // A chart has a start and an end of its own, within those of its sheet.
    let mut depth = 0;
    for (kind, data) in (Records { rest: sheet }) {
        size += RECORD_HEADER_BYTES + data.len();
        match kind {
            SHARED_TEXT_CELL => size += text_sizes.get(u32_at(data, 6)? as usize).unwrap_or(&0),
            FORMULA => formulas += 1,
            SHARED_FORMULA | ARRAY_FORMULA => {
                longest_shared_formula = longest_shared_formula.max(data.len());
            }
            START => depth += 1,
            END if depth <= 1 => break,
            END => depth -= 1,
            _ => {}
        }
    }
    Ok((size + formulas * longest_shared_formula) as u64)
}

/// Gives the type and the data of each record.
#[derive(Clone, Copy)]
struct Records<'a> {
    rest: &'a [u8],
}

impl<'a> Iterator for Records<'a> {
    type Item = (u16, &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        let (header, rest) = self.rest.split_at_checked(RECORD_HEADER_BYTES)?;
        let (data, rest) = rest.split_at_checked(u16_at(header, 2).ok()?.into())?;
        self.rest = rest;
        Some((u16_at(header, 0).ok()?, data))
    }
}

/// The table of texts, which runs on through the continuations of its record.
struct SharedTexts<'a> {
    data: &'a [u8],
    records: Records<'a>,
}

impl SharedTexts<'_> {
    fn sizes(mut self) -> Result<Vec<usize>, Fault> {
        // It opens with two counts, which programs get wrong.
        self.skip(8)?;
        let mut sizes = Vec::new();
        while !self.data.is_empty() || self.go_on().is_ok() {
            sizes.push(if self.data.is_empty() { 0 } else { self.text_size()? });
        }
        Ok(sizes)
    }

    fn text_size(&mut self) -> Result<usize, Fault> {
        let mut characters = self.number(2)?;
        let mut flags = self.number(1)?;
        let style_bytes = if flags & HAS_STYLES == 0 { 0 } else { 4 * self.number(2)? };
        let phonetic_bytes = if flags & HAS_PHONETICS == 0 { 0 } else { self.number(4)? };
        let mut size = 0;
        loop {
            let width = if flags & IS_UTF16 == 0 { 1 } else { 2 };
            let in_this_record = characters.min(self.data.len() / width);
            self.skip(in_this_record * width)?;
            size += in_this_record * width;
            characters -= in_this_record;
            if characters == 0 {
                break;
            }
            // Each piece of a text says anew how wide its characters are.
            self.go_on()?;
            flags = self.number(1)?;
        }
        self.skip(style_bytes + phonetic_bytes)?;
        Ok(size)
    }

    fn number(&mut self, width: usize) -> Result<usize, Fault> {
        Ok(little_endian(self.data.split_off(..width).ok_or_else(damaged)?) as usize)
    }

    fn skip(&mut self, mut count: usize) -> Result<(), Fault> {
        while count > self.data.len() {
            count -= self.data.len();
            self.go_on()?;
        }
        self.data = &self.data[count..];
        Ok(())
    }

    fn go_on(&mut self) -> Result<(), Fault> {
        let Some((CONTINUATION, data)) = self.records.next() else { return Err(damaged()) };
        self.data = data;
        Ok(())
    }
}
