//! The authors of the documents, and who writes in which thread.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};
use rayon::slice::ParallelSliceMut;

use super::Contents;
use crate::analysis::name_hashes;
use crate::document::Kind;
use crate::index::{ColumnWriters, NO_AUTHOR, link_hash};

pub struct People {
    /// By hash of an author: the place in the `author_names` column.
    numbers: HashMap<u64, u32>,
    /// The threads that have new documents, each with the hashes of its senders' names; sorted.
    names_in_threads: Vec<(u32, u64)>,
    /// By hash of a word: how many messages of those threads are from people with it in their name.
    pub messages_by_name: HashMap<u64, u32>,
}

impl People {
    /// Writes the names of the authors that are new.
    pub fn new(contents: &Contents, columns: &mut ColumnWriters) -> anyhow::Result<Self> {
        let mut numbers = HashMap::default();
        if let Some(base) = contents.base {
            let known = &base.columns.author_names;
            numbers.extend(
                (0..known.count())
                    .map(|number| (link_hash(Some(known.text(number))), number as u32)),
            );
        }
        let touched: HashSet<u32> =
            contents.new.iter().map(|&at| contents.threads[at as usize]).collect();
        let mut names = HashMap::<u64, Vec<u64>>::default();
        let mut names_in_threads = Vec::new();
        let mut messages_by_name = HashMap::<u64, u32>::default();
        for (document, thread) in contents.documents.iter().zip(&contents.threads) {
            let facts = touched.contains(thread).then(|| contents.store.facts(document.copy));
            let Some(facts) = facts.filter(|facts| facts.author != 0) else { continue };
            if let Entry::Vacant(unseen) = names.entry(facts.author) {
                let author = contents.store.head(document.copy)?.author.unwrap_or_default();
                unseen.insert(name_hashes(author));
                let next = columns.author_names.position() as u32;
                if *numbers.entry(facts.author).or_insert(next) == next {
                    columns.author_names.push(author.as_bytes())?;
                }
            }
            for &name in names[&facts.author].iter().filter(|_| facts.is(Kind::Message)) {
                names_in_threads.push((*thread, name));
                *messages_by_name.entry(name).or_default() += 1;
            }
        }
        names_in_threads.par_sort_unstable();
        names_in_threads.dedup();
        Ok(Self { numbers, names_in_threads, messages_by_name })
    }

    pub fn number(&self, author: u64) -> u32 {
        self.numbers.get(&author).copied().unwrap_or(NO_AUTHOR)
    }

    /// Whether a word's hash is that of a name of someone who writes in a thread.
    pub fn participants(&self, thread: u32) -> impl Fn(u64) -> bool {
        let names = &self.names_in_threads
            [self.names_in_threads.partition_point(|&(own, _)| own < thread)..];
        let names = &names[..names.partition_point(|&(own, _)| own == thread)];
        move |word| names.binary_search(&(thread, word)).is_ok()
    }
}
