//! The user's settings, read from TOML.

mod actions;
mod key;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;
use directories::ProjectDirs;
use toml::{Spanned, Value};

pub use actions::{ACTIONS, Action, Keymap, Screen};
pub use key::Key;

use crate::browse::{Algorithm, ClusterCount, Params, Settings, Weighting};

/// The default configuration, with comments.
pub const EXAMPLE: &str = include_str!("../../config.example.toml");

/// How the browser looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Theme {
    /// The terminal's own palette
    #[default]
    Default,
    /// No colour
    Mono,
    /// Frames, bars and marks drawn in ASCII
    Ascii,
}

/// Everything that the configuration file can say.
#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    pub k: ClusterCount,
    pub algorithm: Algorithm,
    pub weighting: Weighting,
    pub banned: Vec<String>,
    pub theme: Theme,
    pub mouse: bool,
    pub keys: Keymap,
}

impl Default for Config {
    fn default() -> Self {
        let Params { k, algorithm, .. } = Params::default();
        Self {
            k,
            algorithm,
            weighting: Weighting::default(),
            banned: Vec::new(),
            theme: Theme::default(),
            mouse: true,
            keys: Keymap::default(),
        }
    }
}

/// The file as it was typed.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Typed {
    k: Option<Spanned<Value>>,
    algorithm: Option<Spanned<String>>,
    weighting: Option<Spanned<String>>,
    banned: Option<Spanned<Value>>,
    theme: Option<Spanned<String>>,
    mouse: Option<bool>,
    #[serde(default)]
    keys: BTreeMap<String, Spanned<Value>>,
}

/// What is wrong, and at which bytes.
#[derive(Debug)]
struct Mistake(Range<usize>, String);

impl Config {
    /// Reads the given file, or else the user's own if there is one.
    pub fn load(path: Option<&Path>) -> Result<Self> {
        let own = ProjectDirs::from("", "", "buckshot").map(|d| d.config_dir().join("config.toml"));
        let Some(file) = path.or(own.as_deref()) else { return Ok(Self::default()) };
        let bytes = match fs::read(file) {
            Err(error) if path.is_none() && error.kind() == io::ErrorKind::NotFound => {
                return Ok(Self::default());
            }
            read => read.with_context(|| format!("can't read {}", file.display()))?,
        };
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        Self::parse(&text).map_err(|Mistake(at, message)| {
            let line = text.bytes().take(at.start).filter(|&byte| byte == b'\n').count() + 1;
            anyhow!("{}, line {line}: {message}", file.display())
        })
    }

    /// How a collection is scattered until a flag or a key says otherwise.
    pub fn settings(&self) -> Settings {
        Settings {
            params: Params { k: self.k, algorithm: self.algorithm, ..Params::default() },
            weighting: self.weighting,
            banned: self.banned.clone(),
            ..Settings::default()
        }
    }

    fn parse(text: &str) -> Result<Self, Mistake> {
        if let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
            return Err(Mistake(at..at, "this is not UTF-8; save the file as UTF-8".into()));
        }
        let typed: Typed = toml::from_str(text)
            .map_err(|error| Mistake(error.span().unwrap_or_default(), error.message().into()))?;
        let default = Self::default();
        Ok(Self {
            k: typed.k.as_ref().map_or(Ok(default.k), cluster_count)?,
            algorithm: choice(typed.algorithm)?,
            weighting: choice(typed.weighting)?,
            banned: typed.banned.as_ref().map_or(Ok(default.banned), strings)?,
            theme: choice(typed.theme)?,
            mouse: typed.mouse.unwrap_or(default.mouse),
            keys: keymap(typed.keys)?,
        })
    }
}

fn cluster_count(value: &Spanned<Value>) -> Result<ClusterCount, Mistake> {
    let number = match value.get_ref() {
        Value::String(text) if text.eq_ignore_ascii_case("auto") => return Ok(ClusterCount::Auto),
        Value::String(text) => text.parse().ok(),
        other => other.as_integer().and_then(|number| usize::try_from(number).ok()),
    };
    let count = number.filter(|&k| k > 0).map(ClusterCount::Exactly);
    count.ok_or_else(|| Mistake(value.span(), "k is a whole number above 0, or \"auto\"".into()))
}

fn choice<T: ValueEnum + Default>(name: Option<Spanned<String>>) -> Result<T, Mistake> {
    let Some(name) = name else { return Ok(T::default()) };
    T::from_str(name.get_ref().trim(), true).map_err(|_| {
        let known: Vec<_> = T::value_variants().iter().map(name_of).collect();
        Mistake(name.span(), format!("`{}` is not one of {}", name.get_ref(), known.join(", ")))
    })
}

/// A choice as it is written in the configuration and on the command line.
pub fn name_of(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// A list of strings, or one alone.
fn strings(value: &Spanned<Value>) -> Result<Vec<String>, Mistake> {
    let inner = value.get_ref();
    let items = inner.as_array().map_or(std::slice::from_ref(inner), Vec::as_slice);
    let texts: Option<_> = items.iter().map(|item| item.as_str().map(str::to_owned)).collect();
    texts.ok_or_else(|| Mistake(value.span(), "expected text in quotes, or a list of it".into()))
}

fn keymap(typed: BTreeMap<String, Spanned<Value>>) -> Result<Keymap, Mistake> {
    let mut typed = Vec::from_iter(typed);
    typed.sort_by_key(|(_, value)| value.span().start);
    let mut keymap = Keymap::default();
    let mut bound = Vec::new();
    for (name, value) in typed {
        let mistake = |message| Mistake(value.span(), message);
        let Some(entry) = ACTIONS.iter().find(|entry| entry.name.eq_ignore_ascii_case(&name))
        else {
            let known: Vec<_> = ACTIONS.iter().map(|entry| entry.name).collect();
            return Err(mistake(format!(
                "`{name}` is not one of the actions {}",
                known.join(", ")
            )));
        };
        let keys: Result<Vec<Key>, _> = strings(&value)?.iter().map(|key| key.parse()).collect();
        let keys = keys.map_err(mistake)?;
        for &key in &keys {
            if let Some(other) = keymap.action(key).filter(|other| bound.contains(other)) {
                let other = other.entry().name;
                return Err(mistake(format!("`{key}` is given to both `{other}` and `{name}`")));
            }
        }
        keymap.bind(entry.action, keys);
        bound.push(entry.action);
    }
    Ok(keymap)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(bytes: impl AsRef<[u8]>) -> Result<Config> {
        let file = tempfile::NamedTempFile::new()?;
        fs::write(&file, bytes)?;
        Config::load(Some(file.path()))
    }

    #[test]
    fn the_example_gives_every_default() {
        assert_eq!(load(EXAMPLE).unwrap(), Config::default());
        assert_eq!(load("").unwrap(), Config::default());
        assert_eq!(toml::from_str::<Typed>(EXAMPLE).unwrap().keys.len(), ACTIONS.len());
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        for (text, expected) in [
            ("\nk = 0", "line 2: k is a whole number"),
            ("k = 3\n\ncolour = 1", "line 3: unknown field `colour`"),
            ("algorithm = \"kmean\"", "line 1: `kmean` is not one of buckshot, classic"),
            ("# hello\ntheme = mono", "line 2: "),
            ("banned = [1]", "line 1: expected text in quotes"),
            ("[keys]\nfly = \"f\"", "line 2: `fly` is not one of the actions"),
            ("[keys]\nup = \"k\"\ndown = \"hyper-j\"", "line 3: `hyper-j` is not a key"),
            ("[keys]\nup = \"k\"\ndown = [\"k\"]", "line 3: `k` is given to both `up` and `down`"),
        ] {
            let message = load(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
        let message = load(b"\nbanned = [\"gr\xfc\xdfe\"]").unwrap_err().to_string();
        assert!(message.contains("line 2: this is not UTF-8"), "{message}");
    }

    #[test]
    fn a_key_moves_to_the_action_that_asks_for_it() {
        let keys = load("[keys]\nundo = [\"h\", \"Ctrl+U\"]").unwrap().keys;
        assert_eq!(keys.keys(Action::Undo), [Key::Char('h'), Key::Ctrl('u')]);
        assert_eq!(keys.keys(Action::Left), [Key::Left]);
        assert_eq!(keys.action(Key::Char('u')), None);
    }

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let text = "\u{feff}k = \"Auto\"\r\nalgorithm = \"KMeans\"\r\nbanned = \"grüße\"\r\n";
        let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let config = load(text).unwrap();
        assert_eq!((config.k, config.algorithm), (ClusterCount::Auto, Algorithm::Kmeans));
        assert_eq!(config.banned, ["grüße"]);
        assert_eq!(load(wide).unwrap(), config);
    }
}
