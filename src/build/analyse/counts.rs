//! Counting the terms of the new documents, many batches at once.

use std::io;
use std::sync::Mutex;

use super::people::{People, recipient_names};
use super::terms::TermCollector;
use super::texts::NewText;
use super::traits::traits_of;
use crate::analysis::{
    Fingerprint, Language, TermCount, TermCounter, TextModel, TextShape, ThreadContext, TokenBatch,
};
use crate::build::contents::Contents;
use crate::build::locks::{into_inner, lock};
use crate::index::{
    MappedArray, MessageTraits, Scratch, ScratchArray, VocabularyWriter, link_hash,
};
use crate::progress::Progress;
use crate::vector::TermId;

/// Where one document's counts lie, and what else its text showed.
#[derive(Clone, Copy, Default)]
struct CountedDocument {
    start: usize,
    length: u32,
    language: Language,
    traits: MessageTraits,
    fingerprint: Fingerprint,
}

/// The term counts of the new documents.
pub struct NewCounts {
    /// With terms by their provisional numbers.
    counts: MappedArray<TermCount>,
    documents: Vec<CountedDocument>,
    /// By provisional number: the term.
    term_ids: Vec<TermId>,
}

impl NewCounts {
    pub fn of(&self, new: usize) -> impl Iterator<Item = TermCount> {
        let CountedDocument { start, length, .. } = self.documents[new];
        self.counts[start..start + length as usize].iter().map(|count| TermCount {
            term: self.term_ids[count.term as usize].0,
            quarters: count.quarters,
        })
    }

    pub fn language(&self, new: usize) -> Language {
        self.documents[new].language
    }

    pub fn traits(&self, new: usize) -> MessageTraits {
        self.documents[new].traits
    }

    pub fn fingerprint(&self, new: usize) -> Fingerprint {
        self.documents[new].fingerprint
    }
}

struct Collected {
    counts: ScratchArray<TermCount>,
    documents: Vec<CountedDocument>,
}

pub struct CountCollector<'a> {
    contents: &'a Contents<'a>,
    people: &'a People,
    model: &'a TextModel,
    terms: Mutex<TermCollector>,
    collected: Mutex<Collected>,
}

impl<'a> CountCollector<'a> {
    pub fn new(
        contents: &'a Contents,
        people: &'a People,
        model: &'a TextModel,
        scratch: &Scratch,
    ) -> io::Result<Self> {
        let documents = vec![CountedDocument::default(); contents.new_count()];
        let collected = Mutex::new(Collected { counts: scratch.array()?, documents });
        Ok(Self { contents, people, model, terms: Mutex::default(), collected })
    }

    pub fn count(
        &self,
        batch: &TokenBatch,
        texts: &[NewText],
        progress: &Progress,
    ) -> anyhow::Result<()> {
        let mut counter = TermCounter::new(batch, self.model);
        let mut counts = Vec::new();
        let mut documents = Vec::new();
        for text in texts {
            progress.check()?;
            let new = text.new as usize;
            let head = self.contents.store.head(self.contents.new_document(new).copy)?;
            let thread = self.contents.thread_of_new(new);
            let context = ThreadContext {
                follows_others: thread.root() != self.contents.position_of_new(new),
                recipients: &recipient_names(&head),
                is_participant: &self.people.participants(thread),
            };
            let start = counts.len();
            let language = counter.count(text.within(batch), &context, &mut counts);
            let length = (counts.len() - start) as u32;
            let traits = traits_of(&head, || TextShape::of(batch, text.within(batch)));
            let mut fingerprint = Fingerprint::of(batch, text.within(batch), self.model);
            for name in &head.attachments {
                fingerprint.set_apart(link_hash(Some(name)));
            }
            documents.push(CountedDocument { start, length, language, traits, fingerprint });
        }

        let provisional_numbers = lock(&self.terms).add(&counter);
        for count in &mut counts {
            count.term = provisional_numbers[count.term as usize];
        }
        let mut collected = lock(&self.collected);
        let batch_start = collected.counts.append(&counts)?;
        for (text, mut document) in texts.iter().zip(documents) {
            document.start += batch_start;
            collected.documents[text.new as usize] = document;
        }
        Ok(())
    }

    /// Adds the new terms to the vocabulary.
    pub fn finish(self, vocabulary: &mut VocabularyWriter) -> io::Result<NewCounts> {
        let term_ids = into_inner(self.terms).write(self.contents, self.people, vocabulary)?;
        let Collected { counts, documents } = into_inner(self.collected);
        Ok(NewCounts { counts: counts.finish()?, documents, term_ids })
    }
}
