//! How near to the top of a ranking the relevant documents are.

use std::collections::BTreeSet;

/// The mean, over the relevant documents, of the precision at each one's rank; zero for one that is
/// not in the ranking.
pub fn average_precision<T: Ord>(ranking: &[T], relevant: &BTreeSet<T>) -> f64 {
    let mut found = 0.0;
    let mut sum = 0.0;
    for (position, document) in ranking.iter().enumerate() {
        if relevant.contains(document) {
            found += 1.0;
            sum += found / (position + 1) as f64;
        }
    }
    sum / relevant.len().max(1) as f64
}

/// The share of the first ten places that hold a relevant document.
pub fn precision_at_10<T: Ord>(ranking: &[T], relevant: &BTreeSet<T>) -> f64 {
    ranking.iter().take(10).filter(|document| relevant.contains(document)).count() as f64 / 10.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missed_document_and_an_empty_place_both_count() {
        let (ranking, relevant) = ([7, 1, 8, 2], BTreeSet::from([7, 8, 9]));
        assert_eq!(average_precision(&ranking, &relevant), (1.0 + 2.0 / 3.0) / 3.0);
        assert_eq!(precision_at_10(&ranking, &relevant), 0.2);
        assert_eq!(precision_at_10(&(0..20).collect::<Vec<_>>(), &BTreeSet::from([9, 10])), 0.1);
    }
}
