//! Relevance judgements, in the layouts of the SMART and TREC test collections.

use std::collections::{BTreeMap, BTreeSet};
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
    let is_number = id.bytes().all(|byte| byte.is_ascii_digit());
    let zeros = id.len() - id.trim_start_matches('0').len();
    if is_number { &id[zeros.min(id.len().saturating_sub(1))..] } else { id }
}

impl FromStr for Qrels {
    type Err = QrelsError;

    fn from_str(text: &str) -> Result<Self, QrelsError> {
        let rows = (1..).zip(text.lines().map(columns));
        let mut rows: Vec<_> =
            rows.filter(|(_, row)| row.first().is_some_and(|c| !c.starts_with('#'))).collect();
        let number = |column: &str| column.parse::<f64>().ok();
        let has_digit = |row: &[&str]| row.concat().contains(|c: char| c.is_ascii_digit());
        if rows.iter().any(|(_, row)| has_digit(row)) {
            // What comes before the first digit is a title or a header.
            rows.drain(..rows.iter().take_while(|(_, row)| !has_digit(row)).count());
        }
        let width = rows.first().map_or(0, |(_, row)| row.len());
        let is_smart =
            rows.iter().all(|(_, row)| row.iter().skip(2).all(|c| number(c) == Some(0.0)));

        let mut judged = BTreeMap::<_, BTreeSet<_>>::new();
        for (line, row) in rows {
            let wrong = QrelsError::Columns { line, found: row.len() };
            let (query, document, grade) = match row[..] {
                _ if row.len() != width => return Err(wrong),
                [query, document] => (query, document, "1"),
                [query, document, _, _] if is_smart => (query, document, "1"),
                [query, document, grade] | [query, _, document, grade] => (query, document, grade),
                _ => return Err(wrong),
            };
            let grade =
                number(grade).ok_or_else(|| QrelsError::Grade { line, grade: grade.into() })?;
            let relevant = judged.entry(canonical(query).to_owned()).or_default();
            relevant.extend((grade > 0.0).then(|| canonical(document).to_owned()));
        }
        if judged.values().all(BTreeSet::is_empty) {
            Err(QrelsError::Empty)
        } else {
            Ok(Self(judged))
        }
    }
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
        let known: BTreeSet<_> = ids.iter().map(|id| canonical(id)).collect();
        let numbers: Option<Vec<usize>> = self.0.keys().map(|query| query.parse().ok()).collect();
        let by_position = self.0.keys().any(|query| !known.contains(query.as_str()))
            && numbers.is_some_and(|n| !n.contains(&0) && n.iter().max() == Some(&ids.len()));
        if by_position {
            (
                QueryNumbering::Position,
                (1..=ids.len()).map(|n| self.0.get(&n.to_string())).collect(),
            )
        } else {
            (QueryNumbering::Id, ids.iter().map(|id| self.0.get(canonical(id))).collect())
        }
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
