//! Giving the new documents their rows: thread by thread, and fine cluster by fine cluster.

use foldhash::HashMap;
use rayon::prelude::*;

use super::analyse::Counted;
use super::people::People;
use super::vectors::Deriver;
use super::{Contents, nearness};
use crate::analysis::Count;
use crate::cluster::{self, UNCLUSTERED};
use crate::document::Row;
use crate::index::{
    Lists, ListsWriter, TermWeight, Writer, counts, nearest_clusters, unit_weights,
};
use crate::progress::Progress;
use crate::vector::{Entry, Vectors};

/// Appends the new documents to every column that has a value a row, and gives the row of each.
pub fn write(
    contents: &Contents,
    counted: &Counted,
    people: &People,
    writer: &mut Writer,
    progress: &Progress,
) -> anyhow::Result<Vec<Row>> {
    progress.begin("weighing terms", 0);
    let (keys, weights) = (writer.columns.term_keys.map()?, writer.columns.term_weights.map()?);
    let mut scratch = ListsWriter::scratch(&writer.folder)?;
    derive_vectors(
        contents,
        counted,
        Deriver { keys: &keys, weights: &weights },
        &mut scratch,
        progress,
    )?;
    let vectors = scratch.map()?;

    progress.begin("clustering", 0);
    let fine = fine_clusters(contents, &vectors, &weights, progress)?;
    let mut order: Vec<usize> = (0..contents.new.len()).collect();
    order.par_sort_by_key(|&new| fine[new]);

    progress.begin("writing", 0);
    let columns = &mut writer.columns;
    let mut rows = vec![Row(0); order.len()];
    order.iter().zip(columns.keys.position() as u32..).for_each(|(&new, row)| rows[new] = Row(row));
    columns.addresses.extend_from(counted.addresses.iter().map(|&new| rows[new as usize]))?;
    for &new in &order {
        let document = &contents.documents[contents.new[new] as usize];
        let facts = contents.store.facts(document.copy);
        columns.ids.push(document.id.as_bytes())?;
        columns.keys.extend(&[document.key])?;
        columns.copies.extend(&[document.copy])?;
        columns.dates.extend(&[facts.date])?;
        columns.authors.extend(&[people.number(facts.author)])?;
        columns.languages.extend(&[counted.language(new)])?;
        columns.fine.extend(&[fine[new]])?;
    }
    columns.vectors.extend_parallel(order.len(), |chunk, out| {
        for &new in &order[chunk] {
            out.items.extend_from_slice(vectors.get(new));
            out.end_list();
        }
        anyhow::Ok(())
    })?;
    columns.counts.extend_parallel(order.len(), |chunk, out| {
        let mut own = Vec::new();
        for &new in &order[chunk] {
            own.clear();
            own.extend(counted.counts(new));
            counts::encode(&mut own, &mut out.items);
            out.end_list();
        }
        anyhow::Ok(progress.check()?)
    })?;

    if contents.base.is_none() {
        let (vectors, fine) = (columns.vectors.map()?, columns.fine.map()?);
        let salience = nearness::saliences(&vectors, &fine, &weights);
        columns.salience.extend(&salience)?;
        let (centroids, inverted) = rayon::join(
            || nearness::centroids(&vectors, &fine, &salience),
            || nearness::write_holders(&vectors, &salience, &mut columns.holders, progress),
        );
        inverted?;
        columns.centroids.extend(&centroids)?;
    } else {
        let new_terms = &weights[columns.salience.position()..];
        columns
            .salience
            .extend_from(new_terms.iter().map(|&weight| nearness::salience(weight, 1.0)))?;
    }
    Ok(rows)
}

fn derive_vectors(
    contents: &Contents,
    counted: &Counted,
    deriver: Deriver,
    column: &mut ListsWriter<Entry>,
    progress: &Progress,
) -> anyhow::Result<()> {
    let threads = contents.new_threads();
    let mut earlier: HashMap<u32, Vec<Row>> = HashMap::default();
    if contents.base.is_some() {
        earlier.extend(threads.iter().map(|&(thread, _)| (thread, Vec::new())));
        for (document, thread) in contents.documents.iter().zip(&contents.threads) {
            earlier.entry(*thread).and_modify(|rows| rows.extend(document.row));
        }
    }
    column.extend_parallel(threads.len(), |chunk, out| {
        for (thread, new) in &threads[chunk] {
            let mut messages: Vec<Vec<Count>> =
                new.clone().map(|new| deriver.usable(counted.counts(new))).collect();
            if let Some(base) = contents.base {
                messages
                    .extend(earlier[thread].iter().map(|&row| deriver.usable(base.counts(row))));
            }
            let topic = deriver.topic(&messages);
            for own in &messages[..new.len()] {
                deriver.vector(own, &topic, &mut out.items);
                out.end_list();
            }
        }
        Ok(progress.check()?)
    })
}

/// Each new document's fine cluster: made now, or the nearest of those that the index has.
fn fine_clusters(
    contents: &Contents,
    vectors: &Lists<Entry>,
    weights: &[TermWeight],
    progress: &Progress,
) -> anyhow::Result<Vec<u32>> {
    let firsts = contents
        .new_threads()
        .into_iter()
        .flat_map(|(_, new)| std::iter::repeat_n(Row(new.start as u32), new.len()));
    let firsts: Vec<Row> = firsts.collect();
    let assignment = if let Some(base) = contents.base {
        let nearest = |new| {
            nearest_clusters(
                &base.columns.centroids,
                unit_weights(vectors.get(new), |term| weights[term].idf),
            )
        };
        (0..firsts.len())
            .into_par_iter()
            .map(|new| nearest(new).first().copied().unwrap_or(UNCLUSTERED))
            .collect()
    } else {
        let keys: Vec<u64> =
            contents.new.iter().map(|&at| contents.documents[at as usize].key).collect();
        let input = cluster::Input {
            vectors: Vectors {
                starts: &vectors.starts,
                entries: &vectors.items,
                terms: weights.len(),
            },
            rows: &(0..keys.len() as u32).map(Row).collect::<Vec<_>>(),
            keys: &keys,
            threads: contents.has_threads().then_some(&firsts),
            banned: &[],
            features: &[],
        };
        cluster::fine(&input, progress)?.assignment
    };
    // A thread's rows must be adjacent, so all follow its first.
    Ok(firsts.iter().map(|first| assignment[first.index()]).collect())
}
