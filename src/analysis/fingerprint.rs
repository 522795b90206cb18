//! A text in 32 bytes, from which it can be told how much two similar texts differ.
//!
//! Each pair of neighbouring words flips one of 128 bits. Two texts flip the same bits for the pairs
//! that they share, so the bits in which they differ count the other pairs. That count is nearly
//! exact while it is small, however long the texts are.

use bytemuck::{Pod, Zeroable};

use super::batch::{TokenBatch, TokenisedLine, TokenisedText, WordToken};
use super::layout::LineRole;
use super::model::TextModel;
use super::zones::Zone;

/// Stands beside the hash of a quoted word, so that a reply has no pair in common with what it quotes.
const QUOTED: u64 = 0x5851_F42D_4C95_7F2D;
/// Odd numbers that spread a hash over the high bits. Indexes store the results, so these and the
/// mixing must never change.
const MIXERS: [u64; 2] = [0x9E37_79B9_7F4A_7C15, 0xD6E8_FEB8_6659_FD93];

/// Stands for the words of a text, without its title, greeting, signature and list footer. Letter
/// case, punctuation and the wrapping of lines play no part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Fingerprint {
    pairs: [u64; 2],
    /// The sum of the hashes of its figures, which are the words that have a digit.
    figure_sum: u32,
    /// The same with each hash multiplied by its place among the figures, counted from 1.
    placed_figure_sum: u32,
    /// Of the runs of four words that have the lowest hash, by two ways of hashing. Similar texts
    /// mostly have the same ones, by which they are brought together.
    pub anchors: [u16; 2],
    /// How many words it covers, modulo 2^16.
    words: u16,
    /// How many of those are the author's own prose, up to 255.
    pub prose: u8,
    /// How many are figures, up to 255.
    pub figures: u8,
}

/// How two texts differ. It means something only where that is by a few dozen words at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    /// How many more words one has than the other.
    pub added_words: u32,
    /// How many pairs differ besides. Replacing a word makes four, and each next word beside it two.
    pub changed_pairs: u32,
    pub figures: FigureChange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FigureChange {
    None,
    OneReplaced,
    More,
}

impl Fingerprint {
    pub fn of(batch: &TokenBatch, text: TokenisedText, model: &TextModel) -> Self {
        let passages = batch.passages(text).iter();
        let mut footers = passages.filter(|passage| passage.zone() == Zone::Footer).peekable();
        let mut builder = Builder::new(batch);
        let mut prose = 0;
        for &line in batch.lines(text) {
            while footers.next_if(|footer| footer.end <= line.start).is_some() {}
            if footers.peek().is_some_and(|footer| footer.start <= line.start) {
                continue;
            }
            match line.role() {
                // It may be no prompt, but a quote in a reply that nothing else marks as one.
                LineRole::Body if line.has_quote_marks() => builder.add(batch.tokens(line), QUOTED),
                LineRole::Body | LineRole::Label => builder.add(batch.tokens(line), 0),
                LineRole::Quote => builder.add(batch.tokens(line), QUOTED),
                LineRole::Tag
                | LineRole::Title
                | LineRole::Frame
                | LineRole::QuotedFrame
                | LineRole::Name
                | LineRole::DigestHeader
                | LineRole::Blob
                | LineRole::Blank => {}
            }
            if is_prose(line, text, model) {
                prose += usize::from(line.words);
            }
        }
        builder.finish(prose)
    }

    /// Makes it differ from those that have not been given the same hash, by more than a figure.
    pub fn set_apart(&mut self, hash: u64) {
        self.placed_figure_sum = self.placed_figure_sum.wrapping_add(hash as u32);
    }

    /// A hash that is the same for texts of the same words.
    pub fn hash(&self) -> u64 {
        let without_prose = Self { prose: 0, ..*self };
        xxhash_rust::xxh3::xxh3_64(bytemuck::bytes_of(&without_prose))
    }

    /// `None` if the texts are plainly not alike.
    pub fn difference(&self, other: &Self) -> Option<Difference> {
        /// The bits of unrelated texts differ in about 64 places, and by chance never in so few.
        const MAX_BITS: u32 = 28;
        let bits = (self.pairs[0] ^ other.pairs[0]).count_ones()
            + (self.pairs[1] ^ other.pairs[1]).count_ones();
        let shares_anchor =
            self.anchors[0] == other.anchors[0] || self.anchors[1] == other.anchors[1];
        if bits > MAX_BITS || !shares_anchor {
            return None;
        }
        // Two pairs that flip the same bit hide each other.
        let pairs = bits + bits * bits / 100;
        let added_words = u32::from((self.words.wrapping_sub(other.words) as i16).unsigned_abs());
        Some(Difference {
            added_words,
            changed_pairs: pairs.saturating_sub(added_words),
            figures: self.figure_change(other),
        })
    }

    /// Replacing the figure at some place changes the placed sum by that many times as much as the
    /// plain one.
    fn figure_change(&self, other: &Self) -> FigureChange {
        if self.figures != other.figures {
            return FigureChange::More;
        }
        let plain = self.figure_sum.wrapping_sub(other.figure_sum);
        let placed = self.placed_figure_sum.wrapping_sub(other.placed_figure_sum);
        if plain == 0 && placed == 0 {
            FigureChange::None
        } else if (1..=u32::from(self.figures)).any(|place| plain.wrapping_mul(place) == placed) {
            FigureChange::OneReplaced
        } else {
            FigureChange::More
        }
    }
}

/// A long signature must not make two short messages seem nearly the same.
fn is_prose(line: TokenisedLine, text: TokenisedText, model: &TextModel) -> bool {
    let may_be_signature = text.is_message() && line.at_foot();
    line.role() == LineRole::Body
        && !line.has_quote_marks()
        && !(may_be_signature && model.boilerplate.recurrence(line).is_some())
}

struct Builder<'a> {
    batch: &'a TokenBatch,
    pairs: u128,
    lowest_runs: [u64; 2],
    /// The hash of the last word.
    previous: u64,
    /// Sixteen bits of the hash of each of the last four words.
    run: u64,
    words: usize,
    figures: u32,
    figure_sum: u32,
    placed_figure_sum: u32,
}

impl<'a> Builder<'a> {
    fn new(batch: &'a TokenBatch) -> Self {
        Self {
            batch,
            pairs: 0,
            lowest_runs: [u64::MAX; 2],
            previous: 0,
            run: 0,
            words: 0,
            figures: 0,
            figure_sum: 0,
            placed_figure_sum: 0,
        }
    }

    /// This runs for every word of a collection, so it has no branches.
    #[inline]
    fn add(&mut self, tokens: &[WordToken], salt: u64) {
        for token in tokens {
            let word = self.batch.words[token.word()];
            let hash = word.hash ^ salt;
            let pair = (self.previous.rotate_left(23) ^ hash).wrapping_mul(MIXERS[0]);
            self.pairs ^= 1 << (pair >> 57);
            self.previous = hash;

            self.run = (self.run << 16) | (hash >> 48);
            for (lowest, mixer) in self.lowest_runs.iter_mut().zip(MIXERS) {
                *lowest = self.run.wrapping_mul(mixer).min(*lowest);
            }

            // The numbers in a link often only say who was sent it.
            let is_figure = u32::from(word.has_digit() & !token.in_address());
            let figure = hash as u32 * is_figure;
            self.figures += is_figure;
            self.figure_sum = self.figure_sum.wrapping_add(figure);
            self.placed_figure_sum =
                self.placed_figure_sum.wrapping_add(figure.wrapping_mul(self.figures));
        }
        self.words += tokens.len();
    }

    fn finish(self, prose: usize) -> Fingerprint {
        Fingerprint {
            pairs: [self.pairs as u64, (self.pairs >> 64) as u64],
            figure_sum: self.figure_sum,
            placed_figure_sum: self.placed_figure_sum,
            // The highest bits of a lowest hash are mostly zero.
            anchors: self.lowest_runs.map(|hash| (hash >> 24) as u16),
            words: self.words as u16,
            prose: u8::try_from(prose).unwrap_or(u8::MAX),
            figures: u8::try_from(self.figures).unwrap_or(u8::MAX),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::{Language, Tokeniser};
    use crate::document::{Document, Kind};

    fn fingerprint(text: &str) -> Fingerprint {
        let mut tokeniser = Tokeniser::default();
        tokeniser.add(&Document { kind: Kind::File, text: text.to_owned(), ..Document::default() });
        let model = TextModel::new(Language::default(), &[], &[]);
        Fingerprint::of(&tokeniser.batch, tokeniser.batch.texts[0], &model)
    }

    /// Different words without digits.
    fn words(numbers: std::ops::Range<usize>) -> String {
        let letter = |digit: u8| char::from(digit - b'0' + b'a');
        let word = |number: usize| number.to_string().bytes().map(letter).collect::<String>();
        numbers.map(word).collect::<Vec<_>>().join(" ")
    }

    fn difference(a: &str, b: &str) -> Option<Difference> {
        fingerprint(a).difference(&fingerprint(b))
    }

    #[test]
    fn case_punctuation_and_wrapping_make_no_difference() {
        assert_eq!(fingerprint("Slugs eat 3 leaves."), fingerprint("slugs, eat\n  3 LEAVES"));
    }

    #[test]
    fn a_small_change_is_measured_alike_in_texts_of_any_length() {
        for length in [200, 2_000, 70_000] {
            let text = |middle| format!("{} {middle} {}", words(0..100), words(100..length));
            let replaced = difference(&text("slugs"), &text("snails")).unwrap();
            assert!(replaced.added_words == 0 && (2..=4).contains(&replaced.changed_pairs));
            let added = difference(&text("slugs"), &text("slugs and some big snails")).unwrap();
            assert!(added.added_words == 4 && added.changed_pairs <= 2, "{added:?}");
        }
    }

    #[test]
    fn texts_that_share_only_a_part_are_not_alike() {
        for start in (1_000..20_000).step_by(100) {
            let text = |start| format!("{} {}", words(0..900), words(start..start + 50));
            assert_eq!(difference(&text(start), &text(start + 50)), None);
        }
    }

    #[test]
    fn one_replaced_figure_is_told_from_other_changes() {
        let text = |figures| format!("{} {figures}", words(0..300));
        let change = |figures| difference(&text("1 2 v3"), &text(figures)).unwrap().figures;
        assert_eq!(change("1 2 v3 more"), FigureChange::None);
        for one in ["7 2 v3", "1 7 v3", "1 2 v4"] {
            assert_eq!(change(one), FigureChange::OneReplaced);
        }
        for more in ["7 8 v3", "2 1 v3", "1 2", "1 2 v3 4"] {
            assert_eq!(change(more), FigureChange::More);
        }
    }
}
