//! The user's settings, read from TOML.

mod actions;
mod key;
mod keymap;

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, anyhow};
use toml::{Spanned, Value};

pub use actions::{ACTIONS, Action, ScreenKind};
pub use key::Key;
pub use keymap::Keymap;

use crate::browse::{Algorithm, ClusterCount, Params, Settings, Weighting};
use crate::choice::{Choice, choice};
use crate::library;

/// The default configuration, with comments.
pub const EXAMPLE: &str = include_str!("../../config.example.toml");

choice! {
    /// How the browser looks.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub enum Theme {
        /// The terminal's own palette
        #[default]
        Default = "default",
        /// No colour
        Mono = "mono",
        /// Frames, bars and marks drawn in ASCII
        Ascii = "ascii",
    }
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
struct ConfigFile {
    k: Option<Spanned<Value>>,
    algorithm: Option<Spanned<String>>,
    weighting: Option<Spanned<String>>,
    banned: Option<Spanned<Value>>,
    theme: Option<Spanned<String>>,
    mouse: Option<bool>,
    #[serde(default)]
    keys: BTreeMap<String, Spanned<Value>>,
}

#[derive(Debug)]
struct ConfigError {
    /// The byte of the file at which the mistake starts.
    at: usize,
    message: String,
}

impl ConfigError {
    fn new<T>(value: &Spanned<T>, message: impl ToString) -> Self {
        Self { at: value.span().start, message: message.to_string() }
    }
}

impl Config {
    /// Reads the given file, or else the user's own if there is one.
    pub fn load(path: Option<&Path>) -> Result<Self> {
        if let Some(path) = path {
            return Self::decode(path, fs::read(path));
        }
        // Without a home folder there is no file to read, and none is needed.
        let Ok(folder) = library::config_folder() else { return Ok(Self::default()) };
        let path = folder.join("config.toml");
        match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            read => Self::decode(&path, read),
        }
    }

    fn decode(path: &Path, read: io::Result<Vec<u8>>) -> Result<Self> {
        let bytes = read.with_context(|| format!("can't read {}", path.display()))?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        Self::parse(&text).map_err(|error| {
            let line = text.bytes().take(error.at).filter(|&byte| byte == b'\n').count() + 1;
            anyhow!("{}, line {line}: {}", path.display(), error.message)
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

    fn parse(text: &str) -> Result<Self, ConfigError> {
        if let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
            let message = "this is not UTF-8; save the file as UTF-8".into();
            return Err(ConfigError { at, message });
        }
        let file: ConfigFile = toml::from_str(text).map_err(|error| ConfigError {
            at: error.span().unwrap_or_default().start,
            message: error.message().into(),
        })?;
        let default = Self::default();
        Ok(Self {
            k: file.k.as_ref().map_or(Ok(default.k), parse_cluster_count)?,
            algorithm: parse_choice(file.algorithm)?,
            weighting: parse_choice(file.weighting)?,
            banned: file.banned.as_ref().map_or(Ok(default.banned), parse_strings)?,
            theme: parse_choice(file.theme)?,
            mouse: file.mouse.unwrap_or(default.mouse),
            keys: parse_keymap(file.keys)?,
        })
    }
}

/// The number may be written with or without quotes.
fn parse_cluster_count(value: &Spanned<Value>) -> Result<ClusterCount, ConfigError> {
    let text = match value.get_ref() {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    text.parse::<ClusterCount>().map_err(|error| ConfigError::new(value, error))
}

fn parse_choice<T: Choice + Default>(name: Option<Spanned<String>>) -> Result<T, ConfigError> {
    let Some(name) = name else { return Ok(T::default()) };
    T::from_name(name.get_ref().trim()).map_err(|error| {
        let message = format!("`{}` is not one of {}", name.get_ref(), error.known.join(", "));
        ConfigError::new(&name, message)
    })
}

/// A list of strings, or a single one.
fn parse_strings(value: &Spanned<Value>) -> Result<Vec<String>, ConfigError> {
    let items = match value.get_ref() {
        Value::Array(items) => items.as_slice(),
        single => std::slice::from_ref(single),
    };
    let mut strings = Vec::new();
    for item in items {
        let Some(text) = item.as_str() else {
            return Err(ConfigError::new(value, "expected text in quotes, or a list of it"));
        };
        strings.push(text.to_owned());
    }
    Ok(strings)
}

fn parse_keymap(bindings: BTreeMap<String, Spanned<Value>>) -> Result<Keymap, ConfigError> {
    // In the order of the file, so that a conflict is reported at its second line.
    let mut bindings = Vec::from_iter(bindings);
    bindings.sort_by_key(|(_, value)| value.span().start);

    let mut keymap = Keymap::default();
    let mut rebound = Vec::new();
    for (name, value) in bindings {
        let action = parse_action(&name).map_err(|message| ConfigError::new(&value, message))?;
        let mut keys = Vec::new();
        for key in parse_strings(&value)? {
            keys.push(key.parse::<Key>().map_err(|message| ConfigError::new(&value, message))?);
        }
        for &key in &keys {
            if let Some(other) = keymap.action(key)
                && rebound.contains(&other)
            {
                let other = other.info().name;
                let message = format!("`{key}` is given to both `{other}` and `{name}`");
                return Err(ConfigError::new(&value, message));
            }
        }
        keymap.bind(action, keys);
        rebound.push(action);
    }
    Ok(keymap)
}

fn parse_action(name: &str) -> Result<Action, String> {
    if let Some(info) = ACTIONS.iter().find(|info| info.name.eq_ignore_ascii_case(name)) {
        return Ok(info.action);
    }
    let known: Vec<_> = ACTIONS.iter().map(|info| info.name).collect();
    Err(format!("`{name}` is not one of the actions {}", known.join(", ")))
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
        assert_eq!(toml::from_str::<ConfigFile>(EXAMPLE).unwrap().keys.len(), ACTIONS.len());
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        for (text, expected) in [
            ("\nk = 0", "line 2: the number of clusters must be from 1 to"),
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
