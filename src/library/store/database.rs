//! The SQLite file that holds the user's work: opening it, its tables, and its transactions.

use std::fs::OpenOptions;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::create_private_folder;
use crate::library::folders::data_folder;

const FILE_NAME: &str = "work.sqlite";
/// Raised when a table, or a value in one, changes in a way that older versions would misread.
const VERSION: u32 = 1;
const TABLES: &str = include_str!("tables.sql");
/// How long to wait for another process. The largest changes hold the lock for a few seconds.
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);

/// Runs queries that all see one state of the store. If there is no store, there is no result.
pub fn read<T>(queries: impl FnOnce(&Connection) -> Result<T>) -> Result<Option<T>> {
    // Without a home folder nothing was ever saved.
    let Ok(path) = path() else { return Ok(None) };
    let run = || {
        if !path.try_exists()? {
            return Ok(None);
        }
        let mut connection = connect(&path)?;
        let transaction = connection.transaction()?;
        if !has_tables(&transaction)? {
            return Ok(None);
        }
        queries(&transaction).map(Some)
    };
    run().with_context(|| format!("cannot read {}", path.display()))
}

/// Makes changes that are all on disk when it returns, or none if it fails. Writers take turns.
pub fn write<T>(changes: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
    let path = path()?;
    let run = || {
        create_private_file(&path)?;
        let mut connection = connect(&path)?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if !has_tables(&transaction)? {
            transaction.execute_batch(TABLES)?;
            transaction.pragma_update(None, "user_version", VERSION)?;
        }
        let result = changes(&transaction)?;
        transaction.commit()?;
        anyhow::Ok(result)
    };
    run().with_context(|| format!("cannot write {}", path.display()))
}

fn path() -> Result<PathBuf> {
    Ok(data_folder()?.join(FILE_NAME))
}

/// SQLite would let everyone read a file that it creates. Its journal gets this file's permissions.
fn create_private_file(path: &Path) -> Result<()> {
    create_private_folder(path.parent().unwrap_or(Path::new(".")))?;
    match OpenOptions::new().write(true).create_new(true).mode(0o600).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error.into()),
        _ => Ok(()),
    }
}

/// The journal stays SQLite's default one, since a write-ahead log does not work on NFS.
fn connect(path: &Path) -> Result<Connection> {
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.busy_timeout(LOCK_TIMEOUT)?;
    Ok(connection)
}

/// Fails for a newer store, before anything in it is read or changed.
fn has_tables(connection: &Connection) -> Result<bool> {
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    ensure!(version <= VERSION, "it was written by a newer version of buckshot");
    Ok(version > 0)
}

/// A value as a blob.
pub fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok(postcard::to_stdvec(value)?)
}

/// The value that a blob of a result holds.
pub fn decode<T: DeserializeOwned>(row: &rusqlite::Row, column: usize) -> Result<T> {
    postcard::from_bytes(row.get_ref(column)?.as_blob()?).context("it is damaged")
}

/// What `read_row` makes of each result of a query.
pub fn select<T>(
    connection: &Connection,
    query: &str,
    parameters: impl rusqlite::Params,
    read_row: impl FnMut(&rusqlite::Row) -> Result<T>,
) -> Result<Vec<T>> {
    connection.prepare(query)?.query_and_then(parameters, read_row)?.collect()
}
