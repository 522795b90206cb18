//! Taking a view's documents away.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{bail, ensure};
use rayon::prelude::*;

use super::collection::Collection;
use super::list::Order;
use super::view::View;
use crate::cluster::space::Space;
use crate::document::{Kind, Row};
use crate::export::{self, Destination, Format, Maildir, Record, Report, Section, Table};
use crate::index::Reader;
use crate::progress::Progress;
use crate::text::{counted, format_date};
use crate::{build, ingest};

/// Documents are put into words this many at a time on each thread.
const CHUNK: usize = 256;

/// What to export a view as.
#[derive(Clone, Copy, Debug, Default)]
pub struct ExportRequest {
    /// The format.
    pub format: Format,
    /// Add each document's vector to JSON Lines.
    pub vectors: bool,
}

/// What an export wrote.
#[derive(Clone, Debug, Default)]
pub struct Exported {
    /// How many documents.
    pub documents: usize,
    /// Sources that have changed or gone, whose messages were written from the index instead.
    pub problems: Vec<String>,
}

impl Collection {
    /// A document with all that the index knows about it, and its text if that is wanted.
    pub fn record(&self, row: Row, with_text: bool) -> anyhow::Result<Record> {
        self.record_from(row, with_text.then(|| self.index().store().reader()).as_mut())
    }

    fn record_from(&self, row: Row, texts: Option<&mut Reader>) -> anyhow::Result<Record> {
        let index = self.index();
        let has_text = texts.is_some();
        let document = match texts {
            Some(texts) => texts.document(index.copy(row))?,
            None => index.store().head(index.copy(row))?.into(),
        };
        let root = || index.id(index.columns.roots[row.index()]).to_owned();
        Ok(Record {
            id: index.id(row).to_owned(),
            thread: if document.kind == Kind::Message {
                Some(root())
            } else {
                document.thread.clone()
            },
            sources: index.sources(row).map(str::to_owned).collect(),
            path: self.places(row).first().map(|place| place.path.to_string_lossy().into_owned()),
            document,
            has_text,
            vector: None,
        })
    }
}

impl View {
    /// Exports the whole set, in the order in which the sources have it.
    pub fn export(
        &self,
        request: &ExportRequest,
        destination: Destination,
        progress: &Progress,
    ) -> anyhow::Result<Exported> {
        ensure!(
            !request.vectors || request.format == Format::Jsonl,
            "vectors can be exported as jsonl only"
        );
        if let Destination::Path { path, overwrite: true } = &destination {
            ensure!(
                !build::is_source(self.index(), path),
                "{} is a source of this collection, and is never written to",
                path.display()
            );
        }
        progress.begin("exporting", self.len() as u64);
        let space = request.vectors.then(|| self.space(progress)).transpose()?;
        let mut problems = Vec::new();
        match (request.format, destination) {
            (Format::Jsonl, destination) => destination.write(|out| {
                self.write_records(out, progress, |row, mut record, line| {
                    record.vector = space.as_ref().map(|space| self.spelled_vector(space, row));
                    serde_json::to_writer(&mut *line, &record)?;
                    Ok(line.write_all(b"\n")?)
                })
            })?,
            (Format::Csv, destination) => {
                destination.write(|out| self.write_table(out, progress))?
            }
            (Format::Mbox, destination) => destination.write(|out| {
                problems = self.each_message(progress, |row, message| {
                    export::write_to_mbox(message, self.index().date(row), out)
                })?;
                Ok(())
            })?,
            (Format::Maildir, Destination::Path { path, overwrite }) => {
                let maildir = Maildir::create(&path, overwrite)?;
                problems = self.each_message(progress, |row, message| {
                    maildir.add(message, self.index().date(row), self.index().key(row))
                })?;
            }
            (Format::Maildir, Destination::Writer(_)) => {
                bail!("a Maildir is a folder, so it needs a path")
            }
            (format, destination) => {
                destination.write(|out| self.write_report(format, out, progress))?
            }
        }
        Ok(Exported { documents: self.len(), problems })
    }

    /// The weighting of the set's own terms, as the classical methods have it.
    fn space(&self, progress: &Progress) -> anyhow::Result<Space> {
        let (all, similarity): (Vec<u32>, _) =
            ((0..self.len() as u32).collect(), self.settings().params.similarity);
        Ok(self.with_input(|input| Space::new(input, &all, 1, similarity, progress))??)
    }

    /// Two terms may be spelled alike, in two languages; the later is then told by its number.
    fn spelled_vector(&self, space: &Space, row: Row) -> Vec<(String, f32)> {
        let (entries, mut cells, mut seen) =
            (self.index().vectors().row(row), Vec::new(), foldhash::HashSet::default());
        space.weigh(entries, &mut cells);
        let terms = entries.iter().map(|entry| entry.term()).filter(|&term| space.slot(term) != 0);
        let spelled = terms.map(|term| match self.index().spelling(term) {
            text if seen.insert(text) => text.to_owned(),
            text => format!("{text}#{}", term.0),
        });
        spelled.zip(cells.iter().map(|cell| cell.weight)).collect()
    }

    fn in_source_order(&self) -> Vec<Row> {
        let index = self.index();
        let mut rows = self.rows().to_vec();
        rows.par_sort_by_cached_key(|row| {
            index
                .columns
                .sightings
                .get(row.index())
                .first()
                .map(|seen| (seen.file, index.member(seen), seen.start))
        });
        rows
    }

    fn write_records(
        &self,
        out: &mut dyn Write,
        progress: &Progress,
        spell: impl Fn(Row, Record, &mut Vec<u8>) -> anyhow::Result<()> + Sync,
    ) -> anyhow::Result<()> {
        for window in self.in_source_order().chunks(CHUNK * 4 * rayon::current_num_threads()) {
            progress.check()?;
            let chunks = window.par_chunks(CHUNK).map(|rows| {
                let (mut texts, mut bytes) = (self.index().store().reader(), Vec::new());
                rows.iter()
                    .try_for_each(|&row| {
                        spell(
                            row,
                            self.collection().record_from(row, Some(&mut texts))?,
                            &mut bytes,
                        )
                    })
                    .map(|()| bytes)
            });
            chunks
                .collect::<anyhow::Result<Vec<_>>>()?
                .iter()
                .try_for_each(|bytes| out.write_all(bytes))?;
            progress.advance(window.len() as u64);
        }
        Ok(())
    }

    fn write_table(&self, out: &mut dyn Write, progress: &Progress) -> anyhow::Result<()> {
        let index = self.index();
        let (mut seen, mut fields) = (foldhash::HashSet::default(), Vec::new());
        for row in self.in_source_order() {
            let names =
                index.store().head(index.copy(row))?.fields.into_iter().map(|(name, _)| name);
            fields.extend(names.filter(|name| seen.insert(*name)).map(str::to_owned));
        }
        let (table, mut header) = (Table { fields }, Vec::new());
        table.write_header(&mut header);
        out.write_all(&header)?;
        self.write_records(out, progress, |_, record, line| {
            table.write(&record, line);
            Ok(())
        })
    }

    /// Visits every document as a message, and gives what kept originals from being read.
    fn each_message(
        &self,
        progress: &Progress,
        mut visit: impl FnMut(Row, &[u8]) -> std::io::Result<()>,
    ) -> anyhow::Result<Vec<String>> {
        let (collection, index) = (self.collection(), self.index());
        let mut visit = |row: Row, message: &[u8]| {
            progress.check()?;
            progress.advance(1);
            anyhow::Ok(visit(row, message)?)
        };
        let mut texts = index.store().reader();
        let mut from_index = |row: Row| {
            anyhow::Ok(export::message_from(&collection.record_from(row, Some(&mut texts))?))
        };
        let (messages, others): (Vec<Row>, Vec<Row>) = self
            .in_source_order()
            .into_iter()
            .partition(|&row| index.store().facts(index.copy(row)).is(Kind::Message));
        let places: Vec<_> = messages
            .par_iter()
            .map(|&row| collection.places(row).into_iter().next().unwrap_or_default())
            .collect();
        let mut problems = BTreeMap::<String, usize>::new();
        ingest::originals(&places, &mut |at, original| {
            let row = messages[at];
            let elsewhere = || {
                collection.places(row).iter().skip(1).find_map(|place| ingest::original(place).ok())
            };
            let message = original.or_else(|error| match elsewhere() {
                Some(message) => Ok(message),
                None => {
                    *problems.entry(format!("{error:#}")).or_default() += 1;
                    from_index(row)
                }
            });
            visit(row, &message?)
        })?;
        others.into_iter().try_for_each(|row| visit(row, &from_index(row)?))?;
        let said = problems.into_iter().map(|(problem, count)| {
            format!(
                "{problem}; {} written from the index, without attachments or the other headers",
                counted(count, "message")
            )
        });
        Ok(said.collect())
    }

    fn write_report(
        &self,
        format: Format,
        out: &mut dyn Write,
        progress: &Progress,
    ) -> anyhow::Result<()> {
        let scatter = self.scatter(progress)?;
        let line = |&row: &Row| {
            let summary = self.collection().summary(row);
            let about =
                [summary.author, summary.date.map(format_date), Some(format!("id {}", summary.id))];
            (summary.title, about.into_iter().flatten().collect::<Vec<_>>().join(" · "))
        };
        let section = |(digest, pane)| {
            let documents = self
                .list(&[pane], Order::Centrality, progress)?
                .rows
                .par_iter()
                .map(line)
                .collect();
            Ok(Section { digest, documents })
        };
        let sections = scatter.panes.iter().zip(1..).map(section).collect::<anyhow::Result<_>>()?;
        let report =
            Report { title: self.crumbs().join(" › "), command: self.command_line(), sections };
        Ok(if format == Format::Html {
            report.write_html(out)
        } else {
            report.write_markdown(out)
        }?)
    }
}
