//! Footers, signatures and templates, learned as the lines that recur under many subjects.
//!
//! Subjects are counted, not messages, because a line that is quoted all through one long thread
//! is that thread's topic.

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use rayon::slice::ParallelSliceMut;

use super::batch::{TokenisedLine, TokenisedText};
use super::layout::LineRole;

/// A line under only two subjects may just be from a thread whose subject changed.
const MIN_SUBJECTS: usize = 3;
/// A line needs this many subjects before its share of all subjects counts, since in a small
/// collection any share is easily reached.
const MIN_SUBJECTS_FOR_SHARE: usize = 5;

/// A footer has at least this many words; a single one is more likely a name.
const MIN_FOOTER_WORDS: u8 = 2;
/// A footer stands at the foot under at least this percentage of its subjects. Quoting moves it
/// elsewhere now and then.
const MIN_PERCENT_AT_FOOT: usize = 80;
/// A footer is found under one subject in this many. The bar is low, since a collection can mix
/// many lists.
const FOOTER_ONE_IN: usize = 500;
/// The same for a line that mostly one person sends, which is otherwise their signature.
const PERSONAL_FOOTER_ONE_IN: usize = 10;

/// People seldom write the same line of this many words by chance...
const MIN_SENTENCE_WORDS: u8 = 5;
/// ...so such a line is a template if it is found under one subject in this many.
const SENTENCE_TEMPLATE_ONE_IN: usize = 200;
/// A shorter line must be much commoner.
const TEMPLATE_ONE_IN: usize = 20;
/// Titles of fewer words, such as "Question 2", are alike by chance.
const MIN_TEMPLATE_TITLE_WORDS: u8 = 3;
/// This many recurring lines in a row are a template, however rare each of them is.
const MIN_TEMPLATE_RUN: usize = 3;

/// The sender of a quoted line, or of a document that is not a message.
const UNKNOWN_SENDER: u32 = 0;

/// What a recurring line is, in rising order of certainty that it carries no topic. Indexes store
/// the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Recurrence {
    /// It may be a much-pasted error or line of code, so it is dropped only at the foot of a text.
    Common = 0,
    /// One sender's signature, or a robot's template. Never clustered.
    Template = 1,
    /// A list's or a company's footer. Never clustered.
    Footer = 2,
}

/// A learned line, as an index stores it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct BoilerplateLine {
    hash: u32,
    recurrence: u32,
}

impl BoilerplateLine {
    fn recurrence(self) -> Recurrence {
        match self.recurrence {
            0 => Recurrence::Common,
            1 => Recurrence::Template,
            _ => Recurrence::Footer,
        }
    }
}

/// The hash under which a line is learned. A title and a line of text with the same words differ.
fn line_hash(line: TokenisedLine) -> u32 {
    if line.role() == LineRole::Title { !line.hash } else { line.hash }
}

/// One hash for all the body lines of a text. Indexes store it, so the mixing must never change.
fn body_hash(lines: &[TokenisedLine]) -> u32 {
    let mut hash = 1u32;
    for line in lines.iter().filter(|line| line.role() == LineRole::Body) {
        hash = (hash.rotate_left(7) ^ line.hash).wrapping_mul(0x9E37_79B1);
    }
    hash
}

/// One occurrence of a line in the sample. They sort by line, then subject, then sender.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineOccurrence {
    hash: u32,
    subject: u32,
    sender: u32,
    words: u8,
    at_foot_of_message: bool,
    is_title: bool,
}

impl LineOccurrence {
    /// `None` for a line that cannot be boilerplate.
    pub fn new(
        line: TokenisedLine,
        text: TokenisedText,
        subject: u32,
        sender: u32,
    ) -> Option<Self> {
        if line.words == 0 {
            return None;
        }
        let sender = match line.role() {
            LineRole::Body | LineRole::Frame => sender,
            LineRole::Quote | LineRole::QuotedFrame => UNKNOWN_SENDER,
            LineRole::Title if text.is_message() => UNKNOWN_SENDER,
            LineRole::Title
            | LineRole::Tag
            | LineRole::Name
            | LineRole::Label
            | LineRole::DigestHeader
            | LineRole::Blob
            | LineRole::Blank => return None,
        };
        Some(Self {
            hash: line_hash(line),
            subject,
            sender,
            words: line.words,
            at_foot_of_message: line.at_foot() && text.is_message(),
            is_title: line.role() == LineRole::Title,
        })
    }

    /// The whole body of a text as if it were one line, which is how form letters are found.
    pub fn of_whole_body(lines: &[TokenisedLine], subject: u32) -> Self {
        Self {
            hash: body_hash(lines),
            subject,
            sender: UNKNOWN_SENDER,
            words: 0,
            at_foot_of_message: false,
            is_title: false,
        }
    }
}

/// Finds the recurring lines of a sample that has `all_subjects` different subjects.
pub fn learn(mut occurrences: Vec<LineOccurrence>, all_subjects: usize) -> Vec<BoilerplateLine> {
    occurrences.par_sort_unstable();
    let mut learned = Vec::new();
    for same_line in occurrences.chunk_by(|a, b| a.hash == b.hash) {
        if let Some(stats) = LineStats::of(same_line) {
            let recurrence = stats.classify(all_subjects) as u32;
            learned.push(BoilerplateLine { hash: same_line[0].hash, recurrence });
        }
    }
    learned
}

/// What the sample shows of one recurring line.
struct LineStats {
    words: u8,
    is_title: bool,
    /// How many subjects it is found under.
    subjects: usize,
    /// Under how many of those it stands at the foot of a message.
    subjects_at_foot: usize,
    /// Whether one person sends it under most of the subjects where the sender is known.
    is_personal: bool,
}

impl LineStats {
    /// Sums up the sorted occurrences of one line. `None` if it does not recur enough.
    fn of(occurrences: &[LineOccurrence]) -> Option<Self> {
        let by_subject = occurrences.chunk_by(|a, b| a.subject == b.subject);
        let subjects = by_subject.clone().count();
        if subjects < MIN_SUBJECTS {
            return None;
        }
        let mut senders = Vec::new();
        let mut subjects_at_foot = 0;
        for same_subject in by_subject {
            // Within a subject the known senders sort last.
            let sender = same_subject[same_subject.len() - 1].sender;
            if sender != UNKNOWN_SENDER {
                senders.push(sender);
            }
            if same_subject.iter().any(|occurrence| occurrence.at_foot_of_message) {
                subjects_at_foot += 1;
            }
        }
        senders.sort_unstable();
        let most_from_one = senders.chunk_by(|a, b| a == b).map(<[u32]>::len).max().unwrap_or(0);
        Some(Self {
            words: occurrences[0].words,
            is_title: occurrences[0].is_title,
            subjects,
            subjects_at_foot,
            is_personal: most_from_one >= MIN_SUBJECTS && most_from_one * 2 > senders.len(),
        })
    }

    fn classify(&self, all_subjects: usize) -> Recurrence {
        if self.is_footer(all_subjects) {
            Recurrence::Footer
        } else if self.is_template(all_subjects) {
            Recurrence::Template
        } else {
            Recurrence::Common
        }
    }

    fn is_footer(&self, all_subjects: usize) -> bool {
        let one_in = if self.is_personal { PERSONAL_FOOTER_ONE_IN } else { FOOTER_ONE_IN };
        !self.is_title
            && self.words >= MIN_FOOTER_WORDS
            && self.subjects_at_foot * 100 >= self.subjects * MIN_PERCENT_AT_FOOT
            && self.has_share(one_in, all_subjects)
    }

    fn is_template(&self, all_subjects: usize) -> bool {
        if self.is_title {
            // These are subjects that differ only in their numbers, as those of digests do.
            return self.subjects >= MIN_SUBJECTS_FOR_SHARE
                && self.words >= MIN_TEMPLATE_TITLE_WORDS;
        }
        let is_sentence = self.words >= MIN_SENTENCE_WORDS;
        let one_in = if is_sentence { SENTENCE_TEMPLATE_ONE_IN } else { TEMPLATE_ONE_IN };
        self.is_personal || self.has_share(one_in, all_subjects)
    }

    /// Whether it is found under at least one subject in `one_in`.
    fn has_share(&self, one_in: usize, all_subjects: usize) -> bool {
        self.subjects >= MIN_SUBJECTS_FOR_SHARE && self.subjects * one_in >= all_subjects
    }
}

/// The learned lines, ready to be looked up.
#[derive(Debug, Default)]
pub struct Boilerplate {
    by_hash: HashMap<u32, Recurrence>,
}

impl Boilerplate {
    pub fn new(learned: &[BoilerplateLine]) -> Self {
        Self { by_hash: learned.iter().map(|line| (line.hash, line.recurrence())).collect() }
    }

    pub fn recurrence(&self, line: TokenisedLine) -> Option<Recurrence> {
        self.by_hash.get(&line_hash(line)).copied()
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
        if !text.is_message() {
            return;
        }
        let in_title =
            |line: &&TokenisedLine| matches!(line.role(), LineRole::Tag | LineRole::Title);
        let title_lines = lines.iter().take_while(in_title).count();
        for run in out[title_lines..].split_mut(Option::is_none) {
            if run.len() < MIN_TEMPLATE_RUN {
                continue;
            }
            for recurrence in run {
                if *recurrence == Some(Recurrence::Common) {
                    *recurrence = Some(Recurrence::Template);
                }
            }
        }
    }

    /// Whether the same body, numbers and addresses aside, is found under many subjects.
    pub fn is_form_letter(&self, lines: &[TokenisedLine]) -> bool {
        self.by_hash.contains_key(&body_hash(lines))
    }
}
