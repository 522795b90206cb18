//! Office files and books read as their programs show them.

use super::*;

fn links(all: &[(&str, &str, &str)]) -> String {
    let link = |(id, kind, target): &(&str, &str, &str)| {
        format!("<Relationship Id='{id}' Type='http://w.example/{kind}' Target='{target}'/>")
    };
    format!("<Relationships>{}</Relationships>", all.iter().map(link).collect::<String>())
}

#[test]
fn a_word_file_reads_with_its_changes_accepted_and_its_notes_at_the_end() {
    let body = "<w:p><w:r><w:t>Oil</w:t></w:r><w:del><w:r><w:br/><w:t> never</w:t></w:r></w:del>\
        <w:moveFrom><w:r><w:t> it.</w:t></w:r></w:moveFrom>\
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>index entry</w:t></w:r>\
        <w:moveTo><w:r><w:t> it.</w:t></w:r></w:moveTo></w:p><w:altChunk r:id='a'/>";
    let file = zip(&[
        ("word/document.xml", body),
        ("word/_rels/document.xml.rels", &links(&[("a", "aFChunk", "/page.mht")])),
        (
            "page.mht",
            "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p>Wi=\npe it.</p>",
        ),
        ("word/footnotes.xml", "<w:p><w:t>Use wax.</w:t></w:p>"),
        ("docProps/core.xml", "<dc:title>Chain care</dc:title>"),
    ]);
    read("a.docx", file).has("text", &["Oil it.\n\nWipe it.\n\nUse wax."]);
}

#[test]
fn an_opendocument_note_does_not_break_its_sentence() {
    let content = "<text:tracked-changes><text:p>Never.</text:p></text:tracked-changes>\n\
        <text:h>Chain care</text:h><text:p>Oil<text:note><text:note-citation>1</text:note-citation>\
        <text:note-body><text:p>Or wax.</text:p></text:note-body></text:note> it<office:annotation>\
        <dc:creator>Kit</dc:creator><dc:date>2021-03-01</dc:date><text:p>Often?</text:p>\
        </office:annotation> well.</text:p>";
    let file =
        zip(&[("mimetype", "application/vnd.oasis.opendocument.text"), ("content.xml", content)]);
    read("a.odt", file)
        .has("title", &["Chain care"])
        .has("text", &["Oil it well.\n\nOr wax.\n\nOften?"]);
}

#[test]
fn slides_come_in_the_order_of_the_show_and_a_stock_title_is_not_used() {
    let number = "<a:fld type='slidenum'><a:t>2</a:t></a:fld>";
    for stock in ["PowerPoint Presentation", "Folie 1", "Microsoft PowerPoint - old.ppt"] {
        let file = zip(&[
            ("ppt/presentation.xml", "<p:sldId id='256' r:id='b'/><p:sldId id='257' r:id='a'/>"),
            (
                "ppt/_rels/presentation.xml.rels",
                &links(&[("a", "slide", "slides/slide1.xml"), ("b", "slide", "slides/slide2.xml")]),
            ),
            (
                "ppt/slides/slide1.xml",
                &format!("<a:p><a:t>Oil</a:t><a:br><a:rPr/></a:br><a:t>Wax</a:t>{number}</a:p>"),
            ),
            ("ppt/slides/slide2.xml", "<a:p><a:t>Chain care</a:t></a:p>"),
            ("ppt/slides/_rels/slide2.xml.rels", &links(&[("n", "notesSlide", "../notes/n.xml")])),
            ("ppt/notes/n.xml", "<a:p><a:t>Smile.</a:t></a:p>"),
            ("docProps/core.xml", &format!("<dc:title>{stock}</dc:title>")),
        ]);
        read("a.pptx", file).has("title", &["Chain care"]).has("text", &["Smile.\n\nOil\nWax"]);
    }
}

/// A book of two chapters, in which the part of this name is listed as encrypted.
fn book(encrypted_part: &str) -> Vec<u8> {
    let description = "<package><dc:title>Rides</dc:title><dc:date>0101-01-01T00:00:00+00:00</dc:date>\
        <item id='a' href='../text/a.xhtml'/><item id='z' href='../text/z%20z.xhtml'/>\
        <spine><itemref idref='z'/><itemref idref='a'/></spine></package>";
    zip(&[
        ("mimetype", "application/epub+zip"),
        ("META-INF/container.xml", "<rootfile full-path='meta/book.opf'/>"),
        ("META-INF/encryption.xml", &format!("<CipherReference URI='{encrypted_part}'/>")),
        ("meta/book.opf", description),
        ("text/a.xhtml", "<html><title/><p>Home again.</p></html>"),
        ("text/z z.xhtml", "<html><script src='a.js'/><p>Off we go.</p></html>"),
        ("text/unused.xhtml", "<p>A draft.</p>"),
    ])
}

#[test]
fn a_book_follows_its_spine() {
    read("a.epub", book("fonts/a.otf"))
        .has("title", &["Rides"])
        .has("text", &["Off we go.\n\nHome again."])
        .has("date", &[""]);
}

#[test]
fn encrypted_files_are_named_and_not_read() {
    read("a.epub", book("text/a.xhtml")).is_refused().says("encrypted");
    let file = zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.text"),
        ("META-INF/manifest.xml", "<manifest:encryption-data/>"),
        ("content.xml", "noise"),
    ]);
    read("a.odt", file).is_refused().says("encrypted");
}

#[test]
fn a_document_that_is_one_xml_file_reads_as_its_program_shows_it() {
    let word = "<?xml version='1.0'?><w:wordDocument><o:DocumentProperties><o:Title>Ford</o:Title>\
        <o:Author>Kit</o:Author></o:DocumentProperties><w:body><w:p><w:r><w:t>De</w:t></w:r>\
        <aml:annotation><w:r><w:t>ep</w:t></w:r></aml:annotation><w:r><w:delText>er</w:delText></w:r>\
        <w:footnote><w:p><w:t>In spring.</w:t></w:p></w:footnote><w:t> water.</w:t></w:p>\
        <w:hdr><w:p><w:t>Page 1</w:t></w:p></w:hdr></w:body></w:wordDocument>";
    let open = "<?xml version='1.0'?>\
        <office:document office:mimetype=\"application/vnd.oasis.opendocument.text\"><office:meta>\
        <dc:title>Ford</dc:title><dc:creator>Kit</dc:creator></office:meta>\
        <text:tracked-changes><text:p>Gone</text:p></text:tracked-changes><text:p>Deep\
        <text:note-body><text:p>In spring.</text:p></text:note-body> water.</text:p></office:document>";
    for (name, xml) in [("a.doc", word), ("a.fodt", open)] {
        read(name, xml)
            .has("title", &["Ford"])
            .has("author", &["Kit"])
            .has("text", &["Deep water.\n\nIn spring."]);
    }
}
