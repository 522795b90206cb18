//! SMART test collections and their queries: `.I 1` starts a record, `.T` or `.W` a field.

use anyhow::Result;

use super::records::{Cut, Fields, Layout};
use crate::ingest::text::charset::split_line;

pub struct Smart;

fn starts_record(bytes: &[u8]) -> bool {
    let id = split_line(bytes).0.strip_prefix(b".I ").unwrap_or_default().trim_ascii();
    !id.is_empty() && id.iter().all(u8::is_ascii_digit)
}

/// The name of the field that a line starts.
fn field_name(line: &str) -> Option<&str> {
    Some(match line.trim_end().strip_prefix('.')? {
        "T" => "title",
        "W" => "text",
        "A" => "author",
        "B" | "S" => "citation",
        "K" | "M" => "keywords",
        "C" => "category",
        letter if matches!(letter.as_bytes(), [b'A'..=b'Z']) => letter,
        _ => return None,
    })
}

impl Smart {
    pub fn recognise(head: &[u8]) -> bool {
        starts_record(head)
            && str::from_utf8(split_line(split_line(head).1).0)
                .is_ok_and(|line| field_name(line).is_some())
    }
}

impl Layout for Smart {
    fn cut(&self, bytes: &[u8], last: bool) -> Option<Cut> {
        let next = self.find_start(bytes).filter(|&at| last || bytes[at..].contains(&b'\n'));
        next.or(last.then_some(bytes.len())).map(|next| Cut { piece: 0..next, next })
    }

    fn fields(&self, record: &str) -> Result<Fields> {
        let mut fields = vec![("id".to_owned(), String::new())];
        for line in record.strip_prefix(".I").unwrap_or(record).lines() {
            if let Some(name) = field_name(line) {
                fields.push((name.to_owned(), String::new()));
            } else if let Some((_, value)) = fields.last_mut() {
                value.extend([line.trim_end(), "\n"]);
            }
        }
        Ok(fields)
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        memchr::memmem::find_iter(bytes, b"\n.I ")
            .map(|at| at + 1)
            .find(|&at| starts_record(&bytes[at..]))
    }
}
