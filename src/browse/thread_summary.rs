//! Threads as lines of a table: how large they are, how many wrote in them, and when.

use std::cmp::Reverse;

use super::collection::Collection;
use crate::digest::{self, Burst};
use crate::document::Row;
use crate::text::{counted, grouped};

/// The messages that one thread has in a set. A document in no thread is a thread of its own.
#[derive(Clone, Debug)]
pub struct ThreadSummary {
    /// The `thread` of its documents' records, or else the id of its one document.
    pub id: String,
    /// The earliest of them.
    pub first_row: Row,
    /// The title of that one, without reply marks and list tags.
    pub title: String,
    /// How many they are.
    pub messages: usize,
    /// How many people wrote them.
    pub people: usize,
    /// Their first and last date.
    pub dates: Option<(i64, i64)>,
}

impl ThreadSummary {
    /// Such as "24 messages by 9 people". It is empty for a single document.
    pub fn describe_size(&self) -> String {
        let messages = counted(self.messages, "message");
        match (self.messages, self.people) {
            (1, _) => String::new(),
            (_, 0) => messages,
            (_, 1) => format!("{messages} by 1 person"),
            (_, people) => format!("{messages} by {} people", grouped(people)),
        }
    }

    /// Its title, followed by the number of its messages if it has several.
    pub fn title_with_size(&self) -> String {
        match self.messages {
            1 => self.title.clone(),
            messages => format!("{} ({})", self.title, grouped(messages)),
        }
    }
}

impl Collection {
    /// What all documents of a thread share.
    pub fn thread(&self, row: Row) -> Row {
        self.index().thread(row)
    }

    /// A document's title without reply marks and list tags.
    pub fn bare_title(&self, row: Row) -> anyhow::Result<String> {
        Ok(digest::bare_title(self.index(), row)?)
    }

    /// How many people wrote some documents.
    pub fn count_people(&self, rows: impl IntoIterator<Item = Row>) -> usize {
        let documents = self.index().documents();
        let mut people: Vec<_> = rows.into_iter().filter_map(|row| documents.person(row)).collect();
        people.sort_unstable();
        people.dedup();
        people.len()
    }

    /// Sums up some messages of one thread. There must be at least one.
    pub fn thread_summary(&self, rows: &[Row]) -> anyhow::Result<ThreadSummary> {
        let dated = rows.iter().copied().filter(|&row| self.date(row).is_some());
        let first_row = dated.min_by_key(|&row| self.date(row)).unwrap_or(rows[0]);
        let record = self.record_without_text(first_row)?;
        Ok(ThreadSummary {
            id: record.thread.unwrap_or(record.id),
            first_row,
            title: self.bare_title(first_row)?,
            messages: rows.len(),
            people: self.count_people(rows.iter().copied()),
            dates: digest::first_and_last(self.index(), rows),
        })
    }

    /// The `count` threads that have the most of some documents. Of equal ones, the earlier is first.
    pub fn largest_threads(
        &self,
        rows: &[Row],
        count: usize,
    ) -> anyhow::Result<Vec<ThreadSummary>> {
        self.largest_threads_preferring(rows, &[], count)
    }

    /// The same for a burst. Of equal threads, the one with the more typical title is first.
    pub fn threads_of_burst(
        &self,
        burst: &Burst,
        count: usize,
    ) -> anyhow::Result<Vec<ThreadSummary>> {
        self.largest_threads_preferring(&burst.rows, &burst.typical, count)
    }

    fn largest_threads_preferring(
        &self,
        rows: &[Row],
        preferred: &[Row],
        count: usize,
    ) -> anyhow::Result<Vec<ThreadSummary>> {
        let index = self.index();
        let mut rows = rows.to_vec();
        rows.sort_by_key(|&row| index.thread(row));
        let mut threads: Vec<&[Row]> =
            rows.chunk_by(|&a, &b| index.thread(a) == index.thread(b)).collect();
        threads.sort_by_cached_key(|thread| {
            let rank = preferred.iter().position(|row| thread.contains(row)).unwrap_or(usize::MAX);
            (Reverse(thread.len()), rank, index.date(thread[0]), index.key(thread[0]))
        });
        threads.into_iter().take(count).map(|thread| self.thread_summary(thread)).collect()
    }

    /// About so many characters from the start of a document's own words.
    pub fn excerpt(&self, row: Row, characters: usize) -> anyhow::Result<String> {
        Ok(digest::excerpt(self.index(), row, characters)?)
    }
}
