//! Learning the usual language, the boilerplate and the phrases from a sample of the documents.

use super::texts::NewTexts;
use crate::analysis::{ModelLearner, TextModel, TextOrigin};
use crate::build::contents::Contents;
use crate::document::Kind;
use crate::index::{Facts, VocabularyWriter};
use crate::progress::Progress;

/// About how many documents boilerplate is learned from. The learner holds a record of each of
/// their lines, so this bounds its memory, and a line worth dropping is common enough to be seen.
const LINE_SAMPLE: usize = 120_000;
/// About how many documents phrases are learned from. A text has more pairs of words than lines.
const PHRASE_SAMPLE: usize = 60_000;

/// Learns the model and writes it to the index. It comes with the lead of its usual language.
pub fn learn_model(
    texts: &NewTexts,
    contents: &Contents,
    vocabulary: &mut VocabularyWriter,
    progress: &Progress,
) -> anyhow::Result<(TextModel, usize)> {
    progress.begin("learning footers and phrases", contents.new_count() as u64);
    // The sample goes by the hash of the id, so it does not depend on the order of reading.
    let is_sampled = |key: u64, sample: usize| key % (contents.new_count() as u64) < sample as u64;
    let learners = texts.map_batches(|batch, new_texts| {
        progress.check()?;
        let mut learner = ModelLearner::default();
        for text in new_texts {
            let document = contents.new_document(text.new as usize);
            if is_sampled(document.key, LINE_SAMPLE) {
                let for_phrases = is_sampled(document.key, PHRASE_SAMPLE);
                let origin = text_origin(contents.facts(document), for_phrases);
                learner.add(batch, text.within(batch), origin);
            }
        }
        progress.advance(new_texts.len() as u64);
        Ok(learner)
    })?;
    let learner = learners.into_iter().reduce(ModelLearner::merge).unwrap_or_default();
    let learned = learner.finish();
    vocabulary.write_model(&learned.lines, &learned.phrases)?;
    let model = TextModel::new(learned.language, &learned.lines, &learned.phrases);
    Ok((model, learned.language_lead))
}

fn text_origin(facts: &Facts, for_phrases: bool) -> TextOrigin {
    // Untitled documents must not all count as one subject.
    let subject = if facts.subject_words > 0 { facts.subject } else { facts.identity as u32 };
    let sender = if facts.is(Kind::Message) { facts.author as u32 } else { 0 };
    TextOrigin { subject, sender, for_phrases }
}
