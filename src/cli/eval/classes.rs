//! The table of clusters against known classes.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::table::write_table;
use crate::eval::Agreement;
use crate::text::{grouped, inert_line};

/// If the names of the classes are longer than this in all, the columns get letters instead.
const MAX_HEADER_WIDTH: usize = 60;
const LETTERS: usize = 26;
/// With more classes than letters there is no table, and each cluster lists this many of its own.
const CLASSES_LISTED: usize = 4;

/// For each pane, how many of its documents each class has.
pub fn counts_by_pane(agreement: &Agreement, classes: usize) -> Vec<Vec<usize>> {
    let mut table = Vec::new();
    for sparse_row in &agreement.table {
        let mut counts = vec![0; classes];
        for &(class, count) in sparse_row {
            counts[class as usize] = count;
        }
        table.push(counts);
    }
    table
}

pub fn write_classes(
    agreement: &Agreement,
    pane_labels: &[String],
    class_names: &[String],
    out: &mut dyn Write,
) -> io::Result<()> {
    let titles = pane_labels.iter().zip(1..).map(|(label, pane)| format!("[{pane}] {label}"));
    if class_names.len() > LETTERS {
        writeln!(out)?;
        for (title, row) in titles.zip(&agreement.table) {
            let line = format!("{title}: {}", commonest_classes(row, class_names));
            writeln!(out, "{}", inert_line(&line))?;
        }
        return Ok(());
    }

    let header_width: usize = class_names.iter().map(|name| name.len() + 2).sum();
    let mut header = vec![String::new()];
    let mut legend = Vec::new();
    for (name, letter) in class_names.iter().zip('A'..='Z') {
        if header_width > MAX_HEADER_WIDTH {
            header.push(letter.to_string());
            legend.push(vec![format!("{letter} {name}")]);
        } else {
            header.push(name.clone());
        }
    }
    let mut rows = vec![header];
    for (title, counts) in titles.zip(counts_by_pane(agreement, class_names.len())) {
        let mut row = vec![title];
        for count in counts {
            row.push(if count == 0 { ".".to_owned() } else { count.to_string() });
        }
        rows.push(row);
    }
    write_table(&rows, out)?;
    if !legend.is_empty() {
        write_table(&legend, out)?;
    }
    Ok(())
}

/// Such as "sport 40 · politics 3 · others 2".
fn commonest_classes(row: &[(u32, usize)], class_names: &[String]) -> String {
    let mut row = row.to_vec();
    row.sort_by_key(|&(_, count)| Reverse(count));
    let mut parts = Vec::new();
    for &(class, count) in row.iter().take(CLASSES_LISTED) {
        parts.push(format!("{} {}", class_names[class as usize], grouped(count)));
    }
    let others: usize = row.iter().skip(CLASSES_LISTED).map(|&(_, count)| count).sum();
    if others > 0 {
        parts.push(format!("others {}", grouped(others)));
    }
    parts.join(" · ")
}
