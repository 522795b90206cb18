//! SHIM: delete this file. `ingest` reads other programs' indexes.
