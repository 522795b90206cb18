//! The legal notices that companies put on their mail. They are wrapped anew with each forward, so
//! their lines do not recur as those of a footer do, but their wording gives them away.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::ClassifiedLine;

/// Every notice has one of these. A text is first searched for them, which is quick.
const KEY_WORDS: [&str; 5] = ["onfiden", "ecipient", "ertraulich", "ertrouwelijk", "estinata"];

/// The stock wording of notices, in lower case. An inner list is one point in several languages.
const POINTS: [&[&str]; 7] = [
    &["confiden", "vertraulich", "vertrouwelijk", "riservat"],
    &["privileg", "rechtlich geschützt", "proprietary"],
    &[
        "intended recipient",
        "intended only",
        "intended solely",
        "intended for the",
        "addressee",
        "adressat",
        "empfänger",
        "destinata",
        "geadresseerde",
    ],
    &["in error", "by mistake", "irrtümlich", "par erreur", "por error", "per errore", "abusievel"],
    &[
        "prohibited",
        "unauthori",
        "unlawful",
        "nicht gestattet",
        "unbefugt",
        "interdit",
        "prohibid",
        "proibid",
        "vietat",
        "verboden",
    ],
    &["the sender", "notify us", "absender", "expéditeur", "remitente", "mittente", "afzender"],
    &["delete", "destroy", "vernichten", "löschen", "détruire", "elimin", "cancell", "verwijder"],
];
/// A lawyer's own paragraph may well make two or three of the points.
const MIN_POINTS: usize = 4;
/// A longer paragraph has more in it than a notice.
const MAX_NOTICE_BYTES: usize = 2_000;

/// Whether a text needs to be looked at paragraph by paragraph.
pub fn may_have_disclaimer(text: &str) -> bool {
    static FINDERS: LazyLock<[Finder; KEY_WORDS.len()]> =
        LazyLock::new(|| KEY_WORDS.map(Finder::new));
    FINDERS.iter().any(|finder| finder.find(text.as_bytes()).is_some())
}

pub fn is_disclaimer(paragraph: &[ClassifiedLine]) -> bool {
    if paragraph.iter().map(|line| line.text.len()).sum::<usize>() > MAX_NOTICE_BYTES
        || !paragraph.iter().any(|line| may_have_disclaimer(line.text))
    {
        return false;
    }
    let words: Vec<&str> = paragraph.iter().flat_map(|line| line.text.split_whitespace()).collect();
    let text = words.join(" ").to_lowercase();
    let is_made = |point: &&&[&str]| point.iter().any(|wording| text.contains(wording));
    POINTS.iter().filter(is_made).count() >= MIN_POINTS
}
