//! From a record's named fields to a document. It knows nothing of files or formats, so any reader
//! that can name the values of its records can use it:
//!
//! 1. Turn each record into [`RecordFields`].
//! 2. Give a sample of them to [`Schema::infer`], and pass on its notes.
//! 3. Give every record to [`Schema::to_document`].

mod column;
mod inference;
mod message;
mod names;
mod own_export;
mod record;
mod roles;
mod schema;

pub use column::count_words;
pub use names::{FieldRole, is_known_name, is_metadata_name, is_sure_name, match_name, same_name};
pub use record::{RecordFields, limit_name};
pub use schema::Schema;

use crate::document::Document;
use crate::ingest::options::Options;

/// Makes a document of one record, choosing its fields as for a file that held only that record.
pub fn document_from_fields(fields: RecordFields, options: &Options) -> Document {
    let (schema, _report) = Schema::infer(std::slice::from_ref(&fields), options);
    schema.to_document(fields).document
}
