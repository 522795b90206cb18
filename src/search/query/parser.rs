//! A recursive-descent parser for operators, brackets, prefixes and quotes.

use super::prefixes::{Prefix, TypedValue, interpret};
use super::tree::{Query, QueryError};
use super::unsupported::{refuse_operator, refuse_regex, refuse_subquery};

/// Parsing and searching both recurse, so nesting is limited to what any stack holds.
const MAX_DEPTH: usize = 64;
/// Each part can cost a pass over the collection, so a pasted text must not count as a query.
const MAX_PARTS: usize = 4096;

impl Query {
    pub fn parse(text: &str) -> Result<Self, QueryError> {
        let mut parser = QueryParser { text, at: 0, part_count: 0 };
        let query = parser.alternatives(None, 0)?;
        if !parser.skip_space().is_empty() {
            return Err(QueryError::new("this bracket was never opened", parser.at..parser.at + 1));
        }
        Ok(query)
    }
}

struct QueryParser<'a> {
    text: &'a str,
    /// How many bytes have been read.
    at: usize,
    part_count: usize,
}

impl<'a> QueryParser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Gives what follows the space.
    fn skip_space(&mut self) -> &'a str {
        self.at = self.text.len() - self.rest().trim_start().len();
        self.rest()
    }

    /// Reads parts and the operators between them, up to a closing bracket or the end. `prefix` is
    /// the one before the opening bracket.
    fn alternatives(
        &mut self,
        prefix: Option<Prefix<'a>>,
        depth: usize,
    ) -> Result<Query, QueryError> {
        let mut alternatives = Vec::new();
        let mut parts = Vec::new();
        let mut follows_part = false;
        while !ends_a_group(self.skip_space()) {
            let start = self.at;
            let word = self.peek_word();
            if follows_part && !ends_a_group(self.rest()[word.len()..].trim_start()) {
                refuse_operator(word, start..start + word.len())?;
            }
            let is_or = self.operator("OR", follows_part)?;
            let is_operator = is_or || self.operator("AND", follows_part)?;
            if is_operator && !follows_part {
                let message = format!("{} needs something before it", &self.text[start..self.at]);
                return Err(QueryError::new(message, start..self.at));
            }
            if is_or {
                alternatives.push(all_of(std::mem::take(&mut parts)));
            }
            if !is_operator {
                // In "file not found" the middle word is no operator.
                let lower_case_not_counts = !follows_part;
                parts.push(self.part(prefix, depth, lower_case_not_counts)?);
            }
            follows_part = !is_operator;
        }
        if alternatives.is_empty() {
            return Ok(all_of(parts));
        }
        alternatives.push(all_of(parts));
        Ok(Query::Or(alternatives))
    }

    /// Steps over an operator, and tells whether it was there. Unless it is in upper case, it is a
    /// plain word except where `lower_case_counts` and something follows it.
    fn operator(&mut self, name: &str, lower_case_counts: bool) -> Result<bool, QueryError> {
        let Some((word, after)) = self.skip_space().split_at_checked(name.len()) else {
            return Ok(false);
        };
        let ends_a_word = |next: char| next.is_whitespace() || "()\"".contains(next);
        let stands_alone = after.is_empty() || after.starts_with(ends_a_word);
        if !stands_alone || !word.eq_ignore_ascii_case(name) {
            return Ok(false);
        }
        let is_last = ends_a_group(after.trim_start());
        let is_upper_case = word == name;
        if is_upper_case && is_last {
            let message = format!("{name} needs something after it");
            return Err(QueryError::new(message, self.at..self.at + name.len()));
        }
        if is_upper_case || (lower_case_counts && !is_last) {
            self.at += name.len();
            return Ok(true);
        }
        Ok(false)
    }

    /// Reads a value or a bracket, with any negation and prefix before it.
    fn part(
        &mut self,
        outer_prefix: Option<Prefix<'a>>,
        depth: usize,
        lower_case_not_counts: bool,
    ) -> Result<Query, QueryError> {
        self.skip_space();
        let start = self.at;
        self.part_count += 1;
        if depth > MAX_DEPTH || self.part_count > MAX_PARTS {
            let message =
                format!("a query can have at most {MAX_PARTS} parts, nested {MAX_DEPTH} deep");
            return Err(QueryError::new(message, start..self.text.len()));
        }
        if self.minus() || self.operator("NOT", lower_case_not_counts)? {
            let negated = self.part(outer_prefix, depth + 1, false)?;
            return Ok(Query::Not(Box::new(negated)));
        }
        let prefix = outer_prefix.or_else(|| self.prefix());
        if self.rest().starts_with('(') {
            return self.bracket(prefix, depth);
        }
        let value_start = self.at;
        // After `=` a value stands for itself, whatever it looks like.
        let loose_prefix = prefix.filter(|prefix| !prefix.is_exact);
        if let Some(prefix) = loose_prefix {
            refuse_subquery(prefix.name, self.rest(), value_start)?;
        }
        if prefix.is_none_or(|prefix| !prefix.is_exact) {
            refuse_regex(self.rest(), self.peek_word(), value_start)?;
        }
        let value = self.value()?;
        if loose_prefix.is_some() && value.is_quoted {
            // This is how notmuch writes a regular expression that has spaces.
            refuse_regex(&value.text, &value.text, 0)
                .map_err(|error| QueryError { at: value_start..self.at, ..error })?;
        }
        interpret(prefix, value, start..self.at)
    }

    /// Steps over a minus sign that negates what follows it, and tells whether there was one.
    fn minus(&mut self) -> bool {
        let can_be_negated = |next: char| !next.is_whitespace() && next != '-' && next != ')';
        let found = self.rest().strip_prefix('-').is_some_and(|on| on.starts_with(can_be_negated));
        if found {
            self.at += 1;
        }
        found
    }

    fn bracket(&mut self, prefix: Option<Prefix<'a>>, depth: usize) -> Result<Query, QueryError> {
        let opening = self.at..self.at + 1;
        self.at += 1;
        let inner = self.alternatives(prefix, depth + 1)?;
        if !self.skip_space().starts_with(')') {
            return Err(QueryError::new("this bracket is never closed", opening));
        }
        self.at += 1;
        Ok(inner)
    }

    /// Reads a prefix, unless the word is more like `http://host` or `std::vector`.
    fn prefix(&mut self) -> Option<Prefix<'a>> {
        let word = self.peek_word();
        let (name, after) = word.split_once([':', '='])?;
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().all(|own| own.is_alphanumeric() || "-_.@".contains(own));
        let has_value = !after.is_empty() || self.rest()[word.len()..].starts_with(is_quote_mark);
        let is_code = after.starts_with([':', '=']) || after.starts_with("//");
        if !is_name || !has_value || is_code {
            return None;
        }
        let prefix = Prefix { name, start: self.at, is_exact: word[name.len()..].starts_with('=') };
        self.at += name.len() + 1;
        Some(prefix)
    }

    /// The bare word that starts here. The brackets of `plot(x)` belong to it.
    fn peek_word(&self) -> &'a str {
        let rest = self.rest();
        let mut open_brackets = 0;
        for (offset, character) in rest.char_indices() {
            match character {
                '(' if offset == 0 => return "",
                '(' => open_brackets += 1,
                ')' if open_brackets == 0 => return &rest[..offset],
                ')' => open_brackets -= 1,
                _ if character.is_whitespace() || is_quote_mark(character) => {
                    return &rest[..offset];
                }
                _ => {}
            }
        }
        rest
    }

    fn value(&mut self) -> Result<TypedValue, QueryError> {
        if let Some(mark) = self.rest().chars().next()
            && is_quote_mark(mark)
        {
            return Ok(TypedValue { text: self.quoted_text(mark)?, is_quoted: true });
        }
        let word = self.peek_word();
        self.at += word.len();
        Ok(TypedValue { text: word.to_owned(), is_quoted: false })
    }

    /// Reads up to the closing quote mark. A doubled one stands for itself.
    fn quoted_text(&mut self, mark: char) -> Result<String, QueryError> {
        let opening = self.at..self.at + mark.len_utf8();
        self.at = opening.end;
        // Languages pair the curly marks differently, so any mark closes one of those.
        let closes = |next: char| if mark == '"' { next == '"' } else { is_quote_mark(next) };
        let mut text = String::new();
        loop {
            let Some((inside, after)) = self.rest().split_once(closes) else {
                return Err(QueryError::new("this quote is never closed", opening));
            };
            text.push_str(inside);
            self.at = self.text.len() - after.len();
            if !after.starts_with('"') {
                return Ok(text);
            }
            text.push('"');
            self.at += 1;
        }
    }
}

fn ends_a_group(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(')')
}

fn is_quote_mark(character: char) -> bool {
    matches!(character, '"' | '“' | '”' | '„')
}

fn all_of(mut parts: Vec<Query>) -> Query {
    // Punctuation between words asks for nothing, though alone it finds nothing.
    let is_punctuation =
        |part: &Query| matches!(part, Query::Words(words) if words.folded.is_empty());
    if !parts.iter().all(is_punctuation) {
        parts.retain(|part| !is_punctuation(part));
    }
    if parts.len() == 1 { parts.swap_remove(0) } else { Query::And(parts) }
}
