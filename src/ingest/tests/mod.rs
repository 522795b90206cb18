//! Tests of the promises that `ingest` makes to the rest of the program. What each format yields is
//! tested through the binary, in `tests/formats`.

mod fuzz;
mod growth;
mod imports;
mod limits;
mod mail_seeds;
mod originals;
mod properties;
mod reading;
mod record_seeds;
mod support;
