//! The tuned constants of labels, topics and examples, each with its reason.

// The sample.

/// How many documents are read for all clusters together. At half of this, small topics get labels
/// by chance.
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
pub const FULL_COVER: f32 = 0.85;
/// A further part must be worth this share of what the first is worth.
pub const MIN_PART_WORTH: f32 = 0.04;
/// Words that a text is about come up again and again in it, or stand in its title.
pub const EMPHASIS_POWER: f32 = 1.0;
/// A phrase says more than either of its words, but is in fewer documents.
pub const PHRASE_BONUS: f32 = 1.6;
/// A stranger can seldom read an abbreviation such as "vs" or "cts".
pub const ABBREVIATION_PENALTY: f32 = 0.35;

// Topics.

/// A topic is named against its cluster, and against the other clusters at this weight, which
/// keeps out the words that are common everywhere else.
pub const OTHER_CLUSTERS_WEIGHT: f32 = 0.25;
/// A topic whose best label covers less than this is not one subject, and is not shown.
pub const MIN_TOPIC_COVER: f32 = 0.3;

// Examples.

/// As many examples as the detail pane has room for.
pub const MAX_EXAMPLES: usize = 8;
/// Titles are read for this many of a cluster's most typical documents.
pub const EXAMPLE_CANDIDATES: usize = 96;
/// Added to a document's squared length, so that a few lucky words do not make it typical.
pub const LENGTH_PRIOR: f32 = 60.0;
/// A term's weight is raised to this power in a profile, so that many terms count for more than one.
pub const PROFILE_POWER: f32 = 0.5;
/// What a title that says nothing about its cluster is worth, beside one that says everything.
pub const PLAIN_TITLE_WORTH: f32 = 0.25;
/// Each example makes the other documents of its topic worth this much as examples.
pub const SAME_TOPIC_DISCOUNT: f32 = 0.6;
