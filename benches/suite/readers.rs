//! Each reader, by indexing the same documents in its format.

use std::fs::{self, File};
use std::io::Write;

use anyhow::Result;
use quick_xml::escape::escape;
use serde_json::Value;

use crate::Bench;

/// Enough for reading to outweigh the start of the program.
const DOCUMENTS: usize = 5000;

/// The documents in each format are a file or folder called `a.FORMAT`.
const FORMATS: [&str; 14] = [
    "mbox", "maildir", "jsonl", "json", "csv", "xml", "txt", "md", "html", "mbox.gz", "mbox.bz2",
    "mbox.zst", "tar", "zip",
];

pub fn measure(bench: &Bench) -> Result<()> {
    let mut documents = Vec::new();
    crate::grow::each_document(bench, |document| {
        documents.push(document);
        Ok(documents.len() < DOCUMENTS)
    })?;
    write_exports(bench, &documents)?;
    write_collections(bench, &documents)?;
    write_single_files(bench, &documents)?;
    write_wrappings(bench)?;
    for format in FORMATS {
        let label = format!("index {} documents as {format}", documents.len());
        bench.time(&label, &["index", &format!("a.{format}"), "--no-cache"])?;
    }
    Ok(())
}

fn string<'a>(document: &'a Value, key: &str) -> &'a str {
    document[key].as_str().unwrap_or_default()
}

/// The formats that the program writes itself.
fn write_exports(bench: &Bench, documents: &[Value]) -> Result<()> {
    let ids: Vec<&str> = documents.iter().map(|document| string(document, "id")).collect();
    fs::write(bench.path("ids"), ids.join("\n") + "\n")?;
    for path in ["a.mbox", "a.maildir", "a.jsonl", "a.csv"] {
        bench.run(&["export", bench.corpus(), "--ids", "ids", "-o", path])?;
    }
    Ok(())
}

fn write_collections(bench: &Bench, documents: &[Value]) -> Result<()> {
    fs::write(bench.path("a.json"), serde_json::to_vec(documents)?)?;
    let mut items = String::new();
    for document in documents {
        let title = escape(string(document, "title"));
        let text = escape(string(document, "text"));
        items += &format!("<item><title>{title}</title><body>{text}</body></item>\n");
    }
    Ok(fs::write(bench.path("a.xml"), format!("<items>{items}</items>"))?)
}

/// The formats in which each document is a file.
fn write_single_files(bench: &Bench, documents: &[Value]) -> Result<()> {
    for (number, document) in documents.iter().enumerate() {
        let title = string(document, "title");
        let text = string(document, "text");
        let files = [
            ("txt", format!("{title}\n\n{text}")),
            ("md", format!("# {title}\n\n{text}")),
            ("html", format!("<html><title>{}</title><p>{}</html>", escape(title), escape(text))),
        ];
        for (format, contents) in files {
            fs::create_dir_all(bench.path(&format!("a.{format}")))?;
            fs::write(bench.path(&format!("a.{format}/{number}.{format}")), contents)?;
        }
    }
    Ok(())
}

/// The exported mail, compressed and archived.
fn write_wrappings(bench: &Bench) -> Result<()> {
    let mbox = fs::read(bench.path("a.mbox"))?;
    let create = |name: &str| File::create(bench.path(name));
    flate2::write::GzEncoder::new(create("a.mbox.gz")?, Default::default()).write_all(&mbox)?;
    bzip2::write::BzEncoder::new(create("a.mbox.bz2")?, Default::default()).write_all(&mbox)?;
    zstd::stream::copy_encode(&mbox[..], create("a.mbox.zst")?, 0)?;
    tar::Builder::new(create("a.tar")?).append_dir_all("mail", bench.path("a.maildir"))?;
    let mut zip = zip::ZipWriter::new(create("a.zip")?);
    zip.start_file("a.mbox", zip::write::SimpleFileOptions::default())?;
    zip.write_all(&mbox)?;
    zip.finish()?;
    Ok(())
}
