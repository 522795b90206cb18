//! Finding words in the postings, and scoring them by BM25 over the zones of a document.

use foldhash::HashMap;
use tantivy::postings::TermInfo;
use tantivy::query::{EnableScoring, PhrasePrefixQuery, PhraseQuery, Query};
use tantivy::schema::IndexRecordOption;
use tantivy::{InvertedIndexReader, Searcher, Term};

use super::Hit;
use super::forms::{Forms, Languages};
use super::query::{Matching, Within, Words};
use crate::document::Row;
use crate::index::{Index, Zone};
use crate::progress::Progress;

const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.75;

fn zones(within: Within) -> &'static [(Zone, f32)] {
    match within {
        Within::Text => &[(Zone::Title, 3.0), (Zone::Body, 1.0), (Zone::Quote, 0.2)],
        Within::Subject => &[(Zone::Title, 1.0), (Zone::Tag, 0.5)],
        Within::Body => &[(Zone::Body, 1.0), (Zone::Quote, 0.2)],
        Within::Footer => &[(Zone::Footer, 1.0)],
    }
}

/// The live documents that hold the words, in row order.
pub fn find(index: &Index, words: &Words, progress: &Progress) -> anyhow::Result<Vec<Hit>> {
    let searcher = index.searcher()?;
    let mut hits = match words.folded.as_slice() {
        [] => Vec::new(),
        [word] => find_word(index, searcher, word, words, progress)?,
        _ => find_phrase(index, searcher, words, progress)?,
    };
    hits.retain(|hit| index.is_live(hit.row));
    hits.sort_unstable_by_key(|hit| hit.row);
    Ok(hits)
}

/// Sums what `visit` finds in each segment, given the segment's rows and a score for each.
fn by_segment(
    index: &Index,
    searcher: &Searcher,
    mut visit: impl FnMut(&tantivy::SegmentReader, &[Row], &mut [f32]) -> anyhow::Result<()>,
) -> anyhow::Result<Vec<Hit>> {
    let mut addresses = &index.columns.addresses[..];
    let (mut hits, mut scores) = (Vec::new(), Vec::new());
    for segment in searcher.segment_readers() {
        let rows;
        (rows, addresses) = addresses.split_at(segment.max_doc() as usize);
        scores.clear();
        scores.resize(rows.len(), 0.0);
        visit(segment, rows, &mut scores)?;
        hits.extend(
            std::iter::zip(rows, &scores)
                .filter(|&(_, &score)| score > 0.0)
                .map(|(&row, &score)| Hit { row, score }),
        );
    }
    Ok(hits)
}

fn find_word(
    index: &Index,
    searcher: &Searcher,
    word: &str,
    words: &Words,
    progress: &Progress,
) -> anyhow::Result<Vec<Hit>> {
    let documents = index.columns.addresses.len() as f32;
    let mut averages = Vec::new();
    for (zone, _) in zones(words.within) {
        let sizes = searcher
            .segment_readers()
            .iter()
            .map(|s| Ok(s.inverted_index(zone.field())?.total_num_tokens()));
        averages.push((sizes.sum::<tantivy::Result<u64>>()? as f32 / documents).max(1.0));
    }
    let mut speller = Speller {
        word,
        matching: words.matching,
        forms: Forms::new(index, word),
        judged: HashMap::default(),
    };
    let mut hits = by_segment(index, searcher, |segment, rows, scores| {
        for (&(zone, boost), average) in zones(words.within).iter().zip(&averages) {
            let (inverted, lengths) = (
                segment.inverted_index(zone.field())?,
                segment.get_fieldnorms_reader(zone.field())?,
            );
            for (term, languages) in speller.terms(&inverted)? {
                progress.check()?;
                let mut postings = inverted
                    .read_block_postings_from_terminfo(&term, IndexRecordOption::WithFreqs)?;
                while !postings.docs().is_empty() {
                    for (&document, &count) in postings.docs().iter().zip(postings.freqs()) {
                        let language = || index.columns.languages[rows[document as usize].index()];
                        if languages == Languages::MAX || languages >> language().index() & 1 == 1 {
                            let length = lengths.fieldnorm(document) as f32 / average;
                            scores[document as usize] += boost * count as f32
                                / (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length);
                        }
                    }
                    postings.advance();
                }
            }
        }
        Ok(())
    })?;
    let found = hits.len() as f32;
    let idf = (1.0 + (documents - found + 0.5) / (found + 0.5)).ln();
    hits.iter_mut()
        .for_each(|hit| hit.score *= idf * (SATURATION + 1.0) / (hit.score + SATURATION));
    Ok(hits)
}

/// Finds the indexed spellings that one word of a query stands for.
struct Speller<'a> {
    word: &'a str,
    matching: Matching,
    forms: Forms,
    /// Every segment and zone has much the same words, which need be stemmed only once.
    judged: HashMap<Vec<u8>, Languages>,
}

impl Speller<'_> {
    fn terms(
        &mut self,
        inverted: &InvertedIndexReader,
    ) -> std::io::Result<Vec<(TermInfo, Languages)>> {
        let prefix = match self.matching {
            Matching::Forms if self.word.len() > 1 => &self.forms.prefix,
            Matching::Prefix => self.word,
            _ => {
                return Ok(inverted
                    .terms()
                    .get(self.word)?
                    .map(|term| (term, Languages::MAX))
                    .into_iter()
                    .collect());
            }
        };
        let mut stream = inverted.terms().range().ge(prefix).into_stream()?;
        let mut terms = Vec::new();
        while stream.advance() && stream.key().starts_with(prefix.as_bytes()) {
            let languages = match self.matching {
                Matching::Prefix => Languages::MAX,
                _ => *(self.judged.entry(stream.key().to_vec())).or_insert_with_key(|other| {
                    self.forms.languages(&String::from_utf8_lossy(other))
                }),
            };
            terms.extend((languages != 0).then(|| (stream.value().clone(), languages)));
        }
        Ok(terms)
    }
}

fn find_phrase(
    index: &Index,
    searcher: &Searcher,
    words: &Words,
    progress: &Progress,
) -> anyhow::Result<Vec<Hit>> {
    let mut weights = Vec::new();
    for &(zone, boost) in zones(words.within) {
        let terms =
            words.folded.iter().map(|word| Term::from_field_text(zone.field(), word)).collect();
        let query: Box<dyn Query> = if words.matching == Matching::Prefix {
            let mut query = PhrasePrefixQuery::new(terms);
            query.set_max_expansions(u32::MAX);
            Box::new(query)
        } else {
            Box::new(PhraseQuery::new(terms))
        };
        weights.push((query.weight(EnableScoring::enabled_from_searcher(searcher))?, boost.sqrt()));
    }
    by_segment(index, searcher, |segment, _, scores| {
        for (weight, boost) in &weights {
            progress.check()?;
            weight.for_each(segment, &mut |document, score| {
                scores[document as usize] += boost * score.max(f32::EPSILON)
            })?;
        }
        Ok(())
    })
}
