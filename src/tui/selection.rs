//! The documents that a key acts on.

use std::sync::Arc;

use anyhow::Result;

use crate::browse::{Collection, Row, Step, View, sorted};
use crate::progress::Progress;
use crate::text::counted;

const BASKET_NAME: &str = "the basket";

/// Part of a view. It is cheap to make, and a task can resolve it into a view of its own.
#[derive(Clone)]
pub struct Selection {
    view: View,
    /// The complete index, if it is ready. The view may still be on its preview.
    complete: Option<Collection>,
    part: SelectedPart,
    count: usize,
    /// Such as "the marked panes".
    name: &'static str,
    is_basket: bool,
}

#[derive(Clone)]
pub enum SelectedPart {
    All,
    /// What a step leaves.
    Step(Step),
    Rows(Arc<[Row]>),
}

impl Selection {
    pub fn whole(view: &View, complete: Option<&Collection>) -> Self {
        Self {
            view: view.clone(),
            complete: complete.cloned(),
            part: SelectedPart::All,
            count: view.len(),
            name: "this set",
            is_basket: false,
        }
    }

    /// A part of the same view, which holds `count` documents.
    pub fn part(self, part: SelectedPart, count: usize) -> Self {
        Self { part, count, ..self }
    }

    /// Some documents of the same view.
    pub fn rows(self, rows: Vec<Row>) -> Self {
        let count = rows.len();
        self.part(SelectedPart::Rows(rows.into()), count)
    }

    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Records that the documents are those of the basket.
    pub fn named_basket(self) -> Self {
        Self { name: BASKET_NAME, is_basket: true, ..self }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn is_basket(&self) -> bool {
        self.is_basket
    }

    /// Such as "1,204 documents (the marked panes)".
    pub fn describe(&self) -> String {
        format!("{} ({})", counted(self.count, "document"), self.name)
    }

    /// Whether it stands for more documents than the preview holds.
    pub fn is_sample(&self) -> bool {
        match self.part {
            SelectedPart::All | SelectedPart::Step(_) => self.view.collection().is_preview(),
            SelectedPart::Rows(_) => false,
        }
    }

    /// The selection as a view, on the complete index if there is one.
    pub fn resolve(&self, progress: &Progress) -> Result<View> {
        let step = match &self.part {
            SelectedPart::All => return self.on_complete_index(&self.view, progress),
            SelectedPart::Step(step) => step.clone(),
            SelectedPart::Rows(rows) if !self.view.collection().is_preview() => {
                return self.view.keep(rows);
            }
            SelectedPart::Rows(rows) => {
                Step::Ids { ids: ids_of(self.view.collection(), rows.iter())? }
            }
        };
        self.apply_to_whole(step, progress)
    }

    /// What a step leaves of the selection, on the complete index if there is one.
    pub fn apply(&self, step: Step, progress: &Progress) -> Result<View> {
        if let SelectedPart::All = self.part {
            return self.apply_to_whole(step, progress);
        }
        self.resolve(progress)?.apply(step, progress)
    }

    fn apply_to_whole(&self, step: Step, progress: &Progress) -> Result<View> {
        // The complete index has other clusters than its preview.
        if step.names_clusters() {
            return self.on_complete_index(&self.view.apply(step, progress)?, progress);
        }
        self.on_complete_index(&self.view, progress)?.apply(step, progress)
    }

    fn on_complete_index(&self, view: &View, progress: &Progress) -> Result<View> {
        match &self.complete {
            Some(complete) if view.collection().is_preview() => view.carry_over(complete, progress),
            _ => Ok(view.clone()),
        }
    }

    /// Its documents in rising order, and the collection whose rows they are.
    pub fn documents(&self, progress: &Progress) -> Result<(Collection, Vec<Row>)> {
        if let SelectedPart::Rows(rows) = &self.part {
            return Ok((self.view.collection().clone(), sorted(rows)));
        }
        let view = self.resolve(progress)?;
        Ok((view.collection().clone(), view.rows().to_vec()))
    }
}

pub fn ids_of<'a>(
    collection: &Collection,
    rows: impl IntoIterator<Item = &'a Row>,
) -> Result<Vec<String>> {
    let mut ids = Vec::new();
    for &row in rows {
        ids.push(collection.try_id(row)?.to_owned());
    }
    Ok(ids)
}
