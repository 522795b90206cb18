//! The command line as it is typed.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::builder::Resettable;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ArgAction, Args, Parser, Subcommand};

use super::choices::{choice_parser, choice_parser_with_alias};
use super::people::{CompareArgs, PeopleArgs};
use super::scope::{Plan, ReadingArgs};
use super::time::{ThreadsArgs, TimelineArgs};
use crate::browse::{Direction, Via};
use crate::export::Format;

const QUERY_HELP: &str = r#"Queries:

  slug tape              both words, in any of their forms
  "copper tape"          exactly these words, in this order
  cop*                   any word that starts with cop
  slug OR snail          either word; use brackets to group
  -snail                 not this word
  subject:slug           the word in the title; also body:, from:, to:, source:
  date:2021..2022-06     a period; also date:2021, date:yesterday, date:2w..
  tag:pests              what you have tagged
  is:unread              also is:read, is:repeat, is:robot, has:attachment

Example:
  buckshot search lists/ '"copper tape" -snail date:2021..'"#;

/// Browse a mail archive or a folder of documents by topic
#[derive(Debug, Parser)]
#[command(name = "buckshot", version, max_term_width = 110)]
#[command(override_usage = "buckshot [SOURCE]...\n       buckshot <COMMAND> [ARGS]...")]
#[command(after_help = "\
Buckshot splits (scatters) your documents into clusters, and shows each cluster as a pane. You keep \
(gather) the panes that interest you, and it scatters those again. In the browser, press ? for the keys.

A SOURCE is a file, a folder, an index, or - for standard input. To open a folder that is named like \
a command, write it as a path, such as ./tags.

Examples:
  buckshot demo
  buckshot ~/Mail/archive
  buckshot scatter archive.mbox --query date:2021 --gather 1,3")]
pub struct Cli {
    #[command(subcommand)]
    pub command: CliCommand,
    #[command(flatten)]
    pub general: GeneralArgs,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "General")]
pub struct GeneralArgs {
    /// Do not keep the index or save the trail after this run
    #[arg(long, global = true)]
    pub no_cache: bool,
    /// Use this many threads [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Read this configuration file instead of your own
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
pub enum CliCommand {
    /// Open the browser (the word `browse` may be left out)
    ///
    /// The sources are indexed first if they are new or have changed. Press ? in the browser for its
    /// keys, and q to quit.
    #[command(after_help = "Example:\n  buckshot browse lists/ --query 'from:ann' -k 6")]
    Browse(BrowseArgs),
    /// Open the browser on a built-in, made-up mailing list
    #[command(after_help = "Example:\n  buckshot demo")]
    Demo(DemoArgs),
    /// Make an index, or bring one up to date
    ///
    /// The other commands do this by themselves. Use this one to index in advance, or to see which
    /// files were skipped and why.
    #[command(after_help = "Example:\n  buckshot index lists/ --index lists.index")]
    Index(IndexArgs),
    /// Print the clusters of a set of documents
    ///
    /// The clusters are numbered like the browser's panes. Give those numbers to --gather to look
    /// inside some of them.
    #[command(after_help = "Example:\n  buckshot scatter lists/ --gather 1,3 -k 5 --json")]
    Scatter(ScatterArgs),
    /// Print the documents that a query finds
    #[command(after_help = QUERY_HELP)]
    Search(SearchArgs),
    /// Print the documents that are most like a given document or text
    #[command(
        after_help = "Example:\n  buckshot similar lists/ --text 'something is eating my hostas'"
    )]
    Similar(SimilarArgs),
    /// Print one document
    ///
    /// Each line that `search` or `similar` prints starts with a document's id.
    #[command(after_help = "Example:\n  buckshot show lists/ --id 3fa9c01b77e2")]
    Show(ShowArgs),
    /// Write a set of documents as mail, as data or as a report
    #[command(after_help = "Examples:
  buckshot export lists/ --query slugs --whole-threads -o slugs.mbox
  buckshot export lists/ --gather 1,3 --title 'What we talked about' -o report.html")]
    Export(ExportArgs),
    /// Add tags to a set of documents, or remove them
    ///
    /// Choose the documents with the scope flags, such as --query. Without any, the whole collection
    /// is changed. Your files are never written to.
    #[command(after_help = "Examples:
  buckshot tag lists/ --query 'slugs date:2021' --add pests --note 'For the June letter'
  buckshot tag lists/ --query 'from:spammer' --add aside")]
    Tag(TagArgs),
    /// List the tags, with their counts and notes
    #[command(
        after_help = "Examples:\n  buckshot tags lists/\n  buckshot tags lists/ --rename pests slugs"
    )]
    Tags(TagsArgs),
    /// List, print or delete the trails that you saved in the browser
    ///
    /// A trail is the steps that led to a set of documents. Press T in the browser to save one under
    /// a name, and give that name to --trail to get the same set in a command.
    #[command(
        after_help = "Examples:\n  buckshot trails lists/\n  buckshot trails lists/ --print pests > pests.json"
    )]
    Trails(TrailsArgs),
    /// Print the clusters over time, and the bursts
    ///
    /// A burst is the documents on one subject, from a time when that subject was far commoner than
    /// usual. Give the numbers of some bursts to --bursts to keep their documents.
    #[command(
        after_help = "Example:\n  buckshot timeline lists/ --filter date=2019..2021 --by month"
    )]
    Timeline(TimelineArgs),
    /// Print the largest, newest or oldest threads
    #[command(after_help = "Example:\n  buckshot threads lists/ --query slugs --sort people -n 10")]
    Threads(ThreadsArgs),
    /// Print who wrote the documents, what they wrote about, and to whom
    #[command(after_help = "Example:\n  buckshot people lists/ --query slugs -n 10")]
    People(PeopleArgs),
    /// Print how two periods, queries, tags or people differ
    #[command(after_help = "Examples:
  buckshot compare lists/ date:2005 date:2020
  buckshot compare lists/ person:ann person:bo")]
    Compare(CompareArgs),
    /// Print a set of documents as a tree of clusters
    ///
    /// Give the numbers of some nodes to --nodes to keep their documents.
    #[command(after_help = "Example:\n  buckshot tree lists/ --direction bottom-up")]
    Tree(TreeArgs),
    /// Measure the quality of clusters or of searches
    ///
    /// With --label, the clusters are compared with known classes. With --queries and --qrels,
    /// searches are compared with known answers. With neither, the command measures how compact and
    /// how distinct the clusters are.
    #[command(after_help = "Examples:
  buckshot eval news/ --label source --algorithm all
  buckshot eval papers.xml --queries topics.txt --qrels qrels.txt")]
    Eval(EvalArgs),
    /// List or remove the indexes in your cache folder
    ///
    /// A removed index is made again when you next open its sources. Your tags, notes and trails are
    /// not in the cache, and stay.
    #[command(after_help = "Examples:\n  buckshot cache\n  buckshot cache remove lists/")]
    Cache {
        #[command(subcommand)]
        action: Option<CacheAction>,
    },
    /// Print a completion script for a shell
    #[command(after_help = "Example:
  mkdir -p ~/.local/share/bash-completion/completions
  buckshot completions bash > ~/.local/share/bash-completion/completions/buckshot")]
    Completions {
        /// The shell that you use
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example:\n  buckshot man | man -l -")]
    Man,
    /// Print the default configuration
    #[command(after_help = "Example:
  mkdir -p ~/.config/buckshot
  buckshot config > ~/.config/buckshot/config.toml")]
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
        /// The name of an index as `buckshot cache` lists it, or one of its sources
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
    /// Files, folders, an index, or - for standard input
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
    .help("Files, folders, an index, or - for standard input. With none, your recent collections are listed")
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
    .help("Files, folders, or - for standard input. Name an index to update it from its own sources")))]
pub struct IndexArgs {
    /// Read all the sources again, even those that have not changed. This also repairs a damaged index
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
    /// Also print the ids of each cluster's documents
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
    /// Print at most this many documents, or all of them with 0
    #[arg(short = 'n', long, value_name = "N", default_value_t = 20)]
    pub limit: usize,
    /// How to search (`vector` is another name for `index`)
    #[arg(long, default_value_t, value_parser = choice_parser_with_alias("vector", Via::Index))]
    pub via: Via,
    /// Print a line of JSON for each document
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub struct SearchArgs {
    /// A file, a folder, an index, or - for standard input
    pub source: PathBuf,
    /// What to search for, as one argument. The end of this help shows how to write a query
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
    /// Find documents like the one with this id (repeatable)
    #[arg(long, value_name = "ID", required_unless_present = "text")]
    pub id: Vec<String>,
    /// Find documents like this text
    #[arg(long, allow_hyphen_values = true)]
    pub text: Option<String>,
    /// Prefer documents that are unlike the one with this id (repeatable)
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
    /// Print the original message or record, as it is in its file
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
    /// The format to write [default: the extension of PATH, or else jsonl]
    #[arg(long, ignore_case = true, value_parser = choice_parser_with_alias("md", Format::Markdown))]
    pub format: Option<Format>,
    /// Include each document's terms and their weights (jsonl only)
    #[arg(long)]
    pub vectors: bool,
    /// The title of a report [default: the steps that led to the set]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub title: Option<String>,
    /// Add a paragraph under the title of a report (repeatable)
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub note: Vec<String>,
    /// Write to this file or Maildir instead of to standard output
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
    /// Add this tag (repeatable). The tag `basket` is the browser's basket, and the tag `aside`
    /// hides documents from scatters, searches and exports
    #[arg(long, value_name = "NAME")]
    pub add: Vec<String>,
    /// Remove this tag (repeatable)
    #[arg(long, value_name = "NAME")]
    pub remove: Vec<String>,
    /// Write a note on the added tag. Without --add, write it on the document, of which the scope
    /// must have just one. An empty text deletes the note
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub note: Option<String>,
    /// Give a name to the pane that --gather keeps. An empty text restores its label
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
    /// Rename a tag
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], action = ArgAction::Set, conflicts_with = "json")]
    pub rename: Vec<String>,
    /// Print a line of JSON for each tag
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub source: SourceArgs,
}

#[derive(Debug, Args)]
pub struct TrailsArgs {
    /// Print this trail as a file that --trail can read. The name `last` stands for your latest visit
    #[arg(long, value_name = "NAME", conflicts_with = "delete")]
    pub print: Option<PathBuf>,
    /// Delete this trail
    #[arg(long, value_name = "NAME", conflicts_with = "json")]
    pub delete: Option<String>,
    /// Print a line of JSON for each trail
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub source: SourceArgs,
}

#[derive(Debug, Args)]
pub struct TreeArgs {
    /// How to build the tree
    #[arg(long, default_value_t, value_parser = choice_parser::<Direction>())]
    pub direction: Direction,
    /// Also print the ids of each leaf's documents (needs --json)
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
    /// Take the known classes from this field, or from `source` or `author`. Unless you give -k, one
    /// cluster is made for each class
    #[arg(long, value_name = "FIELD", conflicts_with = "queries")]
    pub label: Option<String>,
    /// Measure searches for the queries in this file: SMART records, TREC topics, a table, or one
    /// query on each line
    #[arg(long, value_name = "FILE", requires = "qrels")]
    pub queries: Option<PathBuf>,
    /// The file that says which documents are relevant to each query, in SMART or TREC format
    #[arg(long, value_name = "FILE", requires = "queries")]
    pub qrels: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub scope: ScopeArgs,
}

/// Parses the arguments, or prints what is wrong with them and exits.
pub fn parse_or_exit(arguments: &[OsString]) -> Cli {
    let mut error = match Cli::try_parse_from(arguments) {
        Ok(cli) => return cli,
        Err(error) => error,
    };
    // Someone who types `buckshot people` beside a folder of that name means the folder.
    if error.kind() == ErrorKind::MissingRequiredArgument
        && let Some(command) = arguments.get(1).map(Path::new)
        && command.is_dir()
    {
        let tip = format!("to browse the folder of that name, write ./{}", command.display());
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error.exit()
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
