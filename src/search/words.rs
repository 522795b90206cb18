//! Where the words of a query are looked for, and what a match in each place counts for.

use super::conditions;
use super::hit::{Hit, summed};
use super::lists::{SplitHits, split_footer_hits, split_tag_hits};
use super::query::{Matching, Pattern, Within, Words};
use super::scoring::score;
use crate::analysis::Zone;
use crate::index::Index;
use crate::progress::Progress;

/// A title says what the whole document is about.
const TITLE: (Zone, f32) = (Zone::Title, 3.0);
/// A bracket in front of it more often says what kind of document it is.
const TAG: (Zone, f32) = (Zone::Tag, 0.5);
const BODY: (Zone, f32) = (Zone::Body, 1.0);
/// A quoted word still finds the reply, which then ranks below the message that it quotes.
const QUOTE: (Zone, f32) = (Zone::Quote, 0.2);
/// A name is often in both a sender's name and address. Even so, the mail that speaks of someone
/// should rank above the mail that they sent.
const HEADER: (Zone, f32) = (Zone::Header, 0.05);
/// This is scored apart from the text, where the word may be much commoner, and so needs a weight
/// that keeps it last in any case.
const FOOTER: (Zone, f32) = (Zone::Footer, 0.001);
/// The score of a document that has the words only in the name of its source.
const SOURCE_SCORE: f32 = 0.001;

/// The live documents that hold the words, in no order. One that has them in several places may come
/// several times, and its scores then add up.
pub fn find(index: &Index, words: &Words, progress: &Progress) -> anyhow::Result<Vec<Hit>> {
    let finder = Finder { index, words, progress };
    let mut hits;
    match words.within {
        Within::Text => {
            hits = finder.in_zones(&[TITLE, BODY, QUOTE, HEADER])?;
            hits.extend(finder.in_tags()?.by_sender);
            hits.extend(finder.in_footers()?.by_sender);
        }
        Within::Subject => hits = finder.in_zones(&[(Zone::Title, 1.0), TAG])?,
        Within::Body => {
            hits = finder.in_zones(&[BODY, QUOTE])?;
            hits.extend(finder.in_footers()?.by_sender);
        }
        Within::Footer => {
            hits = finder.in_zones(&[(Zone::Footer, 1.0)])?;
            hits.extend(finder.in_tags()?.by_list);
        }
    }
    Ok(hits)
}

struct Finder<'a> {
    index: &'a Index,
    words: &'a Words,
    progress: &'a Progress,
}

impl Finder<'_> {
    fn in_zones(&self, zones: &[(Zone, f32)]) -> anyhow::Result<Vec<Hit>> {
        score(self.index, self.words, zones, self.progress)
    }

    fn in_footers(&self) -> anyhow::Result<SplitHits> {
        Ok(split_footer_hits(self.index, self.index.postings()?, self.in_zones(&[FOOTER])?))
    }

    /// The name of a list that has a tag is as much the list's own as that tag.
    fn in_tags(&self) -> anyhow::Result<SplitHits> {
        let mut hits = self.in_zones(&[TAG])?;
        hits.extend(self.in_source_names()?);
        Ok(split_tag_hits(self.index, self.index.postings()?, summed(self.index, &hits)))
    }

    /// A word that every source has in its name is the name of the collection, and finds nothing.
    fn in_source_names(&self) -> anyhow::Result<Vec<Hit>> {
        let Self { index, words, .. } = self;
        if index.locations().only_source_set().is_some() {
            return Ok(Vec::new());
        }
        let last_is_prefix = words.matching == Matching::Prefix;
        let pattern = Pattern::Holds { words: words.folded.clone(), last_is_prefix };
        let is_wanted = conditions::matching_source_sets(index, &pattern)?;
        if !is_wanted.contains(&true) {
            return Ok(Vec::new());
        }
        let rows = conditions::in_source_sets(index, &is_wanted, index.live())?;
        if rows.len() == index.live().len() {
            return Ok(Vec::new());
        }
        Ok(rows.into_iter().map(|row| Hit { row, score: SOURCE_SCORE }).collect())
    }
}
