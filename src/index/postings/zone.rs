//! The fields that tantivy indexes.

use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};

/// The part of a document that a word stands in. Each is a tantivy field, so their order and names
/// are part of the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Title,
    /// A list's tag in a subject, such as `[users]`.
    Tag,
    Body,
    Quote,
    Footer,
}

impl Zone {
    pub(super) const ALL: [Self; 5] =
        [Self::Title, Self::Tag, Self::Body, Self::Quote, Self::Footer];

    pub fn field(self) -> Field {
        Field::from_field_id(self as u32)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::Tag => "tag",
            Self::Body => "body",
            Self::Quote => "quote",
            Self::Footer => "footer",
        }
    }
}

pub fn schema() -> Schema {
    let indexing =
        TextFieldIndexing::default().set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let options = TextOptions::default().set_indexing_options(indexing);
    let mut schema = Schema::builder();
    for zone in Zone::ALL {
        schema.add_text_field(zone.name(), options.clone());
    }
    schema.build()
}
