//! The terms of a collection, and the lines and phrases that were learned before counting them.
//!
//! A term keeps its number, weight and spelling until the model is learned again.

use std::io;

use bytemuck::{Pod, Zeroable};

use super::error::Damaged;
use super::order::write_merged;
use super::storage::{Column, Commit, Draft, Lists, columns, expect_length};
use crate::analysis::{BoilerplateLine, Language, TermKey, TextModel};
use crate::vector::TermId;

columns! {
    /// By term: a hash of its stem.
    keys: Column<TermKey> = Append "term_keys",
    /// By term: how common it is.
    weights: Column<TermWeight> = Append "term_weights",
    /// By term: how it is usually written.
    spellings: Lists<u8> = Append "spellings",
    /// The terms, sorted by key.
    key_order: Column<TermId> = Rewrite "term_order",
    /// The lines that many documents repeat.
    boilerplate: Column<BoilerplateLine> = Append "boilerplate",
    /// The pairs of words that count as one term.
    phrases: Column<[u32; 2]> = Append "phrases",
}

/// How common a term was when it entered the vocabulary.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct TermWeight {
    pub idf: f32,
    /// From the top: one bit for a name, the title share in seven, and the documents in 24.
    packed: u32,
}

impl TermWeight {
    const NAME_FLAG: u32 = 1 << 31;
    const TITLE_SHIFT: u32 = 24;
    const TITLE_STEPS: u32 = 127;
    const MAX_DOCUMENTS: u32 = (1 << Self::TITLE_SHIFT) - 1;

    /// A term that some `documents` hold, `titles` of them in their title.
    pub fn new(documents: u32, titles: u32, collection_size: usize, is_name: bool) -> Self {
        let idf = ((1.0 + collection_size as f32) / (1.0 + documents as f32)).ln() + 1.0;
        let flag = if is_name { Self::NAME_FLAG } else { 0 };
        let title_share = (titles as f32 / documents.max(1) as f32).min(1.0);
        let title_steps = (title_share * Self::TITLE_STEPS as f32).round() as u32;
        let packed = flag | (title_steps << Self::TITLE_SHIFT) | documents.min(Self::MAX_DOCUMENTS);
        Self { idf, packed }
    }

    /// How many documents hold the term.
    #[inline]
    pub fn documents(self) -> u32 {
        self.packed & Self::MAX_DOCUMENTS
    }

    /// The share of those documents that have it in their title.
    pub fn title_share(self) -> f32 {
        ((self.packed >> Self::TITLE_SHIFT) & Self::TITLE_STEPS) as f32 / Self::TITLE_STEPS as f32
    }

    /// Whether the term is mainly the name of a sender.
    pub fn is_name(self) -> bool {
        self.packed & Self::NAME_FLAG != 0
    }
}

pub struct Vocabulary {
    columns: Columns,
    usual_language: Language,
}

impl Vocabulary {
    pub(super) fn open(commit: &Commit) -> io::Result<Self> {
        let columns = Columns::open(commit)?;
        let terms = columns.keys.len();
        expect_length("term_weights", columns.weights.len(), terms)?;
        expect_length("spellings", columns.spellings.count(), terms)?;
        expect_length("term_order", columns.key_order.len(), terms)?;
        Ok(Self { columns, usual_language: commit.about().language })
    }

    pub fn term_count(&self) -> usize {
        self.columns.keys.len()
    }

    pub fn find(&self, key: TermKey) -> Option<TermId> {
        let Columns { keys, key_order, .. } = &self.columns;
        let position = key_order.partition_point(|term| keys[term.index()] < key);
        if position == key_order.len() {
            return None;
        }
        let term = key_order[position];
        if keys[term.index()] == key { Some(term) } else { None }
    }

    /// A term as it is usually written.
    pub fn spelling(&self, term: TermId) -> Result<&str, Damaged> {
        self.columns.spellings.text(term.index())
    }

    #[inline]
    pub fn weight(&self, term: TermId) -> TermWeight {
        self.columns.weights[term.index()]
    }

    /// What the documents' terms were counted by, and what an update must count by too.
    pub fn model(&self) -> TextModel {
        TextModel::new(self.usual_language, &self.columns.boilerplate, &self.columns.phrases)
    }
}

/// The keys and weights of the terms that have been written so far.
pub struct TermTable {
    keys: Column<TermKey>,
    weights: Column<TermWeight>,
}

impl TermTable {
    #[inline]
    pub fn key(&self, term: TermId) -> TermKey {
        self.keys[term.index()]
    }

    /// By term: its weight.
    #[inline]
    pub fn weights(&self) -> &[TermWeight] {
        &self.weights
    }
}

pub struct VocabularyWriter {
    columns: ColumnWriters,
}

impl VocabularyWriter {
    pub(super) fn new(draft: &Draft) -> io::Result<Self> {
        Ok(Self { columns: ColumnWriters::new(draft)? })
    }

    /// Writes what was learned, which only a commit that starts from nothing does.
    pub fn write_model(
        &mut self,
        boilerplate: &[BoilerplateLine],
        phrases: &[[u32; 2]],
    ) -> io::Result<()> {
        self.columns.boilerplate.extend(boilerplate)?;
        self.columns.phrases.extend(phrases)
    }

    /// Adds a term that the index does not have yet.
    pub fn add(&mut self, key: TermKey, weight: TermWeight, spelling: &str) -> io::Result<TermId> {
        let term = TermId(self.columns.keys.count() as u32);
        self.columns.keys.push(key)?;
        self.columns.weights.push(weight)?;
        self.columns.spellings.push(spelling.as_bytes())?;
        Ok(term)
    }

    /// Makes all terms findable by their keys. It is called once, after the last term is added.
    pub fn write_order(&mut self, base: Option<&Vocabulary>) -> io::Result<TermTable> {
        let keys = self.columns.keys.map()?;
        let old: &[TermId] = base.map_or(&[], |base| &base.columns.key_order);
        let new = (old.len() as u32..keys.len() as u32).map(TermId);
        write_merged(old, new, |term| keys[term.index()], &mut self.columns.key_order)?;
        Ok(TermTable { keys, weights: self.columns.weights.map()? })
    }

    pub(super) fn finish(self, draft: &mut Draft) -> io::Result<()> {
        self.columns.finish(draft)
    }
}
