//! Deciding whether the first line of a text is its title.

/// A longer line is a paragraph, even if it stands alone.
const MAX_TITLE_CHARACTERS: usize = 150;

/// A shorter run of dashes, such as `--`, starts a signature rather than underlining a heading.
const MIN_UNDERLINE_BYTES: usize = 3;

/// A headline may end in a full stop, but a longer line that does so is a sentence.
const MAX_WORDS_BEFORE_FULL_STOP: usize = 10;

/// The lines of a wrapped paragraph are short and of about one length. A second line that is longer
/// than any wrapping width, and far longer than the first, is the story under a headline.
const MAX_WRAPPED_LINE_BYTES: usize = 100;
const MIN_STORY_TO_HEADLINE_RATIO: usize = 2;

/// The title and the text after it, if the first line is a heading or stands apart as one.
pub fn split_title(text: &str) -> Option<(&str, &str)> {
    let (first, rest) = text.split_once('\n')?;
    let first = first.trim();
    if first.chars().count() > MAX_TITLE_CHARACTERS || !first.contains(char::is_alphanumeric) {
        return None;
    }
    if is_markdown_heading(first) {
        return Some((first.trim_matches('#'), rest));
    }
    let (second, after_second) = rest.split_once('\n').unwrap_or((rest, ""));
    let second = second.trim();
    if is_underline(second) {
        return Some((first, after_second));
    }
    // A tag, a link or a picture.
    let is_markup = first.starts_with(['<', '[', '!']);
    if stands_apart(first, second) && !is_sentence(first) && !is_markup {
        return Some((first, rest));
    }
    None
}

fn is_markdown_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

fn is_underline(line: &str) -> bool {
    line.len() >= MIN_UNDERLINE_BYTES && line.bytes().all(|byte| b"=-~*".contains(&byte))
}

fn stands_apart(first: &str, second: &str) -> bool {
    let is_story = second.len() > MAX_WRAPPED_LINE_BYTES
        && second.len() > MIN_STORY_TO_HEADLINE_RATIO * first.len();
    second.is_empty() || is_story
}

/// Whether a line is a sentence or the start of one, as "Dear Kit," is.
fn is_sentence(line: &str) -> bool {
    line.ends_with([',', ';', ':'])
        || (line.ends_with(['.', '。']) && line.split(' ').count() > MAX_WORDS_BEFORE_FULL_STOP)
}
