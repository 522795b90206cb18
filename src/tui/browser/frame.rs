//! One frame: the header, the banner, the screen, any dialog, and the hints or a notice.

use ratatui::layout::Rect;

use super::banner::banner;
use super::{Browser, Notice, header};
use crate::progress::Status;
use crate::tui::dialogs::Dialog;
use crate::tui::hints;
use crate::tui::paint::style::{ERROR, STRONG};
use crate::tui::paint::{Canvas, inset, split_bottom, split_top, text};

const MAX_NOTICE_ROWS: usize = 8;

impl Browser {
    /// `indexing` is the progress of the complete index while a preview is shown.
    pub fn draw(&mut self, canvas: &mut Canvas, indexing: Option<Status>) {
        let (header_row, below_header) = split_top(canvas.area(), 1);
        let (middle, footer) = split_bottom(below_header, 1);
        let banner = banner(&self.state, self.autosave.offered(), indexing, middle.width);
        let (banner_row, body) = split_top(middle, banner.is_some().into());
        self.state.begin_frame(body, self.job());
        self.work.record_frame();

        canvas.put(inset(banner_row, 1), banner.unwrap_or_default());
        self.draw_screen(canvas, inset(header_row, 1));
        let hints = match &mut self.dialog {
            Some(dialog) => dialog.draw(canvas, body),
            None => self.state.screen().hints(&self.state.context()),
        };
        if let Some(notice) = &self.notice {
            // A prompt takes the last two rows, and has to stay in sight.
            let is_prompt = self.dialog.as_ref().is_some_and(Dialog::is_prompt);
            let room = if is_prompt { split_bottom(middle, 1).0 } else { below_header };
            draw_notice(canvas, room, notice);
        } else {
            hints::draw(canvas, footer, self.state.keys(), &hints);
        }
        self.targets = canvas.take_targets();
    }

    /// Draws the current screen or, while a search is typed, its hits.
    fn draw_screen(&mut self, canvas: &mut Canvas, header_row: Rect) {
        let (screen, context) = if let Some(Dialog::Search(search)) = &mut self.dialog
            && let Some(hits) = search.hits_mut()
        {
            let (screen, mut context) = self.state.screen_of(hits);
            context.area = split_bottom(context.area, 1).0;
            (screen, context)
        } else {
            self.state.screen_mut()
        };
        header::draw(canvas, header_row, &screen.header(&context), &context);
        screen.draw(canvas, &context);
    }
}

/// Draws a notice over the last rows of `room`.
fn draw_notice(canvas: &mut Canvas, room: Rect, notice: &Notice) {
    let style = if notice.is_error { ERROR } else { STRONG };
    let lines = text::paragraph(&notice.text, inset(room, 1).width.into(), style);
    let area = split_bottom(room, lines.len().min(MAX_NOTICE_ROWS) as u16).1;
    canvas.clear(area);
    canvas.put_lines(inset(area, 1), lines);
}
