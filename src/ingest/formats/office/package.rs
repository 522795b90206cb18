//! The zip file that holds the parts of an office document or a book.

use std::io::Cursor;

use mail_parser::decoders::hex::decode_hex;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::ingest::fault::Fault;
use crate::ingest::limits;
use crate::ingest::stream::Stream;
use crate::ingest::text::charset;
use crate::ingest::text::markup::Element;

const EXTENSIONS: [&str; 13] = [
    "docx", "docm", "dotx", "pptx", "pptm", "ppsx", "xlsx", "xlsm", "xlsb", "odt", "odp", "ods",
    "epub",
];

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

/// Where the name of the first member starts in a zip file.
const FIRST_NAME_OFFSET: usize = 30;

/// How the first member of a document starts. OpenDocument and EPUB store the member `mimetype`
/// unpacked, so its content follows its name.
const FIRST_MEMBERS: [&str; 7] =
    ["[Content_Types].xml", "_rels/", "docProps/", "word/", "ppt/", "xl/", "mimetypeapplication/"];

/// Whether a file is a zipped document, rather than an archive or no zip file at all.
pub fn recognise(head: &[u8], extension: &str) -> bool {
    if !head.starts_with(ZIP_SIGNATURE) || extension == "zip" {
        return false;
    }
    let first_member = head.get(FIRST_NAME_OFFSET..).unwrap_or_default();
    EXTENSIONS.contains(&extension)
        || FIRST_MEMBERS.iter().any(|start| first_member.starts_with(start.as_bytes()))
}

pub struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The size of the parts read so far. The limit for one document applies to their sum.
    unpacked_bytes: usize,
}

/// A link from one part of a Microsoft package to another.
pub struct Relationship {
    pub id: String,
    /// The last word of its type, such as `slide`.
    pub kind: String,
    pub part: String,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Fault> {
        Ok(Self {
            archive: ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?,
            unpacked_bytes: 0,
        })
    }

    /// Opens a package that was a part of this one, and shares its limit.
    pub fn open_within<'b>(&self, bytes: &'b [u8]) -> Result<Package<'b>, Fault> {
        Ok(Package { unpacked_bytes: self.unpacked_bytes, ..Package::open(bytes)? })
    }

    /// Counts what has been read from a package within this one.
    pub fn count_as_read(&mut self, inner: &Package) {
        self.unpacked_bytes = inner.unpacked_bytes;
    }

    pub fn has_part(&self, name: &str) -> bool {
        self.archive.index_for_name(name).is_some()
    }

    /// What an OpenDocument file or a book says that it is. Microsoft's formats say nothing.
    pub fn media_type(&mut self) -> String {
        self.read_part("mimetype").unwrap_or_default()
    }

    /// Fails if this is an OpenDocument file that a password protects.
    pub fn check_not_encrypted(&mut self) -> Result<(), Fault> {
        let manifest = self.read_part("META-INF/manifest.xml").unwrap_or_default();
        if manifest.contains("encryption-data") { Err(encrypted()) } else { Ok(()) }
    }

    /// The names that pass a test, with slide 2 before slide 10.
    pub fn part_names(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let all_names = self.archive.file_names().flatten();
        let mut names: Vec<String> =
            all_names.filter(|name| is_wanted(name)).map(String::from).collect();
        names.sort_by_cached_key(|name| {
            let without_numbers = name.replace(|c: char| c.is_ascii_digit(), "");
            (without_numbers, name.len(), name.clone())
        });
        names
    }

    pub fn read_bytes(&mut self, name: &str) -> Result<Vec<u8>, Fault> {
        let member = self.archive.by_name(name).map_err(damaged)?;
        let bytes = Stream::new(member, u64::MAX).whole()?;
        self.unpacked_bytes += bytes.len();
        if self.unpacked_bytes > limits::DOCUMENT_BYTES {
            return Err(Fault::TooLarge);
        }
        Ok(bytes)
    }

    pub fn read_part(&mut self, name: &str) -> Result<String, Fault> {
        let bytes = self.read_bytes(name)?;
        Ok(charset::decode(charset::without_bom(&bytes), None).into_owned())
    }

    /// A part that may be absent, and is then empty.
    pub fn read_optional_part(&mut self, name: &str) -> Result<String, Fault> {
        if self.has_part(name) { self.read_part(name) } else { Ok(String::new()) }
    }

    /// The links from a part to others that are in the package.
    pub fn relationships(&mut self, part: &str) -> Result<Vec<Relationship>, Fault> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let list = self.read_optional_part(&format!("{folder}/_rels/{name}.rels"))?;
        let relationship = |link: &Element| {
            Some(Relationship {
                id: link.attribute("id")?,
                kind: link.attribute("type")?.rsplit('/').next()?.to_owned(),
                part: resolve(part, &link.attribute("target")?),
            })
        };
        let list = Element::parse(&list)?;
        let all = list.descendants("relationship").into_iter().filter_map(relationship);
        Ok(all.filter(|link| self.has_part(&link.part)).collect())
    }
}

/// The name of the part to which a link in the part `from` leads.
pub fn resolve(from: &str, link: &str) -> String {
    let link = percent_decoded(link.split('#').next().unwrap_or(link));
    let mut names: Vec<&str> =
        if link.starts_with('/') { Vec::new() } else { from.split('/').collect() };
    names.pop();
    for name in link.split('/') {
        if name == ".." {
            names.pop();
        } else if name != "." && !name.is_empty() {
            names.push(name);
        }
    }
    names.join("/")
}

fn percent_decoded(link: &str) -> String {
    match decode_hex(link.as_bytes()) {
        (true, bytes) => String::from_utf8_lossy(&bytes).into_owned(),
        (false, _) => link.to_owned(),
    }
}

pub fn encrypted() -> Fault {
    Fault::Unsupported("encrypted with a password; open it and save a copy without one".to_owned())
}

fn damaged(error: ZipError) -> Fault {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => encrypted(),
        other => Fault::Damaged(other.into()),
    }
}
