//! From a record's named fields to a document. It knows nothing of files or formats, so any reader
//! that can name the values of its records can use it:
//!
//! 1. Turn each record into [`RecordFields`].
//! 2. Give a sample of them to [`Schema::infer`], and pass on its notes. A [`Profile`] decides
//!    what the fields of a known export mean, and general rules do so for any other.
//! 3. Give every record to [`Schema::to_document`].

mod column;
mod inference;
mod message;
mod names;
mod own_export;
mod profile;
mod record;
mod roles;
mod schema;
mod texts;

pub use column::count_words;
pub use message::is_message;
pub use names::{
    FieldRole, is_known_name, is_metadata_name, is_part_of_document, is_sure_name, match_name,
    same_name,
};
pub use profile::{Context, Profile, ReaderKind, TagSyntax, side_file};
pub use record::{RecordFields, limit_name};
pub use schema::{Schema, field_names};

use crate::document::Document;
use crate::ingest::options::Options;

/// Makes a document of one record, choosing its fields by the general rules.
pub fn document_from_fields(fields: RecordFields, options: &Options) -> Document {
    let (schema, _report) = Schema::by_general_rules(std::slice::from_ref(&fields), options);
    schema.apply_roles(fields).document
}
