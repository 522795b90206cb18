//! Dates as mail programs, databases and people write them.
//!
//! jiff reads the two standard forms, RFC 3339 and RFC 2822. It reads only forms that are known in
//! advance, with English names, so `numeric` and `free_form` read the rest.

mod calendar;
mod free_form;
mod numeric;
mod scanner;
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
    // pandas writes a column of years with gaps as decimals.
    let whole_number = text.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok());
    let text = whole_number.unwrap_or(text);
    standard::parse(text)
        .or_else(|| numeric::parse(text))
        .or_else(|| numeric::parse_dotnet(text))
        .or_else(|| DateParts::scan(text)?.to_seconds(order))
}

/// Whether the text is a date once the order of day and month is given.
pub fn is_date_in_some_order(text: &str) -> bool {
    parse(text, Some(DateOrder::Dmy)).is_some()
}

/// Whether the text is a date with a time of day.
pub fn is_date_and_time(text: &str) -> bool {
    is_date_in_some_order(text) && DateParts::scan(text).is_some_and(|parts| parts.has_time())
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
    fn a_date_is_certain_or_absent() {
        for (text, expected) in [
            ("MAR 25-29, 2006", "2006-03-25"),
            ("25th–29th March 2006", "2006-03-25"),
            ("25. bis 29. März 2006", "2006-03-25"),
            ("MAR 30-APR 2, 2006", "2006-03-30"),
            ("30 Mar - 2 Apr 2006", "2006-03-30"),
            ("DEC 30-JAN 2, 2006", "2005-12-30"),
            ("2001 Mar-Apr", "2001-03-01"),
            ("1998 Dec-1999 Jan", "1998-12-01"),
            ("2001 Spring", "2001-01-01"),
            ("Jun-12-21", "2021-06-12"),
            ("mar, 15 jun 2021", "2021-06-15"),
            ("fre, 28 maj 1999 21:47:11 +0200 (CEST)", "1999-05-28T19:47:11"),
            ("4 марта 2021 г.", "2021-03-04"),
            ("2021年3月4日 下午7:05", "2021-03-04T19:05"),
            ("13/3/21, 7:05 p. m.", "2021-03-13T19:05"),
            ("13.3.2021 klo 19.05", "2021-03-13T19:05"),
            ("2002.0", "2002-01-01"),
            ("202103041030", "2021-03-04T10:30"),
            ("20210304103059", "2021-03-04T10:30:59"),
            ("/Date(1614853800000+0100)/", "2021-03-04T10:30"),
            ("١٣\u{200F}/٣\u{200F}/٢٠٢١، ٧:٠٥ م", "2021-03-13T19:05"),
            ("２０２１年３月４日", "2021-03-04"),
            ("Marketing 2021", ""),
            ("Decision 12 2021", ""),
            ("Maybe 2021", ""),
            ("Room 2021", ""),
            ("Q3 2021", ""),
            ("v1.2.10", ""),
            ("MAR 25-29", ""),
            ("25, 29 March 2006", ""),
            ("13 of 14 sold in 2021", ""),
        ] {
            assert_eq!(parse(text, None), standard::parse(expected), "{text}");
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
