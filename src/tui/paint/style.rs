//! The styles, and the themes that restyle a finished frame. Colours come from the terminal's
//! palette and never set a background, so they suit light and dark alike.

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
pub const HIT: Style = Style::new().magenta().bold().underlined();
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
    ("✗", 'x'),
    ("◆", '@'),
    ("“”", '"'),
];

pub fn apply(theme: Theme, no_color: bool, frame: &mut Buffer) {
    for cell in &mut frame.content {
        if no_color || theme == Theme::Mono {
            cell.fg = Color::Reset;
        }
        if theme == Theme::Ascii
            && !cell.symbol().is_ascii()
            && let Some(&(_, plain)) = ASCII.iter().find(|(fancy, _)| fancy.contains(cell.symbol()))
        {
            cell.set_char(plain);
        }
    }
}
