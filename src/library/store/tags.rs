//! Tags, notes and pane names in the store's tables, by the numbers of their documents.

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, params};

use super::database::{decode, encode, select};
use super::matching::{Matcher, Matches};
use super::trails::TrailStore;
use crate::browse::{Annotations, Edit, Row, sorted};

/// A row of the table of tags.
struct StoredTag {
    number: i64,
    name: String,
    note: Option<String>,
    /// In rising order, and with those that the index lacks.
    documents: Vec<u32>,
}

/// The tags that some document of the index has, the oldest first.
fn present_tags(connection: &Connection, matches: &Matches) -> Result<Vec<StoredTag>> {
    let query = "SELECT number, name, note, documents FROM tags ORDER BY number";
    let mut tags = select(connection, query, [], |row| {
        let documents = decode(row, 3)?;
        Ok(StoredTag { number: row.get(0)?, name: row.get(1)?, note: row.get(2)?, documents })
    })?;
    tags.retain(|tag| tag.documents.iter().any(|&number| matches.row(number).is_some()));
    Ok(tags)
}

fn present_tags_named(
    connection: &Connection,
    matches: &Matches,
    name: &str,
) -> Result<Vec<StoredTag>> {
    let mut tags = present_tags(connection, matches)?;
    tags.retain(|tag| tag.name == name);
    Ok(tags)
}

/// The work on the documents that an index has.
pub fn load(connection: &Connection, matches: &Matches) -> Result<Annotations> {
    let mut edits = Vec::new();
    for StoredTag { name, note, documents, .. } in present_tags(connection, matches)? {
        let rows = documents.into_iter().filter_map(|number| matches.row(number)).collect();
        edits.push(Edit::Add { tag: name.clone(), rows });
        if note.is_some() {
            edits.push(Edit::NoteTag { tag: name, note });
        }
    }
    let read_note = |row: &rusqlite::Row| Ok((row.get(0)?, row.get(1)?));
    for (number, note) in select(connection, "SELECT document, note FROM notes", [], read_note)? {
        if let Some(row) = matches.row(number) {
            edits.push(Edit::NoteDocument { row, note });
        }
    }
    edits.extend(select(
        connection,
        "SELECT members, name FROM pane_names ORDER BY rowid",
        [],
        |row| Ok(Edit::NamePane { members: decode(row, 0)?, name: row.get(1)? }),
    )?);

    let mut annotations = Annotations::default();
    annotations.apply(&edits);
    Ok(annotations)
}

/// Makes one change. Documents that the index lacks keep whatever they have.
pub fn save(edit: &Edit, matcher: &Matcher, matches: &mut Matches) -> Result<()> {
    let connection = matcher.connection;
    match edit {
        Edit::Add { tag, rows } => add(tag, &sorted(rows), matcher, matches)?,
        Edit::Remove { tag, rows } => {
            let removed = matches.numbers(&sorted(rows));
            for mut stored in present_tags_named(connection, matches, tag)? {
                stored.documents.retain(|number| removed.binary_search(number).is_err());
                write_documents(connection, &stored)?;
            }
        }
        Edit::Rename { tag, name } => {
            let is_free = present_tags_named(connection, matches, name)?.is_empty();
            ensure!(is_free, "there is a tag named {name} already");
            for stored in present_tags_named(connection, matches, tag)? {
                let values = params![name, stored.number];
                connection.execute("UPDATE tags SET name = ? WHERE number = ?", values)?;
            }
        }
        Edit::NoteTag { tag, note } => {
            for stored in present_tags_named(connection, matches, tag)? {
                let values = params![note, stored.number];
                connection.execute("UPDATE tags SET note = ? WHERE number = ?", values)?;
            }
        }
        Edit::NoteDocument { row, note } => {
            matcher.register(&[*row], matches)?;
            for number in matches.numbers(&[*row]) {
                connection.execute("DELETE FROM notes WHERE document = ?", [number])?;
                if let Some(note) = note {
                    connection.execute("INSERT INTO notes VALUES (?, ?)", params![number, note])?;
                }
            }
        }
        Edit::Trail { name, is_deleted } => {
            let trails = TrailStore::of(matcher.collection).context("no trails are kept for it")?;
            trails.set_deleted(connection, name, *is_deleted)?;
        }
        Edit::NamePane { members, name } => {
            let members = encode(members)?;
            connection.execute("DELETE FROM pane_names WHERE members = ?", [&members])?;
            if let Some(name) = name {
                connection
                    .execute("INSERT INTO pane_names VALUES (?, ?)", params![members, name])?;
            }
        }
    }
    Ok(())
}

fn add(name: &str, rows: &[Row], matcher: &Matcher, matches: &mut Matches) -> Result<()> {
    let connection = matcher.connection;
    matcher.register(rows, matches)?;
    let mut stored = match present_tags_named(connection, matches, name)?.pop() {
        Some(stored) => stored,
        None => {
            connection.execute("INSERT INTO tags (name, documents) VALUES (?, x'')", [name])?;
            let number = connection.last_insert_rowid();
            StoredTag { number, name: name.to_owned(), note: None, documents: Vec::new() }
        }
    };
    stored.documents.extend(matches.numbers(rows));
    stored.documents = sorted(&stored.documents);
    write_documents(connection, &stored)
}

fn write_documents(connection: &Connection, tag: &StoredTag) -> Result<()> {
    if tag.documents.is_empty() {
        connection.execute("DELETE FROM tags WHERE number = ?", [tag.number])?;
    } else {
        let values = params![encode(&tag.documents)?, tag.number];
        connection.execute("UPDATE tags SET documents = ? WHERE number = ?", values)?;
    }
    Ok(())
}
