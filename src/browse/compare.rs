//! Two parts of a set side by side. Each is given by a query, so that a period, a tag and a person
//! are all compared alike, and so that ordinary steps lead to whatever is shown.

use anyhow::bail;

use super::annotations::difference;
use super::people::{main_spelling, shown_name};
use super::scatter::Scatter;
use super::step::Step;
use super::view::View;
use crate::digest::{self, Weighting, Wording};
use crate::document::Row;
use crate::index::PersonId;
use crate::progress::Progress;
use crate::search::{Filter, quote};

/// As many as a wide screen has room for.
const MAX_PEOPLE: usize = 20;

/// What one side of a comparison holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Selector {
    /// What to call it.
    pub name: String,
    /// The query that finds it.
    pub query: String,
}

impl Selector {
    /// What a query finds.
    pub fn query(query: &str) -> Self {
        Self { name: query.trim().to_owned(), query: query.trim().to_owned() }
    }

    /// The documents of a period, such as `2004` or `2004-03..2005`.
    pub fn period(period: &str) -> Self {
        Self { name: period.to_owned(), query: format!("date:{period}") }
    }

    /// The documents with a tag.
    pub fn tag(name: &str) -> Self {
        Self { name: format!("tag {name}"), query: format!("tag={}", quote(name)) }
    }

    /// What the person with a spelling wrote.
    pub fn person(spelling: &str) -> Self {
        let query = Filter::Person(spelling.to_owned()).query_text();
        Self { name: shown_name(spelling).to_owned(), query }
    }

    /// Everything that this one leaves out.
    pub fn rest(&self) -> Self {
        Self { name: "the rest".to_owned(), query: format!("NOT ({})", self.query) }
    }
}

/// One side of a comparison, and what sets it apart from the other beyond chance.
pub struct Side {
    /// What it holds.
    pub selector: Selector,
    /// Its documents.
    pub view: View,
    /// The terms that it uses more, the most telling first.
    pub terms: Vec<String>,
    /// The people who write more in it, each with their documents in it.
    pub people: Vec<(String, usize)>,
    has_authors: bool,
}

impl Side {
    /// What to say if it has no `terms`.
    pub fn why_no_terms(&self) -> &'static str {
        "No term sets it apart beyond chance."
    }

    /// What to say if it has no `people`.
    pub fn why_no_people(&self) -> &'static str {
        if self.has_authors { "Nobody sets it apart beyond chance." } else { "It has no authors." }
    }
}

/// A pane of the two sides together.
#[derive(Clone, Debug)]
pub struct SharedTopic {
    /// Its number among the panes of [`Comparison::union`].
    pub pane: usize,
    /// Its label.
    pub label: String,
    /// How many documents it has.
    pub size: usize,
    /// How many of them each side has.
    pub documents: [usize; 2],
    /// Those as a share of each side, from 0 to 1.
    pub shares: [f64; 2],
}

/// Two parts of a set side by side.
pub struct Comparison {
    /// The first and the second.
    pub sides: [Side; 2],
    /// The documents of either.
    pub union: View,
    /// From the topic that leans most to the first side to the one that leans most to the second.
    pub topics: Vec<SharedTopic>,
}

impl Comparison {
    /// How many documents are on both sides.
    pub fn overlap(&self) -> usize {
        (self.sides[0].view.len() + self.sides[1].view.len()).saturating_sub(self.union.len())
    }
}

/// A side of a comparison has no documents.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct EmptySide(String);

impl View {
    /// Compares two parts of the set. It fails with [`EmptySide`] if one has no documents.
    pub fn compare(
        &self,
        selectors: [Selector; 2],
        progress: &Progress,
    ) -> anyhow::Result<Comparison> {
        let [first, second] = selectors;
        let views = [self.side(&first, progress)?, self.side(&second, progress)?];
        let either = Step::query(format!("({}) OR ({})", first.query, second.query));
        let union = self.apply(either, progress)?;
        let scatter = union.scatter(progress)?;
        let topics = shared_topics(&scatter, &views)?;

        let own_rows = [own_rows(&views[0], &views[1]), own_rows(&views[1], &views[0])];
        let groups = [&own_rows[0][..], &own_rows[1][..]];
        let (terms, people) = rayon::join(
            || {
                union.with_wording(|wording| {
                    let wording = Wording { weighting: Weighting::Information, ..wording };
                    digest::contrasting_terms(self.index(), groups, wording)
                })
            },
            || digest::contrasting_people(self.index(), groups),
        );
        let [first_terms, second_terms] = terms?;
        let [first_view, second_view] = views;
        let sides = [
            describe_side(first, first_view, first_terms, &people[0])?,
            describe_side(second, second_view, second_terms, &people[1])?,
        ];
        Ok(Comparison { sides, union, topics })
    }

    fn side(&self, selector: &Selector, progress: &Progress) -> anyhow::Result<Self> {
        let view = self.apply(Step::query(&selector.query), progress)?;
        if !view.is_empty() {
            return Ok(view);
        }
        let documents = self.index().documents();
        let asks_for = |prefixes: &[&str]| prefixes.iter().any(|own| selector.query.contains(own));
        let mut rows = self.rows().iter();
        let reason = if asks_for(&["date:"]) && rows.all(|&row| documents.date(row).is_none()) {
            ", since no document in this set has a date"
        } else if asks_for(&["from:", "from=", "person:", "person="]) && !self.has_authors() {
            ", since no document in this set has an author"
        } else {
            ""
        };
        bail!(EmptySide(format!("nothing to compare: {} has no documents{reason}", selector.name)))
    }

    fn has_authors(&self) -> bool {
        self.rows().iter().any(|&row| self.index().documents().person(row).is_some())
    }
}

/// What only one side has, since the documents of both say nothing of how they differ. A side that
/// lies within the other is taken whole.
fn own_rows(side: &View, other: &View) -> Vec<Row> {
    let own = difference(side.rows(), other.rows());
    if own.is_empty() { side.rows().to_vec() } else { own }
}

fn shared_topics(scatter: &Scatter, sides: &[View; 2]) -> anyhow::Result<Vec<SharedTopic>> {
    let mut topics = Vec::new();
    for (digest, pane) in scatter.panes.iter().zip(1..) {
        let rows = scatter.rows(pane)?;
        let documents = [0, 1].map(|side| rows.len() - difference(rows, sides[side].rows()).len());
        let shares = [0, 1].map(|side| documents[side] as f64 / sides[side].len() as f64);
        let label = digest.label.clone();
        topics.push(SharedTopic { pane, label, size: rows.len(), documents, shares });
    }
    let leaning = |topic: &SharedTopic| topic.shares[1] - topic.shares[0];
    topics.sort_by(|a, b| leaning(a).total_cmp(&leaning(b)));
    Ok(topics)
}

fn describe_side(
    selector: Selector,
    view: View,
    terms: Vec<String>,
    people: &[PersonId],
) -> anyhow::Result<Side> {
    let index = view.index();
    let counts = digest::tally(view.rows().iter().filter_map(|&row| index.documents().person(row)));
    let mut named = Vec::new();
    for person in people.iter().take(MAX_PEOPLE) {
        named.push((shown_name(main_spelling(index, *person)?).to_owned(), counts[person]));
    }
    Ok(Side { selector, terms, people: named, has_authors: !counts.is_empty(), view })
}
