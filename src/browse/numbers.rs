//! A column of numbers as people write them, with a point or a comma for the decimals.

/// The ways in which tables say that a value is missing.
const MISSING: [&str; 7] = ["", "na", "n/a", "nan", "null", "?", "-"];
const THOUSANDS_SEPARATORS: [char; 6] = ['.', ',', ' ', '\u{A0}', '\u{202F}', '\''];

/// A cell that keeps a column from being read.
#[derive(Debug)]
pub struct BadNumber {
    pub position: usize,
    pub reason: String,
}

/// The numbers of a column, with NaN for those that are missing.
pub fn parse_column(cells: &[Option<&str>]) -> Result<Vec<f64>, BadNumber> {
    let text_at = |position: usize| cells[position].unwrap_or_default();
    match (parse_cells(cells, '.'), parse_cells(cells, ',')) {
        (Ok(numbers), Ok(_)) => {
            // Only a whole number in the column would show that the comma sets thousands apart.
            let all_have_commas = cells.iter().flatten().all(|text| text.contains(','));
            if all_have_commas && let Some(position) = cells.iter().position(Option::is_some) {
                let reason = format!(
                    "the comma in `{}` could mark decimals or thousands; \
                     write the column with a decimal point",
                    text_at(position)
                );
                return Err(BadNumber { position, reason });
            }
            Ok(numbers)
        }
        (Ok(numbers), Err(_)) | (Err(_), Ok(numbers)) => Ok(numbers),
        (Err(with_point), Err(with_comma)) => {
            // The reading that got further is more likely the one that was meant.
            let position = with_point.max(with_comma);
            Err(BadNumber { position, reason: format!("`{}` is not a number", text_at(position)) })
        }
    }
}

/// The numbers, or the position of the first cell that is not one.
fn parse_cells(cells: &[Option<&str>], decimal_mark: char) -> Result<Vec<f64>, usize> {
    let mut numbers = Vec::with_capacity(cells.len());
    for (position, cell) in cells.iter().enumerate() {
        let text = cell.unwrap_or_default().trim();
        if MISSING.iter().any(|missing| missing.eq_ignore_ascii_case(text)) {
            numbers.push(f64::NAN);
        } else {
            numbers.push(parse_number(text, decimal_mark).ok_or(position)?);
        }
    }
    Ok(numbers)
}

fn parse_number(text: &str, decimal_mark: char) -> Option<f64> {
    let text = text.replace('−', "-");
    let plain = match text.split_once(decimal_mark) {
        Some((whole, decimals)) => format!("{}.{decimals}", without_separators(whole)?),
        None if text.contains(THOUSANDS_SEPARATORS) => format!("{}.0", without_separators(&text)?),
        None => text,
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The digits of a whole number, unless its separators stand elsewhere than between thousands.
fn without_separators(whole: &str) -> Option<String> {
    let Some((first, rest)) = whole.split_once(THOUSANDS_SEPARATORS) else {
        return Some(whole.to_owned());
    };
    let digits = first.trim_start_matches(['-', '+']);
    let starts_well = (1..=3).contains(&digits.len()) && !digits.starts_with('0');
    if !starts_well || rest.split(THOUSANDS_SEPARATORS).any(|group| group.len() != 3) {
        return None;
    }
    Some(whole.replace(THOUSANDS_SEPARATORS, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(texts: &[&str]) -> Result<Vec<f64>, usize> {
        let cells: Vec<Option<&str>> = texts.iter().copied().map(Some).collect();
        parse_column(&cells).map_err(|error| error.position)
    }

    #[test]
    fn the_whole_column_decides_what_a_comma_means() {
        assert_eq!(column(&["1,234", "5.5", "1e3"]), Ok(vec![1234.0, 5.5, 1000.0]));
        assert_eq!(column(&["1,234", "−5,5", "1.000,5"]), Ok(vec![1.234, -5.5, 1000.5]));
        assert_eq!(column(&["1,234", "2,345"]), Err(0));
        assert_eq!(column(&["1", "tall"]), Err(1));
        assert!(column(&["NA"]).unwrap()[0].is_nan());
    }
}
