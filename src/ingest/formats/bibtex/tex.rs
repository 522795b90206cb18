//! The text that TeX would set for the value of a field.

use unicode_normalization::UnicodeNormalization;

/// The commands that put an accent on the next letter, with their combining characters.
#[rustfmt::skip]
const ACCENTS: [(&str, char); 14] = [
    ("`", '\u{300}'), ("'", '\u{301}'), ("^", '\u{302}'), ("~", '\u{303}'), ("=", '\u{304}'),
    ("u", '\u{306}'), (".", '\u{307}'), ("\"", '\u{308}'), ("r", '\u{30A}'), ("H", '\u{30B}'),
    ("v", '\u{30C}'), ("d", '\u{323}'), ("c", '\u{327}'), ("k", '\u{328}'),
];

/// The commands that stand for a letter or a sign.
#[rustfmt::skip]
const SYMBOLS: [(&str, &str); 42] = [
    ("ss", "ß"), ("o", "ø"), ("O", "Ø"), ("l", "ł"), ("L", "Ł"), ("aa", "å"), ("AA", "Å"),
    ("ae", "æ"), ("AE", "Æ"), ("oe", "œ"), ("OE", "Œ"), ("i", "i"), ("j", "j"), ("alpha", "α"),
    ("beta", "β"), ("gamma", "γ"), ("delta", "δ"), ("epsilon", "ε"), ("kappa", "κ"),
    ("lambda", "λ"), ("mu", "μ"), ("pi", "π"), ("sigma", "σ"), ("omega", "ω"), ("times", "×"),
    ("pm", "±"), ("ldots", "…"), ("dots", "…"), ("textendash", "–"), ("textemdash", "—"),
    ("textquoteright", "’"), ("textquotesingle", "'"), ("textless", "<"), ("textgreater", ">"),
    ("TeX", "TeX"), ("LaTeX", "LaTeX"), ("par", " "), ("\\", " "), (",", " "), (";", " "),
    ("-", ""), ("/", ""),
];

/// Commands that are not known are dropped, and their arguments are kept.
pub fn to_text(tex: &str) -> String {
    // A lone dollar sign is money, and no formula.
    let has_formulas = (tex.matches('$').count() - tex.matches("\\$").count()).is_multiple_of(2);
    let mut text = String::with_capacity(tex.len());
    let mut accent = None;
    let mut rest = tex;
    while let Some(next) = rest.chars().next() {
        let (written, after) = rest.split_at(next.len_utf8());
        rest = after;
        let shown = match next {
            '\\' => {
                let name;
                (name, rest) = split_command(rest);
                if let Some(&(_, mark)) = ACCENTS.iter().find(|(command, _)| *command == name) {
                    accent = Some(mark);
                    continue;
                }
                symbol(name)
            }
            '{' | '}' => "",
            '$' if has_formulas => "",
            '~' => " ",
            _ => written,
        };
        text.push_str(shown);
        if !shown.is_empty()
            && let Some(mark) = accent.take()
            && shown.starts_with(char::is_alphabetic)
        {
            text.push(mark);
        }
    }
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let text = text.replace("---", "—").replace("--", "–").replace("``", "“").replace("''", "”");
    if text.is_ascii() { text } else { text.nfc().collect() }
}

/// The name after a backslash, and what follows it. A name of letters takes the spaces after it.
fn split_command(text: &str) -> (&str, &str) {
    let letters = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    if letters > 0 {
        return (&text[..letters], text[letters..].trim_start());
    }
    text.split_at(text.chars().next().map_or(0, char::len_utf8))
}

fn symbol(command: &str) -> &str {
    match SYMBOLS.iter().find(|(name, _)| *name == command) {
        Some((_, shown)) => shown,
        None if command.starts_with(|c: char| c.is_ascii_alphabetic()) => "",
        // An escaped sign, as in `\&`.
        None => command,
    }
}

/// The people in `Vale, Kit and {Nuts and Bolts Ltd}`.
pub fn split_names(names: &str) -> Vec<String> {
    let mut people = Vec::new();
    let mut person = Vec::new();
    let mut depth = 0;
    for word in names.split_whitespace() {
        if depth == 0 && word.eq_ignore_ascii_case("and") {
            people.push(person.join(" "));
            person.clear();
        } else {
            depth += word.matches('{').count() as isize - word.matches('}').count() as isize;
            person.push(word);
        }
    }
    people.push(person.join(" "));
    people.retain(|person| person != "others");
    people
}
