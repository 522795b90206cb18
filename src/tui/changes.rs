//! Changes to tags and notes. Each shows at once, is saved in the background, and is announced only
//! once it is on disk. One that can't be saved is taken off the screen again.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use anyhow::{Context, Result};

use crate::browse::{Annotations, Collection, Edit, Row};
use crate::config::{Action, Keymap};
use crate::jobs::Wake;
use crate::library::TagStore;

/// Some edits that the user makes, and undoes, as one.
pub struct Change {
    /// Whose rows the edits name. It may be a preview.
    pub collection: Collection,
    pub edits: Vec<Edit>,
    /// What it does, as in "took 3 documents out of the basket". One without is neither announced
    /// nor undone.
    pub description: Option<String>,
    /// What to say after the description, such as which key comes next.
    pub advice: Option<String>,
    pub offers_undo: bool,
}

impl Change {
    pub fn new(collection: &Collection, edits: Vec<Edit>, description: String) -> Self {
        Self { description: Some(description), ..Self::silent(collection, edits) }
    }

    pub fn silent(collection: &Collection, edits: Vec<Edit>) -> Self {
        Self {
            collection: collection.clone(),
            edits,
            description: None,
            advice: None,
            offers_undo: false,
        }
    }

    pub fn with_advice(self, advice: String) -> Self {
        Self { advice: Some(advice), ..self }
    }

    /// Makes it one that the key for undoing a step undoes, as long as it is the last thing done.
    /// That is for changes that take something away, and may be slips.
    pub fn offering_undo(self, keys: &Keymap) -> Self {
        let advice = format!("{} undoes this", keys.name(Action::Undo));
        Self { offers_undo: true, ..self.with_advice(advice) }
    }

    /// Takes a tag from some documents.
    pub fn removal(
        collection: &Collection,
        tag: &str,
        rows: Vec<Row>,
        description: String,
        keys: &Keymap,
    ) -> Self {
        let edit = Edit::Remove { tag: tag.to_owned(), rows };
        Self::new(collection, vec![edit], description).offering_undo(keys)
    }

    fn announcement(&self, remark: Option<&str>) -> Option<String> {
        let mut characters = self.description.as_ref()?.chars();
        let mut text: String = characters.next()?.to_uppercase().chain(characters).collect();
        if let Some(remark) = remark {
            text += &format!(" ({remark})");
        }
        if let Some(advice) = &self.advice {
            text += &format!("; {advice}");
        }
        Some(text + ".")
    }
}

/// Where changes go.
enum SaveTarget {
    /// The index is not complete yet. These wait for it.
    Waiting(Vec<Change>),
    /// Nothing may be kept for this collection.
    Memory(Collection),
    Store(Saver),
}

pub struct Changes {
    destination: SaveTarget,
    /// The changes that would undo those that were made, the latest last.
    undos: Vec<Change>,
    redos: Vec<Change>,
    /// What there is to tell the user.
    news: VecDeque<Result<String>>,
    wake: Wake,
}

impl Changes {
    pub fn new(wake: Wake) -> Self {
        let destination = SaveTarget::Waiting(Vec::new());
        Self { destination, undos: Vec::new(), redos: Vec::new(), news: VecDeque::new(), wake }
    }

    /// Starts saving, with the changes that were made on the preview.
    pub fn start_saving(&mut self, complete: &Collection) -> Result<()> {
        let destination = match complete.key() {
            Some(_) => SaveTarget::Store(Saver::new(complete, self.wake.clone())?),
            None => SaveTarget::Memory(complete.clone()),
        };
        if let SaveTarget::Waiting(changes) = std::mem::replace(&mut self.destination, destination)
        {
            // Their undos are of the preview, which lacks the work that was saved before.
            self.undos.clear();
            self.redos.clear();
            for change in changes {
                if let Err(error) = self.make(change) {
                    self.news
                        .push_back(Err(error.context("a change to the preview was not saved")));
                }
            }
        }
        Ok(())
    }

    pub fn make(&mut self, change: Change) -> Result<()> {
        let description = change.description.clone();
        let undo = self.apply(change)?;
        if description.is_some() && !undo.edits.is_empty() {
            self.undos.push(Change { description, ..undo });
            self.redos.clear();
        }
        Ok(())
    }

    /// Returns whether there was a change to undo.
    pub fn undo(&mut self) -> Result<bool> {
        let Some(undo) = self.undos.pop() else { return Ok(false) };
        let redo = self.reverse(undo, "undone")?;
        self.redos.push(redo);
        Ok(true)
    }

    /// Returns whether there was a change to redo.
    pub fn redo(&mut self) -> Result<bool> {
        let Some(redo) = self.redos.pop() else { return Ok(false) };
        let undo = self.reverse(redo, "done again")?;
        self.undos.push(undo);
        Ok(true)
    }

    fn reverse(&mut self, change: Change, verb: &str) -> Result<Change> {
        let description = change.description.clone();
        let announced = description.as_ref().map(|description| format!("{verb}: {description}"));
        Ok(Change { description, ..self.apply(Change { description: announced, ..change })? })
    }

    /// Shows a change and sends it on, and returns the one that undoes it.
    fn apply(&mut self, change: Change) -> Result<Change> {
        let complete = match &mut self.destination {
            SaveTarget::Waiting(waiting) => {
                let undo =
                    Change::silent(&change.collection, change.collection.edit(&change.edits));
                self.news
                    .extend(change.announcement(Some("not saved until indexing is done")).map(Ok));
                waiting.push(change);
                return Ok(undo);
            }
            SaveTarget::Memory(complete) => complete.clone(),
            SaveTarget::Store(saver) => saver.collection.clone(),
        };
        let mut edits = change.edits.clone();
        if change.collection.is_preview() {
            // A list of the preview may still be open.
            change.collection.edit(&edits);
            edits = complete.edits_from(&change.collection, edits)?;
        }
        let undo = Change::silent(&complete, complete.edit(&edits));
        if let SaveTarget::Store(saver) = &mut self.destination {
            saver.save(edits, change.announcement(None));
        } else {
            self.news.extend(change.announcement(Some("for this run only")).map(Ok));
        }
        Ok(undo)
    }

    /// The next thing to tell the user: a change that was made, or why one was not.
    pub fn take_news(&mut self) -> Option<Result<String>> {
        if let SaveTarget::Store(saver) = &mut self.destination {
            while let Ok(outcome) = saver.outcomes.try_recv() {
                let news = saver.take_in(outcome);
                if news.is_err() {
                    // They may rest on the change that failed.
                    self.undos.clear();
                    self.redos.clear();
                }
                self.news.extend(news.transpose());
            }
        }
        self.news.pop_front()
    }

    /// Waits until every change is saved.
    pub fn finish(self) -> Result<()> {
        let SaveTarget::Store(mut saver) = self.destination else { return Ok(()) };
        let mut result = Ok(());
        while !saver.announcements.is_empty() {
            let outcome = saver.outcomes.recv().context("changes were not saved")?;
            result = result.and(saver.take_in(outcome).map(drop));
        }
        result
    }
}

/// A thread that saves changes in order. Unlike a lane's jobs, none is ever cancelled.
struct Saver {
    collection: Collection,
    queue: Sender<Vec<Edit>>,
    outcomes: Receiver<Result<Annotations>>,
    /// One for each change whose outcome has not been taken in.
    announcements: VecDeque<Option<String>>,
    /// What is known to be on disk.
    saved: Arc<Annotations>,
}

impl Saver {
    fn new(collection: &Collection, wake: Wake) -> Result<Self> {
        let (queue, changes) = channel::<Vec<Edit>>();
        let (sender, outcomes) = channel();
        let store = TagStore::of(collection);
        thread::Builder::new().spawn(move || {
            for edits in changes {
                if sender.send(store.save(&edits)).is_ok() {
                    wake();
                }
            }
        })?;
        let saved = collection.annotations();
        Ok(Self {
            collection: collection.clone(),
            queue,
            outcomes,
            announcements: VecDeque::new(),
            saved,
        })
    }

    fn save(&mut self, edits: Vec<Edit>, announcement: Option<String>) {
        // If the thread has gone, the missing outcome is reported on quitting.
        self.queue.send(edits).ok();
        self.announcements.push_back(announcement);
    }

    fn take_in(&mut self, outcome: Result<Annotations>) -> Result<Option<String>> {
        let announcement = self.announcements.pop_front().flatten();
        let result = outcome.map(|saved| self.saved = Arc::new(saved));
        // This drops a change that failed, and brings in those of other processes.
        if self.announcements.is_empty() {
            self.collection.set_annotations(self.saved.clone());
        }
        result.context("the change was not saved")?;
        Ok(announcement)
    }
}
