//! The numeric fields that the `gaussian` algorithm clusters by.

use anyhow::{anyhow, bail, ensure};
use rayon::prelude::*;

use super::numbers;
use super::view::View;
use crate::cluster::Algorithm;
use crate::digest::{Digest, Term};
use crate::document::Row;
use crate::search::field_values;

fn uses_features(view: &View) -> bool {
    view.settings().params.algorithm == Algorithm::Gaussian
}

/// For each feature, its value in each document of the view. Other algorithms have none.
pub fn columns(view: &View) -> anyhow::Result<Vec<Vec<f64>>> {
    if !uses_features(view) {
        return Ok(Vec::new());
    }
    let names = &view.settings().features;
    ensure!(!names.is_empty(), "`gaussian` needs numeric fields: name them with --features");
    names.iter().map(|name| column(view, name, view.rows())).collect()
}

/// A field's values as numbers, with NaN where a document has none.
fn column(view: &View, name: &str, rows: &[Row]) -> anyhow::Result<Vec<f64>> {
    let collection = view.collection();
    let texts: Vec<Option<&str>> = rows
        .par_iter()
        .map(|&row| Ok(field_values(&collection.head(row)?, name).next()))
        .collect::<anyhow::Result<_>>()?;
    if !rows.is_empty() && texts.iter().all(Option::is_none) {
        let known = view.field_names().join(", ");
        bail!("no document here has a field `{name}`; the fields are: {known}");
    }
    numbers::parse_column(&texts).map_err(|error| {
        anyhow!("`{name}` of document {}: {}", collection.id(rows[error.position]), error.reason)
    })
}

/// Shows a pane's mean values: as its label if numbers alone made it, and else as its first terms.
pub fn add_means(view: &View, pane: &mut Digest, rows: &[Row]) {
    let settings = view.settings();
    if !uses_features(view) || settings.features.is_empty() || pane.wordless {
        return;
    }
    let means = settings.features.iter().filter_map(|name| describe_mean(view, name, rows));
    if settings.features_only || pane.terms.is_empty() {
        pane.label = means.collect::<Vec<_>>().join(", ");
    } else {
        let weight = pane.terms[0].weight;
        pane.terms.splice(..0, means.map(|text| Term { text, weight }));
    }
}

/// Such as "height 1.82", to three significant digits. `None` if the rows have no such number.
fn describe_mean(view: &View, name: &str, rows: &[Row]) -> Option<String> {
    let mut values = column(view, name, rows).ok()?;
    values.retain(|value| !value.is_nan());
    if values.is_empty() {
        return None;
    }
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let decimals = (2.0 - mean.abs().log10().floor()).clamp(0.0, 6.0) as usize;
    Some(format!("{name} {mean:.decimals$}"))
}
