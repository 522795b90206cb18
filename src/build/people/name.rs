//! People's names as words that can be compared.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::analysis::fold_into;
use crate::index::link_hash;

type WordSet = LazyLock<HashSet<&'static str>>;

const TITLES: [&str; 5] = ["dr", "mr", "phd", "prof", "professor"];

/// A name or a mailbox with one of these words is that of a role, a group or a program.
const ROLE_WORDS: &str = "admin administrator alert alerts anonymous bounces bug bugs bugzilla \
    contact customer daemon deleted delivery department dev devel digest discuss github gitlab \
    group guest help helpdesk info issues jira list lists mailer name newsletter no nobody noreply \
    notification notifications office postmaster reply root sales server service services staff \
    support system team trac tracker unknown user users webmaster";

/// Each of these is the surname of millions, so even a small collection may hold two namesakes.
const COMMON_SURNAMES: &str = "ahmed ali anderson brown chan chen choi davis devi fernandez garcia \
    gonzalez gupta hernandez huang ivanov johnson jones khan kim kumar lee li lin liu lopez lu \
    martin martinez miller muller nguyen park patel perez rodriguez sanchez santos sato schmidt \
    sharma silva singh smith sun suzuki taylor tran wang williams wilson wong wu xu yang yu zhang \
    zhao zhou zhu";

/// More words than this are a list of authors or a slogan.
const MAX_FULL_NAME_WORDS: usize = 4;
/// A shorter start of a word, other than its initial, is a name of its own: Al is not Alice.
const MIN_SHORTENED_LETTERS: usize = 3;

/// The words of a name, folded and without titles. The given name is first if a comma told.
#[derive(Default)]
pub struct Name {
    words: Vec<String>,
    /// Whether it is written as one word, as `ann_roe` is.
    is_handle: bool,
}

/// The hashes of a name that is enough to know a person by, and of its first and last words.
#[derive(Clone, Copy)]
pub struct FullName {
    pub whole: u64,
    pub given: u64,
    pub surname: u64,
    /// Whether it is just a given name and one of the commonest surnames.
    pub is_common: bool,
}

impl Name {
    pub fn new(text: &str) -> Self {
        let mut words = match text.split_once(',') {
            Some((surname, rest)) if !surname.trim().contains(' ') && !rest.contains(',') => {
                [split(rest), split(surname)].concat()
            }
            _ => split(text),
        };
        if words.len() > 2 {
            words.retain(|word| !TITLES.contains(&word.as_str()));
        }
        let is_handle = !text.contains([' ', ',']) && !words.iter().all(|word| is_initial(word));
        Self { words, is_handle }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The same for names that differ only in case, accents, punctuation and titles. A handle has
    /// none, since its punctuation tells it from others.
    pub fn key(&self) -> Option<String> {
        if self.is_handle || self.is_empty() { None } else { Some(self.words.join(" ")) }
    }

    fn long_words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str).filter(|word| !is_initial(word))
    }

    /// Its words without the initials, if they are enough to know a person by at any address.
    pub fn full(&self) -> Option<FullName> {
        let words: Vec<&str> = self.long_words().collect();
        let [given, .., surname] = words[..] else { return None };
        let is_personal = |word: &&str| word.chars().all(char::is_alphabetic) && !is_role(word);
        if self.is_handle || words.len() > MAX_FULL_NAME_WORDS || !words.iter().all(is_personal) {
            return None;
        }
        Some(FullName {
            whole: link_hash(Some(&words.join(" "))),
            given: link_hash(Some(given)),
            surname: link_hash(Some(surname)),
            is_common: words.len() == 2 && is_common_surname(surname),
        })
    }

    pub fn initials(&self) -> String {
        self.words.iter().map(String::as_str).filter(|word| is_initial(word)).collect()
    }

    /// Whether one may be a shorter form of the other, as "Roe, A." is of "Ann M. Roe".
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.words.concat() == other.words.concat() || self.fits_in(other) || other.fits_in(self)
    }

    fn fits_in(&self, other: &Self) -> bool {
        let mut unused: Vec<&String> = other.words.iter().collect();
        // An initial must not take the word that a longer one needs.
        let initials = self.words.iter().map(String::as_str).filter(|word| is_initial(word));
        for word in self.long_words().chain(initials) {
            let is_form = |own: &&String| shortens(word, own) || shortens(own, word);
            let same = unused.iter().position(|own| *own == word);
            let Some(position) = same.or_else(|| unused.iter().position(is_form)) else {
                return false;
            };
            unused.swap_remove(position);
        }
        true
    }

    pub fn shares_a_word_with(&self, other: &Self) -> bool {
        self.long_words().any(|word| other.long_words().any(|own| own == word))
    }

    /// Whether a mailbox names this one person, as `ann`, `aroe` and `roe.ann` do. A surname alone
    /// may be a family's.
    pub fn owns(&self, mailbox: &str) -> bool {
        let letters: String = split(mailbox).concat().replace(char::is_numeric, "");
        let words: Vec<&str> = self.long_words().collect();
        let [given, .., surname] = words[..] else { return false };
        let Some((before, after)) = letters.split_once(surname) else { return letters == given };
        let rest = format!("{before}{after}");
        rest.chars().next() == given.chars().next() && (rest.len() <= 2 || given.starts_with(&rest))
    }
}

/// A name without its remarks in brackets, unless it is nothing else.
pub fn without_remarks(name: &str) -> &str {
    match name.split(['(', '[']).next().map(str::trim) {
        Some(before) if !before.is_empty() => before,
        _ => name,
    }
}

pub fn is_role_mailbox(mailbox: &str) -> bool {
    split(mailbox).iter().any(|word| is_role(word))
}

fn is_common_surname(word: &str) -> bool {
    static WORDS: WordSet = LazyLock::new(|| COMMON_SURNAMES.split(' ').collect());
    WORDS.contains(word)
}

fn is_role(word: &str) -> bool {
    static WORDS: WordSet = LazyLock::new(|| ROLE_WORDS.split(' ').collect());
    WORDS.contains(word)
}

fn split(text: &str) -> Vec<String> {
    let is_break = |character: char| {
        character.is_whitespace() || matches!(character, '.' | ',' | '-' | '_' | '"' | '(' | ')')
    };
    let mut words = Vec::new();
    for part in text.split(is_break).filter(|part| !part.is_empty()) {
        let mut word = String::with_capacity(part.len());
        fold_into(part, &mut word);
        word.retain(|character| !['\'', '’'].contains(&character));
        if !word.is_empty() {
            words.push(word);
        }
    }
    words
}

fn is_initial(word: &str) -> bool {
    let mut letters = word.chars();
    let first = letters.next();
    letters.next().is_none() && first.is_some_and(char::is_lowercase)
}

fn shortens(short: &str, long: &str) -> bool {
    long.starts_with(short)
        && long.chars().all(char::is_alphabetic)
        && (is_initial(short) || short.chars().count() >= MIN_SHORTENED_LETTERS)
}
