//! What all flags share: how one is defined, and how one is printed.

use std::fmt::Display;

use clap::builder::ValueParser;
use clap::{Arg, ArgAction};

/// A flag with a value. It may be given any number of times.
pub fn option(
    name: &'static str,
    value_name: &'static str,
    help: &'static str,
    parser: impl Into<ValueParser>,
) -> Arg {
    repeatable(name, help, parser.into()).value_name(value_name)
}

/// A flag without a value. Like an [`option`], it yields a `meaning` each time that it is given.
pub fn switch<T>(name: &'static str, help: &'static str, meaning: T) -> Arg
where
    T: Clone + Send + Sync + 'static,
{
    let parser = move |_: &str| anyhow::Ok(meaning.clone());
    repeatable(name, help, parser.into()).num_args(0).default_missing_value("")
}

fn repeatable(name: &'static str, help: &'static str, parser: ValueParser) -> Arg {
    Arg::new(name).long(name).help(help).action(ArgAction::Append).value_parser(parser)
}

/// No flags say this, so it needs a trail file.
#[derive(Debug, PartialEq)]
pub struct NotPrintable;

/// The words of a command line, before they are quoted for a shell.
#[derive(Debug, Default)]
pub struct CommandWords(pub Vec<String>);

impl CommandWords {
    pub fn push(&mut self, word: impl Into<String>) {
        self.0.push(word.into());
    }

    pub fn push_if(&mut self, is_set: bool, switch: &str) {
        if is_set {
            self.push(switch);
        }
    }

    pub fn option(&mut self, flag: &str, value: impl Display) {
        let value = value.to_string();
        // As a word of its own, such a value would be taken for a flag.
        if value.starts_with('-') {
            self.push(format!("{flag}={value}"));
        } else {
            self.push(flag);
            self.push(value);
        }
    }

    /// Gives the flag once for each value.
    pub fn options(&mut self, flag: &str, values: impl IntoIterator<Item = impl Display>) {
        for value in values {
            self.option(flag, value);
        }
    }
}
