//! The commands, each timed as a whole process.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::{Bench, median, report};

/// Runs a command, and gives its time and its largest heap in MB (0 where `/proc` does not say).
fn watched(bench: &Bench, args: &[&str]) -> Result<(Duration, u64)> {
    let start = Instant::now();
    let mut child = bench.command(args).stdout(Stdio::null()).spawn()?;
    let mut peak = 0;
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let heap = status
            .split("RssAnon:")
            .nth(1)
            .and_then(|rest| rest.split_whitespace().next()?.parse().ok());
        peak = peak.max(heap.unwrap_or(0));
        std::thread::sleep(Duration::from_millis(5));
    }
    ensure!(child.wait()?.success(), "{args:?} failed");
    Ok((start.elapsed(), peak / 1000))
}

pub fn core(bench: &Bench) -> Result<()> {
    let index = ["index", bench.corpus(), "new", "--index", "index"];
    fs::create_dir(bench.path("new"))?;
    let (whole, heap) = watched(bench, &index)?;
    let bytes: u64 = fs::read_dir(bench.path("index"))?
        .flatten()
        .flat_map(|file| file.metadata())
        .map(|file| file.len())
        .sum();
    let documents = &bench.json(&index)?["documents"];
    report(
        "index",
        whole,
        &format!("{documents} documents, {} MB on disk, {heap} MB of heap", bytes / 1_000_000),
    );
    bench.time("check that nothing has changed", &index)?;

    let scatter = bench.json(&["scatter", "index"])?;
    let pane = &scatter["clusters"][0];
    let (word, id) = (
        pane["label"].as_str().unwrap_or_default(),
        pane["examples"][0]["id"].as_str().unwrap_or_default(),
    );
    bench.time("open, and show one document", &["show", "index", "--id", id])?;
    report(
        "scatter",
        median(|run| bench.run(&["scatter", "index", "--seed", &run.to_string(), "--json"]))?,
        "",
    );
    bench.time("gather, and scatter again", &["scatter", "index", "--gather", "1"])?;
    bench.time("search", &["search", "index", word])?;
    bench.time("similar", &["similar", "index", "--id", id])?;

    let update = median(|run| {
        let message = |number| {
            format!(
                "From a Tue Mar  5 10:00:00 2019\nSubject: {word} {number}\nMessage-ID: <{run}.{number}@example.org>\n\n{}\n\n",
                pane["terms"]
            )
        };
        fs::write(
            bench.path(&format!("new/{run}.mbox")),
            (0..100).map(message).collect::<String>(),
        )?;
        bench.run(&index)
    })?;
    report(
        "add 100 messages",
        update,
        &format!("{:.1}% of indexing", 100.0 * update.div_duration_f64(whole)),
    );
    Ok(fs::remove_dir_all(bench.path("index"))?)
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
        &["scatter", "-k", "auto"],
        &["scatter", "--terms", "frequency"],
        &["scatter", "--members", "--json"],
        &["tree"],
        &["tree", "--direction", "bottom-up"],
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
