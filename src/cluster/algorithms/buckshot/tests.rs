use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::cluster::testing::Planted;
use crate::cluster::{UNCLUSTERED, fine};
use crate::document::Row;
use crate::vector::TermId;

fn scatter(input: &Input, k: usize) -> Partition {
    buckshot(input, k, 0, &Progress::default()).unwrap()
}

/// Threads of `length` adjacent rows.
fn threads(set: &Planted, length: u32) -> Vec<Row> {
    set.rows.iter().map(|row| Row(row.0 - row.0 % length)).collect()
}

fn keeps_threads_whole(partition: &Partition, threads: &[Row]) -> bool {
    let labels = &partition.assignment;
    labels.iter().zip(threads).all(|(&label, first)| label == labels[first.index()])
}

#[test]
fn finds_planted_topics() {
    for (topics, each) in [(2, 6), (3, 200), (8, 10), (11, 40)] {
        let set = Planted::new(topics, each);
        let partition = scatter(&set.input(), topics);
        assert_eq!((partition.clusters, set.purity(&partition)), (topics, 1.0), "{topics} topics");
    }
}

#[test]
fn very_many_clusters_are_as_many_as_were_asked_for_and_keep_to_their_topics() {
    let set = Planted::new(3, 400);
    let k = MAX_CLUSTERS_AT_ONCE + 1;
    let partition = scatter(&set.input(), k);
    assert_eq!((partition.clusters, set.purity(&partition)), (k, 1.0));

    let threads = threads(&set, 2);
    let partition = scatter(&Input { threads: Some(&threads), ..set.input() }, k);
    assert!(partition.clusters == k && keeps_threads_whole(&partition, &threads));
}

#[test]
fn a_thread_whose_rows_lie_apart_stays_whole() {
    let set = Planted::new(4, 30);
    let threads: Vec<Row> = set.rows.iter().map(|row| Row(row.0 % 39)).collect();
    let partition = scatter(&Input { threads: Some(&threads), ..set.input() }, 4);
    assert!(partition.clusters == 4 && keeps_threads_whole(&partition, &threads));
}

#[test]
fn places_the_documents_that_the_sample_left_out() {
    let (set, progress) = (Planted::new(4, 500), Progress::default());
    let input = set.input();
    let units = Units::new(&input);
    let sample = TrainingSample::draw(&units, 4000, 0, &progress).unwrap();
    assert!(sample.matrix.rows() < 200);
    let mixture = best_fit(&sample, 4, 0, &progress).unwrap();
    let partition = Partition::new(&input, place(&units, &mixture, &progress).unwrap().labels);
    assert_eq!(set.purity(&partition), 1.0);
}

#[test]
fn the_sample_is_filled_even_if_few_documents_are_usable() {
    let set = Planted::of((0..5000).map(|i| if i % 100 == 0 { vec![0, i] } else { Vec::new() }));
    let sample = TrainingSample::draw(&Units::new(&set.input()), 2000, 0, &Progress::default());
    assert_eq!(sample.unwrap().matrix.rows(), 50);
}

#[test]
fn a_small_clump_of_near_copies_takes_no_cluster_from_a_topic() {
    let topics = Planted::new(3, 150);
    let terms = |p| topics.input().entries(p).iter().map(|entry| entry.term().0).collect();
    let clump = (0..8).map(|i| (1000..1120).cycle().take(2400).chain([2000 + i]).collect());
    let set = Planted::of((0..450).map(terms).chain(clump));
    let labels = scatter(&set.input(), 3).assignment;
    assert_eq!(labels[..3].iter().collect::<HashSet<_>>().len(), 3);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let set = Planted::new(3, 400);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (scatter(&set.input(), 8), fine(&set.input(), &Progress::default())))
    };
    assert_eq!(on(1), on(5));
}

#[test]
fn the_order_of_the_rows_changes_nothing() {
    let set = Planted::new(3, 100);
    let mut reversed = Planted { starts: vec![0], entries: Vec::new(), ..set.clone() };
    reversed.keys.reverse();
    for position in (0..300).rev() {
        reversed.entries.extend(set.input().entries(position));
        reversed.starts.push(reversed.entries.len() as u32);
    }
    let mut labels = scatter(&reversed.input(), 7).assignment;
    labels.reverse();
    assert_eq!(labels, scatter(&set.input(), 7).assignment);
}

#[test]
fn threads_stay_whole_even_where_their_rows_lie_apart() {
    let set = Planted::new(5, 60);
    let mut threads = threads(&set, 3);
    threads[299] = Row(0);
    let input = Input { threads: Some(&threads), ..set.input() };
    assert!(keeps_threads_whole(&scatter(&input, 8), &threads));
    assert!(keeps_threads_whole(&fine(&input, &Progress::default()).unwrap(), &threads));
}

#[test]
fn one_long_thread_is_split_by_document() {
    let set = Planted::new(3, 10);
    let threads = threads(&set, 30);
    assert_eq!(set.purity(&scatter(&Input { threads: Some(&threads), ..set.input() }, 3)), 1.0);
}

#[test]
fn fine_clusters_are_many_and_each_on_one_topic() {
    let set = Planted::new(5, 200);
    let partition = fine(&set.input(), &Progress::default()).unwrap();
    assert!((31..=63).contains(&partition.clusters), "{}", partition.clusters);
    assert!(set.purity(&partition) > 0.99);
}

#[test]
fn stops_when_cancelled() {
    let (set, progress) = (Planted::new(2, 10), Progress::default());
    progress.cancel();
    assert_eq!(buckshot(&set.input(), 2, 0, &progress), Err(Cancelled));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn makes_k_clusters_or_one_for_each_distinct_document(
        documents in prop::collection::vec(prop::collection::vec(0..7u32, 0..4), 0..40),
        k in 1..30usize,
    ) {
        let set = Planted::of(documents.clone());
        let input = Input { banned: &[TermId(0)], ..set.input() };
        let partition = scatter(&input, k);
        let (mut distinct, mut placed) = (HashSet::new(), HashSet::new());
        for (mut terms, &label) in documents.into_iter().zip(&partition.assignment) {
            terms.retain(|&term| term != 0);
            terms.sort_unstable();
            prop_assert_eq!(label == UNCLUSTERED, terms.is_empty());
            if !terms.is_empty() {
                distinct.insert(terms.clone());
                placed.insert((terms, label));
            }
        }
        prop_assert_eq!(partition.clusters, k.min(distinct.len()));
        prop_assert_eq!(placed.len(), distinct.len(), "copies were parted");
        prop_assert!(fine(&input, &Progress::default()).is_ok());
    }
}

#[test]
fn a_set_far_larger_than_its_sample_is_placed_well() {
    let set = Planted::new(4, 25_000);
    assert!(set.purity(&scatter(&set.input(), 4)) > 0.999);
}
