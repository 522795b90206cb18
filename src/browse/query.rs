//! What queries do to a view: the set that one leaves, and the words that they asked for.

use super::set::DocumentSet;
use super::step::Step;
use super::view::View;
use crate::document::Row;
use crate::progress::Progress;
use crate::search::{self, Highlighter, Matching, Query, Via};
use crate::text::grouped;

impl View {
    /// The documents among `rows` that a query finds.
    pub(super) fn query_set(
        &self,
        query: &str,
        rows: &[Row],
        via: Via,
        progress: &Progress,
    ) -> anyhow::Result<DocumentSet> {
        let query = self.collection().parse_query(query)?;
        let hits = search::search(self.index(), &query, rows, via, progress)?.hits;
        let mut footer_hits = 0;
        if via == Via::Index {
            footer_hits = search::count_footer_hits(self.index(), &query, rows, &hits, progress)?;
        }
        Ok(DocumentSet::ranked(hits).with_footer_hits(footer_hits))
    }

    /// Says how many documents the query that made this set left out, since they match only by a
    /// list's own tag or footer.
    pub fn footer_note(&self) -> Option<String> {
        let count = self.set().footer_hits();
        if count == 0 {
            return None;
        }
        Some(format!(
            "{} more only in a list's tag or footer, which footer:WORD searches",
            grouped(count)
        ))
    }

    /// The [`View::footer_note`] of each query of the trail, after that query.
    pub fn footer_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for view in self.path() {
            if let Some(Step::Query { query, .. }) = view.step() {
                notes.extend(view.footer_note().map(|note| format!("{query}: {note}")));
            }
        }
        notes
    }

    fn queries(&self) -> Vec<Query> {
        let mut queries = Vec::new();
        for step in self.steps() {
            if let Step::Query { query, .. } = step {
                queries.extend(Query::parse(query).ok());
            }
        }
        queries
    }

    /// The words and phrases that the trail has searched for. A prefix keeps its `*`.
    pub fn words(&self) -> Vec<String> {
        let mut searched = Vec::new();
        for words in self.queries().iter().flat_map(Query::wanted) {
            if words.matching == Matching::Prefix {
                searched.push(words.text.clone());
            } else {
                searched.push(words.text.trim_end_matches('*').to_owned());
            }
        }
        searched
    }

    /// Finds in a document what the trail has searched for, and any form of some more terms.
    pub fn highlighter(&self, row: Row, terms: &[String]) -> Highlighter {
        Highlighter::new(self.index(), row, &self.queries(), terms)
    }
}
