//! Opening the file in which an export keeps the names of its people.

use std::fs::File;
use std::io::BufReader;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use crate::ingest::fault::Fault;
use crate::ingest::reader::People;
use crate::ingest::stream::Stream;

/// The files of people that one reading has opened. An export has thousands of files that share one.
#[derive(Default)]
pub struct PeopleFiles {
    by_path: Mutex<HashMap<PathBuf, Arc<People>>>,
}

impl PeopleFiles {
    /// The people in the file at `path` from the folder of `input`, or of its `member` if it is a zip
    /// file. Only the caller that first opens that file is given its fault.
    pub fn get(
        &self,
        input: &Path,
        member: Option<&str>,
        path: &str,
        parse: &dyn Fn(&[u8]) -> People,
    ) -> Result<Arc<People>, Fault> {
        let within = member.map(|member| beside(Path::new(member), path));
        let full_path =
            within.as_ref().map_or_else(|| beside(input, path), |name| input.join(name));
        let mut by_path = self.by_path.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(people) = by_path.get(&full_path) {
            return Ok(people.clone());
        }
        let people = by_path.entry(full_path.clone()).or_default();
        let bytes = match within {
            Some(name) => read_member(input, &name.to_string_lossy())?,
            None if full_path.is_file() => Stream::new(File::open(full_path)?, u64::MAX).whole()?,
            None => Vec::new(),
        };
        *people = Arc::new(parse(&bytes));
        Ok(people.clone())
    }
}

/// Where `path` leads from the folder of `file`.
fn beside(file: &Path, path: &str) -> PathBuf {
    let mut found = file.parent().map(Path::to_owned).unwrap_or_default();
    for component in Path::new(path).components() {
        if component == Component::ParentDir {
            found.pop();
        } else {
            found.push(component);
        }
    }
    found
}

/// It is empty if the archive is no zip file on disk, or has no such member.
fn read_member(archive: &Path, name: &str) -> Result<Vec<u8>, Fault> {
    if archive.is_file()
        && let Ok(mut zip) = zip::ZipArchive::new(BufReader::new(File::open(archive)?))
        && let Ok(member) = zip.by_name(name)
    {
        return Stream::new(member, u64::MAX).whole();
    }
    Ok(Vec::new())
}
