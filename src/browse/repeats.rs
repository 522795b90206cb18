//! Folding the repeats of a list together.

use foldhash::HashMap;

use super::collection::Collection;
use super::list::DocumentList;
use crate::document::Row;

impl Collection {
    /// Joins the threads of a list that hold nothing but copies of one text, in the place of the
    /// first of them. A copy that has answers in the list stays with those. Returns, for each
    /// thread that is left, whether it is such a group.
    pub fn fold_repeats(&self, list: &mut DocumentList) -> Vec<bool> {
        if !self.index().documents().has_repeats() {
            return vec![false; list.threads.len()];
        }
        let groups: Vec<Option<Row>> =
            list.threads.iter().map(|thread| self.only_group(&list.rows[thread.clone()])).collect();
        let mut copies = HashMap::<Row, Vec<usize>>::default();
        for (thread, group) in list.threads.iter().zip(&groups) {
            if let Some(group) = group {
                copies.entry(*group).or_default().extend(thread.clone());
            }
        }

        let mut positions = Vec::with_capacity(list.rows.len());
        let mut threads = Vec::with_capacity(list.threads.len());
        let mut are_repeats = Vec::with_capacity(list.threads.len());
        for (thread, group) in list.threads.iter().zip(groups) {
            let start = positions.len();
            if let Some(group) = group {
                let Some(mut members) = copies.remove(&group) else { continue };
                members.sort_by_cached_key(|&position| {
                    let row = list.rows[position];
                    (row != group, self.date(row))
                });
                positions.extend(members);
            } else {
                positions.extend(thread.clone());
            }
            threads.push(start..positions.len());
            are_repeats.push(group.is_some() && positions.len() - start > 1);
        }
        *list = list.rearranged(&positions, threads);
        are_repeats
    }

    /// The group of repeats that all of these documents are in.
    fn only_group(&self, rows: &[Row]) -> Option<Row> {
        let mut groups = rows.iter().map(|&row| self.index().documents().repeat_group(row));
        let first = groups.next()??;
        groups.all(|group| group == Some(first)).then_some(first)
    }
}
