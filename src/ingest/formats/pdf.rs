//! PDF, read through the installed `pdftotext`, so that a broken file can harm only that process.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::Context;
use memchr::memmem;

use super::{html, plain};
use crate::document::Document;
use crate::ingest::fault::Fault;
use crate::ingest::limits;
use crate::ingest::reader::{Item, Output, Reader, Recognition};
use crate::ingest::stream::Stream;
use crate::ingest::text::tidy;

/// How far to look for the signature. Viewers accept it anywhere in the first 1,024 bytes. Without
/// the extension it must be at the start, after at most a byte order mark, because a text may
/// mention it.
const SIGNATURE_WINDOW_WITH_EXTENSION: usize = 1024;
const SIGNATURE_WINDOW: usize = 8;

/// The converter is polled after a tenth of the time that it has taken so far, within these bounds.
/// So waiting adds little to a quick file, and costs little processor time on a slow one.
const POLLS_PER_ELAPSED_TIME: u32 = 10;
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(1);
const MAX_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A damaged file can make the converter complain without end.
const MAX_ERROR_BYTES: u64 = 4096;

const PAGE_BREAK: char = '\x0C';

pub struct Pdf;

impl Reader for Pdf {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        Ok(Recognition::when(recognise(item.glance(), &item.extension), Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        output.whole(item, &|bytes| Ok(document(bytes)?.into()))
    }
}

pub fn recognise(head: &[u8], extension: &str) -> bool {
    let window =
        if extension == "pdf" { SIGNATURE_WINDOW_WITH_EXTENSION } else { SIGNATURE_WINDOW };
    memmem::find(&head[..head.len().min(window)], b"%PDF-").is_some()
}

/// Whether `pdftotext` is installed. That is looked into once.
pub fn has_converter() -> bool {
    static IS_INSTALLED: LazyLock<bool> =
        LazyLock::new(|| Command::new("pdftotext").arg("-v").output().is_ok());
    *IS_INSTALLED
}

pub fn document(bytes: &[u8]) -> Result<Document, Fault> {
    let output = run_pdftotext(bytes)?;
    let output = String::from_utf8_lossy(&output);
    // The output is a web page whose text is not escaped, so only its head is read as HTML.
    let (head, rest) = output.split_once("<pre>").context("pdftotext gave no text")?;
    let text = rest.rsplit_once("</pre>").map_or(rest, |(text, _)| text).replace(PAGE_BREAK, "\n");
    if text.trim().is_empty() {
        let reason = "a PDF with no text, perhaps a scan; add some with `ocrmypdf`";
        return Err(Fault::Unsupported(reason.to_owned()));
    }
    let metadata = html::document(head);
    let title = metadata.title.filter(|title| !is_file_name(title));
    Ok(Document { author: metadata.author, date: metadata.date, ..plain::document(title, text) })
}

/// Word processors fill in the title with the name of their file, as in "Microsoft Word - a.doc".
fn is_file_name(title: &str) -> bool {
    !title.contains(' ') || title.starts_with("Microsoft ")
}

fn run_pdftotext(bytes: &[u8]) -> Result<Vec<u8>, Fault> {
    // Files rather than pipes, so that waiting with a deadline needs no threads.
    let mut input = tempfile::NamedTempFile::new()?;
    input.write_all(bytes)?;
    let mut output = tempfile::tempfile()?;
    let errors = tempfile::tempfile()?;
    let child = Command::new("pdftotext")
        .args(["-enc", "UTF-8", "-htmlmeta"])
        .arg(input.path())
        .arg("-")
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(errors.try_clone()?)
        .spawn()
        .context("a PDF, which needs `pdftotext` from poppler-utils (or poppler)")?;
    let status = wait_with_deadline(child)?;
    if !status.success() {
        let cause = last_line(errors)?.unwrap_or_else(|| status.to_string());
        return Err(Fault::damaged(format!("a damaged or locked PDF ({cause})")));
    }
    output.rewind()?;
    Stream::new(output, u64::MAX).whole()
}

fn wait_with_deadline(mut child: Child) -> Result<ExitStatus, Fault> {
    let limit = limits::PDF_SECONDS;
    let started = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        let elapsed = started.elapsed();
        if elapsed > Duration::from_secs(limit) {
            child.kill()?;
            child.wait()?;
            let reason = format!("pdftotext took longer than the limit of {limit} seconds");
            return Err(Fault::OverLimit(reason));
        }
        let interval = elapsed / POLLS_PER_ELAPSED_TIME;
        std::thread::sleep(interval.clamp(MIN_POLL_INTERVAL, MAX_POLL_INTERVAL));
    }
}

fn last_line(mut errors: File) -> io::Result<Option<String>> {
    errors.rewind()?;
    let mut bytes = Vec::new();
    errors.take(MAX_ERROR_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).lines().next_back().and_then(tidy::one_line))
}
