//! The author and the recipients of an Outlook message, as the values of address headers.

use super::message::Message;
use super::properties::Properties;
use super::tags;
use crate::mail_header::{display_name, fits_in_brackets};

/// The other bits of a recipient's type say whether the message has been sent to them.
const RECIPIENT_TYPE_BITS: u64 = 0xF;

/// The ids of a person's name, Internet address and own address. Within an Exchange organisation,
/// the last is a path such as `/O=CLUB/CN=KIT`, which is of no use elsewhere.
type PersonIds = [u16; 3];

const AUTHOR: PersonIds = [tags::AUTHOR_NAME, tags::AUTHOR_SMTP_ADDRESS, tags::AUTHOR_ADDRESS];
const SENDER: PersonIds = [tags::SENDER_NAME, tags::SENDER_SMTP_ADDRESS, tags::SENDER_ADDRESS];
const RECIPIENT: PersonIds = [tags::DISPLAY_NAME, tags::SMTP_ADDRESS, tags::ADDRESS];

#[derive(Default)]
struct Person {
    name: Option<String>,
    address: Option<String>,
    own_address: Option<String>,
}

impl Person {
    fn read(properties: &Properties, ids: PersonIds) -> Option<Self> {
        let [name, smtp_address, own_address] = ids.map(|id| properties.line(id));
        // Outlook puts quotes around a name that it found in no address book.
        let name = name.map(|name| name.trim_matches(['\'', '"']).to_owned());
        let candidates = [smtp_address, own_address.clone(), name.clone()];
        let address = candidates.into_iter().flatten().find(|address| is_internet_address(address));
        if name.is_none() && address.is_none() {
            return None;
        }
        Some(Self { name, address, own_address })
    }

    fn is(&self, other: &Self) -> bool {
        let is_same = |own: &Option<String>, others: &Option<String>| match (own, others) {
            (Some(own), Some(others)) => own.eq_ignore_ascii_case(others),
            _ => false,
        };
        is_same(&self.own_address, &other.own_address) || is_same(&self.name, &other.name)
    }

    fn header_value(&self) -> String {
        match (&self.name, &self.address) {
            (Some(name), Some(address)) if name != address => {
                format!("{} <{address}>", display_name(name))
            }
            (_, Some(address)) => address.clone(),
            (name, None) => display_name(name.as_deref().unwrap_or_default()),
        }
    }
}

fn is_internet_address(address: &str) -> bool {
    address.contains('@') && !address.starts_with('/') && fits_in_brackets(address)
}

pub fn author(message: &Message) -> Option<String> {
    let properties = &message.properties;
    let mut author =
        Person::read(properties, AUTHOR).or_else(|| Person::read(properties, SENDER))?;
    if author.address.is_none() {
        // The message may give their Internet address in another role.
        let recipients = message.recipients.iter().map(|row| Person::read(row, RECIPIENT));
        let others = [Person::read(properties, SENDER)].into_iter().chain(recipients).flatten();
        author.address = others.filter(|other| other.is(&author)).find_map(|other| other.address);
    }
    match author.address {
        Some(_) => Some(author.header_value()),
        // Without brackets, "Vale, Kit (Sales)" would pass for an address and a comment.
        None => Some(format!("{} <>", author.header_value())),
    }
}

/// Whoever sent the message for its author, if that is someone else.
pub fn sender(message: &Message) -> Option<String> {
    let author = Person::read(&message.properties, AUTHOR)?;
    let sender = Person::read(&message.properties, SENDER)?;
    if sender.is(&author) { None } else { Some(sender.header_value()) }
}

/// The recipients of one type: 1 for To, 2 for Cc and 3 for Bcc. `names_id` is the property that
/// lists only their names, which is all that some files have.
pub fn recipients(message: &Message, recipient_type: u64, names_id: u16) -> Option<String> {
    let mut people = Vec::new();
    for row in &message.recipients {
        if row.number(tags::RECIPIENT_TYPE).unwrap_or(1) & RECIPIENT_TYPE_BITS == recipient_type {
            people.extend(Person::read(row, RECIPIENT));
        }
    }
    if message.recipients.is_empty() {
        for name in message.properties.line(names_id)?.split(';').map(str::trim) {
            let address = if is_internet_address(name) { Some(name.to_owned()) } else { None };
            people.push(Person { name: Some(name.to_owned()), address, ..Person::default() });
        }
    }
    let values: Vec<String> = people.iter().map(Person::header_value).collect();
    if values.is_empty() { None } else { Some(values.join(",\n ")) }
}
