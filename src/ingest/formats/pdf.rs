//! PDF, through the installed `pdftotext`: a broken file can then harm only that process.

use std::io::{Read, Seek, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::document::Document;
use crate::ingest::formats::{html, plain};
use crate::ingest::limits;
use crate::ingest::stream::Stream;
use crate::ingest::text::charset;

pub fn document(bytes: &[u8]) -> Result<Document> {
    let output = convert(bytes)?;
    // The text is not escaped, so only the head is read as HTML.
    let output = String::from_utf8_lossy(&output);
    let (head, rest) = output.split_once("<pre>").context("pdftotext gave no text")?;
    let text = rest.rsplit_once("</pre>").map_or(rest, |(text, _)| text).replace('\x0C', "\n");
    ensure!(
        !text.trim().is_empty(),
        "a PDF with no text, perhaps a scan; add some with `ocrmypdf`"
    );
    let described = html::document(head);
    // Word processors fill the title in with the name of their file.
    let title =
        described.title.filter(|title| title.contains(' ') && !title.starts_with("Microsoft "));
    Ok(Document { author: described.author, date: described.date, ..plain::titled(title, &text) })
}

fn convert(bytes: &[u8]) -> Result<Vec<u8>> {
    // Files rather than pipes, so that waiting with a deadline needs no threads.
    let mut input = tempfile::NamedTempFile::new()?;
    input.write_all(bytes)?;
    let (mut output, mut errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut command = Command::new("pdftotext");
    command.args(["-enc", "UTF-8", "-htmlmeta"]).arg(input.path()).arg("-");
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(errors.try_clone()?);
    let mut child = command
        .spawn()
        .context("a PDF, which needs `pdftotext` from poppler-utils (or poppler)")?;
    let started = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        } else if started.elapsed() > Duration::from_secs(limits::PDF_SECONDS) {
            child.kill()?;
            child.wait()?;
            bail!("pdftotext took longer than the limit of {} seconds", limits::PDF_SECONDS);
        }
        std::thread::sleep(
            (started.elapsed() / 10).clamp(Duration::from_millis(1), Duration::from_millis(50)),
        );
    };
    if !status.success() {
        let mut said = String::new();
        errors.rewind()?;
        errors.take(4096).read_to_string(&mut said).ok();
        let cause = said.lines().next_back().and_then(charset::one_line);
        bail!("a damaged or locked PDF ({})", cause.unwrap_or_else(|| status.to_string()));
    }
    output.rewind()?;
    Ok(Stream::new(output, u64::MAX).whole()?)
}
