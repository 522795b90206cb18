//! Measuring search in a set, given queries and judgements of which documents answer them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, bail, ensure};
use foldhash::HashMap;

use super::view::View;
use crate::analysis::terms_of;
use crate::document::{Kind, Row};
use crate::eval::retrieval::{
    Hypothesis, Matching, Qrels, average_precision, canonical, precision_at_10,
};
use crate::ingest::{self, Options, Task};
use crate::progress::Progress;
use crate::search::{self, Found, Hit, Probe, Query, Via};

/// Rankings are cut here, as TREC's are.
const DEPTH: usize = 1000;

/// How well a set can be searched.
#[derive(Clone, Debug)]
pub struct Retrieval {
    /// How many queries were run.
    pub queries: usize,
    /// How many were left out for having no relevant document in the set.
    pub unjudged: usize,
    /// Whether the judgements number the queries by position rather than by id.
    pub by_position: bool,
    /// How many relevant documents the queries have in the set.
    pub relevant: usize,
    /// How many more the judgements name that are not in it.
    pub missing: usize,
    /// Whether the relevant documents resemble each other.
    pub hypothesis: Hypothesis,
    /// Plain search: any of the query's words, ranked by BM25.
    pub index: Ranking,
    /// Every document by its cosine with the query: the cluster search, if it read all clusters.
    pub vector: Ranking,
    /// Search by clusters.
    pub clusters: Ranking,
}

/// The results of one way of searching.
#[derive(Clone, Debug, Default)]
pub struct Ranking {
    /// Mean average precision.
    pub map: f64,
    /// Mean precision at ten.
    pub precision_at_10: f64,
    /// How many documents were scored for a query, on average.
    pub scored: f64,
    /// The relevant documents in the first [`Ranking::FOUND`] hits, each with its query.
    found: BTreeSet<(usize, Row)>,
}

impl Ranking {
    /// A document counts as found if it is among this many hits.
    pub const FOUND: usize = 100;

    /// How many relevant documents it found, over all queries.
    pub fn found(&self) -> usize {
        self.found.len()
    }

    /// How many of those the other did not find.
    pub fn found_only(&self, other: &Self) -> usize {
        self.found.difference(&other.found).count()
    }
}

/// A query, and the positions of its relevant documents.
type Topic<'a> = (&'a str, BTreeSet<u32>);

impl View {
    /// Tests the cluster hypothesis, and compares the ways of searching.
    pub(crate) fn retrieval(
        &self,
        queries: &Path,
        qrels: &Path,
        progress: &Progress,
    ) -> anyhow::Result<Retrieval> {
        let cannot_read = |path: &Path| format!("cannot read {}", path.display());
        let texts = read_queries(queries, progress).with_context(|| cannot_read(queries))?;
        let judgements = read_qrels(qrels).with_context(|| cannot_read(qrels))?;
        let ids: Vec<&str> = texts.iter().map(|(id, _)| id.as_str()).collect();
        let (matching, judged) = judgements.align(&ids);
        let named: usize = judged.iter().flatten().map(|documents| documents.len()).sum();
        ensure!(
            named > 0,
            "{} judges none of the queries in {}",
            qrels.display(),
            queries.display()
        );

        let positions: HashMap<&str, u32> =
            self.rows().iter().map(|&row| canonical(self.index().id(row))).zip(0..).collect();
        let topics = texts.iter().zip(judged).filter_map(|((_, text), documents)| {
            let relevant = documents?.iter().filter_map(|id| positions.get(id.as_str()).copied());
            Some((text.as_str(), relevant.collect::<BTreeSet<_>>())).filter(|t| !t.1.is_empty())
        });
        let topics: Vec<Topic> = topics.collect();
        ensure!(
            !topics.is_empty(),
            "no document that {} names is here; it must name them by their ids",
            qrels.display()
        );

        let sets: Vec<_> = topics.iter().map(|(_, relevant)| relevant.clone()).collect();
        let relevant = sets.iter().map(BTreeSet::len).sum();
        let search = |via| move |text: &str| self.search_for_any(text, via, progress);
        progress.begin("searching", 3 * topics.len() as u64);
        Ok(Retrieval {
            queries: topics.len(),
            unjudged: texts.len() - topics.len(),
            by_position: matching == Matching::Position,
            relevant,
            missing: named - relevant,
            hypothesis: self.with_input(|input| Hypothesis::new(input, &sets, progress))??,
            index: self.rank(&topics, search(Via::Index), progress)?,
            vector: self.rank(&topics, |text| Ok(self.compare_with_all(text)), progress)?,
            clusters: self.rank(&topics, search(Via::Clusters), progress)?,
        })
    }

    fn rank(
        &self,
        topics: &[Topic],
        search: impl Fn(&str) -> anyhow::Result<Found>,
        progress: &Progress,
    ) -> anyhow::Result<Ranking> {
        let (mut ranking, count) = (Ranking::default(), topics.len() as f64);
        for (query, (text, positions)) in topics.iter().enumerate() {
            progress.check()?;
            let relevant = positions.iter().map(|&at| self.rows()[at as usize]).collect();
            let Found { hits, scored } = search(text)?;
            let hits = search::best(self.index(), hits, DEPTH);
            let rows: Vec<Row> = hits.iter().map(|hit| hit.row).collect();
            ranking.map += average_precision(&rows, &relevant) / count;
            ranking.precision_at_10 += precision_at_10(&rows, &relevant) / count;
            ranking.scored += scored as f64 / count;
            let found = rows.into_iter().take(Ranking::FOUND).filter(|row| relevant.contains(row));
            ranking.found.extend(found.map(|row| (query, row)));
            progress.advance(1);
        }
        Ok(ranking)
    }

    /// Test queries are prose, so their words are alternatives and never operators.
    fn search_for_any(&self, text: &str, via: Via, progress: &Progress) -> anyhow::Result<Found> {
        let language = self.index().about().language;
        let words = text.split(|character: char| !character.is_alphanumeric());
        let telling = words.filter(|word| !terms_of(word, language).is_empty());
        let parts = telling.filter_map(|word| Query::parse(&word.to_lowercase()).ok());
        let query = Query::Or(parts.filter(|part| !part.wanted().is_empty()).collect());
        search::search(self.index(), &query, self.rows(), via, progress)
    }

    fn compare_with_all(&self, text: &str) -> Found {
        let probe = Probe::of_text(self.index(), text);
        let hits: Vec<Hit> = search::cosines(self.index(), &probe, self.rows());
        Found { hits, scored: self.len() }
    }
}

fn read_qrels(path: &Path) -> anyhow::Result<Qrels> {
    Ok(encoding_rs::UTF_8.decode(&std::fs::read(path)?).0.parse()?)
}

/// The ids and texts of the queries in a file of any format that documents come in, in its order.
fn read_queries(path: &Path, progress: &Progress) -> anyhow::Result<Vec<(String, String)>> {
    ensure!(!path.metadata()?.is_dir(), "it is a folder");
    let options = Options::default();
    let listing = ingest::list(&[std::path::absolute(path)?], &options, progress)?;
    let tasks: Vec<_> = listing.inputs.iter().map(|input| Task { input, resume: None }).collect();
    let records = Mutex::new(Vec::new());
    let keep = |_, found: ingest::Found| {
        records.lock().unwrap_or_else(PoisonError::into_inner).push(found);
        Ok(())
    };
    let outcomes = ingest::read(&tasks, &options, &progress.apart(), &keep)?;
    // One query missed would shift all that are matched by position.
    if let Some(skipped) = outcomes.iter().flat_map(|o| &o.skipped).chain(&listing.skipped).next() {
        bail!("{}", skipped.reason);
    }
    let mut records = records.into_inner().unwrap_or_else(PoisonError::into_inner);
    records.sort_by_key(|found| (found.extent.member.clone(), found.extent.bytes.start));

    let mut queries = Vec::new();
    for document in records.into_iter().map(|found| found.document) {
        if document.kind == Kind::File {
            queries.extend(by_line(&document.text));
            continue;
        }
        let first_column = document.fields.into_iter().next().map(|(_, value)| value);
        let text = format!("{} {}", document.title.unwrap_or_default(), document.text);
        queries.push((document.own_id.or(first_column), text));
    }
    let numbered = queries.into_iter().zip(1usize..);
    Ok(numbered.map(|((id, text), place)| (id.unwrap_or(place.to_string()), text)).collect())
}

/// A query on each line. If every line starts with a word that ends in a digit, that is its id.
fn by_line(text: &str) -> Vec<(Option<String>, String)> {
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    let with_id = |line: &str| {
        let (id, text) = line.split_once([' ', '\t', ',', ';'])?;
        let id = id.trim_end_matches(['.', ':']);
        id.ends_with(|c: char| c.is_ascii_digit()).then(|| (Some(id.to_owned()), text.to_owned()))
    };
    let queries: Option<Vec<_>> = lines().map(with_id).collect();
    queries.unwrap_or_else(|| lines().map(|line| (None, line.to_owned())).collect())
}
