//! From what the user named to a collection that is up to date.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use super::collection::{Collection, Opened};
use super::folders::{self, Temporary};
use super::preview::with_preview;
use crate::build::{self, Amount, Changes, Job, Onlooker, Origin};
use crate::index::{self, Index};
use crate::ingest::{self, Input, Listing};
use crate::progress::Progress;

const DEMO: &[u8] = include_bytes!("../../assets/demo.mbox");

/// What to open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    /// Files, folders, `-` or one index. With none, and no `index`, the built-in demo.
    pub sources: Vec<PathBuf>,
    /// Where to keep the index, if not in the cache.
    pub index: Option<PathBuf>,
    /// Leave no index or session behind.
    pub no_cache: bool,
    /// Read everything and learn the model again.
    pub rebuild: bool,
    /// How to read the sources.
    pub reading: ingest::Options,
}

type Preview<'a> = Option<&'a (dyn Fn(Collection) + Sync)>;

impl Collection {
    /// Opens an index as it is, or the index of raw sources after bringing it up to date.
    pub fn open(request: &Request, progress: &Progress) -> anyhow::Result<Self> {
        open(request, progress, None)
    }

    /// Like [`Collection::open`], for a collection that stays open. While a large archive is indexed
    /// for the first time, `preview` is given a sample from across it.
    pub fn open_with_preview(
        request: &Request,
        progress: &Progress,
        preview: &(dyn Fn(Self) + Sync),
    ) -> anyhow::Result<Self> {
        let collection = open(request, progress, Some(preview))?;
        // A later rebuild deletes the postings, so they are opened now.
        collection.index().searcher()?;
        Ok(collection)
    }

    /// Like [`Collection::open`], but an index is brought up to date too, from the sources it was made of.
    pub fn update(request: &Request, progress: &Progress) -> anyhow::Result<Self> {
        let folder = match (request.sources.as_slice(), &request.index) {
            ([folder], None) | ([], Some(folder)) if index::is_index(folder) => folder,
            _ => return Self::open(request, progress),
        };
        let Origin { sources, reading } = Origin::of(&Index::open(folder)?)?;
        ensure!(
            !sources.iter().any(|source| source == Path::new("-")),
            "{} was made from standard input, so name its sources",
            folder.display()
        );
        let reading = if request.reading == ingest::Options::default() {
            reading
        } else {
            request.reading.clone()
        };
        Self::open(
            &Request { sources, reading, index: Some(folder.clone()), ..request.clone() },
            progress,
        )
    }
}

fn open(request: &Request, progress: &Progress, preview: Preview) -> anyhow::Result<Collection> {
    let mut sources = request
        .sources
        .iter()
        .map(|source| absolute(source))
        .collect::<anyhow::Result<Vec<_>>>()?;
    sources.sort();
    sources.dedup();
    let index = request.index.as_deref().map(std::path::absolute).transpose()?;
    let request = Request { sources, index, ..request.clone() };
    match (request.sources.as_slice(), &request.index) {
        ([], None) => open_demo(request, progress),
        ([folder], None) | ([], Some(folder)) if index::is_index(folder) => {
            ensure!(
                request.reading == ingest::Options::default(),
                "{} is an index, and was read when it was made; give the reading flags to `buckshot index`",
                folder.display()
            );
            let (index, key) = (Index::open(folder)?, key_of_folder(folder, &request));
            Ok(Collection::new(Opened { key, ..Opened::new(index, request) }))
        }
        ([], Some(folder)) => {
            bail!("{} is not a buckshot index; name the sources to make it from", folder.display())
        }
        (sources, _) => match sources.iter().find(|source| index::is_index(source)) {
            Some(folder) => bail!(
                "{} is an index, which opens only by itself; name the files it was made from",
                folder.display()
            ),
            None => open_sources(request, progress, preview),
        },
    }
}

/// A source by the path that it has from anywhere. That of a pipe can't be resolved further.
fn absolute(source: &Path) -> anyhow::Result<PathBuf> {
    if source == Path::new("-") {
        return Ok(source.to_owned());
    }
    let about = source.metadata().with_context(|| format!("cannot read {}", source.display()))?;
    Ok(if about.is_file() || about.is_dir() {
        source.canonicalize()?
    } else {
        std::path::absolute(source)?
    })
}

fn key_of_folder(folder: &Path, request: &Request) -> Option<String> {
    let folder = folder.canonicalize().ok().filter(|_| !request.no_cache)?;
    Some(folders::key(&Origin { sources: vec![folder], ..Origin::default() }))
}

fn open_sources(
    request: Request,
    progress: &Progress,
    preview: Preview,
) -> anyhow::Result<Collection> {
    let origin = Origin { sources: request.sources.clone(), reading: request.reading.clone() };
    let listing = build::list(&origin, progress)?;
    let is_lasting = !request.no_cache && !listing.inputs.iter().any(Input::is_stream);
    let folder = match &request.index {
        Some(folder) => Some(folder.clone()),
        None => is_lasting.then(|| folders::cached_folder(&origin)).transpose()?,
    };

    let job = |folder: &Path| Job {
        rebuild: request.rebuild,
        durable: true,
        ..Job::new(folder, &origin, Amount::All)
    };
    let is_new = || folder.as_ref().is_none_or(|folder| Index::open(folder).is_err());
    let show = |index| {
        preview.inspect(|show| {
            show(Collection::new(Opened {
                is_preview: true,
                ..Opened::new(index, request.clone())
            }))
        })
    };
    let whole = |onlooker: Onlooker| match &folder {
        Some(folder) => build::update(Job { onlooker, ..job(folder) }, listing.clone(), progress),
        None => throwaway(&origin, listing.clone(), Amount::All, onlooker, progress),
    };
    let (index, changes) = if preview.is_some() && is_new() {
        let part = |amount| throwaway(&origin, listing.clone(), amount, None, &progress.apart());
        // Whatever is wrong with the sources, the whole run will say.
        with_preview(&listing, |amount| drop(part(amount).map(|(index, _)| show(index))), whole)?
    } else {
        whole(None)?
    };
    let key = match &request.index {
        Some(folder) => key_of_folder(folder, &request),
        None => is_lasting.then(|| folders::key(&origin)),
    };
    Ok(Collection::new(Opened {
        key,
        changes,
        ..Opened::new(index, Request { rebuild: false, ..request })
    }))
}

/// An index whose files are deleted as soon as they are mapped, so that nothing is left of it.
fn throwaway(
    origin: &Origin,
    listing: Listing,
    amount: Amount,
    onlooker: Onlooker,
    progress: &Progress,
) -> anyhow::Result<(Index, Changes)> {
    let folder = Temporary::new()?;
    let (index, changes) =
        build::update(Job { onlooker, ..Job::new(&folder.0, origin, amount) }, listing, progress)?;
    index.searcher()?;
    Ok((index, changes))
}

fn open_demo(request: Request, progress: &Progress) -> anyhow::Result<Collection> {
    let folder = Temporary::new()?;
    let file = folder.0.join("demo (made up)");
    std::fs::write(&file, DEMO)?;
    let origin = Origin { sources: vec![file], ..Origin::default() };
    let (index, _) =
        throwaway(&origin, build::list(&origin, progress)?, Amount::All, None, progress)?;
    let key = (!request.no_cache).then(|| "demo".to_owned());
    Ok(Collection::new(Opened { key, _files: Some(folder), ..Opened::new(index, request) }))
}
