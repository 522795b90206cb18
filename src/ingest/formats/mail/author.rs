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
        let Some((name, list)) = split_via(&stated.name) else {
            // Some lists leave the name alone, or add to it in a way of their own.
            if let Some(original) = header(ORIGINAL_HEADERS[0])
                && has_list_address()
            {
                let person = Mailbox::parse(&original).into_author();
                return Self { person, via: Some(stated.address) };
            }
            return Self::within(stated);
        };

        // Google Groups puts the name in single quotes, of which the first has been trimmed.
        let is_from_google = name.ends_with('\'');
        let name = name.trim_matches(['\'', '"', ' ']);
        let replies = REPLY_HEADERS.into_iter().filter_map(header).collect::<Vec<_>>().join(",");
        let mut replies = split_unquoted(&replies, ',').map(Mailbox::parse);
        // For an author without a name, Mailman writes the start of the address and three dashes.
        let user = name.strip_suffix("---");
        let is_own = |reply: &Mailbox| {
            reply.name == name || user.is_some_and(|user| is_named(&reply.address, user))
        };
        let address = match original().or_else(|| replies.find(is_own)) {
            Some(real) => real.address,
            None => match unfolded_address(&stated.address) {
                Some(address) => address,
                None if is_from_google || is_named(&stated.address, list) => String::new(),
                None if has_list_address() => String::new(),
                // An archive may have put the real address back.
                None => stated.address.clone(),
            },
        };
        let name = if user.is_some() && !address.is_empty() { "" } else { name };
        let person = Mailbox { name: name.to_owned(), address }.into_author();
        Self { person, via: Some(list.to_owned()) }
    }

    /// The author in a `From` that has no "via", though a list may still have changed it.
    fn within(mut stated: Mailbox) -> Self {
        // Yahoo Groups wrote `"Kit Vale kit@wheelers.example [rides]" <rides@yahoogroups.com>`.
        if let Some((person, list)) = split_brackets(&stated.name, " [", ']')
            && is_named(&stated.address, list)
            && let (name, address) = person.rsplit_once(' ').unwrap_or(("", person))
            && address.contains('@')
        {
            let name = name.trim_matches('\'').to_owned();
            let person = Mailbox { name, address: address.to_owned() }.into_author();
            return Self { person, via: Some(list.to_owned()) };
        }
        // ezmlm adds this ending.
        if let Some(address) = stated.address.strip_suffix(".INVALID") {
            stated.address = address.to_owned();
        } else if stated.address.contains("@dmarc.")
            && let Some(address) = unfolded_address(&stated.address)
        {
            stated.address = address;
        }
        Self { person: stated.into_author(), via: None }
    }
}

/// The person and the list in `Kit Vale via Rides`, or in Sympa's `Kit Vale (via rides Mailing List)`.
fn split_via(name: &str) -> Option<(&str, &str)> {
    match split_brackets(name, " (via ", ')') {
        Some((person, list)) => Some((person, list.trim_end_matches(" Mailing List"))),
        None => name.rsplit_once(" via "),
    }
}

/// What stands before the brackets that a name ends with, and what is in them.
fn split_brackets<'a>(name: &'a str, opening: &str, closing: char) -> Option<(&'a str, &'a str)> {
    name.strip_suffix(closing)?.rsplit_once(opening)
}

/// Some lists fold the author's address into their own: `kit=wheelers.example@groups.io`, or
/// `kit=40wheelers.example@dmarc.ietf.org` with the code of the `@`.
fn unfolded_address(address: &str) -> Option<String> {
    let (folded, list_host) = address.split_once('@')?;
    let (user, host) =
        folded.rsplit_once(if list_host.starts_with("dmarc.") { "=40" } else { "=" })?;
    if host.contains('.') { Some(format!("{user}@{host}")) } else { None }
}

fn is_named(address: &str, name: &str) -> bool {
    address.split_once('@').is_some_and(|(user, _)| user.eq_ignore_ascii_case(name))
}
