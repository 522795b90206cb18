//! The part that each line of a text plays, as far as its shape tells: quote, signature, notice.

use bytemuck::{CheckedBitPattern, NoUninit};

use super::language::WordLists;
use crate::document::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum LineRole {
    /// The reply marks and list tags of the title.
    Tag,
    Title,
    /// The author's own words.
    Body,
    /// Someone else's words, marked or below an "original message" header.
    Quote,
    /// A greeting, attribution, pasted header, signature or notice: searchable, but no topic.
    Frame,
    /// The same inside a quote.
    QuotedFrame,
    /// Encoded data.
    Blob,
    Blank,
}

/// One line of a text, without its quote marks.
#[derive(Clone, Copy, Debug)]
pub struct ClassifiedLine<'a> {
    pub text: &'a str,
    pub role: LineRole,
    /// It stands where footers do: just below a rule, or in the closing paragraphs.
    pub at_foot: bool,
}

/// Signatures and footers are at most this many lines long.
const FOOT_LINES: usize = 14;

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
const SENDER_HEADERS: [&str; 5] = ["From", "Von", "De", "Da", "Van"];

/// The lines of a text. Outside a reply `>` is a prompt rather than a quote.
pub fn lay_out(text: &str, kind: Kind, is_reply: bool) -> Vec<ClassifiedLine<'_>> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes());
    let mut laid = Vec::with_capacity(ends.clone().count() + 3);
    let (lines, mut start) = (&mut laid, 0);
    let mut has_marks = false;
    for end in ends.chain([text.len()]) {
        let line = &text[std::mem::replace(&mut start, end + 1)..end];
        let (text, quoted) = unquote(line.trim_ascii());
        has_marks |= quoted;
        let role = match text {
            "" => LineRole::Blank,
            _ if is_blob(text) => LineRole::Blob,
            _ if quoted => LineRole::Quote,
            _ => LineRole::Body,
        };
        lines.push(ClassifiedLine { text, role, at_foot: false });
    }
    let mut attributed = false;
    let mut at = 0;
    while at < lines.len() {
        let skipped = armour(&mut lines[at..]).or_else(|| {
            (kind != Kind::File).then(|| mail_block(lines, at, &mut attributed)).flatten()
        });
        at += skipped.unwrap_or(1);
    }
    if has_marks && !is_reply && !attributed {
        let prompts = lines.iter_mut().filter(|line| line.role == LineRole::Quote);
        prompts.for_each(|line| line.role = LineRole::Body);
    }
    if kind != Kind::File {
        frame_courtesies(lines);
    }
    mark_foot(lines);
    laid
}

fn unquote(line: &str) -> (&str, bool) {
    // Some editors put the quoted person's initials or name before the mark.
    let name = line.bytes().take(12).take_while(u8::is_ascii_alphabetic).count();
    let marked = match line.as_bytes()[name..] {
        [b'>', b' ', ..] | [b'>'] | [b'>', b'>', ..] => name != 1,
        [b'>', ..] | [b'|' | b':', b' ' | b'>', ..] => name == 0,
        _ => false,
    };
    if marked {
        (line[name..].trim_start_matches(['>', '|', ':', ' ', '\t']), true)
    } else {
        (line, false)
    }
}

fn is_blob(line: &str) -> bool {
    let bytes = line.as_bytes();
    if bytes.len() < 60 {
        return false;
    }
    let uuencoded =
        bytes.len() <= 62 && bytes[0] == b'M' && bytes.iter().all(|b| (33..=96).contains(b));
    let base64 = || {
        bytes.iter().all(|b| b.is_ascii_alphanumeric() || b"+/=".contains(b))
            && bytes.iter().any(u8::is_ascii_uppercase)
            && bytes.iter().any(u8::is_ascii_lowercase)
    };
    uuencoded || base64()
}

fn frame(lines: &mut [ClassifiedLine]) -> usize {
    for line in lines.iter_mut() {
        line.role = match line.role {
            LineRole::Body => LineRole::Frame,
            LineRole::Quote => LineRole::QuotedFrame,
            other => other,
        };
    }
    lines.len()
}

fn paragraph_length(lines: &[ClassifiedLine]) -> usize {
    lines.iter().take(FOOT_LINES).take_while(|line| line.role != LineRole::Blank).count()
}

/// Frames the PGP or PEM armour that `lines` starts with.
fn armour(lines: &mut [ClassifiedLine]) -> Option<usize> {
    let name = lines[0].text.strip_prefix("-----BEGIN ")?;
    let length = if name.contains("SIGNED MESSAGE") {
        1 + lines[1..].iter().take_while(|line| line.text.starts_with("Hash:")).count()
    } else {
        let next = lines[1..].iter().position(|line| line.text.starts_with("-----"));
        next.filter(|&next| lines[next + 1].text.starts_with("-----END")).map_or(1, |end| end + 2)
    };
    Some(frame(&mut lines[..length]))
}

/// Marks the block of mail furniture that starts at line `at`, and gives its length.
fn mail_block(lines: &mut [ClassifiedLine], at: usize, attributed: &mut bool) -> Option<usize> {
    let ClassifiedLine { text, role, .. } = lines[at];
    if !matches!(role, LineRole::Body | LineRole::Quote) {
        return None;
    }
    let rest = &lines[at + 1..];
    let length = if text == "--" {
        let same = |line: &&ClassifiedLine| line.role == role || line.role == LineRole::Blank;
        let block = rest.iter().take(3 * FOOT_LINES).take_while(same);
        let written = block.clone().filter(|line| line.role != LineRole::Blank).count();
        1 + if written <= FOOT_LINES { block.count() } else { 0 }
    } else if text.starts_with("-----") && rest.first().is_some_and(|l| l.text.ends_with("...")) {
        // A list server's notice of an attachment that it removed.
        1 + paragraph_length(rest)
    } else if text.starts_with("[[") && text.ends_with("]]") {
        1
    } else if let Some(length) = pasted_header(&lines[at..]) {
        *attributed = true;
        quote_original(lines, at, length);
        length
    } else if is_attribution(text, role, rest) {
        *attributed = true;
        // An attribution that was wrapped has its date or address on the line above.
        let above = at.checked_sub(1).filter(|&above| {
            let ClassifiedLine { text, role: own, .. } = lines[above];
            own == role && (text.contains(['@', '<']) || text.starts_with("On ") && has_digit(text))
        });
        frame(&mut lines[above.unwrap_or(at)..at]);
        1
    } else {
        return None;
    };
    Some(frame(&mut lines[at..at + length]))
}

fn header_name(line: &str) -> Option<&str> {
    let colon = line.bytes().take(16).position(|byte| byte == b':')?;
    let name = line[..colon].trim_matches(['*', ' ']);
    (name.starts_with(char::is_uppercase) && !name.contains(|c: char| c.is_ascii_digit()))
        .then_some(name)
}

/// The length of the header of a forwarded or "original" message.
fn pasted_header(lines: &[ClassifiedLine]) -> Option<usize> {
    let first = lines[0].text;
    if !matches!(first.as_bytes()[0], b'F' | b'V' | b'D' | b'*') {
        return None;
    }
    header_name(first).filter(|name| SENDER_HEADERS.contains(name))?;
    let paragraph = &lines[..paragraph_length(lines)];
    let is_header = |line: &ClassifiedLine| header_name(line.text).is_some();
    let last = paragraph.iter().rposition(is_header)?;
    (paragraph.iter().filter(|line| is_header(line)).count() >= 3).then_some(last + 1)
}

/// Below a pasted header comes the original, unless that has quote marks of its own.
fn quote_original(lines: &mut [ClassifiedLine], header: usize, length: usize) {
    let written = |line: &ClassifiedLine| line.role != LineRole::Blank;
    if let Some(title) = lines[..header].iter().rposition(written)
        && lines[title].text.starts_with("--")
    {
        frame(&mut lines[title..=title]);
    }
    let unmarked = lines[header].role == LineRole::Body;
    let below = &mut lines[header + length..];
    if unmarked && below.iter().find(|line| written(line)).is_some_and(|l| l.role == LineRole::Body)
    {
        let own = below.iter_mut().filter(|line| line.role == LineRole::Body);
        own.for_each(|line| line.role = LineRole::Quote);
    }
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

fn is_attribution(text: &str, role: LineRole, rest: &[ClassifiedLine]) -> bool {
    if !(text.ends_with(':') || text.ends_with("...")) || text.len() > 200 {
        return false;
    }
    let opens_quote = role == LineRole::Body
        && rest
            .iter()
            .take(3)
            .find(|l| l.role != LineRole::Blank)
            .is_some_and(|l| l.role == LineRole::Quote);
    let names_someone = text.contains(['@', '<']);
    let has_verb = || ATTRIBUTION_VERBS.iter().any(|verb| text.contains(verb));
    (opens_quote && names_someone)
        || ((opens_quote || names_someone || role == LineRole::Quote || has_digit(text))
            && has_verb())
}

/// Whether a line has at most `most` words, with a greeting among its first three.
fn is_courtesy(line: &str, most: usize) -> bool {
    line.len() <= 12 * most && {
        let words = || line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words().count() <= most
            && words()
                .take(3)
                .any(|word| WordLists::holding(&word.to_lowercase()).meets(WordLists::GREETINGS))
    }
}

/// Frames the greeting, and the farewell with the short lines below it.
fn frame_courtesies(lines: &mut [ClassifiedLine]) {
    let own: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].role == LineRole::Body).collect();
    let [first, _, ..] = own[..] else { return };
    if is_courtesy(lines[first].text, 4) {
        lines[first].role = LineRole::Frame;
    }
    let foot = own[1..].iter().rev().take(FOOT_LINES).take_while(|&&at| lines[at].text.len() <= 64);
    if let Some(&farewell) = foot.filter(|&&at| is_courtesy(lines[at].text, 4)).last() {
        own.iter().filter(|&&at| at >= farewell).for_each(|&at| lines[at].role = LineRole::Frame);
    }
}

/// Whether a line is a rule such as `-- ` or `______`.
pub fn is_rule(line: &str) -> bool {
    line == "--" || line.len() >= 3 && line.bytes().take(8).all(|byte| b"-_=*~.+#".contains(&byte))
}

fn mark_foot(lines: &mut [ClassifiedLine]) {
    let Some(first) = lines.iter().position(|line| line.role != LineRole::Blank) else { return };
    let mut below_rule = 0;
    for line in lines[first + 1..].iter_mut().filter(|line| line.role != LineRole::Blank) {
        below_rule = if is_rule(line.text) { FOOT_LINES } else { below_rule.saturating_sub(1) };
        line.at_foot = below_rule > 0;
    }
    let opening = lines[first..].iter().take_while(|line| line.role != LineRole::Blank).count();
    let paragraphs = lines[first + opening..].split_mut(|line| line.role == LineRole::Blank);
    let closing = paragraphs.rev().filter(|paragraph| !paragraph.is_empty()).take(2);
    closing
        .flat_map(|lines| lines.iter_mut().rev())
        .take(FOOT_LINES)
        .for_each(|l| l.at_foot = true);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own_words(text: &str, is_reply: bool) -> Vec<&str> {
        let lines = lay_out(text, Kind::Message, is_reply);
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
