//! The parts of notmuch's language that ours lacks. Read as words, they would give wrong hits
//! without a warning, so each is refused by name.

use std::ops::Range;

use super::tree::QueryError;

/// Signs that are common in regular expressions and rare in paths.
const PATTERN_SIGNS: [char; 8] = ['^', '$', '*', '?', '[', '|', '\\', '+'];

/// Fails if `word`, which stands at `at` between two parts of a query, is an operator.
pub fn refuse_operator(word: &str, at: Range<usize>) -> Result<(), QueryError> {
    // A distance may follow, as in `NEAR/5`.
    let name = word.split_once('/').map_or(word, |(name, _)| name);
    let advice = match name {
        "NEAR" | "ADJ" => "put words in quotes to find them side by side",
        "XOR" => "write (a -b) OR (b -a)",
        _ => return Ok(()),
    };
    Err(QueryError::new(format!("the operator {name} is not supported; {advice}"), at))
}

/// Fails if `rest` starts with a regular expression. `word` is its first word, which is at `start`.
pub fn refuse_regex(rest: &str, word: &str, start: usize) -> Result<(), QueryError> {
    let Some(length) = regex_length(rest, word) else { return Ok(()) };
    let message = "regular expressions are not supported; write word* for the start of a word, or \
        leave out the slashes to search for these words";
    Err(QueryError::new(message, start..start + length))
}

/// `/slug/` and `/^a b/` are regular expressions, whereas `/usr/lib/` and `/tmp` are paths.
fn regex_length(rest: &str, word: &str) -> Option<usize> {
    let (inside, after) = rest.strip_prefix('/')?.split_once('/')?;
    let ends_a_word = after.chars().next().is_none_or(|next| next.is_whitespace() || next == ')');
    if ends_a_word && !inside.is_empty() && inside.trim() == inside {
        return Some(rest.len() - after.len());
    }
    if word.ends_with('/') && word.contains(PATTERN_SIGNS) {
        return Some(word.len());
    }
    None
}

/// Fails if `rest`, which is at `start` and follows a prefix, opens a subquery such as `thread:{…}`.
pub fn refuse_subquery(prefix: &str, rest: &str, start: usize) -> Result<(), QueryError> {
    if !prefix.eq_ignore_ascii_case("thread") || !rest.trim_start_matches('"').starts_with('{') {
        return Ok(());
    }
    let length = rest.find('}').map_or(rest.len(), |brace| brace + 1);
    let message = "the subquery thread:{} is not supported; search for what is inside it, and \
        then add whole threads (--whole-threads)";
    Err(QueryError::new(message, start..start + length))
}

/// What to say of a prefix that is notmuch's, if no document has a field of its name.
pub fn notmuch_prefix_message(name: &str) -> Option<String> {
    let advice = match name {
        "folder" | "path" => "use source:",
        "mimetype" => "use filename: with the extension",
        "lastmod" => "use date:",
        "property" | "query" | "sexp" => "to search for the text, put it in quotes",
        _ => return None,
    };
    Some(format!("notmuch's `{name}:` is not supported; {advice}"))
}
