//! The text of one XML part of a Word, PowerPoint or OpenDocument file.

use quick_xml::events::Event;

use crate::ingest::text::entities;

/// Where a format keeps its text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextPlacement {
    /// Microsoft's formats keep it in `t` elements, amid field codes and deleted text.
    InTextElements,
    /// OpenDocument has no other character data.
    Anywhere,
}

/// The text of a part, with a blank line after each paragraph.
pub fn extract(xml: &str, placement: TextPlacement) -> quick_xml::Result<String> {
    let mut reader = quick_xml::Reader::from_str(xml);
    // Small programs that write these files make such slips, and no text is lost by them.
    let config = reader.config_mut();
    config.allow_dangling_amp = true;
    config.allow_unmatched_ends = true;
    config.check_end_names = false;

    let mut text = String::new();
    let mut in_text_element = false;
    loop {
        let keeps_text = in_text_element || placement == TextPlacement::Anywhere;
        match reader.read_event()? {
            Event::Start(tag) => match tag.local_name().into_inner() {
                "t" => in_text_element = true,
                // A second copy of a text box, for older programs.
                "Fallback" => {
                    reader.read_to_end(tag.name())?;
                }
                _ => {}
            },
            Event::End(tag) => match tag.local_name().into_inner() {
                "t" => in_text_element = false,
                "p" | "h" if !text.ends_with("\n\n") => text.push_str("\n\n"),
                _ => {}
            },
            Event::Empty(tag) => match tag.local_name().into_inner() {
                "br" | "cr" | "line-break" => text.push('\n'),
                "tab" | "s" if !text.ends_with(char::is_whitespace) => text.push(' '),
                "noBreakHyphen" => text.push('-'),
                _ => {}
            },
            Event::Text(content) if keeps_text => text.push_str(&content),
            Event::GeneralRef(name) if keeps_text => {
                entities::append_unescaped(&mut text, &format!("&{};", &*name));
            }
            Event::Eof => return Ok(text),
            _ => {}
        }
    }
}
