//! What stands in for a set that has not been scattered or listed yet.

use ratatui::text::Line;

use super::{MouseButton, Screen, ScreenContext, ScreenHeader, panes};
use crate::config::{Action, ScreenKind};
use crate::tui::command::Command;
use crate::tui::hints::Hint;
use crate::tui::history::{HistoryEntry, Presentation};
use crate::tui::paint::style::FAINT;
use crate::tui::paint::{Canvas, text};
use crate::tui::selection::Selection;
use crate::tui::work::PROGRESS_DELAY;

/// It has the keys of the panes, so that the user can change a method that failed or took too long.
pub struct PendingScreen {
    presentation: Presentation,
}

impl PendingScreen {
    pub fn new(presentation: Presentation) -> Self {
        Self { presentation }
    }

    pub fn presentation(&self) -> Presentation {
        self.presentation
    }
}

impl Screen for PendingScreen {
    fn kind(&self) -> ScreenKind {
        ScreenKind::Panes
    }

    fn draw(&mut self, canvas: &mut Canvas, context: &ScreenContext) {
        let line = match context.job {
            Some(job) if job.elapsed < PROGRESS_DELAY => Line::default(),
            Some(job) => text::styled(format!("{}…", job.label), FAINT),
            None => {
                let retry = context.keys.name(Action::Open);
                let change = context.keys.name(Action::Algorithm);
                format!("Not scattered: {retry} tries again, {change} changes the method.").into()
            }
        };
        canvas.put_centered(context.area, vec![line]);
    }

    fn header(&self, context: &ScreenContext) -> ScreenHeader {
        ScreenHeader::of(context.view)
    }

    fn hints(&self, _: &ScreenContext) -> Vec<Hint> {
        panes::hints()
    }

    fn handle(&mut self, action: Action, context: &ScreenContext) -> Option<Command> {
        match action {
            Action::Open => Some(Command::Retry),
            Action::Back => Some(Command::Quit),
            Action::Cancel => Some(Command::CancelExport),
            Action::Documents => {
                let view = context.view.clone();
                Some(Command::task("listing", move |progress| {
                    Ok(Command::Replace(HistoryEntry::load(view, Presentation::List, progress)?))
                }))
            }
            _ => None,
        }
    }

    fn click(&mut self, _: usize, _: MouseButton, _: &ScreenContext) -> Command {
        Command::Nothing
    }

    fn marked(&self, _: &ScreenContext) -> Option<Selection> {
        None
    }

    fn focused(&self, _: &ScreenContext) -> Option<Selection> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::testing::{ScreenTest, demo, run_task};

    #[test]
    fn a_set_that_failed_to_scatter_can_be_retried_or_listed() {
        let mut test = ScreenTest::new(HistoryEntry::pending(demo(), Presentation::Panes));
        assert!(test.draw().contains("Not scattered: enter tries again, a changes the method."));
        assert!(matches!(test.press(Action::Open), Command::Retry));
        let Command::Replace(entry) = run_task(test.press(Action::Documents)) else { panic!() };
        assert_eq!(entry.top().kind(), ScreenKind::List);
    }
}
