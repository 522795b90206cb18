//! What the browser, the commands and the reports all say of a pane in the same words.

use crate::digest::{Histogram, TimeUnit};
use crate::text::{counted, format_date, grouped};

impl Histogram {
    /// Such as "2004-03-01 to 2009-12-24, and 3 dated far earlier".
    pub fn describe(&self) -> String {
        let mut parts = Vec::new();
        if let Some((first, last)) = self.dates {
            let (first, last) = (format_date(first), format_date(last));
            parts.push(if first == last { first } else { format!("{first} to {last}") });
        }
        parts.extend(self.describe_strays());
        parts.join(", and ")
    }

    /// Such as "3 dated far earlier", if any documents are dated outside the period.
    pub fn describe_strays(&self) -> Option<String> {
        match (self.earlier, self.later) {
            (0, 0) => None,
            (earlier, 0) => Some(format!("{} dated far earlier", grouped(earlier))),
            (0, later) => Some(format!("{} dated far later", grouped(later))),
            (earlier, later) => Some(format!("{} dated far outside", grouped(earlier + later))),
        }
    }

    /// How long so many bins are, such as "2 weeks".
    pub fn describe_bins(&self, bins: usize) -> String {
        match self.unit {
            TimeUnit::Day if bins.is_multiple_of(7) => counted(bins / 7, "week"),
            TimeUnit::Day => counted(bins, "day"),
            TimeUnit::Month if bins.is_multiple_of(12) => counted(bins / 12, "year"),
            TimeUnit::Month => counted(bins, "month"),
            TimeUnit::Year => counted(bins, "year"),
        }
    }
}
