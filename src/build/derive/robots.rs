//! Telling the mail of programs from that of people, by what recurs in the collection.
//!
//! Messages that have a shape in common form a series. A series is a robot's if it runs over many
//! threads and is seldom part of a conversation. Every commit decides afresh for all messages, so
//! that a robot is found as soon as it has sent enough.

use std::io;

use foldhash::{HashMap, HashSet};
use rayon::slice::ParallelSliceMut;

use crate::build::analyse::NewCounts;
use crate::build::contents::Contents;
use crate::build::thread::ThreadId;
use crate::document::Row;
use crate::index::{DocumentsWriter, MessageTraits};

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
/// A sender is a robot altogether if this percentage of its messages are a robot's.
const MIN_PERCENT_OF_SENDER: usize = 75;

struct Message {
    /// Its position among all the documents.
    document: usize,
    thread: ThreadId,
    traits: MessageTraits,
    /// Whether it quotes, or someone else writes in its thread.
    is_conversation: bool,
}

#[derive(Clone, Copy, Default)]
struct Sender {
    messages: usize,
    conversations: usize,
    robot_messages: usize,
}

/// Records which rows programs wrote. `new_rows` has the row of each new document.
pub fn write(
    contents: &Contents,
    counts: &NewCounts,
    new_rows: &[Row],
    writer: &mut DocumentsWriter,
) -> io::Result<()> {
    let rows = contents.rows(new_rows);
    let mut traits = vec![MessageTraits::default(); rows.len()];
    for (position, document) in contents.documents.iter().enumerate() {
        if let (Some(base), Some(row)) = (contents.base, document.row()) {
            traits[position] = base.documents().traits(row);
        }
    }
    for new in 0..contents.new_count() {
        traits[contents.position_of_new(new)] = counts.traits(new);
    }
    let verdicts = rows.into_iter().zip(find_robots(contents, &traits));
    let robots: Vec<Row> = verdicts.filter(|&(_, is_robot)| is_robot).map(|(row, _)| row).collect();
    writer.write_robots(&robots)
}

/// By document: whether a program wrote it. `traits` are by document too.
fn find_robots(contents: &Contents, traits: &[MessageTraits]) -> Vec<bool> {
    let mut is_robot: Vec<bool> = traits.iter().map(|traits| traits.is_automatic != 0).collect();
    let messages = messages_with_senders(contents, traits);
    let mut senders = HashMap::<u32, Sender>::default();
    for message in &messages {
        let sender = senders.entry(message.traits.sender).or_default();
        sender.messages += 1;
        sender.conversations += usize::from(message.is_conversation);
    }

    let mut mark = |series: &[&Message]| {
        // A message that quotes is a person's answer, even if it keeps the robot's title.
        for message in series.iter().filter(|message| message.traits.quotes == 0) {
            is_robot[message.document] = true;
        }
    };
    for_each_series(
        &messages,
        |traits| traits.opening,
        |series| {
            if has_robots_opening(series) {
                mark(series);
            }
        },
    );
    let line_keys: [fn(&MessageTraits) -> u32; 2] = [|own| own.first_line, |own| own.title];
    for key in line_keys {
        for_each_series(&messages, key, |series| {
            if has_robots_line(series, senders[&series[0].traits.sender]) {
                mark(series);
            }
        });
    }

    for message in messages.iter().filter(|message| is_robot[message.document]) {
        senders.entry(message.traits.sender).or_default().robot_messages += 1;
    }
    for message in &messages {
        is_robot[message.document] |= is_robot_altogether(message, senders[&message.traits.sender]);
    }
    is_robot
}

fn messages_with_senders(contents: &Contents, traits: &[MessageTraits]) -> Vec<Message> {
    // By earliest document of a thread: whether it has more than one sender.
    let mut is_shared = vec![false; traits.len()];
    for (document, own) in traits.iter().enumerate() {
        let root = contents.threads.of(document).root();
        is_shared[root] |= own.sender != traits[root].sender;
    }
    let mut messages = Vec::new();
    for (document, &traits) in traits.iter().enumerate().filter(|(_, own)| own.sender != 0) {
        let thread = contents.threads.of(document);
        let is_conversation = traits.quotes != 0 || is_shared[thread.root()];
        messages.push(Message { document, thread, traits, is_conversation });
    }
    messages
}

/// Visits each group of messages that have one key, unless it is too small to matter.
fn for_each_series(
    messages: &[Message],
    key: fn(&MessageTraits) -> u32,
    mut visit: impl FnMut(&[&Message]),
) {
    let keys = messages.iter().map(|message| key(&message.traits));
    let mut order: Vec<(u32, u32)> = keys.zip(0..).filter(|&(key, _)| key != 0).collect();
    order.par_sort_unstable();
    for same_key in order.chunk_by(|a, b| a.0 == b.0) {
        if same_key.len() >= MIN_THREADS_WITH_OPENING {
            let series: Vec<_> = same_key.iter().map(|&(_, at)| &messages[at as usize]).collect();
            visit(&series);
        }
    }
}

fn thread_count(series: &[&Message]) -> usize {
    series.iter().map(|message| message.thread).collect::<HashSet<_>>().len()
}

/// For messages that open with the same two lines, from any sender.
fn has_robots_opening(series: &[&Message]) -> bool {
    let conversations = series.iter().filter(|message| message.is_conversation).count();
    let domains: HashSet<u32> = series.iter().map(|message| message.traits.domain).collect();
    conversations * CONVERSATION_ONE_IN <= series.len()
        && domains.len() * MIN_MESSAGES_PER_DOMAIN <= series.len()
        && thread_count(series) >= MIN_THREADS_WITH_OPENING
}

/// For messages of one sender that have the same first line or title.
fn has_robots_line(series: &[&Message], sender: Sender) -> bool {
    sender.conversations * SENDER_CONVERSATION_ONE_IN <= sender.messages
        && series.len() * LINE_ONE_IN >= sender.messages
        && thread_count(series) >= MIN_THREADS_WITH_LINE
}

/// Whether a message goes with the rest of its sender's. A committer's address sends mostly commit
/// notices too, so what that person says in conversations stays theirs.
fn is_robot_altogether(message: &Message, sender: Sender) -> bool {
    !message.is_conversation
        && sender.robot_messages >= MIN_THREADS_WITH_OPENING
        && sender.robot_messages * 100 >= sender.messages * MIN_PERCENT_OF_SENDER
}
