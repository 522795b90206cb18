//! What a set can be filtered by, with counts, and the filters themselves.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::annotations::Annotations;
use super::set::DocumentSet;
use super::step::Step;
use super::view::View;
use crate::digest::{self, TimeUnit};
use crate::document::Row;
use crate::progress::Progress;
use crate::search::{self, Hit, field_key, field_values};
use crate::text::{format_month, format_year};

/// The most values that a facet offers. A field may have as many as there are documents.
const MAX_VALUES: usize = 5000;
/// The names of fields come from a sample of about this size, so that a menu opens at once.
const FIELD_NAME_SAMPLE: usize = 500;

/// Something that the documents of a set can be counted by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Facet {
    /// The list, newsgroup, folder or feed.
    Source,
    /// Who wrote it, with the spellings of each person merged.
    Author,
    /// The year of its date.
    Year,
    /// The month of its date.
    Month,
    /// The user's tags.
    Tag,
    /// Any other column, element or header.
    Field(String),
}

/// One value of a facet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FacetValue {
    /// The value.
    pub value: String,
    /// How many documents of the set have it.
    pub count: usize,
}

/// A condition that documents meet by having any one of some values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FacetFilter {
    /// What is compared.
    pub by: FilterKey,
    /// Whole values, to the letter. For dates they are periods, such as `2004` or `2004-03..2005`.
    pub values: Vec<String>,
}

/// What a filter compares.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FilterKey {
    /// The list, newsgroup, folder or feed.
    Source,
    /// Its author, in just this spelling.
    Author,
    /// Who wrote it, under any of their spellings.
    Person,
    /// When it was written.
    Date,
    /// The user's tags.
    Tag,
    /// Any other column, element or header.
    Field(String),
}

impl Facet {
    /// The step that keeps the documents with any of these values of the facet.
    pub fn filter(&self, values: Vec<String>) -> Step {
        Step::Filter(FacetFilter { by: self.key(), values })
    }

    fn key(&self) -> FilterKey {
        match self {
            Self::Source => FilterKey::Source,
            Self::Author => FilterKey::Person,
            Self::Year | Self::Month => FilterKey::Date,
            Self::Tag => FilterKey::Tag,
            Self::Field(name) => FilterKey::Field(field_key(name).collect()),
        }
    }
}

impl FacetFilter {
    /// One condition for each value.
    fn conditions(&self, annotations: &Annotations) -> anyhow::Result<Vec<search::Filter>> {
        let mut conditions = Vec::new();
        for value in self.values.iter().cloned() {
            conditions.push(match &self.by {
                FilterKey::Source => search::Filter::Source(value),
                FilterKey::Author => search::Filter::Author(value),
                FilterKey::Person => search::Filter::Person(value),
                FilterKey::Date => search::Filter::Date(value.parse()?),
                FilterKey::Tag => {
                    let tagged = annotations.rows(&annotations.tag_name(&value)?).to_vec();
                    search::Filter::Tag { name: value, tagged }
                }
                FilterKey::Field(name) => search::Filter::Field { name: name.clone(), value },
            });
        }
        Ok(conditions)
    }

    /// The filter as a user would type it into a search. This is only shown, and never parsed.
    pub(super) fn label(&self) -> anyhow::Result<String> {
        let texts: Vec<String> = self
            .conditions(&Annotations::default())?
            .iter()
            .map(search::Filter::query_text)
            .collect();
        Ok(texts.join(" OR "))
    }
}

impl View {
    /// The documents of the set that meet a filter. Like a query without words, it gives them all
    /// the same score.
    pub(super) fn filtered(&self, filter: &FacetFilter) -> anyhow::Result<DocumentSet> {
        let annotations = match filter.by {
            FilterKey::Tag => self.collection().readable_annotations()?,
            FilterKey::Source
            | FilterKey::Author
            | FilterKey::Person
            | FilterKey::Date
            | FilterKey::Field(_) => Arc::default(),
        };
        let rows =
            search::filter_any(self.index(), &filter.conditions(&annotations)?, self.rows())?;
        Ok(DocumentSet::ranked(rows.into_iter().map(|row| Hit { row, score: 0.0 }).collect()))
    }

    /// The values of a facet in the set: periods in their order, anything else commonest first.
    pub fn facet(&self, facet: &Facet, progress: &Progress) -> anyhow::Result<Vec<FacetValue>> {
        let counts = match facet {
            Facet::Source => digest::count_sources(self.index(), self.rows())?,
            Facet::Author => digest::count_authors(self.index(), self.rows(), MAX_VALUES)?,
            Facet::Year => self.count_periods(TimeUnit::Year, format_year),
            Facet::Month => self.count_periods(TimeUnit::Month, format_month),
            Facet::Tag => self.count_tags(),
            Facet::Field(name) => self.count_field_values(name, progress)?,
        };
        Ok(counts.into_iter().map(|(value, count)| FacetValue { value, count }).collect())
    }

    /// Counts the documents by year or month. A run of periods without any is one range, and so are
    /// the stray dates at each end.
    fn count_periods(&self, unit: TimeUnit, format: fn(i64) -> String) -> Vec<(String, usize)> {
        let Some(period) = digest::period(self.index(), self.rows()) else { return Vec::new() };
        let histogram = digest::histogram_by(self.index(), self.rows(), period, unit);
        let name = |bin: isize| format(histogram.start_of_bin(bin));
        let mut periods = Vec::new();
        if histogram.earlier > 0 {
            periods.push((format!("..{}", name(-1)), histogram.earlier));
        }
        let mut bin = 0;
        for run in histogram.counts.chunk_by(|&count, &next| count == 0 && next == 0) {
            let end = bin + run.len() as isize;
            if let [count] = run {
                periods.push((name(bin), *count));
            } else {
                periods.push((format!("{}..{}", name(bin), name(end - 1)), 0));
            }
            bin = end;
        }
        if histogram.later > 0 {
            periods.push((format!("{}..", name(bin)), histogram.later));
        }
        periods
    }

    fn count_tags(&self) -> Vec<(String, usize)> {
        let annotations = self.collection().annotations();
        let count =
            |(name, _): (&str, _)| (name.to_owned(), annotations.count_among(name, self.rows()));
        let mut counts: Vec<_> =
            annotations.tags().map(count).filter(|&(_, count)| count > 0).collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts
    }

    fn count_field_values(
        &self,
        name: &str,
        progress: &Progress,
    ) -> anyhow::Result<Vec<(String, usize)>> {
        let distinct_values = |&row: &Row| {
            progress.check()?;
            let mut values: Vec<&str> = field_values(&self.collection().head(row)?, name).collect();
            values.sort_unstable();
            values.dedup();
            Ok(values)
        };
        let values: Vec<Vec<&str>> =
            self.rows().par_iter().map(distinct_values).collect::<anyhow::Result<_>>()?;
        Ok(digest::commonest(digest::tally(values.into_iter().flatten()), MAX_VALUES))
    }

    /// The names of the fields that the set's documents commonly have, commonest first.
    pub fn field_names(&self) -> Vec<String> {
        let sample = self.rows().iter().step_by(self.len() / FIELD_NAME_SAMPLE + 1);
        // These are only suggestions. Damage is reported when a field is counted or filtered by.
        let heads = sample.filter_map(|&row| self.collection().head(row).ok());
        let names = digest::tally(heads.flat_map(|head| head.fields).map(|(name, _)| name));
        digest::commonest(names, usize::MAX).into_iter().map(|(name, _)| name).collect()
    }
}
