use super::*;
use crate::cluster::shared::pairs::all_products;
use crate::cluster::shared::sample::Random;
use crate::vector::{Cell, Matrix};

const COLUMNS: usize = 12;

/// Works out every link afresh from its definition at each step.
fn obvious(points: &[Vec<f32>], link: Link) -> Vec<Merge> {
    let dot = |a: usize, b: usize| -> f64 {
        points[a].iter().zip(&points[b]).map(|(x, y)| f64::from(x * y)).sum()
    };
    let across = |a: &[usize], b: &[usize]| -> Vec<f64> {
        a.iter().flat_map(|&x| b.iter().map(move |&y| dot(x, y))).collect()
    };
    let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
    let nearness = |a: &[usize], b: &[usize]| match link {
        Link::Single => across(a, b).into_iter().fold(f64::MIN, f64::max),
        Link::Complete => across(a, b).into_iter().fold(f64::MAX, f64::min),
        Link::Average => mean(across(a, b)),
        Link::Centroid => mean(across(a, b)) / (mean(across(a, a)) * mean(across(b, b))).sqrt(),
        Link::Group => {
            let all = [a, b].concat();
            mean((0..all.len()).flat_map(|i| across(&all[i..=i], &all[..i])).collect())
        }
    };
    let mut clusters: Vec<_> = (0..points.len()).map(|point| vec![point]).collect();
    let mut merges = Vec::new();
    while clusters.len() > 1 {
        let pairs = (0..clusters.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let scored = pairs.map(|(a, b)| (nearness(&clusters[a], &clusters[b]), a, b));
        let (_, a, b) = scored.max_by(|x, y| x.0.total_cmp(&y.0)).unwrap();
        let absorbed = clusters.remove(b);
        merges.push(Merge { kept: clusters[a][0], absorbed: absorbed[0] });
        clusters[a].extend(absorbed);
    }
    merges
}

#[test]
fn every_linkage_merges_as_its_definition_does() {
    let progress = Progress::default();
    for seed in 0..6 {
        let mut random = Random::new(seed);
        let mut point = |_| (0..COLUMNS).map(|_| random.fraction().powi(3)).collect();
        let points: Vec<Vec<f32>> = (0..40).map(&mut point).collect();
        let mut matrix = Matrix::new(COLUMNS);
        for point in &points {
            matrix.push((0..).zip(point).map(|(column, &weight)| Cell { column, weight }));
        }
        let pairs = all_products(&matrix, &progress).unwrap();
        for link in [Link::Single, Link::Complete, Link::Average, Link::Centroid, Link::Group] {
            let merges = merge_nearest(pairs.clone(), link, 1, &progress).unwrap();
            assert_eq!(merges, obvious(&points, link), "{link:?}, seed {seed}");
        }
    }
}

#[test]
fn the_largest_of_many_is_the_first_of_the_largest() {
    let values: Vec<_> = (0..700).map(|i| (i * 37 % 301) as f32).collect();
    for end in 1..=700 {
        assert_eq!(largest_of_many(&values[..end]), largest(&values[..end]));
    }
}

#[test]
fn labels_follow_chains_of_merges() {
    let merges = [Merge { kept: 2, absorbed: 4 }, Merge { kept: 0, absorbed: 2 }];
    assert_eq!(labels_after(5, &merges), [0, 1, 0, 2, 0]);
}
