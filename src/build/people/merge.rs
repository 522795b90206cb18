//! Merging the spellings of authors into people. Two rows for one person are a nuisance, but one
//! row for two people is false, so whatever is in doubt stays apart.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::name::{FullName, Name, is_role_mailbox, without_remarks};
use crate::analysis::split_author;
use crate::build::thread::DisjointSets;
use crate::index::link_hash;

/// A full name joins two addresses only if fewer namesakes than this are to be expected by chance.
const MAX_EXPECTED_NAMESAKES: f64 = 0.1;

/// One way in which an author is written.
struct Spelling<'a> {
    /// Its position among all the authors.
    author: usize,
    documents: usize,
    text: &'a str,
    written_name: &'a str,
    name: Name,
    full_name: Option<FullName>,
    /// In lower case. It may be empty.
    address: String,
}

impl<'a> Spelling<'a> {
    fn new(author: usize, text: &'a str, documents: usize) -> Self {
        let (written_name, address) = split_author(text);
        // Without an address, a remark may be all that tells two people apart.
        let name = Name::new(if address.is_empty() {
            written_name
        } else {
            without_remarks(written_name)
        });
        let full_name = name.full();
        let address = address.to_lowercase();
        Self { author, documents, text, written_name, name, full_name, address }
    }

    /// Lower for a spelling under which a person is better shown.
    fn rank(&self) -> impl Ord + Send + use<'a> {
        // The start of the text settles most ties without a look at the text itself.
        let mut start = [0; 8];
        let length = start.len().min(self.text.len());
        start[..length].copy_from_slice(&self.text.as_bytes()[..length]);
        let lacks = (self.full_name.is_none(), self.name.is_empty());
        (lacks, Reverse(self.documents), u64::from_be_bytes(start), self.text)
    }

    fn mailbox(&self) -> &str {
        self.address.split('@').next().unwrap_or_default()
    }

    /// Whether both have the same mailbox in one organisation, perhaps on different hosts.
    fn has_same_account(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|one| one.address.rsplit(['.', '@']).take(2));
        self.mailbox() == other.mailbox() && own.eq(others)
    }
}

/// By author: the author under which its person is shown. An author without documents has none.
pub fn main_spellings(authors: &[&str], documents: &[usize]) -> Vec<Option<usize>> {
    let mut spellings: Vec<Spelling> = (0..authors.len())
        .into_par_iter()
        .filter(|&author| documents[author] > 0)
        .map(|author| Spelling::new(author, authors[author], documents[author]))
        .collect();
    // From here on a spelling is known by its position, and the lowest of a set is the best.
    spellings.par_sort_by_cached_key(Spelling::rank);
    let mut people = DisjointSets::new(spellings.len());
    join_at_each_address(&spellings, &mut people);
    join_across_addresses(&spellings, &mut people);

    let mut main = vec![None; authors.len()];
    for (spelling, position) in spellings.iter().zip(0..) {
        main[spelling.author] = Some(spellings[people.lowest(position) as usize].author);
    }
    main
}

fn join_at_each_address(spellings: &[Spelling], people: &mut DisjointSets) {
    let at = |position: u32| &spellings[position as usize];
    let addresses = spellings.iter().map(|one| link_hash(Some(&one.address)));
    let mut order: Vec<(u64, u32)> = addresses.zip(0..).collect();
    order.par_sort_unstable();
    for same in order.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() > 1) {
        let group: &[u32] = &same.iter().map(|&(_, position)| position).collect::<Vec<_>>();
        let mut first_by_name = HashMap::<String, u32>::default();
        for &position in group {
            let one = at(position);
            let key = one.name.key().unwrap_or_else(|| one.written_name.to_lowercase());
            people.join(position, *first_by_name.entry(key).or_insert(position));
        }

        // The other forms of a name are joined only at an address that is one person's own.
        if at(group[0]).address.is_empty() {
            continue;
        }
        let owner = group.iter().copied().find(|&one| at(one).name.owns(at(one).mailbox()));
        let is_owner = owner.is_some();
        let best_position = owner.unwrap_or(group[0]);
        let best = at(best_position);
        let is_same = |position: &u32| {
            let name = &at(*position).name;
            name.agrees_with(&best.name) || (is_owner && name.shares_a_word_with(&best.name))
        };
        if is_owner
            || (!is_role_mailbox(best.mailbox()) && is_mostly_one(group, spellings, is_same))
        {
            for position in group.iter().copied().filter(is_same) {
                people.join(best_position, position);
            }
        }
    }
}

/// Whether the names at an address are one person's, but for the odd garbled or borrowed one.
fn is_mostly_one(group: &[u32], spellings: &[Spelling], is_same: impl Fn(&u32) -> bool) -> bool {
    const DOCUMENTS_PER_ODD_ONE: usize = 20;
    let mut own = 0;
    let mut odd = 0;
    for position in group {
        let spelling = &spellings[*position as usize];
        if !is_same(position) {
            odd += spelling.documents;
        } else if !spelling.name.is_empty() {
            own += spelling.documents;
        }
    }
    odd * DOCUMENTS_PER_ODD_ONE <= own
}

/// Someone as the addresses alone tell, under one of their full names.
struct Bearer {
    name: FullName,
    /// Of all the spellings that they have so far.
    documents: usize,
    position: u32,
}

fn join_across_addresses(spellings: &[Spelling], people: &mut DisjointSets) {
    let mut documents = vec![0; spellings.len()];
    for (spelling, position) in spellings.iter().zip(0..) {
        documents[people.lowest(position) as usize] += spelling.documents;
    }
    let mut bearers = Vec::new();
    for (spelling, position) in spellings.iter().zip(0..) {
        if let Some(name) = spelling.full_name {
            let documents = documents[people.lowest(position) as usize];
            bearers.push(Bearer { name, documents, position });
        }
    }
    bearers.par_sort_unstable_by_key(|one| (one.name.whole, Reverse(one.documents), one.position));
    let census = Census::new(&bearers, documents);

    for namesakes in bearers.chunk_by(|a, b| a.name.whole == b.name.whole) {
        if namesakes.len() == 1 {
            continue;
        }
        // With an Ann B. Roe and an Ann C. Roe, a plain Ann Roe could be either.
        let initials: Vec<String> =
            namesakes.iter().map(|one| spellings[one.position as usize].name.initials()).collect();
        let initials_differ =
            initials.iter().filter(|own| !own.is_empty()).collect::<HashSet<_>>().len() > 1;
        let mut first_by_initials = HashMap::<&str, u32>::default();
        for (bearer, initials) in namesakes.iter().zip(&initials) {
            let initials = if initials_differ { initials } else { "" };
            let first = *first_by_initials.entry(initials).or_insert(bearer.position);
            let spelling = &spellings[bearer.position as usize];
            if census.is_rare(bearer) || spelling.has_same_account(&spellings[first as usize]) {
                people.join(first, bearer.position);
            }
        }
    }
}

/// How common the parts of names are in the collection.
struct Census {
    /// How many different full names there are, and how many of them start or end with each word.
    names: usize,
    given_names: HashMap<u64, usize>,
    surnames: HashMap<u64, usize>,
    /// How many documents each person has, in rising order.
    documents: Vec<usize>,
}

impl Census {
    /// The bearers are sorted by name.
    fn new(bearers: &[Bearer], mut documents: Vec<usize>) -> Self {
        documents.retain(|&count| count > 0);
        documents.sort_unstable();
        let mut census = Self {
            names: 0,
            given_names: HashMap::default(),
            surnames: HashMap::default(),
            documents,
        };
        for namesakes in bearers.chunk_by(|a, b| a.name.whole == b.name.whole) {
            let name = &namesakes[0].name;
            census.names += 1;
            *census.given_names.entry(name.given).or_default() += 1;
            *census.surnames.entry(name.surname).or_default() += 1;
        }
        census
    }

    /// Whether it is unlikely that someone else who writes as much has the same name by chance.
    fn is_rare(&self, bearer: &Bearer) -> bool {
        let FullName { given, surname, is_common, .. } = bearer.name;
        if is_common {
            return false;
        }
        let share = |count: usize| (count - 1) as f64 / self.names as f64;
        let chance = share(self.given_names[&given]) * share(self.surnames[&surname]);
        let less_active = self.documents.partition_point(|&count| count < bearer.documents);
        let as_active = self.documents.len() - less_active;
        as_active as f64 * chance < MAX_EXPECTED_NAMESAKES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks that these authors, with a document each, are so many people in any order.
    #[track_caller]
    fn assert_people(expected: usize, authors: &[&str]) {
        let mut authors = authors.to_vec();
        for _ in 0..authors.len() {
            authors.rotate_left(1);
            let main = main_spellings(&authors, &vec![1; authors.len()]);
            assert_eq!(main.iter().collect::<HashSet<_>>().len(), expected, "{authors:?}");
        }
    }

    #[test]
    fn forms_of_a_name_at_one_address_are_one_person() {
        assert_people(1, &["R. A. <ra@x.example>", "R.A. <RA@x.example>", "ra@x.example"]);
        assert_people(
            1,
            &["Dr Ann M. Roe <a1@x>", "ROE, Ann <a1@x>", "A. Roe <a1@x>", "ann <a1@x>"],
        );
        assert_people(1, &["Zoë O'Neill <z@x>", "Zoe ONeill (Legal) <z@x>", "z@x <z@x>"]);
        assert_people(1, &["William Roe <wroe@x>", "Bill Roe <wroe@x>"]);
        assert_people(1, &["Ann Roe <ann@x>", "Ann Lund <ann@x>"]);
    }

    #[test]
    fn a_shared_address_joins_nobody() {
        assert_people(4, &["Ann Roe <t@x>", "Ann Lund <t@x>", "Ann <t@x>", "t@x"]);
        assert_people(2, &["Ann Roe <roe@x>", "Bo Roe <roe@x>"]);
        assert_people(2, &["ann <notifications@x>", "anna <notifications@x>"]);
        assert_people(2, &["Writer 1 <t@x>", "Writer 12 <t@x>"]);
        assert_people(2, &["Ann Roe (Jira) <t@x>", "Bo Lund <t@x>", "Ann Roe <ann@y>", "ann@y"]);
    }

    #[test]
    fn only_a_distinctive_full_name_joins_addresses() {
        assert_people(1, &["Ann Roe <ann@x>", "Roe, Ann M. <amr@y>", "ann roe"]);
        assert_people(2, &["Ann <ann@x>", "Ann <ann@y>"]);
        assert_people(2, &["A. Roe <roe@x>", "A. Roe <roe@y>"]);
        assert_people(2, &["Customer Service <a@x>", "Customer Service <a@y>"]);
        assert_people(3, &["Ann B. Roe <a@x>", "Ann C. Roe <a@y>", "Ann Roe <a@z>"]);
        assert_people(2, &["John Smith <js@x.example>", "John Smith <js@y.example>"]);
        assert_people(1, &["John Smith <js@x.example>", "John Smith <js@mail.x.example>"]);
    }

    #[test]
    fn a_name_that_is_common_in_the_collection_joins_no_addresses() {
        let mut authors = vec!["Ole Berg <ob@y>".to_owned()];
        for given in ["Ole", "Kari", "Per"] {
            for surname in ["Berg", "Dahl", "Moen"] {
                authors.push(format!("{given} {surname} <{given}.{surname}@x>"));
            }
        }
        assert_people(10, &authors.iter().map(String::as_str).collect::<Vec<_>>());
    }

    #[test]
    fn names_without_addresses_must_be_the_same_words() {
        assert_people(1, &["Roe, A.", "A Roe", "a. roe"]);
        assert_people(2, &["ann_roe", "Ann_Roe", "ann.roe"]);
        assert_people(3, &["Ann", "Ann Roe", "Ann Roe, Bo Lund"]);
    }
}
