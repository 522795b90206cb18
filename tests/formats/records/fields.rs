//! Which fields become the title, text, author and date, in any format.

use super::*;

#[test]
fn an_ambiguous_date_is_not_guessed() {
    let folder = Folder::new().with("a.csv", "date,text\n03/04/2021,Out to the coast.\n");
    folder.read().has("date", &[""]).has("fields/date", &["03/04/2021"]).says("--date-order");
    folder.read_with(&["--date-order", "mdy"]).has("date", &["2021-03-04T00:00:00Z"]);
}

#[test]
fn flags_override_the_choice_which_is_always_told() {
    let folder = Folder::new()
        .with("a.csv", "ref,headline,body,remark\nr1,Chain care,Oil it.,Checked by Kit\n");
    folder.read().has("text", &["Oil it."]).says(r#"title "headline", text "body""#);
    folder
        .read_with(&["--title-field", "Remark", "--text-field", "headline", "--id-field", "ref"])
        .has("title", &["Checked by Kit"])
        .has("text", &["Chain care"])
        .has("id", &["r1"]);
    folder.read_with(&["--text-field", "bdy"]).says(r#"no field "bdy""#);
    Folder::new()
        .with("a.txt", "One lap.\n\nTwo laps.\n")
        .read_with(&["--lines"])
        .has("text", &["One lap.", "Two laps."]);
}

#[test]
fn an_export_reads_back_as_the_same_documents() {
    let headers = "Date: 12 Jun 2021 08:30 +0000\nTo: a@w\nTo: b@w\nSummary: Not the text\n\
        Newsgroups: rec.a,rec.b\n";
    let body = "  Write <b>bold</b> &amp; see.\nbegin 644 a.bin\n#0V%T\nend";
    let first = Folder::new()
        .with("rides", mbox(ENVELOPE, &[message("Tags", headers, body)]))
        .with("a.csv", "label,text\nroad,Off we go.\n")
        .read();
    let second = read("saved.jsonl", &first.output);

    let without_paths = |export: &Export| {
        let mut documents = export.documents.clone();
        for document in &mut documents {
            document["path"] = Value::Null;
        }
        documents.sort_by_key(|document| document["id"].to_string());
        documents
    };
    assert_eq!(first.documents.len(), 2);
    assert_eq!(without_paths(&second), without_paths(&first));
}

#[test]
fn what_a_record_says_about_other_things_is_not_its_title_or_text() {
    let paper = "<paper><Journal><Title>Wheels Monthly</Title></Journal>\
        <ArticleTitle>Spoke tension</ArticleTitle>\
        <Author><LastName>Vale</LastName><ForeName>Kit</ForeName></Author>\
        <Abstract>We measured it.</Abstract></paper>";
    read("papers.xml", format!("<set>{paper}{paper}</set>"))
        .has("title", &["Spoke tension"; 2])
        .has("author", &["Kit Vale"; 2]);
    let ticket = serde_json::json!({
        "body": "The bell is stuck.",
        "milestone": {"description": "All that is due before the tour"},
    });
    read("tickets.jsonl", ticket.to_string()).has("text", &["The bell is stuck."]);
}

#[test]
fn a_short_summary_serves_as_the_title() {
    let tickets = "Summary,Description\n\
        Stuck bell,It has not rung since the ride through the ford last week.\n";
    read("tickets.csv", tickets).has("title", &["Stuck bell"]);
}

#[test]
fn a_whole_message_in_a_cell_or_a_json_field_is_read_as_mail() {
    let first = message("Lost pump", "Message-ID: <1@w>\n", "It said \"hiss\" and fell off.");
    let reply = message("Found it", "In-Reply-To: <1@w>\n", "By the ford.");
    let cell = |message: &str| message.replace('"', "\"\"");
    let table = format!("box,raw\nsent,\"{}\"\ninbox,\"{}\"\n", cell(&first), cell(&reply));
    let json = serde_json::json!([{"box": "sent", "raw": first}, {"box": "inbox", "raw": reply}]);
    for (name, content) in [("mail.csv", table), ("mail.json", json.to_string())] {
        let folder = Folder::new().with(name, content);
        let export = folder.read();
        export
            .has("title", &["Lost pump", "Found it"])
            .has("author", &["Kit Vale <kit@wheelers.example>"; 2])
            .has("text", &["It said \"hiss\" and fell off.", "By the ford."])
            .has("fields/box", &["sent", "inbox"]);
        assert_eq!(export.documents[0]["thread"], export.documents[1]["thread"]);

        let mut export_as_mail = folder.export_command(&folder.path(), "mbox");
        let mailbox = String::from_utf8(export_as_mail.output().unwrap().stdout).unwrap();
        assert!(mailbox.contains(&format!("\n{first}")), "{mailbox}");
    }
}

#[test]
fn a_text_that_opens_with_a_forwarded_message_stays_a_text() {
    let forward = message("Lost pump", "", "It fell off.");
    let rows = [("FW", forward.as_str()), ("Ride", "At nine."), ("Tea", "At four.")];
    let json = rows.map(|(title, body)| serde_json::json!({"title": title, "body": body}));
    read("mail.json", Value::from(json.to_vec()).to_string()).has("title", &["FW", "Ride", "Tea"]);
}

#[test]
fn a_day_above_twelve_settles_the_order_even_if_it_comes_late() {
    let row = |date: &str| format!("{date},{}\n", "Round and round we go. ".repeat(500));
    let table = format!("date,text\n{}{}", row("03/04/2021").repeat(30), row("13/04/2021"));
    let mut dates = vec!["2021-04-03T00:00:00Z"; 30];
    dates.push("2021-04-13T00:00:00Z");
    read("laps.csv", table).has("date", &dates);
}
