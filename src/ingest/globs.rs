//! The `--glob` patterns.

use std::path::Path;

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

/// Patterns that match the end of a path, in whole names and in any letter case.
pub struct Globs {
    include: GlobSet,
    exclude: GlobSet,
}

impl Globs {
    /// A pattern that starts with `!` excludes what it matches.
    pub fn new(patterns: &[String]) -> Result<Self> {
        let mut include = GlobSetBuilder::new();
        let mut exclude = GlobSetBuilder::new();
        for pattern in patterns {
            let added = match pattern.strip_prefix('!') {
                Some(negated) => add(&mut exclude, negated),
                None => add(&mut include, pattern),
            };
            added.with_context(|| format!("--glob {pattern}"))?;
        }
        Ok(Self { include: include.build()?, exclude: exclude.build()? })
    }

    pub fn excludes(&self, path: &Path) -> bool {
        !self.exclude.is_empty() && self.exclude.is_match(path)
    }

    /// Whether a file in the source `root` is not to be read.
    pub fn leaves_out(&self, file: &Path, root: &Path) -> bool {
        if self.include.is_empty() && self.exclude.is_empty() {
            return false;
        }
        let relative = file.strip_prefix(root).unwrap_or(file);
        self.excludes(relative) || !self.includes(relative)
    }

    /// With no pattern that includes, everything is included.
    pub fn includes(&self, path: &Path) -> bool {
        self.include.is_empty() || self.include.is_match(path)
    }
}

/// Adds a pattern for the files that match, and one for everything in the folders that match.
fn add(set: &mut GlobSetBuilder, pattern: &str) -> Result<(), globset::Error> {
    let pattern = pattern.trim_start_matches("./").trim_matches('/');
    for glob in [format!("**/{pattern}"), format!("**/{pattern}/**")] {
        set.add(GlobBuilder::new(&glob).literal_separator(true).case_insensitive(true).build()?);
    }
    Ok(())
}
