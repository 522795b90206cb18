//! Subjects as a list shows them: without what all messages have, and with what tells them apart.

use foldhash::{HashMap, HashSet};

use super::collection::Collection;
use crate::analysis::Subject;
use crate::digest;
use crate::document::{Kind, Row};
use crate::index::{Damaged, Index};

/// Tags are learned from about this many messages, which takes a millisecond or so.
const SAMPLE: usize = 2000;
/// A tag of fewer threads may be a topic, such as a ticket's number.
const MIN_THREADS_WITH_TAG: usize = 3;

/// Words the subjects of a collection's documents.
#[derive(Clone)]
pub struct Subjects {
    collection: Collection,
    /// The tags that most threads of some source have, such as `[club]`.
    list_tags: HashSet<String>,
}

impl Subjects {
    /// Learns which tags are those of mailing lists.
    pub fn of(collection: &Collection) -> anyhow::Result<Self> {
        let index = collection.index();
        let mut seen_threads = HashSet::default();
        let mut threads_by_source = HashMap::<&str, usize>::default();
        let mut threads_by_tag = HashMap::<(&str, &str), usize>::default();
        for &row in index.live().iter().step_by(collection.len() / SAMPLE + 1) {
            if !seen_threads.insert(index.thread(row)) {
                continue;
            }
            let source = index.locations().sources(row)?.next().unwrap_or_default();
            *threads_by_source.entry(source).or_default() += 1;
            for tag in tags(subject_of(index, row)?.prefix) {
                *threads_by_tag.entry((source, tag)).or_default() += 1;
            }
        }
        let mut list_tags = HashSet::default();
        for ((source, tag), threads) in threads_by_tag {
            if threads >= MIN_THREADS_WITH_TAG && 2 * threads > threads_by_source[source] {
                list_tags.insert(tag.to_owned());
            }
        }
        Ok(Self { collection: collection.clone(), list_tags })
    }

    /// A document's subject without list tags, and with one mark if it is a reply or a forward. Damage
    /// is shown in its place.
    pub fn marked(&self, row: Row) -> String {
        match self.mark(row) {
            Ok(mark) => format!("{mark}{}", self.unmarked(row)),
            Err(error) => error.to_string(),
        }
    }

    /// The same without the mark, which a reply has in common with its original.
    pub fn unmarked(&self, row: Row) -> String {
        self.try_unmarked(row).unwrap_or_else(|error| error.to_string())
    }

    fn try_unmarked(&self, row: Row) -> Result<String, Damaged> {
        let index = self.collection.index();
        let bare = digest::bare_title(index, row)?;
        let mut parts = tags(subject_of(index, row)?.prefix);
        parts.retain(|&tag| !self.list_tags.contains(tag));
        // Mail programs fold long subjects at different places.
        parts.extend(bare.split_whitespace());
        Ok(parts.join(" "))
    }

    fn mark(&self, row: Row) -> Result<&'static str, Damaged> {
        let index = self.collection.index();
        let subject = subject_of(index, row)?;
        let mut marks = subject.prefix.to_owned();
        for tag in tags(subject.prefix) {
            marks = marks.replace(tag, "");
        }
        let has_mark = marks.contains([':', '：']);
        if subject.is_reply || (!has_mark && self.is_unmarked_reply(row, subject)?) {
            Ok("Re: ")
        } else if has_mark {
            Ok("Fwd: ")
        } else {
            Ok("")
        }
    }

    /// Some archives take the marks off their subjects. The parts of a series answer its first
    /// message too, but each has a tag of its own.
    fn is_unmarked_reply(&self, row: Row, subject: Subject) -> Result<bool, Damaged> {
        let documents = self.collection.index().documents();
        let root = documents.thread_root(row);
        if root == row || documents.title(row)?.0 != Kind::Message {
            return Ok(false);
        }
        let has_own_tag = tags(subject.prefix).into_iter().any(|tag| !self.list_tags.contains(tag));
        Ok(!has_own_tag || self.try_unmarked(row)? == self.try_unmarked(root)?)
    }
}

fn subject_of(index: &Index, row: Row) -> Result<Subject<'_>, Damaged> {
    let (kind, title) = index.documents().title(row)?;
    Ok(Subject::new(title.unwrap_or_default(), kind))
}

/// The distinct tags in front of a subject, with their brackets. The count in `Re[2]:` is none.
fn tags(prefix: &str) -> Vec<&str> {
    let mut tags = Vec::new();
    let mut rest = prefix;
    while let Some(start) = rest.find('[')
        && let Some(length) = rest[start..].find(']')
    {
        let tag = &rest[start..=start + length];
        rest = &rest[start + length + 1..];
        if !rest.starts_with(':') && !tags.contains(&tag) {
            tags.push(tag);
        }
    }
    tags
}
