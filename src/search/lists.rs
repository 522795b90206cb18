//! Telling a list's own tag and footer from text that only looks like them.
//!
//! This is decided anew for each search from the live documents, and not learned when they are
//! indexed, so an updated index decides as a fresh one does.

use foldhash::{HashMap, HashSet};

use super::hit::Hit;
use crate::analysis::ListMarks;
use crate::document::Row;
use crate::index::{AuthorId, Index, Postings, SourceSetId};

/// A list puts its marks on the mail of at least this many senders, in as many threads. Fewer may be
/// one person's addresses, or those who answered one message.
const MIN_SENDERS: usize = 5;
/// A list's tag is on this percentage of a source's mail, which leaves room for what came before
/// the tag did. A bracket that people write themselves, such as `[OT]`, is on far less.
const MIN_TAGGED_PERCENT: usize = 80;

/// Hits in tags or in footers, by who wrote those.
pub struct SplitHits {
    pub by_list: Vec<Hit>,
    pub by_sender: Vec<Hit>,
}

pub fn split_footer_hits(index: &Index, postings: Postings, hits: Vec<Hit>) -> SplitHits {
    let footer_of = |row| postings.list_marks(row).footer;
    let footers = widespread_marks(index, &hits, footer_of);
    split(hits, |row| footers.contains(&footer_of(row)))
}

pub fn split_tag_hits(index: &Index, postings: Postings, hits: Vec<Hit>) -> SplitHits {
    let tag_of = |row| postings.list_marks(row).tag;
    let mut tags = widespread_marks(index, &hits, tag_of);
    if !tags.is_empty() {
        let usual = usual_tags(index, &hits, tag_of);
        tags.retain(|tag| usual.contains(tag));
    }
    split(hits, |row| tags.contains(&tag_of(row)))
}

fn split(hits: Vec<Hit>, is_by_list: impl Fn(Row) -> bool) -> SplitHits {
    let (by_list, by_sender) = hits.into_iter().partition(|hit| is_by_list(hit.row));
    SplitHits { by_list, by_sender }
}

/// Some of the senders and threads whose mail has a mark.
#[derive(Default)]
struct Spread {
    senders: HashSet<AuthorId>,
    threads: HashSet<Row>,
}

impl Spread {
    fn is_wide(&self) -> bool {
        self.senders.len() >= MIN_SENDERS && self.threads.len() >= MIN_SENDERS
    }
}

/// The marks that the hits of many senders have. Only hits count, so a word that few have in a
/// common footer, such as their own address, is not taken for the list's.
fn widespread_marks(index: &Index, hits: &[Hit], mark_of: impl Fn(Row) -> u32) -> HashSet<u32> {
    let mut spreads = HashMap::<u32, Spread>::default();
    for &Hit { row, .. } in hits {
        let spread = spreads.entry(mark_of(row)).or_default();
        if !spread.is_wide() {
            spread.senders.extend(index.documents().author_id(row));
            spread.threads.insert(index.thread(row));
        }
    }
    spreads.retain(|&mark, spread| mark != ListMarks::NONE && spread.is_wide());
    spreads.into_keys().collect()
}

/// The tags of the hits that are on nearly all the mail of some source.
fn usual_tags(index: &Index, hits: &[Hit], tag_of: impl Fn(Row) -> u32) -> HashSet<u32> {
    let source_of = |row| index.locations().source_set(row);
    let mut sizes = HashMap::<SourceSetId, usize>::default();
    for &row in index.live() {
        *sizes.entry(source_of(row)).or_default() += 1;
    }
    let mut tagged = HashMap::<(SourceSetId, u32), usize>::default();
    for hit in hits {
        *tagged.entry((source_of(hit.row), tag_of(hit.row))).or_default() += 1;
    }
    tagged.retain(|(source, _), &mut count| {
        count >= MIN_SENDERS && count * 100 >= sizes[source] * MIN_TAGGED_PERCENT
    });
    tagged.into_keys().map(|(_, tag)| tag).collect()
}
