//! The output of `export --format jsonl`, which is read back as it was written.

use super::names::FieldRole;
use super::roles::RoleTable;
use crate::ingest::reader::Parsed;
use crate::ingest::steps;

/// The key that says where a document was first found. It is dropped on reading.
const PATH_KEY: &str = "path";

/// Whether the fields are those of our export: one for each role, and the path.
pub fn recognise(table: &RoleTable) -> bool {
    let has_key = |key: &str| table.column(key).is_some();
    has_key(PATH_KEY) && FieldRole::ALL.iter().all(|role| has_key(role.name()))
}

/// Gives each role that flags have left open to the key of the same name.
pub fn assign_roles(table: &mut RoleTable) {
    for role in FieldRole::ALL {
        if !table.is_fixed(role) && table.unassigned().any(|column| column.name == role.name()) {
            table.assign(role.name(), role);
        }
    }
}

/// Puts a key that has no role back where it came from.
pub fn restore_field(name: String, value: String, parsed: &mut Parsed) {
    if let Some(own_name) = name.strip_prefix("fields.").or_else(|| name.strip_prefix("field.")) {
        parsed.document.fields.push((own_name.to_owned(), value));
    } else if name == "sources" {
        // The main source is both the value of `source` and the first item here.
        let mut main_source = parsed.sources.iter().take(1).inspect(|_| steps::count());
        if !main_source.any(|source| *source == value) {
            parsed.sources.push(value);
        }
    } else if name == "attachments" {
        parsed.document.attachments.push(value);
    } else if name != PATH_KEY && !name.starts_with("vector.") {
        parsed.document.fields.push((name, value));
    }
}
