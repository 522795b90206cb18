//! What the parser makes of good and bad queries.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn shape(query: &Query) -> String {
    let list = |parts: &[Query], glue| {
        format!("({})", parts.iter().map(shape).collect::<Vec<_>>().join(glue))
    };
    match query {
        Query::And(parts) => list(parts, " & "),
        Query::Or(parts) => list(parts, " | "),
        Query::Not(part) => format!("!{}", shape(part)),
        Query::Words(words) if words.within == Within::Text => words.folded.join("_"),
        Query::Words(words) => format!("{:?}:{}", words.within, words.folded.join("_")),
        Query::Condition(condition) => format!("{condition:?}"),
    }
}

#[test]
fn operators_bind_as_in_notmuch() {
    for (text, expected) in [
        ("a b OR c -d", "((a & b) | (c & !d))"),
        ("a and not (b or \"c d\")", "(a & !(b | c_d))"),
        ("file not found", "(file & not & found)"),
        ("subject:(a OR b) c", "((Subject:a | Subject:b) & c)"),
        ("std::vector http://a.b - plot(x)", "(std_vector & http_a_b & plot_x)"),
        ("black or", "(black & or)"),
    ] {
        assert_eq!(shape(&Query::parse(text).unwrap()), expected, "{text}");
    }
}

#[test]
fn errors_point_at_their_cause() {
    for (text, fault) in [
        ("a (b", "("),
        ("a) b", ")"),
        ("a \"b", "\""),
        ("a OR", "OR"),
        ("x date:soon", "date:soon"),
    ] {
        assert_eq!(&text[Query::parse(text).unwrap_err().at], fault);
    }
}

#[test]
fn what_only_notmuch_has_is_refused_by_name() {
    for (text, fault, name) in [
        ("subject:/^slug/", "/^slug/", "regular expression"),
        ("a /slug/ b", "/slug/", "regular expression"),
        ("(from:/ann (roe|li)/)", "/ann (roe|li)/", "regular expression"),
        ("from:\"/ann roe/\"", "\"/ann roe/\"", "regular expression"),
        ("/^a/b/", "/^a/b/", "regular expression"),
        ("slug NEAR tape", "NEAR", "NEAR"),
        ("slug ADJ/3 tape", "ADJ/3", "ADJ"),
        ("slug XOR (a b)", "XOR", "XOR"),
        ("thread:{from:ann slug} a", "{from:ann slug}", "thread:{}"),
        ("thread:\"{slug tape}\"", "\"{slug tape}", "thread:{}"),
    ] {
        let error = Query::parse(text).unwrap_err();
        assert!(error.message.contains(name), "{text}: {error}");
        assert_eq!(&text[error.at], fault);
    }
    for text in
        ["/usr/lib/", "/tmp /var", "a / b /", "\"/tmp/\"", "source=/a/", "a near b", "XOR a"]
    {
        assert!(Query::parse(text).is_ok(), "{text}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    for text in ["(".repeat(100_000), "NOT ".repeat(100_000) + "a"] {
        assert!(Query::parse(&text).unwrap_err().message.contains("at most"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 3000, ..Default::default() })]

    #[test]
    fn any_text_parses_or_is_refused_in_place(text in "( |\\(|\\)|\"|“|-|:|=|\\*|\\.\\.|/|NEAR|thread|\\{|2w|OR|NOT|and|date|é|字|a|2004){0,16}") {
        if let Err(error) = Query::parse(&text) {
            prop_assert!(text.get(error.at).is_some());
        }
    }

    #[test]
    fn a_quoted_value_stays_one_value(value in "[ -~“”é]{0,12}") {
        let parsed = Query::parse(&format!("from={}", quote(&value)));
        prop_assert_eq!(parsed, Ok(Query::Condition(Condition::Text(TextAttribute::Author, Pattern::Is(value)))));
    }
}
