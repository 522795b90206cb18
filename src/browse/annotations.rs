//! The user's tags, notes, read marks and pane names on one collection, and changes to them. How
//! they are kept is up to `library`.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::ensure;

use super::sketch::Sketch;
use crate::document::Row;
use crate::text::inert_line;

/// The tag of the documents in the basket.
pub const BASKET: &str = "basket";
/// The tag of the documents that are set aside.
pub const ASIDE: &str = "aside";
/// Read marks are kept as a tag, under a name that a user can't give.
pub const READ: &str = "is:read";

const RESERVED_PREFIX: &str = "is:";
/// A name must fit on a line beside a title.
const MAX_TAG_CHARACTERS: usize = 60;
/// A named pane may gain or lose a quarter of its documents and keep its name. With more, the name
/// may no longer be true of it.
const MIN_PANE_OVERLAP: f32 = 0.75;

/// The user's work on a collection at one moment. Clones are cheap.
#[derive(Clone, Debug, Default)]
pub struct Annotations {
    /// None is empty.
    tags: BTreeMap<String, Tag>,
    notes: Arc<BTreeMap<Row, String>>,
    /// Each name with the sketch of its pane's documents.
    pane_names: Arc<Vec<(Sketch, String)>>,
    /// Why the saved work could not be read.
    failure: Option<String>,
}

/// The documents that have a tag.
#[derive(Clone, Debug, Default)]
pub struct Tag {
    /// In rising order.
    pub rows: Arc<[Row]>,
    /// What the user wrote about the tag.
    pub note: Option<String>,
}

/// One change to the user's work.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are as the variants describe them")]
pub enum Edit {
    /// Gives documents a tag.
    Add { tag: String, rows: Vec<Row> },
    /// Takes a tag from documents.
    Remove { tag: String, rows: Vec<Row> },
    /// Gives a tag a name that no other has.
    Rename { tag: String, name: String },
    /// Sets or deletes the note of a tag that some document has.
    NoteTag { tag: String, note: Option<String> },
    /// Sets or deletes a document's note.
    NoteDocument { row: Row, note: Option<String> },
    /// Names the pane with these documents, or gives it its label back.
    NamePane { members: Sketch, name: Option<String> },
    /// Deletes a named trail, or brings it back.
    Trail { name: String, is_deleted: bool },
}

impl Annotations {
    /// None, because the saved work could not be read.
    pub(crate) fn unreadable(error: &anyhow::Error) -> Self {
        Self { failure: Some(format!("{error:#}")), ..Self::default() }
    }

    /// Why the saved work could not be read.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// The tags that some document has, in the order of their names.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &Tag)> {
        let all = self.tags.iter().map(|(name, tag)| (name.as_str(), tag));
        all.filter(|&(name, _)| name != READ)
    }

    /// The documents with a tag, in rising order.
    pub fn rows(&self, tag: &str) -> &[Row] {
        self.tags.get(tag).map_or(&[], |tag| &tag.rows)
    }

    /// Whether a document has a tag.
    pub fn has(&self, tag: &str, row: Row) -> bool {
        self.rows(tag).binary_search(&row).is_ok()
    }

    /// How many of some documents, which may be in any order, have a tag.
    pub fn count_among(&self, tag: &str, rows: &[Row]) -> usize {
        let Some(last) = self.rows(tag).last() else { return 0 };
        let mut is_tagged = vec![false; last.index() + 1];
        for row in self.rows(tag) {
            is_tagged[row.index()] = true;
        }
        rows.iter().filter(|row| is_tagged.get(row.index()) == Some(&true)).count()
    }

    /// The documents that are set aside, in rising order.
    pub(super) fn aside(&self) -> Arc<[Row]> {
        self.tags.get(ASIDE).map(|tag| tag.rows.clone()).unwrap_or_default()
    }

    /// The names of a document's tags.
    pub fn tags_of(&self, row: Row) -> impl Iterator<Item = &str> {
        self.tags().map(|(name, _)| name).filter(move |name| self.has(name, row))
    }

    /// What the user wrote about a tag.
    pub fn tag_note(&self, tag: &str) -> Option<&str> {
        self.tags.get(tag)?.note.as_deref()
    }

    /// What the user wrote about a document.
    pub fn note(&self, row: Row) -> Option<&str> {
        self.notes.get(&row).map(String::as_str)
    }

    pub(super) fn has_pane_names(&self) -> bool {
        !self.pane_names.is_empty()
    }

    /// The name of the pane with these documents, and the documents that it had when it was named.
    pub(super) fn pane_name(&self, members: &Sketch) -> Option<&(Sketch, String)> {
        let overlap = |(named, _): &(Sketch, String)| named.overlap(members).of_larger();
        let best = self.pane_names.iter().max_by(|a, b| overlap(a).total_cmp(&overlap(b)));
        best.filter(|named| overlap(named) >= MIN_PANE_OVERLAP)
    }

    /// The tag that a user means by a name. Letter case is that of a tag which exists already.
    pub fn tag_name(&self, typed: &str) -> anyhow::Result<String> {
        let name = checked_tag_name(typed)?;
        let lower_case = name.to_lowercase();
        let mut known = self.tags().map(|(name, _)| name).chain([BASKET, ASIDE]);
        if self.tags.contains_key(&name) {
            return Ok(name);
        }
        Ok(known.find(|own| own.to_lowercase() == lower_case).map_or(name, str::to_owned))
    }

    /// The edit that gives a tag a name which the user typed.
    pub fn renaming(&self, tag: &str, typed: &str) -> anyhow::Result<Edit> {
        ensure!(!self.rows(tag).is_empty(), "no document has the tag {tag}");
        let mut name = self.tag_name(typed)?;
        if name == tag {
            // Only the letter case is to change.
            name = checked_tag_name(typed)?;
        }
        ensure!(self.rows(&name).is_empty(), "there is a tag named {name} already");
        Ok(Edit::Rename { tag: tag.to_owned(), name })
    }

    /// Makes changes in order, and returns those that undo them. If nothing changed, there are none.
    pub fn apply(&mut self, edits: &[Edit]) -> Vec<Edit> {
        let undos: Vec<Vec<Edit>> = edits.iter().map(|edit| self.apply_one(edit)).collect();
        undos.into_iter().rev().flatten().collect()
    }

    fn apply_one(&mut self, edit: &Edit) -> Vec<Edit> {
        match edit {
            Edit::Add { tag, rows } => self.add(tag, rows),
            Edit::Remove { tag, rows } => self.remove(tag, rows),
            Edit::Rename { tag, name } => {
                let Some(renamed) = self.tags.remove(tag) else { return Vec::new() };
                self.tags.insert(name.clone(), renamed);
                vec![Edit::Rename { tag: name.clone(), name: tag.clone() }]
            }
            Edit::NoteTag { tag, note } => match self.tags.get_mut(tag) {
                Some(own) if own.note != *note => {
                    let old = std::mem::replace(&mut own.note, note.clone());
                    vec![Edit::NoteTag { tag: tag.clone(), note: old }]
                }
                _ => Vec::new(),
            },
            Edit::NoteDocument { row, note } => {
                let notes = Arc::make_mut(&mut self.notes);
                let old = match note {
                    Some(note) => notes.insert(*row, note.clone()),
                    None => notes.remove(row),
                };
                if old == *note {
                    return Vec::new();
                }
                vec![Edit::NoteDocument { row: *row, note: old }]
            }
            Edit::NamePane { members, name } => {
                let names = Arc::make_mut(&mut self.pane_names);
                let position = names.iter().position(|(named, _)| named == members);
                let old = position.map(|position| names.remove(position).1);
                names.extend(name.clone().map(|name| (members.clone(), name)));
                if old == *name {
                    return Vec::new();
                }
                vec![Edit::NamePane { members: members.clone(), name: old }]
            }
            // Trails are large, and are read from the store when they are wanted.
            Edit::Trail { name, is_deleted } => {
                vec![Edit::Trail { name: name.clone(), is_deleted: !is_deleted }]
            }
        }
    }

    fn add(&mut self, tag: &str, rows: &[Row]) -> Vec<Edit> {
        let added = difference(&sorted(rows), self.rows(tag));
        if added.is_empty() {
            return Vec::new();
        }
        let own = self.tags.entry(tag.to_owned()).or_default();
        own.rows = sorted(&[&own.rows[..], &added].concat()).into();
        vec![Edit::Remove { tag: tag.to_owned(), rows: added }]
    }

    fn remove(&mut self, tag: &str, rows: &[Row]) -> Vec<Edit> {
        let Some(own) = self.tags.get_mut(tag) else { return Vec::new() };
        let kept = difference(&own.rows, &sorted(rows));
        let removed = difference(&own.rows, &kept);
        if removed.is_empty() {
            return Vec::new();
        }
        own.rows = kept.into();
        let mut undo = vec![Edit::Add { tag: tag.to_owned(), rows: removed }];
        if own.rows.is_empty()
            && let Some(Tag { note: note @ Some(_), .. }) = self.tags.remove(tag)
        {
            undo.push(Edit::NoteTag { tag: tag.to_owned(), note });
        }
        undo
    }
}

/// A tag's name as it was typed, with single spaces between its words.
pub fn checked_tag_name(typed: &str) -> anyhow::Result<String> {
    let name = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    ensure!(!name.is_empty(), "a tag needs a name");
    ensure!(
        name.chars().count() <= MAX_TAG_CHARACTERS,
        "a tag's name has at most {MAX_TAG_CHARACTERS} characters; put the rest in its note"
    );
    ensure!(inert_line(&name) == name, "a tag's name can't hold control characters");
    ensure!(
        !name.to_lowercase().starts_with(RESERVED_PREFIX),
        "a tag's name can't start with `{RESERVED_PREFIX}`"
    );
    Ok(name)
}

/// A note as it was typed. One without text is none.
pub fn typed_note(typed: &str) -> Option<String> {
    let note = typed.trim();
    if note.is_empty() { None } else { Some(note.to_owned()) }
}

/// Some items in rising order, each once.
pub(crate) fn sorted<T: Copy + Ord>(items: &[T]) -> Vec<T> {
    let mut items = items.to_vec();
    // They are nearly always one or two sorted runs, which the stable sort merges in one pass.
    items.sort();
    items.dedup();
    items
}

/// The rows that are not among `others`. Both are in rising order.
pub(crate) fn difference(rows: &[Row], others: &[Row]) -> Vec<Row> {
    let mut rest = Vec::with_capacity(rows.len());
    let mut others = others.iter().peekable();
    for row in rows {
        while others.next_if(|&other| other < row).is_some() {}
        if others.peek() != Some(&row) {
            rest.push(*row);
        }
    }
    rest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(numbers: &[u32]) -> Vec<Row> {
        numbers.iter().copied().map(Row).collect()
    }

    #[test]
    fn every_edit_is_undone_exactly() {
        let tag = || "lead".to_owned();
        let members = Sketch::of(8, [1, 2, 3]);
        let edits = [
            Edit::Add { tag: tag(), rows: rows(&[5, 1]) },
            Edit::Add { tag: tag(), rows: rows(&[1, 3]) },
            Edit::NoteTag { tag: tag(), note: typed_note("check") },
            Edit::NoteDocument { row: Row(3), note: typed_note("odd") },
            Edit::NamePane { members, name: typed_note("pests") },
            Edit::Remove { tag: tag(), rows: rows(&[3, 4]) },
            Edit::Rename { tag: tag(), name: "story".into() },
            Edit::Remove { tag: "story".into(), rows: rows(&[1, 5]) },
        ];
        for done in 0..edits.len() {
            let mut annotations = Annotations::default();
            annotations.apply(&edits[..done]);
            let before = format!("{annotations:?}");
            let undo = annotations.apply(&edits[done..]);
            assert_ne!(format!("{annotations:?}"), before);
            annotations.apply(&undo);
            assert_eq!(format!("{annotations:?}"), before);
        }
    }

    #[test]
    fn a_typed_name_finds_the_tag_in_any_letter_case() {
        let mut annotations = Annotations::default();
        annotations.apply(&[Edit::Add { tag: "Big lead".into(), rows: rows(&[1]) }]);
        assert_eq!(annotations.tag_name(" big  LEAD ").unwrap(), "Big lead");
        assert_eq!(annotations.tag_name("Aside").unwrap(), ASIDE);
        for refused in ["", " ", READ, "a\x1b[2J", &"x".repeat(61)] {
            assert!(annotations.tag_name(refused).is_err());
        }
    }
}
