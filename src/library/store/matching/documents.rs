//! Telling which document of a file, or which message, is one that was seen before.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::browse::Sketch;
use crate::document::Row;
use crate::index::{Damaged, DocumentReader, Index, LONG_TEXT_BYTES};

/// Enough words to tell an edit from another text, and few enough to keep for every record.
const WORDS_SKETCHED: usize = 16;
/// An edited record keeps at least this share of its words.
const MIN_SHARED_WORDS: f32 = 0.5;
/// Records from a template share many words, so more than this is asked where the file is in doubt.
const NEARLY_ALL_WORDS: f32 = 0.75;

/// What a document is recognised by, the surest first.
#[derive(Clone, Copy, PartialEq)]
enum Clue {
    /// All that it says. Equal records of one file are told apart by their order.
    Content,
    /// Its bytes in the source, which stay the same when they are read in another way.
    Bytes,
    /// Its text without its title and fields.
    Text,
    /// A record's own id, or a message's Message-ID with its heading.
    OwnId,
    /// Its title, author and date.
    Heading,
    /// The texts of the records before and after it.
    Neighbours,
}

const CLUES: [Clue; 6] =
    [Clue::Content, Clue::Bytes, Clue::Text, Clue::OwnId, Clue::Heading, Clue::Neighbours];

/// The hashes by which a document is recognised. The store holds this form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clues {
    /// By [`Clue`]. It is 0 for one that the document lacks, or shares with another in its file.
    hashes: [u64; CLUES.len()],
    /// Whether or not another has it too.
    own_id: u64,
    /// The texts before and after it, or 0 at an end of the file.
    neighbours: [u64; 2],
}

/// A document that some of the user's work refers to. The store holds this form.
#[derive(Debug, Serialize, Deserialize)]
pub struct KnownDocument {
    /// The number of its file. A message has none, since it is the same wherever it lies.
    pub file: Option<u32>,
    pub clues: Clues,
    /// Empty for a message.
    words: Sketch,
}

/// A document of the index.
pub struct Candidate {
    pub row: Row,
    pub clues: Clues,
    /// The hash of its text, whether or not another has it too.
    pub text: u64,
}

/// How sure it is that the candidates are of the file in which the known documents were seen.
#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    SameFile,
    /// It is in the same place, but has other texts. Its record 7 need not be the earlier record 7.
    SamePlace,
}

impl KnownDocument {
    pub fn new(
        candidate: &Candidate,
        file: Option<u32>,
        texts: &mut DocumentReader,
    ) -> Result<Self, Damaged> {
        let words = match file {
            Some(_) => sketch_words(texts, candidate.row)?,
            None => Sketch::default(),
        };
        Ok(Self { file, clues: candidate.clues, words })
    }

    /// Whether a candidate that shares a clue with it is the same document.
    fn is(
        &self,
        candidate: &Candidate,
        clue: Clue,
        certainty: Certainty,
        texts: &mut DocumentReader,
    ) -> Result<bool, Damaged> {
        let (old, new) = (&self.clues, &candidate.clues);
        let has_other_id = old.own_id != 0 && new.own_id != 0 && old.own_id != new.own_id;
        let is_alone = old.neighbours == [0, 0] && new.neighbours == [0, 0];
        let mut shared_words =
            || Ok(self.words.overlap(&sketch_words(texts, candidate.row)?).of_smaller());
        let is_plausible = match clue {
            Clue::Content | Clue::Bytes => return Ok(true),
            // Rows may have been numbered afresh.
            Clue::Text => !has_other_id || old.hash(Clue::Heading) == new.hash(Clue::Heading),
            // If they were, the id of a deleted row has passed to its neighbour.
            Clue::OwnId => {
                candidate.text == old.hash(Clue::Text) || !old.neighbours.contains(&candidate.text)
            }
            Clue::Heading => !has_other_id,
            Clue::Neighbours => !has_other_id && (is_alone || shared_words()? >= MIN_SHARED_WORDS),
        };
        match certainty {
            Certainty::SameFile => Ok(is_plausible),
            Certainty::SamePlace => Ok(is_plausible && shared_words()? > NEARLY_ALL_WORDS),
        }
    }
}

impl Clues {
    fn hash(&self, clue: Clue) -> u64 {
        self.hashes[clue as usize]
    }
}

/// The messages of an index. One whose copies differ has a candidate for each.
pub fn describe_messages(index: &Index, rows: &[Row]) -> Result<Vec<Candidate>, Damaged> {
    let mut candidates: Vec<Candidate> = Vec::with_capacity(rows.len());
    for &row in rows {
        for location in index.locations().of(row)? {
            let facts = index.store().checked_facts(location.copy)?;
            if candidates.last().is_some_and(|last| last.text == facts.identity) {
                continue;
            }
            let mut clues = Clues::default();
            clues.hashes[Clue::Content as usize] = facts.identity;
            clues.hashes[Clue::Bytes as usize] = location.hash;
            if facts.own_id != 0 {
                clues.hashes[Clue::OwnId as usize] = combine(&[facts.own_id, facts.heading()]);
            }
            candidates.push(Candidate { row, clues, text: facts.identity });
        }
    }
    clear_shared_clues(&mut candidates);
    Ok(candidates)
}

/// The documents of one file, which are given in reading order.
pub fn describe_records(
    index: &Index,
    rows: &[Row],
    reader: &mut DocumentReader,
) -> Result<Vec<Candidate>, Damaged> {
    let texts: Vec<u64> =
        rows.iter().map(|&row| reader.text_hash(row)).collect::<Result<_, _>>()?;
    let mut times_seen = HashMap::<u64, u64>::default();
    let mut candidates = Vec::with_capacity(rows.len());
    for (position, &row) in rows.iter().enumerate() {
        let facts = index.documents().facts(row)?;
        let before = if position > 0 { texts[position - 1] } else { 0 };
        let after = texts.get(position + 1).copied().unwrap_or(0);
        let times = times_seen.entry(facts.content).or_default();
        *times += 1;
        let bytes = index.locations().first(row)?.hash;
        let hashes = CLUES.map(|clue| match clue {
            Clue::Content => combine(&[facts.content, *times]),
            Clue::Bytes => bytes,
            Clue::Text => texts[position],
            Clue::OwnId => facts.own_id,
            Clue::Heading if facts.subject_words == 0 => 0,
            Clue::Heading => facts.heading(),
            Clue::Neighbours => combine(&[before, after]),
        });
        let clues = Clues { hashes, own_id: facts.own_id, neighbours: [before, after] };
        candidates.push(Candidate { row, clues, text: texts[position] });
    }
    clear_shared_clues(&mut candidates);
    Ok(candidates)
}

/// A clue that two documents share would pass one's work to the other when it is deleted.
fn clear_shared_clues(candidates: &mut [Candidate]) {
    if candidates.len() < 2 {
        return;
    }
    for clue in CLUES {
        let all = candidates.iter().map(|candidate| candidate.clues.hash(clue));
        let mut hashes: Vec<u64> = all.filter(|&hash| hash != 0).collect();
        hashes.sort_unstable();
        let shared: HashSet<u64> =
            hashes.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
        for candidate in candidates.iter_mut() {
            if shared.contains(&candidate.clues.hash(clue)) {
                candidate.clues.hashes[clue as usize] = 0;
            }
        }
    }
}

/// For each known document, the candidate that it is. One that a surer clue has settled is not
/// given to another document by a weaker one.
pub fn pair<'a>(
    known: &[&KnownDocument],
    candidates: &'a [Candidate],
    certainty: Certainty,
    texts: &mut DocumentReader,
) -> Result<Vec<Option<&'a Candidate>>, Damaged> {
    let mut found = vec![None; known.len()];
    let mut is_taken = vec![false; candidates.len()];
    for clue in CLUES {
        let mut wanted = HashMap::<u64, Vec<usize>>::default();
        for (position, document) in known.iter().enumerate() {
            if found[position].is_none() && document.clues.hash(clue) != 0 {
                wanted.entry(document.clues.hash(clue)).or_default().push(position);
            }
        }
        if wanted.is_empty() {
            continue;
        }
        for (candidate, is_taken) in candidates.iter().zip(&mut is_taken) {
            if *is_taken {
                continue;
            }
            for &position in wanted.get(&candidate.clues.hash(clue)).into_iter().flatten() {
                if known[position].is(candidate, clue, certainty, texts)? {
                    found[position] = Some(candidate);
                    *is_taken = true;
                }
            }
        }
    }
    Ok(found)
}

/// A very long text is known well enough by its opening.
fn sketch_words(texts: &mut DocumentReader, row: Row) -> Result<Sketch, Damaged> {
    let text = texts.opening(row, LONG_TEXT_BYTES)?;
    let words = text.split(|character: char| !character.is_alphanumeric());
    // Three bytes tell the words of one text apart.
    let hashes = words.filter(|word| !word.is_empty()).map(|word| xxh3_64(word.as_bytes()) >> 40);
    Ok(Sketch::of(WORDS_SKETCHED, hashes))
}

/// One hash of several, which is the same on every platform.
pub fn combine<const N: usize>(hashes: &[u64; N]) -> u64 {
    xxh3_64(hashes.map(u64::to_le_bytes).as_flattened())
}
