// Scatters the files named on the command line, or the demo, and then the largest cluster again.

use buckshot::browse::{Request, Settings, Step, View};
use buckshot::library;
use buckshot::progress::Progress;

fn main() -> anyhow::Result<()> {
    let progress = Progress::default();
    let sources = std::env::args_os().skip(1).map(Into::into).collect();
    let collection = library::open(&Request { sources, ..Request::default() }, &progress)?;

    let everything = View::root(&collection, Settings::default());
    let largest = everything.apply(Step::Gather { panes: vec![1] }, &progress)?;
    for view in [everything, largest] {
        println!("{}", view.crumbs().join(" > "));
        for pane in &view.scatter(&progress)?.panes {
            println!("{:8}  {}", pane.size, pane.label);
        }
    }
    Ok(())
}
