//! What a pane says of its documents.

use serde_json::Value;

use crate::pty::{ENTER, ESC, Session};
use crate::support::Home;

/// Sixty records from two sources in 2004 to 2006 and 2010 to 2012, and two with wrong dates.
fn home_with_wrong_dates() -> Home {
    let mut rows = String::from("date,text\n");
    for number in 0..30 {
        let month = 1 + number % 10;
        for year in [2004 + number / 10, 2010 + number / 10] {
            rows += &format!("{year}-{month:02}-15,compost and worms\n");
        }
    }
    let home = Home::new();
    home.write("notes/right.csv", rows);
    home.write(
        "notes/wrong.csv",
        "date,text\n1971-01-01,compost worms\n2037-05-05,compost worms\n",
    );
    home
}

#[test]
fn wrong_dates_neither_stretch_a_chart_nor_are_drawn_in_it() {
    let home = home_with_wrong_dates();
    let mut session = home.start("exec buckshot notes -k 1", 80, 24);
    // A bar is half a year: six documents, then four.
    let chart = "2004 █▆█▆█▆      █▆█▆█▆ 2012";
    assert!(session.expect(chart).contains("right 97%"));
    session.send("iG").expect("2 dated far outside");

    let menu = session.send("qf3").expect("Keep which year?");
    let rows = ["2003 or earlier", "2006", "2007 to 2009", "2010", "2013 or later"];
    assert!(rows.iter().map(|row| menu.rfind(row).expect(row)).is_sorted(), "{menu}");
    session.send("\r").expect("1 of 62");

    let dates = "2004-01-15 to 2012-10-15, and 2 dated far outside";
    for command in ["scatter notes -k 1", "export notes -k 1 --format markdown -o -"] {
        let printed = home.output(&format!("buckshot {command}"));
        assert!(printed.contains(dates), "{printed}");
    }
}

const WEATHER: [&str; 7] = ["foggy", "sunny", "rainy", "windy", "frosty", "humid", "cloudy"];
const COLOURS: [&str; 7] = ["amber", "violet", "crimson", "indigo", "ochre", "teal", "maroon"];

/// Two fields of four subjects each. The subjects of a field share its words, and all differ in size.
fn home_with_topics() -> Home {
    let garden = [
        "slug pellets snails hostas slime",
        "rose pruning thorns secateurs buds",
        "apple scab orchard cider windfall",
        "lawn moss mower turf clover",
    ];
    let boats = [
        "anchor chain windlass seabed shackle",
        "diesel filter injector gearbox coolant",
        "tide tables neaps estuary ebb",
        "radio licence antenna mayday squelch",
    ];
    let mut rows = String::from("text\n");
    for (field, subjects, largest) in
        [("garden, soil, spade", garden, 90), ("boat, harbour, sail", boats, 85)]
    {
        for (place, subject) in subjects.into_iter().enumerate() {
            for number in 0..largest - 15 * place {
                let mut words: Vec<&str> = subject.split(' ').collect();
                words.remove(1 + number % 4);
                // Copies of one text would count as one document.
                words.extend([WEATHER[number % 7], COLOURS[number / 7 % 7]]);
                rows += &format!("\"{field}, {}\"\n", words.join(", "));
            }
        }
    }
    let home = Home::new();
    home.write("notes.csv", rows);
    home
}

const NOTES: &str = "buckshot notes.csv -k 2";

fn scatter(home: &Home, flags: &str) -> Value {
    let printed =
        home.output(&format!("buckshot scatter notes.csv -k 2 --json {flags} 2>/dev/null"));
    serde_json::from_str(&printed).expect(&printed)
}

/// The label and size of each topic of a pane.
fn topics(home: &Home, pane: usize) -> Vec<(String, u64)> {
    let scatter = scatter(home, "");
    let topics = scatter["clusters"][pane - 1]["topics"].as_array().unwrap().iter();
    let topics: Vec<_> = topics
        .map(|topic| (topic["label"].as_str().unwrap().to_owned(), topic["size"].as_u64().unwrap()))
        .collect();
    assert!(topics.len() >= 3, "{scatter}");
    topics
}

/// Clicks a topic of the detail, which is the rightmost line that has its label and a bar.
fn click(session: &mut Session, text: &str) {
    let screen = session.expect(text);
    let mut places = Vec::new();
    for (y, row) in screen.lines().enumerate() {
        if let Some(start) = row.rfind(text)
            && row[start + text.len()..].trim_start().starts_with('━')
        {
            places.push((row[..start].chars().count(), y));
        }
    }
    let (x, y) = places.into_iter().max().unwrap();
    session.send(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", x + 1, y + 1));
}

#[test]
fn flags_take_the_topics_that_are_printed() {
    let home = home_with_topics();
    let all = scatter(&home, "");
    for cluster in all["clusters"].as_array().unwrap() {
        let parts: Vec<&str> = cluster["label"].as_str().unwrap().split(" · ").collect();
        assert_eq!(cluster["terms"].as_array().unwrap()[..parts.len()], parts[..]);
    }
    let text = home.output("buckshot scatter notes.csv -k 2");
    let report = home.output("buckshot export notes.csv -k 2 --format html -o -");
    for ((label, size), number) in topics(&home, 2).into_iter().zip(1..).take(2) {
        assert!(text.contains(&format!("2.{number}  {size:3}  {label}\n")), "{text}");
        assert!(report.contains(&format!("{label}</td><td class=\"number\">{size}<")), "{report}");
        assert_eq!(scatter(&home, &format!("--gather 2.{number}"))["documents"], size);
        assert_eq!(scatter(&home, &format!("--drop 2.{number}"))["documents"], 520 - size);
    }
    assert_eq!(scatter(&home, "--gather 2,2.1")["documents"], all["clusters"][1]["size"]);
    for (flag, message) in [("1.9", "no topic 1.9"), ("3.1", "no pane 3"), ("1.0", "from 1 up")] {
        let printed = home.output(&format!("buckshot scatter notes.csv -k 2 --gather {flag}"));
        assert!(printed.contains(message), "{printed}");
    }
}

#[test]
fn a_topic_is_listed_gathered_undone_printed_and_resumed() {
    let home = home_with_topics();
    let (label, size) = topics(&home, 2).remove(1);
    let gathered = format!("{size} of 520");
    let mut session = home.start(&format!("exec {NOTES}"), 80, 24);
    session.expect("J topics");
    let panes = session.send("jJJ").expect(&format!("›{label}"));
    let list = session.send("d").expect("most typical first");
    assert!(list.contains(&gathered) && list.contains(&format!("› {label}")), "{list}");
    session.send("q").expect("520 documents");
    session.send(ENTER).expect(&gathered);
    assert_eq!(session.send("u").expect("520 documents"), panes);
    session.send("UY").expect("The command line");
    assert!(home.clipboard(&session).ends_with("--gather 2.2"));
    session.send("qq").end();

    let mut next_time = home.browse(NOTES);
    assert!(next_time.send("R").expect(&gathered).contains(&format!("› {label}")));
    assert_eq!(scatter(&home, "--trail last")["documents"], size);
}

#[test]
fn topics_are_marked_across_panes_and_dropped() {
    let home = home_with_topics();
    let left = 520 - topics(&home, 1)[0].1 - topics(&home, 2)[1].1;
    let mut session = home.browse(NOTES);
    // Marking a topic takes the mark off its pane.
    let marked = session.send("1J lJJ ").expect("[2] ✓1");
    assert!(marked.contains("2 marked") && marked.contains("[1] ✓1"), "{marked}");
    session.send(ESC).expect_no("next topic");
    let rest = session.send("x").expect(&format!("{left} of 520"));
    assert!(rest.contains("› without ") && rest.contains(" and "), "{rest}");
}

#[test]
fn a_topic_of_the_detail_is_chosen_by_mouse_or_key() {
    let home = home_with_topics();
    let (label, size) = topics(&home, 1).remove(2);
    let gathered = format!("{size} of 520");
    for (columns, opening_keys) in [(160, ""), (80, "i")] {
        let mut session = home.start(&format!("exec {NOTES}"), columns, 24);
        session.expect("[1]");
        session.send(opening_keys).expect("Topics");
        click(&mut session, &label);
        session.expect(&format!("│›{label}"));
        click(&mut session, &label);
        session.expect(&gathered);
    }
    let mut session = home.browse(NOTES);
    assert!(session.send("ijjjjkd").expect("most typical first").contains(&gathered));
    session.send("qiJJJ").send(ENTER).expect_no("most typical first");
    session.expect(&gathered);
}
