//! Where in time one word is unusually common. Windows of several lengths slide over its mentions, and
//! each is compared with the set as a whole and with the time before and after it.

use std::ops::Range;

use super::episodes::{Episode, EpisodeId};
use crate::analysis::TermKey;

/// What lasts longer than a quarter of a year is a phase, and no longer an event.
const USUAL_LONGEST_DAYS: i64 = 92;
/// A short period allows only shorter bursts, and one of many decades longer ones.
const MIN_BURSTS_PER_PERIOD: i64 = 4;
const MAX_BURSTS_PER_PERIOD: i64 = 120;
/// Each length of window is this many times the next shorter one.
const WINDOW_FACTOR: u32 = 3;
/// The time before and after a window is this many times as long as the longest one.
const FLANK_FACTOR: u32 = 4;
/// A word must be this many times as common as before, after and overall. One that has come to stay,
/// or is going out of use, fails on one side.
const MIN_LIFT: f64 = 4.0;
/// Fewer threads or documents than these are an anecdote, however unlikely.
const MIN_EVIDENCE: f64 = 4.0;
const MIN_DOCUMENTS: f64 = 6.0;
/// Chance gives a likelihood ratio of x in about one of x windows. Beyond the number of windows, this
/// margin makes a false burst rarer than one in a hundred sets.
const SIGNIFICANCE_MARGIN: f64 = 100.0;

/// The most days that a burst can last in a period of so many.
pub fn longest_burst(days: i64) -> u32 {
    USUAL_LONGEST_DAYS.max(days / MAX_BURSTS_PER_PERIOD).min(days / MIN_BURSTS_PER_PERIOD).max(1)
        as u32
}

/// The episodes in which a word bursts.
pub struct WordBurst {
    pub word: TermKey,
    /// In rising order, and never empty.
    pub episodes: Vec<EpisodeId>,
    pub strength: f32,
}

/// The days of some episodes in order, with running totals. Any stretch is summed in one subtraction.
struct Series {
    days: Vec<u32>,
    evidence: Vec<f64>,
    documents: Vec<f64>,
}

impl Series {
    fn new<'a>(episodes: impl ExactSizeIterator<Item = &'a Episode>) -> Self {
        let totals = || vec![0.0; episodes.len() + 1];
        let days = Vec::with_capacity(episodes.len());
        let mut series = Self { days, evidence: totals(), documents: totals() };
        for (at, episode) in episodes.enumerate() {
            series.days.push(episode.day);
            series.evidence[at + 1] = series.evidence[at] + f64::from(episode.evidence);
            series.documents[at + 1] = series.documents[at] + episode.documents() as f64;
        }
        series
    }

    fn all(&self) -> Range<usize> {
        0..self.days.len()
    }

    /// The positions of the episodes on some days.
    fn on(&self, days: &Range<u32>) -> Range<usize> {
        let position = |limit| self.days.partition_point(|&day| day < limit);
        position(days.start)..position(days.end)
    }

    fn evidence(&self, positions: &Range<usize>) -> f64 {
        self.evidence[positions.end] - self.evidence[positions.start]
    }

    fn documents(&self, positions: &Range<usize>) -> f64 {
        self.documents[positions.end] - self.documents[positions.start]
    }
}

pub struct Scanner<'a> {
    episodes: &'a [Episode],
    set: Series,
    /// By day, and for the day after the last: the position in `set` of its first episode.
    first_of_day: Vec<u32>,
    /// The lengths of the windows in days.
    lengths: Vec<u32>,
    flank_days: u32,
    /// The logarithm of the likelihood ratio that a burst must reach.
    min_surprise: f64,
}

impl<'a> Scanner<'a> {
    /// For a set whose titles have so many `mentions` of words in all.
    pub fn new(episodes: &'a [Episode], longest: u32, mentions: usize) -> Self {
        let mut lengths = vec![longest];
        while let Some(&last @ 2..) = lengths.last() {
            lengths.push(last.div_ceil(WINDOW_FACTOR));
        }
        let mut first_of_day = Vec::new();
        for (position, episode) in episodes.iter().enumerate() {
            first_of_day.resize(episode.day as usize + 1, position as u32);
        }
        first_of_day.push(episodes.len() as u32);
        Self {
            episodes,
            set: Series::new(episodes.iter()),
            first_of_day,
            min_surprise: ((mentions * lengths.len()) as f64 * SIGNIFICANCE_MARGIN).ln(),
            lengths,
            flank_days: longest * FLANK_FACTOR,
        }
    }

    /// The bursts of one word, no two of which overlap.
    pub fn bursts_of(&self, word: TermKey, mentions: &[EpisodeId]) -> Vec<WordBurst> {
        let episodes = mentions.iter().map(|&id| &self.episodes[id as usize]);
        // Most words are too rare to burst.
        if episodes.clone().map(|episode| f64::from(episode.evidence)).sum::<f64>() < MIN_EVIDENCE {
            return Vec::new();
        }
        let mut windows = self.bursting_windows(&Series::new(episodes));
        windows.sort_by(|a, b| b.1.total_cmp(&a.1));

        let mut taken: Vec<Range<usize>> = Vec::new();
        let mut bursts = Vec::new();
        for (window, strength) in windows {
            if taken.iter().any(|other| other.start < window.end && window.start < other.end) {
                continue;
            }
            let episodes = mentions[window.clone()].to_vec();
            bursts.push(WordBurst { word, episodes, strength: strength as f32 });
            taken.push(window);
        }
        bursts
    }

    /// The runs of a word's mentions that are bursts, with their strengths. Each has whole days.
    fn bursting_windows(&self, word: &Series) -> Vec<(Range<usize>, f64)> {
        let days = &word.days;
        let mut windows = Vec::new();
        for &length in &self.lengths {
            let mut end = 0;
            for start in word.all().filter(|&start| start == 0 || days[start - 1] < days[start]) {
                while end < days.len() && days[end] < days[start] + length {
                    end += 1;
                }
                if let Some(strength) = self.strength(word, &(start..end)) {
                    windows.push((start..end, strength));
                }
            }
        }
        windows
    }

    /// The positions in the whole set of the episodes on some days.
    fn set_on(&self, days: &Range<u32>) -> Range<usize> {
        let last = self.first_of_day.len() - 1;
        let position = |day: u32| self.first_of_day[last.min(day as usize)] as usize;
        position(days.start)..position(days.end)
    }

    /// The strength of a run of a word's mentions, if it is a burst.
    fn strength(&self, word: &Series, window: &Range<usize>) -> Option<f64> {
        let inside = word.evidence(window);
        let documents = word.documents(window);
        if inside < MIN_EVIDENCE || documents < MIN_DOCUMENTS {
            return None;
        }
        let days = word.days[window.start]..word.days[window.end - 1] + 1;
        let in_set = self.set_on(&days);
        let volume = self.set.evidence(&in_set);
        let total = word.evidence(&word.all());
        let total_volume = self.set.evidence(&self.set.all());
        let is_lifted = |mentions: f64, other_volume: f64| {
            inside * other_volume >= MIN_LIFT * mentions * volume
        };
        if !is_lifted(total - inside, total_volume - volume)
            || surprise(inside, total, volume / total_volume) < self.min_surprise
        {
            return None;
        }

        let mut usual_rate = word.documents(&word.all()) / self.set.documents(&self.set.all());
        let before = days.start.saturating_sub(self.flank_days)..days.start;
        for flank in [before, days.end..days.end + self.flank_days] {
            let (of_word, of_set) = (word.on(&flank), self.set_on(&flank));
            // A flank at an end of the set may be nearly empty, and then says little.
            if !is_lifted(word.evidence(&of_word), self.set.evidence(&of_set).max(volume)) {
                return None;
            }
            let flank_documents = self.set.documents(&of_set).max(self.set.documents(&in_set));
            usual_rate = usual_rate.max(word.documents(&of_word) / flank_documents);
        }
        let expected = usual_rate * self.set.documents(&in_set);
        if documents > expected { Some(documents * (documents / expected).ln()) } else { None }
    }
}

/// The logarithm of the likelihood ratio for `inside` of a word's `total` mentions falling into a
/// window that has this `share` of the set.
fn surprise(inside: f64, total: f64, share: f64) -> f64 {
    let part = |observed: f64, expected: f64| {
        if observed > 0.0 && expected > 0.0 { observed * (observed / expected).ln() } else { 0.0 }
    };
    part(inside, total * share) + part(total - inside, total * (1.0 - share))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn surprise_is_nothing_for_a_fair_share_and_grows_with_the_excess() {
        assert!(surprise(10.0, 100.0, 0.1).abs() < 1e-9);
        assert!((surprise(5.0, 5.0, 0.1) - 5.0 * 10_f64.ln()).abs() < 1e-9);
        assert!(surprise(40.0, 100.0, 0.1) > surprise(30.0, 100.0, 0.1));
    }

    #[test]
    fn the_longest_burst_suits_the_period() {
        assert_eq!([1, 28, 3650, 36_000].map(longest_burst), [1, 7, 92, 300]);
    }
}
