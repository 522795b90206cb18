//! From what the user named to a collection that is up to date.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::folders::cache_folder;
use super::key::collection_key;
use super::preview::build_with_preview;
use super::store::{ImportFailures, SavedFileIds, import_old_sessions, load_annotations};
use super::upgrade::open_upgraded;
use crate::browse::{Collection, Provenance, Request};
use crate::build::{self, Amount, Changes, Job, Observer, Origin};
use crate::files::TemporaryFolder;
use crate::index::{self, Index};
use crate::ingest::{self, Input, Listing};
use crate::progress::Progress;

const DEMO: &[u8] = include_bytes!("../../assets/demo.mbox");
const STANDARD_INPUT: &str = "-";

/// An update, and a collection that stays open, verify the whole of an index of up to this size,
/// which takes a few milliseconds.
const VERIFIED_BYTES: usize = 64 << 20;

/// What a collection is opened for.
#[derive(Clone, Copy)]
enum Purpose<'a> {
    Command,
    Update,
    Browsing { show_preview: &'a (dyn Fn(Collection) + Sync) },
}

impl Purpose<'_> {
    fn verified_bytes(self) -> usize {
        match self {
            Self::Command => 0,
            Self::Update | Self::Browsing { .. } => VERIFIED_BYTES,
        }
    }
}

/// Opens an index as it is, or the index of raw sources after bringing it up to date.
pub fn open(request: &Request, progress: &Progress) -> anyhow::Result<Collection> {
    open_request(request, progress, Purpose::Command)
}

/// Like [`open`], for a collection that stays open. While a large archive is indexed for the first
/// time, `show_preview` is given a sample from across it.
pub fn open_with_preview(
    request: &Request,
    progress: &Progress,
    show_preview: &(dyn Fn(Collection) + Sync),
) -> anyhow::Result<Collection> {
    let collection = open_request(request, progress, Purpose::Browsing { show_preview })?;
    // A later rebuild deletes the postings, so they are opened now.
    collection.index().postings()?;
    Ok(collection)
}

/// Like [`open`], but an index is brought up to date too, from the sources that it was made of.
pub fn update(request: &Request, progress: &Progress) -> anyhow::Result<Collection> {
    let Some(folder) = ready_index(request) else {
        return open_request(request, progress, Purpose::Update);
    };
    let origin = Origin::of_folder(folder)?;
    ensure!(
        !origin.sources.iter().any(|source| source == Path::new(STANDARD_INPUT)),
        "{} was made from standard input, so name its sources",
        folder.display()
    );
    let mut request =
        Request { sources: origin.sources, index: Some(folder.to_owned()), ..request.clone() };
    if request.reading == ingest::Options::default() {
        request.reading = origin.reading;
    }
    open_request(&request, progress, Purpose::Update)
}

/// Whether a request names sources, and not just an index.
pub fn names_sources(request: &Request) -> bool {
    !request.sources.is_empty() && ready_index(request).is_none()
}

impl Collection {
    /// Whether its index has turned out to be damaged, and opening it again would mend that.
    pub fn needs_mending(&self) -> bool {
        self.index().has_met_damage() && self.has_raw_sources()
    }
}

/// The folder of the index, if the request names one and no sources.
fn ready_index(request: &Request) -> Option<&Path> {
    match (request.sources.as_slice(), &request.index) {
        ([folder], None) | ([], Some(folder)) if index::is_index(folder) => Some(folder),
        _ => None,
    }
}

fn open_request(
    request: &Request,
    progress: &Progress,
    purpose: Purpose,
) -> anyhow::Result<Collection> {
    let failures = if request.no_cache { ImportFailures::default() } else { import_old_sessions() };
    let collection = open_collection(request, progress, purpose)?;
    load_annotations(&collection, &failures);
    Ok(collection)
}

fn open_collection(
    request: &Request,
    progress: &Progress,
    purpose: Purpose,
) -> anyhow::Result<Collection> {
    let request = with_absolute_paths(request)?;
    if let Some(folder) = ready_index(&request) {
        return open_index(folder, &request, progress);
    }
    if request.sources.is_empty() {
        let Some(folder) = &request.index else { return open_demo(request, progress) };
        bail!("{} is not a buckshot index; name the sources to make it from", folder.display());
    }
    if let Some(folder) = request.sources.iter().find(|source| index::is_index(source)) {
        bail!(
            "{} is an index, which opens only by itself; name the files it was made from",
            folder.display()
        );
    }
    open_sources(request, progress, purpose)
}

/// The same request from any folder, with its sources in a fixed order.
fn with_absolute_paths(request: &Request) -> anyhow::Result<Request> {
    let mut sources = Vec::new();
    for source in &request.sources {
        sources.push(absolute_source(source)?);
    }
    sources.sort();
    sources.dedup();
    let index = request.index.as_deref().map(std::path::absolute).transpose()?;
    Ok(Request { sources, index, ..request.clone() })
}

fn absolute_source(source: &Path) -> anyhow::Result<PathBuf> {
    if source == Path::new(STANDARD_INPUT) {
        return Ok(source.to_owned());
    }
    let metadata =
        source.metadata().with_context(|| format!("cannot read {}", source.display()))?;
    if metadata.is_file() || metadata.is_dir() {
        Ok(source.canonicalize()?)
    } else {
        // The link to a pipe leads to no path.
        Ok(std::path::absolute(source)?)
    }
}

fn open_index(folder: &Path, request: &Request, progress: &Progress) -> anyhow::Result<Collection> {
    ensure!(
        request.reading == ingest::Options::default(),
        "{} is an index, so the reading flags do not apply; give them to `buckshot index` with its sources",
        folder.display()
    );
    let index = open_upgraded(folder, request.no_cache, progress)?;
    let key = key_of_index(folder, request);
    Ok(Collection::new(
        index,
        Provenance { request: request.clone(), key, ..Provenance::default() },
    ))
}

/// The key of an index in a folder of the user's choice.
fn key_of_index(folder: &Path, request: &Request) -> Option<String> {
    if request.no_cache {
        return None;
    }
    let sources = vec![folder.canonicalize().ok()?];
    Some(collection_key(&Origin { sources, ..Origin::default() }))
}

fn open_sources(
    request: Request,
    progress: &Progress,
    purpose: Purpose,
) -> anyhow::Result<Collection> {
    let origin = Origin { sources: request.sources.clone(), reading: request.reading.clone() };
    let listing = build::list(&origin, progress)?;
    let may_cache = !request.no_cache && !listing.inputs.iter().any(Input::is_stream);
    let folder = match &request.index {
        Some(folder) => Some(folder.clone()),
        None if may_cache => Some(cache_folder()?.join(collection_key(&origin))),
        None => None,
    };

    let saved_ids = SavedFileIds { key: may_cache.then(|| collection_key(&origin)) };
    let build_whole = |observer: Observer| match &folder {
        Some(folder) => {
            let job = Job::new(folder, &origin, Amount::All).observed_by(observer);
            let verified_bytes = purpose.verified_bytes();
            let job = Job {
                rebuild: request.rebuild,
                verified_bytes,
                durable: true,
                id_memory: Some(&saved_ids),
                ..job
            };
            build::update(job, &listing, progress)
        }
        None => build_temporary(&origin, &listing, Amount::All, observer, progress),
    };
    let (index, changes) = if let Purpose::Browsing { show_preview } = purpose
        && !folder.as_deref().is_some_and(has_usable_index)
    {
        let build_preview = |amount| {
            // Whatever is wrong with the sources, building the whole will report it.
            let built = build_temporary(&origin, &listing, amount, None, &progress.apart());
            if let Ok((index, _)) = built {
                let request = request.clone();
                let provenance = Provenance { request, is_preview: true, ..Provenance::default() };
                let preview = Collection::new(index, provenance);
                load_annotations(&preview, &ImportFailures::default());
                show_preview(preview);
            }
        };
        build_with_preview(&listing, build_preview, build_whole)?
    } else {
        build_whole(None)?
    };

    let key = match &request.index {
        Some(folder) => key_of_index(folder, &request),
        None if may_cache => Some(collection_key(&origin)),
        None => None,
    };
    let request = Request { rebuild: false, ..request };
    Ok(Collection::new(index, Provenance { request, key, changes, ..Provenance::default() }))
}

/// Whether the sources may not have to be read in full.
fn has_usable_index(folder: &Path) -> bool {
    Index::open(folder).is_ok_and(|index| !index.has_outdated_documents())
}

/// An index whose files are deleted as soon as they are mapped, so that nothing is left of it.
fn build_temporary(
    origin: &Origin,
    listing: &Listing,
    amount: Amount,
    observer: Observer,
    progress: &Progress,
) -> anyhow::Result<(Index, Changes)> {
    let folder = TemporaryFolder::new()?;
    let job = Job::new(folder.path(), origin, amount).observed_by(observer);
    let job = Job { id_memory: Some(&SavedFileIds { key: None }), ..job };
    let (index, changes) = build::update(job, listing, progress)?;
    index.postings()?;
    Ok((index, changes))
}

fn open_demo(request: Request, progress: &Progress) -> anyhow::Result<Collection> {
    let folder = TemporaryFolder::new()?;
    let file = folder.path().join("demo (made up)");
    std::fs::write(&file, DEMO)?;
    let origin = Origin { sources: vec![file], ..Origin::default() };
    let listing = build::list(&origin, progress)?;
    let (index, _) = build_temporary(&origin, &listing, Amount::All, None, progress)?;
    let provenance = Provenance {
        key: if request.no_cache { None } else { Some("demo".to_owned()) },
        request,
        // The file stays, because the reader may ask for an original.
        _sources_guard: Some(Box::new(folder)),
        ..Provenance::default()
    };
    Ok(Collection::new(index, provenance))
}
