//! What a field's name and values say about it.

use std::collections::{HashMap, HashSet};

use super::Fields;
use crate::ingest::{DateOrder, date, html};

/// The part that a field plays in a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Title,
    Text,
    Author,
    Date,
    Id,
    Thread,
    Source,
}

/// Names for each role, best first. Those before the `|` are believed whatever the values are.
const NAMES: [(Role, &str); 6] = [
    (
        Role::Title,
        "title headline titel titre titulo título titolo | subject heading head hl betreff überschrift sujet asunto question name",
    ),
    (
        Role::Text,
        "text body content contents fulltext abstract selftext texte texto testo inhalt | description summary message comment \
        comments review article encoded answer question desc narr narrative post tweet sentence document doc story note notes transcript \
        caption passage paragraph query beschreibung contenu contenido",
    ),
    (
        Role::Author,
        "author authors creator autor auteur autore byline | from by sender writer user username screenname owner reporter poster verfasser",
    ),
    (
        Role::Date,
        "| date pubdate published publishedat issued created createdat createdutc posted sent timestamp datetime datum fecha \
        time updated updatedat modified datestamp year",
    ),
    (Role::Id, "id docid docno documentid | guid uuid identifier messageid pmid newid num"),
    (Role::Thread, "thread threadid conversationid |"),
];

/// Words that mark a field as a label or as metadata, however much text it holds.
const NEVER_TEXT: &str = "label labels category categories class classes topic topics tag tags target group newsgroup newsgroups \
    genre section sentiment keyword keywords type kategorie catégorie categoria source sources publisher organization organisation \
    affiliation address rights license licence copyright citation url link path journal author authors creator contributor user from to cc id";

/// The lower-case words of a name: `pubDate`, `pub_date` and `Pub date` all give pub and date.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for next in name.chars() {
        if next.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(next.to_lowercase());
        previous = next;
    }
    spaced
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Whether two names are the same but for letter case and punctuation.
pub fn same_name(a: &str, b: &str) -> bool {
    words(a).concat() == words(b).concat()
}

fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

/// How well a name fits a role; lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// It can mean nothing else.
    Sure(usize),
    /// It is one of the role's names, and the values must bear that out.
    Likely(usize),
    /// It is built on one, as `review_title` and `author.name` are.
    Partial(usize),
}

/// How well a name fits a role, if it does at all.
pub fn fit(name: &str, role: Role) -> Option<Fit> {
    let (sure, likely) = NAMES.iter().find(|names| names.0 == role)?.1.split_once('|')?;
    let rank = |list: &str, word: &str| list.split_whitespace().position(|known| known == word);
    let mut words = words(name);
    let whole = words.concat();
    if let Some(fit) =
        rank(sure, &whole).map(Fit::Sure).or_else(|| rank(likely, &whole).map(Fit::Likely))
    {
        return Some(fit);
    }
    let is_prose = matches!(role, Role::Title | Role::Text);
    if matches!(role, Role::Id | Role::Thread) || is_prose && is_metadata(name) {
        return None;
    }
    // Words that only say in what form the value is given.
    let forms = if is_prose {
        "html text plain rendered value raw en"
    } else {
        "name display screen full login at on utc gmt"
    };
    while words.len() > 1
        && words.last().is_some_and(|word| is_in(forms, word) && rank(sure, word).is_none())
    {
        words.pop();
    }
    let key = words.last().filter(|word| !is_in("name head from by time doc", word))?;
    let rank = rank(sure, key).or_else(|| Some(20 + rank(likely, key)?))?;
    Some(Fit::Partial(100 * name.matches('.').count() + rank))
}

/// Whether a name marks a label or metadata: `label` and `category_name` do, `post_text` does not.
pub fn is_metadata(name: &str) -> bool {
    let words = words(name);
    let is_text =
        words.last().is_some_and(|last| is_in("text body content comment review message", last));
    words.iter().any(|word| {
        is_in(NEVER_TEXT, word) && !(is_text && is_in("user source target section", word))
    })
}

/// Whether a name is one that columns commonly have.
pub fn is_known(name: &str) -> bool {
    let is_exact =
        |&(role, _): &(Role, &str)| matches!(fit(name, role), Some(Fit::Sure(_) | Fit::Likely(_)));
    let is_built = |&(role, _): &(Role, &str)| !name.contains(' ') && fit(name, role).is_some();
    NAMES.iter().any(|names| is_exact(names) || is_built(names))
        || is_in(NEVER_TEXT, &name.trim().to_lowercase())
}

/// A field, with its values in a sample of the records.
pub struct Column<'a> {
    pub name: &'a str,
    pub values: Vec<&'a str>,
    /// The mean number of words in a value.
    pub words: f64,
    distinct: usize,
}

/// Counts words, taking two characters as one in scripts that are written without spaces.
pub fn count_words(value: &str) -> usize {
    let spaced = value
        .split_whitespace()
        .take(200)
        .filter(|word| word.contains(char::is_alphabetic))
        .count();
    let is_unspaced = |c: &char| matches!(c, '\u{0E00}'..='\u{0EFF}' | '\u{3040}'..='\u{9FFF}');
    spaced.max(value.chars().take(400).filter(is_unspaced).count() / 2)
}

/// The fields of the sample, in the order in which they first appear.
pub fn columns(sample: &[Fields]) -> Vec<Column<'_>> {
    let (mut columns, mut places) = (Vec::<Column>::new(), HashMap::new());
    for (name, value) in sample.iter().flatten() {
        let place = *places.entry(name).or_insert_with(|| {
            columns.push(Column { name, values: Vec::new(), words: 0.0, distinct: 0 });
            columns.len() - 1
        });
        columns[place].values.extend(Some(value.trim()).filter(|value| !value.is_empty()));
    }
    for column in &mut columns {
        let words: usize = column.values.iter().map(|value| count_words(value)).sum();
        column.words = words as f64 / column.values.len().max(1) as f64;
        column.distinct = column.values.iter().collect::<HashSet<_>>().len();
    }
    columns
}

impl Column<'_> {
    /// The share of the values that pass a test.
    pub fn share(&self, test: impl Fn(&str) -> bool) -> f64 {
        let looked_at = &self.values[..self.values.len().min(100)];
        looked_at.iter().filter(|value| test(value)).count() as f64 / looked_at.len().max(1) as f64
    }

    /// Whether it repeats a few short values, as a column of labels does.
    pub fn is_category(&self) -> bool {
        let count = self.values.len();
        count >= 3 && self.distinct * 2 <= count && self.words < 4.0
            || self.distinct * 10 <= count && self.words < 10.0
    }

    pub fn is_varied(&self) -> bool {
        self.distinct * 10 >= self.values.len() * 7
    }

    /// Whether it holds words, rather than numbers, links or labels.
    pub fn is_wordy(&self) -> bool {
        let is_link = |value: &str| value.contains("://") && !value.contains(' ');
        self.words >= 0.5 && !self.is_category() && self.share(is_link) < 0.5
    }

    pub fn is_html(&self) -> bool {
        let is_escaped = |value: &str| {
            ["&amp;", "&quot;", "&lt;", "&gt;", "&nbsp;", "&#"]
                .iter()
                .any(|sign| value.contains(sign))
        };
        self.share(|value| html::has_markup(value) || is_escaped(value)) >= 0.2
    }

    /// The share of the values that are dates in some order.
    pub fn dates(&self) -> f64 {
        self.share(|value| {
            count_words(value) <= 5 && date::parse(value, Some(DateOrder::Dmy)).is_some()
        })
    }

    /// Whether it holds full dates, which cannot be mistaken for numbers or for text.
    pub fn is_plainly_dates(&self) -> bool {
        let numbers = |value: &str| {
            value.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count()
        };
        self.dates() >= 0.9
            && self
                .share(|value| value.len() >= 8 && numbers(value) + count_words(value).min(1) >= 3)
                >= 0.9
    }
}
