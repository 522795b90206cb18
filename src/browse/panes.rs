//! Scattering a view, and asking where and why a document landed.

use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use rayon::prelude::*;

use super::view::View;
use crate::analysis::{Language, terms_of};
use crate::cluster::{self, Algorithm, Input, Partition, UNCLUSTERED};
use crate::digest::{self, Digest, Members, Wording};
use crate::document::Row;
use crate::progress::Progress;
use crate::search::field_values;
use crate::vector::{TermId, Vectors};

/// A set as panes.
#[derive(Debug)]
pub struct Scatter {
    /// How many documents the panes have together.
    pub documents: usize,
    /// The largest first. Documents without usable words, if there are any, are the last.
    pub panes: Vec<Digest>,
    /// What to know about how it was made.
    pub note: Option<String>,
    /// The dates that the histograms span.
    pub period: Option<(i64, i64)>,
    pub(super) partition: Partition,
    pub(super) members: Vec<Members>,
    /// It was grown from a preview's panes, so no steps alone give it again.
    pub(super) is_carried: bool,
}

impl Scatter {
    /// A pane's documents. Panes are numbered from 1.
    pub fn rows(&self, pane: usize) -> anyhow::Result<&[Row]> {
        let members = self.members.get(pane.wrapping_sub(1));
        Ok(&members
            .with_context(|| format!("there is no pane {pane}; this set has {}", self.panes.len()))?
            .rows)
    }

    pub(super) fn labels(&self, panes: &[usize]) -> anyhow::Result<String> {
        let labels =
            panes.iter().map(|&pane| self.rows(pane).map(|_| self.panes[pane - 1].label.as_str()));
        Ok(labels.collect::<anyhow::Result<Vec<_>>>()?.join(" + "))
    }
}

/// Where a document landed.
#[derive(Clone, Debug)]
pub struct Membership {
    /// Its pane.
    pub pane: usize,
    /// With a mixture model, its probability for each pane.
    pub probabilities: Option<Vec<f32>>,
    /// With a mixture model, the natural logarithm of its odds against the runner-up.
    pub log_odds: Option<f32>,
}

/// Why a document is in its pane.
#[derive(Clone, Debug)]
pub struct Why {
    /// Its pane.
    pub pane: usize,
    /// The terms that most tie it to the pane.
    pub terms: Vec<String>,
    /// Its cosine with the pane's centroid.
    pub similarity: f32,
    /// The pane that came second, and its cosine with that one's.
    pub runner_up: Option<(usize, f32)>,
    /// As in [`Membership`].
    pub probabilities: Option<Vec<f32>>,
    /// As in [`Membership`].
    pub log_odds: Option<f32>,
}

impl View {
    /// The set as panes. They are worked out once.
    pub fn scatter(&self, progress: &Progress) -> anyhow::Result<Arc<Scatter>> {
        if let Some(scatter) = self.0.scatter.get() {
            return Ok(scatter.clone());
        }
        let partition = self.partition(progress)?;
        progress.check()?;
        Ok(self.remember(partition, None))
    }

    pub(super) fn partition(&self, progress: &Progress) -> anyhow::Result<Partition> {
        let params = &self.settings().params;
        params.validate()?;
        Ok(self.with_input(|input| cluster::scatter(input, params, progress))??)
    }

    /// Makes a partition the view's scatter. One that was grown from the panes `shown` keeps their labels.
    pub(super) fn remember(&self, partition: Partition, shown: Option<&Scatter>) -> Arc<Scatter> {
        let (index, rows) = (self.index(), self.rows());
        let mut members = Members::of(rows, &partition);
        let wordless = members.pop_if(|last| last.rows.is_empty()).is_none();

        let period = digest::period(index, rows);
        let mut panes = self
            .with_wording(|wording| digest::digests(index, &members, wordless, wording, period));
        self.name_by_features(&mut panes, &members);
        for (pane, shown) in panes
            .iter_mut()
            .zip(shown.iter().flat_map(|shown| &shown.panes))
            .filter(|(pane, shown)| !pane.wordless && !shown.wordless)
        {
            (pane.label, pane.terms) = (shown.label.clone(), shown.terms.clone());
        }
        let (note, is_carried) = (partition.note.clone(), shown.is_some());
        let scatter =
            Scatter { documents: rows.len(), panes, note, period, partition, members, is_carried };
        self.0.scatter.get_or_init(|| Arc::new(scatter)).clone()
    }

    pub(super) fn with_wording<T>(&self, work: impl FnOnce(Wording) -> T) -> T {
        let unwanted = [self.words(), self.settings().banned.clone()].concat();
        work(Wording { weighting: self.settings().weighting, unwanted: &unwanted })
    }

    /// Runs something on the set as the algorithms see it.
    pub(super) fn with_input<T>(&self, work: impl FnOnce(&Input) -> T) -> anyhow::Result<T> {
        let index = self.index();
        let features = self
            .feature_names()?
            .iter()
            .map(|name| self.numbers(name, self.rows()))
            .collect::<anyhow::Result<Vec<_>>>()?;
        let no_terms = if self.settings().features_only && !features.is_empty() {
            vec![0; index.rows() + 1]
        } else {
            Vec::new()
        };
        Ok(work(&Input {
            vectors: if no_terms.is_empty() {
                index.vectors()
            } else {
                Vectors { starts: &no_terms, ..index.vectors() }
            },
            rows: self.rows(),
            keys: &index.columns.keys,
            threads: index.about().has_threads.then_some(&index.columns.threads),
            banned: &self.banned_terms(),
            features: &features,
        }))
    }

    pub(super) fn banned_terms(&self) -> Vec<TermId> {
        let index = self.index();
        let languages =
            || Language::all().filter(|language| index.about().languages[language.index()] > 0);
        let banned = self.settings().banned.iter();
        let keys =
            banned.flat_map(|word| languages().flat_map(move |language| terms_of(word, language)));
        let mut terms: Vec<TermId> = keys.filter_map(|(key, _)| index.term(key)).collect();
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    fn feature_names(&self) -> anyhow::Result<&[String]> {
        let settings = self.settings();
        let is_gaussian = settings.params.algorithm == Algorithm::Gaussian;
        ensure!(
            !is_gaussian || !settings.features.is_empty(),
            "`gaussian` needs numeric fields: name them with --features"
        );
        Ok(if is_gaussian { &settings.features } else { &[] })
    }

    /// A field's values as numbers; NaN where there is none.
    fn numbers(&self, name: &str, rows: &[Row]) -> anyhow::Result<Vec<f64>> {
        let index = self.index();
        let texts = rows
            .par_iter()
            .map(|&row| Ok(field_values(&index.store().head(index.copy(row))?, name).next()));
        let texts = texts.collect::<anyhow::Result<Vec<Option<&str>>>>()?;
        if !rows.is_empty() && texts.iter().all(Option::is_none) {
            bail!(
                "no document here has a field `{name}`; the fields are: {}",
                self.field_names().join(", ")
            );
        }
        super::numbers::parse(&texts).map_err(|(at, reason)| {
            anyhow::anyhow!("`{name}` of document {}: {reason}", index.id(rows[at]))
        })
    }

    /// Names panes by their mean values, where numbers alone made them.
    fn name_by_features(&self, panes: &mut [Digest], members: &[Members]) {
        let names = self.feature_names().unwrap_or_default();
        for (pane, members) in
            panes.iter_mut().zip(members).filter(|(pane, _)| !pane.wordless && !names.is_empty())
        {
            let mean = |name: &String| {
                let values: Vec<f64> = self
                    .numbers(name, &members.rows)
                    .ok()?
                    .into_iter()
                    .filter(|value| !value.is_nan())
                    .collect();
                let mean = values.iter().sum::<f64>() / values.len() as f64;
                let decimals = (2.0 - mean.abs().log10().floor()).clamp(0.0, 6.0) as usize;
                (!values.is_empty()).then(|| format!("{name} {mean:.decimals$}"))
            };
            let means: Vec<String> = names.iter().filter_map(mean).collect();
            if self.settings().features_only || pane.terms.is_empty() {
                pane.label = means.join(", ");
            } else {
                let weight = pane.terms[0].weight;
                pane.terms.splice(..0, means.into_iter().map(|text| digest::Term { text, weight }));
            }
        }
    }

    /// The documents of some panes.
    pub fn pane_rows(&self, panes: &[usize], progress: &Progress) -> anyhow::Result<Vec<Row>> {
        let scatter = self.scatter(progress)?;
        let mut rows = panes
            .iter()
            .map(|&pane| scatter.rows(pane))
            .collect::<anyhow::Result<Vec<_>>>()?
            .concat();
        rows.sort();
        rows.dedup();
        Ok(rows)
    }

    /// Where a document landed, if the view has been scattered.
    pub fn membership(&self, row: Row) -> Option<Membership> {
        let (partition, position) = (&self.0.scatter.get()?.partition, self.position(row)?);
        let cluster = partition.assignment[position];
        let logs = partition.log_probabilities.as_ref().filter(|_| cluster != UNCLUSTERED);
        let logs = logs.map(|all| &all[position * partition.clusters..][..partition.clusters]);
        let against_runner_up = |logs: &[f32]| {
            let others = logs.iter().enumerate().filter(|&(other, _)| other != cluster as usize);
            Some(logs[cluster as usize] - others.map(|(_, &log)| log).reduce(f32::max)?)
        };
        Some(Membership {
            pane: (cluster as usize).min(partition.clusters) + 1,
            probabilities: logs.map(|logs| logs.iter().map(|log| log.exp()).collect()),
            log_odds: logs.and_then(against_runner_up),
        })
    }

    /// Why a document is in its pane, unless it is outside the set or has no usable words.
    pub fn explain(&self, row: Row, progress: &Progress) -> anyhow::Result<Option<Why>> {
        let scatter = self.scatter(progress)?;
        let Some((position, membership)) = self.position(row).zip(self.membership(row)) else {
            return Ok(None);
        };
        let Membership { pane, probabilities, log_odds } = membership;
        Ok(self.with_input(|input| cluster::explain(input, &scatter.partition, position))?.map(
            |why| Why {
                pane,
                terms: why
                    .terms
                    .iter()
                    .map(|&(term, _)| self.index().spelling(term).to_owned())
                    .collect(),
                similarity: why.similarity,
                runner_up: why
                    .runner_up
                    .map(|(cluster, similarity)| (cluster as usize + 1, similarity)),
                probabilities,
                log_odds,
            },
        ))
    }
}
