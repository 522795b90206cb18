//! A column of numbers as people write them, with a point or a comma for the decimals.

const MISSING: [&str; 7] = ["", "na", "n/a", "nan", "null", "?", "-"];

/// A number whose decimals follow `point`, and whose thousands the other mark may set apart.
fn number(text: &str, point: char) -> Option<f64> {
    let text = text.replace('−', "-");
    let (whole, decimals) = text.split_once(point).unwrap_or((&text, "0"));
    let mut groups = whole.split(['.', ',', ' ', '\u{A0}', '\u{202F}', '\'']);
    let first = groups.next()?;
    let digits = first.trim_start_matches(['-', '+']);
    let is_grouped = (1..=3).contains(&digits.len())
        && !digits.starts_with('0')
        && groups.clone().all(|group| group.len() == 3);
    let plain = match groups.clone().next() {
        None if !text.contains(point) => text.clone(),
        None => format!("{first}.{decimals}"),
        Some(_) => format!("{first}{}.{decimals}", is_grouped.then(|| groups.collect::<String>())?),
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The numbers, with NaN for those that are missing; or the position of a bad one, and why.
pub fn parse(texts: &[Option<&str>]) -> Result<Vec<f64>, (usize, String)> {
    let read = |point| {
        let value = |(at, text): (usize, &Option<&str>)| match text.unwrap_or_default().trim() {
            text if MISSING.iter().any(|missing| missing.eq_ignore_ascii_case(text)) => {
                Ok(f64::NAN)
            }
            text => number(text, point).ok_or(at),
        };
        texts.iter().enumerate().map(value).collect::<Result<Vec<f64>, usize>>()
    };
    let text = |at: usize| texts[at].unwrap_or_default();
    match (read('.'), read(',')) {
        (Ok(numbers), Ok(_)) => match (0..texts.len()).find(|&at| text(at).contains(',')) {
            // Only whole numbers beside it would show that the comma sets thousands apart.
            Some(at) if texts.iter().flatten().all(|text| text.contains(',')) => Err((
                at,
                format!(
                    "the comma in `{}` could mark decimals or thousands; write the column with a decimal point",
                    text(at)
                ),
            )),
            _ => Ok(numbers),
        },
        (Ok(numbers), _) | (_, Ok(numbers)) => Ok(numbers),
        (Err(first), Err(second)) => {
            Err((first.max(second), format!("`{}` is not a number", text(first.max(second)))))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(texts: &[&str]) -> Result<Vec<f64>, usize> {
        parse(&texts.iter().copied().map(Some).collect::<Vec<_>>()).map_err(|(at, _)| at)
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
