//! The tuned constants of labels, topics and examples, each with its reason.
//!
//! A gain is in the measures of panes that `docs/performance.md` describes. Other seeds move those
//! by about 0.015.

// The sample.

/// How many documents are read for all clusters together. Twice as many gain nothing.
pub const SAMPLE_DOCUMENTS: usize = 4000;
/// The fewest that are read for one cluster, however many clusters there are.
pub const MIN_CLUSTER_SAMPLE: usize = 150;

// Terms.

/// How many of a cluster's heaviest terms are considered for its label, terms and examples.
pub const CLUSTER_CANDIDATES: usize = 96;
/// The same for a topic, which only needs a label.
pub const TOPIC_CANDIDATES: usize = 24;
/// As many terms as the detail pane has room for, besides the label.
pub const MAX_TERMS: usize = 20;
/// Among the terms, a phrase replaces its word if it is in this share of the word's documents.
pub const PHRASE_SHARE: f32 = 0.35;
/// Two pairs of unspaced characters are parts of one word if they share this much of their documents.
pub const SAME_WORD_SHARE: f32 = 0.7;
/// Few words of an unspaced script have more characters than this.
pub const MAX_JOINED_CHARACTERS: usize = 6;

// Labels.

/// A part is worth the documents that it newly covers, times its precision to this power. Lower
/// powers choose vague words, and higher ones narrow words.
pub const PRECISION_POWER: f32 = 1.5;
/// The power to fall back on where the label would otherwise cover less than `MIN_COVER`.
pub const BROAD_PRECISION_POWER: f32 = 0.75;
/// A label that fewer of its documents mention says more than is true.
pub const MIN_COVER: f32 = 0.33;
/// A label that this many of its documents mention needs no further part.
pub const FULL_COVER: f32 = 0.9;
/// A further part must be worth this share of what the first is worth.
pub const MIN_PART_WORTH: f32 = 0.04;
/// A topic whose best label covers less than this is not one subject, and is not shown.
pub const MIN_TOPIC_COVER: f32 = 0.27;

// How much a term tells a stranger.

/// Words that a text is about come up again and again in it, but so do those of a pasted log.
pub const EMPHASIS_POWER: f32 = 0.5;
/// Writers put the subject into a title, so a term is worth its share of title uses to this power.
pub const TITLE_POWER: f32 = 0.3;
/// Added to that share, so that a term that no title has can still name a pane.
pub const TITLE_FLOOR: f32 = 0.05;
/// A term of n sampled threads is worth n / (n + this). Otherwise the subject of two long threads
/// names a small pane.
pub const THREAD_PRIOR: f32 = 3.0;
/// A word is worth the root of its length, up to this many letters. Short words have more meanings.
/// Gains 0.02.
pub const FULL_WORD_LENGTH: usize = 8;
/// A phrase says more than either of its words, but is in fewer documents.
pub const PHRASE_BONUS: f32 = 1.4;
/// A stranger can seldom read an abbreviation such as "vs" or "cts".
pub const ABBREVIATION_PENALTY: f32 = 0.35;

// Examples.

/// As many examples as the detail pane has room for.
pub const MAX_EXAMPLES: usize = 8;
/// Titles are read for this many of a cluster's most typical documents. With more, good titles
/// bring in documents that are not typical.
pub const EXAMPLE_CANDIDATES: usize = 40;
/// Added to a document's squared length, so that a few lucky words do not make it typical.
pub const LENGTH_PRIOR: f32 = 50.0;
/// What a title that says nothing about its cluster is worth, beside one that says everything.
pub const PLAIN_TITLE_WORTH: f32 = 0.25;
/// A title of fewer words than this says little that the label does not.
pub const FULL_TITLE_WORDS: usize = 6;
/// Each example makes the other documents of its topic worth this much as examples.
pub const SAME_TOPIC_DISCOUNT: f32 = 0.6;
/// Each example makes the words of its title worth this much in other titles. Gains 0.03.
pub const SAME_WORD_DISCOUNT: f32 = 0.5;
