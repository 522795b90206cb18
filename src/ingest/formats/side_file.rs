//! The files of an export that hold no documents, such as its list of users.

use super::fields;
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Item, Output, Reader, Recognition};

pub struct SideFile {
    what: &'static str,
}

impl Reader for SideFile {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        if !item.options.text_field.is_empty() {
            return Ok(Recognition::No);
        }
        Ok(fields::side_file(item.name, item.glance()).map(|what| Self { what }).into())
    }

    fn read(&self, _: Item, _: &dyn Output) -> Result<(), Fault> {
        Err(Fault::Unsupported(format!("{}; give --text-field to read it all the same", self.what)))
    }
}
