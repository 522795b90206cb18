//! Text to counted terms: cleaning, language, stems and phrases. Knows nothing of formats or the
//! index.
//!
//! 1. The `Tokeniser` gives each line of a document a role (`layout`) and a place for searches
//!    (`zones`), splits it into words and adds those to a `TokenBatch`.
//! 2. The `ModelLearner` finds the usual language, the boilerplate and the phrases in a sample of
//!    the batches. The result is a `TextModel`.
//! 3. The `TermCounter` uses that model to count the terms of each text.

mod addresses;
mod ascii_words;
mod batch;
mod boilerplate;
mod counter;
mod fingerprint;
mod folding;
mod language;
mod layout;
mod line_rules;
mod model;
mod names;
mod phrases;
mod shapes;
mod subject;
mod term;
mod tokeniser;
mod word_lists;
mod words;
mod zones;

pub use batch::{TokenBatch, TokenisedText};
pub use boilerplate::BoilerplateLine;
pub use counter::{TermCounter, ThreadContext};
pub use fingerprint::{FigureChange, Fingerprint};
pub use folding::{fold, fold_into, folded_words, lower_into};
pub use language::Language;
pub use layout::{LineRole, classify_lines, is_rule};
pub use model::{ModelLearner, TextModel, TextOrigin};
pub use names::{RECIPIENT_FIELDS, listed_name_hashes, name_hashes, split_author, word_hashes};
pub use shapes::{TextShape, hash_of_parts};
pub use subject::Subject;
pub use term::{TermCount, TermKey};
pub use tokeniser::Tokeniser;
pub use word_lists::WordLists;
pub use words::{Gap, is_hyphen, is_invisible, is_unspaced, words};
pub use zones::{ListMarks, Zone};

use crate::document::{Document, Kind};

/// The terms of a typed text, with their counts in quarters. A few words seldom give away their
/// language, so `usual` is assumed unless they do.
pub fn terms_of(text: &str, usual: Language) -> Vec<(TermKey, u32)> {
    let mut tokeniser = Tokeniser::default();
    tokeniser.add(&Document { kind: Kind::File, text: text.to_owned(), ..Document::default() });
    let model = TextModel::new(usual, &[], &[]);
    let mut counter = TermCounter::new(&tokeniser.batch, &model);
    let no_thread =
        ThreadContext { follows_others: false, is_participant: &|_| false, recipients: &[] };
    let mut counts = Vec::new();
    counter.count(tokeniser.batch.texts[0], &no_thread, &mut counts);
    counts.iter().map(|count| (counter.tallies[count.term as usize].key, count.quarters)).collect()
}
