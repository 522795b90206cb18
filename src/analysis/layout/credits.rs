//! The bylines and copyright lines of articles.

/// A byline names one or two writers and their paper.
const MAX_CREDIT_BYTES: usize = 100;
/// "By", where a name follows.
const BYLINE_STARTS: [&str; 5] = ["By ", "BY ", "Von ", "Par ", "Por "];
/// What a paper calls its writers.
const BYLINE_ENDS: [&str; 6] =
    [" writer", " writers", " reporter", " reporters", " correspondent", " columnist"];
/// The words of a byline that have no capital.
const JOINING_WORDS: [&str; 8] = ["and", "und", "et", "y", "of", "for", "the", "de"];

pub fn is_credit(line: &str) -> bool {
    line.len() <= MAX_CREDIT_BYTES && (is_byline(line) || is_copyright(line))
}

fn is_byline(line: &str) -> bool {
    let ends_with = |end: &&str| {
        let start = line.len().saturating_sub(end.len());
        line.as_bytes()[start..].eq_ignore_ascii_case(end.as_bytes())
    };
    if !BYLINE_STARTS.iter().any(|start| line.starts_with(start))
        && !BYLINE_ENDS.iter().any(ends_with)
    {
        return false;
    }
    let is_prose =
        |word: &str| word.starts_with(char::is_lowercase) && !JOINING_WORDS.contains(&word);
    !line.split_whitespace().any(is_prose)
}

fn is_copyright(line: &str) -> bool {
    let line = line.trim_start_matches('(');
    let Some(rest) = ["Copyright", "©"].iter().find_map(|sign| line.strip_prefix(sign)) else {
        return false;
    };
    // "Copyright law says" is a sentence.
    !rest.trim_start().starts_with(|c: char| c.is_ascii_alphabetic())
}
