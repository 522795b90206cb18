//! Chats saved as text, in which each message starts with its time and its author, as WhatsApp's do.

use super::fields::{Profile, ReaderKind, RecordFields};
use super::records::{
    RecordFile, RecordLayout, cut_before_record_line, data_head, filled_lines, find_record_line,
    is_declared_prose, is_declared_table,
};
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Cut, Item, Output, Reader, Recognition};
use crate::ingest::text::date;

/// The longest times are those with words for the half of the day in a script of three bytes a letter.
const MAX_STAMP_BYTES: usize = 50;

/// A longer text before a colon is a sentence, and no name.
const MAX_AUTHOR_BYTES: usize = 80;

/// A group's chat may open with many notices of who was added, so this many lines are looked at.
const STUDIED_LINES: usize = 200;
const MIN_MESSAGES: usize = 2;

/// A log has the same form as a chat, with these in place of names.
const LOG_LEVELS: [&str; 7] = ["INFO", "DEBUG", "WARN", "ERROR", "TRACE", "FATAL", "NOTICE"];

/// Phones put these marks of encoding and direction before a line.
const INVISIBLE_MARKS: [char; 3] = ['\u{FEFF}', '\u{200E}', '\u{200F}'];

pub struct Chat(RecordFile);

impl Reader for Chat {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let head = data_head(item);
        if is_declared_table(&head) || is_declared_prose(&head) || head.options.lines {
            return Ok(Recognition::No);
        }
        for profile in Profile::of_reader(ReaderKind::Chat) {
            for stamp in &profile.stamps {
                let layout = ChatLayout { profile, stamp };
                if layout.fits(head.content()) {
                    return Ok(RecordFile::study(&head, layout, head.start).into_recognition(Self));
                }
            }
        }
        Ok(Recognition::No)
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        self.0.read(item, output)
    }
}

struct ChatLayout {
    profile: &'static Profile,
    /// What stands before and after the time.
    stamp: &'static (String, String),
}

impl ChatLayout {
    /// Whether the first line has a time, and those that follow are from people.
    fn fits(&self, content: &[u8]) -> bool {
        let mut lines = filled_lines(content).map(|(_, line)| line).take(STUDIED_LINES).peekable();
        if !lines.peek().is_some_and(|line| self.starts_record(line)) {
            return false;
        }
        let mut stamped = 0;
        let mut messages = 0;
        for line in lines {
            let line = String::from_utf8_lossy(line);
            let Some((_, rest)) = self.split_stamp(&line) else { continue };
            stamped += 1;
            let Some((author, _)) = split_author(rest) else { continue };
            if LOG_LEVELS.iter().any(|level| author.contains(level)) {
                return false;
            }
            messages += 1;
        }
        messages >= MIN_MESSAGES && messages * 4 >= stamped
    }

    /// The time that a text starts with, and what follows it.
    fn split_stamp<'a>(&self, text: &'a str) -> Option<(&'a str, &'a str)> {
        let (before, after) = self.stamp;
        let text = text.trim_start_matches(INVISIBLE_MARKS).strip_prefix(before)?;
        if !text.starts_with(char::is_numeric) {
            return None;
        }
        let mut ends = (0..MAX_STAMP_BYTES).filter_map(|end| text.split_at_checked(end));
        let (time, rest) =
            ends.find_map(|(time, rest)| Some((time, strip_loosely(rest, after)?)))?;
        if date::is_date_and_time(time) { Some((time, rest)) } else { None }
    }

    fn starts_record(&self, line: &[u8]) -> bool {
        let start = &line[..line.len().min(2 * MAX_STAMP_BYTES)];
        self.split_stamp(&String::from_utf8_lossy(start)).is_some()
    }
}

/// Takes a prefix off a text, in which its spaces and dashes may be typographic ones.
fn strip_loosely<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let mut rest = text.chars();
    for wanted in prefix.chars() {
        let found = match rest.next()? {
            '\u{A0}' | '\u{202F}' => ' ',
            '–' => '-',
            other => other,
        };
        if found != wanted {
            return None;
        }
    }
    Some(rest.as_str())
}

fn split_author(message: &str) -> Option<(&str, &str)> {
    let (author, text) = message.split_once(':')?;
    let is_name = author.len() <= MAX_AUTHOR_BYTES && !author.contains(['\n', '\r']);
    if !is_name || text.starts_with(|c: char| !c.is_whitespace()) {
        return None;
    }
    // Numbers are wrapped in direction marks, and people who are not contacts get a tilde.
    let is_decoration =
        |c: char| matches!(c, '~' | '\u{200E}'..='\u{200F}' | '\u{202A}'..='\u{202F}');
    Some((author.trim_matches(is_decoration).trim(), text.trim()))
}

impl RecordLayout for ChatLayout {
    fn cut(&self, bytes: &[u8], is_last: bool) -> Option<Cut> {
        cut_before_record_line(bytes, is_last, |line| self.starts_record(line))
    }

    fn fields(&self, record: &str) -> Result<RecordFields, Fault> {
        let (time, rest) =
            self.split_stamp(record).ok_or_else(|| Fault::damaged("it has no time"))?;
        let Some((author, text)) = split_author(rest) else {
            return Err(Fault::Unsupported(format!("a notice of {}'s own", self.profile.name)));
        };
        let fields = [("date", time), ("author", author), ("text", text)];
        Ok(fields.map(|(name, value)| (name.to_owned(), value.to_owned())).to_vec())
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        find_record_line(bytes, false, |line| self.starts_record(line))
    }

    fn profile(&self) -> Option<&'static Profile> {
        Some(self.profile)
    }
}
