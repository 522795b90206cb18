//! The table of profiles, and finding the one that fits a file. `docs/profiles.md` has the keys.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use memchr::memmem;
use serde::Deserialize;

use super::names::{FieldChoice, fits_any, is_same_field};
use crate::ingest::formats::fields::record::RecordFields;

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../../../assets/profiles.toml"))
        .expect("the built-in profiles are valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    profile: Vec<Profile>,
    side_file: Vec<SideFile>,
}

/// One program's export.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    pub name: String,

    // How it is recognised, and how its records are found.
    pub reader: ReaderKind,
    has: Vec<FieldChoice>,
    pub root: Vec<String>,
    pub record: Vec<String>,
    pub script: Vec<String>,
    pub tags: TagSyntax,
    pub stamps: Vec<(String, String)>,

    // What its fields mean.
    pub(super) title: FieldChoice,
    pub(super) text: Vec<FieldChoice>,
    pub(super) author: FieldChoice,
    pub(super) date: FieldChoice,
    pub(super) id: FieldChoice,
    pub(super) thread: FieldChoice,
    pub(super) parent: FieldChoice,
    pub(super) source: FieldChoice,
    pub(super) fields: BTreeMap<String, FieldChoice>,
    pub(super) markup: Markup,
    pub people: Option<PeopleFile>,

    // What is left out.
    pub(super) wrappers: Vec<String>,
    pub(super) blank: Vec<String>,
    pub drop: Vec<String>,
    pub(super) skip: Vec<SkipRule>,
}

/// The reader that needs a profile in order to find its records.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReaderKind {
    /// None does. The profile fits records in any format by the names of their fields.
    #[default]
    Any,
    Json,
    Xml,
    Tagged,
    Bibtex,
    Chat,
}

/// How the lines of a tagged file start.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TagSyntax {
    pub first: String,
    pub last: Option<String>,
    /// The most characters that a tag has.
    pub letters: usize,
    /// Whether a dash follows the tag.
    pub dash: bool,
    /// The tags whose every line is a value of its own.
    pub lists: Vec<String>,
}

/// What titles and texts are written in.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Markup {
    /// HTML or plain text, judged value by value.
    #[default]
    Html,
    Plain,
    Entities,
    Shortcodes,
    Slack,
    Wiki,
}

/// A file of the export that gives the names behind the ids of authors.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PeopleFile {
    /// Its path from the folder of the file that is being read.
    pub file: String,
    pub(super) id: FieldChoice,
    pub(super) name: FieldChoice,
    /// Whether its one person wrote the records that name no author.
    #[serde(default)]
    pub(super) owner: bool,
}

/// Records that are no documents.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkipRule {
    pub field: FieldChoice,
    pub is: Vec<String>,
    pub reason: String,
}

/// A file of an export that holds no documents.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SideFile {
    what: String,
    names: Vec<String>,
    holds: Vec<String>,
    #[serde(default)]
    lacks: Vec<String>,
}

/// What a file is, if its name and first bytes show a part of an export that holds no documents.
pub fn side_file(name: &str, start: &[u8]) -> Option<&'static str> {
    let holds = |text: &str| memmem::find(start, text.as_bytes()).is_some();
    let found = TABLE.side_file.iter().find(|file| {
        fits_any(&file.names, name)
            && file.holds.iter().all(|choice| choice.split('|').any(holds))
            && !file.lacks.iter().any(|text| holds(text))
    })?;
    Some(&found.what)
}

impl Profile {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        TABLE.profile.iter()
    }

    pub fn of_reader(reader: ReaderKind) -> impl Iterator<Item = &'static Self> {
        Self::all().filter(move |profile| profile.reader == reader)
    }

    /// The profile of records that have fields of these names, whatever their format.
    pub fn for_names(names: &[&str]) -> Option<&'static Self> {
        Self::all().find(|profile| {
            profile.record.is_empty() && !profile.has.is_empty() && profile.fits_names(names)
        })
    }

    pub fn fits_names(&self, names: &[&str]) -> bool {
        self.fits(|wanted| {
            names.iter().any(|name| is_same_field(self.unwrapped(name.trim()), wanted))
        })
    }

    /// Whether all that `has` asks for is there.
    pub fn fits(&self, is_there: impl Fn(&str) -> bool) -> bool {
        self.has.iter().all(|choice| choice.names().into_iter().any(&is_there))
    }

    /// A field's name without the object that the export wraps each record in.
    pub(super) fn unwrapped<'a>(&self, name: &'a str) -> &'a str {
        self.wrappers.iter().find_map(|wrapper| name.strip_prefix(wrapper)).unwrap_or(name)
    }

    /// Whether it says which fields are the text. If not, the general rules choose them all.
    pub fn gives_roles(&self) -> bool {
        !self.text.is_empty()
    }

    /// The names of all the fields that it reads. For XML these are paths.
    pub fn field_names(&self) -> Vec<&str> {
        let mut choices = vec![&self.title, &self.author, &self.date, &self.id];
        choices.extend([&self.thread, &self.parent, &self.source]);
        choices.extend(self.text.iter().chain(self.fields.values()));
        choices.extend(self.skip.iter().map(|rule| &rule.field));
        let mut names: Vec<&str> = choices.into_iter().flat_map(FieldChoice::names).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

impl PeopleFile {
    /// The id and the name in one of its records.
    pub fn person(&self, fields: &RecordFields) -> Option<(String, String)> {
        Some((self.id.first_value(fields)?, self.name.first_value(fields)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_profile_gives_its_reader_what_that_needs() {
        for profile in Profile::all() {
            let is_complete = match profile.reader {
                ReaderKind::Any => !profile.has.is_empty(),
                ReaderKind::Json => !profile.has.is_empty() && !profile.record.is_empty(),
                ReaderKind::Xml => {
                    !profile.root.is_empty()
                        && !profile.record.is_empty()
                        && profile.field_names().iter().all(|path| path.starts_with('/'))
                }
                ReaderKind::Tagged => {
                    (1..=profile.tags.letters).contains(&profile.tags.first.len())
                }
                ReaderKind::Chat => !profile.stamps.is_empty(),
                ReaderKind::Bibtex => profile.gives_roles(),
            };
            assert!(is_complete, "{}", profile.name);
        }
    }
}
