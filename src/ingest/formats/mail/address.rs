//! Senders, as mail programs write them and as list archives disguise them.

use super::parameters::split_unquoted;

/// The addresses in a list such as `To`, or its names if it has no address.
pub fn recipients(list: &str) -> Vec<String> {
    let mut mailboxes = Vec::new();
    for part in split_unquoted(list, ';') {
        // Where semicolons separate names, a comma is part of one: "Roe, Ann; Lund, Bo".
        if list.contains(';') && !list.contains('@') {
            mailboxes.push(Mailbox::parse(part));
        } else {
            mailboxes.extend(split_unquoted(part, ',').map(Mailbox::parse));
        }
    }
    let has_addresses = mailboxes.iter().any(|mailbox| !mailbox.address.is_empty());
    let mut recipients = Vec::new();
    for Mailbox { name, address } in mailboxes {
        let text = if has_addresses { address } else { name };
        // What stands before a colon is the name of a group, as in "undisclosed-recipients:;".
        let member = text.rsplit(':').next().unwrap_or_default().trim();
        if !member.is_empty() {
            recipients.push(member.to_owned());
        }
    }
    recipients
}

/// A name and an address. Either may be empty.
pub struct Mailbox {
    pub name: String,
    pub address: String,
}

impl Mailbox {
    /// Reads a decoded `From` header, or one item of a list of addresses.
    pub fn parse(header: &str) -> Self {
        let sender = Sender::parse(header.trim());
        Self { name: unquoted(sender.name), address: undisguised(sender.address.trim()) }
    }

    /// `Name <address>`, or whichever is known.
    pub fn into_author(self) -> Option<String> {
        let Self { name, address } = self;
        let has_name = !name.is_empty() && !undisguised(&name).eq_ignore_ascii_case(&address);
        let has_address = !address.is_empty();
        match (has_name, has_address) {
            (true, true) => Some(format!("{name} <{address}>")),
            (true, false) => Some(name),
            (false, true) => Some(address),
            (false, false) => None,
        }
    }
}

/// The two parts of a `From` header, as they are written. Either may be empty.
struct Sender<'a> {
    name: &'a str,
    address: &'a str,
}

impl<'a> Sender<'a> {
    /// Reads `Name <address>` or `address (Name)`.
    fn parse(header: &'a str) -> Self {
        // A quoted name may hold brackets, so they are looked for only after it.
        let after_name = quoted_length(header);
        let mut main = header;
        let mut comment = "";
        if let Some(unclosed) = header.strip_suffix(')')
            && let Some(open) = find_from(header, '(', after_name)
        {
            main = &header[..open];
            comment = &unclosed[open + 1..];
        }
        if let Some(open) = address_start(main, after_name) {
            let name = &main[..open];
            let address = main[open + 1..].split('>').next().unwrap_or_default();
            Self { name: if name.trim().is_empty() { comment } else { name }, address }
        } else if main.contains('@') || main.contains(" at ") || !comment.is_empty() {
            Self { name: comment, address: main }
        } else {
            Self { name: main, address: "" }
        }
    }
}

/// The first `<` that opens an address. A name that came encoded may hold others.
fn address_start(text: &str, start: usize) -> Option<usize> {
    let before_sign = find_from(text, '@', start).map_or(text, |sign| &text[..sign]);
    let nearest = before_sign[start..].rfind('<').map(|at| start + at);
    nearest.or_else(|| find_from(text, '<', start))
}

/// The length of the quoted string that the text starts with, quotes included, or 0.
fn quoted_length(text: &str) -> usize {
    if !text.starts_with('"') {
        return 0;
    }
    let mut quotes = text.match_indices('"').skip(1).map(|(at, _)| at);
    quotes.find(|&at| !text[..at].ends_with('\\')).map_or(0, |close| close + 1)
}

fn find_from(text: &str, wanted: char, start: usize) -> Option<usize> {
    text[start..].find(wanted).map(|at| start + at)
}

/// A name without the quotes around it. Escaped quotes are part of the name.
fn unquoted(name: &str) -> String {
    let parts: Vec<String> = name.split("\\\"").map(|part| part.replace('"', "")).collect();
    parts.join("\"").trim_matches([' ', '\'']).to_owned()
}

/// Undoes `ann at example.org`, `ann [at] example [dot] org` and their like.
fn undisguised(address: &str) -> String {
    let spells = |word: &str, sign: &str| {
        word.trim_matches(['[', ']', '(', ')', '_']).eq_ignore_ascii_case(sign)
    };
    let words: Vec<&str> = address.split(' ').collect();
    let [user, at, host @ ..] = &words[..] else { return address.to_owned() };
    let has_at = *at == "@" || spells(at, "at");
    // The words of the host alternate between a name and a dot.
    let has_dots = host.iter().skip(1).step_by(2).all(|word| spells(word, "dot"));
    if !has_at || host.is_empty() || !has_dots {
        return address.to_owned();
    }
    let host_names: Vec<&str> = host.iter().step_by(2).copied().collect();
    format!("{user}@{}", host_names.join("."))
}
