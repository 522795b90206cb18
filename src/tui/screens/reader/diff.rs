//! Finding the unified diffs in a text.

/// What a line of a diff is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DiffLine {
    /// It names a file, or starts a hunk.
    Heading,
    Added,
    Removed,
    Context,
}

/// Each line, with what it is in a diff, if it is in one. A hunk ends after the lines that its
/// heading announces, or at one that cannot be part of it, so that a list or a signature below it is
/// not taken for removed lines.
pub fn classify<'a>(
    lines: impl Iterator<Item = &'a str>,
) -> impl Iterator<Item = (&'a str, Option<DiffLine>)> {
    let mut lines = lines.peekable();
    let mut old_left = 0;
    let mut new_left = 0;
    std::iter::from_fn(move || {
        let line = lines.next()?;
        let kind = if let Some(lengths) = hunk_lengths(line) {
            (old_left, new_left) = lengths;
            Some(DiffLine::Heading)
        } else if old_left > 0 && line.starts_with('-') {
            old_left -= 1;
            Some(DiffLine::Removed)
        } else if new_left > 0 && line.starts_with('+') {
            new_left -= 1;
            Some(DiffLine::Added)
        } else if old_left > 0 && new_left > 0 && (line.is_empty() || line.starts_with([' ', '\t']))
        {
            old_left -= 1;
            new_left -= 1;
            Some(DiffLine::Context)
        } else if line.starts_with("\\ ") {
            // "\ No newline at end of file" may stand in the middle of a hunk.
            None
        } else {
            old_left = 0;
            new_left = 0;
            names_file(line, lines.peek().unwrap_or(&"")).then_some(DiffLine::Heading)
        };
        Some((line, kind))
    })
}

fn names_file(line: &str, next: &str) -> bool {
    line.starts_with("diff -")
        || (line.starts_with("--- ") && next.starts_with("+++ "))
        || (line.starts_with("+++ ") && next.starts_with("@@ "))
}

/// The numbers of old and new lines in a heading such as `@@ -10,4 +10,6 @@`.
fn hunk_lengths(line: &str) -> Option<(usize, usize)> {
    let (ranges, _) = line.strip_prefix("@@ -")?.split_once(" @@")?;
    let (old, new) = ranges.split_once(" +")?;
    let length = |range: &str| range.split_once(',').map_or("1", |(_, length)| length).parse().ok();
    Some((length(old)?, length(new)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_lines_of_a_diff_are_taken_for_one() {
        let expected = [
            ("- a list", None),
            ("--- a/notes", Some(DiffLine::Heading)),
            ("+++ b/notes", Some(DiffLine::Heading)),
            ("@@ -1,2 +1,2 @@ intro", Some(DiffLine::Heading)),
            (" > kept", Some(DiffLine::Context)),
            ("--- a rule", Some(DiffLine::Removed)),
            ("+new", Some(DiffLine::Added)),
            ("-- ", None),
            ("@@ -5 +5,9 @@", Some(DiffLine::Heading)),
            ("+cut short", Some(DiffLine::Added)),
            ("Do you agree?", None),
            ("+1", None),
        ];
        let classified: Vec<_> = classify(expected.iter().map(|&(line, _)| line)).collect();
        assert_eq!(classified, expected);
    }
}
