//! Relevance judgements, in the layouts of the SMART and TREC test collections.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::str::FromStr;

/// For each judged query, the ids of its relevant documents. All ids are `canonical`.
///
/// A line is `query document`, `query document grade`, SMART's `query document 0 0` or TREC's
/// `query iteration document grade`. A document is relevant if its grade is above zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Qrels(BTreeMap<String, BTreeSet<String>>);

/// Why a text is not a list of judgements.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum QrelsError {
    #[error("no document is judged relevant")]
    Empty,
    #[error(
        "line {line} has {found} columns, but judgements have 2, 3 or 4, the same on each line"
    )]
    Columns { line: usize, found: usize },
    #[error("line {line}: the grade {grade:?} is not a number")]
    Grade { line: usize, grade: String },
}

/// What the query numbers of the judgements refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueryNumbering {
    /// The queries' own ids.
    Id,
    /// Their places in the file, from one.
    Position,
}

/// An id as it is compared: `007` and `7` are the same.
pub fn canonical(id: &str) -> &str {
    let id = id.trim();
    if id.is_empty() || !id.bytes().all(|byte| byte.is_ascii_digit()) {
        return id;
    }
    match id.trim_start_matches('0') {
        "" => "0",
        digits => digits,
    }
}

impl FromStr for Qrels {
    type Err = QrelsError;

    fn from_str(text: &str) -> Result<Self, QrelsError> {
        let rows = data_rows(text);
        let width = rows.first().map_or(0, |(_, row)| row.len());
        let is_zero = |column: &&str| column.parse::<f64>() == Ok(0.0);
        let is_smart = rows.iter().all(|(_, row)| row.iter().skip(2).all(is_zero));

        let mut judged = BTreeMap::<String, BTreeSet<String>>::new();
        for (line, row) in rows {
            let wrong_width = QrelsError::Columns { line, found: row.len() };
            if row.len() != width {
                return Err(wrong_width);
            }
            let (query, document, grade) = match row[..] {
                [query, document] => (query, document, "1"),
                [query, document, _, _] if is_smart => (query, document, "1"),
                [query, document, grade] | [query, _, document, grade] => (query, document, grade),
                _ => return Err(wrong_width),
            };
            let Ok(grade) = grade.parse::<f64>() else {
                return Err(QrelsError::Grade { line, grade: grade.into() });
            };
            let relevant = judged.entry(canonical(query).to_owned()).or_default();
            if grade > 0.0 {
                relevant.insert(canonical(document).to_owned());
            }
        }
        if judged.values().all(BTreeSet::is_empty) {
            return Err(QrelsError::Empty);
        }
        Ok(Self(judged))
    }
}

/// The number and the columns of each line that is not empty, a comment or a header.
fn data_rows(text: &str) -> Vec<(usize, Vec<&str>)> {
    let mut rows = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let row = columns(line);
        if row.first().is_some_and(|first| !first.starts_with('#')) {
            rows.push((number, row));
        }
    }
    // What comes before the first digit is a title or a header.
    let has_digit = |column: &&str| column.bytes().any(|byte| byte.is_ascii_digit());
    let first_data = rows.iter().position(|(_, row)| row.iter().any(has_digit));
    rows.split_off(first_data.unwrap_or(0))
}

fn columns(line: &str) -> Vec<&str> {
    let columns = line.split(|c: char| c.is_whitespace() || c == ',' || c == ';');
    columns.map(|column| column.trim_matches('"')).filter(|column| !column.is_empty()).collect()
}

impl Qrels {
    /// The relevant documents of each query, given the queries' ids in the order of their file.
    ///
    /// Some collections number their judgements by position. That shows when the judgements name a
    /// query that does not exist, and their numbers end at exactly the number of queries.
    pub fn align(&self, ids: &[&str]) -> (QueryNumbering, Vec<Option<&BTreeSet<String>>>) {
        let known: BTreeSet<&str> = ids.iter().map(|id| canonical(id)).collect();
        let names_unknown_query = self.0.keys().any(|query| !known.contains(query.as_str()));
        if names_unknown_query && self.last_position() == Some(ids.len()) {
            let relevant = (1..=ids.len()).map(|position| self.0.get(&position.to_string()));
            (QueryNumbering::Position, relevant.collect())
        } else {
            (QueryNumbering::Id, ids.iter().map(|id| self.0.get(canonical(id))).collect())
        }
    }

    /// The highest query number, if all of them could be positions.
    fn last_position(&self) -> Option<usize> {
        let mut last = 0;
        for query in self.0.keys() {
            last = last.max(query.parse::<NonZeroUsize>().ok()?.get());
        }
        Some(last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Qrels, QrelsError> {
        text.parse()
    }

    #[test]
    fn every_layout_gives_the_same_judgements() {
        let expected = parse("1 13\n1 14\n2 7").unwrap();
        for text in [
            "1 13 2 \n1 14 4\n1 15 -1\n\n2 7 1\n",
            "01  0013  0  0.000000\r\n01  0014  0  0.000000\r\n02  0007  0  0.000000\r\n",
            "1 0 13 1\n1 Q0 14 2\n1 0 15 0\n# 2 0 9 1\n2 0 7 1",
            "query-id\tcorpus-id\tscore\n1\t13\t1\n1\t14\t1\n2\t7\t1",
            "Judgements\nquery;document\n\"1\";\"13\"\n1,14\n;\n2, 7",
        ] {
            assert_eq!(parse(text).as_ref(), Ok(&expected), "{text}");
        }
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        assert_eq!(parse("1 0 2 1\n\n1 3 1"), Err(QrelsError::Columns { line: 3, found: 3 }));
        assert_eq!(parse("1 2 yes"), Err(QrelsError::Grade { line: 1, grade: "yes".into() }));
        assert_eq!(parse("1 0 5 0"), Err(QrelsError::Empty));
        assert_eq!(parse(""), Err(QrelsError::Empty));
    }

    #[test]
    fn queries_match_by_position_only_when_their_ids_cannot_be_meant() {
        let qrels = parse("1 a\n2 b\n3 c").unwrap();
        let check = |ids: &[&str], matching, documents: &str| {
            let (found, relevant) = qrels.align(ids);
            let first = relevant.iter().map(|set| set.and_then(|s| s.first()).map_or("-", |id| id));
            assert_eq!((found, first.collect::<String>().as_str()), (matching, documents));
        };
        check(&["003", "1", "2"], QueryNumbering::Id, "cab");
        check(&["1", "2", "8"], QueryNumbering::Position, "abc");
        check(&["3", "9"], QueryNumbering::Id, "c-");
    }
}
