//! Threads in reading order: each message is followed by its replies, the oldest first.

use foldhash::HashMap;
use rayon::prelude::*;

use super::collection::Collection;
use super::list::DocumentList;
use crate::document::Row;
use crate::index::Damaged;

impl Collection {
    /// A document's thread in reading order, each message with its depth.
    pub fn thread_outline(&self, row: Row) -> anyhow::Result<Vec<(Row, usize)>> {
        let messages = self.messages_of_threads(&[row]).pop().unwrap_or_default();
        Ok(self.outline(messages)?)
    }

    /// Puts the messages of each thread of a list into reading order.
    pub fn order_threads_for_reading(&self, list: &mut DocumentList) -> anyhow::Result<()> {
        let long: Vec<_> = list.threads.iter().filter(|thread| thread.len() > 1).collect();
        let firsts: Vec<Row> = long.iter().map(|thread| list.rows[thread.start]).collect();
        let threads = self.messages_of_threads(&firsts).into_par_iter();
        let outlines: Vec<_> =
            threads.map(|messages| self.outline(messages)).collect::<Result<_, _>>()?;
        let mut listed = Vec::new();
        for (thread, outline) in long.into_iter().zip(outlines) {
            listed.clear();
            for position in thread.clone() {
                let score = list.scores.as_ref().map_or(0.0, |scores| scores[position]);
                listed.push((list.rows[position], score));
            }
            listed.sort_unstable_by_key(|&(row, _)| row);
            let mut position = thread.start;
            for (row, _) in outline {
                let Ok(found) = listed.binary_search_by_key(&row, |&(row, _)| row) else {
                    continue;
                };
                list.rows[position] = row;
                if let Some(scores) = &mut list.scores {
                    scores[position] = listed[found].1;
                }
                position += 1;
            }
        }
        Ok(())
    }

    /// All messages of the thread of each of these, which are in different threads.
    fn messages_of_threads(&self, rows: &[Row]) -> Vec<Vec<Row>> {
        let index = self.index();
        let mut threads = vec![Vec::new(); rows.len()];
        if index.about().changed == 0 {
            // Without updates, a thread's rows are adjacent.
            for (messages, &row) in threads.iter_mut().zip(rows) {
                let thread = index.thread(row);
                let onward = index.live()[thread.index()..].iter();
                messages.extend(onward.take_while(|&&row| index.thread(row) == thread));
            }
            return threads;
        }
        let numbers: HashMap<Row, usize> =
            rows.iter().map(|&row| index.thread(row)).zip(0..).collect();
        for &row in index.live() {
            if let Some(&number) = numbers.get(&index.thread(row)) {
                threads[number].push(row);
            }
        }
        threads
    }

    fn outline(&self, mut messages: Vec<Row>) -> Result<Vec<(Row, usize)>, Damaged> {
        if messages.is_empty() {
            return Ok(Vec::new());
        }
        messages.sort_by_key(|&row| self.date(row));
        let replies = self.replies(&messages)?;
        let mut outline = Vec::new();
        let mut stack = vec![(0, 0)];
        while let Some((message, depth)) = stack.pop() {
            outline.push((messages[message], depth));
            stack.extend(replies[message].iter().rev().map(|&reply| (reply, depth + 1)));
        }
        Ok(outline)
    }

    /// For each message of a thread, the positions of its replies. A message whose parent is
    /// unknown replies to the first. Only an earlier message can be a parent, which rules out loops.
    fn replies(&self, messages: &[Row]) -> Result<Vec<Vec<usize>>, Damaged> {
        let mut position_by_id = HashMap::<u64, usize>::default();
        let mut replies = vec![Vec::new(); messages.len()];
        for (position, &row) in messages.iter().enumerate() {
            let facts = self.index().documents().facts(row)?;
            if position > 0 {
                let parent = position_by_id.get(&facts.parent).copied().unwrap_or(0);
                replies[parent].push(position);
            }
            // Zero stands for no id.
            if facts.own_id != 0 {
                position_by_id.entry(facts.own_id).or_insert(position);
            }
        }
        Ok(replies)
    }
}
