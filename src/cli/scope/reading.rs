//! The flags that say how sources are read.

use clap::Args;

use super::flag::CommandWords;
use crate::browse::{DateOrder, ReadOptions};
use crate::cli::choices::choice_parser;
use crate::ingest::parse_delimiter;

#[derive(Debug, Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadingArgs {
    /// Read only the files that match. A pattern that starts with `!` leaves them out (repeatable)
    #[arg(long, value_name = "PATTERN")]
    glob: Vec<String>,
    /// The column, key or element that holds the title
    #[arg(long, value_name = "NAME")]
    title_field: Option<String>,
    /// A column, key or element that holds the text (repeatable)
    #[arg(long, value_name = "NAME")]
    text_field: Vec<String>,
    /// The column, key or element that holds the author
    #[arg(long, value_name = "NAME")]
    author_field: Option<String>,
    /// The column, key or element that holds the date
    #[arg(long, value_name = "NAME")]
    date_field: Option<String>,
    /// The column, key or element that holds the id
    #[arg(long, value_name = "NAME")]
    id_field: Option<String>,
    /// The XML element that is one document, or the JSON key that holds the documents
    #[arg(long, value_name = "ELEMENT")]
    record: Option<String>,
    /// Read each line of a text file as a document
    #[arg(long)]
    lines: bool,
    /// Read text files as tables with this separator. Write `tab` for a tab
    #[arg(long, value_name = "CHAR", value_parser = parse_delimiter, conflicts_with = "lines")]
    delimiter: Option<u8>,
    /// Take the first row of a table as the names of its columns
    #[arg(long, overrides_with = "no_header")]
    header: bool,
    /// Take the first row of a table as a document, and name the columns 1, 2, 3 and so on
    #[arg(long, overrides_with = "header")]
    no_header: bool,
    /// How to read a date such as 03/04/2021
    #[arg(long, value_name = "ORDER", value_parser = choice_parser::<DateOrder>())]
    date_order: Option<DateOrder>,
}

impl From<ReadingArgs> for ReadOptions {
    fn from(args: ReadingArgs) -> Self {
        Self {
            glob: args.glob,
            title_field: args.title_field,
            text_field: args.text_field,
            author_field: args.author_field,
            date_field: args.date_field,
            id_field: args.id_field,
            record: args.record,
            lines: args.lines,
            delimiter: args.delimiter,
            header: args.header,
            no_header: args.no_header,
            date_order: args.date_order,
        }
    }
}

pub fn print(options: &ReadOptions, words: &mut CommandWords) {
    let ReadOptions {
        glob,
        title_field,
        text_field,
        author_field,
        date_field,
        id_field,
        record,
        lines,
        delimiter,
        header,
        no_header,
        date_order,
    } = options;
    words.options("--glob", glob);
    words.options("--title-field", title_field);
    words.options("--text-field", text_field);
    words.options("--author-field", author_field);
    words.options("--date-field", date_field);
    words.options("--id-field", id_field);
    words.options("--record", record);
    words.push_if(*lines, "--lines");
    match delimiter {
        // A real tab would not survive being shown or pasted.
        Some(b'\t') => words.option("--delimiter", "tab"),
        Some(byte) => words.option("--delimiter", char::from(*byte)),
        None => {}
    }
    words.push_if(*header, "--header");
    words.push_if(*no_header, "--no-header");
    words.options("--date-order", date_order);
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Program {
        #[command(flatten)]
        reading: ReadingArgs,
    }

    #[test]
    fn every_flag_is_printed_as_it_is_read() {
        for line in [
            "--glob *.csv --glob=-x --title-field a --text-field b --text-field c --author-field d",
            "--date-field e --id-field f --record g --lines --header --date-order dmy",
            "--delimiter tab --no-header",
            "--delimiter=-",
        ] {
            let program = Program::parse_from(["buckshot"].into_iter().chain(line.split(' ')));
            let mut words = CommandWords::default();
            print(&program.reading.into(), &mut words);
            assert_eq!(words.0.join(" "), line);
        }
    }
}
