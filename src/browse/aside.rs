//! Setting documents aside: what would go, and a trail without what has gone.

use std::cmp::Reverse;

use anyhow::Result;
use foldhash::HashMap;

use super::annotations::{ASIDE, sorted};
use super::collection::Collection;
use super::similar::Like;
use super::step::{Step, StepKind};
use super::view::View;
use crate::document::Row;
use crate::progress::Progress;
use crate::search::Via;

/// A regular has written at least this often. A stray reply to spam does not make its sender one.
const MIN_REGULAR_DOCUMENTS: usize = 5;
/// Texts with this cosine share about half of their weight: one run of spam, or one kind of notice.
/// Texts that are only on one subject have less.
const MIN_LIKENESS: f32 = 0.5;

/// A regular correspondent, and their share of some documents.
#[derive(Clone, Debug)]
pub struct Regular {
    /// One spelling of their name and address.
    pub author: String,
    /// Their documents among those that were asked about, in rising order.
    pub rows: Vec<Row>,
    /// How many they have in the whole collection.
    pub total: usize,
}

/// What is known of the documents of one address.
#[derive(Clone, Default)]
struct Writer {
    among: Vec<Row>,
    total: usize,
    /// Those in a thread with someone else.
    in_conversation: usize,
}

impl Collection {
    /// By row: a number for its author that all spellings of one address share.
    fn writers(&self) -> Result<(impl Fn(Row) -> Option<usize>, usize)> {
        let documents = self.index().documents();
        let mut numbers = HashMap::<String, usize>::default();
        let mut by_author = Vec::new();
        for (_, author) in documents.authors()? {
            let address = author.rsplit('<').next().unwrap_or(author).trim_end_matches('>');
            let next = numbers.len();
            by_author.push(*numbers.entry(address.to_lowercase()).or_insert(next));
        }
        let writer_of = move |row| by_author.get(documents.author_id(row)?.index()).copied();
        Ok((writer_of, numbers.len()))
    }

    /// The regular correspondents who wrote some of these documents, those with the most first.
    ///
    /// In mail, a regular is someone who converses, which spammers and robots don't. Where there are
    /// no threads, it is someone with several other documents.
    pub fn regulars_among(&self, rows: &[Row]) -> Result<Vec<Regular>> {
        let index = self.index();
        let (writer_of, count) = self.writers()?;
        let mut first_writers = vec![None; index.documents().row_count()];
        let mut is_conversation = vec![false; first_writers.len()];
        for &row in index.live() {
            let Some(writer) = writer_of(row) else { continue };
            let thread = index.thread(row).index();
            is_conversation[thread] |= *first_writers[thread].get_or_insert(writer) != writer;
        }

        let mut writers = vec![Writer::default(); count];
        for &row in index.live() {
            let Some(writer) = writer_of(row) else { continue };
            writers[writer].total += 1;
            if is_conversation[index.thread(row).index()] && !index.documents().is_robot(row) {
                writers[writer].in_conversation += 1;
            }
        }
        for &row in rows {
            if let Some(writer) = writer_of(row) {
                writers[writer].among.push(row);
            }
        }

        let mut regulars = Vec::new();
        for Writer { among, total, in_conversation } in writers {
            let evidence =
                if index.about().has_threads { in_conversation } else { total - among.len() };
            if evidence >= MIN_REGULAR_DOCUMENTS
                && let Some(&first) = among.first()
            {
                let author = index.documents().author(first)?.unwrap_or_default().to_owned();
                regulars.push(Regular { author, rows: sorted(&among), total });
            }
        }
        regulars.sort_by(|a, b| {
            (Reverse(a.rows.len()), &a.author).cmp(&(Reverse(b.rows.len()), &b.author))
        });
        Ok(regulars)
    }
}

impl View {
    /// The documents of the set that were sent from the address of one, under whichever name.
    pub fn rows_from_sender_of(&self, row: Row) -> Result<Vec<Row>> {
        let (writer_of, _) = self.collection().writers()?;
        let Some(sender) = writer_of(row) else { return Ok(Vec::new()) };
        Ok(self.rows().iter().copied().filter(|&own| writer_of(own) == Some(sender)).collect())
    }

    /// A document, and all those of the set that are much like it, the most alike first.
    pub fn rows_much_like(&self, row: Row, progress: &Progress) -> Result<Vec<Row>> {
        let like = Like { ids: vec![self.collection().try_id(row)?.to_owned()], ..Like::default() };
        let hits = self.similar(&like, Via::Index, usize::MAX, progress)?.hits;
        let alike = hits.iter().filter(|hit| hit.score >= MIN_LIKENESS).map(|hit| hit.row);
        Ok(std::iter::once(row).chain(alike).collect())
    }

    /// Whether documents have been set aside or taken back since its trail began.
    pub fn is_outdated(&self) -> bool {
        self.aside_at_start() != self.collection().annotations().rows(ASIDE)
    }

    /// The same trail without what is set aside now. If that leaves a step nothing, it ends earlier.
    pub fn without_aside(&self, progress: &Progress) -> Result<Self> {
        if !self.is_outdated() {
            return Ok(self.clone());
        }
        let mut trail = self.trail()?;
        for taken in &mut trail.steps {
            if taken.step.names_aside() {
                taken.members = None;
            } else if taken.step.kind() == StepKind::Clusters {
                // The clusters that it names by number are no longer those of the set before it.
                let ids = taken.members.clone().unwrap_or_default();
                taken.step = Step::Previewed { name: taken.label.clone(), ids };
            }
        }
        let mut view = Self::replay(self.collection(), &trail, progress)?;
        while view.is_empty()
            && let Some(parent) = view.parent()
        {
            view = parent.clone();
        }
        Ok(view)
    }
}
