use std::f64::consts::TAU;

use super::*;
use crate::cluster::testing::Planted;
use crate::cluster::{Algorithm, ClusterCount, scatter};

/// Each component's share, and the mean and deviation of its two features. They overlap.
const COMPONENTS: [(f64, [(f64, f64); 2]); 3] = [
    (0.5, [(0.0, 1.0), (1000.0, 100.0)]),
    (0.3, [(4.0, 0.5), (1200.0, 300.0)]),
    (0.2, [(-1.0, 2.0), (1600.0, 150.0)]),
];

fn generated(count: usize) -> Vec<Vec<f64>> {
    let mut random = Random::new(5);
    let mut normal = || {
        let radius = (-2.0 * f64::from(1.0 - random.fraction()).ln()).sqrt();
        radius * (TAU * f64::from(random.fraction())).cos()
    };
    let mut columns = vec![Vec::new(); 2];
    for (share, features) in COMPONENTS {
        for (column, (mean, deviation)) in columns.iter_mut().zip(features) {
            column
                .extend((0..(share * count as f64) as usize).map(|_| mean + deviation * normal()));
        }
    }
    columns
}

fn gaussian(set: &Planted, features: &[Vec<f64>], k: ClusterCount) -> Partition {
    let params = Params { algorithm: Algorithm::Gaussian, k, ..Params::default() };
    scatter(&Input { features, ..set.input() }, &params, &Progress::default()).unwrap()
}

fn textless(count: usize) -> Planted {
    Planted::of(vec![Vec::new(); count])
}

#[test]
fn gaussian_recovers_the_parameters_of_a_generated_mixture() {
    let features = generated(4000);
    let partition = gaussian(&textless(4000), &features, ClusterCount::Exactly(3));
    let logs = partition.log_probabilities.unwrap();
    for (cluster, (share, truths)) in COMPONENTS.into_iter().enumerate() {
        let weights = || logs.chunks(3).map(|logs| f64::from(logs[cluster]).exp());
        let size: f64 = weights().sum();
        assert!((size / 4000.0 - share).abs() < 0.015, "share {size}");
        for (column, (true_mean, true_deviation)) in features.iter().zip(truths) {
            let moment = |n| weights().zip(column).map(|(w, x)| w * x.powi(n)).sum::<f64>() / size;
            let (mean, deviation) = (moment(1), (moment(2) - moment(1).powi(2)).sqrt());
            assert!((mean - true_mean).abs() < 0.1 * true_deviation, "mean {mean}");
            assert!((deviation / true_deviation - 1.0).abs() < 0.07, "deviation {deviation}");
        }
    }
}

#[test]
fn auto_finds_the_number_of_components() {
    let partition = gaussian(&textless(600), &generated(600), ClusterCount::Auto);
    assert_eq!(partition.clusters, 3);
}

#[test]
fn missing_constant_and_huge_values_do_no_harm() {
    let nan = f64::NAN;
    let features = [
        vec![1.0, 1.1, 0.9, nan, 9.0, 9.1, nan, nan],
        vec![1e300, 1.1e300, nan, 0.9e300, -1e300, f64::INFINITY, -1.1e300, nan],
        vec![7.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0, nan],
    ];
    let partition = gaussian(&textless(8), &features, ClusterCount::Exactly(2));
    assert_eq!(partition.assignment, [0, 0, 0, 0, 1, 1, 1, UNCLUSTERED]);
}

#[test]
fn numbers_place_the_documents_whose_terms_cannot() {
    let terms =
        |i: u32| if i < 30 { (0..5).map(|term| i % 2 * 5 + term).collect() } else { vec![] };
    let mut set = Planted::of((0..40).map(terms));
    set.topics = (0..40).map(|i| i % 2).collect();
    let value = |i: u32| if i < 10 { f64::NAN } else { f64::from(i % 2 * 100 + i) };
    let partition = gaussian(&set, &[(0..40).map(value).collect()], ClusterCount::Exactly(2));
    assert_eq!(set.purity(&partition), 1.0);
}
