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

/// For each line, what it is in a diff, if it is in one. A hunk ends after the lines that its
/// heading announces, or at one that cannot be part of it, so that a list or a signature below it is
/// not taken for removed lines.
pub fn classify(lines: &[&str]) -> Vec<Option<DiffLine>> {
    let mut kinds = Vec::with_capacity(lines.len());
    let mut old_left = 0;
    let mut new_left = 0;
    for (index, line) in lines.iter().enumerate() {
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
            names_file(lines, index).then_some(DiffLine::Heading)
        };
        kinds.push(kind);
    }
    kinds
}

fn names_file(lines: &[&str], index: usize) -> bool {
    let starts =
        |index: usize, start: &str| lines.get(index).is_some_and(|line| line.starts_with(start));
    starts(index, "diff -")
        || (starts(index, "--- ") && starts(index + 1, "+++ "))
        || (starts(index, "+++ ") && starts(index + 1, "@@ "))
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
        assert_eq!(classify(&expected.map(|(line, _)| line)), expected.map(|(_, kind)| kind));
    }
}
