//! JSON Lines.

use anyhow::{Result, anyhow};
use serde_json::Value;

use super::{Cut, Fields, Layout, cut_line, next_line};

/// A record a line.
pub struct Lines;

impl Layout for Lines {
    fn cut(&self, bytes: &[u8], last: bool) -> Option<Cut> {
        cut_line(bytes, last)
    }

    fn fields(&self, record: &str) -> Result<Fields> {
        fields(record)
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        next_line(bytes)
    }

    fn grows(&self) -> bool {
        true
    }
}

fn fields(record: &str) -> Result<Fields> {
    let value =
        serde_json::from_str(record).map_err(|error| anyhow!("not valid JSON ({error})"))?;
    let mut fields = Fields::new();
    flatten(String::new(), value, &mut fields);
    Ok(fields)
}

/// Nested names are joined with dots, and each item of an array repeats its name.
fn flatten(name: String, value: Value, fields: &mut Fields) {
    match value {
        Value::Null => fields.push((name, String::new())),
        Value::String(text) => fields.push((name, text)),
        Value::Array(items) => {
            items.into_iter().for_each(|item| flatten(name.clone(), item, fields))
        }
        Value::Object(members) => {
            for (key, member) in members {
                flatten(
                    if name.is_empty() { key } else { format!("{name}.{key}") },
                    member,
                    fields,
                );
            }
        }
        other => fields.push((name, other.to_string())),
    }
}
