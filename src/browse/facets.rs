//! What a set can be filtered by, with counts.

use rayon::prelude::*;

use super::view::View;
use crate::digest;
use crate::document::Row;
use crate::progress::Progress;
use crate::search::{field_key, field_values, quote};
use crate::text::format_date;

/// The most values that a facet offers.
const MOST_VALUES: usize = 5000;
/// The names of fields are gathered from about this many documents.
const NAME_SAMPLE: usize = 500;

/// Something that documents can be told apart by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Facet {
    /// The list, newsgroup, folder or feed.
    Source,
    /// Who wrote it.
    Author,
    /// The year of its date.
    Year,
    /// The month of its date.
    Month,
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
    /// The query that finds just those.
    pub query: String,
}

impl View {
    /// The values of a facet in the set: periods in their order, anything else commonest first.
    pub fn facet(&self, facet: &Facet, progress: &Progress) -> anyhow::Result<Vec<FacetValue>> {
        let (index, rows) = (self.index(), self.rows());
        let (name, counts) = match facet {
            Facet::Source => ("source".to_owned(), digest::sources(index, rows)),
            Facet::Author => ("from".to_owned(), digest::authors(index, rows, MOST_VALUES)),
            Facet::Year => return Ok(self.periods("2004".len())),
            Facet::Month => return Ok(self.periods("2004-03".len())),
            Facet::Field(name) => {
                let values = |&row: &Row| {
                    let head = progress
                        .check()
                        .ok()
                        .and_then(|()| index.store().head(index.copy(row)).ok());
                    let mut values: Vec<&str> =
                        head.iter().flat_map(|head| field_values(head, name)).collect();
                    values.sort_unstable();
                    values.dedup();
                    values
                };
                let values: Vec<&str> = rows.par_iter().flat_map_iter(values).collect();
                progress.check()?;
                let counts = digest::commonest(digest::tally(values.into_iter()), MOST_VALUES);
                (format!("field.{}", field_key(name).collect::<String>()), counts)
            }
        };
        let value = |(value, count): (String, usize)| FacetValue {
            query: format!("{name}={}", quote(&value)),
            value,
            count,
        };
        Ok(counts.into_iter().map(value).collect())
    }

    /// The periods that are the first `length` characters of a date.
    fn periods(&self, length: usize) -> Vec<FacetValue> {
        const DAY: i64 = 24 * 60 * 60;
        let days = digest::tally(
            self.rows().iter().filter_map(|&row| Some(self.index().date(row)?.div_euclid(DAY))),
        );
        let mut periods = std::collections::BTreeMap::<String, usize>::new();
        for (day, count) in days {
            *periods.entry(format_date(day * DAY).chars().take(length).collect()).or_default() +=
                count;
        }
        periods
            .into_iter()
            .map(|(value, count)| FacetValue { query: format!("date:{value}"), value, count })
            .collect()
    }

    /// The names of the fields that the set's documents commonly have, commonest first.
    pub fn field_names(&self) -> Vec<String> {
        let index = self.index();
        let spread = self.rows().iter().step_by(self.len() / NAME_SAMPLE + 1);
        let heads = spread.filter_map(|&row| index.store().head(index.copy(row)).ok());
        let names = digest::tally(heads.flat_map(|head| head.fields).map(|(name, _)| name));
        digest::commonest(names, usize::MAX).into_iter().map(|(name, _)| name).collect()
    }
}
