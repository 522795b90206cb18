//! What a field's name says about it.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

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
        "title headline titel titre titulo título titolo заголовок 标题 タイトル articletitle | subject heading head hl betreff überschrift sujet asunto question name",
    ),
    (
        Role::Text,
        "text body content contents fulltext abstract selftext texte texto testo inhalt текст 内容 正文 本文 abstracttext | description summary message comment \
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

/// `NAMES` as a table for each role.
static FITS: LazyLock<[HashMap<&str, Fit>; NAMES.len()]> = LazyLock::new(|| {
    NAMES.map(|(_, names)| {
        let (sure, likely) = names.split_once('|').unwrap_or_default();
        let sure = sure.split_whitespace().zip((0..).map(Fit::Sure));
        sure.chain(likely.split_whitespace().zip((0..).map(Fit::Likely))).collect()
    })
});

static METADATA: LazyLock<HashSet<&str>> =
    LazyLock::new(|| NEVER_TEXT.split_whitespace().collect());

/// A name in lower-case words: `pubDate`, `pub_date` and `Pub date` all give "pub date".
fn words(name: &str) -> String {
    let (mut words, mut previous) = (String::with_capacity(name.len() + 2), ' ');
    for next in name.chars() {
        if next.is_alphanumeric() {
            let starts =
                !previous.is_alphanumeric() || previous.is_lowercase() && next.is_uppercase();
            words.extend((starts && !words.is_empty()).then_some(' '));
            words.extend(next.to_lowercase());
        }
        previous = next;
    }
    words
}

/// Whether two names are the same but for letter case and punctuation.
pub fn same_name(a: &str, b: &str) -> bool {
    words(a).replace(' ', "") == words(b).replace(' ', "")
}

/// How well a name fits a role, if it does at all.
pub fn fit(name: &str, role: Role) -> Option<Fit> {
    let fits = &FITS[NAMES.iter().position(|names| names.0 == role)?];
    let words = words(name);
    let exact = fits.get(words.replace(' ', "").as_str()).copied();
    if exact.is_some() || matches!(role, Role::Id | Role::Thread) {
        return exact;
    }
    // The last word says what it is, unless that only gives the form of the value.
    let is_prose = matches!(role, Role::Title | Role::Text);
    let is_form = |word: &&str| match *word {
        "html" | "plain" | "rendered" | "value" | "raw" | "en" => is_prose,
        "text" => role == Role::Title,
        "name" | "display" | "screen" | "full" | "login" | "at" | "on" | "utc" | "gmt" => !is_prose,
        _ => false,
    };
    let key = words.rsplit(' ').find(|word| !is_form(word))?;
    let rank = match *fits.get(key)? {
        _ if ["name", "head", "from", "by", "time", "doc"].contains(&key)
            || is_prose && is_metadata(name) =>
        {
            return None;
        }
        Fit::Sure(rank) => rank,
        Fit::Likely(rank) | Fit::Partial(rank) => 20 + rank,
    };
    Some(Fit::Partial(100 * name.matches('.').count() + rank))
}

/// Whether a name can mean nothing but this role.
pub fn is_sure(name: &str, role: Role) -> bool {
    matches!(fit(name, role), Some(Fit::Sure(_)))
}

/// Whether a name marks a label or metadata: `label` and `category_name` do, `user_review` does not.
pub fn is_metadata(name: &str) -> bool {
    let words = words(name);
    let is_text = matches!(
        words.rsplit(' ').next(),
        Some("text" | "body" | "content" | "comment" | "review" | "message")
    );
    let may_own_text = |word| matches!(word, "user" | "source" | "target" | "section");
    words.split(' ').any(|word| METADATA.contains(word) && !(is_text && may_own_text(word)))
}

/// Whether a name is one that columns commonly have.
pub fn is_known(name: &str) -> bool {
    let fits = |&(role, _): &(Role, &str)| {
        fit(name, role).is_some_and(|fit| !matches!(fit, Fit::Partial(_)) || !name.contains(' '))
    };
    METADATA.contains(words(name).as_str()) || NAMES.iter().any(fits)
}
