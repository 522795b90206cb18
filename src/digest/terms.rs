//! From weighted terms to words that a person can read: no names, no filler and no repeats.

use super::filler::Filler;
use super::sample::ClusterSample;
use super::tuning::{MAX_JOINED_CHARACTERS, MAX_TERMS, PHRASE_SHARE, SAME_WORD_SHARE};
use super::weights::{WeightedTerm, Weighting};
use crate::analysis::{folded_words, is_unspaced};
use crate::index::{Damaged, Index};

/// Terms that are commoner elsewhere are shown only while a cluster has fewer than this many.
const MIN_TERMS: usize = 3;

/// A term as it is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// A word or phrase in its usual spelling.
    pub text: String,
    /// How telling it is. Only comparable within one digest.
    pub weight: f32,
}

/// How clusters are put into words.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub weighting: Weighting,
    /// Words and phrases that must not be shown in any form: those banned, or searched for.
    pub unwanted: &'a [String],
}

impl Wording<'_> {
    /// The stems of each unwanted word or phrase.
    pub(super) fn unwanted_stems(self, index: &Index) -> Vec<Vec<String>> {
        let all = self.unwanted.iter().map(|text| stems(index, text));
        all.filter(|stems| !stems.is_empty()).collect()
    }
}

/// A term that may be shown.
#[derive(Clone)]
pub struct Candidate {
    pub text: String,
    /// What its words are compared by.
    pub stems: Vec<String>,
    pub weighted: WeightedTerm,
}

/// Decides which terms may be shown.
pub struct TermFilter<'a> {
    index: &'a Index,
    filler: Filler,
    /// The stems of each unwanted word or phrase.
    unwanted: &'a [Vec<String>],
}

impl<'a> TermFilter<'a> {
    /// A filter for the terms of one cluster, whose filler is that of its own languages.
    pub fn new(index: &'a Index, sample: &ClusterSample, unwanted: &'a [Vec<String>]) -> Self {
        let documents = sample.documents.iter();
        let languages = documents.map(|document| index.documents().language(document.row));
        Self { index, filler: Filler::new(languages), unwanted }
    }

    /// The terms that may be shown, heaviest first. Filler serves only where there is nothing else.
    pub fn candidates(&self, terms: &[WeightedTerm]) -> Result<Vec<Candidate>, Damaged> {
        let mut candidates: Vec<Candidate> = Vec::new();
        let mut last_resort = Vec::new();
        for weighted in terms {
            let is_weak = weighted.weight <= 0.0 && candidates.len() >= MIN_TERMS;
            if is_weak || self.index.vocabulary().weight(weighted.term).is_name() {
                continue;
            }
            let text = self.index.vocabulary().spelling(weighted.term)?.to_owned();
            let stems = stems(self.index, &text);
            if self.unwanted.iter().any(|phrase| phrase.iter().all(|stem| stems.contains(stem))) {
                continue;
            }
            let candidate = Candidate { text, stems, weighted: weighted.clone() };
            if candidate.text.chars().count() == 1 || self.filler.contains(&candidate.text) {
                last_resort.push(candidate);
            } else {
                candidates.push(candidate);
            }
        }
        self.join_unspaced(&mut candidates);
        Ok(if candidates.is_empty() { last_resort } else { candidates })
    }

    /// Scripts without spaces are indexed as pairs of characters. This makes words of them again.
    fn join_unspaced(&self, candidates: &mut Vec<Candidate>) {
        let mut first = 0;
        while first < candidates.len() {
            let mut others = first + 1..candidates.len();
            let join = |other| Some((other, candidates[first].joined(&candidates[other])?));
            match others.find_map(join) {
                Some((other, text)) => {
                    candidates[first].stems = stems(self.index, &text);
                    candidates[first].text = text;
                    candidates.remove(other);
                }
                None => first += 1,
            }
        }
    }
}

/// The stems of a text's words. In a script without spaces, pairs of characters serve as words.
pub fn stems(index: &Index, text: &str) -> Vec<String> {
    let words = folded_words(text);
    if words.len() > 1 && words.iter().all(|word| word.starts_with(is_unspaced)) {
        return words.windows(2).map(<[String]>::concat).collect();
    }
    words.iter().map(|word| index.about().language.stem(word).into_owned()).collect()
}

/// Whether two stems would read as the same word, as "encrypt" and "encryptor" do.
fn are_alike(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    match long.strip_prefix(short) {
        // Stemmers leave the plural of an acronym as it is.
        Some("" | "s") => true,
        Some(ending) => short.len() >= 5 && ending.len() <= 2,
        None => false,
    }
}

impl Candidate {
    /// Whether it has a word in common with another.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.stems.iter().any(|own| other.stems.iter().any(|stem| are_alike(own, stem)))
    }

    /// This with a pair of unspaced characters joined on, if they are parts of one longer word.
    fn joined(&self, pair: &Self) -> Option<String> {
        if !pair.text.starts_with(is_unspaced) || self.text.chars().count() >= MAX_JOINED_CHARACTERS
        {
            return None;
        }
        let [first, second] = pair.text.chars().collect::<Vec<_>>()[..] else { return None };
        let text = if self.text.ends_with(first) {
            format!("{}{second}", self.text)
        } else if self.text.starts_with(second) {
            format!("{first}{}", self.text)
        } else {
            return None;
        };
        let own = &self.weighted.documents;
        let other = &pair.weighted.documents;
        let shared = own.iter().filter(|number| other.binary_search(number).is_ok()).count();
        let is_one_word = shared as f32 >= SAME_WORD_SHARE * own.len().max(other.len()) as f32;
        if is_one_word { Some(text) } else { None }
    }

    /// Whether it is a phrase that may be shown in place of one of its words.
    fn can_replace(&self, word: &Self) -> bool {
        let documents = self.weighted.documents.len();
        word.stems.len() < self.stems.len()
            && documents > 1
            && documents as f32 >= PHRASE_SHARE * word.weighted.documents.len() as f32
    }
}

/// The terms to show beside a label, without those that repeat the label or a heavier term.
pub fn terms_beside(label: &[&Candidate], candidates: &[Candidate]) -> Vec<Term> {
    // Each with the weight of the heaviest term that it stands for.
    let mut chosen: Vec<(&Candidate, f32)> = Vec::new();
    for candidate in candidates {
        if label.iter().any(|part| part.stems == candidate.stems)
            || label.iter().any(|part| part.overlaps(candidate) && !candidate.can_replace(part))
        {
            continue;
        }
        let is_repeated = |(known, _): &(&Candidate, f32)| known.overlaps(candidate);
        let Some(first) = chosen.iter().position(is_repeated) else {
            chosen.push((candidate, candidate.weighted.weight));
            continue;
        };
        let mut repeated = chosen.iter().filter(|known| is_repeated(known));
        if repeated.all(|(known, _)| candidate.can_replace(known)) {
            let (_, weight) = chosen[first];
            chosen.retain(|known| !is_repeated(known));
            chosen.insert(first, (candidate, weight));
        }
    }
    chosen.truncate(MAX_TERMS);
    chosen.into_iter().map(|(known, weight)| Term { text: known.text.clone(), weight }).collect()
}
