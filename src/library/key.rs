//! The name under which a collection's cached index is kept, and its trails are saved.
//!
//! The key is a stored format: if it changes, indexes and trails are no longer found by it. The labels
//! below are part of that format. They look like flags, but must stay as they are if a flag is renamed.

use xxhash_rust::xxh3::xxh3_64;

use crate::browse::Collection;
use crate::build::Origin;
use crate::ingest::{DateOrder, Options};

/// A file name that stands for some sources and the way they are read.
pub fn collection_key(origin: &Origin) -> String {
    let mut identity = encode_options(&origin.reading).join("\0").into_bytes();
    for source in &origin.sources {
        identity.push(0);
        identity.extend(source.as_os_str().as_encoded_bytes());
    }
    let hash = xxh3_64(&identity) >> 16;
    let name = origin.name().replace(|character: char| !character.is_ascii_alphanumeric(), "-");
    let name = name.trim_matches('-');
    if name.is_empty() { format!("{hash:012x}") } else { format!("{name:.32}-{hash:012x}") }
}

/// A collection's own key and, if it was opened through an index, that of the index's sources.
pub fn collection_keys(collection: &Collection) -> Vec<String> {
    let mut keys: Vec<String> = collection.key().map(str::to_owned).into_iter().collect();
    if let Ok(origin) = Origin::of(collection.index()) {
        keys.push(collection_key(&origin));
    }
    keys.dedup();
    keys
}

/// An option at its default adds nothing, so a new option leaves all existing keys as they are.
fn encode_options(options: &Options) -> Vec<String> {
    let Options {
        glob,
        title_field,
        text_field,
        author_field,
        date_field,
        id_field,
        record,
        lines,
        delimiter,
        header,
        no_header,
        date_order,
    } = options;
    let mut parts = KeyParts::default();
    parts.add_values("--glob", glob);
    parts.add_values("--title-field", title_field);
    parts.add_values("--text-field", text_field);
    parts.add_values("--author-field", author_field);
    parts.add_values("--date-field", date_field);
    parts.add_values("--id-field", id_field);
    parts.add_values("--record", record);
    parts.add_switch("--lines", *lines);
    parts.add_values("--delimiter", delimiter.map(char::from));
    parts.add_switch("--header", *header);
    parts.add_switch("--no-header", *no_header);
    parts.add_values("--date-order", date_order.map(encode_date_order));
    parts.0
}

fn encode_date_order(order: DateOrder) -> &'static str {
    match order {
        DateOrder::Dmy => "dmy",
        DateOrder::Mdy => "mdy",
        DateOrder::Ymd => "ymd",
    }
}

#[derive(Default)]
struct KeyParts(Vec<String>);

impl KeyParts {
    fn add_switch(&mut self, label: &str, is_set: bool) {
        if is_set {
            self.0.push(label.to_owned());
        }
    }

    fn add_values(&mut self, label: &str, values: impl IntoIterator<Item = impl ToString>) {
        for value in values {
            let value = value.to_string();
            // Such a value could otherwise be taken for a label.
            let separator = if value.starts_with('-') { '=' } else { '\0' };
            self.0.push(format!("{label}{separator}{value}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(reading: Options) -> String {
        collection_key(&Origin { sources: vec!["/tmp/notes/list.csv".into()], reading })
    }

    /// These are the cache folders that version 0.1.0 made. They must never change.
    #[test]
    fn keys_are_those_of_the_first_release() {
        assert_eq!(key(Options::default()), "list-csv-ae3b61f25922");
        let lines = Options { lines: true, no_header: true, ..Options::default() };
        assert_eq!(key(lines), "list-csv-91f7f3b30ed4");
        let table = Options {
            glob: vec!["*.csv".into(), "-x".into()],
            title_field: Some("a".into()),
            text_field: vec!["b".into(), "a".into()],
            author_field: Some("a".into()),
            date_field: Some("b".into()),
            id_field: Some("a".into()),
            record: Some("r".into()),
            delimiter: Some(b';'),
            header: true,
            date_order: Some(DateOrder::Dmy),
            ..Options::default()
        };
        assert_eq!(key(table), "list-csv-2e0c5d5a593c");
    }
}
