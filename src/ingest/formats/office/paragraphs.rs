//! The text of one XML part of a Word, PowerPoint or OpenDocument file, as its program shows it.

use quick_xml::events::{BytesStart, Event};

use crate::ingest::text::entities;

/// Where a format keeps its text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextPlacement {
    /// Microsoft's formats keep it in `t` elements, amid field codes and deleted text.
    InTextElements,
    /// OpenDocument keeps it directly in its paragraphs and headings.
    InParagraphs,
}

/// The elements whose content a reader of the document does not see.
const HIDDEN_ELEMENTS: [&str; 19] = [
    // A second copy of a text box, for older programs.
    "Fallback",
    // What tracked changes have removed, and the formatting from before them.
    "del",
    "moveFrom",
    "tracked-changes",
    "rPrChange",
    // The number of a footnote or a slide, and who wrote a comment when.
    "note-citation",
    "page-number",
    "creator",
    "creator-initials",
    "date-string",
    // Guides to pronunciation, which would split their words.
    "rt",
    "ruby-text",
    // The descriptions and the bytes of pictures.
    "desc",
    "binary-data",
    "hidden-text",
    // The positions of tab stops.
    "tabs",
    // Page headers and footers, in a document that is one XML file.
    "hdr",
    "ftr",
    "master-styles",
];

/// These are written in the middle of a sentence, and shown apart from it.
const NOTE_ELEMENTS: [&str; 4] = ["note-body", "annotation", "footnote", "endnote"];

/// Word 2003 wraps tracked insertions in this, so it is no note.
const REVISION_ELEMENT: &str = "aml:annotation";

/// Each paragraph is followed by a blank line.
#[derive(Default)]
pub struct PartText {
    pub body: String,
    /// Footnotes and comments.
    pub notes: String,
}

pub fn extract(xml: &str, placement: TextPlacement) -> quick_xml::Result<PartText> {
    let mut reader = quick_xml::Reader::from_str(xml);
    // Small programs that write these files make such slips, and no text is lost by them.
    let config = reader.config_mut();
    config.allow_dangling_amp = true;
    config.allow_unmatched_ends = true;
    config.check_end_names = false;

    let mut writer = Writer::default();
    loop {
        let keeps_text = match placement {
            TextPlacement::InTextElements => writer.is_in_text_element && !writer.is_run_hidden,
            TextPlacement::InParagraphs => writer.paragraph_depth > 0,
        };
        match reader.read_event()? {
            Event::Start(tag) if is_hidden(&tag) => {
                reader.read_to_end(tag.name())?;
            }
            Event::Start(tag) if tag.name().into_inner() == REVISION_ELEMENT => {}
            Event::End(tag) if tag.name().into_inner() == REVISION_ELEMENT => {}
            Event::Start(tag) => writer.open(&tag),
            Event::Empty(tag) => {
                writer.open(&tag);
                writer.close(tag.local_name().into_inner());
            }
            Event::End(tag) => writer.close(tag.local_name().into_inner()),
            Event::Text(content) if keeps_text => writer.text().push_str(&content),
            Event::GeneralRef(name) if keeps_text => {
                entities::append_unescaped(writer.text(), &format!("&{};", &*name));
            }
            Event::Eof => return Ok(writer.part),
            _ => {}
        }
    }
}

fn has_value(tag: &BytesStart, values: &[&str]) -> bool {
    tag.attributes().flatten().any(|attribute| values.contains(&&*attribute.value))
}

fn is_hidden(tag: &BytesStart) -> bool {
    let name = tag.local_name().into_inner();
    // Elsewhere, `date` and `title` are fields that show in the text.
    HIDDEN_ELEMENTS.contains(&name)
        || matches!(tag.name().into_inner(), "dc:date" | "svg:title")
        || (name == "fld" && has_value(tag, &["slidenum"]))
}

#[derive(Default)]
struct Writer {
    part: PartText,
    is_in_text_element: bool,
    is_run_hidden: bool,
    paragraph_depth: usize,
    note_depth: usize,
}

impl Writer {
    fn text(&mut self) -> &mut String {
        if self.note_depth > 0 { &mut self.part.notes } else { &mut self.part.body }
    }

    fn open(&mut self, tag: &BytesStart) {
        match tag.local_name().into_inner() {
            "t" => self.is_in_text_element = true,
            "r" => self.is_run_hidden = false,
            "vanish" => self.is_run_hidden = !has_value(tag, &["0", "false", "off"]),
            "p" | "h" => {
                // A text box opens in the middle of another paragraph.
                self.end_paragraph();
                self.paragraph_depth += 1;
            }
            "br" | "cr" | "line-break" => self.text().push('\n'),
            "tab" | "ptab" | "s" if !self.text().ends_with(char::is_whitespace) => {
                self.text().push(' ')
            }
            "noBreakHyphen" => self.text().push('-'),
            name if NOTE_ELEMENTS.contains(&name) => self.note_depth += 1,
            _ => {}
        }
    }

    fn close(&mut self, name: &str) {
        match name {
            "t" => self.is_in_text_element = false,
            "r" | "pPr" => self.is_run_hidden = false,
            "p" | "h" => {
                self.end_paragraph();
                self.paragraph_depth = self.paragraph_depth.saturating_sub(1);
            }
            name if NOTE_ELEMENTS.contains(&name) => {
                self.note_depth = self.note_depth.saturating_sub(1)
            }
            _ => {}
        }
    }

    fn end_paragraph(&mut self) {
        let text = self.text();
        while !text.is_empty() && !text.ends_with("\n\n") {
            text.push('\n');
        }
    }
}
