//! Telling the kinds of workbook apart.

use std::io::Cursor;

use memchr::memmem;

use super::package::{self, Package};
use super::sheet::RowVisitor;
use super::{excel, markup_sheets, xls_size};
use crate::ingest::fault::Fault;
use crate::ingest::formats::binary::COMPOUND_FILE;
use crate::ingest::limits;
use crate::ingest::reader::Item;
use crate::ingest::text::charset;
use crate::ingest::unpack::Meter;

/// The namespace of Excel 2003's XML, as its root declares it, and the type of a flat ODS file.
const XML_WORKBOOK_SIGNS: [&str; 2] = [
    "=\"urn:schemas-microsoft-com:office:spreadsheet\"",
    "mimetype=\"application/vnd.oasis.opendocument.spreadsheet\"",
];

#[derive(Clone, Copy)]
pub enum WorkbookKind {
    Xlsx,
    Xlsb,
    Xls,
    Ods,
    /// XML, or the HTML table that many web sites give out as an `.xls` file.
    Markup,
}

/// The words in a file, a line for each row, if it is a workbook. Figures are left out.
pub fn workbook_text(bytes: &[u8], extension: &str) -> Result<Option<String>, Fault> {
    if !WorkbookKind::may_be_binary(bytes, extension) {
        return Ok(None);
    }
    let Some(kind) = WorkbookKind::of_binary(bytes)? else { return Ok(None) };
    let mut text = String::new();
    // A meter that has read nothing allows as much as one document may have.
    kind.for_each_row(bytes, &Meter::default(), &mut |mut row| {
        row.cells.retain(|cell| cell.contains(char::is_alphabetic));
        if !row.cells.is_empty() {
            text.push_str(&row.cells.join("\t"));
            text.push('\n');
        }
        Ok(())
    })?;
    Ok(Some(text))
}

impl WorkbookKind {
    /// The kind of workbook that an item is. Fails for any Office file that a password protects,
    /// since from outside those all look alike.
    pub fn of(item: &mut Item) -> Result<Option<Self>, Fault> {
        if Self::may_be_binary(item.glance(), &item.extension) {
            return Self::of_binary(item.stream.peek(limits::DOCUMENT_BYTES));
        }
        let content = item.content();
        let holds = |sign: &str| memmem::find(content, sign.as_bytes()).is_some();
        let is_workbook = content.starts_with(b"<")
            && item.options.record.is_none()
            && if item.extension == "xls" {
                ["<tr", "<TR", "Row"].into_iter().any(holds)
            } else {
                content.starts_with(b"<?xml") && XML_WORKBOOK_SIGNS.into_iter().any(holds)
            };
        Ok(if is_workbook { Some(Self::Markup) } else { None })
    }

    fn may_be_binary(head: &[u8], extension: &str) -> bool {
        head.starts_with(COMPOUND_FILE) || package::recognise(head, extension)
    }

    fn of_binary(bytes: &[u8]) -> Result<Option<Self>, Fault> {
        if bytes.starts_with(COMPOUND_FILE) {
            return Self::of_compound_file(bytes);
        }
        // A damaged package is named by the reader of documents.
        Ok(Package::open(bytes).ok().and_then(Self::of_package))
    }

    fn of_compound_file(bytes: &[u8]) -> Result<Option<Self>, Fault> {
        let Ok(file) = cfb::CompoundFile::open(Cursor::new(bytes)) else { return Ok(None) };
        if file.is_stream("/EncryptedPackage") {
            return Err(package::encrypted());
        }
        let is_xls = xls_size::STREAM_NAMES.iter().any(|name| file.is_stream(name));
        Ok(if is_xls { Some(Self::Xls) } else { None })
    }

    fn of_package(mut package: Package) -> Option<Self> {
        if package.has_part("xl/workbook.xml") {
            Some(Self::Xlsx)
        } else if package.has_part("xl/workbook.bin") {
            Some(Self::Xlsb)
        } else if package.media_type().contains("spreadsheet") {
            Some(Self::Ods)
        } else {
            None
        }
    }

    /// Visits the rows that are not blank, sheet by sheet.
    pub fn for_each_row(
        self,
        bytes: &[u8],
        meter: &Meter,
        visit: &mut RowVisitor,
    ) -> Result<(), Fault> {
        match self {
            Self::Xlsx => excel::read_xlsx(bytes, meter, visit),
            Self::Xlsb => excel::read_xlsb(bytes, meter, visit),
            Self::Xls => excel::read_xls(bytes, meter, visit),
            Self::Ods => {
                let mut package = Package::open(bytes)?;
                package.check_not_encrypted()?;
                markup_sheets::read(&package.read_part("content.xml")?, meter, visit)
            }
            Self::Markup => markup_sheets::read(&charset::decode_markup(bytes), meter, visit),
        }
    }
}
