//! When a message was sent. The sender's clock may be wrong or never set, so its date is weighed
//! against those of the servers that passed it on.

use std::ops::Range;
use std::time::SystemTime;

use super::headers::Entity;
use crate::ingest::text::date;

const DAY: i64 = 86_400;

/// The headers that hold nothing but a date, the most trusted first. `Posted` is from the news of
/// the early 1980s, and `Sent` from what Outlook saves as text.
const DATE_HEADERS: [&str; 6] =
    ["date", "posted", "sent", "nntp-posting-date", "injection-date", "delivery-date"];

/// There was no network mail before 1971. Earlier dates are those at which clocks start.
const FIRST_MAIL: i64 = 365 * DAY;

/// New Year's Day of 1980 in any zone, where the clock of a PC starts.
const PC_CLOCK_START: Range<i64> = 3651 * DAY..3654 * DAY;

/// How far ahead of this computer's clock a date may be, which allows for that clock being wrong too.
const MAX_AHEAD: i64 = 366 * DAY;

/// How far a date may be from every server's. Mail has lain in an outbox or a moderator's queue for
/// weeks, while a wrong clock is usually out by a year or more.
const MAX_TRANSIT: i64 = 180 * DAY;

/// Reads a date in mail, unless no message can have been sent then.
pub fn plausible(text: &[u8]) -> Option<i64> {
    let seconds = date::parse(&String::from_utf8_lossy(text), None)?;
    let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs() as i64);
    let is_real = (FIRST_MAIL..now + MAX_AHEAD).contains(&seconds);
    if is_real && !PC_CLOCK_START.contains(&seconds) { Some(seconds) } else { None }
}

/// When the message was sent or, failing that, when a server first saw it.
pub fn sent(message: &Entity) -> Option<i64> {
    let mut stated = DATE_HEADERS.iter().filter_map(|name| plausible(message.header(name)?));
    stated.find(|&date| !is_contradicted(date, message)).or_else(|| server_dates(message).next())
}

/// Each server adds its `Received` header at the top, and ends it with a semicolon and the date.
fn server_dates(message: &Entity) -> impl Iterator<Item = i64> {
    let earliest_first = message.headers.iter().rev().filter(|header| header.is("received"));
    earliest_first.filter_map(|header| {
        let semicolon = memchr::memrchr(b';', header.value)?;
        plausible(&header.value[semicolon + 1..])
    })
}

fn is_contradicted(stated: i64, message: &Entity) -> bool {
    let mut count = 0;
    let mut was_sent_after_arriving = false;
    for received in server_dates(message) {
        if (stated - received).abs() <= MAX_TRANSIT {
            return false;
        }
        count += 1;
        was_sent_after_arriving = stated > received;
    }
    // One much later server is no evidence, since moving old mail to a new account adds such a line.
    was_sent_after_arriving || count > 1
}
