//! Reading the members of an archive as if they were the files of a folder.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use super::batches::BATCH_BYTES;
use super::item_run::ItemRun;
use super::parallel;
use crate::ingest::fault::Fault;
use crate::ingest::limits::WRAPPING_DEPTH;
use crate::ingest::names;
use crate::ingest::reader::{Member, VisitAll};
use crate::ingest::stream::Stream;

/// What a member adds to a batch beside its bytes, so that empty members fill batches too.
const MEMBER_OVERHEAD_BYTES: usize = 512;

/// Reads one member from its bytes, which may still be compressed.
pub type ReadMember = fn(&ItemRun, Stream) -> Result<(), Fault>;

/// An archive that is being read.
pub struct ArchiveRun<'a> {
    pub item_run: &'a ItemRun<'a>,
    /// The name of the folder that its members are taken to lie in.
    pub folder_name: &'a str,
    pub read_member: ReadMember,
}

/// Small members that are gathered for another thread, each with its path.
#[derive(Default)]
struct MemberBatch {
    members: Vec<(String, Vec<u8>)>,
    bytes: usize,
}

impl ArchiveRun<'_> {
    /// Reads the members that `visit_all` visits.
    pub fn read(&self, visit_all: VisitAll) -> Result<(), Fault> {
        if self.item_run.depth >= WRAPPING_DEPTH {
            let reason = format!("archives nested deeper than the limit of {WRAPPING_DEPTH}");
            return Err(Fault::OverLimit(reason));
        }
        let input_run = self.item_run.input_run;
        parallel::share(
            |batch| self.read_batch(batch),
            |hand_over| {
                let mut batch = MemberBatch::default();
                let mut maildirs = HashSet::new();
                let visited = visit_all(&mut |member| {
                    input_run.check()?;
                    input_run.advance_to(member.reaches);
                    self.take(member, &mut batch, &mut maildirs);
                    if batch.bytes >= BATCH_BYTES {
                        hand_over(std::mem::take(&mut batch));
                    }
                    Ok(())
                });
                // What came before any damage is still read.
                self.read_batch(batch);
                visited
            },
        )
    }

    /// Passes over a member, reads it at once if it is large, or adds it to the batch.
    fn take(&self, member: Member, batch: &mut MemberBatch, maildirs: &mut HashSet<String>) {
        let Member { path, size, content, .. } = member;
        if path.split('/').any(names::is_tool_folder) || !self.passes_globs(&path) {
            return;
        }
        self.attempt(&path, |item_run| {
            if let Some(reason) = reason_to_skip(&path, maildirs) {
                return Err(Fault::Unsupported(reason.to_owned()));
            }
            let content = content?;
            if size > BATCH_BYTES as u64 {
                return (self.read_member)(item_run, Stream::new(content, size));
            }
            let bytes = read_whole(content, size)?;
            batch.bytes += bytes.len() + MEMBER_OVERHEAD_BYTES;
            batch.members.push((path.clone(), bytes));
            Ok(())
        });
    }

    fn read_batch(&self, batch: MemberBatch) {
        for (path, bytes) in batch.members {
            self.attempt(&path, |item_run| {
                (self.read_member)(item_run, Stream::new(&bytes[..], bytes.len() as u64))
            });
        }
    }

    /// Does some work on the member at `path`, and names that member as skipped if the work fails.
    fn attempt(&self, path: &str, work: impl FnOnce(&ItemRun) -> Result<(), Fault>) {
        let mut folders = vec![self.folder_name];
        folders.extend(path.split('/'));
        let name = folders.pop().unwrap_or_default();
        let item_run = ItemRun {
            input_run: self.item_run.input_run,
            member: Some(&names::member_path(self.item_run.member, path)),
            name,
            source: &names::folder_source(&folders, name),
            depth: self.item_run.depth + 1,
        };
        item_run.attempt(|| work(&item_run));
    }

    /// Whether the `--glob` patterns let a member in. All do, if they match the archive itself.
    fn passes_globs(&self, path: &str) -> bool {
        let input_run = self.item_run.input_run;
        let globs = &input_run.run.globs;
        let member = names::member_path(self.item_run.member, path);
        !globs.excludes(Path::new(&member)) && globs.includes(&input_run.input.path.join(member))
    }
}

fn read_whole(content: &mut dyn Read, size: u64) -> Result<Vec<u8>, Fault> {
    let bytes = Stream::new(content, size).whole()?;
    if (bytes.len() as u64) < size {
        return Err(Fault::damaged("cut short"));
    }
    Ok(bytes)
}

/// Why a member is not read, if its path shows that. `maildirs` gathers the Maildirs met so far.
fn reason_to_skip(path: &str, maildirs: &mut HashSet<String>) -> Option<&'static str> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let (parent, folder_name) = folder.rsplit_once('/').unwrap_or(("", folder));
    if names::is_maildir_part(folder_name) && !maildirs.contains(parent) {
        maildirs.insert(parent.to_owned());
    }
    // A tar file may list tmp before cur and new, so the file's own name counts as well.
    if folder_name == "tmp" && (is_delivery_name(name) || maildirs.contains(parent)) {
        return Some(names::UNDELIVERED);
    }
    names::reason_to_skip(name)
}

/// The name of a message in a Maildir starts with the ten digits of its time of delivery.
fn is_delivery_name(name: &str) -> bool {
    name.split_once('.').is_some_and(|(time, _)| time.len() == 10 && time.parse::<u64>().is_ok())
}
