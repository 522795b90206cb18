//! Putting text on the terminal's clipboard (OSC 52), also from inside GNU screen.

use std::{env, io};

use crossterm::clipboard::CopyToClipboard;
use crossterm::queue;

const STRING_END: &[u8] = b"\x1b\\";
/// GNU screen prints what follows the first 256 bytes of a sequence, or 768 in newer versions.
const MAX_SCREEN_PIECE: usize = 200;

/// The bytes that ask for a copy.
pub fn request(text: &str) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    queue!(bytes, CopyToClipboard::to_clipboard_from(text))?;
    let is_in_gnu_screen = env::var_os("STY").is_some() && may_spill();
    if !is_in_gnu_screen {
        return Ok(bytes);
    }
    // GNU screen hands the contents of device control strings to the terminal outside. Inside
    // them, the request has to end in a bell, as its usual end would be taken for theirs.
    let inner = [bytes.strip_suffix(STRING_END).unwrap_or(&bytes), b"\x07"].concat();
    let mut wrapped = Vec::new();
    for piece in inner.chunks(MAX_SCREEN_PIECE) {
        wrapped.extend([b"\x1bP", piece, STRING_END].concat());
    }
    Ok(wrapped)
}

/// Whether a request may end up on the screen. At the far end of an SSH link, nothing but `TERM`
/// tells of GNU screen, and tmux may give itself the same name.
pub fn may_spill() -> bool {
    env::var("TERM").is_ok_and(|term| term.starts_with("screen"))
}
