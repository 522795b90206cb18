//! Finding words in the postings, and scoring them by BM25 over the zones of a document.

use std::io;

use foldhash::HashMap;
use tantivy::postings::TermInfo;
use tantivy::query::{EnableScoring, PhrasePrefixQuery, PhraseQuery};
use tantivy::schema::IndexRecordOption;
use tantivy::{InvertedIndexReader, SegmentReader, Term};

use super::forms::{Forms, LanguageSet};
use super::hit::Hit;
use super::query::{Matching, Words};
use crate::analysis::Zone;
use crate::document::Row;
use crate::index::{Index, Postings, zone_field};
use crate::progress::Progress;

/// BM25's k1 and b. These are the usual values, which tantivy scores phrases with too.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.75;

/// The live documents that hold the words in any of some zones, in no order. Each zone comes with
/// what an occurrence there counts for.
pub fn score(
    index: &Index,
    words: &Words,
    zones: &[(Zone, f32)],
    progress: &Progress,
) -> anyhow::Result<Vec<Hit>> {
    let postings = index.postings()?;
    let found = match words.folded.as_slice() {
        [] => Vec::new(),
        [word] => find_word(index, postings, word, words.matching, zones, progress)?,
        _ => find_phrase(postings, words, zones, progress)?,
    };
    let mut hits = Vec::with_capacity(found.len());
    for hit in found {
        if index.is_live(hit.row)? {
            hits.push(hit);
        }
    }
    Ok(hits)
}

/// The scores of one segment's documents.
#[derive(Default)]
struct SegmentScores {
    by_document: Vec<f32>,
    /// Those whose score is not zero, so that a rare word costs no pass over all.
    scored: Vec<u32>,
}

impl SegmentScores {
    /// `score` is above zero.
    #[inline]
    fn add(&mut self, document: u32, score: f32) {
        let sum = &mut self.by_document[document as usize];
        if *sum == 0.0 {
            self.scored.push(document);
        }
        *sum += score;
    }
}

/// The documents to which `score` adds something. It is called for each segment, with the rows of
/// its documents.
fn score_segments(
    postings: Postings,
    mut score: impl FnMut(&SegmentReader, &[Row], &mut SegmentScores) -> anyhow::Result<()>,
) -> anyhow::Result<Vec<Hit>> {
    let mut hits = Vec::new();
    let mut scores = SegmentScores::default();
    for (segment, rows) in postings.segments() {
        if scores.by_document.len() < rows.len() {
            scores.by_document.resize(rows.len(), 0.0);
        }
        score(segment, rows, &mut scores)?;
        hits.extend(scores.scored.drain(..).map(|document| Hit {
            row: rows[document as usize],
            score: std::mem::take(&mut scores.by_document[document as usize]),
        }));
    }
    Ok(hits)
}

/// All forms of the word, in all zones, add up to one frequency, which is saturated once.
fn find_word(
    index: &Index,
    postings: Postings,
    word: &str,
    matching: Matching,
    zones: &[(Zone, f32)],
    progress: &Progress,
) -> anyhow::Result<Vec<Hit>> {
    let mut zone_scorers = Vec::new();
    for &(zone, boost) in zones {
        let average_length = average_length(postings, zone)?;
        zone_scorers.push(ZoneScorer { index, zone, boost, average_length, progress });
    }
    let mut finder = SpellingFinder::new(index, word, matching);
    let mut hits = score_segments(postings, |segment, rows, frequencies| {
        for scorer in &zone_scorers {
            scorer.add_frequencies(segment, &mut finder, rows, frequencies)?;
        }
        Ok(())
    })?;

    let documents = postings.document_count() as f32;
    let found = hits.len() as f32;
    let idf = (1.0 + (documents - found + 0.5) / (found + 0.5)).ln();
    for hit in &mut hits {
        hit.score *= idf * (SATURATION + 1.0) / (hit.score + SATURATION);
    }
    Ok(hits)
}

/// In words, and at least one.
fn average_length(postings: Postings, zone: Zone) -> tantivy::Result<f32> {
    let mut words = 0;
    for segment in postings.searcher().segment_readers() {
        words += segment.inverted_index(zone_field(zone))?.total_num_tokens();
    }
    Ok((words as f32 / postings.document_count() as f32).max(1.0))
}

struct ZoneScorer<'a> {
    index: &'a Index,
    zone: Zone,
    boost: f32,
    average_length: f32,
    progress: &'a Progress,
}

impl ZoneScorer<'_> {
    /// Adds how often each document of a segment has the word, allowing for its length.
    fn add_frequencies(
        &self,
        segment: &SegmentReader,
        finder: &mut SpellingFinder,
        rows: &[Row],
        frequencies: &mut SegmentScores,
    ) -> anyhow::Result<()> {
        let inverted = segment.inverted_index(zone_field(self.zone))?;
        let lengths = segment.get_fieldnorms_reader(zone_field(self.zone))?;
        let documents = self.index.documents();
        for (spelling, languages) in finder.spellings_in(&inverted)? {
            self.progress.check()?;
            let mut block = inverted
                .read_block_postings_from_terminfo(&spelling, IndexRecordOption::WithFreqs)?;
            while !block.docs().is_empty() {
                for (&document, &count) in block.docs().iter().zip(block.freqs()) {
                    let is_a_form_here = languages == LanguageSet::ALL
                        || languages.contains(documents.language(rows[document as usize]));
                    if is_a_form_here {
                        let length = lengths.fieldnorm(document) as f32 / self.average_length;
                        let divisor = 1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length;
                        frequencies.add(document, self.boost * count as f32 / divisor);
                    }
                }
                block.advance();
            }
        }
        Ok(())
    }
}

/// Finds the indexed spellings that one word of a query stands for.
struct SpellingFinder<'a> {
    word: &'a str,
    matching: Matching,
    forms: Forms,
    /// Every segment and zone has much the same words, which need be stemmed only once.
    stemmed: HashMap<Vec<u8>, LanguageSet>,
}

impl<'a> SpellingFinder<'a> {
    fn new(index: &Index, word: &'a str, matching: Matching) -> Self {
        // A single letter has no other forms, and would have every word that starts with it stemmed.
        let is_letter = matching == Matching::Forms && word.len() == 1;
        let matching = if is_letter { Matching::Exact } else { matching };
        Self { word, matching, forms: Forms::new(index, word), stemmed: HashMap::default() }
    }

    /// Each spelling, with the languages in which it counts.
    fn spellings_in(
        &mut self,
        inverted: &InvertedIndexReader,
    ) -> io::Result<Vec<(TermInfo, LanguageSet)>> {
        let mut spellings = Vec::new();
        match self.matching {
            Matching::Exact => {
                if let Some(term) = inverted.terms().get(self.word)? {
                    spellings.push((term, LanguageSet::ALL));
                }
            }
            Matching::Prefix => for_each_with_prefix(inverted, self.word, |_, term| {
                spellings.push((term.clone(), LanguageSet::ALL));
            })?,
            Matching::Forms => for_each_with_prefix(inverted, &self.forms.prefix, |word, term| {
                let languages = self.stemmed.get(word).copied().unwrap_or_else(|| {
                    let languages = self.forms.languages_of(&String::from_utf8_lossy(word));
                    self.stemmed.insert(word.to_vec(), languages);
                    languages
                });
                if languages != LanguageSet::NONE {
                    spellings.push((term.clone(), languages));
                }
            })?,
        }
        Ok(spellings)
    }
}

fn for_each_with_prefix(
    inverted: &InvertedIndexReader,
    prefix: &str,
    mut visit: impl FnMut(&[u8], &TermInfo),
) -> io::Result<()> {
    let mut stream = inverted.terms().range().ge(prefix).into_stream()?;
    while stream.advance() && stream.key().starts_with(prefix.as_bytes()) {
        visit(stream.key(), stream.value());
    }
    Ok(())
}

fn find_phrase(
    postings: Postings,
    words: &Words,
    zones: &[(Zone, f32)],
    progress: &Progress,
) -> anyhow::Result<Vec<Hit>> {
    let scoring = EnableScoring::enabled_from_searcher(postings.searcher());
    let mut zone_weights = Vec::new();
    for &(zone, boost) in zones {
        // tantivy has saturated these scores already, so a full boost would count for too much.
        zone_weights.push((phrase_query(postings, words, zone)?.weight(scoring)?, boost.sqrt()));
    }
    score_segments(postings, |segment, _, scores| {
        for (weight, boost) in &zone_weights {
            progress.check()?;
            weight.for_each(segment, &mut |document, score| {
                // A match must score above zero to be a hit.
                scores.add(document, boost * score.max(f32::EPSILON));
            })?;
        }
        Ok(())
    })
}

fn phrase_query(
    postings: Postings,
    words: &Words,
    zone: Zone,
) -> tantivy::Result<Box<dyn tantivy::query::Query>> {
    let field = zone_field(zone);
    let terms = words.folded.iter().map(|word| Term::from_field_text(field, word)).collect();
    let (Matching::Prefix, Some(prefix)) = (words.matching, words.folded.last()) else {
        return Ok(Box::new(PhraseQuery::new(terms)));
    };
    // tantivy tries only so many words for the prefix, and sets memory aside for them all.
    let mut most_words = 0;
    for segment in postings.searcher().segment_readers() {
        let mut count = 0;
        for_each_with_prefix(&*segment.inverted_index(field)?, prefix, |_, _| count += 1)?;
        most_words = most_words.max(count);
    }
    let mut query = PhrasePrefixQuery::new(terms);
    query.set_max_expansions(most_words);
    Ok(Box::new(query))
}
