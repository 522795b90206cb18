//! Which texts of the batches stand for new documents. The others are further copies.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::analysis::{TokenBatch, TokenisedText, Tokeniser};
use crate::build::contents::Contents;
use crate::build::read::Batches;
use crate::index::{CopyId, Damaged};

/// The text of one new document.
#[derive(Clone, Copy)]
pub struct NewText {
    /// Its position in its batch.
    position: u32,
    /// The document's position among the new ones.
    pub new: u32,
}

impl NewText {
    pub fn within(self, batch: &TokenBatch) -> TokenisedText {
        batch.texts[self.position as usize]
    }
}

/// Exactly one text for every new document.
pub struct NewTexts {
    batches: Batches,
    by_batch: Vec<Vec<NewText>>,
}

impl NewTexts {
    pub fn find(mut batches: Batches, contents: &Contents) -> Result<Self, Damaged> {
        let all_new = 0..contents.new_count() as u32;
        let copy_of = |new: u32| contents.new_document(new as usize).copy;
        let new_by_copy: HashMap<CopyId, u32> =
            all_new.clone().map(|new| (copy_of(new), new)).collect();
        let texts_of_batch = |number: usize| {
            let mut texts = Vec::new();
            for (position, copy) in (0..).zip(batches.copies(number)) {
                if let Some(&new) = new_by_copy.get(copy) {
                    texts.push(NewText { position, new });
                }
            }
            texts
        };
        let mut by_batch: Vec<Vec<NewText>> =
            (0..batches.count()).into_par_iter().map(texts_of_batch).collect();

        // A copy that an earlier run stored is in no batch, so it is split into words now.
        let mut has_text = vec![false; contents.new_count()];
        for text in by_batch.iter().flatten() {
            has_text[text.new as usize] = true;
        }
        let mut tokeniser = Tokeniser::default();
        let mut reader = contents.store.reader();
        let mut late_texts = Vec::new();
        let mut late_copies = Vec::new();
        for (position, new) in (0..).zip(all_new.filter(|&new| !has_text[new as usize])) {
            tokeniser.add(&reader.document(copy_of(new))?);
            late_texts.push(NewText { position, new });
            late_copies.push(copy_of(new));
        }
        batches.add(tokeniser.batch, late_copies);
        by_batch.push(late_texts);
        Ok(Self { batches, by_batch })
    }

    /// Works on each batch that has new texts, and gives the results in the order of the batches.
    pub fn map_batches<T: Send>(
        &self,
        work: impl Fn(&TokenBatch, &[NewText]) -> anyhow::Result<T> + Sync,
    ) -> anyhow::Result<Vec<T>> {
        let jobs = self.by_batch.iter().enumerate().filter(|(_, texts)| !texts.is_empty());
        // A bridge hands out one batch at a time, so no more are in memory than there are threads.
        let mut results = jobs
            .par_bridge()
            .map(|(number, texts)| {
                let result = self.batches.with_batch(number, |batch| work(batch, texts))?;
                Ok((number, result))
            })
            .collect::<anyhow::Result<Vec<_>>>()?;
        results.sort_by_key(|&(number, _)| number);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
