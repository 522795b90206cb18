//! The readable text of HTML, whether it is a page or a value in a record.

mod page;
mod value;

pub use page::{HtmlPage, starts_with_ignoring_case, to_text};
pub use value::{has_markup, value_to_text};
