//! The authors of the documents, and who writes in which thread.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};
use rayon::slice::ParallelSliceMut;

use super::traits::has_field;
use crate::analysis::{listed_name_hashes, name_hashes};
use crate::build::contents::Contents;
use crate::build::thread::ThreadId;
use crate::document::Kind;
use crate::index::{AuthorId, Damaged, DocumentHead, DocumentsWriter, Facts, link_hash};

/// The headers that name recipients. Exports from company servers put the names in the `X-` ones,
/// the sender's too, and only addresses in the others.
const RECIPIENT_FIELDS: [&str; 5] = ["to", "cc", "x-from", "x-to", "x-cc"];

/// The hashes of the words in the names of a message's recipients.
pub fn recipient_names(head: &DocumentHead) -> Vec<u64> {
    // List mail is addressed to the list, whose name is its topic.
    if head.kind != Kind::Message || has_field(head, "list-id") {
        return Vec::new();
    }
    let fields = head.fields.iter().filter(|(name, _)| RECIPIENT_FIELDS.contains(name));
    fields.flat_map(|(_, value)| listed_name_hashes(value)).collect()
}

/// Covers the threads that have new documents. A word of a name is known by its hash.
#[derive(Default)]
pub struct People {
    /// By hash of an author, as facts have it.
    authors: HashMap<u64, AuthorId>,
    /// Each thread with each word of its senders' names, sorted.
    name_words_in_threads: Vec<(ThreadId, u64)>,
    /// By word: how many messages are from people who have it in their name.
    messages_by_name_word: HashMap<u64, u32>,
}

impl People {
    /// Writes the authors that the base does not have.
    pub fn new(contents: &Contents, writer: &mut DocumentsWriter) -> anyhow::Result<Self> {
        let mut people = Self::default();
        if let Some(base) = contents.base {
            for (author, name) in base.documents().authors()? {
                people.authors.insert(link_hash(Some(name)), author);
            }
        }
        let new_threads: HashSet<ThreadId> =
            (0..contents.new_count()).map(|new| contents.thread_of_new(new)).collect();
        let mut name_words_by_author = HashMap::<u64, Vec<u64>>::default();
        for (position, document) in contents.documents.iter().enumerate() {
            let thread = contents.threads.of(position);
            if !new_threads.contains(&thread) {
                continue;
            }
            let facts = contents.facts(document);
            if facts.author == 0 {
                continue;
            }
            let name_words = match name_words_by_author.entry(facts.author) {
                Entry::Occupied(seen) => seen.into_mut(),
                Entry::Vacant(unseen) => {
                    let name = contents.store.head(document.copy)?.author.ok_or(Damaged)?;
                    if let Entry::Vacant(unknown) = people.authors.entry(facts.author) {
                        unknown.insert(writer.add_author(name)?);
                    }
                    unseen.insert(name_hashes(name))
                }
            };
            if facts.is(Kind::Message) {
                people.count_message(thread, name_words);
            }
        }
        people.name_words_in_threads.par_sort_unstable();
        people.name_words_in_threads.dedup();
        Ok(people)
    }

    fn count_message(&mut self, thread: ThreadId, name_words: &[u64]) {
        for &word in name_words {
            self.name_words_in_threads.push((thread, word));
            *self.messages_by_name_word.entry(word).or_default() += 1;
        }
    }

    /// The author of a new document.
    pub fn author_of(&self, facts: &Facts) -> Option<AuthorId> {
        self.authors.get(&facts.author).copied()
    }

    /// How many messages are from people who have a word in their name.
    pub fn messages_from(&self, name_word: u64) -> u32 {
        self.messages_by_name_word.get(&name_word).copied().unwrap_or(0)
    }

    /// Tells whether a word is in the name of someone who writes in a thread.
    pub fn participants(&self, thread: ThreadId) -> impl Fn(u64) -> bool {
        let all = &self.name_words_in_threads;
        let start = all.partition_point(|&(own, _)| own < thread);
        let count = all[start..].partition_point(|&(own, _)| own == thread);
        let in_thread = &all[start..start + count];
        move |word| in_thread.binary_search(&(thread, word)).is_ok()
    }
}
