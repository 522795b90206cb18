//! What every algorithm must do, with every option that it takes.

use crate::choice::Choice;
use crate::cluster::testing::Planted;
use crate::cluster::*;
use crate::vector::TermId;

/// Each algorithm, and each of its options in turn.
fn methods(k: ClusterCount) -> Vec<Params> {
    let mut methods = Vec::new();
    for &algorithm in Algorithm::ALL {
        let plain = Params { algorithm, k, ..Params::default() };
        methods.extend([plain, Params { similarity: Similarity::Dot, ..plain }]);
        match algorithm {
            Algorithm::Threshold | Algorithm::Agglomerative => {
                methods.extend(Linkage::ALL.iter().map(|&linkage| Params { linkage, ..plain }))
            }
            Algorithm::Em | Algorithm::Gaussian => {
                methods.push(Params { init: Init::Seeds, ..plain })
            }
            Algorithm::Buckshot | Algorithm::Classic | Algorithm::Kmeans | Algorithm::Bisecting => {
            }
        }
    }
    methods.retain(|params| params.validate().is_ok());
    methods
}

/// Scatters, and checks all that holds of any partition.
fn check(input: &Input, params: &Params) -> Partition {
    let partition = scatter(input, params, &Progress::default()).unwrap();
    let Partition { clusters, assignment, log_probabilities, .. } = &partition;
    assert_eq!(assignment.len(), input.rows.len(), "{params:?}");
    let mut sizes = vec![0; *clusters];
    for (position, &cluster) in assignment.iter().enumerate() {
        assert_eq!(cluster != UNCLUSTERED, input.is_usable(position as u32), "{params:?}");
        if cluster != UNCLUSTERED {
            sizes[cluster as usize] += 1;
        }
    }
    assert!(sizes.is_sorted_by(|a, b| a >= b) && !sizes.contains(&0), "{params:?}: {sizes:?}");
    if let ClusterCount::Exactly(k) = params.k
        && params.algorithm != Algorithm::Threshold
    {
        assert!(*clusters <= k, "{params:?}");
    }
    let soft = matches!(params.algorithm, Algorithm::Em | Algorithm::Gaussian);
    assert_eq!(log_probabilities.is_some(), soft, "{params:?}");
    let rows = log_probabilities.iter().flat_map(|logs| logs.chunks(*clusters.max(&1)));
    for (logs, &cluster) in rows.zip(assignment).filter(|(_, cluster)| **cluster != UNCLUSTERED) {
        assert!((logs.iter().map(|log| log.exp()).sum::<f32>() - 1.0).abs() < 1e-4, "{params:?}");
        assert!(logs.iter().all(|&log| log <= logs[cluster as usize]), "{params:?}");
    }
    partition
}

#[test]
fn finds_plain_topics() {
    let set = Planted::new(3, 60);
    for &algorithm in Algorithm::ALL {
        // One pass cannot undo an early mistake, so it needs clusters to spare.
        let k = ClusterCount::Exactly(if algorithm == Algorithm::Threshold { 8 } else { 3 });
        let partition = check(&set.input(), &Params { algorithm, k, ..Params::default() });
        assert!(set.purity(&partition) > 0.95, "{algorithm}");
    }
}

#[test]
fn is_safe_on_empty_identical_and_too_few_documents() {
    let cases = [
        (vec![], 0..=0),
        (vec![vec![]; 3], 0..=0),
        (vec![vec![4]], 1..=1),
        (vec![vec![1, 2, 2, 3]; 30], 1..=1),
        (vec![vec![1], vec![], vec![2], vec![3]], 1..=3),
        (vec![vec![1, 2], vec![1, 3], vec![1, 2], vec![]], 1..=3),
    ];
    for (documents, expected) in cases {
        let set = Planted::of(documents);
        for k in [ClusterCount::Exactly(1), ClusterCount::Exactly(8), ClusterCount::Auto] {
            for params in methods(k) {
                let clusters = check(&set.input(), &params).clusters;
                assert!(expected.contains(&clusters), "{params:?}: {clusters} of {set:?}");
            }
        }
    }
}

#[test]
fn ignores_banned_terms() {
    let set = Planted::of([vec![1, 2], vec![2], vec![1, 3], vec![3, 4]]);
    let input = Input { banned: &[TermId(2)], ..set.input() };
    for params in methods(ClusterCount::Exactly(2)) {
        assert_eq!(check(&input, &params).assignment[1], UNCLUSTERED);
    }
}

#[test]
fn is_the_same_on_1_2_and_8_threads() {
    let set = Planted::new(3, 370);
    let features = [set.keys.iter().map(|key| (key % 100) as f64).collect()];
    let input = Input { features: &features, ..set.input() };
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let pools = [1, 2, 8].map(pool);
    for &algorithm in Algorithm::ALL {
        let params = Params { algorithm, k: ClusterCount::Exactly(5), ..Params::default() };
        let [one, two, eight] =
            pools.each_ref().map(|pool| pool.install(|| check(&input, &params)));
        assert!(one == two && one == eight, "{algorithm}");
    }
}

#[test]
fn is_the_same_wherever_the_documents_lie() {
    let set = Planted::new(3, 30);
    let terms = |position| {
        let entries = set.input().entries(position).iter();
        entries.flat_map(|entry| vec![entry.term().0; entry.count() as usize]).collect()
    };
    let mut reversed = Planted::of((0..90).rev().map(terms));
    reversed.keys = set.keys.iter().rev().copied().collect();
    for params in methods(ClusterCount::Exactly(5)) {
        let mut assignment = check(&reversed.input(), &params).assignment;
        assignment.reverse();
        assert_eq!(assignment, check(&set.input(), &params).assignment, "{params:?}");
    }
}

#[test]
fn can_be_cancelled() {
    let set = Planted::new(2, 20);
    let progress = Progress::default();
    progress.cancel();
    for params in [ClusterCount::Exactly(2), ClusterCount::Auto].into_iter().flat_map(methods) {
        assert_eq!(scatter(&set.input(), &params, &progress), Err(Cancelled), "{params:?}");
    }
    for direction in [Direction::TopDown, Direction::BottomUp] {
        assert_eq!(tree(&set.input(), &Params::default(), direction, &progress), Err(Cancelled));
    }
}

#[test]
fn a_sample_stands_in_for_a_large_set_and_says_so() {
    let set = Planted::new(3, 100);
    let progress = Progress::default();
    let sample = WeightedSample::draw(&set.input(), 60, &Params::default(), &progress).unwrap();
    let labels: Vec<_> = sample.positions.iter().map(|&p| set.topics[p as usize]).collect();
    let partition = sample.partition(&set.input(), &labels, &progress).unwrap();
    assert_eq!(set.purity(&partition), 1.0);
    assert!(partition.note.unwrap().contains("a sample of 60 documents"));
}
