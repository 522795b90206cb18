//! Rich Text Format, as a file and as the body of a message.

mod interpreter;
mod tokens;

use super::plain;
use crate::document::Document;
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Item, Output, Reader, Recognition};
use crate::ingest::text::{html, tidy};
use interpreter::Content;
pub use interpreter::parse;

pub struct Rtf;

impl Reader for Rtf {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        Ok(Recognition::when(recognise(item.content()), Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        output.whole(item, &|bytes| Ok(document(bytes)?.into()))
    }
}

pub fn recognise(head: &[u8]) -> bool {
    head.trim_ascii_start().starts_with(b"{\\rtf")
}

/// The text that a word processor would show.
pub fn to_text(bytes: &[u8]) -> Result<String, Fault> {
    Ok(text_of(&parse(bytes)?))
}

pub fn document(bytes: &[u8]) -> Result<Document, Fault> {
    let content = parse(bytes)?;
    let mut document = plain::document(tidy::one_line(&content.title), text_of(&content));
    document.author = tidy::one_line(&content.author);
    document.date = content.created;
    Ok(document)
}

fn text_of(content: &Content) -> String {
    let mut text = String::new();
    if content.is_html {
        text = html::to_text(&content.body);
    } else {
        tidy::append_paragraph(&mut text, &content.body);
    }
    tidy::append_paragraph(&mut text, &content.footnotes);
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(content: &str, expected: &str) {
        let rtf = format!("{{\\rtf1\\ansi{content}}}");
        assert_eq!(to_text(rtf.as_bytes()).unwrap(), expected);
    }

    #[test]
    fn only_what_is_shown_is_text() {
        check(
            r"{\fonttbl{\f0 Arial;}}{\colortbl;\red0;}{\*\generator Pen;}One\par Two",
            "One\nTwo",
        );
        check(r" A {\deleted long }{\revised short }ride{\v  secret}", "A short ride");
        check(r" {\field{\*\fldinst HYPERLINK x}{\fldrslt The map}}", "The map");
        check(r" A{\pict 0a0b}{\pict\bin3 }}}}B", "AB");
        check(r"{\header Page 1}\trowd Hill\cell 9\cell\row Dale", "Hill\t9\t\nDale");
        check(r" Ford{\footnote Deep in spring.} ahead", "Ford ahead\n\nDeep in spring.");
        check(r"{\shp{\*\shpinst{\sp{\sn a}}{\shptxt Box}}{\shprslt Box}}", "Box");
        check(" sad\\-dle\r\ns \\{a\\\\b\\}\\emdash x\\\ny", "saddles {a\\b}—x\ny");
    }

    #[test]
    fn comments_moves_and_old_text_boxes_read_as_word_shows_them() {
        check(r" Ford{\*\atnauthor Kit}{\*\annotation Deep.} ahead", "Ford ahead\n\nDeep.");
        check(r" {\mvf Ford }Hill {\mvt Ford}", "Hill Ford");
        check(r"{\*\do\dptxbx{\dptxbxtext Box}}", "Box");
        check(r"{\upr{Caf?}{\*\ud{Caf\u233?}}} ahead", "Café ahead");
    }

    #[test]
    fn leftovers_after_the_end_are_no_text() {
        check(" Ford}\r\n\0ahead", "Ford");
        check(" Ford} ahead", "Ford ahead");
    }

    #[test]
    fn utf8_is_read_where_western_text_was_promised() {
        check(r" Café {\b caf\'c3\'a9} caf\'e9", "Café café café");
    }

    #[test]
    fn each_font_has_its_own_code_page() {
        check(r"\ansicpg1251 \'e2\'e5\'eb\'ee", "вело");
        check(
            r"\deff1{\fonttbl{\f0\fcharset128 A;}{\f1\fcharset161 B;}}\'e1{\f0\'95\\\'83A}\'e2",
            "α表アβ",
        );
    }

    #[test]
    fn unicode_escapes_replace_their_stand_ins() {
        check(r" caf\u233?{\uc2\u23665\'8e\'52}\u233\'e9s", "café山és");
        check(r"\uc0\u-10179\u-8526 !", "🚲!");
    }

    #[test]
    fn html_that_outlook_wrapped_is_read_as_html() {
        check(
            r"\fromhtml1{\*\htmltag <style>p\{\}</style><p>}\htmlrtf{\b x\htmlrtf0 Tea\htmlrtf}\htmlrtf0{\*\htmltag &amp;}\htmlrtf &\htmlrtf0 cake",
            "Tea&cake",
        );
    }

    #[test]
    fn a_file_has_its_title_author_and_date() {
        let rtf = br"{\rtf1{\info{\title Spring rides}{\author Kit Vale}{\operator Bo}{\creatim\yr2021\mo6\dy12\hr8\min30}}Hello.}";
        let document = document(rtf).unwrap();
        assert_eq!(document.title.as_deref(), Some("Spring rides"));
        assert_eq!(document.author.as_deref(), Some("Kit Vale"));
        assert_eq!(document.date, Some(1_623_486_600));
        assert_eq!(document.text, "Hello.");
    }

    #[test]
    fn endless_nesting_is_refused() {
        let rtf = format!("{{\\rtf1{}", "{".repeat(100_000));
        assert!(matches!(to_text(rtf.as_bytes()), Err(Fault::OverLimit(_))));
    }
}
