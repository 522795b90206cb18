//! A scratch home to run the real binary in, and made-up mail to give it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demo.mbox");

pub struct Home(tempfile::TempDir);

impl Home {
    pub fn new() -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        fs::create_dir(home.path("tmp")).unwrap();
        home
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// A program that runs in this home, with `buckshot` on its path.
    pub fn program(&self, program: &str) -> Command {
        let ours = Path::new(env!("CARGO_BIN_EXE_buckshot")).parent().unwrap();
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env_clear();
        command.env("PATH", format!("{}:{}", ours.display(), std::env::var("PATH").unwrap()));
        command.env("HOME", self.path("home")).env("TMPDIR", self.path("tmp"));
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_buckshot"));
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.command(args).output().unwrap()
    }

    /// The output of a command that must succeed.
    pub fn out(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The message of a command that must fail with status 2.
    pub fn error(&self, args: &[&str]) -> String {
        let output = self.run(args);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{args:?}: {message}");
        message
    }

    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.out(&[args, &["--json"]].concat())).unwrap()
    }

    /// The JSON lines of a command, which may match nothing.
    pub fn lines(&self, args: &[&str]) -> Vec<Value> {
        let output = self.run(args);
        assert!(
            output.status.code() < Some(2),
            "{args:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout)
            .unwrap()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    pub fn documents(&self, source: &str) -> Vec<Value> {
        self.lines(&["export", source, "--format", "jsonl"])
    }

    /// The titles that a query finds, sorted.
    pub fn titles(&self, source: &str, query: &str) -> Vec<String> {
        let mut titles =
            strings(&self.lines(&["search", source, query, "-n", "0", "--json"]), "title");
        titles.sort();
        titles
    }
}

/// One key of each of some objects.
pub fn strings(values: &[Value], key: &str) -> Vec<String> {
    values.iter().map(|value| value[key].as_str().unwrap_or_default().to_owned()).collect()
}

pub fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().unwrap()
}

/// A message in mbox form, sent `number` hours into March 2019. `headers` end in a line break.
pub fn message(number: usize, from: &str, subject: &str, headers: &str, body: &str) -> String {
    let moment = jiff::Timestamp::from_second(1_551_398_400 + 3600 * number as i64).unwrap();
    let (envelope, date) =
        (moment.strftime("%a %b %e %H:%M:%S %Y"), moment.strftime("%a, %d %b %Y %H:%M:%S +0000"));
    format!(
        "From x {envelope}\nFrom: {from}\nSubject: {subject}\nDate: {date}\nMessage-ID: <{number}@example.org>\n{headers}\n{body}\n\n"
    )
}

pub const TOPICS: [&str; 4] = [
    "tomato seedling greenhouse compost mulch trellis harvest pruning weeds shovel",
    "telescope nebula eyepiece galaxy comet orbit eclipse mirror tripod meteor",
    "violin sonata rehearsal tempo conductor chord melody cello concerto rosin",
    "keel rudder mainsail harbour anchor tide mooring hull regatta mast",
];

/// `count` of the words, in an order that `seed` decides.
pub fn words(words: &str, count: usize, seed: usize) -> String {
    let words: Vec<&str> = words.split(' ').collect();
    let pick = |at: usize| {
        xxhash_rust::xxh3::xxh3_64_with_seed(&at.to_le_bytes(), seed as u64) as usize % words.len()
    };
    (0..count).map(|at| words[pick(at)]).collect::<Vec<_>>().join(" ")
}

/// Messages that take the topics in turn, each with a word of its own, `mark7x` for number 7.
pub fn archive(numbers: std::ops::Range<usize>) -> String {
    let one = |number: usize| {
        let topic = TOPICS[number % TOPICS.len()];
        let body = format!("{} mark{number}x", words(topic, 14, number));
        message(number, "Ann Roe <ann@example.org>", &words(topic, 3, number + 99_999), "", &body)
    };
    numbers.map(one).collect()
}
