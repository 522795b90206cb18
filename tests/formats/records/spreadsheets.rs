//! Workbooks, whose sheets are read as tables are.

use std::io::Write;

use super::*;

const ROWS: [[&str; 3]; 2] =
    [["Chain care", "Oil it.", "2021-03-01"], ["Côte de Blé", "Steep.", "2021-03-02"]];

#[track_caller]
fn check(name: &str, bytes: impl AsRef<[u8]>) -> Export {
    let export = read(name, bytes);
    export
        .has("title", TITLES)
        .has("text", &["Oil it.", "Steep."])
        .has("date", &["2021-03-01T00:00:00Z", "2021-03-02T00:00:00Z"]);
    export
}

/// The header and the rows, each cell written by `cell`.
fn grid(row_tag: &str, cell: impl Fn(&str) -> String) -> String {
    let rows = [["Title", "Text", "Date"], ROWS[0], ROWS[1]];
    rows.map(|row| format!("<{row_tag}>{}</{row_tag}>", row.map(&cell).concat())).concat()
}

fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: &str, kind: &str, target: &str| {
        format!("<Relationship Id='{id}' Type='{KINDS}/{kind}' Target='{target}'/>")
    };
    let mut list = String::new();
    let mut links = String::new();
    let mut parts = Vec::new();
    for (name, rows) in sheets {
        list += &format!("<sheet name='{name}' r:id='{name}'/>");
        links += &link(name, "worksheet", &format!("worksheets/{name}.xml"));
        parts.push((
            format!("xl/worksheets/{name}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    let root = link("w", "officeDocument", "xl/workbook.xml");
    parts.push(("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")));
    parts.push((
        "xl/workbook.xml".into(),
        format!("<workbook xmlns:r='{KINDS}'><sheets>{list}</sheets></workbook>"),
    ));
    parts.push((
        "xl/_rels/workbook.xml.rels".into(),
        format!("<Relationships>{links}</Relationships>"),
    ));
    let styles =
        "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/></cellXfs></styleSheet>";
    parts.push(("xl/styles.xml".into(), styles.into()));
    zip(&parts.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>())
}

fn xlsx_cell(value: &str) -> String {
    match value.strip_prefix("2021-03-0") {
        Some(day) => format!("<c s='1'><v>{}</v></c>", 44_255 + day.parse::<u32>().unwrap()),
        None if value.parse::<f64>().is_ok() => format!("<c><v>{value}</v></c>"),
        None => format!("<c t='inlineStr'><is><t>{value}</t></is></c>"),
    }
}

fn ods(rows: &str) -> Vec<u8> {
    zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("content.xml", &format!("<table:table table:name='Tips'>{rows}</table:table>")),
    ])
}

fn compound_file(stream: &str, bytes: &[u8]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream(stream).unwrap().write_all(bytes).unwrap();
    file.into_inner().into_inner()
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn xls_record(kind: u16, data: &[u8]) -> Vec<u8> {
    [&kind.to_le_bytes(), &(data.len() as u16).to_le_bytes(), data].concat()
}

/// A workbook of Excel 97 with these records, whose sheets all have the same cells.
fn xls_of(globals: &[u8], sheets: usize, cells: &[u8]) -> Vec<u8> {
    let start = |kind: u8| xls_record(0x0809, &[0, 6, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let end = xls_record(0x000A, &[]);
    let head = |sheet_at: u32| {
        let sheet = xls_record(0x0085, &[&sheet_at.to_le_bytes()[..], b"\0\0\x01\0A"].concat());
        [&start(5), globals, &sheet.repeat(sheets), &end].concat()
    };
    let head = head(head(0).len() as u32);
    compound_file("/Workbook", &[&head, &start(0x10), cells, &end].concat())
}

fn xls_label(row: u16, column: u8, text: &str) -> Vec<u8> {
    let place = [column, 0, 0, 0, text.chars().count() as u8, 0, 1];
    xls_record(0x0204, &[&row.to_le_bytes()[..], &place, &utf16(text)].concat())
}

fn xls() -> Vec<u8> {
    let mut labels = Vec::new();
    for (row, cells) in (0..).zip([["Title", "Text", "Date"], ROWS[0], ROWS[1]]) {
        for (column, cell) in (0..).zip(cells) {
            labels.extend(xls_label(row, column, cell));
        }
    }
    xls_of(&[], 1, &labels)
}

/// A binary workbook of Excel 2007, with every cell as a text.
fn xlsb() -> Vec<u8> {
    let record = |kind: u8, data: &[u8]| {
        let kind = if kind < 0x80 { vec![kind] } else { vec![kind, 1] };
        [&kind[..], &[data.len() as u8], data].concat()
    };
    let text = |text: &str| [vec![text.chars().count() as u8, 0, 0, 0], utf16(text)].concat();
    let sheet = record(0x9C, &[vec![0; 8], text("a"), text("Tips")].concat());
    let workbook = [sheet, record(0x90, &[]), record(0x84, &[])].concat();
    let mut cells = [record(0x94, &[0; 16]), record(0x91, &[])].concat();
    for (row, values) in (0..).zip([["Title", "Text", "Date"], ROWS[0], ROWS[1]]) {
        cells.extend(record(0x00, &[row, 0, 0, 0]));
        for (column, value) in (0..).zip(values) {
            cells.extend(record(0x06, &[vec![column, 0, 0, 0, 0, 0, 0, 0], text(value)].concat()));
        }
    }
    cells.extend(record(0x92, &[]));
    let links = "<Relationships><Relationship Id='a' Target='worksheets/a.bin'/></Relationships>";
    zip(&[
        ("xl/workbook.bin", workbook),
        ("xl/_rels/workbook.bin.rels", links.into()),
        ("xl/worksheets/a.bin", cells),
    ])
}

#[test]
fn a_workbook_reads_the_same_in_every_format() {
    check("tips.xlsx", xlsx(&[("Sheet1", &grid("row", xlsx_cell))])).has("source", &["tips"; 2]);
    check("tips.xls", xls());
    check("tips.xlsb", xlsb());
    let rows = grid("table:table-row", |value| {
        if value.starts_with("2021") {
            format!(
                "<table:table-cell office:date-value='{value}'><text:p>03/01/21</text:p></table:table-cell>"
            )
        } else {
            let comment = "<office:annotation><text:p>Checked</text:p></office:annotation>";
            format!("<table:table-cell>{comment}<text:p>{value}</text:p></table:table-cell>")
        }
    });
    let padding = "<table:table-row table:number-rows-repeated='1048000'>\
        <table:table-cell table:number-columns-repeated='16384'/></table:table-row>";
    check("tips.ods", ods(&(rows + padding)));
    check(
        "tips.xls",
        format!("<html><table>{}</table>", grid("tr", |value| format!("<td><b>{value}</b>"))),
    );
    let rows = grid("Row", |value| format!("<Cell><Data ss:Type='String'>{value}</Data></Cell>"));
    check(
        "tips.xml",
        format!(
            "<?xml version='1.0'?><Workbook xmlns=\"urn:schemas-microsoft-com:office:spreadsheet\">\
         <Worksheet ss:Name='Tips'><Table>{rows}</Table></Worksheet></Workbook>"
        ),
    );
}

#[test]
fn a_cell_that_spans_rows_does_not_shift_those_beside_it() {
    let table = "<table><tr><th>title<th>text<tr><td rowspan=2>Chain<td>Oil it.<tr><td>Wipe it.\
        <tr><td>Bell<td>Ring it.</table>";
    read("a.xls", table).has("text", &["Oil it.", "Wipe it.", "Ring it."]);
}

#[test]
fn each_sheet_is_a_table_of_its_own() {
    let rows = [
        &["Parts in stock"][..],
        &["Description", "Mass"],
        &["", "kg"],
        &["A brass bell", "0.1"],
        &["A steel pump", "0.2"],
        &["Total", "0.30000000000000004"],
    ];
    let cover = ["Exported on", "2021-03-09"]
        .map(|cell| format!("<row>{}</row>", xlsx_cell(cell)))
        .concat();
    let parts = rows.map(|row| {
        format!("<row>{}</row>", row.iter().map(|cell| xlsx_cell(cell)).collect::<String>())
    });
    read(
        "club.xlsx",
        xlsx(&[
            ("Tips", &grid("row", xlsx_cell)),
            ("Empty", ""),
            ("About", &cover),
            ("Parts", &parts.concat()),
        ]),
    )
    .has("text", &["Oil it.", "Steep.", "A brass bell", "A steel pump"])
    .has("source", &["Tips", "Tips", "Parts", "Parts"])
    .says("a row of totals");
}

#[test]
fn a_bad_workbook_is_named_and_the_rest_goes_on() {
    let whole = xlsx(&[("Tips", &grid("row", xlsx_cell))]);
    let cell = "<table:table-cell><text:p>x</text:p></table:table-cell>";
    let long = "<table:table-row table:number-rows-repeated='4000000000'/><table:table-row>";
    let wide = "<table:table-row><table:table-cell table:number-columns-repeated='4000000000'/>";
    Folder::new()
        .with("note.txt", "Check the brakes.")
        .with("cut.xlsx", &whole[..whole.len() / 2])
        .with("long.ods", ods(&format!("{long}{cell}")))
        .with("wide.ods", ods(&format!("{wide}{cell}")))
        .with("secret.xlsx", compound_file("/EncryptedPackage", b"noise"))
        .read()
        .has("text", &["Check the brakes."])
        .says("cut.xlsx")
        .says("long.ods: a sheet past the limit")
        .says("wide.ods: a sheet past the limit")
        .says("encrypted with a password");
}

#[test]
fn a_small_sheet_cannot_repeat_a_row_into_millions_of_documents() {
    let repeated = |count: u32| {
        ods(&format!(
            "<table:table-row table:number-rows-repeated='{count}'>\
             <table:table-cell office:value='1'/></table:table-row>"
        ))
    };
    assert_eq!(read("a.ods", repeated(3)).documents.len(), 3);
    read("a.ods", repeated(9_000_000)).is_refused().says("times its size");
}

#[test]
fn a_small_xls_file_cannot_fill_the_memory() {
    // A text with a style, and then one of 60,000 letters that runs on into a second record.
    let styled = b"\x04\0\x08\x01\0Bell\0\0\0\0";
    let first = [&[0; 8][..], styled, &60_000_u16.to_le_bytes(), &[0], &[b'a'; 30_000]].concat();
    let second = [&[0][..], &[b'b'; 30_000]].concat();
    let texts = [xls_record(0x00FC, &first), xls_record(0x003C, &second)].concat();
    let cell = |text: u8| xls_record(0x00FD, &[0, 0, 0, 0, 0, 0, text, 0, 0, 0]);
    read("a.xls", xls_of(&texts, 1, &cell(0).repeat(10_000))).has("fields/1", &["Bell"]);

    let corners = [xls_label(0, 0, "a"), xls_label(u16::MAX, u8::MAX, "z")].concat();
    let formulas = [xls_record(0x0006, &[0; 27]).repeat(10_000), xls_record(0x04BC, &[0; 60_000])];
    for bytes in [
        xls_of(&texts, 1, &cell(1).repeat(10_000)),
        xls_of(&texts, 100, &cell(1).repeat(100)),
        xls_of(&[], 1, &formulas.concat()),
        xls_of(&[], 1, &corners),
    ] {
        read("a.xls", bytes).is_refused().says("needs more than the limit");
    }
}

#[test]
fn an_xls_file_with_the_oldest_encryption_is_named() {
    let password = xls_record(0x002F, &[0, 0, 1, 2, 3, 4]);
    read("a.xls", xls_of(&password, 1, &xls_label(0, 0, "noise"))).is_refused().says("encrypted");
}

#[test]
fn the_words_of_an_attached_workbook_are_part_of_its_message() {
    for (name, bytes) in [("a.xlsx", xlsx(&[("Tips", &grid("row", xlsx_cell))])), ("a.xls", xls())]
    {
        read("a.eml", with_file("See this.", "application/octet-stream", name, bytes)).has(
            "text",
            &["See this.\n\nTitle\tText\tDate\nChain care\tOil it.\nCôte de Blé\tSteep."],
        );
    }
}

#[test]
fn a_message_in_a_cell_of_a_workbook_is_exported_as_it_was_written() {
    let mail = "From: kit@w.example\nSubject: Lost pump\nX-Folder: Sent\n\nIt fell off.";
    let rows = ["Message", mail].map(|cell| format!("<row>{}</row>", xlsx_cell(cell))).concat();
    let folder = Folder::new().with("mail.xlsx", xlsx(&[("Mail", &rows)]));
    folder.read().has("title", &["Lost pump"]);
    let mailbox = folder.export_command(&folder.path(), "mbox").output().unwrap().stdout;
    assert!(String::from_utf8(mailbox).unwrap().contains(mail));
}
