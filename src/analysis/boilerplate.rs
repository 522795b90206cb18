//! Footers, signatures and templates, learned as the lines that recur under many subjects.

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use rayon::slice::ParallelSliceMut;

use super::batch::{TokenisedLine, TokenisedText};
use super::layout::LineRole;

/// Under fewer subjects than this, a repeated line is just a repeated line.
const FEWEST_SUBJECTS: usize = 3;
const TEMPLATE_RUN: usize = 3;

/// How sure it is that a recurring line carries no topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Recurrence {
    /// It may be a much-pasted error or line of code, so it is dropped only at the foot of a text.
    Common,
    /// One sender's signature, or a robot's template. Never clustered.
    Template,
    /// A list's or a company's footer. Never clustered, and searched only on request.
    Footer,
}

/// One occurrence of a line in the sample that is learned from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineOccurrence {
    hash: u32,
    subject: u32,
    /// Who wrote it; 0 if that is unknown, as for a quoted line.
    sender: u32,
    words: u8,
    at_foot_of_message: bool,
    is_title: bool,
}

/// A title and a line of text with the same words are different lines.
fn hash(line: TokenisedLine) -> u32 {
    if line.role() == LineRole::Title { !line.hash } else { line.hash }
}

/// One hash for all of a text's own lines.
fn whole_hash(lines: &[TokenisedLine]) -> u32 {
    let own = lines.iter().filter(|line| line.role() == LineRole::Body);
    own.fold(1, |hash: u32, line| (hash.rotate_left(7) ^ line.hash).wrapping_mul(0x9E37_79B1))
}

impl LineOccurrence {
    /// A whole text, as if it were one line.
    pub fn whole(lines: &[TokenisedLine], subject: u32) -> Self {
        Self {
            hash: whole_hash(lines),
            subject,
            sender: 0,
            words: 0,
            at_foot_of_message: false,
            is_title: false,
        }
    }

    pub fn new(
        line: TokenisedLine,
        text: TokenisedText,
        subject: u32,
        sender: u32,
    ) -> Option<Self> {
        let sender = match line.role() {
            LineRole::Body | LineRole::Frame => sender,
            LineRole::Quote | LineRole::QuotedFrame => 0,
            LineRole::Title if text.is_message() => 0,
            _ => return None,
        };
        let at_foot_of_message = line.at_foot() && text.is_message();
        (line.words > 0).then_some(Self {
            hash: hash(line),
            is_title: line.role() == LineRole::Title,
            subject,
            sender,
            words: line.words,
            at_foot_of_message,
        })
    }
}

/// A learned line, as an index stores it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct BoilerplateLine {
    hash: u32,
    recurrence: u32,
}

pub fn learn(mut occurrences: Vec<LineOccurrence>, subjects: usize) -> Vec<BoilerplateLine> {
    occurrences.par_sort_unstable();
    let lines = occurrences.chunk_by(|a, b| a.hash == b.hash);
    let learned = lines.filter_map(|line| {
        Some(BoilerplateLine { hash: line[0].hash, recurrence: classify(line, subjects)? as u32 })
    });
    learned.collect()
}

fn classify(line: &[LineOccurrence], all_subjects: usize) -> Option<Recurrence> {
    let by_subject = || line.chunk_by(|a, b| a.subject == b.subject);
    let subjects = by_subject().count();
    if subjects < FEWEST_SUBJECTS {
        return None;
    }
    // Within a subject the known senders sort last.
    let mut senders: Vec<u32> = by_subject().map(|same| same[same.len() - 1].sender).collect();
    senders.retain(|&sender| sender != 0);
    senders.sort_unstable();
    let from_one = senders.chunk_by(|a, b| a == b).map(<[u32]>::len).max().unwrap_or(0);
    let personal = from_one >= FEWEST_SUBJECTS && from_one * 2 > senders.len();
    let at_foot = by_subject().filter(|same| same.iter().any(|o| o.at_foot_of_message)).count();
    let one_in = |parts: usize| subjects >= 5 && subjects * parts >= all_subjects;
    let words = line[0].words;

    if line[0].is_title {
        // Subjects that differ only in their numbers, as those of digests do.
        Some(if subjects >= 5 && words >= 3 { Recurrence::Template } else { Recurrence::Common })
    } else if words >= 2 && at_foot * 5 >= subjects * 4 && one_in(if personal { 10 } else { 500 }) {
        Some(Recurrence::Footer)
    } else if personal || words >= 5 && one_in(200) || one_in(20) {
        Some(Recurrence::Template)
    } else {
        Some(Recurrence::Common)
    }
}

/// The learned lines, ready to be looked up.
#[derive(Debug, Default)]
pub struct Boilerplate(HashMap<u32, Recurrence>);

impl Boilerplate {
    pub fn new(learned: &[BoilerplateLine]) -> Self {
        let kind = |line: &BoilerplateLine| match line.recurrence {
            0 => Recurrence::Common,
            1 => Recurrence::Template,
            _ => Recurrence::Footer,
        };
        Self(learned.iter().map(|line| (line.hash, kind(line))).collect())
    }

    fn recurrence(&self, line: TokenisedLine) -> Option<Recurrence> {
        self.0.get(&hash(line)).copied()
    }

    /// Replaces `out` with how each line of a text recurs. In a message, common lines that come in
    /// a run are a template too, as those of a newsletter or a pasted system report are.
    pub fn recurrences(
        &self,
        lines: &[TokenisedLine],
        text: TokenisedText,
        out: &mut Vec<Option<Recurrence>>,
    ) {
        out.clear();
        out.extend(lines.iter().map(|&line| self.recurrence(line)));
        let title = lines
            .iter()
            .take_while(|line| matches!(line.role(), LineRole::Tag | LineRole::Title))
            .count();
        for run in out[title..]
            .split_mut(Option::is_none)
            .filter(|run| text.is_message() && run.len() >= TEMPLATE_RUN)
        {
            run.iter_mut().for_each(|line| *line = (*line).max(Some(Recurrence::Template)));
        }
    }

    /// Whether the same text, numbers and addresses aside, stands under many subjects.
    pub fn is_form_letter(&self, lines: &[TokenisedLine]) -> bool {
        self.0.contains_key(&whole_hash(lines))
    }

    /// Whether a line is a footer in this text: the same words higher up are the author's own.
    pub fn is_footer(&self, line: TokenisedLine, text: TokenisedText) -> bool {
        let placed = line.at_foot() || line.role() != LineRole::Body;
        placed && text.is_message() && self.recurrence(line) == Some(Recurrence::Footer)
    }
}
