//! One event makes several words burst. They are told by the episodes that they share.

use std::ops::Range;

use super::episodes::{Episode, EpisodeId};
use super::scan::WordBurst;
use crate::analysis::TermKey;

/// Words that share this much of the smaller one's documents are one event. It is low, because each
/// title of a long story has only a few of its words.
const MIN_SHARE_OVER_SEVERAL_EPISODES: f32 = 0.2;
/// A single shared episode may be a title on two subjects, so it must be most of one of them.
const MIN_SHARE_IN_ONE_EPISODE: f32 = 0.5;

/// Words that burst together.
pub struct Event {
    /// The strongest of them.
    pub lead: WordBurst,
    others: Vec<WordBurst>,
    /// In rising order: the episodes of the lead, and those around them that have two other words.
    /// One other word alone is often about something else, as "bank" is beside "yen".
    pub episodes: Vec<EpisodeId>,
    pub strength: f32,
}

/// Merges bursts, which are given and returned with the strongest first.
pub fn merge(bursts: Vec<WordBurst>, episodes: &[Episode]) -> Vec<Event> {
    let mut events: Vec<Event> = bursts.into_iter().map(Event::new).collect();
    // An event that has grown may now overlap one that it did not before.
    loop {
        let count = events.len();
        let mut merged: Vec<Event> = Vec::new();
        for event in events {
            match merged.iter_mut().find(|stronger| stronger.is_same_as(&event, episodes)) {
                Some(stronger) => stronger.absorb(event, episodes),
                None => merged.push(event),
            }
        }
        if merged.len() == count {
            return merged;
        }
        events = merged;
    }
}

/// Lowers the strength of each event by the stronger ones on the same days, and sorts them again. When
/// a new feed or a flood of spam changes the whole mix, dozens of words burst at once, and they would
/// push every other event off the list.
pub fn rank(events: &mut [Event], episodes: &[Episode]) {
    let spans: Vec<Range<u32>> =
        events.iter().map(|event| days_of(&event.episodes, episodes)).collect();
    for (number, (event, own)) in events.iter_mut().zip(&spans).enumerate() {
        let is_on_same_days = |other: &&Range<u32>| {
            let shared = own.start.max(other.start)..own.end.min(other.end);
            2 * shared.len() > own.len().max(other.len())
        };
        event.strength /= (1 + spans[..number].iter().filter(is_on_same_days).count()) as f32;
    }
    events.sort_by(|a, b| b.strength.total_cmp(&a.strength));
}

/// The days from the first of some episodes to the last.
fn days_of(ids: &[EpisodeId], episodes: &[Episode]) -> Range<u32> {
    episodes[ids[0] as usize].day..episodes[ids[ids.len() - 1] as usize].day + 1
}

impl Event {
    fn new(lead: WordBurst) -> Self {
        Self { episodes: lead.episodes.clone(), strength: lead.strength, lead, others: Vec::new() }
    }

    /// Whether a word is one of those that burst.
    pub fn has_word(&self, word: TermKey) -> bool {
        self.lead.word == word || self.others.iter().any(|other| other.word == word)
    }

    fn is_same_as(&self, weaker: &Self, episodes: &[Episode]) -> bool {
        let (own, other) = (&self.episodes, &weaker.episodes);
        if own.last() < other.first() || other.last() < own.first() {
            return false;
        }
        let documents = |ids: &[EpisodeId]| -> usize {
            ids.iter().map(|&id| episodes[id as usize].documents()).sum()
        };
        let shared: Vec<EpisodeId> =
            other.iter().copied().filter(|id| own.binary_search(id).is_ok()).collect();
        let share = documents(&shared) as f32 / documents(own).min(documents(other)) as f32;
        match shared.len() {
            0 | 1 => share >= MIN_SHARE_IN_ONE_EPISODE,
            _ => share >= MIN_SHARE_OVER_SEVERAL_EPISODES,
        }
    }

    fn absorb(&mut self, weaker: Self, episodes: &[Episode]) {
        self.others.push(weaker.lead);
        self.others.extend(weaker.others);

        let day = |id: EpisodeId| episodes[id as usize].day;
        let lead = days_of(&self.lead.episodes, episodes);
        let margin = lead.len() as u32 / 2;
        let days = lead.start.saturating_sub(margin)..lead.end + margin;
        let mut mentions: Vec<EpisodeId> =
            self.others.iter().flat_map(|word| &word.episodes).copied().collect();
        mentions.retain(|&id| days.contains(&day(id)));
        mentions.sort_unstable();
        self.episodes
            .extend(mentions.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]));
        self.episodes.sort_unstable();
        self.episodes.dedup();
    }
}
