//! WordPress's shortcodes, such as `[gallery ids="1,2"]`, which a site never shows as written.

use foldhash::HashSet;

/// The shortcodes of WordPress itself that may have neither attributes nor an end.
const BARE_CODES: [&str; 4] = ["gallery", "playlist", "audio", "video"];

/// Removes the codes and keeps what they enclose. Other brackets, as in `[sic]`, stay.
pub fn remove(text: &str) -> String {
    let closed: HashSet<&str> = text.split("[/").skip(1).map(name_of).collect();
    let mut pieces = text.split('[');
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_code = |inside: &str| {
            let name = name_of(inside.trim_start_matches('/'));
            let has_attributes = inside[name.len()..].starts_with(' ') && inside.contains("=\"");
            !name.is_empty()
                && (has_attributes || closed.contains(name) || BARE_CODES.contains(&name))
        };
        match piece.split_once(']') {
            Some((inside, after)) if is_code(inside) => kept.push_str(after),
            Some(_) | None => {
                kept.push('[');
                kept.push_str(piece);
            }
        }
    }
    kept
}

fn name_of(code: &str) -> &str {
    let ends_name = |c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-';
    code.split(ends_name).next().unwrap_or_default()
}
