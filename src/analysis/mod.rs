//! Text to counted terms: cleaning, language, stems and phrases. Knows nothing of formats or the
//! index.

mod batch;
mod boilerplate;
mod count;
mod language;
mod layout;
mod model;
mod subject;
mod tokeniser;
mod tokens;

pub use batch::{MAX_WORD_BYTES, TokenBatch, TokenisedText};
pub use boilerplate::BoilerplateLine;
pub use count::{TermCount, TermCounter, TermKey, TermStats, ThreadContext};
pub use language::Language;
pub use layout::{LineRole, is_rule};
#[allow(unused_imports)] // SHIM
pub use model::{LearnedModel, ModelLearner, TextModel, TextOrigin};
pub use subject::Subject;
pub use tokeniser::Tokeniser;
pub use tokens::{fold, fold_into, folded_words, is_unspaced, words};

// SHIM
#[allow(unused_imports)]
pub use self::{
    BoilerplateLine as Learned, LineRole as Role, MAX_WORD_BYTES as LONGEST_WORD,
    ModelLearner as Evidence, TermCount as Count, TermCounter as Counter, TermStats as Tally,
    TextModel as Model, TextOrigin as Example, ThreadContext as Surroundings, TokenBatch as Batch,
    TokenisedText as Text,
};

use crate::document::{Document, Kind};

/// The terms of a typed text, with their counts in quarters. A few words don't give away their
/// language, so `usual` is taken unless they do.
pub fn terms_of(text: &str, usual: Language) -> Vec<(TermKey, u32)> {
    let mut tokeniser = Tokeniser::default();
    tokeniser.add(&Document { kind: Kind::File, text: text.to_owned(), ..Document::default() });
    let model = TextModel::new(usual, &[], &[]);
    let mut counter = TermCounter::new(&tokeniser.batch, &model);
    let mut counts = Vec::new();
    let alone = ThreadContext { has_thread: false, is_participant: &|_| false };
    counter.count(tokeniser.batch.texts[0], &alone, &mut counts);
    counts.iter().map(|count| (counter.tallies[count.term as usize].key, count.quarters)).collect()
}

/// The hashes of the words of a person's name, as [`ThreadContext::is_participant`] is asked them.
pub fn name_hashes(author: &str) -> Vec<u64> {
    let name = display_name(author);
    let hash = |(range, _): (std::ops::Range<usize>, _)| {
        let mut lower = String::new();
        tokens::lower_into(&name[range], &mut lower);
        xxhash_rust::xxh3::xxh3_64(lower.as_bytes())
    };
    words(name).map(hash).collect()
}

/// The name in `Name <address>`; empty if there is only an address.
pub fn display_name(author: &str) -> &str {
    let name = author.split('<').next().unwrap_or_default().trim();
    if name.contains('@') || name.contains(" at ") { "" } else { name }
}
