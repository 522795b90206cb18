//! Tar and zip files.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{BufReader, Read, Seek};
use std::ops::Range;

use anyhow::Context;
use zip::result::{ZipError, ZipResult};

use crate::ingest::fault::Fault;
use crate::ingest::names;
use crate::ingest::reader::{
    Item, Member, MemberVisitor, OnDisk, OriginalRequest, Output, Reader, Recognition,
};
use crate::ingest::text::charset;

const TAR_HEADER_BYTES: usize = 512;

/// Where a tar header keeps its checksum, which is computed as if these bytes were spaces.
const TAR_CHECKSUM: Range<usize> = 148..156;

/// Tar reads its headers one by one, which would otherwise be a system call each.
const TAR_BUFFER_BYTES: usize = 64 << 10;

pub struct Tar;

impl Reader for Tar {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let header = item.glance().get(..TAR_HEADER_BYTES);
        Ok(Recognition::when(header.is_some_and(is_tar_header), Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        output.members(names::title(item.name), Box::new(|visit| visit_tar(item, visit)))
    }

    fn original(&self, item: Item, request: &mut dyn OriginalRequest) -> Result<(), Fault> {
        visit_tar(item, &mut |member| request.offer(member))
    }
}

/// The oldest tar files have no signature, but every header has padding and a checksum.
fn is_tar_header(header: &[u8]) -> bool {
    if !header.contains(&0) {
        return false;
    }
    let mut sum = 0;
    for (at, &byte) in header.iter().enumerate() {
        sum += u32::from(if TAR_CHECKSUM.contains(&at) { b' ' } else { byte });
    }
    tar::Header::from_byte_slice(header).cksum().is_ok_and(|stated| stated == sum)
}

fn visit_tar(item: Item, visit: &mut MemberVisitor) -> Result<(), Fault> {
    let mut archive = tar::Archive::new(BufReader::with_capacity(TAR_BUFFER_BYTES, item.stream));
    // Tar files that were joined end to end have blocks of zeros between them.
    archive.set_ignore_zeros(true);
    let mut paths = DistinctPaths::default();
    for entry in archive.entries()? {
        let entry = entry.context("a damaged tar file")?;
        let kind = entry.header().entry_type();
        if kind.is_file() || kind.is_gnu_sparse() {
            let path = paths.add(&String::from_utf8_lossy(&entry.path_bytes()));
            let size = entry.size();
            // A sparse file is as good as compressed.
            let mut content = item.meter.limit(entry);
            visit(Member { path, size, reaches: 0, content: Ok(&mut content) })?;
        }
    }
    Ok(())
}

pub struct Zip;

impl Reader for Zip {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        Ok(Recognition::when(item.glance().starts_with(b"PK\x03\x04"), Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        output.members(names::title(item.name), Box::new(|visit| visit_zip(item, visit)))
    }

    fn original(&self, item: Item, request: &mut dyn OriginalRequest) -> Result<(), Fault> {
        visit_zip(item, &mut |member| request.offer(member))
    }
}

fn visit_zip(item: Item, visit: &mut MemberVisitor) -> Result<(), Fault> {
    let meter = item.meter;
    // The bytes of a copy are counted as it is made, so its members add nothing to the progress.
    let size_on_disk = match item.on_disk {
        OnDisk::File(path) => path.metadata()?.len(),
        OnDisk::Folder(_) | OnDisk::No => 0,
    };
    // A zip file's directory is at its end, so it needs random access.
    let file = BufReader::new(item.into_file()?);
    let mut archive = zip::ZipArchive::new(file).context("a damaged zip file")?;
    let mut paths = DistinctPaths::default();
    let mut reaches = 0u64;
    for (index, name) in zip_names(&archive).into_iter().enumerate() {
        let name = name.replace('\\', "/");
        if name.ends_with('/') {
            continue;
        }
        let path = paths.add(&name);
        match archive.by_index(index) {
            Ok(entry) if entry.is_symlink() => {}
            Ok(entry) => {
                reaches = reaches.saturating_add(entry.compressed_size()).min(size_on_disk);
                let size = entry.size();
                visit(Member { path, size, reaches, content: Ok(&mut meter.limit(entry)) })?;
            }
            Err(ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED)) => {
                let fault =
                    Fault::Unsupported("encrypted; unpack it with `unzip` or `7z x`".into());
                visit(Member { path, size: 0, reaches, content: Err(fault) })?;
            }
            Err(error) => {
                let error = anyhow::Error::new(error).context("unpack it with `unzip` or `7z x`");
                let fault = Fault::Unsupported(format!("{error:#}"));
                visit(Member { path, size: 0, reaches, content: Err(fault) })?;
            }
        }
    }
    Ok(())
}

/// Windows writes names in the code page of its language, without saying which.
fn zip_names<R: Read + Seek>(archive: &zip::ZipArchive<R>) -> Vec<String> {
    let mut legacy_names = Vec::new();
    for name in archive.file_names_raw().filter(|name| str::from_utf8(name).is_err()) {
        legacy_names.extend_from_slice(name);
        legacy_names.push(b' ');
    }
    // The Western code pages of DOS are unknown to the detector, and the zip format's own default.
    let encoding = charset::detect(&legacy_names);
    let is_detected = !encoding.is_single_byte() || encoding == encoding_rs::IBM866;
    let decode = |(raw, by_default): (&[u8], ZipResult<Cow<str>>)| match by_default {
        Ok(name) if !is_detected && str::from_utf8(raw).is_err() => name.into_owned(),
        Ok(_) | Err(_) => charset::decode(raw, Some(encoding)).into_owned(),
    };
    archive.file_names_raw().zip(archive.file_names()).map(decode).collect()
}

/// Gives each member a path of its own. An archive that was added to may hold a name twice.
#[derive(Default)]
struct DistinctPaths {
    counts: HashMap<String, usize>,
}

impl DistinctPaths {
    fn add(&mut self, name: &str) -> String {
        let name = name.trim_start_matches("./").trim_start_matches('/');
        let count = self.counts.entry(name.to_owned()).or_default();
        *count += 1;
        if *count == 1 { name.to_owned() } else { format!("({count})/{name}") }
    }
}
