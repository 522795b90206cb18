//! What the keys do, a file a theme. Each adds its methods to `Browser`.

mod basket;
mod export;
mod filter;
mod pages;
mod reading;
mod search;
mod selection;
mod share;
mod similar;
mod steps;
mod trails;
mod tuning;

pub use search::Search;
pub use trails::Kept;

use super::browser::Browser;
use super::overlays::{Menu, Overlay, Page, Prompt};

/// What an item of a menu does, where each does something different.
type Deed = Box<dyn FnOnce(&mut Browser)>;

fn deed(deed: impl FnOnce(&mut Browser) + 'static) -> Deed {
    Box::new(deed)
}

impl Browser {
    fn ask(&mut self, prompt: Prompt, reply: impl FnOnce(&mut Browser, String, usize) + 'static) {
        let reply = Box::new(|browser: &mut Browser, (text, mode)| reply(browser, text, mode));
        self.overlay = Some(Overlay::Question(prompt, reply));
    }

    fn offer(&mut self, menu: Menu) {
        self.overlay = Some(Overlay::Menu(menu));
    }

    fn present(&mut self, page: Page) {
        self.overlay = Some(Overlay::Page(page));
    }
}
