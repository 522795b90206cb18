//! The JSON files of the state folder. Each has a version, and is replaced whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files::create_private_folder;

/// Raised when a file changes in a way that older versions would misread.
const VERSION: u32 = 1;

/// The content of a file, or `None` if there is no such file.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let Some(bytes) = read_unless_newer(path)? else { return Ok(None) };
    let content = serde_json::from_slice(&bytes)
        .with_context(|| format!("{} is not a saved trail, or is damaged", path.display()))?;
    Ok(Some(content))
}

/// Writes a file that only its owner can read. One that a newer version wrote is left alone.
pub fn write(path: &Path, content: &impl Serialize) -> Result<()> {
    read_unless_newer(path)?;
    replace(path, content).with_context(|| format!("can't write {}", path.display()))
}

fn read_unless_newer(path: &Path) -> Result<Option<Vec<u8>>> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.with_context(|| format!("can't read {}", path.display()))?,
    };
    // A trail file that a user wrote need not have a version.
    if let Ok(Header { version }) = serde_json::from_slice(&bytes) {
        ensure!(
            version <= VERSION,
            "{} was written by a newer version of buckshot",
            path.display()
        );
    }
    Ok(Some(bytes))
}

fn replace(path: &Path, content: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        version: u32,
        #[serde(flatten)]
        content: &'a T,
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    create_private_folder(folder)?;
    let draft = tempfile::NamedTempFile::new_in(folder)?;
    let mut out = BufWriter::new(draft.as_file());
    serde_json::to_writer(&mut out, &Versioned { version: VERSION, content })?;
    out.write_all(b"\n")?;
    out.into_inner().map_err(io::Error::from)?.sync_data()?;
    draft.persist(path)?;
    Ok(())
}

/// The paths in a folder. One that does not exist has none.
pub fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_context(|| format!("can't read {}", folder.display()))?,
    };
    let mut paths = Vec::new();
    for entry in entries {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Content {
        steps: usize,
    }

    #[test]
    fn a_file_is_private_and_reads_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/last.json");
        assert_eq!(read::<Content>(&path).unwrap(), None);
        write(&path, &Content { steps: 2 }).unwrap();
        assert_eq!(read(&path).unwrap(), Some(Content { steps: 2 }));
        let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        assert_eq!(mode(&path), 0o600);
        assert_eq!(mode(path.parent().unwrap()), 0o700);
    }

    #[test]
    fn a_newer_file_is_refused_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("last.json");
        let newer = r#"{"version": 2, "steps": {}}"#;
        fs::write(&path, newer).unwrap();
        for error in [read::<Content>(&path).err(), write(&path, &Content { steps: 2 }).err()] {
            assert!(error.unwrap().to_string().contains("newer version"));
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), newer);
    }
}
