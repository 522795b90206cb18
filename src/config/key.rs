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

impl Key {
    /// For the digits 1 to 9, the index of the item that they number.
    pub fn digit_index(self) -> Option<usize> {
        let Key::Char(digit @ '1'..='9') = self else { return None };
        Some(digit as usize - '1' as usize)
    }
}

/// The keys that are written as a word.
const NAMED_KEYS: [Key; 15] = [
    Key::Char(' '),
    Key::Enter,
    Key::Tab,
    Key::BackTab,
    Key::Backspace,
    Key::Delete,
    Key::Esc,
    Key::Up,
    Key::Down,
    Key::Left,
    Key::Right,
    Key::Home,
    Key::End,
    Key::PageUp,
    Key::PageDown,
];

impl FromStr for Key {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if let Some(character) = single_character(name) {
            return Ok(Key::Char(character));
        }
        let lower = name.to_ascii_lowercase();
        if let Some(&key) = NAMED_KEYS.iter().find(|key| key.to_string() == lower) {
            return Ok(key);
        }
        let key = match lower.split_once(['-', '+']) {
            Some(("ctrl", "c")) => return Err("ctrl-c always quits".into()),
            Some(("ctrl", "h" | "i" | "j" | "m")) => {
                return Err(format!("a terminal can't tell `{name}` from backspace, tab or enter"));
            }
            Some(("ctrl", rest)) => {
                single_character(rest).filter(char::is_ascii_lowercase).map(Key::Ctrl)
            }
            Some(("alt", _)) => single_character(&name["alt-".len()..]).map(Key::Alt),
            _ => (1..=12).find(|number| lower == format!("f{number}")).map(Key::Function),
        };
        key.ok_or_else(|| {
            let names = NAMED_KEYS.map(|key| key.to_string()).join(", ");
            format!("`{name}` is not a key: use a character, ctrl-x, alt-x, f1 to f12, {names}")
        })
    }
}

fn single_character(text: &str) -> Option<char> {
    text.parse::<char>().ok().filter(|character| !character.is_control())
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Key::Char(' ') => out.write_str("space"),
            Key::Char(character) => write!(out, "{character}"),
            Key::Ctrl(letter) => write!(out, "ctrl-{letter}"),
            Key::Alt(character) => write!(out, "alt-{character}"),
            Key::Function(number) => write!(out, "f{number}"),
            Key::Enter => out.write_str("enter"),
            Key::Tab => out.write_str("tab"),
            Key::BackTab => out.write_str("shift-tab"),
            Key::Backspace => out.write_str("backspace"),
            Key::Delete => out.write_str("delete"),
            Key::Esc => out.write_str("esc"),
            Key::Up => out.write_str("up"),
            Key::Down => out.write_str("down"),
            Key::Left => out.write_str("left"),
            Key::Right => out.write_str("right"),
            Key::Home => out.write_str("home"),
            Key::End => out.write_str("end"),
            Key::PageUp => out.write_str("pgup"),
            Key::PageDown => out.write_str("pgdn"),
        }
    }
}
