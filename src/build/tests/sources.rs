//! A folder of made-up mail, records and notes that changes at random. Ids, subjects and texts are drawn
//! from small stocks, so that replies come before their parents, and copies meet.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde_json::json;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub const MESSAGE_IDS: u64 = 300;
const AUTHORS: [&str; 6] = [
    "Ann Roe <ann@x.example>",
    "Roe, Ann <ann@y.example>",
    "A. Roe <ann@x.example>",
    "Bo Lund <bo@x.example>",
    "bo@x.example",
    "Cy Moen <cy@z.example>",
];

/// Numbers that depend only on the seed.
struct Dice {
    seed: u64,
    throws: u64,
}

impl Dice {
    fn new(seed: u64) -> Self {
        Self { seed, throws: 0 }
    }

    fn below(&mut self, limit: u64) -> u64 {
        self.throws += 1;
        xxh3_64_with_seed([self.seed, self.throws].map(u64::to_le_bytes).as_flattened(), 0) % limit
    }

    fn one_in(&mut self, count: u64) -> bool {
        self.below(count) == 0
    }

    fn words(&mut self, count: u64) -> String {
        let mut word = || (0..5).map(|_| char::from(b'a' + self.below(26) as u8)).collect();
        (0..count).map(|_| word()).collect::<Vec<String>>().join(" ")
    }

    /// One of a stock of long texts, perhaps with a word added.
    fn text(&mut self) -> String {
        let stock = Self::new(self.below(400)).words(50);
        let added = self.below(2);
        format!("{stock} {}", self.words(added))
    }

    fn author(&mut self) -> &'static str {
        AUTHORS[self.below(AUTHORS.len() as u64) as usize]
    }
}

pub struct Sources {
    folder: PathBuf,
    dice: Dice,
    /// By name of a file: its messages, records or paragraphs.
    files: BTreeMap<String, Vec<String>>,
}

impl Sources {
    pub fn new(folder: PathBuf, seed: u64) -> Self {
        fs::create_dir(&folder).unwrap();
        let mut sources = Self { folder, dice: Dice::new(seed), files: BTreeMap::new() };
        for _ in 0..8 {
            sources.add_file("mbox", 30);
        }
        for length in [1, 1, 2, 2, 3, 20] {
            sources.add_file("jsonl", length);
        }
        sources.add_file("txt", 1);
        sources
    }

    /// Adds, grows, cuts, edits, copies, renames or deletes a file.
    pub fn change(&mut self) {
        let position = self.dice.below(self.files.len() as u64) as usize;
        let name = self.files.keys().nth(position).unwrap().clone();
        let kind = name.rsplit('.').next().unwrap();
        let mut items = self.files[&name].clone();
        let count = 1 + self.dice.below(3);
        match self.dice.below(10) {
            0 | 1 => self.add_file(kind, count),
            2..=5 => {
                items.extend((0..count).map(|_| self.item(kind)));
                self.write(name, items);
            }
            6 | 7 if items.len() > 1 => {
                items.remove(self.dice.below(items.len() as u64) as usize);
                self.write(name, items);
            }
            8 => {
                let copy = self.new_name(kind);
                self.write(copy, items[..items.len().min(count as usize)].to_vec());
            }
            _ => {
                fs::remove_file(self.folder.join(&name)).unwrap();
                self.files.remove(&name);
                if self.dice.one_in(2) {
                    let renamed = self.new_name(kind);
                    self.write(renamed, items);
                }
            }
        }
    }

    fn new_name(&mut self, kind: &str) -> String {
        format!("{}.{kind}", self.dice.words(1))
    }

    fn add_file(&mut self, kind: &str, length: u64) {
        let items = (0..length).map(|_| self.item(kind)).collect();
        let name = self.new_name(kind);
        self.write(name, items);
    }

    fn write(&mut self, name: String, items: Vec<String>) {
        fs::write(self.folder.join(&name), items.concat()).unwrap();
        self.files.insert(name, items);
    }

    fn item(&mut self, kind: &str) -> String {
        match kind {
            "mbox" => self.copy_of_message(),
            "jsonl" => self.record(),
            _ => self.dice.text() + "\n\n",
        }
    }

    /// The same message comes up more than once, and then perhaps with a footer or another id.
    fn copy_of_message(&mut self) -> String {
        let number = self.dice.below(2 * MESSAGE_IDS);
        let host = if self.dice.one_in(6) { "twin" } else { "list" };
        let footer = if self.dice.one_in(4) { "-- \nThe list\n" } else { "" };
        let id = number / 2;
        let message = message(&mut Dice::new(number), id);
        format!(
            "From x Tue Mar  5 10:00:00 2019\nMessage-ID: <{id}@{host}.example>\n{message}\n{footer}\n"
        )
    }

    fn record(&mut self) -> String {
        let dice = &mut self.dice;
        let thread = match dice.below(4) {
            0 => format!("{}@list.example", dice.below(MESSAGE_IDS)),
            _ => dice.below(4).to_string(),
        };
        let record = json!({
            "id": format!("record-{}", dice.below(100)),
            "thread": thread,
            "title": Dice::new(dice.below(20)).words(2),
            "author": dice.author(),
            "text": dice.text(),
        });
        format!("{record}\n")
    }
}

/// The headers and the text of a message that answers one with a number near its `id`, or none.
fn message(dice: &mut Dice, id: u64) -> String {
    let mut headers = String::new();
    if !dice.one_in(10) {
        let date = jiff::Timestamp::from_second(1_551_398_400 + dice.below(8_000_000) as i64);
        headers += &format!("Date: {}\n", date.unwrap().strftime("%a, %d %b %Y %H:%M:%S +0000"));
    }
    if dice.one_in(8) {
        let (sender, build) = (dice.below(4), dice.below(1000));
        return format!(
            "{headers}From: ci{sender}@x.example\nSubject: Build {build} of tree{sender} failed\n\n{}",
            dice.text()
        );
    }
    let subject = dice.below(200);
    let subject = Dice::new(subject).words(1 + subject % 5);
    let prefix = if dice.one_in(2) { "Re: " } else { "" };
    headers += &format!("From: {}\nSubject: {prefix}{subject}\n", dice.author());
    if dice.one_in(3) {
        let host = if dice.one_in(6) { "twin" } else { "list" };
        headers += &format!("In-Reply-To: <{}@{host}.example>\n", id / 4 * 4 + dice.below(4));
    }
    if dice.one_in(20) {
        headers += "Content-Type: text/plain; charset=unheard-of\n";
        return format!("{headers}\né {}", dice.text());
    }
    format!("{headers}\n{}", dice.text())
}
