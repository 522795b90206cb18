//! Keeps robots' mail to one cluster. Notices made from a template are so alike, and so unlike each
//! other's, that they would otherwise take most of the clusters from people's talk.

use foldhash::HashMap;

use super::{ClusterCount, Input, Params, Partition, scatter};
use crate::document::Row;
use crate::progress::{Cancelled, Progress};

/// Robots get a cluster if they wrote one document in this many. Fewer would not fill one, and are
/// left where their words put them.
const ROBOTS_ONE_IN: usize = 32;
/// People need this many documents for each cluster. With fewer, the set is all but a robot's, so it
/// is the people who share one cluster.
const MIN_DOCUMENTS_PER_CLUSTER: usize = 4;

/// Like [`scatter`], with one cluster for the threads that are mostly by robots.
pub fn scatter_with_robots(
    input: &Input,
    is_robot: impl Fn(Row) -> bool,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    // Their threads have under twice as many documents as they wrote, and are slower to find.
    let written = input.rows.iter().filter(|&&row| is_robot(row)).count();
    if 2 * written * ROBOTS_ONE_IN < input.rows.len() {
        return scatter(input, params, progress);
    }
    let by_robots = in_robot_threads(input, is_robot);
    let robots = by_robots.iter().filter(|&&by_robot| by_robot).count();
    let people = input.rows.len() - robots;
    let is_one_cluster = matches!(params.k, ClusterCount::Exactly(..=1));
    if robots * ROBOTS_ONE_IN < input.rows.len() || people == 0 || is_one_cluster {
        return scatter(input, params, progress);
    }
    let (k, min_people) = match params.k {
        ClusterCount::Exactly(k) => (ClusterCount::Exactly(k - 1), k - 1),
        ClusterCount::Auto => (ClusterCount::Auto, 2),
    };
    let splits_robots = people < min_people * MIN_DOCUMENTS_PER_CLUSTER && people < robots;

    let positions: Vec<usize> =
        (0..input.rows.len()).filter(|&position| by_robots[position] == splits_robots).collect();
    let rows: Vec<Row> = positions.iter().map(|&position| input.rows[position]).collect();
    let part = scatter(&Input { rows: &rows, ..*input }, &Params { k, ..*params }, progress)?;

    let mut labels = vec![part.clusters as u32; input.rows.len()];
    for (position, label) in positions.into_iter().zip(part.assignment) {
        labels[position] = label;
    }
    Ok(Partition { note: part.note, ..Partition::new(input, labels) })
}

/// By position: whether robots wrote most of the document's thread, as far as it is in the set.
fn in_robot_threads(input: &Input, is_robot: impl Fn(Row) -> bool) -> Vec<bool> {
    let thread_of = |row: Row| input.threads.map_or(row, |threads| threads[row.index()]);
    // For each thread that has a robot in it: the robots' messages less the people's.
    let mut leads = HashMap::<Row, isize>::default();
    for &row in input.rows {
        if is_robot(row) {
            *leads.entry(thread_of(row)).or_default() += 1;
        }
    }
    for &row in input.rows {
        if !is_robot(row)
            && let Some(lead) = leads.get_mut(&thread_of(row))
        {
            *lead -= 1;
        }
    }
    let has_lead = |&row: &Row| leads.get(&thread_of(row)).is_some_and(|&lead| lead > 0);
    input.rows.iter().map(has_lead).collect()
}
