//! What bursts are made of. The replies in a thread repeat its subject, so they are counted together.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;

use crate::analysis::Subject;
use crate::digest::dates::{Period, SECONDS_PER_DAY};
use crate::document::Row;
use crate::index::{Damaged, Index};

/// An episode lasts at most this part of the longest burst, so that a burst can be made of several.
const EPISODES_PER_LONGEST_BURST: u32 = 3;
/// Episodes up to this percentile of sizes are ordinary, and each is one piece of evidence.
const ORDINARY_SIZE_PERCENTILE: usize = 95;
/// A document without a title is known by as many of its terms as a title has.
const STAND_IN_TERMS: usize = 8;
/// Where fewer than one in so many documents lack a title, those are mostly scraps, such as tables of
/// prices, whose terms would burst more readily than any title does.
const EPISODES_PER_UNTITLED: usize = 10;
/// So many episodes tell their share well enough.
const TITLE_SAMPLE: usize = 1000;

/// An episode's place in the order of time.
pub type EpisodeId = u32;

/// The messages that one thread had within a few weeks, or a document that is in no thread.
pub struct Episode {
    /// The day of its middle message, counted from the start of the period.
    pub day: u32,
    /// How many ordinary episodes it counts as, which is at least one.
    pub evidence: f32,
    messages: Range<u32>,
}

impl Episode {
    pub fn documents(&self) -> usize {
        self.messages.len()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DatedMessage {
    thread: Row,
    date: i64,
    row: Row,
}

pub struct Episodes {
    /// In the order of time.
    episodes: Vec<Episode>,
    messages: Vec<DatedMessage>,
    has_many_untitled: bool,
}

impl Episodes {
    /// Cuts the documents of a period into episodes, for bursts of at most `longest` days.
    pub fn new(index: &Index, rows: &[Row], period: Period, longest: u32) -> Result<Self, Damaged> {
        let messages = messages_of(index, rows, period);
        let max_seconds = i64::from(longest.div_ceil(EPISODES_PER_LONGEST_BURST)) * SECONDS_PER_DAY;
        let mut episodes = Vec::new();
        let mut start = 0;
        while let Some(first) = messages.get(start) {
            let belongs = |message: &&DatedMessage| {
                message.thread == first.thread && message.date - first.date < max_seconds
            };
            let end = start + messages[start..].iter().take_while(belongs).count();
            let day = (messages[(start + end) / 2].date - period.first) / SECONDS_PER_DAY;
            let messages = start as u32..end as u32;
            episodes.push(Episode { day: day as u32, evidence: 1.0, messages });
            start = end;
        }
        weigh(&mut episodes);
        episodes.par_sort_by_key(|episode| episode.day);

        let sample = episodes.iter().step_by(episodes.len() / TITLE_SAMPLE + 1);
        let mut untitled = 0;
        for episode in sample.clone() {
            let first = messages[episode.messages.start as usize].row;
            untitled += usize::from(subject(index, first)?.is_empty());
        }
        let has_many_untitled = untitled * EPISODES_PER_UNTITLED >= sample.len();
        Ok(Self { episodes, messages, has_many_untitled })
    }

    pub fn all(&self) -> &[Episode] {
        &self.episodes
    }

    fn messages(&self, episode: EpisodeId) -> &[DatedMessage] {
        let Range { start, end } = self.episodes[episode as usize].messages;
        &self.messages[start as usize..end as usize]
    }

    pub fn rows(&self, episode: EpisodeId) -> impl Iterator<Item = Row> {
        self.messages(episode).iter().map(|message| message.row)
    }

    pub fn first_row(&self, episode: EpisodeId) -> Row {
        self.messages(episode)[0].row
    }

    /// The subject of an episode's first message or, in a set with many that have none, its heaviest terms.
    pub fn title<'a>(&self, index: &'a Index, episode: EpisodeId) -> Result<Cow<'a, str>, Damaged> {
        let row = self.first_row(episode);
        let subject = subject(index, row)?;
        if !subject.is_empty() || !self.has_many_untitled {
            return Ok(subject.into());
        }
        let mut terms: Vec<_> = index.similarity().weights(row).collect();
        terms.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut spellings = Vec::new();
        for &(term, _) in terms.iter().take(STAND_IN_TERMS) {
            spellings.push(index.vocabulary().spelling(term)?);
        }
        Ok(spellings.join(", ").into())
    }
}

fn subject(index: &Index, row: Row) -> Result<&str, Damaged> {
    let (kind, title) = index.documents().title(row)?;
    Ok(Subject::new(title.unwrap_or_default(), kind).bare)
}

/// The documents of the period by thread and date. A run of commits or bounces is no event, so robots
/// are left out, unless they are most of the set and so what the user is looking at.
fn messages_of(index: &Index, rows: &[Row], period: Period) -> Vec<DatedMessage> {
    let documents = index.documents();
    let robots = rows.iter().filter(|&&row| documents.is_robot(row)).count();
    let keeps_robots = robots == 0 || 2 * robots > rows.len();
    let mut messages = Vec::with_capacity(rows.len());
    for &row in rows {
        if let Some(date) = index.date(row)
            && period.contains(date)
            && (keeps_robots || !documents.is_robot(row))
        {
            messages.push(DatedMessage { thread: index.thread(row), date, row });
        }
    }
    // They are nearly in order already, which the stable sort makes use of.
    messages.par_sort();
    messages
}

/// Lets an episode that is several times the ordinary size count as several.
fn weigh(episodes: &mut [Episode]) {
    let mut sizes: Vec<usize> = episodes.iter().map(Episode::documents).collect();
    if sizes.is_empty() {
        return;
    }
    let rank = (sizes.len() - 1) * ORDINARY_SIZE_PERCENTILE / 100;
    let ordinary = *sizes.select_nth_unstable(rank).1;
    for episode in episodes {
        episode.evidence = (episode.documents() as f32 / ordinary as f32).max(1.0);
    }
}
