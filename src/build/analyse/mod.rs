//! From batches of words to postings and term counts, by a model that is learned or reused.

mod counts;
mod learn;
mod people;
mod terms;
mod texts;
mod traits;

use counts::CountCollector;
pub use counts::NewCounts;
pub use people::People;
use texts::{NewText, NewTexts};

use super::contents::Contents;
use super::read::Batches;
use crate::analysis::{Language, TokenisedText};
use crate::index::{IndexWriter, NewSegment, TermTable};
use crate::progress::Progress;

/// What is known of the new documents before they have rows.
pub struct Analysis {
    pub counts: NewCounts,
    /// The whole vocabulary, the base's terms too.
    pub terms: TermTable,
    pub people: People,
    /// Each with the new documents that it holds, in its own order.
    pub segments: Vec<(NewSegment, Vec<u32>)>,
    pub usual_language: Language,
    /// As in `About`.
    pub language_lead: usize,
}

/// Writes the authors, the model, the segments' files and the vocabulary.
pub fn analyse(
    batches: Batches,
    contents: &Contents,
    writer: &mut IndexWriter,
    progress: &Progress,
) -> anyhow::Result<Analysis> {
    let people = People::new(contents, &mut writer.documents)?;
    let texts = NewTexts::find(batches, contents)?;
    let (model, language_lead) = match contents.base {
        Some(base) => (base.vocabulary().model(), base.about().language_lead),
        None => learn::learn_model(&texts, contents, &mut writer.vocabulary, progress)?,
    };

    progress.begin("indexing", contents.new_count() as u64);
    let collector = CountCollector::new(contents, &people, &model, &writer.scratch)?;
    let segments = texts.map_batches(|batch, new_texts: &[NewText]| {
        let tokenised: Vec<TokenisedText> =
            new_texts.iter().map(|text| text.within(batch)).collect();
        let (segment, counted) = rayon::join(
            || writer.postings.write_segment(batch, &tokenised),
            || collector.count(batch, new_texts, progress),
        );
        progress.advance(new_texts.len() as u64);
        counted?;
        Ok((segment?, new_texts.iter().map(|text| text.new).collect()))
    })?;

    let counts = collector.finish(&mut writer.vocabulary)?;
    let terms = writer.vocabulary.write_order(contents.base.map(|base| base.vocabulary()))?;
    Ok(Analysis { counts, terms, people, segments, usual_language: model.language, language_lead })
}
