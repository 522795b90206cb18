//! The part that each line of a text plays, as far as its shape tells: quote, signature, notice.
//!
//! `classify_lines` first gives each line a role by itself. Each later pass, in a file of its own,
//! corrects those roles by what stands around the line.

mod blocks;
mod credits;
mod disclaimers;
mod foot;
mod greetings;
mod headers;
mod markup;
mod pieces;

use bytemuck::{CheckedBitPattern, NoUninit};
pub use foot::is_rule;

use crate::document::Kind;

/// Signatures and footers have at most this many lines. A longer passage is more likely the
/// author's own text, and losing that costs more than keeping a footer.
const MAX_FOOTER_LINES: usize = 14;
/// Some editors put the quoted person's initials or first name before the quote mark.
const MAX_QUOTE_NAME_BYTES: usize = 12;
/// Encoders write full lines of 60 characters or more, which is longer than any word.
const MIN_BLOB_BYTES: usize = 60;
/// A full line of uuencoding has 61 characters, and some encoders add a checksum.
const MAX_UUENCODED_BYTES: usize = 62;

/// The part that a line plays in its document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum LineRole {
    /// The reply marks and list tags of the title.
    Tag,
    /// The rest of the title.
    Title,
    /// The author's own words.
    Body,
    /// Someone else's words, marked or below an "original message" header.
    Quote,
    /// What surrounds the content: a greeting, attribution, pasted header, signature or notice.
    /// It is searchable, but it is not a topic.
    Frame,
    /// The same inside a quote.
    QuotedFrame,
    /// A person's name in a pasted header or a list of recipients.
    Name,
    /// The label of a field in a form, such as "Revision". Its value follows as a line of its own.
    Label,
    /// In a digest, the start of the header of each message that has a new subject.
    DigestHeader,
    /// Encoded data.
    Blob,
    Blank,
}

impl LineRole {
    /// Whether the line is the author's own title or text.
    #[inline]
    pub fn is_own_words(self) -> bool {
        matches!(self, Self::Title | Self::Body)
    }

    /// Whether the line comes from another message.
    #[inline]
    pub fn is_quoted(self) -> bool {
        matches!(self, Self::Quote | Self::QuotedFrame | Self::Name | Self::DigestHeader)
    }

    /// Whether the line is content of the text, the author's own or quoted.
    #[inline]
    pub fn is_body_or_quote(self) -> bool {
        matches!(self, Self::Body | Self::Quote)
    }
}

/// One line of a text, without its quote marks.
#[derive(Clone, Copy, Debug)]
pub struct ClassifiedLine<'a> {
    pub text: &'a str,
    pub role: LineRole,
    /// It stands where footers do: just below a rule, or in the closing paragraphs.
    pub at_foot: bool,
    pub has_quote_marks: bool,
    /// It lists senders or recipients.
    names_people: bool,
}

impl<'a> ClassifiedLine<'a> {
    pub fn new(text: &'a str, role: LineRole) -> Self {
        Self { text, role, at_foot: false, has_quote_marks: false, names_people: false }
    }

    fn is_blank(&self) -> bool {
        self.role == LineRole::Blank
    }
}

/// Splits a text into lines, and gives each its role.
pub fn classify_lines(text: &str, kind: Kind, is_reply: bool) -> Vec<ClassifiedLine<'_>> {
    let may_be_mail = kind != Kind::File;
    let mut lines = split_lines(text);
    let names_quoted_author = blocks::mark_blocks(&mut lines, may_be_mail, is_reply);
    if !is_reply && !names_quoted_author {
        // Nobody is being quoted, so `>` is a prompt.
        change_role(&mut lines, LineRole::Quote, LineRole::Body);
    }
    if may_be_mail {
        if disclaimers::may_have_disclaimer(text) {
            blocks::mark_disclaimers(&mut lines);
        }
        greetings::mark_greetings(&mut lines);
    }
    foot::mark_foot(&mut lines);
    pieces::split_pieces(lines, kind)
}

/// Where a line has its first colon, if that is within so many bytes.
#[inline]
fn first_colon(line: &str, max_bytes: usize) -> Option<usize> {
    memchr::memchr(b':', &line.as_bytes()[..line.len().min(max_bytes)])
}

fn change_role(lines: &mut [ClassifiedLine], from: LineRole, to: LineRole) {
    for line in lines {
        if line.role == from {
            line.role = to;
        }
    }
}

/// The lines of a text, each with the role that it seems to have by itself.
fn split_lines(text: &str) -> Vec<ClassifiedLine<'_>> {
    let newlines = memchr::memchr_iter(b'\n', text.as_bytes());
    // The room is for the last line too, and for the two lines that the title will add.
    let mut lines = Vec::with_capacity(newlines.clone().count() + 3);
    let mut start = 0;
    for end in newlines.chain([text.len()]) {
        lines.push(classify_line(text[start..end].trim_ascii()));
        start = end + 1;
    }
    lines
}

#[inline]
fn classify_line(line: &str) -> ClassifiedLine<'_> {
    let quoted = strip_quote_marks(line);
    let text = quoted.unwrap_or(line);
    let role = if text.is_empty() {
        LineRole::Blank
    } else if is_blob(text) {
        LineRole::Blob
    } else if quoted.is_some() {
        LineRole::Quote
    } else {
        LineRole::Body
    };
    ClassifiedLine { has_quote_marks: quoted.is_some(), ..ClassifiedLine::new(text, role) }
}

/// What follows a line's quote marks, if it has any.
fn strip_quote_marks(line: &str) -> Option<&str> {
    let name_length =
        line.bytes().take(MAX_QUOTE_NAME_BYTES).take_while(u8::is_ascii_alphabetic).count();
    let is_quoted = match line.as_bytes()[name_length..] {
        // A single letter before the mark makes a prompt, as in `R> plot(x)`.
        [b'>', b' ', ..] | [b'>'] | [b'>', b'>', ..] => name_length != 1,
        // These weaker marks count only at the very start.
        [b'>', ..] | [b'|' | b':', b' ' | b'>', ..] => name_length == 0,
        _ => false,
    };
    if !is_quoted {
        return None;
    }
    Some(line[name_length..].trim_start_matches(['>', '|', ':', ' ', '\t']))
}

fn is_blob(line: &str) -> bool {
    let bytes = line.as_bytes();
    bytes.len() >= MIN_BLOB_BYTES && (is_uuencoded(bytes) || is_base64(bytes))
}

fn is_uuencoded(line: &[u8]) -> bool {
    line.len() <= MAX_UUENCODED_BYTES
        && line.starts_with(b"M")
        && line.iter().all(|byte| (b'!'..=b'`').contains(byte))
}

fn is_base64(line: &[u8]) -> bool {
    line.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte))
        && line.iter().any(u8::is_ascii_uppercase)
        && line.iter().any(u8::is_ascii_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own_words(text: &str, is_reply: bool) -> Vec<&str> {
        let lines = classify_lines(text, Kind::Message, is_reply);
        lines.iter().filter(|line| line.role == LineRole::Body).map(|line| line.text).collect()
    }

    #[test]
    fn leaves_only_the_authors_words() {
        let text = "Hi Ann,\n\nOn 5 March 2019, Ann Roe <ann@example.org>\nwrote:\n> Slugs?\n  \
            AR> Snails?\nTry copper.\n\nBest regards,\nBo\nHead Gardener\n-- \nGarden Club";
        assert_eq!(own_words(text, true), ["Try copper."]);
    }

    #[test]
    fn an_outlook_original_is_a_quote() {
        let text =
            "Yes.\n\n-----Original Message-----\nFrom: Ann\nSent: Monday\nSubject: Slugs\n\nSlugs?";
        assert_eq!(own_words(text, true), ["Yes."]);
    }

    #[test]
    fn a_notes_reply_is_a_quote_with_its_sender_and_time() {
        let text = "Agreed.\n\n\tAnn Roe\n\t05/11/2001 04:32 PM\n\tPlease respond to ann\n\n\
            \t\tTo: Bo Lund/NA/Acme@Acme, Cy\nOkafor/NA/Acme@Acme\ncc:\n\nSubject: Slugs\n\nSlugs?";
        assert_eq!(own_words(text, true), ["Agreed."]);
        let lines = classify_lines(text, Kind::Message, true);
        let names = lines.iter().filter(|line| line.role == LineRole::Name).map(|line| line.text);
        assert_eq!(names.collect::<Vec<_>>(), ["Ann Roe", "Bo Lund", "Cy", "Okafor"]);
    }

    #[test]
    fn an_invitation_is_no_header() {
        let text = "Come.\n\nDate: Monday\nPlace: the shed\nSubject: slugs\n\nBring beer.";
        assert!(own_words(text, false).contains(&"Bring beer."));
    }

    #[test]
    fn drops_a_legal_notice_but_not_talk_of_secrets() {
        let text = "Keep this confidential, and delete the draft.\n\n\
            This mail is confidential. If you are not the intended\nrecipient, any use of it is\n\
            prohibited. If you got it in error, tell the sender.";
        assert_eq!(own_words(text, false), ["Keep this confidential, and delete the draft."]);
    }

    #[test]
    fn drops_markup_and_the_marks_of_attachments() {
        let text = "[IMAGE]Slugs&nbsp;<font size=2>eat</font> x[1] <- a<b & <div>\n\n\
            <<Plan B.doc>>\n - Plan B.doc\n(See attached file: Plan B.doc)\n- try it with read.csv";
        let words = own_words(text, false).concat();
        assert_eq!(words, "Slugseat x[1] <- a<b & <div>>- try it with read.csv");
    }

    #[test]
    fn drops_the_trace_lines_of_a_forwarded_message() {
        let text = "Look.\nReceived: from a.example.org by\nb.example.org with ESMTP\n\
            Received: by c.example.org\nX-Mailer: Post\nFrom: Ann\n\nSlugs?";
        assert_eq!(own_words(text, false), ["Look."]);
        let lines = classify_lines(text, Kind::Message, false);
        let quotes = lines.iter().filter(|line| line.role == LineRole::Quote).map(|line| line.text);
        assert_eq!(quotes.collect::<Vec<_>>(), ["Slugs?"]);
    }

    #[test]
    fn a_prompt_is_no_quote() {
        assert_eq!(own_words("This fails:\n> plot(x)", false), ["This fails:", "plot(x)"]);
    }

    #[test]
    fn drops_armour_and_notices() {
        let text = "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA1\n\nSigned.\n\
            -----BEGIN PGP SIGNATURE-----\nVersion: 1\n\nabcd\n-----END PGP SIGNATURE-----\n\
            -------- part --------\nAn attachment was removed...\nName: a.png";
        assert_eq!(own_words(text, false), ["Signed."]);
    }
}
