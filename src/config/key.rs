//! A key, and its name in the configuration and on the screen.

use std::fmt;
use std::str::FromStr;

/// One key press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    Ctrl(char),
    Alt(char),
    Function(u8),
    Enter,
    Tab,
    BackTab,
    Backspace,
    Delete,
    Esc,
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
}

const NAMED: [(&str, Key); 15] = [
    ("space", Key::Char(' ')),
    ("enter", Key::Enter),
    ("tab", Key::Tab),
    ("shift-tab", Key::BackTab),
    ("backspace", Key::Backspace),
    ("delete", Key::Delete),
    ("esc", Key::Esc),
    ("up", Key::Up),
    ("down", Key::Down),
    ("left", Key::Left),
    ("right", Key::Right),
    ("home", Key::Home),
    ("end", Key::End),
    ("pgup", Key::PageUp),
    ("pgdn", Key::PageDown),
];

impl FromStr for Key {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let single = |text: &str| text.parse::<char>().ok().filter(|c| !c.is_control());
        if let Some(character) = single(name) {
            return Ok(Key::Char(character));
        }
        let lower = name.to_ascii_lowercase();
        if let Some(&(_, key)) = NAMED.iter().find(|(known, _)| *known == lower) {
            return Ok(key);
        }
        let key = match lower.split_once(['-', '+']) {
            Some(("ctrl", "c")) => return Err("ctrl-c always quits".into()),
            Some(("ctrl", "h" | "i" | "j" | "m")) => {
                return Err(format!("a terminal can't tell `{name}` from backspace, tab or enter"));
            }
            Some(("ctrl", rest)) => single(rest).filter(char::is_ascii_lowercase).map(Key::Ctrl),
            Some(("alt", _)) => single(&name["alt-".len()..]).map(Key::Alt),
            _ => (1..=12).find(|number| lower == format!("f{number}")).map(Key::Function),
        };
        key.ok_or_else(|| {
            let names = NAMED.map(|(name, _)| name).join(", ");
            format!("`{name}` is not a key: use a character, ctrl-x, alt-x, f1 to f12, {names}")
        })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (NAMED.iter().find(|(_, key)| key == self), self) {
            (Some((name, _)), _) => out.write_str(name),
            (_, Key::Ctrl(letter)) => write!(out, "ctrl-{letter}"),
            (_, Key::Alt(character)) => write!(out, "alt-{character}"),
            (_, Key::Function(number)) => write!(out, "f{number}"),
            (_, Key::Char(character)) => write!(out, "{character}"),
            (None, other) => write!(out, "{other:?}"),
        }
    }
}
