//! XML, SGML and the test collections of information retrieval.

use super::*;

#[test]
fn dublin_core_records_are_read_and_deleted_ones_named() {
    let record = |id: usize| {
        let title = TITLES[id];
        format!(
            "<record><header><identifier>oai:w:{id}</identifier></header><metadata><oai_dc:dc>\
             <dc:title>{title}</dc:title><dc:subject>Cycling</dc:subject>\
             <dc:creator>Vale, Kit</dc:creator><dc:creator>Ng, Jo</dc:creator>\
             <dc:description>Nuts &amp; bolts.</dc:description></oai_dc:dc></metadata></record>"
        )
    };
    let deleted =
        "<record><header status='deleted'><identifier>oai:w:9</identifier></header></record>";
    let records = record(0) + deleted + &record(1);
    read("reply", format!("<OAI-PMH><ListRecords>{records}</ListRecords></OAI-PMH>"))
        .has("title", TITLES)
        .has("id", &["oai:w:0", "oai:w:1"])
        .has("author", &["Vale, Kit; Ng, Jo"; 2])
        .has("text", &["Nuts & bolts."; 2])
        .has("fields/subject", &["Cycling"; 2])
        .says("deleted");
}

#[test]
fn feeds_are_named_by_their_titles_and_lose_their_markup() {
    let rss = "\r\n<?xml version='1.0'?><rss><channel><title>Wheelers</title>\
        <item><title>Chain care</title>\
        <description>&lt;p&gt;Oil &lt;b&gt;it&lt;/b&gt;.&lt;/p&gt;</description>\
        </item></channel></rss>";
    let atom = "<feed><title>Hills</title><entry><title>Côte de Blé</title>\
        <author><name>Kit</name><email>k@w</email></author><category term='climbs'/>\
        <content type='xhtml'><div><p>Very <i>steep</i>.</p></div></content></entry></feed>";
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
fn reuters_stories_are_read() {
    let story = |id: usize| {
        let title = TITLES[id];
        format!(
            "<REUTERS TOPICS=\"YES\" NEWID=\"{id}\"><TOPICS><D>steel</D><D>trade</D></TOPICS>\
             <TEXT>&#2;<TITLE>{title}</TITLE><BODY>Up 3 < 4 & more.&#3;</BODY></TEXT></REUTERS>\n"
        )
    };
    read("wire.sgm", format!("<!DOCTYPE wire SYSTEM \"wire.dtd\">\n{}{}", story(0), story(1)))
        .has("title", TITLES)
        .has("text", &["Up 3 < 4 & more."; 2])
        .has("fields/topics", &[r#"["steel","trade"]"#; 2]);
}

#[test]
fn trec_documents_and_topics_are_read() {
    let document = |id| {
        format!(
            "<DOC>\n<DOCNO> W-{id} </DOCNO>\n\
             <TEXT>\n<P>Frames.</P>\n<P>Forks.</P>\n</TEXT>\n</DOC>\n"
        )
    };
    read("w01", document(1) + &document(2))
        .has("id", &["W-1", "W-2"])
        .has("text", &["Frames.\nForks."; 2]);
    let topic = |id| {
        format!(
            "<top>\n<num> Number: {id}\n<title> Steel frames\n\
             <desc> Description:\nWho makes them?\n</top>\n"
        )
    };
    read("topics", topic(51) + &topic(52))
        .has("id", &["51", "52"])
        .has("title", &["Steel frames"; 2])
        .has("text", &["Who makes them?"; 2]);
}

#[test]
fn a_smart_collection_is_read() {
    read("smart", ".I 1\n.T\nChain\ncare\n.A\nVale\n.W\nOil it.\n.I 2\n.W\nWipe it.\n")
        .has("title", &["Chain care", ""])
        .has("text", &["Oil it.", "Wipe it."]);
}

#[test]
fn xml_is_one_document_when_its_parts_are_divisions_of_a_text() {
    let act = |name: &str| {
        format!(
            "<ACT><TITLE>{name}</TITLE>\
             <SPEECH><SPEAKER>KIT</SPEAKER><LINE>My tyre is flat.</LINE></SPEECH></ACT>"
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
}

#[test]
fn attributes_are_fields() {
    let posts = "<posts><row Id='1' Title='Chain care' Body='Oil it.'/>\
        <row Id='2' Title='Côte de Blé' Body='Steep.'/></posts>";
    read("posts.xml", posts).has("title", TITLES);
}

#[test]
fn the_choice_of_fields_in_one_xml_document_is_told_only_if_it_has_no_text() {
    let with_text = read("a.xml", "<note><title>Bell</title><body>It is stuck.</body></note>");
    with_text.has("text", &["It is stuck."]).says("one document for each <note> file");
    assert!(!with_text.warnings.contains("title"), "{}", with_text.warnings);
    read("a.xml", "<note><title>Bell</title><mass>7</mass></note>").says("no text");

    // A warning is kept, whatever words it happens to contain.
    Folder::new()
        .with("a.xml", "<note><title>Bell</title><body>It is stuck.</body></note>")
        .read_with(&["--author-field", "text "])
        .says("no field");
}

#[test]
fn one_record_is_not_a_list_of_its_authors() {
    let authors = "<author><surname>Vale</surname><affiliation>The Wheelers</affiliation></author>";
    let paper = format!(
        "<set><paper><title>Chain care</title><abstract>Oil it.</abstract>\
         <issued><year>2006</year><month>3</month></issued><authors>{}</authors></paper></set>",
        authors.repeat(5)
    );
    read("paper.xml", paper).has("title", &["Chain care"]).has("date", &["2006-03-01T00:00:00Z"]);
}

#[test]
fn the_feed_that_an_entry_came_from_does_not_date_it() {
    let entry = "<entry><source><id>blog</id><updated>2024-01-01</updated></source><id>post</id>\
        <updated>2021-03-01</updated><summary>&lt;h2&gt;Bells&lt;/h2&gt;They ring.</summary></entry>";
    read("planet.xml", format!("<feed>{entry}</feed>"))
        .has("id", &["post"])
        .has("date", &["2021-03-01T00:00:00Z"])
        .has("text", &["Bells\n\nThey ring."]);
}

#[test]
fn any_number_of_unclosed_elements_stay_within_their_record() {
    let lines = "<Q>Ready?\n<A>Yes.\n".repeat(400);
    let document = |id| format!("<DOC><DOCNO>{id}</DOCNO><TEXT>{lines}</TEXT></DOC>\n");
    read("talks.sgml", document(1) + &document(2)).has("id", &["1", "2"]);
}

#[test]
fn prose_in_an_attribute_is_kept() {
    let ride =
        "<ride><text>Off we go.</text><hill remark='Far steeper than it looks'>7</hill></ride>";
    read("rides.xml", format!("<all>{ride}{ride}</all>"))
        .has("fields/hill.remark", &["Far steeper than it looks"; 2]);
}

#[test]
fn an_emoji_may_be_written_as_two_references() {
    read("a.xml", "<note><text>Ride &#55357;&#57010; &#xD83D;&#xDEB2; &#233;&#233;</text></note>")
        .has("text", &["Ride 🚲 🚲 éé"]);
}
