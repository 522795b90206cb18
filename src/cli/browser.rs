//! `browse` and `demo`.

use super::args::{BrowseArgs, DemoArgs};
use super::invocation::{ExitStatus, Invocation, initial_settings, refuse_all_algorithms};
use super::scope::{self, Plan};
use crate::browse::Request;
use crate::tui;

pub fn browse(args: BrowseArgs, invocation: &Invocation) -> anyhow::Result<ExitStatus> {
    let source = args.scope.source;
    let request = invocation.request(source.sources, source.opening);
    // With nothing named, the browser offers the recent collections.
    let names_nothing = request.sources.is_empty() && request.index.is_none();
    let request = if names_nothing { None } else { Some(request) };
    open_browser(request, args.scope.plan, invocation)
}

pub fn demo(args: DemoArgs, invocation: &Invocation) -> anyhow::Result<ExitStatus> {
    let request = Request { no_cache: invocation.general.no_cache, ..Request::default() };
    open_browser(Some(request), args.plan, invocation)
}

fn open_browser(
    request: Option<Request>,
    plan: Plan,
    invocation: &Invocation,
) -> anyhow::Result<ExitStatus> {
    refuse_all_algorithms(&plan)?;
    let config = invocation.config()?;
    let settings = initial_settings(&plan, &config)?;
    let mut start =
        tui::Start { request, settings, scope: None, print_command: scope::command_line };
    if plan.has_steps() {
        start.scope = Some(Box::new(move |root, progress| plan.follow(root, progress)));
    }
    match tui::run(config, start)? {
        tui::Exit::Quit => Ok(ExitStatus::Done),
        tui::Exit::Interrupted => Ok(ExitStatus::Interrupted),
    }
}
