//! Files that are one document each, and files that are none.

use super::*;

const PICTURE: &[u8] = b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x01";

#[test]
fn text_is_read_in_any_encoding() {
    let text = format!("Sortie\r\n\r\n{FRENCH}\r\n");
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(to_bytes).collect()
    };
    for bytes in [
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        encoded(&text, encoding_rs::WINDOWS_1252),
    ] {
        read("SORTIE.TXT", bytes).has("title", &["Sortie"]).has("text", &[FRENCH]);
    }
}

#[test]
fn a_first_line_is_the_title_only_if_it_looks_like_one() {
    Folder::new()
        .with("a.md", "# Chain care\nOil it.")
        .with("b.md", "---\ntitle: \"Low gears\"\ntags: [hills, kit]\n---\nUse them.")
        .with("letter.txt", "Dear Kit,\n\nThank you.")
        .with("chat.log", "<kit> ready?\n<jo> yes\n".repeat(300))
        .read()
        .has("title", &["Chain care", "Low gears", "letter", "chat"])
        .has("fields/tags", &["", r#"["hills","kit"]"#, "", ""]);
}

#[test]
fn a_page_gives_what_a_browser_would_show() {
    let page = "<!DOCTYPE html><meta charset=koi8-r><meta name=author content=Kit>\
        <title>Мост</title><script>let a = '<p>';</script>\
        <nav>Home</nav><p>One<br>two &amp; <b>th</b>ree";
    read("saved", encoded(page, encoding_rs::KOI8_R))
        .has("title", &["Мост"])
        .has("author", &["Kit"])
        .has("text", &["One\ntwo & three"]);
}

#[test]
fn word_and_opendocument_files_are_documents_rather_than_archives() {
    let word = zip(&[
        ("[Content_Types].xml", "<Types/>"),
        (
            "word/document.xml",
            "<w:p><w:r><w:t>Sad</w:t></w:r>\
             <w:r><w:instrText>PAGE</w:instrText><w:t>dles</w:t></w:r></w:p>\
             <w:p><w:t>Posts</w:t></w:p>",
        ),
        (
            "docProps/core.xml",
            "<cp:coreProperties><dc:title>Minutes</dc:title>\
             <dc:creator>Kit</dc:creator></cp:coreProperties>",
        ),
    ]);
    let open_document = zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.text"),
        ("content.xml", "<text:h>Rules</text:h><text:p>Ride<text:s/>left.</text:p>"),
    ]);
    Folder::new()
        .with("minutes", word)
        .with("rules.odt", open_document)
        .read()
        .has("title", &["Minutes", "Rules"])
        .has("text", &["Saddles\n\nPosts", "Ride left."]);
}

#[test]
fn a_word_file_gives_its_references_and_only_one_copy_of_a_text_box() {
    let body = "<w:p><w:t>Nuts &amp; bolts&#x21;</w:t><w:br/>\
        <mc:Choice><w:t>Boxed</w:t></mc:Choice><mc:Fallback><w:t>Boxed</w:t></mc:Fallback></w:p>";
    read("parts.docx", zip(&[("word/document.xml", body)])).has("text", &["Nuts & bolts!\nBoxed"]);
}

#[test]
fn a_word_file_whose_xml_is_cut_off_is_named_as_damaged() {
    read("cut.docx", zip(&[("word/document.xml", "<w:p><w:t>Saddles</w:t></w:p><w:p")]))
        .is_refused()
        .says("word/document.xml is damaged");
}

#[test]
fn a_pdf_is_read_through_pdftotext_or_says_how_to_get_it() {
    let pdf = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n\
        2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n\
        3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 99]/Contents 4 0 R\
        /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n\
        4 0 obj<</Length 47>>stream\n\
        BT /F 12 Tf 9 50 Td (Gears <and> chains.) Tj ET\nendstream endobj\n\
        trailer<</Root 1 0 R>>\n%%EOF\n";
    let folder = Folder::new().with("guide.pdf", pdf);
    Export::of(folder.command(&folder.path()).env("PATH", folder.path()))
        .is_refused()
        .says("poppler");

    crate::programs::require("pdftotext", "poppler-utils");
    Folder::new()
        .with("guide.pdf", pdf)
        .with("broken.pdf", &pdf[..30])
        .read()
        .has("text", &["Gears <and> chains."])
        .says("damaged");
}

#[test]
fn what_cannot_be_read_is_named_with_a_way_to_convert_it() {
    Folder::new()
        .with("note.txt", "Check the brakes.")
        .with("bike.png", PICTURE)
        .with(".directory", "[Desktop]")
        .with("mail.dbx", b"\xCF\xAD\x12\xFE\0\0")
        .read()
        .has("text", &["Check the brakes."])
        .says("bike.png")
        .says(".directory")
        .says("undbx");
}

#[test]
fn nothing_to_read_is_an_error_that_names_the_cause() {
    Folder::new().read().is_refused().says("no documents");
    read("bike.png", PICTURE).is_refused().says("bike.png");
    read("blank.csv", "title,text\n").is_refused().says("holds no records");
}

#[test]
fn a_menu_that_is_never_closed_does_not_hide_the_page() {
    read("a.html", "<nav>Home<main><p>Oil it.</p></main><nav>Top</nav>")
        .has("text", &["Home\n\nOil it."]);
}

#[test]
fn many_records_that_are_read_as_one_document_get_a_note() {
    let cards = "BEGIN:VCARD\nFN:Kit Vale\nEND:VCARD\n".repeat(3);
    read("cards.vcf", cards).says("many records");
    read("chat.html", "<div class=\"message default\">Ready?</div>".repeat(5)).says("many posts");
    let prose = read("note.txt", "Note: oil it.\n\nThen wipe it.\n\nThen ride.\n");
    assert!(!prose.warnings.contains("many"), "{}", prose.warnings);
}
