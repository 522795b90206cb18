//! SHIM: each of these formats implements `Reader` in its own module.

use super::{html, office, pdf, plain, records};
use crate::ingest::batches::Adapter;
use crate::ingest::fault::Fault;
use crate::ingest::format::{self, Format, Single};
use crate::ingest::reader::{Item, Output, Reader, Recognition};
use crate::ingest::text::charset;

pub struct Pdf;

impl Reader for Pdf {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        Ok(Recognition::when(format::is_pdf(item.glance(), &item.extension), Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        output.whole(item, &|bytes| Ok(pdf::document(bytes)?.into()))
    }
}

pub struct Office;

impl Reader for Office {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        Ok(Recognition::when(office::recognise(item.glance(), &item.extension), Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        output.whole(item, &|bytes| Ok(office::document(bytes)?.into()))
    }
}

pub struct Html;

impl Reader for Html {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let is_page = html::is_page(item.content(), &item.extension);
        Ok(Recognition::when(is_page && item.options.record.is_none(), Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        output.whole(item, &|bytes| {
            Ok(html::document(&charset::decode(bytes, charset::declared(bytes))).into())
        })
    }
}

pub struct RecordsOrText(Format);

impl Reader for RecordsOrText {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let start = item.content_start();
        let format = records::recognise(&mut item.stream, start, &item.extension, item.options)?;
        Ok(Recognition::Yes(Self(format)))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        let options = item.options;
        match &self.0 {
            Format::One(Single::Text) => {
                output.whole(item, &|bytes| Ok(plain::parse(&charset::decode(bytes, None))))
            }
            Format::One(Single::Xml) => output.whole(item, &|bytes| {
                Ok(records::whole_xml(&charset::decode(bytes, charset::declared(bytes)), options)?)
            }),
            Format::Many(many) => {
                many.notes.iter().for_each(|note| output.note(note.clone()));
                output.split(item, &Adapter(&*many.splitter), many.start, &many.source)
            }
        }
    }
}
