//! The library in process, and "more like this" beside tantivy's on the same index.

use anyhow::Result;
use buckshot::browse::{Facet, Like, Order, Request, Settings, Via, View};
use buckshot::library;
use buckshot::progress::Progress;
use tantivy::collector::TopDocs;
use tantivy::query::MoreLikeThisQuery;

use crate::{Bench, median, report};

const QUERIES: usize = 100;

pub fn measure(bench: &Bench) -> Result<()> {
    let (progress, folder) = (Progress::default(), bench.path("library"));
    let request = Request {
        sources: vec![bench.corpus.clone()],
        index: Some(folder.clone()),
        ..Request::default()
    };
    let collection = library::open(&request, &progress)?;
    let root = || View::root(&collection, Settings::default());
    report(
        "in process: scatter with digests",
        median(|_| root().scatter(&progress).map(drop))?,
        "",
    );
    let view = root();
    view.scatter(&progress)?;
    for order in [Order::Centrality, Order::Date] {
        report(
            &format!("in process: list all by {order:?}"),
            median(|_| view.list(&[], order, &progress).map(drop))?,
            "",
        );
    }
    for facet in [Facet::Author, Facet::Month, Facet::Field("to".into())] {
        report(
            &format!("in process: count by {facet:?}"),
            median(|_| view.facet(&facet, &progress).map(drop))?,
            "",
        );
    }

    let rows: Vec<_> = view.rows().iter().copied().step_by(view.len().div_ceil(QUERIES)).collect();
    let ours = median(|_| {
        rows.iter().try_for_each(|&row| {
            let like = Like { ids: vec![collection.id(row).to_owned()], ..Like::default() };
            view.similar(&like, Via::Index, 10, &progress).map(drop)
        })
    })?;
    let index = tantivy::Index::open_in_dir(&folder)?;
    let (searcher, title, body) = (
        index.reader()?.searcher(),
        index.schema().get_field("title")?,
        index.schema().get_field("body")?,
    );
    let documents = rows.iter().map(|&row| collection.document(row)).collect::<Result<Vec<_>>>()?;
    let theirs = median(|_| {
        documents.iter().cloned().try_for_each(|document| {
            let fields = vec![
                (title, vec![document.title.unwrap_or_default().into()]),
                (body, vec![document.text.into()]),
            ];
            // By default it ignores words that occur once, which leaves short mail with no query.
            let query = MoreLikeThisQuery::builder()
                .with_min_term_frequency(1)
                .with_document_fields(fields);
            Ok(searcher.search(&query, &TopDocs::with_limit(10).order_by_score()).map(drop)?)
        })
    })?;
    let each = rows.len() as u32;
    report(
        "in process: similar",
        ours / each,
        &format!("{:.1}x as fast as the next", theirs.div_duration_f64(ours)),
    );
    report("in process: tantivy's MoreLikeThisQuery", theirs / each, "");
    Ok(std::fs::remove_dir_all(folder)?)
}
