//! What a pane says of its documents.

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
    assert!(session.expect(chart).contains("right"));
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
