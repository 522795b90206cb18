//! What the user's work does to a collection, its queries and its sets.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::annotations::{ASIDE, Annotations, Edit, READ, difference, sorted};
use super::collection::Collection;
use super::step::Step;
use super::view::View;
use crate::document::Row;
use crate::search::{Condition, Query, State};

impl Collection {
    /// The user's work on it, for a caller that would give a wrong answer without that.
    pub fn readable_annotations(&self) -> Result<Arc<Annotations>> {
        let annotations = self.annotations();
        if let Some(failure) = annotations.failure() {
            bail!("{failure}");
        }
        Ok(annotations)
    }

    /// Changes the work that it shows, without saving it. Returns the edits that undo these.
    pub fn edit(&self, edits: &[Edit]) -> Vec<Edit> {
        let mut annotations = Annotations::clone(&self.annotations());
        let undo = annotations.apply(edits);
        self.set_annotations(Arc::new(annotations));
        undo
    }

    /// Edits of a preview as edits of this collection.
    pub(crate) fn edits_from(
        &self,
        preview: &Collection,
        mut edits: Vec<Edit>,
    ) -> Result<Vec<Edit>> {
        for edit in &mut edits {
            let rows = match edit {
                Edit::Add { rows, .. } | Edit::Remove { rows, .. } => rows.as_mut_slice(),
                Edit::NoteDocument { row, .. } => std::slice::from_mut(row),
                Edit::Rename { .. }
                | Edit::NoteTag { .. }
                | Edit::NamePane { .. }
                | Edit::Trail { .. } => continue,
            };
            for row in rows {
                *row = self.find(preview.try_id(*row)?)?;
            }
        }
        Ok(edits)
    }

    /// Parses a query, and puts in the documents that its tags and read marks stand for.
    pub(super) fn parse_query(&self, text: &str) -> Result<Query> {
        let mut query = Query::parse(text)?;
        for condition in query.conditions_mut() {
            if let Condition::Tag(wanted) = condition {
                let mut rows = Vec::new();
                for (name, tag) in self.readable_annotations()?.tags() {
                    if wanted.names(name) {
                        rows.extend_from_slice(&tag.rows);
                    }
                }
                wanted.tagged = sorted(&rows);
            } else if let Condition::Is(state @ (State::Read | State::Unread)) = condition {
                let annotations = self.readable_annotations()?;
                let read = annotations.rows(READ);
                let is_read = *state == State::Read;
                let rows =
                    if is_read { read.to_vec() } else { difference(self.index().live(), read) };
                *condition = Condition::Among(rows);
            }
        }
        Ok(query)
    }
}

impl Step {
    /// Whether it is a query that names the tag `aside`, and so may find what is set aside.
    pub(super) fn names_aside(&self) -> bool {
        let Self::Query { query, .. } = self else { return false };
        let Ok(mut query) = Query::parse(query) else { return false };
        query.conditions_mut().into_iter().any(|condition| {
            matches!(condition, Condition::Tag(tag) if tag.name.eq_ignore_ascii_case(ASIDE))
        })
    }
}

impl View {
    /// The whole collection, without what was set aside when the trail began.
    pub fn rows_in_play(&self) -> &[Row] {
        self.path()[0].rows()
    }

    /// The documents that a search looks at.
    pub(super) fn rows_to_search(&self, step: &Step, anywhere: bool) -> Cow<'_, [Row]> {
        let rows = if anywhere { self.rows_in_play() } else { self.rows() };
        let has_everything = anywhere || self.crumbs().len() == 1;
        if has_everything && step.names_aside() {
            return self.index().live().into();
        }
        rows.into()
    }
}
