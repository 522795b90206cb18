//! Giving the new documents their vectors, fine clusters and rows. Rows go fine cluster by fine
//! cluster, and thread by thread within one, so that what is read together lies together.

mod centroids;
mod fine;
mod invert;
mod salience;
mod vectors;

use std::io;

use rayon::prelude::*;

use super::analyse::Analysis;
use super::contents::Contents;
use crate::document::Row;
use crate::index::{
    DocumentsWriter, FineCluster, IndexWriter, NewDocument, SimilarityWriter, TermWeight,
};
use crate::progress::Progress;

/// Adds a row for each new document, and gives the row of each.
pub fn derive(
    contents: &Contents,
    analysis: Analysis,
    writer: &mut IndexWriter,
    progress: &Progress,
) -> anyhow::Result<Vec<Row>> {
    progress.begin("weighing terms", 0);
    let weights = analysis.terms.weights();
    let new_vectors = vectors::of_new_documents(contents, &analysis, &writer.scratch, progress)?;
    let new_vectors = new_vectors.as_vectors(weights.len());

    progress.begin("clustering", 0);
    let clusters = fine::clusters_of_new_documents(contents, new_vectors, weights, progress)?;
    // By row that is added: its new document. The sort is stable, which keeps threads together.
    let mut order: Vec<usize> = (0..contents.new_count()).collect();
    order.par_sort_by_key(|&new| clusters[new]);
    let sorted_clusters: Vec<FineCluster> = order.iter().map(|&new| clusters[new]).collect();

    progress.begin("writing", 0);
    let rows = add_documents(contents, &analysis, &order, &mut writer.documents)?;
    writer.similarity.add_rows(
        &sorted_clusters,
        |position| new_vectors.row(Row(order[position] as u32)),
        |position| analysis.counts.of(order[position]),
        progress,
    )?;
    match contents.base {
        Some(base) => {
            let new_terms = &weights[base.vocabulary().term_count()..];
            writer.similarity.add_salience(&salience::of_added_terms(new_terms))?;
        }
        None => write_model(&sorted_clusters, weights, &mut writer.similarity, progress)?,
    }
    for (segment, documents) in analysis.segments {
        let segment_rows: Vec<Row> = documents.iter().map(|&new| rows[new as usize]).collect();
        writer.postings.add_segment(segment, &segment_rows)?;
    }
    Ok(rows)
}

/// By new document: the row that it was given.
fn add_documents(
    contents: &Contents,
    analysis: &Analysis,
    order: &[usize],
    writer: &mut DocumentsWriter,
) -> io::Result<Vec<Row>> {
    let mut rows = vec![Row(0); order.len()];
    for &new in order {
        let document = contents.new_document(new);
        let facts = contents.facts(document);
        rows[new] = writer.add(NewDocument {
            id: document.new_id(),
            copy: document.copy,
            date: facts.date,
            author: analysis.people.author_of(facts),
            language: analysis.counts.language(new),
            traits: analysis.counts.traits(new),
            fingerprint: analysis.counts.fingerprint(new),
        })?;
    }
    Ok(rows)
}

/// Writes what finds near documents quickly. `clusters` has the fine cluster of every row.
fn write_model(
    clusters: &[FineCluster],
    weights: &[TermWeight],
    writer: &mut SimilarityWriter,
    progress: &Progress,
) -> anyhow::Result<()> {
    let vectors = writer.vectors()?;
    let vectors = vectors.as_vectors(weights.len());
    let groups = fine::groups(clusters);
    let salience = salience::of_all_terms(vectors, &groups, clusters.len(), weights);
    writer.add_salience(&salience)?;
    let (cells, inverted) = rayon::join(
        || centroids::cells(vectors, &groups, &salience),
        || invert::write_postings(vectors, clusters.len(), &salience, writer, progress),
    );
    inverted?;
    Ok(writer.write_centroids(cells)?)
}
