//! The command line as it is typed.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::eval::Eval;
use super::plan::Plan;
use crate::browse::{Direction, Format, ReadOptions, Request, Via};

/// See the topics of a mail archive or a folder of documents, gather some, and scatter them again
#[derive(Debug, Parser)]
#[command(name = "buckshot", version, max_term_width = 110)]
#[command(override_usage = "buckshot [SOURCE]...\n       buckshot <COMMAND> [ARGS]...")]
#[command(after_help = "A SOURCE is a file, a folder, - for standard input, or an index.

Examples:
  buckshot demo
  buckshot ~/Mail/archive
  buckshot scatter archive.mbox --query 'date:2019' --gather 1,3")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub general: General,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "General")]
pub struct General {
    /// Leave no index or trail behind
    #[arg(long, global = true)]
    pub no_cache: bool,
    /// Use this many threads [default: one a core]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Read this configuration file instead of your own
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Open the browser; the word `browse` may be left out
    #[command(after_help = "Example:\n  buckshot browse lists/ --query 'from:ann' -k 6")]
    Browse(Browse),
    /// Open the browser on a built-in, made-up mailing list
    #[command(after_help = "Example:\n  buckshot demo")]
    Demo(Demo),
    /// Make an index, or bring one up to date
    #[command(after_help = "Example:\n  buckshot index lists/ --index lists.index")]
    Index(Index),
    /// Print the clusters of a set of documents
    #[command(after_help = "Example:\n  buckshot scatter lists/ --gather 1,3 -k 5 --json")]
    Scatter(Scatter),
    /// Print the documents that a query finds
    #[command(
        after_help = "Example:\n  buckshot search lists/ '\"copper tape\" -snail date:2019..'"
    )]
    Search(Search),
    /// Print the documents that are most like others, or like a text
    #[command(
        after_help = "Example:\n  buckshot similar lists/ --text 'something is eating my hostas'"
    )]
    Similar(Similar),
    /// Print one document
    #[command(after_help = "Example:\n  buckshot show lists/ --id 3fa9c01b77e2")]
    Show(Show),
    /// Write documents, or a report of their clusters
    #[command(
        after_help = "Example:\n  buckshot export lists/ --query slugs --whole-threads --format mbox -o slugs.mbox"
    )]
    Export(Export),
    /// Print a set of documents as a hierarchy
    #[command(after_help = "Example:\n  buckshot tree lists/ --direction bottom-up")]
    Tree(Tree),
    /// Measure how good the clusters are, or the searches
    #[command(after_help = "Examples:
  buckshot eval news/ --label source --algorithm all
  buckshot eval papers.xml --queries topics.txt --qrels qrels.txt")]
    Eval(Eval),
    /// List or remove the indexes in your cache folder
    #[command(after_help = "Examples:\n  buckshot cache\n  buckshot cache remove lists/")]
    Cache {
        #[command(subcommand)]
        action: Option<CacheAction>,
    },
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  buckshot completions bash > ~/.local/share/bash-completion/completions/buckshot"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example:\n  buckshot man | man -l -")]
    Man,
    /// Print the default configuration
    #[command(after_help = "Example:\n  buckshot config > ~/.config/buckshot/config.toml")]
    Config,
}

#[derive(Debug, Subcommand)]
pub enum CacheAction {
    /// List the cached indexes
    #[command(after_help = "Example:\n  buckshot cache list")]
    List,
    /// Remove cached indexes
    #[command(alias = "rm", after_help = "Example:\n  buckshot cache remove lists/")]
    Remove {
        /// An index's name as it is listed, or one of its sources
        #[arg(required = true)]
        names: Vec<PathBuf>,
    },
    /// Remove all cached indexes
    #[command(after_help = "Example:\n  buckshot cache clear")]
    Clear,
}

/// How sources are indexed.
#[derive(Debug, Args)]
#[command(next_help_heading = "Reading")]
pub struct Opening {
    /// Keep the index in this folder instead of your cache
    #[arg(long, value_name = "DIR")]
    index: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadOptions,
}

impl Opening {
    pub fn request(self, sources: Vec<PathBuf>, general: &General) -> Request {
        Request {
            sources,
            index: self.index,
            no_cache: general.no_cache,
            rebuild: false,
            reading: self.reading,
        }
    }
}

#[derive(Debug, Args)]
pub struct Browse {
    /// Files, folders, - or an index; with none, your recent collections are listed
    #[arg(value_name = "SOURCE")]
    pub sources: Vec<PathBuf>,
    #[command(flatten)]
    pub plan: Plan,
    #[command(flatten)]
    pub opening: Opening,
}

#[derive(Debug, Args)]
pub struct Demo {
    #[command(flatten)]
    pub plan: Plan,
}

#[derive(Debug, Args)]
pub struct Index {
    /// Files, folders or -; or an index, to update it from the sources it was made of
    #[arg(value_name = "SOURCE", required_unless_present = "index")]
    pub sources: Vec<PathBuf>,
    /// Read everything again, and learn weights, footers and fine clusters anew
    #[arg(long)]
    pub rebuild: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub opening: Opening,
}

/// Sources, and the set to take from them.
#[derive(Debug, Args)]
pub struct Selection {
    /// Files, folders, - or an index
    #[arg(value_name = "SOURCE", required_unless_present = "index")]
    pub sources: Vec<PathBuf>,
    #[command(flatten)]
    pub plan: Plan,
    #[command(flatten)]
    pub opening: Opening,
}

#[derive(Debug, Args)]
pub struct Scatter {
    /// Print the ids of each cluster's documents too
    #[arg(long)]
    pub members: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub selection: Selection,
}

/// How hits are found and printed.
#[derive(Debug, Args)]
pub struct Hits {
    /// How many to print at most; 0 for all
    #[arg(short = 'n', long, value_name = "N", default_value_t = 20)]
    pub limit: usize,
    /// Where to look; `vector` is another name for `index`
    #[arg(long, value_enum, default_value_t)]
    pub via: Via,
    /// Print a line of JSON for each
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub struct Search {
    /// A file, a folder, - or an index
    pub source: PathBuf,
    /// Words, "a phrase", OR, -word, brackets, prefix*, from:, to:, subject:, source:, date:2004..2005
    #[arg(id = "text", value_name = "QUERY", allow_hyphen_values = true)]
    pub query: String,
    #[command(flatten)]
    pub hits: Hits,
    #[command(flatten)]
    pub plan: Plan,
    #[command(flatten)]
    pub opening: Opening,
}

#[derive(Debug, Args)]
pub struct Similar {
    /// A document to be like (repeatable)
    #[arg(long, value_name = "ID", required_unless_present = "text")]
    pub id: Vec<String>,
    /// A text to be like
    #[arg(long, allow_hyphen_values = true)]
    pub text: Option<String>,
    /// A document to be unlike (repeatable)
    #[arg(long, value_name = "ID")]
    pub not: Vec<String>,
    #[command(flatten)]
    pub hits: Hits,
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Debug, Args)]
pub struct Show {
    /// Files, folders, - or an index
    #[arg(value_name = "SOURCE", required_unless_present = "index")]
    pub sources: Vec<PathBuf>,
    /// The document's id or Message-ID
    #[arg(long)]
    pub id: String,
    /// Print the original, read from its source
    #[arg(long, conflicts_with = "json")]
    pub raw: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub opening: Opening,
}

#[derive(Debug, Args)]
pub struct Export {
    /// What to write [default: by the ending of PATH, else jsonl]
    #[arg(long, value_enum, ignore_case = true)]
    pub format: Option<Format>,
    /// Add each document's weighted terms to jsonl
    #[arg(long)]
    pub vectors: bool,
    /// Write here instead of to standard output
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Replace the file at PATH, or add to the Maildir there
    #[arg(long, requires = "output")]
    pub force: bool,
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Debug, Args)]
pub struct Tree {
    /// How the hierarchy is built
    #[arg(long, value_enum, default_value_t)]
    pub direction: Direction,
    /// Print the ids of each leaf's documents too
    #[arg(long, requires = "json")]
    pub members: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub selection: Selection,
}

/// The arguments, with `browse` put in where they name no command.
pub fn with_command(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let mut at = 1;
    while let Some(word) = arguments.get(at).and_then(|word| word.to_str()) {
        match word.split('=').next().unwrap_or(word) {
            "--threads" | "--config" => at += if word.contains('=') { 1 } else { 2 },
            "--no-cache" => at += 1,
            "help" | "-h" | "--help" | "-V" | "--version" => return arguments,
            _ if Command::has_subcommand(word) => return arguments,
            _ => break,
        }
    }
    arguments.insert(arguments.len().min(1), "browse".into());
    arguments
}
