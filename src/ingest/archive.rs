//! Files within files: tar, zip and public-inbox repositories.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::reading::Item;
use super::stream::{Meter, Stream};
use super::{limits, names, parallel};

/// Members up to this size are gathered into batches for other threads.
const SMALL: u64 = 256 << 10;

/// One file in an archive.
pub struct Member<'a> {
    pub name: String,
    pub size: u64,
    /// How far into the archive it reaches, where reading the member does not show that.
    pub reaches: u64,
    pub content: Result<&'a mut dyn Read>,
}

pub type Visit<'a> = dyn FnMut(Member) -> Result<()> + 'a;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Archive {
    Tar,
    Zip,
}

impl Archive {
    pub fn recognise(head: &[u8]) -> Option<Self> {
        if head.starts_with(b"PK\x03\x04") {
            return Some(Self::Zip);
        }
        // The oldest tar files have no magic, but every header has a checksum.
        let header = head.get(..512).filter(|header| header.contains(&0))?;
        let stated = tar::Header::from_byte_slice(header).cksum().ok()?;
        let sum = header[..148]
            .iter()
            .chain(&[b' '; 8])
            .chain(&header[156..])
            .map(|&byte| u32::from(byte));
        (stated == sum.sum::<u32>()).then_some(Self::Tar)
    }

    /// Visits the members in order. `file` is the archive itself, if it lies plainly on disk.
    pub fn visit(
        self,
        mut stream: Stream,
        file: Option<&Path>,
        meter: &Meter,
        visit: &mut Visit,
    ) -> Result<()> {
        // An archive that was added to may hold a name twice.
        let mut counts = HashMap::<String, usize>::new();
        let mut distinct = |name: &str| {
            let name = name.trim_start_matches("./").trim_start_matches('/');
            let count = counts.entry(name.to_owned()).and_modify(|count| *count += 1).or_insert(1);
            if *count == 1 { name.to_owned() } else { format!("({count})/{name}") }
        };
        if self == Self::Tar {
            let mut archive = tar::Archive::new(BufReader::with_capacity(64 << 10, stream));
            archive.set_ignore_zeros(true);
            for entry in archive.entries()? {
                let mut entry = entry.context("a damaged tar file")?;
                let kind = entry.header().entry_type();
                if kind.is_file() || kind.is_gnu_sparse() {
                    let (name, size) =
                        (distinct(&String::from_utf8_lossy(&entry.path_bytes())), entry.size());
                    visit(Member {
                        name,
                        size,
                        reaches: 0,
                        content: Ok(&mut meter.unpacking(&mut entry)),
                    })?;
                }
            }
            return Ok(());
        }
        // A zip file's directory is at its end, so it must be able to seek.
        let mut seekable = file.map_or_else(tempfile::tempfile, File::open)?;
        if file.is_none() {
            io::copy(&mut stream, &mut seekable)?;
        }
        let length = if file.is_some() { seekable.metadata()?.len() } else { 0 };
        let mut archive =
            zip::ZipArchive::new(BufReader::new(seekable)).context("a damaged zip file")?;
        let mut reaches = 0u64;
        for index in 0..archive.len() {
            let name = archive
                .name_for_index(index)
                .and_then(Result::ok)
                .unwrap_or_default()
                .replace('\\', "/");
            if name.ends_with('/') {
                continue;
            }
            let name = distinct(&name);
            match archive.by_index(index) {
                Ok(entry) if entry.is_symlink() => {}
                Ok(entry) => {
                    reaches = reaches.saturating_add(entry.compressed_size()).min(length);
                    visit(Member {
                        name,
                        size: entry.size(),
                        reaches,
                        content: Ok(&mut meter.unpacking(entry)),
                    })?;
                }
                Err(error) => visit(Member {
                    name,
                    size: 0,
                    reaches,
                    content: Err(error).context("unpack it with `unzip` or `7z x`"),
                })?,
            }
        }
        Ok(())
    }
}

/// The path of a member of an archive that may itself be a member.
pub fn path_within(outer: Option<&str>, name: &str) -> String {
    outer.map_or_else(|| name.to_owned(), |outer| format!("{outer}/{name}"))
}

/// Reads the members that `members` visits, as if they were the files of a folder named `top`.
pub fn read(item: &Item, top: &str, members: impl FnOnce(&mut Visit) -> Result<()>) -> Result<()> {
    ensure!(
        item.depth < limits::WRAPPING_DEPTH,
        "archives nested deeper than the limit of {}",
        limits::WRAPPING_DEPTH
    );
    let within = |path: &str, work: &mut dyn FnMut(&Item) -> Result<()>| {
        let mut folders: Vec<&str> = std::iter::once(top).chain(path.split('/')).collect();
        let name = folders.pop().unwrap_or_default();
        let (member, source) =
            (path_within(item.member, path), names::folder_source(&folders, name));
        let item =
            Item { member: Some(&member), name, source: &source, depth: item.depth + 1, ..*item };
        item.attempt(|| work(&item));
    };
    let read = |item: &Item, content: &mut dyn Read, size| {
        item.read_stream(Stream::new(content, size).unwrapped(&item.file.meter)?)
    };
    let work = |batch: Vec<(String, Vec<u8>)>| {
        for (path, bytes) in batch {
            within(&path, &mut |item| read(item, &mut &bytes[..], bytes.len() as u64));
        }
    };
    parallel::share(work, |hand_over| {
        let (mut batch, mut batch_size, mut maildirs) = (Vec::new(), 0, HashSet::new());
        let visited = members(&mut |Member { name, size, reaches, mut content }| {
            item.file.check()?;
            item.file.advance_to(reaches);
            if name.split('/').any(names::is_tool_folder) || !item.admits(&name) {
                return Ok(());
            }
            match (passed_over(&name, &mut maildirs), &mut content) {
                (Some(reason), _) => within(&name, &mut |_| anyhow::bail!(reason)),
                (_, Err(error)) => within(&name, &mut |_| anyhow::bail!("{error:#}")),
                (_, Ok(content)) if size > SMALL => {
                    within(&name, &mut |item| read(item, content, size))
                }
                (_, Ok(content)) => within(&name, &mut |_| {
                    let bytes = Stream::new(&mut **content, size).whole()?;
                    ensure!(bytes.len() as u64 >= size, "cut short");
                    batch_size += bytes.len() as u64 + 512;
                    batch.push((name.clone(), bytes));
                    Ok(())
                }),
            }
            if batch_size >= SMALL {
                hand_over(std::mem::take(&mut batch));
                batch_size = 0;
            }
            Ok(())
        });
        work(batch);
        visited
    })
}

/// Why a member is not read, if its path shows that. `maildirs` gathers the Maildirs met so far.
fn passed_over(path: &str, maildirs: &mut HashSet<String>) -> Option<&'static str> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let (above, last) = folder.rsplit_once('/').unwrap_or(("", folder));
    if matches!(last, "cur" | "new") && !maildirs.contains(above) {
        maildirs.insert(above.to_owned());
    }
    // A tar file may list tmp first, but a delivery's name starts with the time.
    let is_delivery = name
        .split_once('.')
        .is_some_and(|(time, _)| time.len() == 10 && time.parse::<u64>().is_ok());
    if last == "tmp" && (is_delivery || maildirs.contains(above)) {
        Some(names::UNDELIVERED)
    } else {
        names::housekeeping(name)
    }
}
