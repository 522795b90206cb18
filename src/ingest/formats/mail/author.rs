//! Who wrote a message. A list that must not send in its members' names writes "Kit Vale via Rides"
//! with its own address, and keeps the real one in another header.

use super::address::Mailbox;
use super::encodings;
use super::headers::Entity;
use super::parameters::split_unquoted;

/// The headers in which lists keep only the author.
const ORIGINAL_HEADERS: [&str; 4] =
    ["x-original-from", "original-from", "x-original-sender", "x-mailfrom"];

/// The headers to which lists add the author, among others.
const REPLY_HEADERS: [&str; 2] = ["reply-to", "cc"];

/// The headers that give a list's own address.
const LIST_HEADERS: [&str; 5] = ["list-post", "x-beenthere", "mailing-list", "to", "cc"];

#[derive(Default)]
pub struct Author {
    /// `Name <address>`, or whichever is known.
    pub person: Option<String>,
    /// The list that put itself in their place.
    pub via: Option<String>,
}

impl Author {
    /// `charset` is that of the message's body.
    pub fn of(message: &Entity, charset: Option<&str>) -> Self {
        let header = |name: &str| encodings::header(message.header(name)?, charset);
        let Some(from) = header("from").or_else(|| header("sender")) else {
            return Self::default();
        };
        let stated = Mailbox::parse(&from);
        let has_list_address = || {
            let address = stated.address.to_lowercase();
            let mut values = LIST_HEADERS.into_iter().filter_map(header);
            !address.is_empty() && values.any(|value| value.to_lowercase().contains(&address))
        };
        let original = || {
            let mut originals = ORIGINAL_HEADERS.into_iter().filter_map(header);
            originals.next().map(|value| Mailbox::parse(&value))
        };
        let Some((name, list)) = stated.name.rsplit_once(" via ") else {
            // Some lists leave the name alone, or add to it in a way of their own.
            if let Some(original) = header(ORIGINAL_HEADERS[0])
                && has_list_address()
            {
                let person = Mailbox::parse(&original).into_author();
                return Self { person, via: Some(stated.address) };
            }
            return Self { person: stated.into_author(), via: None };
        };

        // Google Groups puts the name in single quotes, of which the first has been trimmed.
        let is_from_google = name.ends_with('\'');
        let name = name.trim_matches(['\'', '"', ' ']);
        let replies = REPLY_HEADERS.into_iter().filter_map(header).collect::<Vec<_>>().join(",");
        let mut replies = split_unquoted(&replies, ',').map(Mailbox::parse);
        let address = match original().or_else(|| replies.find(|reply| reply.name == name)) {
            Some(real) => real.address,
            None => match unfolded_address(&stated.address) {
                Some(address) => address,
                None if is_from_google || is_named(&stated.address, list) => String::new(),
                None if has_list_address() => String::new(),
                // An archive may have put the real address back.
                None => stated.address.clone(),
            },
        };
        let person = Mailbox { name: name.to_owned(), address }.into_author();
        Self { person, via: Some(list.to_owned()) }
    }
}

/// Some lists fold the author's address into their own: `kit=wheelers.example@groups.io`.
fn unfolded_address(address: &str) -> Option<String> {
    let (user, host) = address.split_once('@')?.0.rsplit_once('=')?;
    if host.contains('.') { Some(format!("{user}@{host}")) } else { None }
}

fn is_named(address: &str, list: &str) -> bool {
    address.split_once('@').is_some_and(|(user, _)| user.eq_ignore_ascii_case(list))
}
