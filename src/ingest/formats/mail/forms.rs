//! Choosing among the forms in which a message says the same thing: plain text, HTML, RTF and so on.

use foldhash::HashSet;

use crate::ingest::text::tidy::append_paragraph;

/// A plain part that only points to a richer one is a few sentences and a link, and shorter than this.
const MAX_STUB_BYTES: usize = 500;

/// A shorter form than this says too little to show that the plain one is a stub.
const MIN_CONTENT_BYTES: usize = 30;

/// A form that is this many times as long has more in it than other line breaks and list marks.
const RICHER_FACTOR: usize = 2;

/// Whether another form could have more to say.
pub fn may_be_stub(text: &str) -> bool {
    text.len() < MAX_STUB_BYTES
}

/// The text of a message, from its preferred form and the next. A stub is known by what it lacks and
/// not by its wording, which may be in any language.
pub fn choose(mut preferred: String, other: String) -> String {
    if preferred.is_empty() {
        return other;
    }
    if other.len() < MIN_CONTENT_BYTES {
        return preferred;
    }
    if other.len() > RICHER_FACTOR * preferred.len() {
        return other;
    }
    if !may_be_stub(&preferred) || repeats(&other, &words(&preferred).collect()) {
        return preferred;
    }
    if other.len() > preferred.len() {
        return other;
    }
    // Either might be the stub.
    append_paragraph(&mut preferred, &other);
    preferred
}

/// Adds to a message's text those of its other forms that say something else.
pub fn append_new(text: &mut String, forms: &[String]) {
    if forms.is_empty() {
        return;
    }
    let own = text.clone();
    let mut known: HashSet<&str> = words(&own).collect();
    for form in forms {
        if !repeats(form, &known) {
            append_paragraph(text, form);
            known.extend(words(form));
        }
    }
}

/// Whether most of a text is made of these words.
fn repeats(text: &str, known: &HashSet<&str>) -> bool {
    let mut known_bytes = 0;
    let mut new_bytes = 0;
    for word in words(text) {
        if known.contains(word) {
            known_bytes += word.len();
        } else {
            new_bytes += word.len();
        }
    }
    known_bytes > new_bytes
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}
