-- Blobs are encoded with postcard. A table whose order matters is read by rowid, which REPLACE raises.

-- The documents that some work refers to, and their files, as they were last seen. Numbers count up
-- from 1, and nothing is ever deleted.
CREATE TABLE documents (number INTEGER PRIMARY KEY, description BLOB NOT NULL);
CREATE TABLE files (number INTEGER PRIMARY KEY, description BLOB NOT NULL);

-- A name has a row for each group of collections in which it is used, so that their notes stay apart.
CREATE TABLE tags (number INTEGER PRIMARY KEY, name TEXT NOT NULL, note TEXT, documents BLOB NOT NULL);
CREATE TABLE notes (document INTEGER PRIMARY KEY, note TEXT NOT NULL);
CREATE TABLE pane_names (members BLOB NOT NULL UNIQUE, name TEXT NOT NULL);

-- The summary and the session are JSON. The trail without a name is where the browser was last.
-- `deleted` is the time at which the user deleted it, since that can be undone for a while.
CREATE TABLE trails (
    collection TEXT NOT NULL,
    name TEXT NOT NULL,
    summary TEXT NOT NULL,
    deleted INTEGER,
    session TEXT NOT NULL,
    UNIQUE (collection, name)
);
-- A sketch of the documents of each collection that has trails.
CREATE TABLE collections (key TEXT NOT NULL UNIQUE, sketch BLOB NOT NULL);

-- The ids of each collection's plain files, for when its index is made again.
CREATE TABLE file_ids (collection TEXT NOT NULL UNIQUE, ids BLOB NOT NULL);

-- The JSON files of version 0.1.0 that have been taken in, the ids in their baskets that no
-- collection has had yet, and a few ids of each of their collections until that has been found.
CREATE TABLE imported_files (name TEXT NOT NULL UNIQUE);
CREATE TABLE imported_basket (collection TEXT NOT NULL, id TEXT NOT NULL, UNIQUE (collection, id));
CREATE TABLE imported_sample (collection TEXT NOT NULL, id TEXT NOT NULL, UNIQUE (collection, id));

-- Which row of an index each document is. This is only a cache, and every change to `documents` or
-- `files` marks all of it as stale.
CREATE TABLE matches (index_commit INTEGER NOT NULL UNIQUE, is_stale INTEGER NOT NULL, matches BLOB NOT NULL);
