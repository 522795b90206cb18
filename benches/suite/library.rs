//! The library in process, and "more like this" beside tantivy's on the same index.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use buckshot::browse::{Collection, Facet, Like, Order, Row, Settings, Via, View};
use buckshot::library::{self, Request};
use buckshot::progress::Progress;
use tantivy::collector::TopDocs;
use tantivy::query::MoreLikeThisQuery;

use crate::{Bench, median, report};

const QUERIES: usize = 100;
const HITS: usize = 10;

pub fn measure(bench: &Bench) -> Result<()> {
    let progress = Progress::default();
    let folder = bench.path("library");
    let request = Request {
        sources: vec![bench.corpus.clone()],
        index: Some(folder.clone()),
        ..Request::default()
    };
    let collection = library::open(&request, &progress)?;
    let root = || View::root(&collection, Settings::default());
    let time = median(|_| root().scatter(&progress).map(drop))?;
    report("in process: scatter with digests", time, "");

    let view = root();
    view.scatter(&progress)?;
    for order in [Order::Centrality, Order::Date] {
        let time = median(|_| view.list(&[], order, &progress).map(drop))?;
        report(&format!("in process: list all by {order:?}"), time, "");
    }
    for facet in [Facet::Author, Facet::Month, Facet::Field("to".into())] {
        let time = median(|_| view.facet(&facet, &progress).map(drop))?;
        report(&format!("in process: count by {facet:?}"), time, "");
    }

    let rows: Vec<_> = view.rows().iter().copied().step_by(view.len().div_ceil(QUERIES)).collect();
    let ours = time_similar(&view, &rows)? / rows.len() as u32;
    let theirs = time_tantivy(&folder, &collection, &rows)? / rows.len() as u32;
    let remark = format!("{:.1}x as fast as the next", theirs.div_duration_f64(ours));
    report("in process: similar", ours, &remark);
    report("in process: tantivy's MoreLikeThisQuery", theirs, "");
    Ok(std::fs::remove_dir_all(folder)?)
}

fn time_similar(view: &View, rows: &[Row]) -> Result<Duration> {
    let progress = Progress::default();
    median(|_| {
        for &row in rows {
            let like = Like { ids: vec![view.collection().id(row).to_owned()], ..Like::default() };
            view.similar(&like, Via::Index, HITS, &progress)?;
        }
        Ok(())
    })
}

fn time_tantivy(folder: &Path, collection: &Collection, rows: &[Row]) -> Result<Duration> {
    let index = tantivy::Index::open_in_dir(folder)?;
    let searcher = index.reader()?.searcher();
    let title = index.schema().get_field("title")?;
    let body = index.schema().get_field("body")?;
    let documents = rows.iter().map(|&row| collection.document(row)).collect::<Result<Vec<_>>>()?;
    median(|_| {
        for document in documents.iter().cloned() {
            let fields = vec![
                (title, vec![document.title.unwrap_or_default().into()]),
                (body, vec![document.text.into()]),
            ];
            // By default it ignores words that occur once, which leaves short mail with no query.
            let query = MoreLikeThisQuery::builder()
                .with_min_term_frequency(1)
                .with_document_fields(fields);
            searcher.search(&query, &TopDocs::with_limit(HITS).order_by_score())?;
        }
        Ok(())
    })
}
