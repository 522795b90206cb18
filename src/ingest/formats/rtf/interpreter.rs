//! Following RTF's groups and control words to the text that they show.

use std::collections::HashMap;

use encoding_rs::{Encoding, MACINTOSH, WINDOWS_1252};

use super::tokens::{Token, Tokens};
use crate::ingest::fault::Fault;
use crate::ingest::limits::RTF_DEPTH;
use crate::ingest::text::date;

/// The numbers by which fonts name their character sets, each with its Windows code page.
/// The Western set is missing, since programs write it when they mean the document's own code page.
#[rustfmt::skip]
const FONT_CHARSETS: [(i32, i32); 14] = [
    (77, 10_000), (128, 932), (129, 949), (134, 936), (136, 950), (161, 1253), (162, 1254),
    (163, 1258), (177, 1255), (178, 1256), (186, 1257), (204, 1251), (222, 874), (238, 1250),
];

/// What an RTF document holds.
#[derive(Default)]
pub struct Content {
    pub body: String,
    /// Whether the body is HTML, which Outlook wraps in RTF to store it.
    pub is_html: bool,
    pub footnotes: String,
    pub title: String,
    pub author: String,
    pub created: Option<i64>,
}

pub fn parse(bytes: &[u8]) -> Result<Content, Fault> {
    let mut interpreter = Interpreter::default();
    let mut tokens = Tokens { rest: bytes };
    while let Some(token) = tokens.next() {
        let closes_group = matches!(token, Token::Close);
        interpreter.handle(token)?;
        // Some programs write out their whole buffer, with leftovers after a zero. Text that merely
        // follows one brace too many is kept.
        let has_ended = closes_group && interpreter.outer_groups.is_empty();
        if has_ended && tokens.rest.trim_ascii_start().starts_with(b"\0") {
            break;
        }
    }
    interpreter.flush();
    let [year, month, day, hour, minute] = interpreter.created;
    let created = format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}");
    Ok(Content { created: date::parse(&created, None), ..interpreter.content })
}

/// Where the text of a group goes.
#[derive(Clone, Copy, Default, PartialEq)]
enum GroupKind {
    #[default]
    Body,
    Footnote,
    Title,
    Author,
    CreationTime,
    FontTable,
    /// Nowhere, but groups within it may have a destination.
    Container,
    /// Nowhere, with all that is within it.
    Ignored,
}

/// The settings that a group inherits, and that end with it.
#[derive(Clone, Copy, Default)]
struct Group {
    destination: GroupKind,
    /// `None` is the document's default font.
    font: Option<i32>,
    /// How many characters follow a `\u` escape for programs that know no Unicode. `None` is one.
    stand_in_length: Option<usize>,
    is_hidden: bool,
    /// A tracked deletion, or the old place of a text that was moved.
    is_deleted: bool,
    /// In wrapped HTML, this text is only for programs that cannot unwrap it.
    is_rtf_only: bool,
}

#[derive(Default)]
struct Interpreter {
    content: Content,
    group: Group,
    outer_groups: Vec<Group>,
    default_encoding: Option<&'static Encoding>,
    default_font: i32,
    font_encodings: HashMap<i32, &'static Encoding>,
    /// Text that waits to be decoded, since one character may be written in several tokens.
    pending_bytes: Vec<u8>,
    pending_utf16: Vec<u16>,
    stand_ins_to_skip: usize,
    /// Whether the last token was `\*`, which asks that a group of an unknown kind be ignored.
    follows_star: bool,
    /// The year, month, day, hour and minute.
    created: [i32; 5],
}

impl Interpreter {
    fn handle(&mut self, token: Token) -> Result<(), Fault> {
        let follows_star = std::mem::take(&mut self.follows_star);
        match token {
            Token::Open => self.open_group()?,
            Token::Close => self.close_group(),
            _ if self.group.destination == GroupKind::Ignored => {}
            Token::Text(bytes) => self.add_bytes(bytes),
            Token::Byte(byte) => self.add_bytes(&[byte]),
            Token::Symbol(b'*') => self.follows_star = true,
            Token::Symbol(b'\r' | b'\n') => self.add_text("\n"),
            Token::Symbol(b'~') => self.add_text(" "),
            Token::Symbol(b'_') => self.add_text("-"),
            Token::Symbol(_) => {}
            Token::Word(b"u", Some(unit)) => self.add_utf16(unit),
            Token::Word(name, number) => self.handle_word(name, number, follows_star),
        }
        Ok(())
    }

    fn open_group(&mut self) -> Result<(), Fault> {
        if self.outer_groups.len() >= RTF_DEPTH {
            let reason = format!("RTF groups nested deeper than the limit of {RTF_DEPTH}");
            return Err(Fault::OverLimit(reason));
        }
        self.outer_groups.push(self.group);
        self.stand_ins_to_skip = 0;
        Ok(())
    }

    fn close_group(&mut self) {
        self.flush();
        if let Some(outer) = self.outer_groups.pop() {
            self.group = outer;
        }
        self.stand_ins_to_skip = 0;
    }

    fn handle_word(&mut self, name: &[u8], number: Option<i32>, follows_star: bool) {
        self.flush();
        if let Some(destination) = self.destination_of(name) {
            self.enter(destination);
        } else if follows_star {
            self.enter(GroupKind::Ignored);
        } else if let Some(text) = special_character(name) {
            self.add_text(text);
        } else if self.group.destination == GroupKind::CreationTime {
            let parts = ["yr", "mo", "dy", "hr", "min"];
            if let Some(index) = parts.iter().position(|part| part.as_bytes() == name) {
                self.created[index] = number.unwrap_or(0);
            }
        } else {
            self.apply_setting(name, number.unwrap_or(1));
        }
    }

    fn destination_of(&self, name: &[u8]) -> Option<GroupKind> {
        Some(match name {
            b"htmltag" if self.content.is_html => GroupKind::Body,
            b"shptxt" | b"dptxbxtext" => GroupKind::Body,
            b"footnote" | b"annotation" => GroupKind::Footnote,
            b"title" => GroupKind::Title,
            b"author" => GroupKind::Author,
            b"creatim" => GroupKind::CreationTime,
            b"fonttbl" => GroupKind::FontTable,
            b"info" | b"shpinst" | b"do" | b"upr" => GroupKind::Container,
            // `\upr` holds a text in a code page and then in Unicode, which is the one that is shown.
            b"ud" => {
                let around_both = self.outer_groups.iter().rev().nth(1);
                around_both.map_or(GroupKind::Body, |group| group.destination)
            }
            b"colortbl" | b"stylesheet" | b"listtable" | b"revtbl" | b"pict" | b"objdata"
            | b"fldinst" | b"shprslt" | b"nonesttables" | b"xe" | b"tc" | b"header"
            | b"headerl" | b"headerr" | b"headerf" | b"footer" | b"footerl" | b"footerr"
            | b"footerf" | b"pntxta" | b"pntxtb" => GroupKind::Ignored,
            _ => return None,
        })
    }

    fn enter(&mut self, destination: GroupKind) {
        self.group.destination = destination;
        if destination == GroupKind::Title {
            self.content.title.clear();
        } else if destination == GroupKind::Author {
            self.content.author.clear();
        } else if destination == GroupKind::Footnote {
            self.content.footnotes.push('\n');
        }
    }

    /// A switch such as `\v` is on without a number, and off with 0.
    fn apply_setting(&mut self, name: &[u8], number: i32) {
        match name {
            b"ansicpg" => self.default_encoding = code_page(number),
            b"mac" => self.default_encoding = Some(MACINTOSH),
            b"deff" => self.default_font = number,
            b"f" => self.group.font = Some(number),
            b"fcharset" => {
                if let Some(&(_, page)) = FONT_CHARSETS.iter().find(|(own, _)| *own == number) {
                    self.set_font_code_page(page);
                }
            }
            b"cpg" => self.set_font_code_page(number),
            b"uc" => self.group.stand_in_length = usize::try_from(number).ok(),
            b"v" => self.group.is_hidden = number != 0,
            b"deleted" | b"mvf" => self.group.is_deleted = number != 0,
            b"fromhtml" => self.content.is_html = number != 0,
            b"htmlrtf" => self.group.is_rtf_only = self.content.is_html && number != 0,
            b"plain" => {
                self.group.font = None;
                self.group.is_hidden = false;
                self.group.is_deleted = false;
            }
            _ => {}
        }
    }

    fn set_font_code_page(&mut self, page: i32) {
        if let Some(font) = self.group.font
            && let Some(encoding) = code_page(page)
        {
            self.font_encodings.insert(font, encoding);
        }
    }

    fn add_bytes(&mut self, bytes: &[u8]) {
        let skipped = self.stand_ins_to_skip.min(bytes.len());
        self.stand_ins_to_skip -= skipped;
        if skipped == bytes.len() {
            return;
        }
        if !self.pending_utf16.is_empty() {
            self.flush();
        }
        self.pending_bytes.extend_from_slice(&bytes[skipped..]);
    }

    fn add_utf16(&mut self, unit: i32) {
        if !self.pending_bytes.is_empty() {
            self.flush();
        }
        // Units past 32,767 are written as negative numbers.
        self.pending_utf16.push(unit as u16);
        self.stand_ins_to_skip = self.group.stand_in_length.unwrap_or(1);
    }

    fn add_text(&mut self, text: &str) {
        self.flush();
        self.stand_ins_to_skip = 0;
        self.write(text);
    }

    /// Writes the pending text. It must be called before any setting changes.
    fn flush(&mut self) {
        if !self.pending_utf16.is_empty() {
            let units = std::mem::take(&mut self.pending_utf16);
            self.write(&String::from_utf16_lossy(&units));
        }
        if !self.pending_bytes.is_empty() {
            let bytes = std::mem::take(&mut self.pending_bytes);
            // Scripts write UTF-8 without saying so, and Western text never looks like it by chance.
            match str::from_utf8(&bytes) {
                Ok(text) if self.encoding() == WINDOWS_1252 => self.write(text),
                _ => self.write(&self.encoding().decode_without_bom_handling(&bytes).0),
            }
        }
    }

    fn encoding(&self) -> &'static Encoding {
        let font = self.group.font.unwrap_or(self.default_font);
        self.font_encodings.get(&font).copied().or(self.default_encoding).unwrap_or(WINDOWS_1252)
    }

    fn write(&mut self, text: &str) {
        if self.group.is_hidden || self.group.is_deleted || self.group.is_rtf_only {
            return;
        }
        match self.group.destination {
            GroupKind::Body => self.content.body.push_str(text),
            GroupKind::Footnote => self.content.footnotes.push_str(text),
            GroupKind::Title => self.content.title.push_str(text),
            GroupKind::Author => self.content.author.push_str(text),
            GroupKind::CreationTime
            | GroupKind::FontTable
            | GroupKind::Container
            | GroupKind::Ignored => {}
        }
    }
}

/// Control words are ASCII, so a code page that is not built on it, such as UTF-16, is a slip.
fn code_page(number: i32) -> Option<&'static Encoding> {
    let encoding = codepage::to_encoding(u16::try_from(number).ok()?)?;
    if encoding.is_ascii_compatible() { Some(encoding) } else { None }
}

fn special_character(name: &[u8]) -> Option<&'static str> {
    Some(match name {
        b"par" | b"line" | b"row" | b"nestrow" => "\n",
        b"sect" | b"page" | b"column" => "\n\n",
        b"tab" | b"cell" | b"nestcell" => "\t",
        b"emspace" | b"enspace" | b"qmspace" => " ",
        b"emdash" => "—",
        b"endash" => "–",
        b"bullet" => "•",
        b"lquote" => "‘",
        b"rquote" => "’",
        b"ldblquote" => "“",
        b"rdblquote" => "”",
        _ => return None,
    })
}
