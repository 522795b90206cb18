//! A document without its text, as it is stored.

use serde::{Deserialize, Serialize};

use crate::document::{Document, Kind};

/// A document without its text. The order of the fields is part of the format.
#[derive(Debug, Serialize, Deserialize)]
pub struct DocumentHead<'a> {
    pub kind: Kind,
    pub title: Option<&'a str>,
    pub own_id: Option<&'a str>,
    pub author: Option<&'a str>,
    pub date: Option<i64>,
    pub parent: Option<&'a str>,
    pub thread: Option<&'a str>,
    pub attachments: Vec<&'a str>,
    pub fields: Vec<(&'a str, &'a str)>,
}

impl<'a> From<&'a Document> for DocumentHead<'a> {
    fn from(document: &'a Document) -> Self {
        let fields = document.fields.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        Self {
            kind: document.kind,
            title: document.title.as_deref(),
            own_id: document.own_id.as_deref(),
            author: document.author.as_deref(),
            date: document.date,
            parent: document.references.last().map(String::as_str),
            thread: document.thread.as_deref(),
            attachments: document.attachments.iter().map(String::as_str).collect(),
            fields: fields.collect(),
        }
    }
}

impl From<DocumentHead<'_>> for Document {
    fn from(head: DocumentHead) -> Self {
        let owned = |text: Option<&str>| text.map(str::to_owned);
        let fields = head.fields.iter().map(|&(name, value)| (name.to_owned(), value.to_owned()));
        Self {
            kind: head.kind,
            own_id: owned(head.own_id),
            title: owned(head.title),
            author: owned(head.author),
            date: head.date,
            text: String::new(),
            references: owned(head.parent).into_iter().collect(),
            thread: owned(head.thread),
            attachments: head.attachments.into_iter().map(str::to_owned).collect(),
            fields: fields.collect(),
        }
    }
}
