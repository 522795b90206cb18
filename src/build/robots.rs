//! Telling the mail of programs from that of people, by what recurs in the collection.
//!
//! Messages that have a shape in common form a series. A series is a robot's if it runs over many
//! threads and is seldom part of a conversation. Every commit decides afresh for all messages, so
//! that a robot is found as soon as it has sent enough.

use foldhash::{HashMap, HashSet};
use rayon::slice::ParallelSliceMut;

use crate::document::Row;
use crate::index::{Documents, MessageTraits};

/// A person may well start three or four messages with the same two lines.
const MIN_THREADS_WITH_OPENING: usize = 5;
/// One line or a title is weaker evidence, so more threads must have it...
const MIN_THREADS_WITH_LINE: usize = 8;
/// ...and one in this many of its sender's messages, so that it is not alike by chance.
const LINE_ONE_IN: usize = 20;
/// A robot sends from few places. A form that the public fills in, whose text is people's own,
/// comes from about as many domains as it has messages.
const MIN_MESSAGES_PER_DOMAIN: usize = 3;
/// At most one in this many of a robot's messages quotes or is answered. On a list, more than half
/// of people's messages do.
const CONVERSATION_ONE_IN: usize = 4;
/// For the weaker evidence, the same holds of all that the sender writes, and more strictly.
const SENDER_CONVERSATION_ONE_IN: usize = 10;
/// A robot mostly sends again within this many days. Someone who announces each release in the
/// same words does not.
const MAX_USUAL_PAUSE_DAYS: i64 = 15;
const DAY: i64 = 24 * 60 * 60;

struct SentMessage<'a> {
    row: Row,
    traits: &'a MessageTraits,
    /// Whether it quotes, or someone else writes in its thread.
    is_conversation: bool,
}

#[derive(Clone, Copy, Default)]
struct Sender {
    messages: usize,
    conversations: usize,
    robot_messages: usize,
}

impl Sender {
    fn seldom_converses(self) -> bool {
        self.conversations * SENDER_CONVERSATION_ONE_IN <= self.messages
    }

    /// Whether it is a robot altogether. Someone who commits and also talks is not.
    fn is_robot(self) -> bool {
        self.seldom_converses()
            && self.robot_messages >= MIN_THREADS_WITH_OPENING
            && 2 * self.robot_messages >= self.messages
    }
}

/// The rows that programs wrote.
pub fn find(documents: &Documents) -> Vec<Row> {
    let traits = documents.traits();
    if traits.is_empty() {
        return Vec::new();
    }
    let mut is_robot: Vec<bool> = traits.iter().map(|traits| traits.is_automatic != 0).collect();
    let mut messages = messages_with_senders(documents);
    let mut senders = HashMap::<u32, Sender>::default();
    for message in &messages {
        let sender = senders.entry(message.traits.sender).or_default();
        sender.messages += 1;
        sender.conversations += usize::from(message.is_conversation);
    }

    let mut mark = |series: &[&SentMessage]| {
        // A message that quotes is a person's answer, even if it keeps the robot's title.
        for message in series.iter().filter(|message| message.traits.quotes == 0) {
            is_robot[message.row.index()] = true;
        }
    };
    for series in series_by(&messages, |traits| traits.opening, MIN_THREADS_WITH_OPENING) {
        if has_robots_opening(&series, documents) {
            mark(&series);
        }
    }
    // Some old discussion lists have the same headers as a newsletter, but people talk there.
    for series in series_by(&messages, |traits| traits.mailer, 1) {
        if conversation_count(&series) * SENDER_CONVERSATION_ONE_IN <= series.len() {
            mark(&series);
        }
    }

    // The rest concerns only senders who seldom converse, and they send few of the messages.
    senders.retain(|_, sender| sender.seldom_converses());
    messages.retain(|message| senders.contains_key(&message.traits.sender));
    let by_first_line = series_by(&messages, |traits| traits.first_line, MIN_THREADS_WITH_LINE);
    let by_title = series_by(&messages, |traits| traits.title, MIN_THREADS_WITH_LINE);
    for series in by_first_line.into_iter().chain(by_title) {
        if has_robots_line(&series, senders[&series[0].traits.sender], documents) {
            mark(&series);
        }
    }
    for message in messages.iter().filter(|message| is_robot[message.row.index()]) {
        senders.entry(message.traits.sender).or_default().robot_messages += 1;
    }
    for message in &messages {
        is_robot[message.row.index()] |=
            !message.is_conversation && senders[&message.traits.sender].is_robot();
    }
    documents.live().iter().copied().filter(|row| is_robot[row.index()]).collect()
}

fn messages_with_senders(documents: &Documents) -> Vec<SentMessage<'_>> {
    let traits = documents.traits();
    // By first row of a thread: whether it has more than one sender.
    let mut is_shared = vec![false; traits.len()];
    for &row in documents.live() {
        let thread = documents.thread(row).index();
        is_shared[thread] |= traits[row.index()].sender != traits[thread].sender;
    }
    let mut messages = Vec::with_capacity(documents.live_count());
    for &row in documents.live() {
        let traits = &traits[row.index()];
        if traits.sender != 0 {
            let is_conversation = traits.quotes != 0 || is_shared[documents.thread(row).index()];
            messages.push(SentMessage { row, traits, is_conversation });
        }
    }
    messages
}

/// The groups of at least `min_size` messages that have one key.
fn series_by<'a>(
    messages: &'a [SentMessage<'a>],
    key: impl Fn(&MessageTraits) -> u32,
    min_size: usize,
) -> Vec<Vec<&'a SentMessage<'a>>> {
    let keys = messages.iter().map(|message| key(message.traits));
    let mut order: Vec<(u32, u32)> = keys.zip(0..).filter(|&(key, _)| key != 0).collect();
    order.par_sort_unstable();
    let groups = order.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() >= min_size);
    groups.map(|group| group.iter().map(|&(_, at)| &messages[at as usize]).collect()).collect()
}

fn conversation_count(series: &[&SentMessage]) -> usize {
    series.iter().filter(|message| message.is_conversation).count()
}

/// Whether most of the days on which a series has messages follow soon after another.
fn is_frequent(series: &[&SentMessage], documents: &Documents) -> bool {
    let dates = series.iter().filter_map(|message| documents.date(message.row));
    let mut days: Vec<i64> = dates.map(|date| date / DAY).collect();
    days.sort_unstable();
    days.dedup();
    let pauses = days.windows(2).map(|pair| pair[1] - pair[0]);
    2 * pauses.filter(|&pause| pause > MAX_USUAL_PAUSE_DAYS).count() <= days.len().saturating_sub(1)
}

fn thread_count(series: &[&SentMessage], documents: &Documents) -> usize {
    series.iter().map(|message| documents.thread(message.row)).collect::<HashSet<_>>().len()
}

/// For messages that open with the same two lines, from any sender.
fn has_robots_opening(series: &[&SentMessage], documents: &Documents) -> bool {
    if conversation_count(series) * CONVERSATION_ONE_IN > series.len() {
        return false;
    }
    let domains: HashSet<u32> = series.iter().map(|message| message.traits.domain).collect();
    domains.len() * MIN_MESSAGES_PER_DOMAIN <= series.len()
        && thread_count(series, documents) >= MIN_THREADS_WITH_OPENING
        && is_frequent(series, documents)
}

/// For messages with the same first line or title, from one sender who seldom converses.
fn has_robots_line(series: &[&SentMessage], sender: Sender, documents: &Documents) -> bool {
    series.len() * LINE_ONE_IN >= sender.messages
        && thread_count(series, documents) >= MIN_THREADS_WITH_LINE
        && is_frequent(series, documents)
}
