//! The exports of other programs, as `assets/profiles.toml` describes them.

mod fill;
mod names;
mod shortcodes;
mod slack;
mod table;
mod wiki;

pub use fill::{Context, Flags};
pub use table::{Profile, ReaderKind, TagSyntax, side_file};
