//! Whom people answer or write to.

use anyhow::ensure;
use foldhash::HashMap;
use rayon::prelude::*;

use super::collection::Collection;
use super::people::{People, main_spelling, shown_name};
use super::set::DocumentSet;
use super::step::Step;
use super::view::View;
use crate::analysis::{RECIPIENT_FIELDS, split_author};
use crate::document::Row;
use crate::index::{Damaged, Index, PersonId};
use crate::{digest, ingest, search};

/// Mail with one of these came through a list, whose address is no correspondent.
const LIST_FIELDS: [&str; 4] = ["list-id", "mailing-list", "x-beenthere", "x-mailing-list"];
/// As many documents as can be counted between two keys, and as many whose recipients can be read.
const QUICK_DOCUMENTS: usize = 20_000;
const QUICK_ADDRESSED_DOCUMENTS: usize = 500;

/// Someone whom a person answers or writes to.
#[derive(Clone, Debug)]
pub struct Correspondent {
    /// Their name, or their address if no name is known.
    pub name: String,
    /// What a step names them by.
    pub spelling: String,
    /// How many of the person's documents answer them or are addressed to them.
    pub documents: usize,
}

/// The documents that pass between a person and someone else.
#[derive(Clone, Debug)]
pub struct Pair {
    /// The other one, with what they get from the person.
    pub other: Correspondent,
    /// How many documents the person gets from them.
    pub received: usize,
    /// The step that keeps the documents of both directions.
    pub step: Step,
}

impl Pair {
    /// How many documents pass between them.
    pub fn documents(&self) -> usize {
        self.other.documents + self.received
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Addressee {
    Person(PersonId),
    /// The address, or else the name, in lower case, of someone who is no author.
    Other(String),
}

/// The people of a collection by their addresses and names, in lower case. One that several people
/// have leads to nobody.
pub(super) struct AddressBook(HashMap<String, Option<PersonId>>);

impl AddressBook {
    pub fn new(index: &Index) -> Result<Self, Damaged> {
        let mut people = HashMap::default();
        for (author, spelling) in index.documents().authors()? {
            let Some(person) = index.documents().person_of_author(author) else { continue };
            let (name, address) = split_author(spelling);
            for key in [name, address].into_iter().filter(|key| !key.is_empty()) {
                let owner = people.entry(key.to_lowercase()).or_insert(Some(person));
                if *owner != Some(person) {
                    *owner = None;
                }
            }
        }
        Ok(Self(people))
    }

    fn find(&self, recipient: &str) -> Addressee {
        let key = recipient.to_lowercase();
        match self.0.get(&key) {
            Some(&Some(person)) => Addressee::Person(person),
            Some(None) | None => Addressee::Other(key),
        }
    }
}

impl Collection {
    /// Whom a document answers or is addressed to, each once, and never its own author.
    fn addressees(&self, row: Row) -> Result<Vec<Addressee>, Damaged> {
        let documents = self.index().documents();
        let mut addressees = Vec::from_iter(documents.answered_person(row).map(Addressee::Person));
        if documents.may_have_recipients(row) {
            let fields = documents.head(row)?.fields;
            let is_one_of =
                |names: &[&str], name: &str| names.iter().any(|own| own.eq_ignore_ascii_case(name));
            for (_, list) in fields.iter().filter(|(name, _)| is_one_of(&RECIPIENT_FIELDS, name)) {
                for recipient in ingest::recipients(list) {
                    addressees.push(self.address_book()?.find(&recipient));
                }
            }
            if fields.iter().any(|(name, _)| is_one_of(&LIST_FIELDS, name)) {
                addressees.retain(|addressee| matches!(addressee, Addressee::Person(_)));
            }
            addressees.sort_unstable();
            addressees.dedup();
        }
        if let Some(author) = documents.person(row) {
            addressees.retain(|addressee| *addressee != Addressee::Person(author));
        }
        Ok(addressees)
    }

    fn count_addressees(&self, rows: &[Row]) -> Result<HashMap<Addressee, usize>, Damaged> {
        let lists: Vec<Vec<Addressee>> =
            rows.par_iter().map(|&row| self.addressees(row)).collect::<Result<_, _>>()?;
        Ok(digest::tally(lists.into_iter().flatten()))
    }

    /// The documents that pass a test of their author and their addressees.
    fn rows_sent(
        &self,
        rows: &[Row],
        is_sender: impl Fn(PersonId) -> bool + Sync,
        is_wanted: impl Fn(PersonId, &Addressee) -> bool + Sync,
    ) -> Result<Vec<Row>, Damaged> {
        let row_if_sent = |&row: &Row| {
            let author = self.index().documents().person(row);
            let Some(author) = author.filter(|&author| is_sender(author)) else { return Ok(None) };
            let is_sent = self.addressees(row)?.iter().any(|other| is_wanted(author, other));
            Ok(if is_sent { Some(row) } else { None })
        };
        rows.par_iter().map(row_if_sent).filter_map(Result::transpose).collect()
    }

    fn correspondent(&self, who: &Addressee, documents: usize) -> Result<Correspondent, Damaged> {
        let spelling = match who {
            Addressee::Person(person) => main_spelling(self.index(), *person)?,
            Addressee::Other(text) => text,
        };
        let name = shown_name(spelling).to_owned();
        Ok(Correspondent { name, spelling: spelling.to_owned(), documents })
    }

    fn correspondents_in(&self, rows: &[Row]) -> anyhow::Result<Vec<Correspondent>> {
        let mut found = Vec::new();
        for (addressee, count) in self.count_addressees(rows)? {
            found.push(self.correspondent(&addressee, count)?);
        }
        found.sort_unstable_by(|a, b| {
            b.documents.cmp(&a.documents).then_with(|| a.spelling.cmp(&b.spelling))
        });
        Ok(found)
    }
}

impl People {
    /// Whom one of them answers or writes to, the most frequent first.
    pub fn correspondents(&self, rank: usize) -> anyhow::Result<Vec<Correspondent>> {
        self.view().collection().correspondents_in(self.rows(rank))
    }

    /// The names of their main correspondents, judged by a sample if they wrote a great deal.
    pub fn main_correspondents(&self, rank: usize) -> anyhow::Result<Vec<String>> {
        let rows = self.rows(rank);
        let documents = self.view().index().documents();
        let addressed = rows.iter().filter(|&&row| documents.may_have_recipients(row)).count();
        let step =
            rows.len().div_ceil(QUICK_DOCUMENTS).max(addressed.div_ceil(QUICK_ADDRESSED_DOCUMENTS));
        let sample: Vec<Row> = rows.iter().copied().step_by(step).collect();
        let found = self.view().collection().correspondents_in(&sample)?;
        Ok(found.into_iter().map(|correspondent| correspondent.name).collect())
    }

    /// Everyone with whom one of them has documents in either direction, the most first.
    pub fn pairs(&self, rank: usize) -> anyhow::Result<Vec<Pair>> {
        let collection = self.view().collection();
        let person = Addressee::Person(self.id(rank));
        let mut counts = HashMap::<Addressee, (usize, usize)>::default();
        for (other, sent) in collection.count_addressees(self.rows(rank))? {
            counts.insert(other, (sent, 0));
        }
        for row in collection.rows_sent(self.view().rows(), |_| true, |_, to| *to == person)? {
            if let Some(sender) = collection.index().documents().person(row) {
                counts.entry(Addressee::Person(sender)).or_default().1 += 1;
            }
        }
        let mut pairs = Vec::new();
        for (other, (sent, received)) in counts {
            let other = collection.correspondent(&other, sent)?;
            let people = vec![self.spelling(rank)?.to_owned(), other.spelling.clone()];
            pairs.push(Pair { other, received, step: Step::Between { people } });
        }
        pairs.sort_unstable_by(|a, b| {
            b.documents().cmp(&a.documents()).then_with(|| a.other.spelling.cmp(&b.other.spelling))
        });
        Ok(pairs)
    }
}

impl View {
    /// The label and the documents of a [`Step::Between`].
    pub(super) fn between(&self, people: &[String]) -> anyhow::Result<(String, DocumentSet)> {
        ensure!(people.len() >= 2, "--between needs a second person, after --and");
        let (first, others) = people.split_at(1);
        let own_side = self.addressees_named(first)?;
        let other_side = self.addressees_named(others)?;
        let is_on = |side: &[Addressee], person| side.contains(&Addressee::Person(person));
        let rows = self.collection().rows_sent(
            self.rows(),
            |author| is_on(&own_side, author) || is_on(&other_side, author),
            |author, to| {
                (is_on(&own_side, author) && other_side.contains(to))
                    || (is_on(&other_side, author) && own_side.contains(to))
            },
        )?;
        let names: Vec<&str> = others.iter().map(|other| shown_name(other)).collect();
        let label = format!("between {} and {}", shown_name(&first[0]), names.join(" or "));
        Ok((label, DocumentSet::unranked(rows)))
    }

    fn addressees_named(&self, texts: &[String]) -> Result<Vec<Addressee>, Damaged> {
        let mut named = Vec::new();
        for text in texts {
            // An address that many write from stands for itself, and not for all of them.
            if let [person] = search::find_people(self.index(), text)?[..] {
                named.push(Addressee::Person(person));
            }
            named.push(Addressee::Other(text.to_lowercase()));
        }
        Ok(named)
    }
}
