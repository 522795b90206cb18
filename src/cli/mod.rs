//! The command line: arguments in, a browser or printed results out.

mod args;
mod clusters;
mod documents;
mod eval;
mod index;
mod manual;
mod plan;
mod watch;

use std::fmt::Arguments;
use std::io::{self, BufWriter, Write};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use anyhow::{anyhow, ensure};
use args::{Cli, Command, General, Selection};
use clap::{CommandFactory, Parser};
use plan::Plan;
use unicode_width::UnicodeWidthStr;

use crate::browse::{
    Collection, QueryError, Request, Skipped, Step, View, counted, inert, inert_line,
    remove_temporary,
};
use crate::config::{self, Config};
use crate::progress::{Cancelled, Progress};

/// How many skipped files a command other than `index` names.
const SKIPPED_NAMED: usize = 10;

/// How a command ended, short of an error. The values are exit statuses.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Done = 0,
    NothingMatched = 1,
    Failed = 2,
    Interrupted = 130,
}

impl Outcome {
    fn of(view: &View) -> Self {
        if view.is_empty() { Self::NothingMatched } else { Self::Done }
    }
}

/// Runs the program on its arguments.
pub fn main() -> ExitCode {
    let Cli { command, general } =
        Cli::parse_from(args::with_command(std::env::args_os().collect()));
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    let session = Session { general, progress: Progress::default() };
    let outcome = guarded(|| run(command, &session, &mut out))
        .and_then(|outcome| Ok(out.flush().map(|()| outcome)?));
    remove_temporary();
    let outcome = outcome.unwrap_or_else(|error| {
        if error.is::<Cancelled>() || session.progress.check().is_err() {
            return Outcome::Interrupted;
        }
        let kind = |cause: &(dyn std::error::Error + 'static)| match cause
            .downcast_ref::<serde_json::Error>()
        {
            Some(json) => json.io_error_kind(),
            None => cause.downcast_ref::<io::Error>().map(io::Error::kind),
        };
        if error.chain().filter_map(kind).any(|kind| kind == io::ErrorKind::BrokenPipe) {
            return Outcome::Done;
        }
        warn(format_args!("{error:#}"));
        Outcome::Failed
    });
    if outcome == Outcome::NothingMatched {
        warn(format_args!("nothing matched"));
    }
    ExitCode::from(outcome as u8)
}

/// Turns a panic into an error. One that is caught further in, as a parser's is, prints nothing.
fn guarded(work: impl FnOnce() -> anyhow::Result<Outcome>) -> anyhow::Result<Outcome> {
    static LAST: Mutex<String> = Mutex::new(String::new());
    let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
    panic::set_hook(Box::new(move |panic| *last() = panic.to_string()));
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let advice =
            "if the index is damaged, delete it (`buckshot cache` lists them) and run this again";
        Err(anyhow!("internal error; {advice}\n{}", last()))
    })
}

fn run(command: Command, session: &Session, out: &mut dyn Write) -> anyhow::Result<Outcome> {
    if let Some(threads) = session.general.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global()?;
    }
    if !matches!(command, Command::Browse(_) | Command::Demo(_)) {
        watch::cancel_on_signal(&session.progress)?;
    }
    let printed = |printed: io::Result<()>| Ok(printed.map(|()| Outcome::Done)?);
    match command {
        Command::Browse(args) => {
            let request = args.opening.request(args.sources, &session.general);
            let names_one = !request.sources.is_empty() || request.index.is_some();
            session.browse(names_one.then_some(request), args.plan)
        }
        Command::Demo(args) => session.browse(
            Some(Request { no_cache: session.general.no_cache, ..Request::default() }),
            args.plan,
        ),
        Command::Index(args) => index::index(args, session, out),
        Command::Scatter(args) => clusters::scatter(args, session, out),
        Command::Search(args) => documents::search(args, session, out),
        Command::Similar(args) => documents::similar(args, session, out),
        Command::Show(args) => documents::show(args, session, out),
        Command::Export(args) => documents::export(args, session, out),
        Command::Tree(args) => clusters::tree(args, session, out),
        Command::Eval(args) => eval::eval(args, session, out),
        Command::Cache { action } => index::cache(action, session, out),
        Command::Completions { shell } => {
            // The generator panics on a closed pipe, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "buckshot", &mut script);
            printed(out.write_all(&script))
        }
        Command::Man => printed(manual::write(out)),
        Command::Config => printed(out.write_all(config::EXAMPLE.as_bytes())),
    }
}

/// What every command has.
struct Session {
    general: General,
    progress: Progress,
}

impl Session {
    fn config(&self) -> anyhow::Result<Config> {
        Config::load(self.general.config.as_deref())
    }

    /// Opens a collection, and says what was left out of it.
    fn open(&self, request: &Request) -> anyhow::Result<Collection> {
        let collection =
            watch::with_progress(&self.progress, || Collection::open(request, &self.progress))?;
        if collection.has_raw_sources() {
            let report = collection.report();
            warn_of_skipped(&report.skipped, SKIPPED_NAMED);
            report
                .notes
                .iter()
                .filter(|_| report.added > 0)
                .take(SKIPPED_NAMED)
                .for_each(|note| warn(format_args!("{note}")));
        }
        // The process is about to end, which unmaps the index faster than a drop does.
        std::mem::forget(collection.clone());
        Ok(collection)
    }

    /// Opens the sources and takes the steps.
    fn follow(&self, Selection { sources, plan, opening }: Selection) -> anyhow::Result<View> {
        let settings = plan.settings(self.config()?.settings());
        settings.params.validate()?;
        let root = View::root(&self.open(&opening.request(sources, &self.general))?, settings);
        watch::with_progress(&self.progress, || plan.follow(root, &self.progress))
    }

    /// The same, for the commands that run one algorithm.
    fn select(&self, selection: Selection) -> anyhow::Result<View> {
        refuse_all_algorithms(&selection.plan)?;
        self.follow(selection)
    }

    fn browse(&self, request: Option<Request>, plan: Plan) -> anyhow::Result<Outcome> {
        refuse_all_algorithms(&plan)?;
        let config = self.config()?;
        let settings = plan.settings(config.settings());
        settings.params.validate()?;
        let has_steps = plan.has_steps();
        let scope = move |root, progress: &Progress| plan.follow(root, progress);
        let start =
            crate::tui::Start { request, settings, scope: has_steps.then(|| Box::new(scope) as _) };
        Ok(match crate::tui::run(config, start)? {
            crate::tui::Exit::Quit => Outcome::Done,
            crate::tui::Exit::Interrupted => Outcome::Interrupted,
        })
    }
}

fn refuse_all_algorithms(plan: &Plan) -> anyhow::Result<()> {
    ensure!(!plan.names_all_algorithms(), "only `eval` takes --algorithm all");
    Ok(())
}

/// Takes a step. A bad query is shown with its fault underlined.
fn apply(view: &View, step: Step, progress: &Progress) -> anyhow::Result<View> {
    view.apply(step.clone(), progress).map_err(|error| {
        match (error.downcast_ref::<QueryError>(), step) {
            (Some(QueryError { message, at }), Step::Query { query, .. }) if query.len() < 500 => {
                let width = |part: &str| inert_line(part).width();
                let marks = " ".repeat(width(&query[..at.start]))
                    + &"^".repeat(width(&query[at.clone()]).max(1));
                anyhow!("{message}\n  {}\n  {marks}", inert_line(&query))
            }
            _ => error,
        }
    })
}

/// Says something on stderr. If that is closed, there is nobody to tell.
fn warn(message: Arguments) {
    writeln!(io::stderr(), "buckshot: {}", inert(&message.to_string())).ok();
}

fn warn_of_skipped(skipped: &[Skipped], most: usize) {
    for Skipped { path, reason } in skipped.iter().take(most) {
        warn(format_args!("skipped {}: {reason}", inert_line(path)));
    }
    if skipped.len() > most {
        warn(format_args!(
            "skipped {} in all; `buckshot index` names every one",
            counted(skipped.len(), "item")
        ));
    }
}
