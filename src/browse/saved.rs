//! What is kept between runs, in the state folder: for each collection the last session, the
//! named ones, and when it was opened.
//!
//! ```text
//! trails/KEY/visit.json        what the list of recent collections shows
//! trails/KEY/last.json         saved at every step
//! trails/KEY/named/NAME.json
//! ```

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Collection, Request, Trail, View, grouped, state_folder};

/// Raised when a file changes in a way that older versions would misread.
const VERSION: u32 = 1;
const RECENTS_SHOWN: usize = 30;
const LONGEST_NAME: usize = 200;

/// Where a user was, and what they had collected.
#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    pub heading: Heading,
    /// Whether the set was shown as a list rather than as panes.
    pub listed: bool,
    /// Earlier searches, the latest first.
    pub queries: Vec<String>,
    /// The ids of the collected documents.
    pub basket: Arc<BTreeSet<String>>,
    pub trail: Trail,
}

/// What a list of sessions shows of one.
#[derive(Clone, Serialize, Deserialize)]
pub struct Heading {
    /// Without the collection's name.
    pub crumbs: Vec<String>,
    pub steps: usize,
    pub documents: usize,
    /// Seconds since 1970.
    pub saved: i64,
}

/// A collection that was opened before.
#[derive(Serialize, Deserialize)]
pub struct Recent {
    pub name: String,
    pub documents: usize,
    /// Seconds since 1970.
    pub opened: i64,
    pub request: Request,
}

impl Session {
    pub fn new(
        view: &View,
        listed: bool,
        basket: Arc<BTreeSet<String>>,
        queries: Vec<String>,
    ) -> Self {
        let heading = Heading {
            crumbs: view.crumbs().split_off(1),
            steps: std::iter::successors(view.parent(), |view| view.parent()).count(),
            documents: view.len(),
            saved: jiff::Timestamp::now().as_second(),
        };
        Self { heading, listed, queries, basket, trail: view.trail() }
    }
}

impl Heading {
    /// Such as "pests › slugs (1,204)".
    pub fn place(&self) -> String {
        let crumbs =
            if self.crumbs.is_empty() { "everything".into() } else { self.crumbs.join(" › ") };
        format!("{crumbs} ({})", grouped(self.documents))
    }
}

/// The sessions of one collection.
#[derive(Clone)]
pub struct Shelf(PathBuf);

impl Shelf {
    /// There is none for a collection of which nothing is to be kept.
    pub fn of(collection: &Collection) -> Result<Option<Self>> {
        collection.key().map(|key| Ok(Self(shelves()?.join(key)))).transpose()
    }

    /// Puts the collection at the top of the recent ones. The demo is always on offer anyway.
    pub fn note_visit(&self, collection: &Collection) -> Result<()> {
        let request = Request { rebuild: false, ..collection.request().clone() };
        // JSON has no way to write a path that is not Unicode.
        if request.sources.is_empty() || serde_json::to_value(&request).is_err() {
            return Ok(());
        }
        let (name, documents) = (collection.name().to_owned(), collection.len());
        let opened = jiff::Timestamp::now().as_second();
        write(&self.0.join("visit.json"), &Recent { name, documents, opened, request })
    }

    pub fn last(&self) -> Result<Option<Session>> {
        read(&self.0.join("last.json"))
    }

    pub fn save_last(&self, session: &Session) -> Result<()> {
        write(&self.0.join("last.json"), session)
    }

    /// The named sessions in alphabetical order, each with its heading or why that can't be read.
    pub fn named(&self) -> Result<Vec<(String, Result<Heading>)>> {
        #[derive(Deserialize)]
        struct Headed {
            heading: Heading,
        }
        let entry = |path: PathBuf| {
            let name = path.file_name()?.to_str()?.strip_suffix(".json")?.to_owned();
            Some((name, read(&path).transpose()?.map(|headed: Headed| headed.heading)))
        };
        Ok(entries(&self.0.join("named"))?.into_iter().filter_map(entry).collect())
    }

    pub fn load(&self, name: &str) -> Result<Session> {
        read(&self.file(name)?)?.with_context(|| format!("no trail is named {name}"))
    }

    pub fn save(&self, name: &str, session: &Session) -> Result<()> {
        write(&self.file(name)?, session)
    }

    fn file(&self, name: &str) -> Result<PathBuf> {
        let plain = !name.contains(|c: char| c == '/' || c.is_control());
        ensure!(plain && name.len() <= LONGEST_NAME, "a trail's name is short and has no slash");
        Ok(self.0.join("named").join(format!("{name}.json")))
    }
}

/// The collections that were opened last, the latest first, without those that have gone.
pub fn recents() -> Result<Vec<Recent>> {
    let visits = entries(&shelves()?)?.into_iter().map(|shelf| read(&shelf.join("visit.json")));
    let mut recents: Vec<Recent> = visits.flatten().flatten().collect();
    recents.retain(|recent| recent.request.sources.iter().any(|source| source.exists()));
    recents.sort_by_key(|recent| std::cmp::Reverse(recent.opened));
    recents.truncate(RECENTS_SHOWN);
    Ok(recents)
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "it has no valid list of steps")]
enum TrailFile {
    Session { trail: Trail },
    Bare(Trail),
}

/// The trail in a file, or the one saved for this collection under that name.
/// `last` is where the browser was last, unless a trail has that name.
pub fn load_trail(name_or_path: &Path, collection: &Collection) -> Result<Trail> {
    let name = name_or_path.to_string_lossy();
    let mut files = vec![name_or_path.to_owned()];
    let shelf = Shelf::of(collection)?;
    if let Some(shelf) = &shelf {
        files.extend(shelf.file(&name).ok());
        files.extend((name == "last").then(|| shelf.0.join("last.json")));
    }
    for file in files.iter().filter(|file| !file.is_dir()) {
        if let Some(TrailFile::Session { trail } | TrailFile::Bare(trail)) = read(file)? {
            return Ok(trail);
        }
    }
    let named = shelf.map_or(Ok(Vec::new()), |shelf| shelf.named())?;
    let names: Vec<_> = named.into_iter().map(|(name, _)| name).collect();
    ensure!(
        names.is_empty(),
        "{name} is neither a file nor one of the trails {}",
        names.join(", ")
    );
    bail!("{name} is not a file, and this collection has no named trails")
}

fn shelves() -> Result<PathBuf> {
    Ok(state_folder()?.join("trails"))
}

/// Sorted; none if there is no such folder.
fn entries(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let listing = unless_missing(fs::read_dir(folder), folder)?.into_iter().flatten();
    Ok(listing.map(|entry| entry.map(|entry| entry.path())).collect::<io::Result<_>>()?)
}

fn unless_missing<T>(result: io::Result<T>, path: &Path) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some).with_context(|| format!("can't read {}", path.display())),
    }
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u32,
    #[serde(flatten)]
    content: &'a T,
}

/// The file's bytes, unless a newer version wrote them.
fn readable(path: &Path) -> Result<Option<Vec<u8>>> {
    #[derive(Deserialize)]
    struct Stamp {
        version: u32,
    }
    let bytes = unless_missing(fs::read(path), path)?;
    let stamp = bytes.as_ref().and_then(|bytes| serde_json::from_slice::<Stamp>(bytes).ok());
    let newer = stamp.is_some_and(|stamp| stamp.version > VERSION);
    ensure!(!newer, "{} was written by a newer version of buckshot", path.display());
    Ok(bytes)
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let parsed = readable(path)?.map(|bytes| serde_json::from_slice(&bytes)).transpose();
    parsed.with_context(|| format!("{} is not a saved trail, or is damaged", path.display()))
}

/// Replaces the file whole or not at all. Only its owner can read it.
fn write(path: &Path, content: &impl Serialize) -> Result<()> {
    readable(path)?;
    let replace = || -> Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let file = tempfile::NamedTempFile::new_in(folder)?;
        let mut out = BufWriter::new(file.as_file());
        serde_json::to_writer(&mut out, &Versioned { version: VERSION, content })?;
        out.write_all(b"\n")?;
        out.into_inner().map_err(io::Error::from)?.sync_data()?;
        file.persist(path)?;
        Ok(())
    };
    replace().with_context(|| format!("can't write {}", path.display()))
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn heading() -> Heading {
        Heading {
            crumbs: vec!["pests".into(), "slugs".into()],
            steps: 2,
            documents: 1204,
            saved: 0,
        }
    }

    #[test]
    fn a_file_is_private_and_reads_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/last.json");
        assert!(read::<Heading>(&path).unwrap().is_none());
        write(&path, &heading()).unwrap();
        assert_eq!(read::<Heading>(&path).unwrap().unwrap().place(), "pests › slugs (1,204)");
        let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        assert_eq!((mode(&path), mode(path.parent().unwrap())), (0o600, 0o700));
    }

    #[test]
    fn a_newer_file_is_refused_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (path, newer) = (folder.path().join("last.json"), r#"{"version": 2, "steps": {}}"#);
        fs::write(&path, newer).unwrap();
        for error in [read::<Heading>(&path).err(), write(&path, &heading()).err()] {
            assert!(error.unwrap().to_string().contains("newer version"));
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), newer);
    }

    #[test]
    fn a_name_cannot_leave_the_shelf() {
        assert!(Shelf("shelf".into()).file("../last").is_err());
    }
}
