//! The topics within one cluster: the same method, in one attempt on a small sample.

use super::fit;
use super::place::place;
use super::training::TrainingSample;
use super::tuning::{
    Effort, MAX_TOPICS, MAX_TOPICS_BUDGET, MIN_DOCUMENTS_PER_TOPIC, MIN_UNITS_PER_TOPIC,
    TOPIC_BUDGET, TOPIC_THREAD_SAMPLE,
};
use super::units::Units;
use crate::cluster::Input;
use crate::document::Row;
use crate::progress::{Cancelled, Progress};

/// Splits one of `siblings` clusters into the parts that its `fitted` rows show, some of which may
/// be empty. A cluster that is too small to have topics has no parts.
pub fn topics(
    input: &Input,
    fitted: &[Row],
    siblings: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Vec<Row>>, Cancelled> {
    let fitted = Input { rows: fitted, ..*input };
    let mut units = Units::new(&fitted);
    units.thread_sample = TOPIC_THREAD_SAMPLE;
    if topic_count(fitted.rows.len(), units.all().len()) < 2 {
        return Ok(Vec::new());
    }
    let budget = TOPIC_BUDGET.min(MAX_TOPICS_BUDGET / siblings);
    let sample = TrainingSample::draw(&units, budget, seed, progress)?;
    let k = topic_count(fitted.rows.len(), sample.matrix.rows());
    if k < 2 {
        return Ok(Vec::new());
    }
    let mixture = fit(&sample, k, Effort::FOR_TOPICS, seed, progress)?.mixture;

    let units = Units::new(input);
    let labels = units.by_position(place(&units, &mixture, progress)?.labels);
    let mut parts = vec![Vec::new(); k];
    for (&row, &label) in input.rows.iter().zip(&labels) {
        if let Some(part) = parts.get_mut(label as usize) {
            part.push(row);
        }
    }
    Ok(parts)
}

/// A few dozen documents have two or three subjects, and the number grows with their root.
fn topic_count(documents: usize, units: usize) -> usize {
    let affordable = (documents / MIN_DOCUMENTS_PER_TOPIC).min(units / MIN_UNITS_PER_TOPIC);
    affordable.min(documents.isqrt() / 2 + 1).min(MAX_TOPICS)
}
