//! The spooled batches to postings and term counts, by a model that is learned from them or reused.

use std::sync::Mutex;

use foldhash::HashMap;
use rayon::prelude::*;

use super::Contents;
use super::intake::{Spools, lock, unlock};
use super::people::People;
use super::vocabulary::Vocabulary;
use crate::analysis::{
    Batch, Count, Counter, Evidence, Example, Language, Model, Surroundings, Text, Tokeniser,
};
use crate::index::{Column, ColumnWriter, Writer, write_segment};
use crate::progress::Progress;
use crate::vector::TermId;

/// About how many documents boilerplate is learned from, and how many phrases.
const LINE_SAMPLE: usize = 120_000;
const PHRASE_SAMPLE: usize = 60_000;

/// The term counts of the new documents, which are numbered by their place in `Contents::new`.
pub struct Counted {
    counts: Column<Count>,
    /// By document: where its counts start, how many there are, and its language.
    documents: Vec<(usize, u32, Language)>,
    /// By the number that a term had while counting: its id.
    ids: Vec<TermId>,
    /// The documents in the order of tantivy's segments.
    pub addresses: Vec<u32>,
    pub usual_language: Language,
}

impl Counted {
    pub fn counts(&self, document: usize) -> impl Iterator<Item = Count> {
        let (start, length, _) = self.documents[document];
        let counts = self.counts[start..][..length as usize].iter();
        counts.map(|count| Count { term: self.ids[count.term as usize].0, ..*count })
    }

    pub fn language(&self, document: usize) -> Language {
        self.documents[document].2
    }
}

/// By spool: the texts that stand for new documents, and which those are.
type Chosen = Vec<Vec<(usize, u32)>>;

pub fn analyse(
    mut spools: Spools,
    contents: &Contents,
    people: &People,
    writer: &mut Writer,
    progress: &Progress,
) -> anyhow::Result<Counted> {
    let chosen = choose(&mut spools, contents)?;
    let model = match contents.base {
        Some(base) => {
            Model::new(base.about().language, &base.columns.boilerplate, &base.columns.phrases)
        }
        None => {
            let lessons = learn(&spools, &chosen, contents, progress)?.conclude();
            writer.columns.boilerplate.extend(&lessons.lines)?;
            writer.columns.phrases.extend(&lessons.phrases)?;
            Model::new(lessons.language, &lessons.lines, &lessons.phrases)
        }
    };

    progress.begin("indexing", contents.new.len() as u64);
    let vocabulary = Mutex::new(Vocabulary::default());
    let shared = Mutex::new((
        ColumnWriter::scratch(&writer.folder)?,
        vec![Default::default(); contents.new.len()],
    ));
    let count = |batch: &Batch, chosen: &[(usize, u32)]| {
        let mut counter = Counter::new(batch, &model);
        let (mut counts, mut documents) = (Vec::new(), Vec::new());
        for &(text, document) in chosen {
            progress.check()?;
            let thread = contents.threads[contents.new[document as usize] as usize];
            let around = Surroundings {
                has_thread: contents.thread_sizes[thread as usize] > 1,
                is_participant: &people.participants(thread),
            };
            let start = counts.len();
            let language = counter.count(batch.texts[text], &around, &mut counts);
            documents.push((document, start, (counts.len() - start) as u32, language));
        }
        let numbers = lock(&vocabulary).add(&counter);
        counts.iter_mut().for_each(|count| count.term = numbers[count.term as usize]);
        let (column, places) = &mut *lock(&shared);
        for (document, start, length, language) in documents {
            places[document as usize] = (column.position() + start, length, language);
        }
        anyhow::Ok(column.extend(&counts)?)
    };
    let segments = each_batch(&spools, &chosen, |batch, chosen| {
        let texts: Vec<Text> = chosen.iter().map(|&(text, _)| batch.texts[text]).collect();
        let (segment, counted) = rayon::join(
            || write_segment(&writer.tantivy, batch, &texts, &model),
            || count(batch, chosen),
        );
        progress.advance(chosen.len() as u64);
        counted.and(Ok(segment?))
    })?;
    writer.segments.extend(segments);

    let ids = unlock(vocabulary).write(
        contents.base,
        contents.documents.len(),
        people,
        &mut writer.columns,
    )?;
    let (mut counts, documents) = unlock(shared);
    let addresses = chosen.into_iter().flatten().map(|(_, document)| document).collect();
    Ok(Counted { counts: counts.map()?, documents, ids, addresses, usual_language: model.language })
}

/// Works on the batches in order, with no more of them in memory than there are threads.
fn each_batch<T: Send>(
    spools: &Spools,
    chosen: &Chosen,
    work: impl Fn(&Batch, &[(usize, u32)]) -> anyhow::Result<T> + Sync,
) -> anyhow::Result<Vec<T>> {
    let jobs =
        spools.spools.iter().zip(chosen).filter(|(_, chosen)| !chosen.is_empty()).enumerate();
    let done = jobs
        .par_bridge()
        .map(|(at, (spool, chosen))| Ok((at, spools.with(spool, |batch| work(batch, chosen))??)));
    let mut done = done.collect::<anyhow::Result<Vec<_>>>()?;
    done.sort_by_key(|&(at, _)| at);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}

/// Finds each new document's text. One whose copy was stored by an earlier run is split now.
fn choose(spools: &mut Spools, contents: &Contents) -> anyhow::Result<Chosen> {
    let copy_of = |document: u32| contents.documents[contents.new[document as usize] as usize].copy;
    let all = 0..contents.new.len() as u32;
    let by_copy: HashMap<u32, u32> =
        all.clone().map(|document| (copy_of(document), document)).collect();
    let texts = |copies: &[u32]| {
        copies
            .iter()
            .enumerate()
            .filter_map(|(text, copy)| Some((text, *by_copy.get(copy)?)))
            .collect()
    };
    let mut chosen: Chosen = spools.spools.par_iter().map(|spool| texts(&spool.copies)).collect();

    let mut found = vec![false; contents.new.len()];
    chosen.iter().flatten().for_each(|&(_, document)| found[document as usize] = true);
    let missing: Vec<u32> = all.filter(|&document| !found[document as usize]).collect();
    let (mut tokeniser, mut reader) = (Tokeniser::default(), contents.store.reader());
    for &document in &missing {
        tokeniser.add(&reader.document(copy_of(document))?);
    }
    spools.hold(tokeniser.batch, Vec::new());
    chosen.push(missing.into_iter().enumerate().collect());
    Ok(chosen)
}

fn learn(
    spools: &Spools,
    chosen: &Chosen,
    contents: &Contents,
    progress: &Progress,
) -> anyhow::Result<Evidence> {
    progress.begin("learning footers and phrases", contents.new.len() as u64);
    let among = |sample: usize, key: u64| (key % contents.new.len() as u64) < sample as u64;
    let evidence = each_batch(spools, chosen, |batch, chosen| {
        progress.check()?;
        let mut evidence = Evidence::default();
        for &(text, document) in chosen {
            let document = &contents.documents[contents.new[document as usize] as usize];
            if among(LINE_SAMPLE, document.key) {
                let facts = contents.store.facts(document.copy);
                let subject =
                    if facts.subject_words > 0 { facts.subject } else { facts.identity as u32 };
                let is_message = batch.texts[text].is_message();
                let sender = if is_message { facts.author as u32 } else { 0 };
                let example =
                    Example { subject, sender, for_phrases: among(PHRASE_SAMPLE, document.key) };
                evidence.add(batch, batch.texts[text], example);
            }
        }
        progress.advance(chosen.len() as u64);
        Ok(evidence)
    })?;
    Ok(evidence.into_iter().reduce(Evidence::merge).unwrap_or_default())
}
