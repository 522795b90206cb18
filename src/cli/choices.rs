//! Flags whose value is one of a few names.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::choice::Choice;

/// Reads the name of a value. The names are listed in the help, each with its description.
pub fn choice_parser<T: Choice + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(possible_values::<T>()).try_map(|name| T::from_name(&name))
}

/// Like [`choice_parser`], with one more name for a value, which the help does not list.
pub fn choice_parser_with_alias<T: Choice + Send + Sync>(
    alias: &'static str,
    value: T,
) -> impl TypedValueParser<Value = T> {
    with_unlisted_name(alias).map(move |choice| choice.unwrap_or(value))
}

/// Like [`choice_parser`], with one more name, which is read as `None`.
pub fn with_unlisted_name<T: Choice + Send + Sync>(
    unlisted: &'static str,
) -> impl TypedValueParser<Value = Option<T>> {
    let names = possible_values::<T>().chain([PossibleValue::new(unlisted).hide(true)]);
    PossibleValuesParser::new(names).map(|name| T::from_name(&name).ok())
}

fn possible_values<T: Choice>() -> impl Iterator<Item = PossibleValue> {
    T::ALL.iter().map(|value| PossibleValue::new(value.name()).help(value.description()))
}
