//! Blocks of lines that are not content: armour, signatures, notices, pasted headers and the
//! lines that introduce a quote.
//!
//! Each kind has a function that is given the lines from some point on, and returns the length of
//! the block if one starts there. To recognise another kind, add it to `find_mail_block`.

use super::headers::{DigestHeaders, PastedHeader, dated_rule, is_recipient_list};
use super::markup::is_attachment_mark;
use super::{
    ClassifiedLine, LineRole, MAX_FOOTER_LINES, change_role, credits, disclaimers, is_rule,
};

/// "Wrote", as mail programs put it in an attribution such as "On Monday, Ann wrote:".
const ATTRIBUTION_VERBS: [&str; 10] = [
    "wrote",
    "writes",
    "schrieb",
    "écrit",
    "escribió",
    "escreveu",
    "scritto",
    "schreef",
    "skrev",
    "napisał",
];
/// A date, a name and an address fit in this; a longer line is a sentence of the author's.
const MAX_ATTRIBUTION_BYTES: usize = 200;
/// A quote starts within this many lines of its attribution, which allows for two blank ones.
const MAX_LINES_TO_QUOTE: usize = 3;

/// Signatures converted from HTML have blank lines between their lines, so the search for the end
/// of one covers more lines than it may have.
const MAX_SIGNATURE_SPAN: usize = 3 * MAX_FOOTER_LINES;

/// A block that only mail has.
enum MailBlock<'a> {
    /// A signature or a notice, of this many lines.
    Plain(usize),
    /// The header of a forwarded or "original" message.
    PastedHeader(PastedHeader<'a>),
    /// A line of names and addresses.
    Recipients,
    /// The line that introduces a quote.
    Attribution,
}

/// Marks every block as a frame. Returns whether any of them names the author of a quote.
pub fn mark_blocks(lines: &mut [ClassifiedLine], may_be_mail: bool, is_reply: bool) -> bool {
    let mut names_quoted_author = false;
    let mut digest = DigestHeaders::default();
    let mut at = 0;
    while at < lines.len() {
        let length = if let Some(length) = armour(&lines[at..]) {
            length
        } else if may_be_mail && let Some(block) = find_mail_block(&lines[at..]) {
            match block {
                MailBlock::Plain(length) => length,
                MailBlock::PastedHeader(header) => {
                    names_quoted_author = true;
                    let is_unmarked = lines[at].role == LineRole::Body;
                    let start = header.mark(lines, at);
                    if !is_reply && digest.is_new_subject(&header, &lines[start]) {
                        lines[at].role = LineRole::DigestHeader;
                    }
                    // If the author wrote nothing above it, the original is the text.
                    if is_unmarked && (is_reply || has_body(&lines[..at])) {
                        mark_original(&mut lines[at + header.length..]);
                    }
                    header.length
                }
                MailBlock::Recipients => {
                    lines[at].names_people = true;
                    1
                }
                MailBlock::Attribution => {
                    names_quoted_author = true;
                    if at > 0 && starts_attribution(&lines[at - 1], &lines[at]) {
                        mark_as_frame(&mut lines[at - 1..at]);
                    }
                    1
                }
            }
        } else {
            at += 1;
            continue;
        };
        mark_as_frame(&mut lines[at..at + length]);
        at += length;
    }
    names_quoted_author
}

/// Marks each paragraph that is a legal notice as a frame.
pub fn mark_disclaimers(lines: &mut [ClassifiedLine]) {
    for paragraph in lines.split_mut(|line| !line.role.is_body_or_quote() || is_rule(line.text)) {
        if disclaimers::is_disclaimer(paragraph) {
            mark_as_frame(paragraph);
        }
    }
}

fn find_mail_block<'a>(lines: &[ClassifiedLine<'a>]) -> Option<MailBlock<'a>> {
    if !lines[0].role.is_body_or_quote() {
        return None;
    }
    if let Some(length) = signature(lines) {
        return Some(MailBlock::Plain(length));
    }
    if let Some(length) = server_notice(lines) {
        return Some(MailBlock::Plain(length));
    }
    if let Some(length) = dated_rule(lines) {
        return Some(MailBlock::Plain(length));
    }
    if let Some(header) = PastedHeader::find(lines) {
        return Some(MailBlock::PastedHeader(header));
    }
    if is_attribution(lines) {
        return Some(MailBlock::Attribution);
    }
    let text = lines[0].text;
    if is_recipient_list(text) && text.matches('@').count() > 1 && text.contains([',', ';']) {
        return Some(MailBlock::Recipients);
    }
    if ["Forwarded-by:", "Forwarded by:"].iter().any(|field| text.starts_with(field)) {
        return Some(MailBlock::Recipients);
    }
    if credits::is_credit(text) || is_attachment_mark(text) {
        return Some(MailBlock::Plain(1));
    }
    None
}

fn mark_as_frame(lines: &mut [ClassifiedLine]) {
    change_role(lines, LineRole::Body, LineRole::Frame);
    change_role(lines, LineRole::Quote, LineRole::QuotedFrame);
}

/// The number of lines before the first blank one, up to the length of a footer.
fn paragraph_length(lines: &[ClassifiedLine]) -> usize {
    lines.iter().take(MAX_FOOTER_LINES).take_while(|line| !line.is_blank()).count()
}

/// PGP or PEM armour.
fn armour(lines: &[ClassifiedLine]) -> Option<usize> {
    let label = lines[0].text.strip_prefix("-----BEGIN ")?;
    let below = &lines[1..];
    if label.contains("SIGNED MESSAGE") {
        // The signed text that follows is content.
        let hash_lines = below.iter().take_while(|line| line.text.starts_with("Hash:")).count();
        return Some(1 + hash_lines);
    }
    match below.iter().position(|line| line.text.starts_with("-----")) {
        Some(inner_lines) if below[inner_lines].text.starts_with("-----END") => {
            Some(inner_lines + 2)
        }
        _ => Some(1),
    }
}

/// A `--` line, and what follows it if that is short enough to be a signature.
fn signature(lines: &[ClassifiedLine]) -> Option<usize> {
    let separator = lines[0];
    if separator.text != "--" {
        return None;
    }
    let below = lines[1..].iter().take(MAX_SIGNATURE_SPAN);
    let block = below.take_while(|line| line.role == separator.role || line.is_blank());
    let written_lines = block.clone().filter(|line| !line.is_blank()).count();
    if written_lines > MAX_FOOTER_LINES {
        return Some(1);
    }
    Some(1 + block.count())
}

/// A list server's notice that it removed an attachment or an HTML part.
fn server_notice(lines: &[ClassifiedLine]) -> Option<usize> {
    let first = lines[0].text;
    let below = &lines[1..];
    if first.starts_with("-----") && below.first().is_some_and(|line| line.text.ends_with("...")) {
        return Some(1 + paragraph_length(below));
    }
    if first.starts_with("[[") && first.ends_with("]]") {
        return Some(1);
    }
    None
}

fn has_body(lines: &[ClassifiedLine]) -> bool {
    lines.iter().rev().any(|line| line.role == LineRole::Body)
}

/// Marks all the lines below a pasted header as a quote, unless they have quote marks of their own.
fn mark_original(below: &mut [ClassifiedLine]) {
    let first_written = below.iter().find(|line| !line.is_blank());
    if first_written.is_some_and(|line| line.role == LineRole::Body) {
        change_role(below, LineRole::Body, LineRole::Quote);
    }
}

/// Whether the first line introduces a quote, as "On Monday, Ann wrote:" does.
fn is_attribution(lines: &[ClassifiedLine]) -> bool {
    let ClassifiedLine { text, role, .. } = lines[0];
    let leads_on = text.ends_with(':') || text.ends_with("...");
    if !leads_on || text.len() > MAX_ATTRIBUTION_BYTES {
        return false;
    }
    let next_written = lines[1..].iter().take(MAX_LINES_TO_QUOTE).find(|line| !line.is_blank());
    let opens_quote =
        role == LineRole::Body && next_written.is_some_and(|line| line.role == LineRole::Quote);
    let has_address = has_address(text);
    if opens_quote && has_address {
        return true;
    }
    // The verb alone is not enough, since "this is what I wrote:" has it too.
    let has_other_sign = opens_quote || has_address || role == LineRole::Quote || has_digit(text);
    has_other_sign && ATTRIBUTION_VERBS.iter().any(|verb| text.contains(verb))
}

/// Whether the line above an attribution is its first half, with the date or the address.
fn starts_attribution(above: &ClassifiedLine, attribution: &ClassifiedLine) -> bool {
    let has_date = above.text.starts_with("On ") && has_digit(above.text);
    above.role == attribution.role && (has_date || has_address(above.text))
}

fn has_address(text: &str) -> bool {
    text.contains(['@', '<'])
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}
