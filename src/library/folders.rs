//! The user's folders for this program.

use std::path::PathBuf;

use anyhow::Context;
use directories::ProjectDirs;

fn project_folders() -> anyhow::Result<ProjectDirs> {
    ProjectDirs::from("", "", "buckshot")
        .context("there is no home folder; set HOME, or use --index or --no-cache")
}

/// The folder of the configuration file.
pub fn config_folder() -> anyhow::Result<PathBuf> {
    Ok(project_folders()?.config_dir().to_owned())
}

/// The folder of indexes that can be made again from their sources.
pub fn cache_folder() -> anyhow::Result<PathBuf> {
    Ok(project_folders()?.cache_dir().to_owned())
}

/// The folder of the user's own work.
pub fn data_folder() -> anyhow::Result<PathBuf> {
    Ok(project_folders()?.data_local_dir().to_owned())
}

/// The folder of what is remembered between runs without being the user's work.
pub fn state_folder() -> anyhow::Result<PathBuf> {
    let folders = project_folders()?;
    Ok(folders.state_dir().unwrap_or(folders.data_local_dir()).to_owned())
}
