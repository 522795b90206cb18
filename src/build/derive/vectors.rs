//! The vectors that are clustered, derived from term counts: cut to their heaviest terms, and with
//! a reply given its thread's topic.

use foldhash::HashMap;

use crate::analysis::TermCount;
use crate::build::analyse::Analysis;
use crate::build::contents::Contents;
use crate::build::thread::ThreadId;
use crate::document::Row;
use crate::index::{Damaged, MappedVectors, Scratch, TermTable};
use crate::progress::Progress;
use crate::vector::{Entry, TermId};

/// Clustering takes time in proportion to the terms, so a book may cost no more than a long mail.
const MAX_TERMS: usize = 128;
/// Terms that no other document has can only match later documents and typed text.
const MAX_UNIQUE_TERMS: usize = 12;
/// How many terms a thread lends: enough to place "Thanks!", and few beside a message's own.
const THREAD_TERMS: usize = 24;
/// A message with fewer terms than this says too little to be placed by its own words.
const SHORT_MESSAGE_TERMS: usize = 16;
/// In quarters, what a term that its whole thread uses counts for in a message that lacks it: one
/// occurrence in a short message, and half of one in any other, whose own words come first.
const LOAN_TO_SHORT_MESSAGE: f32 = 4.0;
const LOAN_TO_LONG_MESSAGE: f32 = 2.0;

/// By new document: its vector.
pub fn of_new_documents(
    contents: &Contents,
    analysis: &Analysis,
    scratch: &Scratch,
    progress: &Progress,
) -> anyhow::Result<MappedVectors> {
    let terms = &analysis.terms;
    let threads = contents.new_threads();
    let kept_rows = kept_rows_by_thread(contents, threads.iter().map(|&(thread, _)| thread));
    scratch.vectors(threads.len(), |chunk, out| {
        for (thread, new_documents) in &threads[chunk] {
            let mut messages = Vec::new();
            for new in new_documents.clone() {
                messages.push(usable_counts(analysis.counts.of(new), terms));
            }
            if let Some(base) = contents.base {
                for &row in &kept_rows[thread] {
                    let counts: Result<Vec<_>, Damaged> =
                        base.similarity().term_counts(row).collect();
                    messages.push(usable_counts(counts?.into_iter(), terms));
                }
            }
            let topic = thread_topic(&messages, terms);
            for own in &messages[..new_documents.len()] {
                append_vector(own, &topic, terms, &mut out.items);
                out.end_list();
            }
        }
        Ok(progress.check()?)
    })
}

/// The rows that some threads have in the base, if there is one.
fn kept_rows_by_thread(
    contents: &Contents,
    threads: impl Iterator<Item = ThreadId>,
) -> HashMap<ThreadId, Vec<Row>> {
    if contents.base.is_none() {
        return HashMap::default();
    }
    let mut by_thread: HashMap<_, _> = threads.map(|thread| (thread, Vec::new())).collect();
    for (position, document) in contents.documents.iter().enumerate() {
        if let Some(row) = document.row()
            && let Some(rows) = by_thread.get_mut(&contents.threads.of(position))
        {
            rows.push(row);
        }
    }
    by_thread
}

/// The counts that may enter a vector. A phrase does not, since its words do.
fn usable_counts(counts: impl Iterator<Item = TermCount>, terms: &TermTable) -> Vec<TermCount> {
    counts
        .filter(|count| {
            count.term < Entry::TERM_LIMIT && !terms.key(TermId(count.term)).is_phrase()
        })
        .collect()
}

/// One of the terms that most mark a thread.
struct TopicTerm {
    term: u32,
    score: f32,
    /// The share of the thread's messages that use it.
    share: f32,
}

fn thread_topic(messages: &[Vec<TermCount>], terms: &TermTable) -> Vec<TopicTerm> {
    if messages.len() < 2 {
        return Vec::new();
    }
    let mut counts: Vec<TermCount> = messages.concat();
    counts.sort_unstable();
    let mut topic = Vec::new();
    for uses in counts.chunk_by(|a, b| a.term == b.term) {
        let term = uses[0].term;
        let weight = terms.weights()[term as usize];
        // A word that only this thread uses says nothing about where the thread belongs.
        if weight.documents() as usize <= uses.len() {
            continue;
        }
        let damped: f32 = uses.iter().map(|&count| entry_of(count).damped()).sum();
        let score = damped * weight.idf;
        if score > 0.0 {
            topic.push(TopicTerm { term, score, share: uses.len() as f32 / messages.len() as f32 });
        }
    }
    topic.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.term.cmp(&b.term)));
    topic.truncate(THREAD_TERMS);
    topic
}

fn entry_of(count: TermCount) -> Entry {
    Entry::new(TermId(count.term), count.quarters)
}

struct RankedEntry {
    entry: Entry,
    /// Whether no other document has its term.
    is_unique: bool,
    weight: f32,
}

impl RankedEntry {
    /// Shared terms come first, then the heavier, then the lower term. This sort runs for every
    /// document, so the three are packed into one number. Positive floats order as their bits do.
    fn sort_key(&self) -> u64 {
        let lightness = !self.weight.to_bits();
        u64::from(self.is_unique) << 56
            | u64::from(lightness) << 24
            | u64::from(self.entry.term().0)
    }
}

/// Appends a document's vector, heaviest term first.
fn append_vector(own: &[TermCount], topic: &[TopicTerm], terms: &TermTable, out: &mut Vec<Entry>) {
    let weights = terms.weights();
    let rank = |count: TermCount| {
        let entry = entry_of(count);
        let term = weights[count.term as usize];
        RankedEntry { entry, is_unique: term.documents() < 2, weight: entry.damped() * term.idf }
    };
    let mut ranked = Vec::with_capacity(own.len() + topic.len());
    ranked.extend(own.iter().copied().map(rank));

    let is_short = own.len() < SHORT_MESSAGE_TERMS;
    let loan = if is_short { LOAN_TO_SHORT_MESSAGE } else { LOAN_TO_LONG_MESSAGE };
    for &TopicTerm { term, share, .. } in topic {
        if own.iter().all(|count| count.term != term) {
            ranked.push(rank(TermCount { term, quarters: (share * loan).ceil() as u32 }));
        }
    }

    ranked.sort_unstable_by_key(RankedEntry::sort_key);
    let shared = ranked.partition_point(|ranked| !ranked.is_unique);
    ranked.truncate(MAX_TERMS.min(shared + MAX_UNIQUE_TERMS));
    out.extend(ranked.iter().map(|ranked| ranked.entry));
}
