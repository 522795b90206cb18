//! The Outlook items that are not mail: appointments, tasks, contacts and notes.

use jiff::Timestamp;

use super::message::Message;
use super::tags;

/// How message classes start, each with our name for such an item.
const ITEM_TYPES: [(&str, &str); 8] = [
    ("ipm.appointment", "appointment"),
    ("ipm.schedule.meeting", "meeting"),
    ("ipm.task", "task"),
    ("ipm.contact", "contact"),
    ("ipm.distlist", "contact group"),
    ("ipm.stickynote", "note"),
    ("ipm.activity", "journal entry"),
    ("report.", "report"),
];

const TIMES: [(&str, u16); 3] =
    [("Start", tags::START_TIME), ("End", tags::END_TIME), ("Due", tags::DUE_DATE)];

const TEXTS: [(&str, u16); 11] = [
    ("Location", tags::LOCATION),
    ("Job title", tags::JOB_TITLE),
    ("Department", tags::DEPARTMENT),
    ("Company", tags::COMPANY),
    ("Email", tags::EMAIL_1),
    ("Email", tags::EMAIL_2),
    ("Email", tags::EMAIL_3),
    ("Work phone", tags::WORK_PHONE),
    ("Home phone", tags::HOME_PHONE),
    ("Mobile phone", tags::MOBILE_PHONE),
    ("Address", tags::POSTAL_ADDRESS),
];

/// What the item is, unless it is ordinary mail.
pub fn item_type(message: &Message) -> Option<&'static str> {
    let class = message.class();
    let (_, name) = ITEM_TYPES.iter().find(|(start, _)| class.starts_with(start))?;
    Some(name)
}

/// When an appointment takes place, which is where a calendar shows it.
pub fn appointment_time(message: &Message) -> Option<i64> {
    if item_type(message)? != "appointment" {
        return None;
    }
    message.properties.time(tags::START_TIME)
}

/// What Outlook shows in the item's form, beside its body: a line for each value.
pub fn details(message: &Message) -> Option<String> {
    item_type(message)?;
    let mut lines = Vec::new();
    for (label, id) in TIMES {
        if let Some(time) = message.properties.time(id)
            && let Ok(time) = Timestamp::from_second(time)
        {
            lines.push(format!("{label}: {}", time.strftime("%Y-%m-%d %H:%M UTC")));
        }
    }
    for (label, id) in TEXTS {
        if let Some(value) = message.properties.line(id) {
            lines.push(format!("{label}: {value}"));
        }
    }
    if lines.is_empty() { None } else { Some(lines.join("\n")) }
}
