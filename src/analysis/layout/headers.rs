//! The headers of other messages in a text, as forwards, replies and digests have them.
//!
//! Outlook and most others write a block of fields, often under a title. Lotus Notes puts the
//! sender and the time on lines of their own above the fields. Any of them may be wrapped.

use foldhash::HashSet;

use super::{ClassifiedLine, LineRole, first_colon};
use crate::analysis::subject::Subject;
use crate::document::Kind;

/// The colon of a field comes within this many bytes; a later one is in a sentence.
const MAX_FIELD_NAME_BYTES: usize = 28;
/// Two fields, such as "Date" and "To", also turn up in invitations and timetables.
const MIN_FIELDS: usize = 3;
/// Headers that were converted from HTML or from a table have blank lines between their fields.
const MAX_BLANK_LINES: usize = 3;
/// Only a list of recipients is wrapped over more lines than this.
const MAX_WRAPPED_LINES: usize = 4;
/// A longer header is taken in parts, which keeps the search for one from growing with the text.
const MAX_HEADER_LINES: usize = 500;
/// A subject line of this length may have been wrapped.
const MIN_WRAPPED_BYTES: usize = 60;
/// Notes puts at most two wrapped remarks, such as whom to answer, below the time.
const MAX_LINES_BELOW_TIME: usize = 4;
/// A title without dashes is as short as "Begin forwarded message:".
const MAX_TITLE_WORDS: usize = 4;
/// The sender above the time may take an address and a "Sent by" line besides the name.
const MAX_SENDER_LINES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Field {
    From,
    To,
    Copy,
    Date,
    /// The date as Outlook calls it, which no digest does.
    Sent,
    Subject,
    /// What a server adds as it passes a message on, and a header may have many times.
    Trace,
    Other,
}

impl Field {
    /// The field that a line starts with, in the languages that we have stemmers for.
    fn of(line: &str) -> Option<Self> {
        let colon = first_colon(line, MAX_FIELD_NAME_BYTES)?;
        // The stars are those of a name in bold.
        let name = line[..colon].trim_matches(['*', ' ', '\t', '\u{a0}']);
        let field = match name {
            "From" | "FROM" | "Von" | "De" | "Da" | "Van" | "Från" | "Fra" | "Od" | "От"
            | "Від" | "Lähettäjä" | "Feladó" | "Kimden" | "De la" | "Dari" | "Από" | "发件人"
            | "差出人" => Self::From,
            "To" | "TO" | "An" | "À" | "A" | "Pour" | "Para" | "Per" | "Aan" | "Till" | "Til"
            | "Do" | "Komu" | "Кому" | "Vastaanottaja" | "Címzett" | "Kime" | "Către"
            | "Kepada" | "Προς" | "收件人" | "宛先" => Self::To,
            "Cc" | "cc" | "CC" | "Bcc" | "bcc" | "BCC" | "Kopie" | "Copie" | "Copia" | "Kopia"
            | "Kopi" | "Kopio" | "DW" | "Копия" | "抄送" => Self::Copy,
            "Date" | "DATE" | "Datum" | "Fecha" | "Data" | "Dato" | "Дата" | "日期" => {
                Self::Date
            }
            "Sent"
            | "Gesendet"
            | "Envoyé"
            | "Enviado"
            | "Enviado el"
            | "Enviada em"
            | "Inviato"
            | "Verzonden"
            | "Skickat"
            | "Sendt"
            | "Wysłano"
            | "Odesláno"
            | "Отправлено"
            | "Lähetetty"
            | "Elküldve"
            | "发送时间"
            | "送信日時" => Self::Sent,
            "Subject" | "SUBJECT" | "Betreff" | "Thema" | "Objet" | "Sujet" | "Asunto"
            | "Assunto" | "Assumpte" | "Oggetto" | "Onderwerp" | "Ämne" | "Emne" | "Temat"
            | "Předmět" | "Тема" | "Aihe" | "Tárgy" | "Konu" | "Subiect" | "Perihal" | "Θέμα"
            | "主题" | "件名" => Self::Subject,
            "Received" if line.contains(": from ") || line.contains(": by ") => Self::Trace,
            "Return-Path" | "Return-path" => Self::Trace,
            _ if is_field_name(name) => Self::Other,
            _ => return None,
        };
        Some(field)
    }

    fn names_people(self) -> bool {
        matches!(self, Self::From | Self::To | Self::Copy)
    }
}

/// Whether the text before a colon could be the name of a field, such as `X-Mailer` or `Sent by`.
fn is_field_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
        && name.chars().all(|c| c.is_alphabetic() || "-_ ".contains(c))
        && name.matches(' ').count() <= 1
}

/// A block of fields at the start of some lines.
pub struct PastedHeader<'a> {
    /// In lines.
    pub length: usize,
    fields: Vec<Field>,
    subject: &'a str,
}

impl<'a> PastedHeader<'a> {
    /// The header that starts at the first line, if one does.
    pub fn find(lines: &[ClassifiedLine<'a>]) -> Option<Self> {
        let mut field = Field::of(lines[0].text).filter(|&field| field != Field::Other)?;
        let lines = &lines[..lines.len().min(MAX_HEADER_LINES)];
        let mut header = Self { length: 0, fields: Vec::new(), subject: "" };
        let mut at = 0;
        loop {
            if field != Field::Other && !header.has(field) {
                header.fields.push(field);
            }
            if field == Field::Subject {
                header.subject = lines[at].text.split_once(':').unwrap_or_default().1;
            }
            header.length = at + 1;
            match header.next_field(&lines[at + 1..], field) {
                Some((distance, next)) => {
                    at += 1 + distance;
                    field = next;
                }
                None => break,
            }
        }
        header.length += wrapped_lines(&lines[at..], field);
        let names_people = header.has(Field::From) || header.has(Field::To);
        let is_header =
            header.has(Field::Trace) || (names_people && header.fields.len() >= MIN_FIELDS);
        if is_header { Some(header) } else { None }
    }

    fn has(&self, field: Field) -> bool {
        self.fields.contains(&field)
    }

    /// The field that follows `current` in this header, with its position in the lines below.
    fn next_field(&self, below: &[ClassifiedLine], current: Field) -> Option<(usize, Field)> {
        let mut blank_lines = 0;
        for (at, line) in below.iter().enumerate() {
            if line.is_blank() {
                blank_lines += 1;
                if blank_lines > MAX_BLANK_LINES {
                    return None;
                }
                continue;
            }
            let is_apart = blank_lines > 0;
            match Field::of(line.text) {
                Some(Field::Other) if is_apart => return None,
                Some(field @ (Field::Copy | Field::Trace)) if !is_apart => {
                    return Some((at, field));
                }
                // Any other field that comes again belongs to the next header.
                Some(field) if self.has(field) => {
                    return None;
                }
                Some(field) => return Some((at, field)),
                None if is_apart && !is_recipient_list(line.text) => return None,
                None if at >= MAX_WRAPPED_LINES && !current.names_people() => return None,
                None => blank_lines = 0,
            }
        }
        None
    }

    /// Marks the header, which starts at line `at`, and the lines above that belong to it.
    /// Returns the first line that it marked.
    pub fn mark(&self, lines: &mut [ClassifiedLine], at: usize) -> usize {
        let mut names_people = false;
        for line in &mut lines[at..at + self.length] {
            if let Some(field) = Field::of(line.text) {
                names_people = field.names_people();
            }
            mark_line(line, names_people);
        }

        // Fields such as "Message-ID" may come before those that we know.
        let is_other_field = |line: &&ClassifiedLine| {
            line.role.is_body_or_quote()
                && Field::of(line.text) == Some(Field::Other)
                && !line.text.ends_with(':')
        };
        let fields_start = at - lines[..at].iter().rev().take_while(is_other_field).count();
        let has_time = self.has(Field::Date) || self.has(Field::Sent);
        let sender_start = if has_time { at } else { notes_sender(&lines[..at]) };
        let start = title_start(&lines[..sender_start.min(fields_start)]);
        let mut is_below_time = false;
        for (number, line) in lines.iter_mut().enumerate().take(at).skip(start) {
            // Below the time come remarks such as "Please respond to".
            mark_line(line, number >= sender_start && !is_below_time);
            is_below_time |= number >= sender_start && has_time_of_day(line.text);
        }
        start
    }
}

/// Tells the headers in a digest from those in a chain of forwards.
#[derive(Default)]
pub struct DigestHeaders<'a> {
    /// Whether the text is a forward, once its first header has told.
    is_forward: Option<bool>,
    subjects: HashSet<&'a str>,
}

impl<'a> DigestHeaders<'a> {
    /// Whether the next header of a text opens another subject of a digest. `first_line` is the
    /// first that the header marked.
    pub fn is_new_subject(
        &mut self,
        header: &PastedHeader<'a>,
        first_line: &ClassifiedLine,
    ) -> bool {
        let is_plain =
            [Field::From, Field::Date, Field::Subject].iter().all(|&own| header.has(own));
        let has_title =
            is_header_title(first_line.text) && first_line.text.contains(char::is_alphabetic);
        let is_forward =
            *self.is_forward.get_or_insert(has_title || first_line.has_quote_marks || !is_plain);
        let subject = Subject::new(header.subject, Kind::Message).bare;
        !is_forward && is_plain && self.subjects.insert(subject)
    }
}

fn mark_line(line: &mut ClassifiedLine, names_people: bool) {
    if line.role.is_body_or_quote() {
        line.role = LineRole::QuotedFrame;
        line.names_people = names_people;
    }
}

/// How many further lines the last field of a header takes. `lines` starts with that field.
fn wrapped_lines(lines: &[ClassifiedLine], field: Field) -> usize {
    let below = &lines[1..];
    if field.names_people() {
        return below.iter().take_while(|line| is_recipient_list(line.text)).count();
    }
    let ends_paragraph = matches!(below, [next, after, ..] if !next.is_blank() && after.is_blank());
    usize::from(ends_paragraph && lines[0].text.len() >= MIN_WRAPPED_BYTES)
}

/// Whether a line has addresses, and besides them nothing but names.
pub fn is_recipient_list(line: &str) -> bool {
    let is_prose = |word: &str| word.starts_with(char::is_lowercase) && !word.contains('@');
    memchr::memchr(b'@', line.as_bytes()).is_some() && !line.split_whitespace().any(is_prose)
}

/// Where the sender and the time start that Notes puts at the end of the lines above a header.
/// Without them, that is the end.
fn notes_sender(above: &[ClassifiedLine]) -> usize {
    let written = above.iter().enumerate().rev().filter(|(_, line)| !line.is_blank());
    let mut near = written.take(1 + MAX_LINES_BELOW_TIME);
    let Some((time, line)) = near.find(|(_, line)| has_time_of_day(line.text)) else {
        return above.len();
    };
    // A sentence may have a time as well, but has more words in lower case than "on" and "at".
    let lower_case =
        line.text.split_whitespace().filter(|word| word.chars().all(char::is_lowercase));
    if is_dashed(line.text) || lower_case.count() > 2 {
        return above.len();
    }
    if !line.text.starts_with(|c: char| c.is_ascii_digit()) {
        // The sender is on the same line.
        return time;
    }
    let is_sender = |line: &&ClassifiedLine| !line.is_blank() && !is_dashed(line.text);
    let paragraph = above[..time].iter().rev().take(1 + MAX_SENDER_LINES).take_while(is_sender);
    match paragraph.count() {
        count @ ..=MAX_SENDER_LINES => time - count,
        _ => time - 1,
    }
}

/// Where a title such as `-----Original Message-----` starts at the end of the lines above a
/// header. Without one, that is the end.
fn title_start(above: &[ClassifiedLine]) -> usize {
    match above.iter().rposition(|line| !line.is_blank()) {
        Some(last) if is_header_title(above[last].text) => last,
        _ => above.len(),
    }
}

fn is_header_title(line: &str) -> bool {
    line.starts_with("--")
        || (line.ends_with(':') && (2..=MAX_TITLE_WORDS).contains(&line.split_whitespace().count()))
}

fn is_dashed(line: &str) -> bool {
    line.starts_with("---") || line.ends_with("---")
}

/// A rule with a name and a time in it, such as `--- Forwarded by Ann on 5/3/2001 9:30 ---`, which
/// may be wrapped. Gives its length in lines.
pub fn dated_rule(lines: &[ClassifiedLine]) -> Option<usize> {
    if !lines[0].text.starts_with("---") || !lines[0].text.contains(char::is_alphabetic) {
        return None;
    }
    let length = 1 + lines.iter().take(2).position(is_closed)?;
    if lines[..length].iter().any(|line| has_time_of_day(line.text)) { Some(length) } else { None }
}

fn is_closed(line: &ClassifiedLine) -> bool {
    line.text.ends_with("---")
}

fn has_time_of_day(line: &str) -> bool {
    line.as_bytes().array_windows().any(|[hour, colon, tens, units]| {
        *colon == b':' && [hour, tens, units].iter().all(|digit| digit.is_ascii_digit())
    })
}
