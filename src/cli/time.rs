//! `timeline` and `threads`.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use super::args::ScopeArgs;
use super::choices::choice_parser;
use super::clusters::heading;
use super::invocation::{ExitStatus, Invocation};
use crate::browse::{
    Burst, NO_BURSTS, NO_DATES, Order, Period, ThreadSummary, TimeUnit, Timeline, View,
};
use crate::choice::choice;
use crate::text::{counted, format_date, format_time, grouped, inert_line};

/// Longer spans are counted in the next larger unit, which keeps the table to a few screens.
const MAX_DAYS_BY_DAY: i64 = 92;
const MAX_DAYS_BY_MONTH: i64 = 10 * 366;
const BURST_THREADS_IN_TEXT: usize = 2;
const BURST_THREADS_IN_JSON: usize = 5;

#[derive(Debug, Args)]
pub struct TimelineArgs {
    /// The period to count by [default: day for up to three months, month for up to ten years, or
    /// else year]
    #[arg(long, value_name = "UNIT", value_parser = choice_parser::<TimeUnit>())]
    by: Option<TimeUnit>,
    /// Print at most this many bursts, or all of them with 0
    #[arg(short = 'n', long, value_name = "N", default_value_t = 20)]
    limit: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scope: ScopeArgs,
}

#[derive(Debug, Args)]
pub struct ThreadsArgs {
    /// Which threads to print first
    #[arg(long, default_value_t, value_parser = choice_parser::<ThreadOrder>())]
    sort: ThreadOrder,
    /// Print at most this many threads, or all of them with 0
    #[arg(short = 'n', long, value_name = "N", default_value_t = 20)]
    limit: usize,
    /// Print a line of JSON for each thread
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scope: ScopeArgs,
}

choice! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    enum ThreadOrder {
        /// Those with the most messages
        #[default]
        Size = "size",
        /// Those in which the most people wrote
        People = "people",
        /// Those with the latest last message
        Newest = "newest",
        /// Those with the earliest first message
        Oldest = "oldest",
    }
}

/// The first so many items, or all for a limit of zero.
fn limited<T>(items: &[T], limit: usize) -> &[T] {
    if limit == 0 { items } else { &items[..limit.min(items.len())] }
}

pub fn timeline(
    args: TimelineArgs,
    invocation: &Invocation,
    out: &mut dyn Write,
) -> Result<ExitStatus> {
    let view = invocation.view(args.scope)?;
    let scatter = invocation.with_progress(|progress| view.scatter(progress))?;
    let Some(span) = view.period() else {
        if args.json {
            let report =
                json!({"periods": [], "bursts": [], "undated": view.len(), "note": NO_DATES});
            writeln!(out, "{report}")?;
        } else {
            writeln!(out, "{}\n{NO_DATES}", heading(&view))?;
        }
        return Ok(ExitStatus::of(&view));
    };
    let unit = args.by.unwrap_or(unit_for(span));
    let timeline = view.timeline_by(&scatter, span, unit);
    let labels = view.pane_names(&scatter);
    let bursts = invocation.with_progress(|progress| view.bursts(progress))?;
    let bursts = limited(&bursts, args.limit);
    if args.json {
        let mut report = timeline_json(&timeline, unit, &labels);
        let bursts = bursts.iter().map(|burst| burst_json(&view, burst));
        report["bursts"] = bursts.collect::<Result<_>>()?;
        writeln!(out, "{report}")?;
    } else {
        writeln!(out, "{}, by {unit}\n", heading(&view))?;
        write_periods(&timeline, &labels, bursts, out)?;
        write_bursts(&view, bursts, out)?;
    }
    Ok(ExitStatus::Done)
}

fn unit_for(span: Period) -> TimeUnit {
    if span.days() <= MAX_DAYS_BY_DAY {
        TimeUnit::Day
    } else if span.days() <= MAX_DAYS_BY_MONTH {
        TimeUnit::Month
    } else {
        TimeUnit::Year
    }
}

/// A row for each period, with a column for each pane, and the numbers of the bursts that start in it.
fn write_periods(
    timeline: &Timeline,
    labels: &[String],
    bursts: &[Burst],
    out: &mut dyn Write,
) -> Result<()> {
    for (label, pane) in labels.iter().zip(1..) {
        writeln!(out, "[{pane}] {}", inert_line(label))?;
    }
    let highest = timeline.documents.iter().copied().max().unwrap_or(0);
    let width = grouped(highest).len().max(format!("[{}]", labels.len()).len()) + 2;
    let period_width = timeline.periods[0].describe().len();
    write!(out, "\n{:period_width$}{:>width$}", "", "all")?;
    for pane in 1..=labels.len() {
        write!(out, "{:>width$}", format!("[{pane}]"))?;
    }
    writeln!(out)?;
    for (position, period) in timeline.periods.iter().enumerate() {
        write!(out, "{}", period.describe())?;
        for counts in std::iter::once(&timeline.documents).chain(&timeline.panes) {
            write!(out, "{:>width$}", grouped(counts[position]))?;
        }
        let starting = bursts.iter().zip(1..).filter(|(burst, _)| period.contains(burst.start));
        let numbers: Vec<String> = starting.map(|(_, number)| format!("{number}")).collect();
        if !numbers.is_empty() {
            write!(out, "  burst {}", numbers.join(", "))?;
        }
        writeln!(out)?;
    }
    if let Some(left_out) = timeline.describe_left_out() {
        writeln!(out, "Not in the table: {left_out}.")?;
    }
    Ok(())
}

fn write_bursts(view: &View, bursts: &[Burst], out: &mut dyn Write) -> Result<()> {
    writeln!(out, "\n{}", if bursts.is_empty() { NO_BURSTS } else { "Bursts, strongest first:" })?;
    for (burst, number) in bursts.iter().zip(1..) {
        let documents = counted(burst.rows.len(), "document");
        let label = inert_line(&burst.label);
        writeln!(out, "{number:>2}. {label}: {documents}, {}", burst.describe_dates())?;
        for thread in view.collection().threads_of_burst(burst, BURST_THREADS_IN_TEXT)? {
            writeln!(out, "    - {}", inert_line(&thread.title_with_size()))?;
        }
    }
    Ok(())
}

fn timeline_json(timeline: &Timeline, unit: TimeUnit, labels: &[String]) -> Value {
    let mut periods = Vec::new();
    for (position, period) in timeline.periods.iter().enumerate() {
        periods.push(json!({
            "start": format_time(period.first),
            "documents": timeline.documents[position],
            "panes": Value::from_iter(timeline.panes.iter().map(|counts| counts[position])),
        }));
    }
    json!({
        "unit": unit.to_string(),
        "labels": labels,
        "periods": periods,
        "earlier": timeline.earlier,
        "later": timeline.later,
        "undated": timeline.undated,
    })
}

fn burst_json(view: &View, burst: &Burst) -> Result<Value> {
    let threads = view.collection().threads_of_burst(burst, BURST_THREADS_IN_JSON)?;
    Ok(json!({
        "start": format_time(burst.start),
        "end": format_time(burst.end),
        "label": burst.label,
        "documents": burst.rows.len(),
        "strength": burst.strength.round(),
        "threads": Value::from_iter(threads.iter().map(|thread| thread.id.as_str())),
        "largest_threads": Value::from_iter(threads.iter().map(thread_json)),
    }))
}

fn thread_json(thread: &ThreadSummary) -> Value {
    json!({
        "thread": thread.id,
        "title": thread.title,
        "messages": thread.messages,
        "people": thread.people,
        "first": thread.dates.map(|(first, _)| format_time(first)),
        "last": thread.dates.map(|(_, last)| format_time(last)),
    })
}

pub fn threads(
    args: ThreadsArgs,
    invocation: &Invocation,
    out: &mut dyn Write,
) -> Result<ExitStatus> {
    let view = invocation.view(args.scope)?;
    let order = match args.sort {
        ThreadOrder::Size => Order::Size,
        ThreadOrder::People => Order::People,
        ThreadOrder::Newest => Order::Date,
        ThreadOrder::Oldest => Order::Oldest,
    };
    let list = invocation.with_progress(|progress| view.list(&[], order, progress))?;
    if !args.json {
        writeln!(out, "{} in {}", heading(&view), counted(list.threads.len(), "thread"))?;
        if let Some(caveat) = view.order_caveat(order) {
            writeln!(out, "{caveat}")?;
        }
        writeln!(out, "\nmessages  people  first       last        title")?;
    }
    for members in limited(&list.threads, args.limit) {
        invocation.progress.check()?;
        let thread = view.collection().thread_summary(&list.rows[members.clone()])?;
        if args.json {
            writeln!(out, "{}", thread_json(&thread))?;
            continue;
        }
        let (first, last) = match thread.dates {
            Some((first, last)) => (format_date(first), format_date(last)),
            None => ("-".to_owned(), "-".to_owned()),
        };
        let (messages, people) = (grouped(thread.messages), grouped(thread.people));
        let title = inert_line(&thread.title);
        writeln!(out, "{messages:>8}  {people:>6}  {first:10}  {last:10}  {title}")?;
    }
    Ok(ExitStatus::of(&view))
}
