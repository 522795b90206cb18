//! What opens over a screen and takes the keys: a menu, a page of text or a prompt.

mod menu;
mod page;
mod prompt;

pub use menu::{Item, Menu};
pub use page::Page;
pub use prompt::Prompt;

use super::commands::Search;

pub enum Overlay {
    Menu(Menu),
    Page(Page),
    /// A prompt, and what to do with its text and the index of its mode.
    Question(Prompt, Reply<(String, usize)>),
    Search(Box<Search>),
}

pub type Reply<T> = Box<dyn FnOnce(&mut super::browser::Browser, T)>;

/// What a key did to an overlay.
#[derive(PartialEq)]
pub enum Verdict {
    Stay,
    Accept,
    Close,
}
