//! The zip file that holds the parts of an office document or a book.

use std::io::Cursor;

use zip::ZipArchive;
use zip::result::ZipError;

use crate::ingest::fault::Fault;
use crate::ingest::limits;
use crate::ingest::stream::Stream;
use crate::ingest::text::charset;

pub struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The size of the parts read so far. The limit for one document applies to their sum.
    unpacked_bytes: usize,
}

/// One member of a package, decoded.
pub struct PackagePart {
    pub name: String,
    pub content: String,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Fault> {
        Ok(Self {
            archive: ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?,
            unpacked_bytes: 0,
        })
    }

    pub fn has_part(&self, name: &str) -> bool {
        self.archive.index_for_name(name).is_some()
    }

    /// The parts whose names pass a test, with slide 2 before slide 10.
    pub fn read_parts(
        &mut self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<PackagePart>, Fault> {
        let all_names = self.archive.file_names().flatten();
        let mut names: Vec<String> =
            all_names.filter(|name| is_wanted(name)).map(String::from).collect();
        names.sort_by_cached_key(|name| {
            let without_numbers = name.replace(|c: char| c.is_ascii_digit(), "");
            (without_numbers, name.len(), name.clone())
        });
        let mut parts = Vec::new();
        for name in names {
            let content = self.read_part(&name)?;
            parts.push(PackagePart { name, content });
        }
        Ok(parts)
    }

    pub fn read_part(&mut self, name: &str) -> Result<String, Fault> {
        let member = self.archive.by_name(name).map_err(damaged)?;
        let bytes = Stream::new(member, u64::MAX).whole()?;
        self.unpacked_bytes += bytes.len();
        if self.unpacked_bytes > limits::DOCUMENT_BYTES {
            return Err(Fault::TooLarge);
        }
        Ok(charset::decode(&bytes, None).into_owned())
    }
}

fn damaged(error: ZipError) -> Fault {
    Fault::Damaged(error.into())
}
