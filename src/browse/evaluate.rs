//! Measuring how a set is clustered, against known classes or by itself.

use std::time::{Duration, Instant};

use anyhow::ensure;
use foldhash::HashMap;
use rayon::prelude::*;

use super::step::{Settings, Step};
use super::view::{Set, View};
use crate::cluster::{Params, UNCLUSTERED};
use crate::digest;
use crate::document::Row;
use crate::eval::{Agreement, Internal};
use crate::progress::Progress;
use crate::search::{field_key, field_values};
use crate::text::grouped;

/// A field with more values than this names documents, not classes.
const MOST_CLASSES: usize = 10_000;

/// The known classes of a set's documents.
pub struct Classes {
    /// Their names, the largest class first.
    pub names: Vec<String>,
    /// How many documents have no class, and are left out.
    pub unlabelled: usize,
    /// How many have several, of which the first counts.
    pub ambiguous: usize,
    /// The documents that have one.
    pub view: View,
    /// By position in `view`: an index into `names`.
    labels: Vec<u32>,
}

/// How well one method clustered a set.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// The method.
    pub params: Params,
    /// How many clusters it made.
    pub clusters: usize,
    /// How many documents had nothing to be clustered by.
    pub unclustered: usize,
    /// The label of each pane; those documents, if there are any, are the last.
    pub panes: Vec<String>,
    /// How long the clustering took, without the labels and the measures.
    pub time: Duration,
    /// What to know about how it was made.
    pub note: Option<String>,
    /// How good it is.
    pub measures: Measures,
}

/// What can be measured depends on whether the classes are known.
#[derive(Clone, Debug)]
pub enum Measures {
    /// Against the classes. The table has a row for each pane.
    External(Agreement),
    /// From the similarities alone.
    Internal(Internal),
}

impl Classes {
    /// Clusters the labelled documents, and compares the clusters with the classes.
    pub fn evaluate(&self, params: Params, progress: &Progress) -> anyhow::Result<Evaluation> {
        self.view.measure(params, Some(&self.labels), progress)
    }
}

impl View {
    /// Clusters the set, and measures the clusters by themselves.
    pub(crate) fn evaluate(
        &self,
        params: Params,
        progress: &Progress,
    ) -> anyhow::Result<Evaluation> {
        self.measure(params, None, progress)
    }

    /// The classes that a field gives. `source` and `author` serve too, unless a field has the name.
    pub(crate) fn classes(&self, field: &str, progress: &Progress) -> anyhow::Result<Classes> {
        let index = self.index();
        let own = |&row: &Row| {
            progress.check()?;
            let head = index.store().head(index.copy(row))?;
            Ok(field_values(&head, field).map(str::trim).filter(|v| !v.is_empty()).collect())
        };
        let mut values: Vec<Vec<&str>> =
            self.rows().par_iter().map(own).collect::<anyhow::Result<_>>()?;
        if values.iter().all(Vec::is_empty) {
            let rows = self.rows().iter();
            match field_key(field).collect::<String>().as_str() {
                "source" => values = rows.map(|&row| index.sources(row).collect()).collect(),
                "author" => values = rows.map(|&row| Vec::from_iter(index.author(row))).collect(),
                _ => {}
            }
        }
        let labelled = self.rows().iter().zip(&values);
        let (rows, labels): (Vec<Row>, Vec<&str>) =
            labelled.filter_map(|(&row, values)| Some((row, *values.first()?))).unzip();
        let counts = digest::commonest(digest::tally(labels.iter().copied()), usize::MAX);
        ensure!(
            !counts.is_empty(),
            "no document here has a value for `{field}`; --label takes: {}",
            [vec!["source".to_owned()], self.field_names()].concat().join(", ")
        );
        ensure!(
            counts.len() <= MOST_CLASSES,
            "`{field}` has {} different values; a label may have {} at most",
            grouped(counts.len()),
            grouped(MOST_CLASSES)
        );
        let numbers: HashMap<&str, u32> = counts.iter().map(|c| c.0.as_str()).zip(0..).collect();
        Ok(Classes {
            labels: labels.iter().map(|label| numbers[label]).collect(),
            names: counts.iter().map(|(name, _)| name.clone()).collect(),
            unlabelled: self.len() - rows.len(),
            ambiguous: values.iter().filter(|all| all.iter().any(|value| *value != all[0])).count(),
            view: self.adjusted(self.settings().params, Set::of(rows)),
        })
    }

    fn adjusted(&self, params: Params, set: Set) -> Self {
        let settings = Settings { params, ..self.settings().clone() };
        self.then(Step::Adjust { settings }, String::new(), set)
    }

    fn measure(
        &self,
        params: Params,
        classes: Option<&[u32]>,
        progress: &Progress,
    ) -> anyhow::Result<Evaluation> {
        progress.begin("evaluating", 0);
        let (view, start) = (self.adjusted(params, self.0.set.clone()), Instant::now());
        let partition = view.partition(progress)?;
        let time = start.elapsed();
        let measures = match classes {
            Some(classes) => Measures::External(Agreement::new(&partition.assignment, classes)),
            None => Measures::Internal(
                view.with_input(|input| Internal::new(input, &partition, progress))??,
            ),
        };
        let (clusters, assignment) = (partition.clusters, &partition.assignment);
        let unclustered = assignment.iter().filter(|&&cluster| cluster == UNCLUSTERED).count();
        let scatter = view.remember(partition, None);
        let panes = scatter.panes.iter().map(|pane| pane.label.clone()).collect();
        Ok(Evaluation {
            params,
            clusters,
            unclustered,
            panes,
            time,
            note: scatter.note.clone(),
            measures,
        })
    }
}
