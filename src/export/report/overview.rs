//! The parts of a report that are about the whole set: its timeline, its bursts and its people.

use crate::browse::{Period, Timeline, View};
use crate::progress::Progress;
use crate::text::grouped;

/// A row of this many characters still fits a table on a printed page.
const MAX_BARS: usize = 60;
/// Each table takes at most half a page.
const MAX_BURSTS: usize = 10;
const MAX_PEOPLE: usize = 12;
const THREADS_PER_BURST: usize = 2;
const TERMS_PER_PERSON: usize = 5;

pub struct Chart {
    pub timeline: Timeline,
    /// By pane: its number and name.
    pane_names: Vec<String>,
    /// By burst of the table: the bar that its middle is in.
    pub burst_bars: Vec<usize>,
}

impl Chart {
    /// The whole set and then each pane, with its name and its counts.
    pub fn bands(&self) -> Vec<(&str, &[usize])> {
        let mut bands = vec![("All", self.timeline.documents.as_slice())];
        for (name, counts) in self.pane_names.iter().zip(&self.timeline.panes) {
            bands.push((name, counts));
        }
        bands
    }

    pub fn explanation(&self) -> String {
        let length = &self.timeline.period_length;
        let mut text = format!("Each bar is {length}, and each row is scaled to its own peak.");
        if let Some(left_out) = self.timeline.describe_left_out() {
            text += &format!(" Not drawn: {left_out}.");
        }
        text
    }
}

pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
}

pub struct Column {
    pub heading: &'static str,
    pub kind: ColumnKind,
}

#[derive(Clone, Copy)]
pub enum ColumnKind {
    Text,
    Number,
    Dates,
}

fn column(heading: &'static str, kind: ColumnKind) -> Column {
    Column { heading, kind }
}

pub fn chart(view: &View, period: Period, progress: &Progress) -> anyhow::Result<Chart> {
    let scatter = view.scatter(progress)?;
    let timeline = view.timeline(&scatter, period, MAX_BARS);
    let names = view.pane_names(&scatter).into_iter().zip(1..);
    let mut burst_bars = Vec::new();
    for burst in view.bursts(progress)?.iter().take(MAX_BURSTS) {
        burst_bars.extend(timeline.position_of(burst.middle()));
    }
    let pane_names = names.map(|(name, pane)| format!("{pane}. {name}")).collect();
    Ok(Chart { timeline, pane_names, burst_bars })
}

pub fn bursts(view: &View, progress: &Progress) -> anyhow::Result<Table> {
    let mut rows = Vec::new();
    for (burst, number) in view.bursts(progress)?.iter().take(MAX_BURSTS).zip(1..) {
        let threads = view.collection().threads_of_burst(burst, THREADS_PER_BURST)?;
        let titles: Vec<String> = threads.iter().map(|thread| thread.title_with_size()).collect();
        rows.push(vec![
            format!("{number}"),
            burst.label.clone(),
            burst.describe_dates(),
            grouped(burst.rows.len()),
            titles.join("; "),
        ]);
    }
    let columns = vec![
        column("No.", ColumnKind::Number),
        column("Subject", ColumnKind::Text),
        column("When", ColumnKind::Dates),
        column("Documents", ColumnKind::Number),
        column("Largest threads", ColumnKind::Text),
    ];
    Ok(Table { columns, rows })
}

pub fn people(view: &View) -> anyhow::Result<Table> {
    let people = view.people()?;
    let mut rows = Vec::new();
    for rank in 0..people.len().min(MAX_PEOPLE) {
        let mut person = people.person(rank)?;
        person.terms.truncate(TERMS_PER_PERSON);
        let years = person.years();
        rows.push(vec![person.name, grouped(person.documents), years, person.terms.join(", ")]);
    }
    let columns = vec![
        column("Name", ColumnKind::Text),
        column("Documents", ColumnKind::Number),
        column("Years", ColumnKind::Dates),
        column("Writes about", ColumnKind::Text),
    ];
    Ok(Table { columns, rows })
}
