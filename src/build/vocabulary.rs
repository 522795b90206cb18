//! One vocabulary from the terms of many batches, numbered so that their order does not matter.

use std::cmp::Reverse;

use foldhash::HashMap;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::people::People;
use crate::analysis::{Counter, TermKey, name_hashes};
use crate::index::{ColumnWriters, Index, TermWeight};
use crate::vector::TermId;

struct Term {
    key: TermKey,
    texts: u32,
    titles: u32,
}

struct Spelling {
    term: u32,
    weight: u32,
    end: usize,
}

/// The terms seen so far, numbered as they came.
#[derive(Default)]
pub struct Vocabulary {
    numbers: HashMap<TermKey, u32>,
    terms: Vec<Term>,
    /// By hash of a term and a spelling: its place in `spellings`.
    places: HashMap<u64, u32>,
    spellings: Vec<Spelling>,
    text: String,
}

impl Vocabulary {
    /// Adds a batch's terms, and gives the number of each.
    pub fn add(&mut self, counter: &Counter) -> Vec<u32> {
        let number = |tally: &crate::analysis::Tally| {
            let number = *self.numbers.entry(tally.key).or_insert_with(|| {
                self.terms.push(Term { key: tally.key, texts: 0, titles: 0 });
                self.terms.len() as u32 - 1
            });
            self.terms[number as usize].texts += tally.texts;
            self.terms[number as usize].titles += tally.titles;
            number
        };
        let numbers: Vec<u32> = counter.tallies.iter().map(number).collect();
        counter.spellings(|term, written, weight| {
            let term = numbers[term as usize];
            // Not the term as the hash's seed: short texts collide under seeds that are close.
            let key = xxh3_64(written.as_bytes()).rotate_left(17) ^ self.terms[term as usize].key.0;
            let place = *self.places.entry(key).or_insert_with(|| {
                self.text.push_str(written);
                self.spellings.push(Spelling { term, weight: 0, end: self.text.len() });
                self.spellings.len() as u32 - 1
            });
            let total = &mut self.spellings[place as usize].weight;
            *total = total.saturating_add(weight);
        });
        numbers
    }

    /// Writes the terms that `base` lacks, commonest first, and gives the id of each number.
    pub fn write(
        self,
        base: Option<&Index>,
        documents: usize,
        people: &People,
        columns: &mut ColumnWriters,
    ) -> anyhow::Result<Vec<TermId>> {
        let Self { terms, spellings, text, .. } = self;
        let mut usual = vec![(0, ""); terms.len()];
        let mut start = 0;
        for Spelling { term, weight, end } in spellings {
            let written = &text[std::mem::replace(&mut start, end)..end];
            usual[term as usize] = usual[term as usize].max((weight, written));
        }

        let mut ids: Vec<Option<TermId>> =
            terms.par_iter().map(|term| base?.term(term.key)).collect();
        let mut new: Vec<_> =
            (terms.iter().enumerate().filter(|&(number, _)| ids[number].is_none()))
                .map(|(number, term)| (term.key.is_phrase(), Reverse(term.texts), term.key, number))
                .collect();
        new.par_sort_unstable();
        let first = columns.term_keys.position() as u32;
        for (&(.., number), id) in new.iter().zip(first..) {
            let (term, written) = (&terms[number], usual[number].1);
            ids[number] = Some(TermId(id));
            columns.term_keys.extend(&[term.key])?;
            columns.term_weights.extend(&[TermWeight::new(
                term.texts,
                documents,
                is_name(term, written, people),
            )])?;
            columns.spellings.push(written.as_bytes())?;
        }

        let keys = columns.term_keys.map()?;
        let old = base.map_or(&[][..], |base| &base.columns.term_order);
        let mut order: Vec<_> = old
            .iter()
            .copied()
            .chain((first..keys.len() as u32).map(TermId))
            .map(|id| (keys[id.index()], id))
            .collect();
        order[old.len()..].par_sort_unstable();
        // Two sorted runs, which this sort merges in one pass.
        order.sort();
        columns.term_order.extend_from(order.into_iter().map(|(_, id)| id))?;
        Ok(ids.into_iter().flatten().collect())
    }
}

/// Whether a term is mainly a sender's name. A name that titles often use is a topic as well.
fn is_name(term: &Term, written: &str, people: &People) -> bool {
    let of_a_sender = |name| {
        people.messages_by_name.get(&name).is_some_and(|&messages| messages * 10 >= term.texts)
    };
    term.texts > 1
        && term.titles * 5 < term.texts
        && written.starts_with(char::is_uppercase)
        && name_hashes(written).last().copied().is_some_and(of_a_sender)
}
