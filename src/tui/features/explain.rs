//! The page that says why a document is in a set and in its cluster.

use std::fmt::Write;

use anyhow::Result;

use crate::browse::{Explanation, Row, Scatter, View};
use crate::progress::Progress;
use crate::tui::command::Command;
use crate::tui::dialogs::TextPage;
use crate::tui::screens::{self, PanesScreen, ScreenContext};

const MAX_TERMS: usize = 6;
const MAX_PROBABILITIES: usize = 8;

pub fn show(row: Row, context: &ScreenContext) -> Command {
    let view = context.view.clone();
    let is_scattered = screens::find::<PanesScreen>(context.below).is_some();
    Command::task("explaining", move |progress| {
        let page = explain(&view, row, is_scattered, progress)?;
        Ok(Command::dialog(TextPage::plain("Why it is here", page)))
    })
}

fn explain(view: &View, row: Row, is_scattered: bool, progress: &Progress) -> Result<String> {
    let mut page = format!("{}\n\n", view.collection().try_summary(row)?.title);
    let shared = view.shared_terms(row);
    if !shared.is_empty() {
        writeln!(page, "It shares with what you asked for: {}\n", shared.join(", "))?;
    }
    if let Some(explanation) = view.explain(row, progress)? {
        if !is_scattered {
            writeln!(page, "If this set were scattered:")?;
        }
        write_cluster(&mut page, &explanation, &*view.scatter(progress)?)?;
    } else if view.rows().contains(&row) {
        page += "It has no words to cluster it by.";
    } else {
        page += "It is not in this set; another message of its thread is.";
    }
    Ok(page)
}

fn write_cluster(page: &mut String, explanation: &Explanation, scatter: &Scatter) -> Result<()> {
    let name = |number: usize| format!("[{number}] {}", scatter.panes[number - 1].label);
    let Explanation { pane, similarity, terms, .. } = explanation;
    writeln!(page, "Cluster    {}, similarity {similarity:.2}", name(*pane))?;
    if !terms.is_empty() {
        writeln!(page, "Because of {}", terms[..terms.len().min(MAX_TERMS)].join(", "))?;
    }
    if let Some((second, similarity)) = explanation.runner_up {
        writeln!(page, "Runner-up  {}, similarity {similarity:.2}", name(second))?;
    }
    if let Some(log_odds) = explanation.log_odds {
        writeln!(page, "Log-odds   {log_odds:+.1} against the runner-up")?;
    }
    if let Some(probabilities) = &explanation.probabilities {
        let mut ranked: Vec<_> = (1..).zip(probabilities).collect();
        ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        writeln!(page, "\nProbabilities")?;
        for (number, probability) in ranked.into_iter().take(MAX_PROBABILITIES) {
            writeln!(page, "{probability:>9.4}  {}", name(number))?;
        }
    }
    Ok(())
}
