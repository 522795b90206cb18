//! Dates as mail programs, databases and people write them.
//!
//! jiff reads the two standard forms, RFC 3339 and RFC 2822. It reads only forms that are known in
//! advance, with English names, so `numeric` and `free_form` read the rest.

mod calendar;
mod free_form;
mod numeric;
mod standard;

use crate::ingest::options::DateOrder;
use free_form::DateParts;

/// Longer text is prose, even if it mentions a date.
const MAX_DATE_BYTES: usize = 100;

/// Seconds since 1970. `order` settles dates such as 03/04/2021, which are otherwise `None`.
pub fn parse(text: &str, order: Option<DateOrder>) -> Option<i64> {
    let text = text.trim();
    if text.len() > MAX_DATE_BYTES {
        return None;
    }
    standard::parse(text)
        .or_else(|| numeric::parse(text))
        .or_else(|| DateParts::scan(text)?.to_seconds(order))
}

/// Whether the text is a date once the order of day and month is given.
pub fn is_date_in_some_order(text: &str) -> bool {
    parse(text, Some(DateOrder::Dmy)).is_some()
}

/// Whether the text can be read only once the order of day and month is given.
pub fn is_ambiguous(text: &str) -> bool {
    parse(text, None).is_none() && is_date_in_some_order(text)
}

/// The order that these dates prove by having a day above 12, unless they contradict each other.
pub fn infer_order(dates: &[&str]) -> Option<DateOrder> {
    let mut orders = dates
        .iter()
        .filter(|text| text.len() <= MAX_DATE_BYTES)
        .filter_map(|text| DateParts::scan(text)?.proven_order());
    let first = orders.next()?;
    if orders.all(|order| order == first) { Some(first) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 2021-06-12 08:30:00 UTC.
    const MORNING: i64 = 1_623_486_600;

    #[test]
    fn the_standard_and_free_form_readers_agree() {
        for (text, expected) in [
            ("Sat, 12 Jun 2021 08:30:00 +0000", MORNING),
            ("Mon, 12 Jun 21 01:30 -0700 (PDT)", MORNING),
            ("12 Jun 2021 10:30:00 CEST", MORNING),
            ("12 Jun 2021 10:30:00 CEST (summer time)", MORNING),
            ("12 Jun 2021 08:30:00 +0000 (CET)", MORNING),
            ("2021-06-12T14:00:00.75+05:30", MORNING),
            ("2021-06-12 08:30", MORNING),
            ("2021-06-12T08:29:60Z", MORNING - 1),
            ("1969-12-31T23:59:58.5Z", -2),
            ("1970-01-02", 86_400),
        ] {
            let free_form = DateParts::scan(text).and_then(|parts| parts.to_seconds(None));
            assert_eq!(standard::parse(text), Some(expected), "{text}");
            assert_eq!(free_form, Some(expected), "{text}");
        }
    }

    #[test]
    fn an_unbelievable_year_or_offset_is_repaired_or_refused() {
        assert_eq!(parse("12 Jun 0121 08:30:00 +0000", None), Some(MORNING));
        assert_eq!(parse("12 Jun 2021 08:30:00 -1900", None), Some(MORNING));
        assert_eq!(parse("12 Jun 202 08:30:00 +0000", None), None);
        assert_eq!(parse("9999-12-31", None), None);
    }
}
