//! Choosing the few terms that together cover a group of documents.

use std::ops::Range;

use foldhash::HashSet;
use rayon::prelude::*;

use super::sample::ClusterSample;
use super::terms::Candidate;
use super::tuning::{
    ABBREVIATION_PENALTY, BROAD_PRECISION_POWER, EMPHASIS_POWER, FULL_COVER, FULL_WORD_LENGTH,
    MIN_COVER, MIN_PART_WORTH, PHRASE_BONUS, PRECISION_POWER, THREAD_PRIOR, TITLE_FLOOR,
    TITLE_POWER,
};

/// What stands between the parts of a cluster's label.
pub const PART_SEPARATOR: &str = " · ";
/// The same for the label of a topic.
pub const TOPIC_SEPARATOR: &str = ", ";

/// The stems of each term that some label has already.
pub type TakenStems = HashSet<Vec<String>>;

/// How much room a label has.
#[derive(Clone, Copy)]
pub struct LabelShape {
    max_parts: usize,
    max_characters: usize,
    /// The share of the documents that a further part must add to the cover.
    min_gain: f32,
    separator: &'static str,
}

impl LabelShape {
    pub const CLUSTER: Self =
        Self { max_parts: 3, max_characters: 40, min_gain: 0.03, separator: PART_SEPARATOR };
    /// A topic's sample is small, so a small gain may be chance.
    pub const TOPIC: Self =
        Self { max_parts: 2, max_characters: 30, min_gain: 0.1, separator: TOPIC_SEPARATOR };

    /// What is left for further parts after a first one.
    pub fn after(self, first_part: &str) -> Self {
        let used = first_part.chars().count() + self.separator.chars().count();
        Self { max_parts: self.max_parts - 1, max_characters: self.max_characters - used, ..self }
    }
}

/// The chosen terms, the best first.
pub struct Label<'a> {
    pub parts: Vec<&'a Candidate>,
    /// The share of the documents that mention at least one of them.
    pub cover: f32,
    /// How good a name the first part is. It is comparable between siblings.
    pub worth: f32,
    shape: LabelShape,
}

impl Label<'_> {
    pub fn text(&self) -> String {
        let parts: Vec<&str> = self.parts.iter().map(|part| part.text.as_str()).collect();
        parts.join(self.shape.separator)
    }

    fn has_room_for(&self, candidate: &Candidate) -> bool {
        let separators = self.parts.len() * self.shape.separator.chars().count();
        let used: usize = self.parts.iter().map(|part| part.text.chars().count()).sum();
        used + separators + candidate.text.chars().count() <= self.shape.max_characters
    }
}

/// A group of sampled documents that is to be named.
pub struct Group<'a> {
    pub sample: &'a ClusterSample,
    pub documents: Range<usize>,
    pub candidates: Vec<Candidate>,
    pub shape: LabelShape,
}

impl Group<'_> {
    /// The best label without the terms whose stems are `taken`. It has no parts if none is left.
    fn label(&self, taken: &TakenStems) -> Label<'_> {
        let precise = self.cover_greedily(taken, PRECISION_POWER);
        if precise.cover >= MIN_COVER {
            return precise;
        }
        let broad = self.cover_greedily(taken, BROAD_PRECISION_POWER);
        if broad.cover > precise.cover { Label { worth: precise.worth, ..broad } } else { precise }
    }

    /// Takes, in turn, the term that is worth most for the documents that no part covers yet.
    fn cover_greedily(&self, taken: &TakenStems, precision_power: f32) -> Label<'_> {
        let size = self.sample.weight_of(self.documents.clone());
        let mut is_covered = vec![false; self.sample.documents.len()];
        let mut label = Label { parts: Vec::new(), cover: 0.0, worth: 0.0, shape: self.shape };
        // Each with the factors on what it covers.
        let mut free = Vec::new();
        for candidate in &self.candidates {
            if !taken.contains(&candidate.stems) {
                let precision = candidate.weighted.precision.powf(precision_power);
                free.push((candidate, precision, clarity(candidate)));
            }
        }
        while label.parts.len() < self.shape.max_parts && label.cover < FULL_COVER {
            let mut best: Option<(&Candidate, f32)> = None;
            let mut best_worth = MIN_PART_WORTH * label.worth;
            for &(candidate, precision, clarity) in &free {
                let is_repeat = label.parts.iter().any(|part| part.overlaps(candidate));
                if is_repeat || !label.has_room_for(candidate) {
                    continue;
                }
                let documents = candidate.weighted.documents.iter().copied();
                let gain = self.sample.weight_of(documents.filter(|&one| !is_covered[one])) / size;
                let worth = gain * precision * clarity;
                if worth > best_worth && (label.parts.is_empty() || gain >= self.shape.min_gain) {
                    best = Some((candidate, gain));
                    best_worth = worth;
                }
            }
            let Some((part, gain)) = best else { break };
            for &document in &part.weighted.documents {
                is_covered[document] = true;
            }
            label.parts.push(part);
            label.cover += gain;
            label.worth = label.worth.max(best_worth);
        }
        label
    }
}

/// Labels for sibling groups. No two share a part, and none has a part whose stems are `taken`.
pub fn label_siblings<'a>(groups: &[&'a Group], mut taken: TakenStems) -> Vec<Label<'a>> {
    let mut labels: Vec<Label> = groups.par_iter().map(|group| group.label(&taken)).collect();
    // Where two want one term, it goes to the group with the better label.
    let mut order: Vec<usize> = (0..groups.len()).collect();
    order.sort_by(|&a, &b| labels[b].worth.total_cmp(&labels[a].worth));
    for number in order {
        if labels[number].parts.iter().any(|part| taken.contains(&part.stems)) {
            labels[number] = groups[number].label(&taken);
        }
        taken.extend(labels[number].parts.iter().map(|part| part.stems.clone()));
    }
    labels
}

/// How much a term tells a stranger, whichever documents it is in.
fn clarity(candidate: &Candidate) -> f32 {
    let term = &candidate.weighted;
    let mut clarity = term.emphasis.powf(EMPHASIS_POWER);
    clarity *= (term.title_share + TITLE_FLOOR).powf(TITLE_POWER);
    clarity *= term.threads as f32 / (term.threads as f32 + THREAD_PRIOR);
    if candidate.stems.len() > 1 {
        clarity *= PHRASE_BONUS;
    } else {
        // Bytes and not letters, since a character of an unspaced script says as much as three.
        clarity *=
            (candidate.text.len().min(FULL_WORD_LENGTH) as f32 / FULL_WORD_LENGTH as f32).sqrt();
    }
    if candidate.text.split(' ').any(is_abbreviation) {
        clarity *= ABBREVIATION_PENALTY;
    }
    clarity
}

/// A very short word, or one without a vowel. Three capitals, as in "BBC", make a name, which is clear.
fn is_abbreviation(word: &str) -> bool {
    if !word.chars().all(|letter| letter.is_ascii_alphanumeric()) {
        return false;
    }
    let has_inner_capital = word.chars().skip(1).any(char::is_uppercase);
    let has_vowel = word.to_lowercase().contains(['a', 'e', 'i', 'o', 'u', 'y']);
    word.len() <= 2 || !(has_vowel || has_inner_capital)
}
