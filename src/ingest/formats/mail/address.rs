//! Senders, as mail programs write them and as list archives disguise them.

/// `Name <address>`, or whichever is known, from a decoded `From` header.
pub fn author(header: &str) -> Option<String> {
    let (name, address) = split(header.trim());
    let unquoted: Vec<String> = name.split("\\\"").map(|part| part.replace('"', "")).collect();
    let name = unquoted.join("\"").trim_matches([' ', '\'']).to_owned();
    let address = undisguised(address.trim());
    match (name.is_empty() || undisguised(&name).eq_ignore_ascii_case(&address), address.is_empty())
    {
        (true, true) => None,
        (true, false) => Some(address),
        (false, true) => Some(name),
        (false, false) => Some(format!("{name} <{address}>")),
    }
}

/// The name and the address, from `Name <address>` or `address (Name)`.
fn split(header: &str) -> (&str, &str) {
    let quoted = header.strip_prefix('"').and_then(|rest| rest.find('"')).map_or(0, |at| at + 2);
    let (before, comment) = match header[quoted..].find('(') {
        Some(at) if header.ends_with(')') => {
            (&header[..quoted + at], &header[quoted + at + 1..header.len() - 1])
        }
        _ => (header, ""),
    };
    if let Some(open) = before[quoted..].find('<').map(|at| quoted + at) {
        let name = &before[..open];
        let address = before[open + 1..].split('>').next().unwrap_or_default();
        (if name.trim().is_empty() { comment } else { name }, address)
    } else if before.contains('@') || before.contains(" at ") || !comment.is_empty() {
        (comment, before)
    } else {
        (before, "")
    }
}

/// Undoes `ann at example.org` and its like.
fn undisguised(address: &str) -> String {
    let words: Vec<&str> = address.split(' ').collect();
    let is = |word: &str, sign: &str| {
        word.trim_matches(['[', ']', '(', ')', '_']).eq_ignore_ascii_case(sign)
    };
    match words[..] {
        [user, at, ref host @ ..]
            if (is(at, "at") || at == "@")
                && !host.is_empty()
                && host.iter().skip(1).step_by(2).all(|word| is(word, "dot")) =>
        {
            format!("{user}@{}", host.iter().step_by(2).copied().collect::<Vec<_>>().join("."))
        }
        _ => address.to_owned(),
    }
}
