//! Bursts: stretches of time in which a set has far more on some subject than it usually does.
//!
//! The set is cut into `episodes`, whose titles give `words`. A `scan` finds where each word is
//! unusually common, words that stand for one event `merge`, and `naming` gives each event a label.

mod episodes;
mod merge;
mod naming;
mod scan;
mod words;

use rayon::prelude::*;

use self::episodes::Episodes;
use self::merge::Event;
use self::scan::{Scanner, WordBurst};
use self::words::{WordFilter, WordIndex};
use super::dates::Period;
use crate::document::Row;
use crate::index::{Damaged, Index};

/// Enough for several a year in an archive of decades.
const MAX_BURSTS: usize = 100;
/// Only the strongest words are merged, which compares each with all. A burst has a few words.
const MAX_BURSTING_WORDS: usize = 6 * MAX_BURSTS;

/// Documents on one subject that came close together.
#[derive(Clone, Debug)]
pub struct Burst {
    /// A few words of their titles.
    pub label: String,
    /// The date of the first, in seconds since 1970.
    pub start: i64,
    /// The date of the last.
    pub end: i64,
    /// The documents, in rising order.
    pub rows: Vec<Row>,
    /// Some of them, each the first of a thread, with the most typical title first.
    pub typical: Vec<Row>,
    /// For its strongest word, the documents observed times ln(observed / expected). Stronger
    /// bursts on the same days lower it.
    pub strength: f32,
}

/// The bursts among some documents of a period, the strongest first. `banned` words make none.
pub fn find_bursts(
    index: &Index,
    rows: &[Row],
    period: Period,
    banned: &[String],
) -> Result<Vec<Burst>, Damaged> {
    let longest = scan::longest_burst(period.days());
    let (episodes, filter) = rayon::join(
        || Episodes::new(index, rows, period, longest),
        || WordFilter::new(index, banned),
    );
    let episodes = episodes?;
    let words = WordIndex::new(index, &episodes)?;
    let scanner = Scanner::new(episodes.all(), longest, words.mention_count());
    let mut found: Vec<WordBurst> =
        words.all().flat_map_iter(|(&word, mentions)| scanner.bursts_of(word, mentions)).collect();
    found.sort_by(|a, b| b.strength.total_cmp(&a.strength).then(a.word.cmp(&b.word)));

    let mut allowed = Vec::new();
    for burst in found {
        let title = episodes.title(index, burst.episodes[0])?;
        if words.is_allowed_in(&title, burst.word, &filter) {
            allowed.push(burst);
        }
        if allowed.len() == MAX_BURSTING_WORDS {
            break;
        }
    }

    let mut merged = merge::merge(allowed, episodes.all());
    merge::rank(&mut merged, episodes.all());
    merged.truncate(MAX_BURSTS);
    let describe = |event: &Event| {
        let mut rows = Vec::new();
        for &episode in &event.episodes {
            rows.extend(episodes.rows(episode));
        }
        rows.sort_unstable();
        let (start, end) = super::dates::first_and_last(index, &rows).unwrap_or_default();
        let (label, typical) = naming::name(index, event, &episodes, &words, &filter)?;
        Ok(Burst { label, start, end, rows, typical, strength: event.strength })
    };
    merged.par_iter().map(describe).collect()
}
