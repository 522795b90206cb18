//! The commands, each timed as a whole process.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::{Bench, first_word_of_label, median, report};

/// Runs a command, and gives its time and its largest heap in MB.
fn run_watching_memory(bench: &Bench, args: &[&str]) -> Result<(Duration, u64)> {
    let start = Instant::now();
    let mut child = bench.command(args).stdout(Stdio::null()).spawn()?;
    let mut peak_kilobytes = 0;
    while child.try_wait()?.is_none() {
        peak_kilobytes = peak_kilobytes.max(heap_kilobytes(child.id()).unwrap_or(0));
        std::thread::sleep(Duration::from_millis(5));
    }
    ensure!(child.wait()?.success(), "{args:?} failed");
    Ok((start.elapsed(), peak_kilobytes / 1000))
}

/// `None` where `/proc` does not say.
fn heap_kilobytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let (_, rest) = status.split_once("RssAnon:")?;
    rest.split_whitespace().next()?.parse().ok()
}

fn folder_bytes(folder: &Path) -> Result<u64> {
    let mut bytes = 0;
    for entry in fs::read_dir(folder)? {
        bytes += entry?.metadata()?.len();
    }
    Ok(bytes)
}

pub fn core(bench: &Bench) -> Result<()> {
    let index = ["index", bench.corpus(), "new", "--index", "index"];
    fs::create_dir(bench.path("new"))?;
    let (indexing, heap) = run_watching_memory(bench, &index)?;
    let disk = folder_bytes(&bench.path("index"))? / 1_000_000;
    let documents = &bench.json(&index)?["documents"];
    let sizes = format!("{documents} documents, {disk} MB on disk, {heap} MB of heap");
    report("index", indexing, &sizes);
    bench.time("check that nothing has changed", &index)?;

    let scatter = bench.json(&["scatter", "index"])?;
    let pane = &scatter["clusters"][0];
    let word = first_word_of_label(pane);
    let id = pane["examples"][0]["id"].as_str().unwrap_or_default();
    bench.time("open, and show one document", &["show", "index", "--id", id])?;
    let scattering =
        median(|run| bench.run(&["scatter", "index", "--seed", &run.to_string(), "--json"]))?;
    report("scatter", scattering, "");
    bench.time("gather, and scatter again", &["scatter", "index", "--gather", "1"])?;
    bench.time("search", &["search", "index", word])?;
    bench.time("similar", &["similar", "index", "--id", id])?;

    let text = pane["terms"].to_string();
    let updating = median(|run| {
        fs::write(bench.path(&format!("new/{run}.mbox")), new_messages(run, word, &text))?;
        bench.run(&index)
    })?;
    let share = 100.0 * updating.div_duration_f64(indexing);
    report("add 100 messages", updating, &format!("{share:.1}% of indexing"));
    Ok(fs::remove_dir_all(bench.path("index"))?)
}

/// An mbox file of 100 messages that no other run has.
fn new_messages(run: usize, subject: &str, text: &str) -> String {
    let mut mbox = String::new();
    for number in 0..100 {
        mbox += "From a Tue Mar  5 10:00:00 2019\n";
        mbox += &format!("Subject: {subject} {number}\n");
        mbox += &format!("Message-ID: <{run}.{number}@example.org>\n\n{text}\n\n");
    }
    mbox
}

pub fn others(bench: &Bench) -> Result<()> {
    let (word, id) = bench.subjects()?;
    let on_corpus = |name: &str, args: &[&str]| {
        bench.time(name, &[&args[..1], &[bench.corpus()], &args[1..]].concat())
    };
    for algorithm in
        ["buckshot", "classic", "kmeans", "threshold", "agglomerative", "bisecting", "em"]
    {
        on_corpus(
            &format!("scatter --algorithm {algorithm}"),
            &["scatter", "--algorithm", algorithm],
        )?;
    }
    for args in [
        &["scatter", "-k", "30"][..],
        &["scatter", "-k", "1000"],
        &["scatter", "-k", "auto"],
        &["scatter", "--terms", "frequency"],
        &["scatter", "--members", "--json"],
        &["tree"],
        &["tree", "--direction", "bottom-up"],
        &["timeline"],
        &["threads"],
        &["people"],
        &["compare", "date:..2005", "date:2006.."],
        &["eval", "--label", "source"],
        &["eval"],
        &["search", "\"of the\""],
        &["search", "a*"],
        &["search", "from:john"],
        &["search", "to:john"],
        &["search", "date:2000..2010"],
    ] {
        on_corpus(&args.join(" "), args)?;
    }
    on_corpus("scatter --query WORD", &["scatter", "--query", &word])?;
    on_corpus("search WORD --via clusters", &["search", &word, "--via", "clusters"])?;
    on_corpus("similar --via clusters", &["similar", "--id", &id, "--via", "clusters"])?;
    on_corpus("similar --text", &["similar", "--text", &word])?;
    for format in ["jsonl", "csv", "mbox", "markdown", "html"] {
        on_corpus(&format!("export --format {format}"), &["export", "--format", format])?;
    }
    on_corpus(
        "export one pane as maildir",
        &["export", "--gather", "1", "-o", "pane.maildir", "--force"],
    )
}
