//! Choosing which fields are the title, text, author, date and id: by flags, then by names, then by
//! content.
//!
//! Thresholds that count words apply to the mean over a column.

use std::ops::Range;

use super::column::{FieldColumn, count_words};
use super::names::{self, FieldRole, NameMatch};
use super::roles::RoleTable;
use crate::ingest::options::Options;

/// A note about a missing field lists this many of the fields that exist, to stay readable.
const MAX_LISTED_FIELDS: usize = 30;

/// A field that is named like a date is one if at least half of its values are dates.
const MIN_DATE_SHARE: f64 = 0.5;

/// A field that is named like an author or a title is something else if it is this long. The limits
/// leave room for a list of authors and for a long question.
const MAX_AUTHOR_WORDS: f64 = 20.0;
const MAX_NAMED_TITLE_WORDS: f64 = 40.0;

/// Beside a field that is surely the text, another one is text too only if it is at least a short
/// sentence, and not dwarfed by the first.
const MIN_SENTENCE_WORDS: f64 = 4.0;
const MAX_MAIN_TEXT_RATIO: f64 = 20.0;

/// When names say nothing: the only prose of a record is its text if it is more than single words.
const MIN_ONLY_TEXT_WORDS: f64 = 1.5;

/// When names say nothing: from the length of a paragraph on, a field is more text. Below that it
/// may be the title, if it is longer than a person's name.
const MIN_PARAGRAPH_WORDS: f64 = 25.0;
const UNNAMED_TITLE_WORDS: Range<f64> = 2.5..MIN_PARAGRAPH_WORDS;

/// The name of a column that has this many words is a question, with or without its mark.
const MIN_QUESTION_WORDS: usize = 6;

/// A summary can serve as the title if it fits on a line and the text is several times as long.
const MAX_SUMMARY_WORDS: f64 = 20.0;
const MIN_TEXT_TO_SUMMARY_RATIO: f64 = 3.0;

/// Gives out the roles that flags ask for. Returns a warning for each field that is missing.
pub fn assign_by_flags<'a>(table: &mut RoleTable<'a>, options: &'a Options) -> Vec<String> {
    let flags = [
        (FieldRole::Title, options.title_field.as_slice()),
        (FieldRole::Author, options.author_field.as_slice()),
        (FieldRole::Date, options.date_field.as_slice()),
        (FieldRole::Id, options.id_field.as_slice()),
        (FieldRole::Text, options.text_field.as_slice()),
    ];
    let columns = table.columns;
    let mut warnings = Vec::new();
    for (role, wanted_names) in flags {
        for name in wanted_names {
            let similar = || columns.iter().find(|column| names::same_name(column.name, name));
            if let Some(column) = table.column(name).or_else(similar) {
                table.assign(column.name, role);
                table.fixed_roles.push(role);
            } else {
                // It may still turn up in a record beyond the sample.
                table.assign(name, role);
                let known: Vec<&str> =
                    columns.iter().take(MAX_LISTED_FIELDS).map(|column| column.name).collect();
                warnings.push(format!("no field {name:?} among {}", known.join(", ")));
            }
        }
    }
    warnings
}

/// Gives out the roles that flags have left open.
pub fn assign_remaining(table: &mut RoleTable) {
    assign_by_names(table);
    assign_date_by_content(table);
    assign_prose_by_content(table);
    use_summary_as_title(table);
}

/// Gives out the roles that stand in for the headers that a whole message may lack.
pub fn assign_beside_message(table: &mut RoleTable) {
    assign_date_and_author(table);
    assign_sure(table, FieldRole::Title);
}

fn assign_date_and_author(table: &mut RoleTable) {
    assign_matching(table, FieldRole::Date, |column| column.date_share() >= MIN_DATE_SHARE);
    assign_matching(table, FieldRole::Author, |column| {
        column.mean_words > 0.0 && column.mean_words < MAX_AUTHOR_WORDS
    });
}

fn assign_by_names(table: &mut RoleTable) {
    assign_matching(table, FieldRole::Id, FieldColumn::is_mostly_distinct);
    assign_sure(table, FieldRole::Thread);
    assign_date_and_author(table);

    // Beside a real title, a "subject" is a classification and a "question" is text.
    assign_sure(table, FieldRole::Title);
    if !table.is_filled(FieldRole::Title) {
        assign_matching(table, FieldRole::Title, |column| {
            column.holds_words() && column.mean_words < MAX_NAMED_TITLE_WORDS
        });
    }

    // Beside a real text, a field that is nested or far shorter only describes it.
    assign_sure(table, FieldRole::Text);
    match longest_text_words(table) {
        Some(main_words) => {
            let min_words = (main_words / MAX_MAIN_TEXT_RATIO).max(MIN_SENTENCE_WORDS);
            assign_matching(table, FieldRole::Text, |column| {
                column.holds_words() && column.mean_words >= min_words && !column.name.contains('.')
            });
        }
        None => assign_matching(table, FieldRole::Text, FieldColumn::holds_words),
    }
}

/// Gives a role to the fields whose names can mean nothing else.
fn assign_sure(table: &mut RoleTable, role: FieldRole) {
    assign_matching(table, role, |_| false);
}

/// Gives a role to the fields whose names match it. Unless a name is sure, the values must suit.
fn assign_matching<'a>(
    table: &mut RoleTable<'a>,
    role: FieldRole,
    values_suit: impl Fn(&FieldColumn<'a>) -> bool,
) {
    if table.is_fixed(role) {
        return;
    }
    let mut candidates = Vec::new();
    for column in table.unassigned() {
        let Some(name_match) = names::match_name(column.name, role) else { continue };
        if matches!(name_match, NameMatch::Sure(_)) || values_suit(column) {
            candidates.push((name_match, column.name));
        }
    }
    candidates.sort_by_key(|&(name_match, _)| name_match);
    for (_, name) in candidates {
        table.assign(name, role);
    }
}

fn longest_text_words(table: &RoleTable) -> Option<f64> {
    table.with_role(FieldRole::Text).map(|column| column.mean_words).reduce(f64::max)
}

fn assign_date_by_content(table: &mut RoleTable) {
    if table.is_filled(FieldRole::Date) {
        return;
    }
    let dates = table.unassigned().find(|column| column.holds_full_dates());
    if let Some(column) = dates {
        table.assign(column.name, FieldRole::Date);
    }
}

/// The longest prose becomes the text, and a shorter one may become the title.
fn assign_prose_by_content(table: &mut RoleTable) {
    let mut prose: Vec<&FieldColumn> =
        table.unassigned().filter(|column| is_prose(column)).collect();
    prose.sort_by(|a, b| b.mean_words.total_cmp(&a.mean_words));
    // A file that names its text would have named its title too.
    let text_was_named = table.is_filled(FieldRole::Text);
    for column in prose {
        let needs_title = !text_was_named && !table.is_filled(FieldRole::Title);
        let takes_text = !table.is_fixed(FieldRole::Text);
        if takes_text && (suits_text(column, table) || is_another_answer(column, table)) {
            table.assign(column.name, FieldRole::Text);
        } else if needs_title && suits_title(column) {
            table.assign(column.name, FieldRole::Title);
        }
    }
}

fn is_prose(column: &FieldColumn) -> bool {
    column.holds_words() && !is_metadata(column.name) && !column.holds_full_dates()
}

/// A survey names its columns by questions, in which "to" and "from" are only words.
fn is_metadata(name: &str) -> bool {
    !is_question(name) && names::is_metadata_name(name)
}

fn is_question(name: &str) -> bool {
    name.ends_with('?') || count_words(name) >= MIN_QUESTION_WORDS
}

/// The more of a document is known already, the longer a field must be to count as text.
fn suits_text(column: &FieldColumn, table: &RoleTable) -> bool {
    if table.is_filled(FieldRole::Text) {
        column.mean_words >= MIN_PARAGRAPH_WORDS && column.is_mostly_distinct()
    } else if table.is_filled(FieldRole::Title) {
        column.mean_words >= MIN_SENTENCE_WORDS
    } else {
        column.mean_words >= MIN_ONLY_TEXT_WORDS
    }
}

/// Whether a field is more of the text, as the further answers in a survey are.
fn is_another_answer(column: &FieldColumn, table: &RoleTable) -> bool {
    let without_numbers = |name: &str| name.replace(|c: char| !c.is_alphabetic(), "");
    let stem = without_numbers(column.name);
    let is_numbered_like_text = !stem.is_empty()
        && table.with_role(FieldRole::Text).any(|text| without_numbers(text.name) == stem);
    let is_nested = column.name.contains('.') && !column.name.contains(' ');
    // Beside a text with no title, one field of sentences may yet be the title, as questions are.
    let is_sentences = column.holds_sentences()
        && !is_nested
        && (table.is_filled(FieldRole::Title) || has_named_text(table));
    column.has_free_answers
        && column.mean_words >= MIN_SENTENCE_WORDS
        && (is_numbered_like_text || is_question(column.name) || is_sentences)
}

fn has_named_text(table: &RoleTable) -> bool {
    let mut texts = table.with_role(FieldRole::Text);
    texts.any(|text| names::match_name(text.name, FieldRole::Text).is_some())
}

fn suits_title(column: &FieldColumn) -> bool {
    column.is_mostly_distinct() && UNNAMED_TITLE_WORDS.contains(&column.mean_words)
}

/// Without a title, a text of one short line beside a much longer one serves as the title.
fn use_summary_as_title(table: &mut RoleTable) {
    if table.is_filled(FieldRole::Title) || table.is_fixed(FieldRole::Text) {
        return;
    }
    let Some(longest) = longest_text_words(table) else { return };
    let summary = table.with_role(FieldRole::Text).find(|column| {
        column.mean_words < MAX_SUMMARY_WORDS
            && column.mean_words * MIN_TEXT_TO_SUMMARY_RATIO <= longest
            && column.holds_single_lines()
            && !names::is_sure_name(column.name, FieldRole::Text)
    });
    if let Some(summary) = summary {
        table.reassign(summary.name, FieldRole::Title);
    }
}
