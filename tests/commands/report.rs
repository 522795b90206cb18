//! Reports, as a reader gets them.

use crate::support::{Home, archive, message};

fn position(report: &str, text: &str) -> usize {
    report.find(text).unwrap_or_else(|| panic!("no {text:?} in {report}"))
}

#[test]
fn a_report_has_the_users_words_first_and_the_full_list_last() {
    let home = Home::new();
    let question =
        message(90, "Bo <bo@example.org>", "Walnut blight", "", "Walnut leaves go black.");
    let answer = "Hi Bo,\n\nBo wrote:\n> Walnut leaves go black.\n\nRake up the walnut leaves.\n\n-- \nCy, arborist";
    let parent = "In-Reply-To: <90@example.org>\n";
    let answer = message(91, "Cy <cy@example.org>", "Re: Walnut blight", parent, answer);
    home.write("a.mbox", archive(0..80) + &question + &answer);
    home.out(&["tag", "a.mbox", "--query", "walnut", "--add", "trees", "--note", "For June"]);
    home.out(&["tag", "a.mbox", "--query", "rake", "--note", "Ask Cy"]);
    home.out(&["tag", "a.mbox", "--query", "mark7x", "--note", "An odd one"]);

    for format in ["markdown", "html"] {
        let foreword = ["--title", "Spring letters", "--note", "Dear editor", "--note", "Yours"];
        let report = home.out(&[&["export", "a.mbox", "--format", format][..], &foreword].concat());
        let parts = [
            "Spring letters",
            "82 documents from a",
            "Dear editor",
            "Yours",
            "Tagged trees (2)",
            "For June",
            "thread of 2 messages by 2 people",
            "Rake up the walnut leaves.",
            "Ask Cy",
            "With a note (1)",
            "An odd one",
            "Each bar is 1 day",
            "The documents were grouped",
            "Appendix: all documents",
        ];
        assert!(parts.iter().map(|part| position(&report, part)).is_sorted(), "{report}");
        assert!(!report.contains("Bo wrote") && !report.contains("arborist"), "{report}");
    }
    let refusal = home.error(&["export", "a.mbox", "--title", "Spring letters"]);
    assert!(refusal.contains("only markdown and html"));
}

#[test]
fn no_text_of_a_document_or_a_note_becomes_markup() {
    const MARKUP: &str = "<img src=x> </td> ![a](b) | `c` \"' \u{1b}[2J";
    let home = Home::new();
    let from = "\"<img src=x> ![a](b) |\" <ann@example.org>";
    let marked = |number| {
        message(number, from, &format!("Walnut {MARKUP}"), "", &format!("{MARKUP} {number}"))
    };
    home.write("a.mbox", archive(0..400) + &(400..420).map(marked).collect::<String>());
    home.out(&["tag", "a.mbox", "--query", "walnut", "--add", "<img src=x>", "--note", MARKUP]);
    home.out(&["tag", "a.mbox", "--gather", "1", "--name", MARKUP]);
    let export = |format| {
        home.out(&["export", "a.mbox", "--format", format, "--title", MARKUP, "--note", MARKUP])
    };

    let html = export("html");
    assert!(html.contains("A burst is") && html.matches("&lt;img src=x&gt;").count() > 20);
    assert!(!html.contains("<img") && !html.contains('\u{1b}'));
    assert_eq!(html.matches("<td").count(), html.matches("</td>").count());
    assert!(!html.contains("<script") && !html.contains("url(") && !html.contains("<link"));

    let markdown = export("markdown");
    assert!(
        !markdown.contains(['<', '\u{1b}'])
            && !markdown.contains("![")
            && !markdown.contains("`c`")
    );
    for table in markdown.split("\n\n").filter(|block| block.starts_with('|')) {
        let cells = |row: &str| row.replace("\\|", "").matches('|').count();
        assert!(
            table.lines().all(|row| cells(row) == cells(table.lines().next().unwrap())),
            "{table}"
        );
    }
}

#[test]
fn an_excerpt_goes_past_an_underlined_heading_and_stops_above_a_footer() {
    let home = Home::new();
    let text = "Walnuts\n-------\nThe leaves go black.\n\n____________\nOrchard mailing list";
    home.write("a.mbox", message(1, "Bo <bo@example.org>", "Blight", "", text));
    let report = home.out(&["export", "a.mbox", "--format", "html"]);
    assert!(report.contains("The leaves go black.") && !report.contains("Orchard mailing"));
}
