//! A burst's label: the title of the thread that is most of it, or else the telling words of its most
//! typical title.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;

use super::episodes::{EpisodeId, Episodes};
use super::merge::Event;
use super::words::{WordFilter, WordIndex};
use crate::analysis::TermKey;
use crate::digest::labels::TOPIC_SEPARATOR;
use crate::document::Row;
use crate::index::{Damaged, Index};

/// The titles of this many episodes are read, the largest first.
const MAX_TITLES: usize = 60;
/// As much as the label of a pane has room for.
const MAX_WORDS: usize = 4;
const MAX_CHARACTERS: usize = 40;
/// A word that is this much rarer in the burst than its leading word names only a part of it.
const MIN_RELATIVE_COVER: f32 = 0.33;
/// One that bursts too may be rarer, if several threads have it, so that it is not one thread's own.
const MIN_RELATIVE_COVER_IF_BURSTING: f32 = 0.15;
const MIN_TITLES_IF_BURSTING: usize = 3;
/// A function word this short stays between two words of a label, as in "Bank of Japan".
const MAX_LINK_LETTERS: usize = 3;

/// A word of a title, and how well it names the burst.
struct TitleWord {
    key: TermKey,
    bytes: Range<usize>,
    worth: f32,
}

struct Title<'a> {
    episode: EpisodeId,
    text: Cow<'a, str>,
    /// Each word once.
    words: Vec<TitleWord>,
}

impl Title<'_> {
    fn worth(&self) -> f32 {
        self.words.iter().map(|word| word.worth).sum()
    }

    /// Keeps the best words that fit in a label, in the order of the title.
    fn keep_worthiest(&mut self) {
        self.words.retain(|word| word.worth > 0.0);
        self.words.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        self.words.truncate(MAX_WORDS);
        let length = |word: &TitleWord| {
            self.text[word.bytes.clone()].chars().count() + TOPIC_SEPARATOR.len()
        };
        while self.words.len() > 1 && self.words.iter().map(length).sum::<usize>() > MAX_CHARACTERS
        {
            self.words.pop();
        }
        self.words.sort_by_key(|word| word.bytes.start);
    }
}

/// An event's label, and the first documents of its most typical episodes.
pub fn name(
    index: &Index,
    event: &Event,
    episodes: &Episodes,
    words: &WordIndex,
    filter: &WordFilter,
) -> Result<(String, Vec<Row>), Damaged> {
    let size = |episode: EpisodeId| episodes.all()[episode as usize].documents();
    let mut titles = read_titles(index, event, episodes, words)?;
    let largest = &titles[0];
    let total: usize = event.episodes.iter().map(|&episode| size(episode)).sum();
    let is_one_thread = 2 * size(largest.episode) > total;
    let fits = largest.text.chars().count() <= MAX_CHARACTERS;
    let whole_title = if is_one_thread && fits { Some(largest.text.to_string()) } else { None };

    // By word: how many titles have it, and how many documents those stand for.
    let mut uses = HashMap::<TermKey, (usize, f32)>::default();
    for title in &titles {
        for word in &title.words {
            let (count, cover) = uses.entry(word.key).or_default();
            *count += 1;
            *cover += size(title.episode) as f32;
        }
    }
    let lead_cover = uses.get(&event.lead.word).map_or(0.0, |&(_, cover)| cover);
    let mut worths = HashMap::<TermKey, f32>::default();
    for title in &mut titles {
        for word in &mut title.words {
            word.worth = *worths.entry(word.key).or_insert_with(|| {
                let (count, cover) = uses[&word.key];
                let min_cover = if count >= MIN_TITLES_IF_BURSTING && event.has_word(word.key) {
                    MIN_RELATIVE_COVER_IF_BURSTING * lead_cover
                } else {
                    MIN_RELATIVE_COVER * lead_cover
                };
                if cover < min_cover || !filter.allows(word.key, &title.text[word.bytes.clone()]) {
                    return 0.0;
                }
                let mentions = words.mentions_of(word.key).len();
                cover * (1.0 + episodes.all().len() as f32 / mentions as f32).ln()
            });
        }
        title.keep_worthiest();
    }
    titles.sort_by(|a, b| b.worth().total_cmp(&a.worth()));

    let label = match whole_title {
        Some(title) => title,
        None => join(index, &titles[0], words)?,
    };
    Ok((label, titles.iter().map(|title| episodes.first_row(title.episode)).collect()))
}

/// The titles of an event's largest episodes, the largest first. Their words have no worth yet.
fn read_titles<'a>(
    index: &'a Index,
    event: &Event,
    episodes: &Episodes,
    words: &WordIndex,
) -> Result<Vec<Title<'a>>, Damaged> {
    let mut sample = event.episodes.clone();
    sample.sort_by_cached_key(|&id| {
        (Reverse(episodes.all()[id as usize].documents()), index.key(episodes.first_row(id)))
    });
    let mut titles = Vec::new();
    for episode in sample.into_iter().take(MAX_TITLES) {
        let text = episodes.title(index, episode)?;
        let mut distinct: Vec<TitleWord> = Vec::new();
        for (key, bytes) in words.words_of(&text) {
            if distinct.iter().all(|word| word.key != key) {
                distinct.push(TitleWord { key, bytes, worth: 0.0 });
            }
        }
        titles.push(Title { episode, text, words: distinct });
    }
    Ok(titles)
}

/// Words that stand side by side in the title stay a phrase, and others are separated by commas.
fn join(index: &Index, chosen: &Title, words: &WordIndex) -> Result<String, Damaged> {
    let title = &*chosen.text;
    let is_in_capitals = !title.contains(char::is_lowercase);
    let mut label = String::new();
    let mut end = 0;
    for word in &chosen.words {
        if word.bytes.start < end {
            // Pairs of unspaced characters overlap.
            label += &title[end..word.bytes.end];
        } else {
            let gap = &title[end..word.bytes.start];
            if !label.is_empty() {
                let is_link = gap.trim().len() <= MAX_LINK_LETTERS
                    && gap.trim().chars().all(char::is_alphabetic)
                    && words.words_of(gap).is_empty();
                if is_link && is_in_capitals {
                    label += &gap.to_lowercase();
                } else if is_link || ["-", ".", "_", "/"].contains(&gap) {
                    label += gap;
                } else {
                    label += TOPIC_SEPARATOR;
                }
            }
            if label.is_empty() && !is_in_capitals {
                label += name_of_version(title, word.bytes.start);
            }
            let written = &title[word.bytes.clone()];
            if is_in_capitals {
                label += &in_usual_case(index, word.key, written)?;
            } else {
                label += written;
            }
        }
        end = word.bytes.end;
    }
    Ok(label.chars().take(MAX_CHARACTERS).collect())
}

/// If a version number starts at a byte of the title, the name that it follows, as in "Linux 2.6".
fn name_of_version(title: &str, start: usize) -> &str {
    let (before, word) = title.split_at(start);
    let Some(name_end) = before.strip_suffix([' ', '-']) else { return "" };
    let name = &before[name_end.trim_end_matches(char::is_alphabetic).len()..];
    let is_version = word.starts_with(|first: char| first.is_ascii_digit());
    if is_version && name.starts_with(char::is_uppercase) { name } else { "" }
}

/// A word of a headline in capitals as running text would have it.
fn in_usual_case(index: &Index, key: TermKey, written: &str) -> Result<String, Damaged> {
    let Some(term) = index.vocabulary().find(key) else { return Ok(written.to_owned()) };
    // The usual spelling may be another form of the word, so only its case is taken.
    let mut usual = index.vocabulary().spelling(term)?.chars();
    let mut word = String::new();
    for letter in written.chars() {
        if usual.next().is_some_and(char::is_uppercase) {
            word.push(letter);
        } else {
            word.extend(letter.to_lowercase());
        }
    }
    Ok(word)
}
