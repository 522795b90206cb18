//! The exports of reference managers and of literature databases.

use super::*;

/// Checks the two papers that every export here holds.
#[track_caller]
fn check(name: &str, content: impl AsRef<[u8]>) -> Export {
    let export = read(name, content);
    export
        .has("title", TITLES)
        .has("text", &["Oil it, then wipe it.", ""])
        .has("author", &["Vale, Kit; Ng, Jo", "Roe, Ann"])
        .has("date", &["2006-03-25T00:00:00Z", "1998-01-01T00:00:00Z"]);
    export
}

#[test]
fn ris_is_read_with_old_or_new_tags_and_any_line_ending() {
    let ris = "Provider: Wheels\nContent: text/plain\n\n1.\nTY  - JOUR\nTI  - Chain care\n\
        AU  - Vale, Kit\nAU  - Ng, Jo\nPY  - 2006\nDA  - Mar 25\nAB  - Oil it,\nthen wipe it.\n\
        KW  - oil\nrags\nER  - \n\n2.\nTY - BOOK\nT1 - Côte de Blé\nA1 - Roe, Ann\nY1 - 1998///\nER -";
    for ending in ["\n", "\r\n", "\r"] {
        check("citations.txt", format!("\u{FEFF}{}", ris.replace('\n', ending)))
            .has("fields/keywords", &[r#"["oil","rags"]"#, ""]);
    }
    check("pasted.ris", ris.replace("  - ", "\u{A0}\u{A0}–\u{A0}"));
    check("refs.ris", encoded(ris, encoding_rs::WINDOWS_1252));
}

#[test]
fn the_other_tagged_formats_are_read() {
    let nbib = "\nPMID- 71\nDP  - 2006 Mar 25-29\nTI  - Chain\n      care\n\
        AB  - Oil it, then\n      wipe it.\nFAU - Vale, Kit\nAU  - Vale K\nFAU - Ng, Jo\n\n\
        PMID- 72\nDP  - 1998 Winter\nTI  - Côte de Blé\nFAU - Roe, Ann\n";
    check("pubmed.nbib", nbib).has("id", &["71", "72"]);
    let web_of_science = "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Vale, K\n   Ng, J\n\
        AF Vale, Kit\n   Ng, Jo\nTI Chain\n   care\nAB Oil it, then wipe it.\nPD MAR 25\nPY 2006\nER\n\n\
        PT J\nAU Roe, Ann\nTI Côte de Blé\nPD SPR\nPY 1998\nER\n\nEF";
    check("savedrecs.txt", web_of_science);
    let endnote = "%0 Journal Article\n%T Chain care\n%A Vale, Kit\n%A Ng, Jo\n%D 2006\n%8 Mar 25\n\
        %X Oil it, then wipe it.\n\n%0 Book\n%T Côte de Blé\n%A Roe, Ann\n%D 1998\n";
    check("refs.enw", endnote).has("source", &["refs"; 2]);
    let refworks = "RT Journal Article\nA1 Vale, Kit\nA1 Ng, Jo\nT1 Chain care\nYR 2006\nFD Mar 25\n\
        AB Oil it, then wipe it.\n\nRT Book, Whole\nA1 Roe, Ann\nT1 Côte de Blé\nYR 1998\n";
    check("refs.txt", refworks);
}

#[test]
fn endnote_s_xml_is_read_through_its_styles() {
    let xml = "<?xml version='1.0'?><xml><records><record><contributors><authors>\
        <author>[Vale, Kit]</author><author>[Ng, Jo]</author></authors></contributors>\
        <titles><title>[Chain ][care]</title></titles><abstract>[Oil it, then wipe it.]</abstract>\
        <dates><year>[2006]</year><pub-dates><date>[Mar 25]</date></pub-dates></dates></record>\
        <record><contributors><authors><author>[Roe, Ann]</author></authors></contributors>\
        <titles><title>[Côte de Blé]</title></titles><dates><year>[1998]</year></dates></record>\
        </records></xml>";
    check("refs.xml", xml.replace('[', "<style face='normal'>").replace(']', "</style>"));
}

#[test]
fn tables_of_papers_keep_their_references_out_of_the_text() {
    let cited =
        "Voss E, Notes on the rust of spokes and of other parts, Old Wheels, 1999. ".repeat(9);
    let web_of_science = format!(
        "PT\tAU\tTI\tSO\tAB\tCR\tPD\tPY\tUT\r\n\
         J\tVale, Kit; Ng, Jo\tChain care\tWHEELS\tOil it, then wipe it.\t{cited}\tMAR 25\t2006\tW:1\t\r\n\
         J\tRoe, Ann\tCôte de Blé\tWHEELS\t\t{cited}\t\t1998\tW:2\t\r\n"
    );
    let utf16: Vec<u8> = web_of_science.encode_utf16().flat_map(u16::to_le_bytes).collect();
    check("savedrecs.txt", utf16);
    let scopus = format!(
        "Authors,Title,Year,Source title,Abstract,References\n\
         Vale K.,Chain care,2006,Wheels,[No abstract available],\"{cited}\"\n"
    );
    read("scopus.csv", scopus.replace("Title,", "Titles,")).has("title", &["Chain care"]);
    read("scopus.csv", scopus).has("text", &[""]).has("fields/Source title", &["Wheels"]);
}

#[test]
fn bibtex_is_read_as_tex_would_set_it() {
    let bibtex = r#"% Encoding: UTF-8
@String{wm = "Wheels " # {Monthly}}
@Comment{kept by a program}
@ARTICLE{vale06, Title = {{Chain} \emph{care}}, journal = wm # " 2",
  author = "Vale, Kit and
            Ng, Jo and others", year = 2006, month = mar, day = {25},
  abstract = {Oil it,
     then~wipe it.}}
%@book{dropped, title = {Gone}}
@book(roe, title = "C{\^o}te de Bl\'{e}", editor = {Roe, Ann}, date = {1998}, note = {$5 \& up})
"#;
    check("refs.bib", bibtex)
        .has("id", &["vale06", "roe"])
        .has("fields/journal", &["Wheels Monthly 2", ""])
        .has("fields/note", &["$5 & up", ""]);
    check("refs.txt", format!("@misc{{bad,\n title = {{{{Open,\n{bibtex}")).says("line 1:");
}

#[test]
fn prose_that_only_resembles_an_export_stays_one_document() {
    Folder::new()
        .with("style.css", "@page {\n  margin: 1cm;\n}\n")
        .with("cite.md", "Cite us so:\n\n@misc{a, title = {Bells}}\n")
        .with("circus.txt", "PT Barnum rode a bicycle.\nIt had one wheel.\n")
        .read()
        .has("title", &["style", "cite", "circus"]);
}

#[test]
fn pubmed_gives_the_date_of_the_issue_even_for_one_article() {
    let article = |id: usize, date: &str| {
        let title = TITLES[id];
        let author = "<Author><LastName>Vale</LastName><ForeName>Kit</ForeName></Author>";
        format!(
            "<PubmedArticle><MedlineCitation><PMID>{id}</PMID>\
             <DateRevised><Year>2023</Year><Month>11</Month><Day>20</Day></DateRevised><Article>\
             <Journal><JournalIssue><PubDate>{date}</PubDate></JournalIssue><Title>Wheels</Title></Journal>\
             <ArticleTitle>{title}</ArticleTitle><Abstract><AbstractText>CO<sub>2</sub>.</AbstractText>\
             </Abstract><AuthorList>{author}<Author><CollectiveName>Wheelers</CollectiveName></Author>\
             </AuthorList></Article></MedlineCitation></PubmedArticle>"
        )
    };
    let first = article(0, "<Year>2006</Year><Month>Mar</Month>");
    let second = article(1, "<MedlineDate>1998 Dec-1999 Jan</MedlineDate>");
    read("one.xml", format!("<PubmedArticleSet>{first}</PubmedArticleSet>"))
        .has("text", &["CO2."])
        .has("author", &["Kit Vale; Wheelers"])
        .has("fields/journal", &["Wheels"]);
    let folder = Folder::new()
        .with("set.xml", format!("<PubmedArticleSet>{first}{second}</PubmedArticleSet>"));
    folder
        .read()
        .has("title", TITLES)
        .has("date", &["2006-03-01T00:00:00Z", "1998-12-01T00:00:00Z"]);
    folder
        .read_with(&["--text-field", "journal.title"])
        .has("text", &["Wheels"; 2])
        .has("title", TITLES);
}

#[test]
fn a_jats_article_is_one_document_without_its_references() {
    let person = |kind: &str, name: &str| {
        format!(
            "<contrib contrib-type='{kind}'><name><surname>{name}</surname><given-names>Kit</given-names></name></contrib>"
        )
    };
    let article = format!(
        "<article><front><article-meta><title-group><article-title>Chain care</article-title></title-group>\
         <contrib-group>{}{}</contrib-group><pub-date><day>25</day><month>3</month><year>2006</year></pub-date>\
         <abstract><p>Oil it.</p></abstract></article-meta></front><body><sec><title>Method</title>\
         <p>Wipe it<tex-math>\\documentclass</tex-math>.</p></sec></body><back><ref-list>{}</ref-list></back></article>",
        person("author", "Vale"),
        person("editor", "Ng"),
        "<ref><article-title>Rust on spokes</article-title></ref>".repeat(30),
    );
    read("pmc.nxml", &article)
        .has("title", &["Chain care"])
        .has("author", &["Kit Vale"])
        .has("date", &["2006-03-25T00:00:00Z"])
        .has("text", &["Oil it.\n\nMethod\nWipe it."]);
    read("set.xml", format!("<pmc-articleset>{article}{article}</pmc-articleset>"))
        .has("title", &["Chain care"; 2]);
}

#[test]
fn marc_records_are_read_from_a_harvest_that_opens_with_a_deleted_one() {
    let harvest = "<OAI-PMH><ListRecords>\
        <record><header status='deleted'><identifier>oai:9</identifier></header></record>\
        <record><header><identifier>oai:1</identifier></header><metadata><record>\
        <datafield tag='245'><subfield code='a'>Chain care</subfield></datafield>\
        <datafield tag='520'><subfield code='a'>Oil it.</subfield></datafield>\
        </record></metadata></record></ListRecords></OAI-PMH>";
    read("marc.xml", harvest)
        .has("id", &["oai:1"])
        .has("title", &["Chain care"])
        .has("text", &["Oil it."])
        .says("deleted");
}
