//! The styles, and the themes that restyle a finished frame. Colours come from the terminal's
//! palette and never set a background, so they suit light and dark alike.

use std::env;

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style};

use crate::config::Theme;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dim();
/// Whatever has the focus, and keys in hints.
pub const ACCENT: Style = Style::new().blue().bold();
/// The row under the cursor.
pub const CURSOR: Style = Style::new().reversed();
pub const TERM: Style = Style::new().cyan();
pub const CHART: Style = Style::new().blue();
pub const MARK: Style = Style::new().green().bold();
/// The user's own tags, notes and names.
pub const OWN: Style = Style::new().yellow();
pub const HIT: Style = Style::new().magenta().bold().underlined();
/// The lines of a diff.
pub const ADDED: Style = Style::new().green();
pub const REMOVED: Style = Style::new().red();
pub const ERROR: Style = Style::new().red().bold();

/// The characters that the browser draws with, and what stands for each in ASCII.
const ASCII: [(&str, char); 15] = [
    ("╭╮╰╯├└", '+'),
    ("┏┓┗┛┃█▇▆", '#'),
    ("─·", '-'),
    ("━▅▄", '='),
    ("│", '|'),
    ("▁", '_'),
    ("▂…", '.'),
    ("▃", ':'),
    ("›▸", '>'),
    ("▾↓", 'v'),
    ("↑", '^'),
    ("✓", '*'),
    ("✗×", 'x'),
    ("◆", '@'),
    ("“”✎", '"'),
];

/// What the theme and the environment allow on the screen.
#[derive(Clone, Copy)]
pub struct Look {
    no_color: bool,
    only_ascii: bool,
}

impl Look {
    pub fn new(theme: Theme) -> Self {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        // With no locale set, as in many containers, nothing is known, and most terminals use UTF-8.
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable);
        let is_utf8 =
            locale.is_none_or(|locale| locale.to_lowercase().replace('-', "").contains("utf8"));
        Self {
            no_color: theme == Theme::Mono || variable("NO_COLOR").is_some(),
            only_ascii: theme == Theme::Ascii || !is_utf8,
        }
    }
}

pub fn apply(look: Look, frame: &mut Buffer) {
    for cell in &mut frame.content {
        if look.no_color {
            cell.fg = Color::Reset;
        }
        if look.only_ascii
            && !cell.symbol().is_ascii()
            && let Some(&(_, plain)) = ASCII.iter().find(|(fancy, _)| fancy.contains(cell.symbol()))
        {
            cell.set_char(plain);
        }
    }
}
