//! Each reader, by indexing the same documents in its format.

use std::fs::{self, File};
use std::io::Write;

use anyhow::Result;
use quick_xml::escape::escape;
use serde_json::Value;

use crate::Bench;

const DOCUMENTS: usize = 5000;

pub fn measure(bench: &Bench) -> Result<()> {
    let mut documents = Vec::new();
    crate::grow::each_document(bench, |document| {
        documents.push(document);
        Ok(documents.len() < DOCUMENTS)
    })?;
    let text = |document: &Value, key: &str| document[key].as_str().unwrap_or_default().to_owned();
    let marked_up = |document: &Value, key: &str| escape(text(document, key)).into_owned();
    fs::write(
        bench.path("ids"),
        documents.iter().map(|document| text(document, "id") + "\n").collect::<String>(),
    )?;
    for path in ["a.mbox", "a.maildir", "a.jsonl", "a.csv"] {
        bench.run(&["export", bench.corpus(), "--ids", "ids", "-o", path])?;
    }
    fs::write(bench.path("a.json"), serde_json::to_vec(&documents)?)?;
    let item = |d| {
        format!(
            "<item><title>{}</title><body>{}</body></item>\n",
            marked_up(d, "title"),
            marked_up(d, "text")
        )
    };
    fs::write(
        bench.path("a.xml"),
        format!("<items>{}</items>", documents.iter().map(item).collect::<String>()),
    )?;
    for (number, d) in documents.iter().enumerate() {
        let files = [
            ("txt", format!("{}\n\n{}", text(d, "title"), text(d, "text"))),
            ("md", format!("# {}\n\n{}", text(d, "title"), text(d, "text"))),
            (
                "html",
                format!(
                    "<html><title>{}</title><p>{}</html>",
                    marked_up(d, "title"),
                    marked_up(d, "text")
                ),
            ),
        ];
        for (ending, contents) in files {
            fs::create_dir_all(bench.path(&format!("a.{ending}")))?;
            fs::write(bench.path(&format!("a.{ending}/{number}.{ending}")), contents)?;
        }
    }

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

    for format in [
        "mbox", "maildir", "jsonl", "json", "csv", "xml", "txt", "md", "html", "mbox.gz",
        "mbox.bz2", "mbox.zst", "tar", "zip",
    ] {
        bench.time(
            &format!("index {} documents as {format}", documents.len()),
            &["index", &format!("a.{format}"), "--no-cache"],
        )?;
    }
    Ok(())
}
