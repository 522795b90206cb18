//! Measuring search in a set, given queries and judgements of which documents answer them.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, ensure};
use foldhash::HashMap;

use super::hypothesis::Hypothesis;
use super::precision::{average_precision, precision_at_10};
use super::qrels::{Qrels, QueryNumbering, canonical};
use super::queries::{TestQuery, read_queries};
use crate::analysis::terms_of;
use crate::browse::{Row, View};
use crate::progress::Progress;
use crate::search::{self, Probe, Query, SearchResults, Via};

/// Rankings are cut here, as TREC's are.
const RANKING_DEPTH: usize = 1000;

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
    /// The relevant documents that were found, each with the number of its query.
    found: BTreeSet<(usize, Row)>,
}

impl Ranking {
    /// A document counts as found if it is among this many hits.
    pub const FOUND_DEPTH: usize = 100;

    /// How many relevant documents it found, over all queries.
    pub fn found(&self) -> usize {
        self.found.len()
    }

    /// How many of those the other did not find.
    pub fn found_only(&self, other: &Self) -> usize {
        self.found.difference(&other.found).count()
    }
}

/// A query that has relevant documents in the set.
struct JudgedQuery<'a> {
    text: &'a str,
    /// Their positions in the view.
    relevant: BTreeSet<u32>,
}

/// Tests the cluster hypothesis, and compares the ways of searching.
pub fn evaluate_retrieval(
    view: &View,
    queries_file: &Path,
    qrels_file: &Path,
    progress: &Progress,
) -> anyhow::Result<Retrieval> {
    let queries_name = queries_file.display();
    let qrels_name = qrels_file.display();
    let queries = read_queries(queries_file, progress)
        .with_context(|| format!("cannot read {queries_name}"))?;
    let qrels = read_qrels(qrels_file).with_context(|| format!("cannot read {qrels_name}"))?;
    let ids: Vec<&str> = queries.iter().map(|query| query.id.as_str()).collect();
    let (numbering, relevant_ids) = qrels.align(&ids);
    let named: usize = relevant_ids.iter().flatten().map(|ids| ids.len()).sum();
    ensure!(named > 0, "{qrels_name} judges none of the queries in {queries_name}");

    let judged = judged_queries(view, &queries, &relevant_ids)?;
    ensure!(
        !judged.is_empty(),
        "no document that {qrels_name} names is here; it must name them by their ids"
    );
    let relevant_sets: Vec<_> = judged.iter().map(|query| query.relevant.clone()).collect();
    let relevant = relevant_sets.iter().map(BTreeSet::len).sum();

    progress.begin("searching", 3 * judged.len() as u64);
    let search = |via| move |text: &str| search_for_any_word(view, text, via, progress);
    Ok(Retrieval {
        queries: judged.len(),
        unjudged: queries.len() - judged.len(),
        by_position: numbering == QueryNumbering::Position,
        relevant,
        missing: named - relevant,
        hypothesis: view
            .with_cluster_input(|input| Ok(Hypothesis::new(input, &relevant_sets, progress)?))?,
        index: measure(view, &judged, search(Via::Index), progress)?,
        vector: measure(view, &judged, |text| compare_with_all(view, text), progress)?,
        clusters: measure(view, &judged, search(Via::Clusters), progress)?,
    })
}

fn read_qrels(path: &Path) -> anyhow::Result<Qrels> {
    let bytes = std::fs::read(path)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.parse()?)
}

fn judged_queries<'a>(
    view: &View,
    queries: &'a [TestQuery],
    relevant_ids: &[Option<&BTreeSet<String>>],
) -> anyhow::Result<Vec<JudgedQuery<'a>>> {
    let ids = view.collection().ids(view.rows())?.into_iter().map(canonical);
    let positions: HashMap<&str, u32> = ids.zip(0..).collect();
    let mut judged = Vec::new();
    for (query, ids) in queries.iter().zip(relevant_ids) {
        let Some(ids) = ids else { continue };
        let relevant: BTreeSet<u32> =
            ids.iter().filter_map(|id| positions.get(id.as_str()).copied()).collect();
        if !relevant.is_empty() {
            judged.push(JudgedQuery { text: &query.text, relevant });
        }
    }
    Ok(judged)
}

fn measure(
    view: &View,
    queries: &[JudgedQuery],
    search: impl Fn(&str) -> anyhow::Result<SearchResults>,
    progress: &Progress,
) -> anyhow::Result<Ranking> {
    let mut ranking = Ranking::default();
    let count = queries.len() as f64;
    for (number, query) in queries.iter().enumerate() {
        progress.check()?;
        let relevant: BTreeSet<Row> =
            query.relevant.iter().map(|&position| view.rows()[position as usize]).collect();
        let SearchResults { hits, scored } = search(query.text)?;
        let hits = search::best(view.collection().index(), hits, RANKING_DEPTH);
        let rows: Vec<Row> = hits.iter().map(|hit| hit.row).collect();
        ranking.map += average_precision(&rows, &relevant) / count;
        ranking.precision_at_10 += precision_at_10(&rows, &relevant) / count;
        ranking.scored += scored as f64 / count;
        for row in rows.into_iter().take(Ranking::FOUND_DEPTH) {
            if relevant.contains(&row) {
                ranking.found.insert((number, row));
            }
        }
        progress.advance(1);
    }
    Ok(ranking)
}

/// Test queries are prose, so their words are alternatives and never operators.
fn search_for_any_word(
    view: &View,
    text: &str,
    via: Via,
    progress: &Progress,
) -> anyhow::Result<SearchResults> {
    let index = view.collection().index();
    let mut alternatives = Vec::new();
    for word in text.split(|character: char| !character.is_alphanumeric()) {
        let is_stop_word = terms_of(word, index.about().language).is_empty();
        if !is_stop_word
            && let Ok(query) = Query::parse(&word.to_lowercase())
            && !query.wanted().is_empty()
        {
            alternatives.push(query);
        }
    }
    search::search(index, &Query::Or(alternatives), view.rows(), via, progress)
}

fn compare_with_all(view: &View, text: &str) -> anyhow::Result<SearchResults> {
    let index = view.collection().index();
    let hits = search::cosines(index, &Probe::of_text(index, text), view.rows());
    Ok(SearchResults { hits, scored: view.len() })
}
