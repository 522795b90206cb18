//! A small, valid file for each reader of exports and office files, for the fuzzer to damage.

use super::support::zip;

const WIKI: &str = "<mediawiki><page><title>Café</title><ns>0</ns><revision><text>{{a|{{b}}}}== T ==\n\
    [[File:é.jpg|x|A long [[b|c]] caption]]&lt;ref&gt;r&lt;/ref&gt; [http://a b]\n{|\n| a | é || c\n|}\
    </text></revision></page></mediawiki>";
const BLOG: &str = "<rss><channel><item><title>Café</title><wp:post_type>post</wp:post_type>\
    <content:encoded><![CDATA[[a b=\"c\"]<b>é</b> `<i>`[/a]<script/><br>]]></content:encoded></item></channel></rss>";
const BIBTEX: &str = "@string{a = \"Caf\\'{e}\" # {s}}\n%@b{c}\n\
    @book{k, title = a # {\\c c $x$ é}, author = {A and {B and C}}, year = 2001, month = mar}\n";
const TELEGRAM: &str = r#"{"chats":[{"name":"Café","id":1,"messages":[{"id":1,"type":"message",
    "date":"2021-03-01T10:00:00","from_id":"u","text":["a",{"text":"é"}]}]},{"id":2,"messages":[]}]}"#;
const SHEET: &str = "<table:table table:name='é'><table:table-row><table:table-cell><text:p>text</text:p>\
    </table:table-cell><table:table-cell office:value='1'/></table:table-row>\
    <table:table-row table:number-rows-repeated='2'><table:table-cell table:number-columns-repeated='2'>\
    <text:p>Café<text:s/>tea</text:p></table:table-cell></table:table-row></table:table>";

pub fn seeds() -> Vec<(&'static str, Vec<u8>)> {
    let response = "HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\
        Transfer-Encoding: chunked\r\n\r\n8\r\n<p>Café\r\n0\r\n\r\n";
    let length = response.len();
    let warc = format!(
        "WARC/1.0\r\nWARC-Type: response\r\nContent-Length: {length}\r\n\r\n{response}\r\n\r\n"
    );
    let texts = [
        ("saved", response.to_owned()),
        ("a.warc", warc.repeat(2)),
        ("a.ris", "TY  - JOUR\nTI  - Café\n tea\nKW  - a\né\nDA  - Mar 25-29\nPY  - 2006\nER  - \n".repeat(2)),
        ("a.enw", "%0 Book\n%T Café\n%8 30 Dec - 2 Jan\n%D 2006\n".repeat(2)),
        ("a.bib", BIBTEX.to_owned()),
        ("chat.txt", "\u{200E}[13.03.21, 7:05:00 p. m.] René: Café\ntea\n".repeat(3)),
        ("result.json", TELEGRAM.to_owned()),
        ("day.json", r#"[{"type":"message","ts":"1614592800.1","user":"U","text":"<@U|é> <#C> <!a> <h|b> <"}]"#.into()),
        ("tweets.js", r#"window.YTD.t = [{"tweet":{"id_str":"1","created_at":"202103041030","full_text":"é"}}]"#.into()),
        ("wiki.xml", WIKI.to_owned()),
        ("blog.xml", BLOG.to_owned()),
        ("mail.csv", "id,raw\n1,\"From: a@b\nSubject: Café\n\nTea\"\n".into()),
        ("units.csv", "name,mass\n,kg\nCafé,1.5\nTea,2\nTotal,3.5\n".into()),
        ("page.xls", "<table><tr><th>text<th colspan=2>n<tr><td>Café<td>1</table>".into()),
    ];
    let mut seeds: Vec<_> =
        texts.into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
    // A change within a zip file fails its checksum, so the sheet also comes as a flat file.
    let flat = format!(
        "<?xml?><d office:mimetype=\"application/vnd.oasis.opendocument.spreadsheet\">{SHEET}"
    );
    seeds.push(("a.fods", flat.into_bytes()));
    let book: [(&str, &[u8]); 3] = [
        ("mimetype", b"application/epub+zip"),
        ("a.opf", b"<item id='a' href='./%61.html'/><itemref idref='a'/>"),
        ("a.html", b"<title/><p>Tea"),
    ];
    seeds.push(("a.epub", zip(&book)));
    seeds
}
