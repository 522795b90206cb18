//! What a field's name says about it.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

/// The part that a field plays in a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldRole {
    Title,
    Text,
    Author,
    Date,
    Id,
    Thread,
    Source,
}

impl FieldRole {
    pub const ALL: [Self; 7] =
        [Self::Title, Self::Text, Self::Author, Self::Date, Self::Id, Self::Thread, Self::Source];

    /// What notes and our own export call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::Text => "text",
            Self::Author => "author",
            Self::Date => "date",
            Self::Id => "id",
            Self::Thread => "thread",
            Self::Source => "source",
        }
    }

    pub fn is_prose(self) -> bool {
        self == Self::Title || self == Self::Text
    }

    /// The names that mean this role whatever their values are, best first.
    fn sure_names(self) -> &'static str {
        match self {
            Self::Title => {
                "title headline titel titre titulo título titolo заголовок 标题 タイトル articletitle"
            }
            Self::Text => {
                "text body content contents fulltext abstract selftext texte texto testo inhalt \
                 текст 内容 正文 本文 abstracttext"
            }
            Self::Author => "author authors creator autor auteur autore byline",
            Self::Id => "id docid docno documentid",
            Self::Thread => "thread threadid conversationid",
            Self::Date | Self::Source => "",
        }
    }

    /// The names that mean this role if their values suit it, best first.
    fn likely_names(self) -> &'static str {
        match self {
            Self::Title => "subject heading head hl betreff überschrift sujet asunto question name",
            Self::Text => {
                "description summary message comment comments review article encoded answer \
                 question desc narr narrative post tweet sentence document doc story note notes \
                 transcript caption passage paragraph query beschreibung contenu contenido"
            }
            Self::Author => {
                "from by sender writer user username screenname owner reporter poster verfasser"
            }
            Self::Date => {
                "date pubdate published publishedat issued created createdat createdutc posted \
                 sent timestamp datetime datum fecha time updated updatedat modified datestamp year"
            }
            Self::Id => "guid uuid identifier messageid pmid newid num",
            Self::Thread | Self::Source => "",
        }
    }
}

/// Words that mark a field as a label or as metadata, however much text it holds.
const METADATA_WORDS: &str = "label labels category categories class classes topic topics tag tags \
    target group newsgroup newsgroups genre section sentiment keyword keywords type kategorie \
    catégorie categoria source sources publisher organization organisation affiliation address \
    rights license licence copyright citation url link path journal author authors creator \
    contributor user from to cc id reference references refs citations cited bibliography funding \
    funder funders affiliations addresses acknowledgements acknowledgments";

/// What the lists within one document are made of, beside its metadata.
const PART_WORDS: &str = "paragraph section chapter sentence line step ingredient instruction \
    revision footnote figure table attachment block segment ref bib grant heading";

/// A name that ends in one of `TEXT_ENDINGS` is not made metadata by one of `TEXT_OWNERS`:
/// `user_review` and `source_text` are text.
const TEXT_ENDINGS: [&str; 6] = ["text", "body", "content", "comment", "review", "message"];
const TEXT_OWNERS: [&str; 4] = ["user", "source", "target", "section"];

/// Names that say nothing as the end of a longer one, as in `file_name` and `cook_time`.
const WHOLE_NAMES_ONLY: [&str; 6] = ["name", "head", "from", "by", "time", "doc"];

/// Among partial matches, one that ends in a likely name ranks after those that end in a sure name,
/// and each level of nesting counts for more than either.
const LIKELY_ENDING_PENALTY: usize = 20;
const NESTING_PENALTY: usize = 100;

/// How well a name matches a role, with its rank among such matches. Lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameMatch {
    /// It can mean nothing else.
    Sure(usize),
    /// It is one of the role's names, but the values must suit the role too.
    Likely(usize),
    /// It ends in one of the role's names, as `review_title` does.
    Partial(usize),
}

/// The names of each role, in the order of `FieldRole::ALL`.
static MATCHES: LazyLock<[HashMap<&str, NameMatch>; FieldRole::ALL.len()]> = LazyLock::new(|| {
    FieldRole::ALL.map(|role| {
        let mut matches = HashMap::default();
        for (rank, name) in role.sure_names().split_whitespace().enumerate() {
            matches.insert(name, NameMatch::Sure(rank));
        }
        for (rank, name) in role.likely_names().split_whitespace().enumerate() {
            matches.insert(name, NameMatch::Likely(rank));
        }
        matches
    })
});

static METADATA: LazyLock<HashSet<&str>> =
    LazyLock::new(|| METADATA_WORDS.split_whitespace().collect());

/// A name as words in lower case: `pubDate`, `pub_date` and `Pub date` all give "pub date".
fn to_words(name: &str) -> String {
    let mut words = String::with_capacity(name.len() + 2);
    let mut previous = ' ';
    for next in name.chars() {
        if next.is_alphanumeric() {
            let starts_word =
                !previous.is_alphanumeric() || (previous.is_lowercase() && next.is_uppercase());
            if starts_word && !words.is_empty() {
                words.push(' ');
            }
            words.extend(next.to_lowercase());
        }
        previous = next;
    }
    words
}

/// Whether two names differ only in letter case and punctuation.
pub fn same_name(a: &str, b: &str) -> bool {
    to_words(a).replace(' ', "") == to_words(b).replace(' ', "")
}

/// How well a name matches a role, if it does at all.
pub fn match_name(name: &str, role: FieldRole) -> Option<NameMatch> {
    let matches = &MATCHES[role as usize];
    let words = to_words(name);
    if let Some(&exact) = matches.get(words.replace(' ', "").as_str()) {
        return Some(exact);
    }
    // `user_id` is the id of something else.
    if role == FieldRole::Id || role == FieldRole::Thread {
        return None;
    }
    let ending = words.rsplit(' ').find(|word| !describes_form(word, role))?;
    let rank = match *matches.get(ending)? {
        NameMatch::Sure(rank) => rank,
        NameMatch::Likely(rank) | NameMatch::Partial(rank) => LIKELY_ENDING_PENALTY + rank,
    };
    if WHOLE_NAMES_ONLY.contains(&ending) || (role.is_prose() && is_metadata_name(name)) {
        return None;
    }
    let nesting = name.matches('.').count();
    Some(NameMatch::Partial(NESTING_PENALTY * nesting + rank))
}

/// Whether a word at the end of a name only gives the form of the value, as in `content_html`,
/// `author.name` and `created_at`.
fn describes_form(word: &str, role: FieldRole) -> bool {
    match word {
        "html" | "plain" | "rendered" | "value" | "raw" | "en" => role.is_prose(),
        "text" => role == FieldRole::Title,
        "name" | "display" | "screen" | "full" | "login" | "at" | "on" | "utc" | "gmt" | "ms" => {
            !role.is_prose()
        }
        _ => false,
    }
}

/// Whether a name can mean nothing but this role.
pub fn is_sure_name(name: &str, role: FieldRole) -> bool {
    matches!(match_name(name, role), Some(NameMatch::Sure(_)))
}

/// Whether a name marks a label or metadata, as `label` and `category_name` do.
pub fn is_metadata_name(name: &str) -> bool {
    let words = to_words(name);
    let ends_as_text = words.rsplit(' ').next().is_some_and(|last| TEXT_ENDINGS.contains(&last));
    words.split(' ').any(|word| {
        let owns_text = ends_as_text && TEXT_OWNERS.contains(&word);
        METADATA.contains(word) && !owns_text
    })
}

/// Whether a list of this name, beside a title, is a part of the document that has that title.
pub fn is_part_of_document(name: &str) -> bool {
    let words = to_words(name);
    let is_part = |word: &str| {
        let singular = word.strip_suffix('s').unwrap_or(word);
        PART_WORDS.split_whitespace().any(|part| part == singular)
    };
    // The topics of a forum or of a test collection are documents of their own.
    !words.starts_with("topic") && (is_metadata_name(name) || words.split(' ').any(is_part))
}

/// Whether a name is one that columns commonly have.
pub fn is_known_name(name: &str) -> bool {
    if METADATA.contains(to_words(name).as_str()) {
        return true;
    }
    FieldRole::ALL.into_iter().any(|role| match match_name(name, role) {
        Some(NameMatch::Sure(_) | NameMatch::Likely(_)) => true,
        // Any sentence may end in "story".
        Some(NameMatch::Partial(_)) => !name.contains(' '),
        None => false,
    })
}
