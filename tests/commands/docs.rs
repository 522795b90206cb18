//! The commands that the manual shows.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{DEMO, Home};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.chain([root.join("README.md"), root.join("CHANGELOG.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// A command must succeed, unless it names data of the reader's or needs a terminal.
#[test]
fn every_command_runs_and_prints_what_the_page_shows() {
    let mut ran = 0;
    for (path, page) in pages() {
        let home = Home::new();
        home.write("assets/demo.mbox", fs::read(DEMO).unwrap());
        let plain = blocks(&page, "sh")
            .flat_map(str::lines)
            .filter(|line| line.starts_with("buckshot "))
            .map(|line| (line, ""));
        let sessions = blocks(&page, "console")
            .flat_map(|block| block.split("$ ").skip(1))
            .filter_map(|part| part.split_once('\n'));
        for (command, shown) in plain.chain(sessions) {
            let output = home.program("sh").args(["-c", command]).output().unwrap();
            let (printed, error) =
                (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
            let is_excused = error.contains("terminal")
                || error.contains("No such file") && !command.contains("demo");
            assert!(output.status.success() || is_excused, "{path:?}: {command}: {error}");
            let mut printed = printed.lines();
            for line in shown.lines().filter(|line| line.trim() != "…") {
                assert!(
                    printed.any(|own| own == line),
                    "{path:?}: {command} does not print {line:?}"
                );
            }
            ran += usize::from(output.status.success());
        }
    }
    assert!(ran >= 15);
}

/// The anchors of a page's headings, as GitHub makes them.
fn anchors(page: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    for line in page.lines().filter(|line| line.starts_with('#')) {
        let mut anchor = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        anchor.retain(|character| character.is_alphanumeric() || character == '-');
        anchors.push(anchor);
    }
    anchors
}

#[test]
fn every_link_leads_to_a_file_or_a_heading() {
    for (path, page) in pages() {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{path:?}: {link}");
            if !anchor.is_empty() {
                let anchors = anchors(&fs::read_to_string(target).unwrap());
                assert!(anchors.iter().any(|own| own == anchor), "{path:?}: {link}");
            }
        }
    }
}
