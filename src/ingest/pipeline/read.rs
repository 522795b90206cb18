//! Reading inputs in full.

use std::sync::OnceLock;

use super::input_run::{InputRun, Portion, Run};
use super::item_run::ItemRun;
use super::{output, parallel};
use crate::ingest::fault::Fault;
use crate::ingest::input::{Input, Outcome, Sink, Task};
use crate::ingest::names;
use crate::ingest::options::Options;
use crate::ingest::reader::OnDisk;
use crate::ingest::unpack::Unpacked;
use crate::progress::Progress;

/// Reads every task's input on the current rayon pool, and gives an outcome for each. A bad file or
/// record is named in its outcome. Only cancellation, the sink's errors and `Fault::Fatal` end the
/// run.
pub fn read(
    tasks: &[Task],
    options: &Options,
    progress: &Progress,
    sink: &Sink,
) -> anyhow::Result<Vec<Outcome>> {
    let run = Run::new(options, progress, sink)?;
    let outcomes: Vec<OnceLock<Outcome>> = tasks.iter().map(|_| OnceLock::new()).collect();
    parallel::for_each(tasks.len(), |index| {
        let Task { input, resume } = tasks[index];
        outcomes[index].get_or_init(|| read_input(&run, index, input, Portion::All { resume }));
    });
    run.finish()?;
    Ok(outcomes.into_iter().filter_map(OnceLock::into_inner).collect())
}

/// Reads a portion of the input that the sink knows by `index`.
pub fn read_input(run: &Run, index: usize, input: &Input, portion: Portion) -> Outcome {
    let input_run = InputRun::new(run, index, input, portion);
    let item_run = ItemRun {
        input_run: &input_run,
        member: None,
        name: &names::file_name(&input.path),
        source: &input.source,
        depth: 0,
    };
    item_run.attempt(|| open_and_read(&item_run));
    input_run.finish()
}

fn open_and_read(item_run: &ItemRun) -> Result<(), Fault> {
    let input = item_run.input_run.input;
    let Unpacked { mut stream, was_wrapped } = item_run.input_run.open()?;
    // Looking at the stream first spares every ordinary file a system call.
    let on_disk = if stream.peek(1).is_empty() && input.path.is_dir() {
        OnDisk::Folder(&input.path)
    } else if was_wrapped || input.size == 0 {
        OnDisk::No
    } else {
        OnDisk::File(&input.path)
    };
    output::read_item(item_run, stream, on_disk)
}
