//! The user's names for panes, and the tags in each.

use std::cmp::Reverse;

use super::annotations::{Annotations, Edit};
use super::collection::Collection;
use super::parts::PanePart;
use super::scatter::Scatter;
use super::sketch::Sketch;
use super::topics::TopicSplitter;
use super::view::View;
use super::wording::either_of;
use crate::digest::{self, Digest};
use crate::document::Row;
use crate::progress::Progress;

/// The error of an overlap that is estimated from this many documents is about a twentieth.
const MEMBERS_SKETCHED: usize = 128;

/// The user's work on one pane.
#[derive(Clone, Debug, Default)]
pub struct PaneWork {
    /// What the user has named it.
    pub name: Option<String>,
    /// The tags of its documents, each with how many have it, the commonest first.
    pub tags: Vec<(String, usize)>,
}

impl Collection {
    /// A sketch of some documents' ids. Many tables number their records alike, so the lower half of
    /// each hash comes from what the document says.
    fn sketch(&self, rows: &[Row]) -> Sketch {
        const LOWER_HALF: u64 = u32::MAX as u64;
        let documents = self.index().documents();
        let keys = documents.keys();
        // One more than is kept, so that the sketch can tell whether it is complete.
        let lowest = Sketch::of(MEMBERS_SKETCHED + 1, rows.iter().map(|row| keys[row.index()]));
        let limit = lowest.hashes().last().copied().unwrap_or(0);
        let mut hashes = Vec::new();
        for &row in rows.iter().filter(|row| keys[row.index()] <= limit) {
            // Damage is reported by whatever reads the document.
            let identity = documents.facts(row).map_or(0, |facts| facts.identity);
            hashes.push(keys[row.index()] ^ (identity & LOWER_HALF));
        }
        Sketch::of(MEMBERS_SKETCHED, hashes)
    }

    /// The name that the user has given to a pane with much the same documents.
    pub fn pane_name(&self, rows: &[Row]) -> Option<String> {
        self.pane_name_in(&self.annotations(), rows)
    }

    fn pane_name_in(&self, annotations: &Annotations, rows: &[Row]) -> Option<String> {
        if !annotations.has_pane_names() {
            return None;
        }
        annotations.pane_name(&self.sketch(rows)).map(|(_, name)| name.clone())
    }

    /// The edits that name the pane with these documents, or give it its label back.
    pub fn naming_pane(&self, rows: &[Row], name: Option<String>) -> Vec<Edit> {
        let members = self.sketch(rows);
        let mut edits = Vec::new();
        if let Some((named, _)) = self.annotations().pane_name(&members) {
            edits.push(Edit::NamePane { members: named.clone(), name: None });
        }
        if name.is_some() {
            edits.push(Edit::NamePane { members, name });
        }
        edits
    }
}

impl View {
    /// What some panes and topics of its scatter are called: by the user, or else by their labels.
    pub(super) fn names_of_parts(
        &self,
        scatter: &Scatter,
        parts: &[PanePart],
    ) -> anyhow::Result<Vec<String>> {
        let mut names = scatter.labels_of_parts(parts)?;
        for (part, name) in parts.iter().zip(&mut names) {
            if part.topic.is_none()
                && let Some(own) = self.collection().pane_name(scatter.rows(part.pane)?)
            {
                *name = own;
            }
        }
        Ok(names)
    }

    /// The same in a few words.
    pub fn name_of_parts(&self, scatter: &Scatter, parts: &[PanePart]) -> anyhow::Result<String> {
        Ok(either_of(&self.names_of_parts(scatter, parts)?))
    }

    /// What each pane of its scatter is called.
    pub fn pane_names(&self, scatter: &Scatter) -> Vec<String> {
        let all: Vec<PanePart> = (1..=scatter.panes.len()).map(PanePart::whole).collect();
        // Only a pane that does not exist can fail.
        self.names_of_parts(scatter, &all).unwrap_or_default()
    }

    /// Describes some of its documents, which are in rising order, as if they were a pane.
    pub fn digest_of(&self, rows: Vec<Row>, progress: &Progress) -> anyhow::Result<Digest> {
        let period = digest::period(self.index(), &rows);
        let members = [TopicSplitter::new(self, 1).members(rows, progress)?];
        let mut described = self.with_wording(|wording| {
            digest::describe(self.index(), &members, false, wording, period)
        })?;
        Ok(described.pop().unwrap_or_default().0)
    }

    /// For each pane of the view's scatter, the user's work on it.
    pub fn pane_work(&self, scatter: &Scatter, annotations: &Annotations) -> Vec<PaneWork> {
        let mut panes = Vec::new();
        for number in 1..=scatter.panes.len() {
            let rows = scatter.rows(number).unwrap_or_default();
            let name = self.collection().pane_name_in(annotations, rows);
            panes.push(PaneWork { name, tags: Vec::new() });
        }
        for (name, tag) in annotations.tags() {
            let mut counts = vec![0; panes.len()];
            for position in tag.rows.iter().filter_map(|&row| self.position(row)) {
                counts[scatter.pane_index_at(position)] += 1;
            }
            for (pane, count) in panes.iter_mut().zip(counts).filter(|&(_, count)| count > 0) {
                pane.tags.push((name.to_owned(), count));
            }
        }
        for pane in &mut panes {
            pane.tags.sort_by_key(|&(_, count)| Reverse(count));
        }
        panes
    }
}
