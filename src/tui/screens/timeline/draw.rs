//! Drawing the timeline. Nothing on it is told by colour alone.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{TimelineRow, TimelineScreen};
use crate::browse::NO_BURSTS;
use crate::text::{counted, grouped};
use crate::tui::paint::style::{ACCENT, CHART, CURSOR, FAINT, MARK, PLAIN, STRONG};
use crate::tui::paint::{Canvas, ClickTarget, chart, split_bottom, split_right, split_top, text};

/// The frame and its margins.
const FRAME_WIDTH: u16 = 4;
const COUNT_WIDTH: u16 = 8;
const MAX_NAME_WIDTH: u16 = 36;
/// Besides its bands, the chart has its frame, the row of the focus, that of the bursts and the axis.
const CHART_EXTRA_ROWS: usize = 5;
/// A frame around three bursts and two threads.
const MIN_BURST_PANEL_ROWS: usize = 7;
const MAX_BAND_HEIGHT: usize = 3;
/// The label of a burst, and "2004-03-01 to 2004-03-19".
const BURST_LABEL_WIDTH: usize = 40;
const DATES_WIDTH: usize = 24;

fn name_width(area: Rect) -> u16 {
    (area.width / 5).min(MAX_NAME_WIDTH)
}

/// How many columns the bars have on a screen of this size.
pub fn room_for_bars(area: Rect) -> usize {
    area.width.saturating_sub(FRAME_WIDTH + name_width(area) + COUNT_WIDTH).into()
}

/// Where the bars are within the rows of the chart.
#[derive(Clone, Copy)]
struct BarColumns {
    x: u16,
    width: u16,
    bar_width: u16,
}

impl BarColumns {
    /// The names get what the bars leave of their room.
    fn new(screen: Rect, inside: Rect, bars: usize) -> Self {
        let room = room_for_bars(screen);
        let bar_width = chart::bar_width(bars, room);
        let spare = room.saturating_sub(bars * bar_width) as u16;
        let extra = spare.min(MAX_NAME_WIDTH - name_width(screen));
        let x = inside.x + name_width(screen) + extra;
        Self { x, width: room as u16 - extra, bar_width: bar_width as u16 }
    }

    /// A label under the last bar may reach under the counts.
    fn with_counts(self) -> Self {
        Self { width: self.width + COUNT_WIDTH, ..self }
    }

    fn in_rows(self, rows: Rect) -> Rect {
        Rect { x: self.x, width: self.width, ..rows }
    }

    fn of_bar(self, bar: usize, rows: Rect) -> Rect {
        let cell = Rect { x: self.x + bar as u16 * self.bar_width, width: self.bar_width, ..rows };
        cell.intersection(self.in_rows(rows))
    }

    /// Fills the width of a bar with a sign.
    fn fill(self, canvas: &mut Canvas, bar: usize, row: Rect, sign: Span) {
        let signs = sign.content.repeat(self.bar_width.into());
        canvas.put(self.of_bar(bar, row), sign.content(signs));
    }
}

impl TimelineScreen {
    pub(super) fn draw_bands_and_bursts(&mut self, canvas: &mut Canvas, area: Rect) {
        let height = usize::from(area.height);
        let burst_rows =
            if self.bursts.is_empty() { 3 } else { MIN_BURST_PANEL_ROWS.max(height / 3) };
        let room = height.saturating_sub(burst_rows.min(height / 3) + CHART_EXTRA_ROWS).max(1);
        let band_height = (room / self.band_count()).clamp(1, MAX_BAND_HEIGHT);
        let bands = self.band_count().min(room / band_height);
        // The band of the whole set gets what the others leave.
        let first_height = (band_height + room - bands * band_height).min(MAX_BAND_HEIGHT + 1);
        let chart_rows = first_height + (bands - 1) * band_height + CHART_EXTRA_ROWS;
        let (chart_area, burst_area) = split_top(area, chart_rows as u16);

        let inside = self.draw_frame(canvas, chart_area);
        let columns = BarColumns::new(area, inside, self.zoom.timeline().periods.len());
        let (focus_row, rest) = split_top(inside, 1);
        let (rest, axis_row) = split_bottom(rest, 1);
        let (mut rest, burst_row) = split_bottom(rest, 1);
        self.draw_focus(canvas, focus_row, columns);
        self.band_window.set_position(self.cursor.position().min(self.band_count() - 1));
        for position in self.band_window.window(self.band_count(), bands) {
            let rows = if position == 0 { first_height } else { band_height };
            let (band, below) = split_top(rest, rows as u16);
            self.draw_band(canvas, band, position, columns);
            rest = below;
        }
        self.draw_burst_numbers(canvas, burst_row, columns.with_counts());
        self.draw_axis(canvas, axis_row, columns.with_counts());
        self.draw_bursts(canvas, burst_area);
    }

    /// The frame says what the bars and the counts beside them stand for.
    fn draw_frame(&self, canvas: &mut Canvas, area: Rect) -> Rect {
        let timeline = self.zoom.timeline();
        let title = format!("Timeline, {} to a bar", timeline.period_length);
        let inside = canvas.panel(area, "");
        let counted_period = match self.zoom.focused_bar() {
            Some(bar) => text::styled(timeline.periods[bar].describe(), ACCENT),
            None => timeline.span().describe().into(),
        };
        canvas.caption(area, text::styled(title, STRONG), counted_period);
        let remark = match timeline.describe_left_out() {
            _ if !self.zoom.is_whole() => "zoomed in".to_owned(),
            Some(left_out) => format!("not drawn: {left_out}"),
            None => String::new(),
        };
        canvas.caption(split_bottom(area, 1).1, Line::default(), text::styled(remark, FAINT));
        inside
    }

    /// Shows which bars are marked, and which have the focus or the focused burst.
    fn draw_focus(&self, canvas: &mut Canvas, row: Rect, columns: BarColumns) {
        let bars = match self.focused_burst() {
            Some(burst) => self.zoom.timeline().positions_of(&self.bursts[burst]),
            None => self.zoom.focused_bar().map_or(0..0, |bar| bar..bar + 1),
        };
        for bar in bars {
            columns.fill(canvas, bar, row, Span::styled("↓", ACCENT));
        }
        for &bar in self.zoom.marks() {
            let style = if self.zoom.focused_bar() == Some(bar) { CURSOR } else { MARK };
            columns.fill(canvas, bar, row, Span::styled("✓", style));
        }
    }

    fn draw_band(&self, canvas: &mut Canvas, area: Rect, position: usize, columns: BarColumns) {
        let timeline = self.zoom.timeline();
        let (name_area, rest) = split_right(area, area.right().saturating_sub(columns.x));
        let name_row = split_bottom(name_area, 1).1;
        let (counts, name) = match self.row_at(position) {
            TimelineRow::Pane(pane) => {
                let sign = if self.marked_panes.contains(&pane) { "✓" } else { " " };
                let number = (pane + 1).to_string();
                let room = usize::from(name_row.width).saturating_sub(number.len() + 2);
                let name = text::fit_label(&self.pane_names[pane], room);
                let spans =
                    vec![Span::styled(number, FAINT), Span::styled(sign, MARK), name.into()];
                (&timeline.panes[pane], Line::from(spans))
            }
            TimelineRow::WholeSet | TimelineRow::Burst(_) => {
                (&timeline.documents, text::styled("all", STRONG))
            }
        };
        canvas.put(name_row, name);
        let bars = chart::bar_rows(counts, columns.width.into(), area.height.into());
        let style = if position == 0 { PLAIN } else { CHART };
        canvas
            .put_lines(columns.in_rows(area), bars.into_iter().map(|row| text::styled(row, style)));
        let count = match self.zoom.focused_bar() {
            Some(bar) => counts[bar],
            None => counts.iter().sum(),
        };
        canvas.put_right(split_bottom(rest, 1).1, grouped(count));

        canvas.item(split_right(name_row, 2).0, position, self.cursor.position());
        for bar in 0..counts.len() {
            let index = (bar + 1) * self.row_count() + position;
            canvas.add_target(columns.of_bar(bar, area), ClickTarget::Item(index));
        }
        if position == self.cursor.position()
            && let Some(bar) = self.zoom.focused_bar()
        {
            canvas.set_style(columns.of_bar(bar, area), ACCENT.underlined());
        }
    }

    /// Writes each burst's number under its middle. Where they crowd, the stronger stays.
    fn draw_burst_numbers(&self, canvas: &mut Canvas, row: Rect, columns: BarColumns) {
        canvas.put(row, text::styled("bursts", FAINT));
        let mut labels = Labels::new(columns.width.into());
        for number in self.focused_burst().into_iter().chain(0..self.bursts.len()) {
            let burst = &self.bursts[number];
            if let Some(bar) = self.zoom.timeline().position_of(burst.middle()) {
                labels.place(bar * usize::from(columns.bar_width), &(number + 1).to_string(), 1);
            }
        }
        canvas.put(columns.in_rows(row), text::styled(labels.finish(), STRONG));
    }

    /// Names as many bars as there is room for. Those that start a year or a month come first.
    fn draw_axis(&self, canvas: &mut Canvas, row: Rect, columns: BarColumns) {
        let periods = &self.zoom.timeline().periods;
        let names: Vec<String> = periods.iter().map(|period| period.ends().0).collect();
        let mut labels = Labels::new(columns.width.into());
        for length in ["2004".len(), "2004-03".len(), "2004-03-09".len()] {
            let mut starts = Vec::new();
            for (bar, pair) in (1..).zip(names.windows(2)) {
                if pair[0].get(..length) != pair[1].get(..length) {
                    starts.push((bar, pair[1].get(..length).unwrap_or(&pair[1])));
                }
            }
            if starts.len() >= 3 || length >= names[0].len() {
                labels.place(0, names[0].get(..length).unwrap_or(&names[0]), 2);
                for (bar, name) in starts {
                    labels.place(bar * usize::from(columns.bar_width), name, 2);
                }
                break;
            }
        }
        canvas.put(columns.in_rows(row), text::styled(labels.finish(), FAINT));
    }

    fn draw_bursts(&mut self, canvas: &mut Canvas, area: Rect) {
        if self.bursts.is_empty() {
            let inside = canvas.panel(area, "Bursts");
            return canvas
                .put_lines(inside, text::paragraph(NO_BURSTS, inside.width.into(), PLAIN));
        }
        let title = format!("{}, strongest first", counted(self.bursts.len(), "burst"));
        let inside = canvas.panel(area, &title);
        let focused = self.focused_burst();
        // The threads of the focused burst go below it.
        let thread_rows = match focused {
            Some(burst) => self.threads[burst].len().min(usize::from(inside.height) / 2),
            None => 0,
        };
        self.burst_window.set_position(focused.unwrap_or(0));
        let listed = usize::from(inside.height) - thread_rows;
        // This sets how far a page moves.
        self.cursor.window(self.row_count(), listed);
        let mut rows = inside.rows();
        for burst in self.burst_window.window(self.bursts.len(), listed) {
            let Some(row) = rows.next() else { break };
            self.draw_burst(canvas, row, burst);
            canvas.item(row, self.band_count() + burst, self.cursor.position());
            if focused == Some(burst) {
                for (thread, row) in self.threads[burst].iter().take(thread_rows).zip(&mut rows) {
                    let room = canvas.put_right(row, text::styled(thread.describe_size(), FAINT));
                    canvas.put(room, format!("      {}", thread.title));
                }
            }
        }
    }

    fn draw_burst(&self, canvas: &mut Canvas, row: Rect, number: usize) {
        let burst = &self.bursts[number];
        let size = format!("{:>7}", grouped(burst.rows.len()));
        let dates = Span::styled(format!("{:DATES_WIDTH$}", burst.describe_dates()), FAINT);
        let is_wide = usize::from(row.width) >= 2 * DATES_WIDTH + size.len();
        let details = if is_wide { vec![dates, size.into()] } else { vec![size.into()] };
        let room = canvas.put_right(row, details);
        let mut line = Line::from(vec![
            Span::styled(format!("{:>3}", number + 1), FAINT),
            Span::styled(if self.marked_bursts.contains(&number) { "✓" } else { " " }, MARK),
        ]);
        if usize::from(room.width) >= BURST_LABEL_WIDTH + DATES_WIDTH
            && let Some(largest) = self.threads[number].first()
        {
            line.push_span(Span::styled(text::column(&burst.label, BURST_LABEL_WIDTH), STRONG));
            line.push_span(format!(" {}", largest.title));
        } else {
            line.push_span(Span::styled(burst.label.as_str(), STRONG));
        }
        canvas.put(room, line);
    }
}

/// A row of short labels in ASCII, each of which is placed only if it has room.
struct Labels(Vec<u8>);

impl Labels {
    fn new(width: usize) -> Self {
        Self(vec![b' '; width])
    }

    /// `margin` columns must be free on both sides.
    fn place(&mut self, column: usize, label: &str, margin: usize) {
        let end = column + label.len();
        if end > self.0.len() {
            return;
        }
        let around = column.saturating_sub(margin)..self.0.len().min(end + margin);
        if self.0[around].iter().all(|&cell| cell == b' ') {
            self.0[column..end].copy_from_slice(label.as_bytes());
        }
    }

    fn finish(self) -> String {
        String::from_utf8_lossy(&self.0).into_owned()
    }
}
