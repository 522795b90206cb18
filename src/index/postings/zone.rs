//! The fields that tantivy indexes.

use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};

use crate::analysis::Zone;

/// The field that holds the words of a zone.
pub fn zone_field(zone: Zone) -> Field {
    Field::from_field_id(zone as u32)
}

/// These names are part of the format.
fn field_name(zone: Zone) -> &'static str {
    match zone {
        Zone::Title => "title",
        Zone::Tag => "tag",
        Zone::Body => "body",
        Zone::Quote => "quote",
        Zone::Footer => "footer",
        Zone::Header => "header",
    }
}

pub fn schema() -> Schema {
    let indexing =
        TextFieldIndexing::default().set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let options = TextOptions::default().set_indexing_options(indexing);
    let mut schema = Schema::builder();
    for zone in Zone::ALL {
        schema.add_text_field(field_name(zone), options.clone());
    }
    schema.build()
}
