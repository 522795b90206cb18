//! The topics within one cluster: the same method, in one attempt on a small sample.

use super::fit;
use super::place::place;
use super::training::TrainingSample;
use super::tuning::{
    Effort, MAX_TOPICS, MAX_TOPICS_BUDGET, MIN_DOCUMENTS_PER_TOPIC, MIN_UNITS_PER_TOPIC,
    TOPIC_BUDGET, TOPIC_THREAD_SAMPLE,
};
use super::units::Units;
use crate::cluster::{Input, Partition};
use crate::progress::{Cancelled, Progress};

/// Splits one of `siblings` clusters, unless it is too small to have topics.
pub fn topics(
    input: &Input,
    siblings: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Option<Partition>, Cancelled> {
    let mut units = Units::new(input);
    units.thread_sample = TOPIC_THREAD_SAMPLE;
    if topic_count(input.rows.len(), units.all().len()) < 2 {
        return Ok(None);
    }
    let budget = TOPIC_BUDGET.min(MAX_TOPICS_BUDGET / siblings);
    let sample = TrainingSample::draw(&units, budget, seed, progress)?;
    let k = topic_count(input.rows.len(), sample.matrix.rows());
    if k < 2 {
        return Ok(None);
    }
    let mixture = fit(&sample, k, Effort::FOR_TOPICS, seed, progress)?.mixture;
    let assignment = place(&units, &mixture, progress)?;
    Ok(Some(Partition::new(input, units.by_position(assignment))))
}

/// A few dozen documents have two or three subjects, and the number grows with their root.
fn topic_count(documents: usize, units: usize) -> usize {
    let affordable = (documents / MIN_DOCUMENTS_PER_TOPIC).min(units / MIN_UNITS_PER_TOPIC);
    affordable.min(documents.isqrt() / 2 + 1).min(MAX_TOPICS)
}
