//! `text/enriched` (RFC 1896), the formatted text of mail before HTML.

/// The standard allows no longer name of a command.
const MAX_COMMAND_BYTES: usize = 60;

pub fn to_text(enriched: &str) -> String {
    let enriched = enriched.replace("\r\n", "\n");
    let mut text = String::with_capacity(enriched.len());
    let mut is_in_parameter = false;
    let mut keeps_lines = false;
    let mut rest = enriched.as_str();
    while !rest.is_empty() {
        if let Some((command, after)) = split_command(rest) {
            match command.to_ascii_lowercase().as_str() {
                "param" | "comment" => is_in_parameter = true,
                "/param" | "/comment" => is_in_parameter = false,
                "nofill" => keeps_lines = true,
                "/nofill" => keeps_lines = false,
                // These two are from `text/richtext`, which came before.
                "nl" => text.push('\n'),
                "lt" => text.push('<'),
                _ => {}
            }
            rest = after;
            continue;
        }
        let (shown, after) = split_text(rest, keeps_lines);
        if !is_in_parameter {
            text.push_str(shown);
        }
        rest = after;
    }
    text
}

/// The name of the command that starts here, and what follows it.
fn split_command(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('<')?;
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"/-".contains(byte);
    let length = text.bytes().take(MAX_COMMAND_BYTES).take_while(is_in_name).count();
    Some((&text[..length], text[length..].strip_prefix('>')?))
}

/// What the next piece of text shows, and what follows it.
fn split_text(text: &str, keeps_lines: bool) -> (&str, &str) {
    if let Some(rest) = text.strip_prefix("<<").or(text.strip_prefix('<')) {
        return ("<", rest);
    }
    let rest = text.trim_start_matches('\n');
    // A run of line endings stands for one fewer, and a single one for a space.
    match text.len() - rest.len() {
        0 => text.split_at(text.find(['<', '\n']).unwrap_or(text.len())),
        count if keeps_lines => (&text[..count], rest),
        1 => (" ", rest),
        count => (&text[1..count], rest),
    }
}
