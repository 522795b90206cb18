//! Tables, JSON, XML and test collections.

use super::*;

const TITLES: &[&str] = &["Chain care", "Côte de Blé"];
const TEXTS: &[&str] = &["Oil it, then wipe it.", "Steep; bring water\nand a low gear."];

#[test]
fn a_table_reads_the_same_in_every_dialect() {
    let clean = "title,date,text\nChain care,2021-06-12,\"Oil it, then wipe it.\"\nCôte de Blé,2021-07-30,\"Steep; bring water\nand a low gear.\"\n";
    let with =
        |delimiter: &str| clean.replace(", ", "\0").replace(',', delimiter).replace('\0', ", ");
    let tables = [
        clean.as_bytes().to_vec(),
        format!("\u{FEFF}{};;\n", with(";").replace("title", "TITLE")).replace('\n', "\r\n").into(),
        with("\t").replace("2021-06-12", "12/06/2021").replace("2021-07-30", "30/07/2021").into(),
        with("|").replace('"', "'").into(),
        format!("sep=;\n{}", with(";")).into(),
        format!("Wheelers newsletter,,\nSaved by,Kit,\n\n{clean}Total,2,\n").into(),
        encoded(clean, encoding_rs::WINDOWS_1252),
        format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for table in tables {
        read("news.csv", table)
            .has("title", TITLES)
            .has("text", TEXTS)
            .has("date", &["2021-06-12T00:00:00Z", "2021-07-30T00:00:00Z"]);
    }
}

#[test]
fn a_table_without_a_header_keeps_its_first_row_and_its_labels_apart() {
    let rows = "road bikes,Gears for the hills,A wide cassette makes long climbs much easier.\n\
        kit care,Drying wet shoes,Stuff them with paper and leave them overnight.\n\
        road bikes,Tyres for the winter,Wider tyres at lower pressure grip far better.\n";
    for content in [rows.to_owned(), format!("Our tips,,\n,,\n{rows}")] {
        read("tips.csv", content)
            .has("title", &["Gears for the hills", "Drying wet shoes", "Tyres for the winter"])
            .has(
                "fields",
                &[r#"{"1":"road bikes"}"#, r#"{"1":"kit care"}"#, r#"{"1":"road bikes"}"#],
            )
            .says("no header row");
    }
}

#[test]
fn tabs_make_a_table_of_any_file_and_a_stray_quote_swallows_nothing() {
    read(
        "labelled.txt",
        "\"Never again, he said\t0\nA fine day out\t1\nThe \"best\" climb yet\t1\n",
    )
    .has("text", &["\"Never again, he said", "A fine day out", "The \"best\" climb yet"]);
}

#[test]
fn a_table_of_numbers_has_fields_and_no_text() {
    read("bikes.csv", "mass,gears,kind\n7.5,22,road\n12.1,11,hill\n8.0,24,road\n")
        .has("text", &[""; 3])
        .has("title", &[""; 3])
        .has("fields/mass", &["7.5", "12.1", "8.0"]);
}

#[test]
fn a_cell_may_be_longer_than_any_buffer() {
    let long = "round and round\n".repeat(40_000);
    read("laps.csv", format!("title,text\nLaps,\"{long}\"\nRest,Sit down.\n"))
        .has("text", &[long.trim_end(), "Sit down."]);
}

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
fn json_records_are_found_wherever_they_are_kept() {
    let (a, b) = (
        r#"{"headline":"Chain care","body":"Oil it.","user":{"name":"Kit"}}"#,
        r#"{"headline":"Côte de Blé","body":null,"km":NaN}"#,
    );
    for json in [
        format!("[{a},\n{b},]"),
        format!("{a}\n{b}\n"),
        format!(r#"{{"count":2,"hits":{{"rides":[{a},{b}]}}}}"#),
        format!(r#"{{"r1":{a},"r2":{b}}}"#),
    ] {
        read("rides.json", json)
            .has("title", TITLES)
            .has("text", &["Oil it.", ""])
            .has("author", &["Kit", ""]);
    }
    read("post.json", format!(r#"{{"title":"News","text":"Read on.","comments":[{a},{a}]}}"#))
        .has("title", &["News"]);
    read("frame.json", r#"{"title":{"0":"A"},"text":{"0":"B"}}"#).is_refused().says("orient");
}

#[test]
fn a_bad_json_line_is_named_and_the_rest_are_read() {
    read("a.jsonl", "{\"text\":\"Brok\n{\"text\":\"First.\"}\n\nnonsense\n{\"text\":\"Last.\"}")
        .has("text", &["First.", "Last."])
        .says("line 1:")
        .says("line 4:");
}

#[test]
fn an_export_reads_back_as_the_same_documents() {
    let headers = "Date: 12 Jun 2021 08:30 +0000\nTo: a@w\nTo: b@w\nSummary: Not the text\nNewsgroups: rec.a,rec.b\n";
    let first = Folder::new()
        .with(
            "rides",
            mbox(
                ENVELOPE,
                &[message(
                    "Tags",
                    headers,
                    "  Write <b>bold</b> &amp; see.\nbegin 644 a.bin\n#0V%T\nend",
                )],
            ),
        )
        .with("a.csv", "label,text\nroad,Off we go.\n")
        .read();
    let without_paths = |export: &Export| {
        let mut documents = export.documents.clone();
        documents.iter_mut().for_each(|document| document["path"] = Value::Null);
        documents.sort_by_key(|document| document["id"].to_string());
        documents
    };
    assert_eq!(first.documents.len(), 2);
    assert_eq!(without_paths(&read("saved.jsonl", &first.output)), without_paths(&first));
}

#[test]
fn dublin_core_records_are_read_and_deleted_ones_named() {
    let record = |id: usize| {
        format!(
            "<record><header><identifier>oai:w:{id}</identifier></header><metadata><oai_dc:dc><dc:title>{}</dc:title><dc:subject>Cycling</dc:subject>\
             <dc:creator>Vale, Kit</dc:creator><dc:creator>Ng, Jo</dc:creator><dc:description>Nuts &amp; bolts.</dc:description></oai_dc:dc></metadata></record>",
            TITLES[id]
        )
    };
    let deleted =
        "<record><header status='deleted'><identifier>oai:w:9</identifier></header></record>";
    read(
        "reply",
        format!(
            "<OAI-PMH><ListRecords>{}{deleted}{}</ListRecords></OAI-PMH>",
            record(0),
            record(1)
        ),
    )
    .has("title", TITLES)
    .has("id", &["oai:w:0", "oai:w:1"])
    .has("author", &["Vale, Kit; Ng, Jo"; 2])
    .has("text", &["Nuts & bolts."; 2])
    .has("fields/subject", &["Cycling"; 2])
    .says("deleted");
}

#[test]
fn feeds_are_named_by_their_titles_and_lose_their_markup() {
    let rss = "\r\n<?xml version='1.0'?><rss><channel><title>Wheelers</title><item><title>Chain care</title>\
        <description>&lt;p&gt;Oil &lt;b&gt;it&lt;/b&gt;.&lt;/p&gt;</description></item></channel></rss>";
    let atom = "<feed><title>Hills</title><entry><title>Côte de Blé</title><author><name>Kit</name><email>k@w</email></author>\
        <category term='climbs'/><content type='xhtml'><div><p>Very <i>steep</i>.</p></div></content></entry></feed>";
    Folder::new()
        .with("a", rss)
        .with("b", atom)
        .read()
        .has("source", &["Wheelers", "Hills"])
        .has("text", &["Oil it.", "Very steep."])
        .has("author", &["", "Kit"])
        .has("fields/category", &["", "climbs"]);
}

#[test]
fn sgml_collections_and_their_queries_are_read() {
    let story = |id: usize| {
        format!(
            "<REUTERS TOPICS=\"YES\" NEWID=\"{id}\"><TOPICS><D>steel</D><D>trade</D></TOPICS><TEXT>&#2;<TITLE>{}</TITLE><BODY>Up 3 < 4 & more.&#3;</BODY></TEXT></REUTERS>\n",
            TITLES[id]
        )
    };
    read("wire.sgm", format!("<!DOCTYPE wire SYSTEM \"wire.dtd\">\n{}{}", story(0), story(1)))
        .has("title", TITLES)
        .has("text", &["Up 3 < 4 & more."; 2])
        .has("fields/topics", &[r#"["steel","trade"]"#; 2]);
    let document = |id| {
        format!(
            "<DOC>\n<DOCNO> W-{id} </DOCNO>\n<TEXT>\n<P>Frames.</P>\n<P>Forks.</P>\n</TEXT>\n</DOC>\n"
        )
    };
    read("w01", document(1) + &document(2))
        .has("id", &["W-1", "W-2"])
        .has("text", &["Frames.\nForks."; 2]);
    let topic = |id| {
        format!(
            "<top>\n<num> Number: {id}\n<title> Steel frames\n<desc> Description:\nWho makes them?\n</top>\n"
        )
    };
    read("topics", topic(51) + &topic(52))
        .has("id", &["51", "52"])
        .has("title", &["Steel frames"; 2])
        .has("text", &["Who makes them?"; 2]);
    read("smart", ".I 1\n.T\nChain\ncare\n.A\nVale\n.W\nOil it.\n.I 2\n.W\nWipe it.\n")
        .has("title", &["Chain care", ""])
        .has("text", &["Oil it.", "Wipe it."]);
}

#[test]
fn xml_is_one_document_when_its_parts_are_divisions_of_a_text() {
    let act = |name: &str| {
        format!(
            "<ACT><TITLE>{name}</TITLE><SPEECH><SPEAKER>KIT</SPEAKER><LINE>My tyre is flat.</LINE></SPEECH></ACT>"
        )
    };
    let folder = Folder::new().with(
        "play.xml",
        format!("<PLAY><TITLE>The Puncture</TITLE>{}{}</PLAY>", act("Act I"), act("Act II")),
    );
    folder
        .read()
        .has("title", &["The Puncture"])
        .has("text", &["Act I\nKIT\nMy tyre is flat.\n\nAct II\nKIT\nMy tyre is flat."]);
    folder.read_with(&["--record", "ACT"]).has("title", &["Act I", "Act II"]);
    read("posts.xml", "<posts><row Id='1' Title='Chain care' Body='Oil it.'/><row Id='2' Title='Côte de Blé' Body='Steep.'/></posts>").has("title", TITLES);
}

#[test]
fn what_a_record_says_about_other_things_is_not_its_title_or_text() {
    let paper = "<paper><Journal><Title>Wheels Monthly</Title></Journal><ArticleTitle>Spoke tension</ArticleTitle>\
        <Author><LastName>Vale</LastName><ForeName>Kit</ForeName></Author><Abstract>We measured it.</Abstract></paper>";
    read("papers.xml", format!("<set>{paper}{paper}</set>"))
        .has("title", &["Spoke tension"; 2])
        .has("author", &["Kit Vale"; 2]);
    let ticket = r#"{"body":"The bell is stuck.","milestone":{"description":"All that is due before the tour"}}"#;
    read("tickets.jsonl", ticket).has("text", &["The bell is stuck."]);
    read("tickets.csv", "Summary,Description\nStuck bell,It has not rung since the ride through the ford last week.\n").has("title", &["Stuck bell"]);
}
