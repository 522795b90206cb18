//! The people who wrote a set's documents.

use std::cmp::Reverse;
use std::ops::Range;

use rayon::prelude::*;

use super::facets::Facet;
use super::step::Step;
use super::view::View;
use crate::analysis::{fold, split_author};
use crate::digest::{self, Histogram, Period};
use crate::document::Row;
use crate::index::{Damaged, Index, PersonId};
use crate::text::{counted, format_year, grouped};

/// What is said in place of a set's people.
pub const NO_AUTHORS: &str = "No document in this set has an author.";

/// The people of a set. Each is known by a rank, from 0 for the one who wrote the most.
pub struct People {
    view: View,
    /// By rank: the person, and their part of `rows`.
    ranked: Vec<(PersonId, Range<usize>)>,
    rows: Vec<Row>,
}

/// One person, as far as the set shows them.
#[derive(Clone, Debug)]
pub struct Person {
    /// Their name, or their address if they give none.
    pub name: String,
    /// The ways in which they are written as an author, commonest first.
    pub spellings: Vec<String>,
    /// The addresses in those, in lower case.
    pub addresses: Vec<String>,
    /// How many documents they wrote.
    pub documents: usize,
    /// The first and the last date of those.
    pub dates: Option<(i64, i64)>,
    /// What they write about more than the rest of the collection does.
    pub terms: Vec<String>,
}

impl Person {
    /// Such as "2004-2011". It is empty if they have no dates.
    pub fn years(&self) -> String {
        match self.dates.map(|(first, last)| (format_year(first), format_year(last))) {
            Some((first, last)) if first != last => format!("{first}-{last}"),
            Some((only, _)) => only,
            None => String::new(),
        }
    }
}

impl View {
    /// The people who wrote the set's documents.
    pub fn people(&self) -> anyhow::Result<People> {
        let documents = self.index().documents();
        let slot = |person: PersonId| person.main_spelling().index();
        let writers: Vec<Option<PersonId>> =
            self.rows().par_iter().map(|&row| documents.person(row)).collect();
        let mut counts = vec![0; documents.author_count()];
        let mut people = Vec::new();
        for &person in writers.iter().flatten() {
            let count = counts.get_mut(slot(person)).ok_or(Damaged)?;
            if *count == 0 {
                people.push((person, documents.author_name(person.main_spelling())?));
            }
            *count += 1;
        }
        people.par_sort_unstable_by_key(|&(person, name)| (Reverse(counts[slot(person)]), name));

        // A counting sort, after which each person's rows are adjacent and still in rising order.
        let mut next_positions = vec![0; counts.len()];
        let mut ranked = Vec::with_capacity(people.len());
        let mut end = 0;
        for (person, _) in people {
            let start = end;
            end += counts[slot(person)];
            next_positions[slot(person)] = start;
            ranked.push((person, start..end));
        }
        let mut rows = vec![Row(0); end];
        for (&row, writer) in self.rows().iter().zip(writers) {
            if let Some(person) = writer {
                rows[next_positions[slot(person)]] = row;
                next_positions[slot(person)] += 1;
            }
        }
        Ok(People { view: self.clone(), ranked, rows })
    }
}

impl People {
    /// The set.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// How many they are.
    pub fn len(&self) -> usize {
        self.ranked.len()
    }

    /// Whether no document has an author.
    pub fn is_empty(&self) -> bool {
        self.ranked.is_empty()
    }

    /// Such as "1,204 people; 3 documents have no author".
    pub fn describe(&self) -> String {
        let people = match self.len() {
            1 => "1 person".to_owned(),
            count => format!("{} people", grouped(count)),
        };
        match self.view.len() - self.rows.len() {
            0 => people,
            count => format!("{people}, and {} without an author", counted(count, "document")),
        }
    }

    pub(super) fn id(&self, rank: usize) -> PersonId {
        self.ranked[rank].0
    }

    /// The documents that one of them wrote, in rising order.
    pub fn rows(&self, rank: usize) -> &[Row] {
        &self.rows[self.ranked[rank].1.clone()]
    }

    /// The spelling by which steps and queries name one of them.
    pub fn spelling(&self, rank: usize) -> anyhow::Result<&str> {
        Ok(main_spelling(self.view.index(), self.id(rank))?)
    }

    /// The step that keeps what some of them wrote.
    pub fn step(&self, ranks: &[usize]) -> anyhow::Result<Step> {
        let spellings = ranks.iter().map(|&rank| Ok(self.spelling(rank)?.to_owned()));
        Ok(Facet::Author.filter(spellings.collect::<anyhow::Result<_>>()?))
    }

    /// Describes one of them, which takes about a millisecond.
    pub fn person(&self, rank: usize) -> anyhow::Result<Person> {
        let index = self.view.index();
        let rows = self.rows(rank);
        let documents = index.documents();
        let mut counts = Vec::new();
        for (author, count) in
            digest::tally(rows.iter().filter_map(|&row| documents.author_id(row)))
        {
            counts.push((documents.author_name(author)?, count));
        }
        let spellings: Vec<String> =
            digest::commonest(counts, usize::MAX).into_iter().map(|(text, _)| text).collect();
        let mut addresses = Vec::new();
        for spelling in &spellings {
            let address = split_author(spelling).1.to_lowercase();
            if !address.is_empty() && !addresses.contains(&address) {
                addresses.push(address);
            }
        }
        Ok(Person {
            name: shown_name(self.spelling(rank)?).to_owned(),
            spellings,
            addresses,
            documents: rows.len(),
            dates: digest::first_and_last(index, rows),
            terms: self.view.with_wording(|wording| digest::telling_terms(index, rows, wording))?,
        })
    }

    /// When one of them wrote, within a period.
    pub fn histogram(&self, rank: usize, period: Period) -> Histogram {
        digest::histogram(self.view.index(), self.rows(rank), period)
    }

    /// The ranks of those who have a spelling that holds a text, whatever its case and accents.
    pub fn matching(&self, text: &str) -> anyhow::Result<Vec<usize>> {
        let documents = self.view.index().documents();
        let text = fold(text);
        let mut people = Vec::new();
        for (author, spelling) in documents.authors()? {
            if fold(spelling).contains(&text) {
                people.extend(documents.person_of_author(author));
            }
        }
        people.sort_unstable();
        Ok((0..self.len()).filter(|&rank| people.binary_search(&self.id(rank)).is_ok()).collect())
    }
}

pub(super) fn main_spelling(index: &Index, person: PersonId) -> Result<&str, Damaged> {
    index.documents().author_name(person.main_spelling())
}

/// The name in a spelling, or else its address.
pub(super) fn shown_name(spelling: &str) -> &str {
    match split_author(spelling) {
        ("", address) => address,
        (name, _) => name,
    }
}
