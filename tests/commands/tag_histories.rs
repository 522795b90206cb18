//! Random histories of a folder, in which two processes tag while files are renamed, edited, taken
//! away and indexed again. No tag may ever be lost, or turn up on another document.
//!
//! `TAG_HISTORIES` sets how many are tried.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::support::{Home, TOPICS, list, message, words};

const HISTORIES: u64 = 4;
const EVENTS: usize = 40;
const TAGS: [&str; 3] = ["lead", "two words", "basket"];
const DOCUMENTS_PER_FILE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Mail,
    /// Every such table numbers its records from 1.
    NumberedTable,
    PlainTable,
    /// It is titled by its name.
    Text,
}

/// A document is known by a word of its own, `doc7x` for number 7, which no edit touches.
#[derive(Debug)]
struct Document {
    number: usize,
    edits: usize,
}

#[derive(Debug)]
struct File {
    format: Format,
    name: String,
    documents: Vec<Document>,
    extra_columns: usize,
    is_away: bool,
}

impl File {
    fn contents(&self) -> String {
        let extra = |cell: &str| {
            (0..self.extra_columns).map(|at| format!(",{cell}{at}")).collect::<String>()
        };
        let mut contents = match self.format {
            Format::NumberedTable => format!("id,text{}\n", extra("score")),
            Format::PlainTable => format!("text,stars{}\n", extra("score")),
            Format::Mail | Format::Text => String::new(),
        };
        for &Document { number, edits } in &self.documents {
            let text =
                format!("doc{number}x {} edit{edits}", words(TOPICS[number % 4], 12, number));
            contents += &match self.format {
                Format::Mail => message(number, "ann@example.org", "News", "", &text),
                Format::NumberedTable => {
                    format!("{},{text}{}\n", number % DOCUMENTS_PER_FILE + 1, extra("1"))
                }
                Format::PlainTable => format!("{text},3{}\n", extra("1")),
                Format::Text => text,
            };
        }
        contents
    }
}

struct History {
    home: Home,
    seed: u64,
    draws: u64,
    folder: String,
    files: Vec<File>,
    /// By number of a document.
    tags: BTreeMap<usize, BTreeSet<String>>,
    /// Files that have been edited since buckshot last saw them.
    unseen: BTreeSet<usize>,
    log: Vec<String>,
}

impl History {
    fn new(seed: u64) -> Self {
        use Format::*;
        let formats = [Mail, Mail, NumberedTable, NumberedTable, PlainTable, Text, Text, Text];
        let mut history = Self {
            home: Home::new(),
            seed,
            draws: 0,
            folder: "folder".into(),
            files: Vec::new(),
            tags: BTreeMap::new(),
            unseen: BTreeSet::new(),
            log: Vec::new(),
        };
        fs::create_dir(history.home.path("away")).unwrap();
        for (position, format) in formats.into_iter().enumerate() {
            let count = if format == Text { 1 } else { DOCUMENTS_PER_FILE };
            let document = |at| Document { number: position * DOCUMENTS_PER_FILE + at, edits: 0 };
            let documents = (0..count).map(document).collect();
            let name = history.new_name(format);
            history.files.push(File { format, name, documents, extra_columns: 0, is_away: false });
            history.write(position);
        }
        history
    }

    fn draw(&mut self, limit: usize) -> usize {
        self.draws += 1;
        xxh3_64_with_seed(&self.draws.to_le_bytes(), self.seed) as usize % limit
    }

    fn new_name(&mut self, format: Format) -> String {
        let extension = match format {
            Format::Mail => "mbox",
            Format::NumberedTable | Format::PlainTable => "csv",
            Format::Text => "txt",
        };
        format!("{}-{}.{extension}", self.draw(100), self.draws)
    }

    fn path(&self, file: usize) -> PathBuf {
        let File { name, is_away, .. } = &self.files[file];
        self.home.path(if *is_away { "away" } else { &self.folder }).join(name)
    }

    fn write(&self, file: usize) {
        self.home.write(self.path(file).to_str().unwrap(), self.files[file].contents());
    }

    /// Changes a file's name or place, and moves it accordingly.
    fn move_file(&mut self, file: usize, change: impl FnOnce(&mut File)) {
        let from = self.path(file);
        change(&mut self.files[file]);
        fs::rename(from, self.path(file)).unwrap();
    }

    fn present_files(&self) -> Vec<usize> {
        (0..self.files.len()).filter(|&file| !self.files[file].is_away).collect()
    }

    fn present_file(&mut self) -> usize {
        let present = self.present_files();
        present[self.draw(present.len())]
    }

    /// The present files, named by their folder, one by one or through an index.
    fn sources(&mut self) -> Vec<String> {
        match self.draw(4) {
            0 => self
                .present_files()
                .iter()
                .map(|&file| self.path(file).display().to_string())
                .collect(),
            1 => {
                self.home.out(&["index", &self.folder, "--index", "index"]);
                vec!["index".into()]
            }
            _ => vec![self.folder.clone()],
        }
    }

    fn start_tagging(&mut self, number: usize, file: usize) -> Child {
        let alone = vec![self.path(file).display().to_string()];
        let sources = if self.draw(3) == 0 { alone } else { self.sources() };
        let tag = TAGS[self.draw(TAGS.len())];
        let tags = self.tags.entry(number).or_default();
        let flag = if tags.remove(tag) { "--remove" } else { "--add" };
        if flag == "--add" {
            tags.insert(tag.into());
        }
        self.log.push(format!("tag {sources:?} doc{number}x {flag} {tag}"));
        let mut command =
            self.home.command(&["tag", "--query", &format!("doc{number}x"), flag, tag]);
        command.args(sources).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn tag_from_two_processes(&mut self) {
        let mut chosen = BTreeMap::new();
        while chosen.len() < 2 {
            let file = self.present_file();
            let position = self.draw(self.files[file].documents.len());
            chosen.insert(self.files[file].documents[position].number, file);
        }
        let children: Vec<Child> =
            chosen.into_iter().map(|(number, file)| self.start_tagging(number, file)).collect();
        for child in children {
            let output = child.wait_with_output().unwrap();
            assert!(output.status.success(), "{output:?}\n{:#?}", self.log);
        }
    }

    fn edit(&mut self, file: usize) {
        // Many editors save by renaming a new file onto the old one. A file that has a new name, a
        // new inode and a new text all at once is another file, so these are seen one by one. The
        // same goes for edits that add up to another table.
        let replaces_inode = self.draw(2) == 0;
        if replaces_inode || self.unseen.contains(&file) {
            self.check();
        }
        self.unseen.insert(file);

        let position = self.draw(self.files[file].documents.len());
        let kind = self.draw(4);
        let File { documents, extra_columns, .. } = &mut self.files[file];
        match kind {
            0 => *extra_columns += 1,
            1 if documents.len() > DOCUMENTS_PER_FILE / 2 => drop(documents.remove(position)),
            _ => documents[position].edits += 1,
        }
        self.log.push(format!("edit {:?}", self.files[file]));
        if replaces_inode {
            let draft = self.home.write("draft", self.files[file].contents());
            fs::rename(draft, self.path(file)).unwrap();
            self.check();
        } else {
            self.write(file);
        }
    }

    fn next_event(&mut self) {
        let file = self.present_file();
        let kind = self.draw(12);
        self.log.push(format!("event {kind} on file {file}"));
        match kind {
            0..=3 => self.tag_from_two_processes(),
            4 => {
                let name = self.new_name(self.files[file].format);
                self.move_file(file, |file| file.name = name);
            }
            5 => {
                let folder = format!("folder{}", self.draws);
                fs::rename(self.home.path(&self.folder), self.home.path(&folder)).unwrap();
                self.folder = folder;
            }
            6 | 7 => self.edit(file),
            8 => {
                let file = self.draw(self.files.len());
                if self.files[file].is_away || self.present_files().len() > 4 {
                    self.move_file(file, |file| file.is_away = !file.is_away);
                }
            }
            9 => drop(self.home.out(&["index", &self.folder, "--rebuild"])),
            10 => drop(self.home.out(&["cache", "clear"])),
            _ => self.check(),
        }
    }

    fn check(&mut self) {
        let sources = self.sources();
        self.log.push(format!("check {sources:?}"));
        let mut args = vec!["export"];
        args.extend(sources.iter().map(String::as_str));
        let mut found = BTreeMap::new();
        for document in self.home.lines(&args) {
            let word = document["text"].as_str().unwrap().split(' ').next().unwrap().to_owned();
            let tags = list(&document, "tags").iter().map(|tag| tag.as_str().unwrap().to_owned());
            found.insert(word, tags.collect::<BTreeSet<_>>());
        }
        let mut expected = BTreeMap::new();
        for file in self.present_files() {
            self.unseen.remove(&file);
            for Document { number, .. } in &self.files[file].documents {
                expected.insert(
                    format!("doc{number}x"),
                    self.tags.get(number).cloned().unwrap_or_default(),
                );
            }
        }
        assert_eq!(found, expected, "seed {}: {:#?}", self.seed, self.log);
    }
}

#[test]
fn no_history_loses_or_misplaces_a_tag() {
    let histories =
        std::env::var("TAG_HISTORIES").map_or(HISTORIES, |count| count.parse().unwrap());
    for seed in 0..histories {
        let mut history = History::new(seed);
        for _ in 0..EVENTS {
            history.next_event();
        }
        for file in 0..history.files.len() {
            history.move_file(file, |file| file.is_away = false);
        }
        history.check();
        assert!(history.tags.values().any(|tags| !tags.is_empty()));
    }
}
