//! The words of the episodes' titles, and which of them can name a subject.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::episodes::{EpisodeId, Episodes};
use crate::analysis::{Gap, Language, TermKey, WordLists, is_unspaced, lower_into, words};
use crate::digest::filler::Filler;
use crate::digest::terms::stems;
use crate::index::{Damaged, Index};

/// A title with more words than this is a text, of which the start will do.
const MAX_TITLE_WORDS: usize = 30;

/// For each word, the episodes that have it in their title.
pub struct WordIndex {
    /// Each list is in rising order.
    mentions: HashMap<TermKey, Vec<EpisodeId>>,
    language: Language,
}

impl WordIndex {
    pub fn new(index: &Index, episodes: &Episodes) -> Result<Self, Damaged> {
        let language = index.about().language;
        let count = episodes.all().len();
        // One share a thread, since each share stems all the words that it meets.
        let shares = rayon::current_num_threads();
        let read_share = |share: usize| {
            let ids =
                (share * count / shares) as EpisodeId..((share + 1) * count / shares) as EpisodeId;
            mentions_by_spelling(index, episodes, ids, language)
        };
        let by_share: Vec<_> =
            (0..shares).into_par_iter().map(read_share).collect::<Result<_, _>>()?;
        let mut mentions = HashMap::<TermKey, Vec<EpisodeId>>::default();
        for (word, list) in by_share.into_iter().flatten() {
            mentions.entry(word).or_default().extend(list);
        }
        mentions.par_iter_mut().for_each(|(_, list)| {
            // It is a few sorted runs, which the stable sort merges.
            list.sort();
            list.dedup();
        });
        Ok(Self { mentions, language })
    }

    pub fn mention_count(&self) -> usize {
        self.mentions.values().map(Vec::len).sum()
    }

    /// Each word with its episodes, in no order that means anything.
    pub fn all(&self) -> impl ParallelIterator<Item = (&TermKey, &Vec<EpisodeId>)> {
        self.mentions.par_iter()
    }

    pub fn mentions_of(&self, word: TermKey) -> &[EpisodeId] {
        self.mentions.get(&word).map_or(&[], Vec::as_slice)
    }

    /// The words of a title that are counted, each with its bytes.
    pub fn words_of(&self, title: &str) -> Vec<(TermKey, Range<usize>)> {
        let keyed =
            |range: Range<usize>| Some((key_of(&title[range.clone()], self.language)?, range));
        title_words(title).into_iter().filter_map(keyed).collect()
    }

    /// Whether a word can name a subject, as a title writes it.
    pub fn is_allowed_in(&self, title: &str, word: TermKey, filter: &WordFilter) -> bool {
        let mut words = self.words_of(title).into_iter();
        words.any(|(key, range)| key == word && filter.allows(key, &title[range]))
    }
}

/// For each way in which some episodes' titles write a word: its key, and those that write it so.
fn mentions_by_spelling(
    index: &Index,
    episodes: &Episodes,
    ids: Range<EpisodeId>,
    language: Language,
) -> Result<Vec<(TermKey, Vec<EpisodeId>)>, Damaged> {
    let mut by_spelling = HashMap::<Box<str>, Vec<EpisodeId>>::default();
    for episode in ids {
        let title = episodes.title(index, episode)?;
        for range in title_words(&title) {
            let written = &title[range];
            if let Some(mentions) = by_spelling.get_mut(written) {
                mentions.push(episode);
            } else {
                by_spelling.insert(written.into(), vec![episode]);
            }
        }
    }
    let keyed =
        by_spelling.into_iter().map(|(written, list)| Some((key_of(&written, language)?, list)));
    Ok(keyed.flatten().collect())
}

/// The bytes of each word of a title. A version such as 2.0.1 is one word, and so is each pair of
/// characters in a script without spaces.
fn title_words(title: &str) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::with_capacity(12);
    let mut last_unspaced = None;
    for (range, gap) in words(title).take(MAX_TITLE_WORDS) {
        let word = &title[range.clone()];
        if word.starts_with(is_unspaced) {
            if let Some(start) = last_unspaced
                && gap == Gap::Joined
            {
                ranges.push(start..range.end);
            }
            last_unspaced = Some(range.start);
            continue;
        }
        last_unspaced = None;
        if gap == Gap::Dot
            && word.starts_with(|first: char| first.is_ascii_digit())
            && let Some(last) = ranges.last_mut()
            && title[..last.end].ends_with(|end: char| end.is_ascii_digit())
        {
            last.end = range.end;
        } else {
            ranges.push(range);
        }
    }
    ranges
}

/// What all forms of a word share. Function words, single letters and plain numbers have no key.
fn key_of(written: &str, language: Language) -> Option<TermKey> {
    let is_number = written.chars().all(char::is_numeric);
    if is_number || written.chars().nth(1).is_none() {
        return None;
    }
    let mut lower = String::with_capacity(written.len());
    lower_into(written, &mut lower);
    if WordLists::containing(&lower).intersects(WordLists::stop_lists(language)) {
        return None;
    }
    Some(TermKey::of_word(&lower, language))
}

/// Keeps out filler, the names of correspondents, and what the user has banned.
pub struct WordFilter<'a> {
    index: &'a Index,
    filler: Filler,
    banned: Vec<Vec<String>>,
}

impl<'a> WordFilter<'a> {
    pub fn new(index: &'a Index, banned: &[String]) -> Self {
        let filler = Filler::new(index.about().languages_in_use());
        Self { index, filler, banned: banned.iter().map(|word| stems(index, word)).collect() }
    }

    pub fn allows(&self, word: TermKey, written: &str) -> bool {
        let vocabulary = self.index.vocabulary();
        let is_name = vocabulary.find(word).is_some_and(|term| vocabulary.weight(term).is_name());
        !is_name
            && !self.filler.contains(written)
            && !self.banned.contains(&stems(self.index, written))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_stay_whole_and_unspaced_characters_pair_up() {
        let title = "R 2.0.1 fails. 3 is.na 北京奥运";
        let found: Vec<&str> = title_words(title).into_iter().map(|range| &title[range]).collect();
        assert_eq!(found, ["R", "2.0.1", "fails", "3", "is", "na", "北京", "京奥", "奥运"]);
    }
}
