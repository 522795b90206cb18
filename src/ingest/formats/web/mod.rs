//! Pages as a server sent them: saved with their HTTP headers, or gathered in a web archive.

mod http;
mod warc;

pub use http::SavedResponse;
pub use warc::Warc;
