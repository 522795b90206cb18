//! Handing documents to other programs: through a pipe, the clipboard, or a command line.

use std::io::Write;

use anyhow::Result;

use crate::browse::{Destination, ExportRequest, Format, View, counted, inert};
use crate::config::{Screen, name_of};
use crate::progress::Progress;
use crate::tui::app::Effect;
use crate::tui::browser::Browser;
use crate::tui::external::Guest;
use crate::tui::overlays::{Page, Prompt};
use crate::tui::paint::style::PLAIN;
use crate::tui::paint::text;
use crate::tui::screens::{Form, as_text, digest};

/// Terminals ignore a longer OSC 52 sequence, without saying so.
const LONGEST_COPY: usize = 74_000;
/// `None` is plain text, as the reader shows it.
const PIPE_FORMATS: [Option<Format>; 4] =
    [None, Some(Format::Mbox), Some(Format::Jsonl), Some(Format::Csv)];

impl Browser {
    pub fn ask_pipe(&mut self) {
        let set = self.marked_or_in_view();
        if !self.is_whole(&set) {
            return;
        }
        let name = |format: Option<Format>| format.as_ref().map_or("text".into(), name_of);
        let modes = PIPE_FORMATS.map(|format| format!("{} to", name(format))).to_vec();
        let prompt = Prompt::new("pipe", format!("a shell command for {}", set.describe()));
        self.ask(prompt.with_modes(modes), |browser, command, mode| {
            browser.start(
                "piping",
                move |progress| set.resolve(progress),
                move |browser, view| {
                    let feed =
                        Box::new(move |out: &mut dyn Write| feed(&view, PIPE_FORMATS[mode], out));
                    browser.effects.push_back(Effect::Run(Guest::Pipe { command, feed }));
                },
            );
        });
    }

    pub fn copy(&mut self) {
        let stop = self.stop();
        let (what, text) = match (stop.screen(), &stop.grid, &stop.list, &stop.reader) {
            (_, _, _, Some(reader)) => ("the text", reader.text()),
            (Screen::List, _, Some(list), _) => {
                let summaries =
                    list.chosen().into_iter().map(|row| stop.view.collection().summary(row));
                let lines =
                    summaries.take(LONGEST_COPY).map(|s| format!("{}\t{}\n", s.id, s.title));
                ("the ids and titles", lines.collect())
            }
            (_, Some(grid), ..) => {
                let digests =
                    grid.chosen().into_iter().map(|n| digest::plain(&grid.scatter.panes[n - 1]));
                ("the digest", Vec::from_iter(digests).join("\n"))
            }
            _ => return,
        };
        self.copy_text(what, &text);
    }

    fn copy_text(&mut self, what: &str, text: &str) {
        let text = inert(text);
        if text.len() > LONGEST_COPY {
            return self
                .say("That is too much for a terminal's clipboard; export or pipe it instead.");
        }
        self.effects.push_back(Effect::Copy(text.into_owned()));
        self.say(format!("Sent {what} to the terminal's clipboard."));
    }

    pub fn show_command_line(&mut self) {
        let set = self.in_view();
        let work = move |progress: &_| Ok(set.resolve(progress)?.command_line());
        self.start("composing", work, |browser, command| {
            browser.copy_text("the command", &command);
            let lines = move |width| text::paragraph(&command, width, PLAIN);
            browser.present(Page::new("The command line for this set", lines));
        });
    }
}

fn feed(view: &View, format: Option<Format>, out: &mut dyn Write) -> Result<String> {
    let piped = |count| format!("Piped {}.", counted(count, "document"));
    let Some(format) = format else {
        for &row in view.rows() {
            writeln!(out, "{}", as_text(view.collection(), row, Form::default())?)?;
        }
        return Ok(piped(view.len()));
    };
    let request = ExportRequest { format, vectors: false };
    let exported = view.export(&request, Destination::Writer(out), &Progress::default())?;
    Ok([vec![piped(exported.documents)], exported.problems].concat().join("\n"))
}
