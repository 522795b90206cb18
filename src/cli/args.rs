//! The command line as it is typed.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::Resettable;
use clap::{ArgAction, Args, Parser, Subcommand};

use super::choices::{choice_parser, choice_parser_with_alias};
use super::people::{CompareArgs, PeopleArgs};
use super::scope::{Plan, ReadingArgs};
use super::time::{ThreadsArgs, TimelineArgs};
use crate::browse::{Direction, Via};
use crate::export::Format;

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
    pub command: CliCommand,
    #[command(flatten)]
    pub general: GeneralArgs,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "General")]
pub struct GeneralArgs {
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
pub enum CliCommand {
    /// Open the browser; the word `browse` may be left out
    #[command(after_help = "Example:\n  buckshot browse lists/ --query 'from:ann' -k 6")]
    Browse(BrowseArgs),
    /// Open the browser on a built-in, made-up mailing list
    #[command(after_help = "Example:\n  buckshot demo")]
    Demo(DemoArgs),
    /// Make an index, or bring one up to date
    #[command(after_help = "Example:\n  buckshot index lists/ --index lists.index")]
    Index(IndexArgs),
    /// Print the clusters of a set of documents
    #[command(after_help = "Example:\n  buckshot scatter lists/ --gather 1,3 -k 5 --json")]
    Scatter(ScatterArgs),
    /// Print the documents that a query finds
    #[command(
        after_help = "Example:\n  buckshot search lists/ '\"copper tape\" -snail date:2019..'"
    )]
    Search(SearchArgs),
    /// Print the documents that are most like others, or like a text
    #[command(
        after_help = "Example:\n  buckshot similar lists/ --text 'something is eating my hostas'"
    )]
    Similar(SimilarArgs),
    /// Print one document
    #[command(after_help = "Example:\n  buckshot show lists/ --id 3fa9c01b77e2")]
    Show(ShowArgs),
    /// Write documents, or a report of their clusters
    #[command(
        after_help = "Example:\n  buckshot export lists/ --query slugs --whole-threads --format mbox -o slugs.mbox"
    )]
    Export(ExportArgs),
    /// Give a set of documents tags, or take tags from it
    #[command(after_help = "Examples:
  buckshot tag lists/ --query 'slugs date:2021' --add pests --note 'For the June letter'
  buckshot tag lists/ --query 'from:spammer' --add aside")]
    Tag(TagArgs),
    /// List the tags, with their counts and notes
    #[command(
        after_help = "Examples:\n  buckshot tags lists/\n  buckshot tags lists/ --rename pests slugs"
    )]
    Tags(TagsArgs),
    /// List, print or delete the trails that were named in the browser
    #[command(
        after_help = "Examples:\n  buckshot trails lists/\n  buckshot trails lists/ --print pests > pests.json"
    )]
    Trails(TrailsArgs),
    /// Print the clusters over time, and the bursts
    #[command(
        after_help = "Example:\n  buckshot timeline lists/ --filter date=2019..2021 --by month"
    )]
    Timeline(TimelineArgs),
    /// Print the threads, by size, people or age
    #[command(after_help = "Example:\n  buckshot threads lists/ --query slugs --sort people -n 10")]
    Threads(ThreadsArgs),
    /// Print who wrote a set of documents, what about, and to whom
    #[command(after_help = "Example:\n  buckshot people lists/ --query slugs -n 10")]
    People(PeopleArgs),
    /// Print how two periods, queries, tags or people differ
    #[command(after_help = "Examples:
  buckshot compare lists/ date:2005 date:2020
  buckshot compare lists/ person:ann person:bo")]
    Compare(CompareArgs),
    /// Print a set of documents as a hierarchy
    #[command(after_help = "Example:\n  buckshot tree lists/ --direction bottom-up")]
    Tree(TreeArgs),
    /// Measure how good the clusters are, or the searches
    #[command(after_help = "Examples:
  buckshot eval news/ --label source --algorithm all
  buckshot eval papers.xml --queries topics.txt --qrels qrels.txt")]
    Eval(EvalArgs),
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
pub struct OpeningArgs {
    /// Keep the index in this folder instead of your cache
    #[arg(long, value_name = "DIR")]
    pub index: Option<PathBuf>,
    #[command(flatten)]
    pub reading: ReadingArgs,
}

/// What to open.
#[derive(Debug, Args)]
pub struct SourceArgs {
    /// Files, folders, - or an index
    #[arg(value_name = "SOURCE", required_unless_present = "index")]
    pub sources: Vec<PathBuf>,
    #[command(flatten)]
    pub opening: OpeningArgs,
}

/// What to open, and the set to take from it.
#[derive(Debug, Args)]
pub struct ScopeArgs {
    #[command(flatten)]
    pub plan: Plan,
    #[command(flatten)]
    pub source: SourceArgs,
}

#[derive(Debug, Args)]
#[command(mut_arg("sources", |sources| sources
    .help("Files, folders, - or an index; with none, your recent collections are listed")
    .required_unless_present(Resettable::Reset)))]
pub struct BrowseArgs {
    #[command(flatten)]
    pub scope: ScopeArgs,
}

#[derive(Debug, Args)]
pub struct DemoArgs {
    #[command(flatten)]
    pub plan: Plan,
}

#[derive(Debug, Args)]
#[command(mut_arg("sources", |sources| sources
    .help("Files, folders or -; or an index, to update it from the sources it was made of")))]
pub struct IndexArgs {
    /// Read everything again, and learn weights, footers and fine clusters anew
    #[arg(long)]
    pub rebuild: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub source: SourceArgs,
}

#[derive(Debug, Args)]
pub struct ScatterArgs {
    /// Print the ids of each cluster's documents too
    #[arg(long)]
    pub members: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub scope: ScopeArgs,
}

/// How hits are found and printed.
#[derive(Debug, Args)]
pub struct HitArgs {
    /// How many to print at most; 0 for all
    #[arg(short = 'n', long, value_name = "N", default_value_t = 20)]
    pub limit: usize,
    /// Where to look; `vector` is another name for `index`
    #[arg(long, default_value_t, value_parser = choice_parser_with_alias("vector", Via::Index))]
    pub via: Via,
    /// Print a line of JSON for each
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub struct SearchArgs {
    /// A file, a folder, - or an index
    pub source: PathBuf,
    /// Words, "a phrase", OR, -word, brackets, prefix*, from:, to:, subject:, source:, date:2004..2005
    #[arg(id = "text", value_name = "QUERY", allow_hyphen_values = true)]
    pub query: String,
    #[command(flatten)]
    pub hits: HitArgs,
    #[command(flatten)]
    pub plan: Plan,
    #[command(flatten)]
    pub opening: OpeningArgs,
}

#[derive(Debug, Args)]
pub struct SimilarArgs {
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
    pub hits: HitArgs,
    #[command(flatten)]
    pub scope: ScopeArgs,
}

#[derive(Debug, Args)]
pub struct ShowArgs {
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
    pub source: SourceArgs,
}

#[derive(Debug, Args)]
pub struct ExportArgs {
    /// What to write [default: by the ending of PATH, else jsonl]
    #[arg(long, ignore_case = true, value_parser = choice_parser_with_alias("md", Format::Markdown))]
    pub format: Option<Format>,
    /// Add each document's weighted terms to jsonl
    #[arg(long)]
    pub vectors: bool,
    /// The title of a report [default: the trail]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub title: Option<String>,
    /// A paragraph to stand under the title of a report (repeatable)
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub note: Vec<String>,
    /// Write here instead of to standard output
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Replace the file at PATH, or add to the Maildir there
    #[arg(long, requires = "output")]
    pub force: bool,
    #[command(flatten)]
    pub scope: ScopeArgs,
}

#[derive(Debug, Args)]
pub struct TagArgs {
    #[command(flatten)]
    pub changes: TagChanges,
    /// Say what would change, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub scope: ScopeArgs,
}

#[derive(Debug, Args)]
#[group(required = true)]
pub struct TagChanges {
    /// A tag to give (repeatable); `basket` is the basket, and `aside` sets documents aside
    #[arg(long, value_name = "NAME")]
    pub add: Vec<String>,
    /// A tag to take away (repeatable)
    #[arg(long, value_name = "NAME")]
    pub remove: Vec<String>,
    /// The note of the added tag or, without --add, of the one document in the scope; '' deletes it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub note: Option<String>,
    /// Name the pane that the scope gathers; '' gives it its label back
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub name: Option<String>,
    /// Mark the documents as read
    #[arg(long, conflicts_with = "unread")]
    pub read: bool,
    /// Mark the documents as unread
    #[arg(long)]
    pub unread: bool,
}

#[derive(Debug, Args)]
pub struct TagsArgs {
    /// Give a tag another name
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], action = ArgAction::Set, conflicts_with = "json")]
    pub rename: Vec<String>,
    /// Print a line of JSON for each
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub source: SourceArgs,
}

#[derive(Debug, Args)]
pub struct TrailsArgs {
    /// Print a trail as a file for --trail; `last` is where the browser was last
    #[arg(long, value_name = "NAME", conflicts_with = "delete")]
    pub print: Option<PathBuf>,
    /// Delete a trail
    #[arg(long, value_name = "NAME", conflicts_with = "json")]
    pub delete: Option<String>,
    /// Print a line of JSON for each
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub source: SourceArgs,
}

#[derive(Debug, Args)]
pub struct TreeArgs {
    /// How the hierarchy is built
    #[arg(long, default_value_t, value_parser = choice_parser::<Direction>())]
    pub direction: Direction,
    /// Print the ids of each leaf's documents too
    #[arg(long, requires = "json")]
    pub members: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub scope: ScopeArgs,
}

#[derive(Debug, Args)]
pub struct EvalArgs {
    /// Compare the clusters with this field, or with `source`; -k defaults to its number of values
    #[arg(long, value_name = "FIELD", conflicts_with = "queries")]
    pub label: Option<String>,
    /// Measure search instead, on these queries: SMART, TREC topics, a table, or one a line
    #[arg(long, value_name = "FILE", requires = "qrels")]
    pub queries: Option<PathBuf>,
    /// The documents that are relevant to each query, as SMART or TREC judgements
    #[arg(long, value_name = "FILE", requires = "queries")]
    pub qrels: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub scope: ScopeArgs,
}

/// The arguments, with `browse` put in where they name no command.
pub fn with_default_command(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if !names_a_command(&arguments) {
        arguments.insert(arguments.len().min(1), "browse".into());
    }
    arguments
}

/// Whether the first word after the general flags is a command, or asks for help or the version.
fn names_a_command(arguments: &[OsString]) -> bool {
    let mut words = arguments.iter().skip(1);
    while let Some(word) = words.next().and_then(|word| word.to_str()) {
        let flag = word.split('=').next().unwrap_or(word);
        match flag {
            "--threads" | "--config" if flag == word => {
                // The next word is the flag's value.
                words.next();
            }
            "--threads" | "--config" | "--no-cache" => {}
            "help" | "-h" | "--help" | "-V" | "--version" => return true,
            _ => return CliCommand::has_subcommand(word),
        }
    }
    false
}
