//! The topics within one cluster: the same method, in one attempt on a small sample.

use super::open;
use super::place::place;
use super::training::TrainingSample;
use super::tuning::{
    MAX_TOPICS, MAX_TOPICS_BUDGET, MIN_UNITS_PER_TOPIC, SHARPNESS, TOPIC_BUDGET, TOPIC_PASSES,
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
    let units = Units::new(input);
    if topic_count(units.all().len()) < 2 {
        return Ok(None);
    }
    let budget = TOPIC_BUDGET.min(MAX_TOPICS_BUDGET / siblings);
    let sample = TrainingSample::draw(&units, budget, seed, progress)?;
    let rows = sample.matrix.rows();
    let k = topic_count(rows);
    if k < 2 {
        return Ok(None);
    }
    let mut mixture = open(&sample, k, TOPIC_PASSES - 1, seed, progress)?;
    mixture.pass(rows, SHARPNESS, progress)?;
    let assignment = place(&units, &mixture, progress)?;
    Ok(Some(Partition::new(input, units.by_position(assignment))))
}

fn topic_count(units: usize) -> usize {
    (units / MIN_UNITS_PER_TOPIC).min(units.isqrt() / 2 + 1).min(MAX_TOPICS)
}
