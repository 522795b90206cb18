//! From weighted terms to words that a person can read: no repeats, no names, a phrase where one
//! fits, and a different label for every cluster.

use rayon::prelude::*;

use super::weights::{WeightedTerm, Weighting, weigh};
use crate::analysis::{folded_words, is_unspaced};
use crate::document::Row;
use crate::index::{Damaged, Index};

const MOST_TERMS: usize = 21;
/// The label is one of this many heaviest terms.
const LABEL_CHOICES: usize = 6;
/// A phrase stands in for one of its words if it is in this share of the documents that have the word.
const PHRASE_SHARE: f32 = 0.35;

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

/// What a cluster is called, and its other terms.
#[derive(Clone, Debug, Default)]
pub struct ClusterName {
    pub label: String,
    pub terms: Vec<Term>,
}

#[derive(Clone)]
struct Candidate {
    text: String,
    /// What its words are compared by.
    roots: Vec<String>,
    weighted: WeightedTerm,
}

/// The stems of a text's words. In a script without spaces, pairs of characters serve as words.
fn roots(index: &Index, text: &str) -> Vec<String> {
    let words = folded_words(text);
    if words.len() > 1 && words.iter().all(|word| word.starts_with(is_unspaced)) {
        return words.windows(2).map(<[String]>::concat).collect();
    }
    words.iter().map(|word| index.about().language.stem(word).into_owned()).collect()
}

/// Whether two stems would read as the same word, as "encrypt" and "encryptor" do.
fn alike(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    short == long || short.len() >= 5 && long.len() <= short.len() + 2 && long.starts_with(short)
}

impl Candidate {
    fn overlaps(&self, roots: &[String]) -> bool {
        self.roots.iter().any(|own| roots.iter().any(|root| alike(own, root)))
    }

    /// This with a pair of unspaced characters joined on, if they are parts of one longer word.
    fn joined(&self, pair: &Candidate) -> Option<String> {
        let (own, other) = (self.weighted.documents as f32, pair.weighted.documents as f32);
        let [first, second] = pair.text.chars().collect::<Vec<_>>()[..] else { return None };
        // Parts of one word are in much the same documents.
        let coincide = std::iter::zip(self.weighted.ends, pair.weighted.ends).any(|(a, b)| a == b);
        if !is_unspaced(first)
            || !coincide
            || own.min(other) < 0.7 * own.max(other)
            || self.text.chars().count() >= 6
        {
            return None;
        }
        let after = self.text.ends_with(first).then(|| format!("{}{second}", self.text));
        after.or_else(|| self.text.starts_with(second).then(|| format!("{first}{}", self.text)))
    }
}

/// A cluster's terms without those that repeat a heavier one or that nobody wants to see.
fn readable(
    index: &Index,
    weighted: &[WeightedTerm],
    unwanted: &[Vec<String>],
) -> Result<Vec<Candidate>, Damaged> {
    let is_lone_character = |text: &str| text.chars().count() == 1;
    let mut has_words = false;
    for weighted in weighted {
        has_words |= !is_lone_character(index.vocabulary().spelling(weighted.term)?);
    }
    let mut chosen: Vec<Candidate> = Vec::new();
    for &weighted in weighted {
        let text = index.vocabulary().spelling(weighted.term)?;
        let is_weak = weighted.weight <= 0.0 && chosen.len() >= 3;
        if is_weak
            || has_words && is_lone_character(text)
            || index.vocabulary().weight(weighted.term).is_name()
        {
            continue;
        }
        let choice = Candidate { text: text.to_owned(), roots: roots(index, text), weighted };
        if unwanted.iter().any(|phrase| phrase.iter().all(|root| choice.roots.contains(root))) {
            continue;
        }
        if let Some((at, text)) =
            chosen.iter().enumerate().find_map(|(at, known)| Some((at, known.joined(&choice)?)))
        {
            chosen[at].text = text;
            // The pair may have been the middle of a word whose other end was chosen before.
            if let Some((other, text)) = (at + 1..chosen.len())
                .find_map(|other| Some((other, chosen[at].joined(&chosen[other])?)))
            {
                chosen[at].text = text;
                chosen.remove(other);
            }
            chosen[at].roots = roots(index, &chosen[at].text);
            continue;
        }
        let repeated: Vec<usize> =
            (0..chosen.len()).filter(|&at| chosen[at].overlaps(&choice.roots)).collect();
        match repeated[..] {
            [] => chosen.push(choice),
            [first, ..] => {
                let documents = |at: usize| chosen[at].weighted.documents as f32;
                let are_words =
                    repeated.iter().all(|&at| chosen[at].roots.len() < choice.roots.len());
                if are_words
                    && weighted.documents > 1
                    && weighted.documents as f32 >= PHRASE_SHARE * documents(first)
                {
                    chosen[first] = Candidate { weighted: chosen[first].weighted, ..choice };
                    repeated[1..].iter().rev().for_each(|&at| drop(chosen.remove(at)));
                }
            }
        }
    }
    chosen.truncate(MOST_TERMS);
    Ok(chosen)
}

/// Names sibling clusters. None gets a label that is `taken`, or that another has.
pub fn name_clusters(
    index: &Index,
    clusters: &[&[Row]],
    wording: Wording,
    taken: &[String],
) -> Result<Vec<ClusterName>, Damaged> {
    let unwanted: Vec<_> = wording
        .unwanted
        .iter()
        .map(|text| roots(index, text))
        .filter(|roots| !roots.is_empty())
        .collect();
    let weighted = weigh(index, clusters, wording.weighting)?;
    let mut choices: Vec<Vec<Candidate>> = weighted
        .par_iter()
        .map(|terms| readable(index, terms, &unwanted))
        .collect::<Result<_, _>>()?;

    // The cluster of which a term is most telling gets the first claim to it.
    let mut claims = Vec::new();
    for (cluster, choices) in choices.iter().enumerate() {
        for (at, Candidate { weighted, roots, .. }) in choices.iter().enumerate() {
            // Words that a text is about come up again and again in it, or stand in its title.
            let merit = match wording.weighting {
                Weighting::Information => {
                    weighted.emphasis * if roots.len() > 1 { 1.25 } else { 1.0 }
                }
                Weighting::Frequency => 1.0,
            };
            claims.push((
                at >= LABEL_CHOICES,
                weighted.weight * merit / clusters[cluster].len() as f32,
                cluster,
                at,
            ));
        }
    }
    claims.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    let mut used: foldhash::HashSet<Vec<String>> =
        taken.iter().map(|label| roots(index, label)).collect();
    let mut labels: Vec<Option<usize>> = vec![None; clusters.len()];
    for (.., cluster, at) in claims {
        if labels[cluster].is_none() && used.insert(choices[cluster][at].roots.clone()) {
            labels[cluster] = Some(at);
        }
    }

    let name = |(cluster, (choices, label)): (usize, (&mut Vec<Candidate>, Option<usize>))| {
        let label = match label {
            Some(at) => choices.remove(at).text,
            None => format!(
                "{} ({})",
                choices.first().map_or("cluster", |first| &first.text),
                cluster + 1
            ),
        };
        let terms = choices
            .drain(..)
            .map(|choice| Term { text: choice.text, weight: choice.weighted.weight });
        ClusterName { label, terms: terms.collect() }
    };
    Ok(choices.iter_mut().zip(labels).enumerate().map(name).collect())
}
