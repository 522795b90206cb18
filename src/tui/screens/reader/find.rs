//! Going from one match to the next. The text may be very long, so this is work for a task.

use std::sync::Arc;

use ratatui::layout::Rect;
use rayon::prelude::*;

use super::ReaderScreen;
use super::content::Content;
use super::highlight::Highlight;
use super::scroll::{TextPosition, WrappedText};
use crate::config::Action;
use crate::progress::{Cancelled, Progress};
use crate::tui::command::Command;
use crate::tui::screens::ScreenContext;

/// Lines are searched in blocks of this many, each of which takes about a millisecond.
const BLOCK_LINES: usize = 1000;

impl ReaderScreen {
    /// Highlights a text, and goes to its next match.
    pub fn find_text(&mut self, text: String, context: &ScreenContext) -> Command {
        self.highlight = Highlight::Text(text);
        self.jump_to_match(true, context)
    }

    pub(super) fn jump_to_match(&self, forward: bool, context: &ScreenContext) -> Command {
        let no_match = Command::Say(match &self.highlight {
            Highlight::Text(text) => format!("“{text}” is not in this document."),
            Highlight::Words(_) => {
                format!("No matches; {} finds text.", context.keys.name(Action::Search))
            }
        });
        let search = MatchSearch {
            content: self.content.clone(),
            highlight: self.highlight.clone(),
            area: self.text_area(context),
            from: self.current_match.unwrap_or(self.top),
            starts_on_match: self.current_match.is_some(),
            forward,
        };
        Command::task("finding", move |progress| {
            Ok(search.run(progress)?.map_or(no_match, Command::ShowMatch))
        })
    }

    pub fn show_match(&mut self, position: TextPosition, context: &ScreenContext) {
        self.top = self.wrapped(context).scrolled_to(self.top, position);
        self.current_match = Some(position);
    }
}

struct MatchSearch {
    content: Arc<Content>,
    highlight: Highlight,
    /// What the text is wrapped to.
    area: Rect,
    from: TextPosition,
    starts_on_match: bool,
    forward: bool,
}

impl MatchSearch {
    /// The next or previous row with a match, going round the end of the text if need be.
    fn run(&self, progress: &Progress) -> Result<Option<TextPosition>, Cancelled> {
        let count = self.content.line_count().div_ceil(BLOCK_LINES);
        let first = self.from.line / BLOCK_LINES;
        // The first block is looked at twice: ahead of the start at first, and whole in the end.
        let look = |distance: usize| {
            if let Err(cancelled) = progress.check() {
                return Some(Err(cancelled));
            }
            let offset = if self.forward { distance } else { count - distance };
            let mut matches = self.matches_in((first + offset) % count);
            if distance == 0 {
                matches.retain(|&position| self.is_ahead(position));
            }
            let nearest = if self.forward { matches.first() } else { matches.last() };
            nearest.copied().map(Ok)
        };
        (0..count + 1).into_par_iter().by_exponential_blocks().find_map_first(look).transpose()
    }

    fn is_ahead(&self, position: TextPosition) -> bool {
        if !self.forward {
            return position < self.from;
        }
        position > self.from || (position == self.from && !self.starts_on_match)
    }

    fn matches_in(&self, block: usize) -> Vec<TextPosition> {
        let start = block * BLOCK_LINES;
        let end = (start + BLOCK_LINES).min(self.content.line_count());
        let wrapped = WrappedText::new(&self.content, self.area);
        let mut matches = Vec::new();
        for (index, line) in (start..).zip(self.highlight.lines(&self.content, start..end)) {
            matches.extend(wrapped.positions(index, &line.hits));
        }
        matches
    }
}
