//! The dumps of wikis, blogs and forums, and pages as their servers sent them.

use super::*;

#[test]
fn a_wiki_page_is_the_prose_of_its_last_revision() {
    let wikitext = "{{Infobox|part={{a|[[b]]}}}}\n== Care ==\n\
        '''Oil''' the [[Bicycle chain|chain]]s.&lt;ref name=a&gt;{{cite|x}} Old Wheels&lt;/ref&gt;\
        [[Datei:Kette.jpg|mini|A clean [[chain]] shines]] [https://w.example See more]\n\
        {| class=\"x\"\n|-\n| style=\"y\" | Oil || Wax\n|}\n[[Kategorie:Teile]]";
    let revision = |name: &str, text: &str| {
        format!(
            "<revision><timestamp>2021-03-01T10:00:00Z</timestamp><contributor><username>{name}</username>\
             </contributor><comment>fixed a typo</comment><text>{text}</text></revision>"
        )
    };
    let dump = format!(
        "<mediawiki><page><title>Chain care</title><ns>0</ns><id>1</id>{}{}</page>\
         <page><title>Oiling</title><redirect title='Chain care'/>{}</page>\
         <page><title>Waxing</title>{}</page></mediawiki>",
        revision("Jo", "A stub."),
        revision("Kit", wikitext),
        revision("Jo", "#WEITERLEITUNG [[Chain care]]"),
        revision("Jo", "#REDIRECT [[Chain care]]"),
    );
    read("wiki.xml", dump)
        .has("text", &["Care\nOil the chains.A clean chain shines See more\n\nOil Wax"])
        .has("author", &["Kit"])
        .says("a redirect");
}

#[test]
fn a_wordpress_export_gives_its_posts_with_their_approved_comments() {
    let comment = |text: &str, approved: &str| {
        format!(
            "<wp:comment><wp:comment_content>{text}</wp:comment_content>\
             <wp:comment_approved>{approved}</wp:comment_approved></wp:comment>"
        )
    };
    let export = format!(
        "<rss><channel><title>Wheelers</title><item><title>Chain care</title><dc:creator>kit</dc:creator>\
         <content:encoded><![CDATA[[caption id=\"a\"]<b>Oil</b> it [sic].[/caption]\n\nWipe it.[gallery]]]></content:encoded>\
         <wp:post_date>2021-03-01 10:00:00</wp:post_date><wp:post_date_gmt>0000-00-00 00:00:00</wp:post_date_gmt>\
         <wp:post_type>post</wp:post_type>{}{}</item>\
         <item><title>IMG_1</title><wp:post_type>attachment</wp:post_type></item></channel></rss>",
        comment("Thanks.", "1"),
        comment("Cheap pills", "spam"),
    );
    read("blog.xml", export)
        .has("text", &["Oil it [sic].\n\nWipe it.\n\nThanks."])
        .has("date", &["2021-03-01T10:00:00Z"])
        .has("source", &["Wheelers"])
        .says("a picture");
}

#[test]
fn a_stack_exchange_dump_gets_the_names_of_its_users() {
    let date = "CreationDate='2021-03-01T10:00:00.1'";
    Folder::new()
        .with("Users.xml", r#"<users><row Id="7" Reputation="1" DisplayName="Kit"/></users>"#)
        .with("Posts.xml", format!(
            "<posts><row Id='1' PostTypeId='1' {date} OwnerUserId='7' Title='Why is &lt;br&gt; ignored?' Body='&lt;p&gt;It is.&lt;/p&gt;'/>\
             <row Id='2' PostTypeId='2' ParentId='1' {date} OwnerUserId='8' Body='&lt;p&gt;Look.&lt;/p&gt;'/></posts>"
        ))
        .with("Comments.xml", format!("<comments><row Id='1' PostId='2' Score='0' {date} UserId='7' Text='Thanks.'/></comments>"))
        .read()
        .has("title", &["Why is <br> ignored?", "", ""])
        .has("text", &["It is.", "Look.", "Thanks."])
        .has("author", &["Kit", "user8", "Kit"])
        .has_threads(1);
}

const PAGE: &str = "<html><title>Côte de Blé</title><p>Steep.</p></html>";

fn warc_record(kind: &str, address: &str, content: &[u8]) -> Vec<u8> {
    let headers = format!(
        "WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Date: 2021-03-01T10:00:00Z\r\n\
         WARC-Target-URI: {address}\r\nContent-Length: {}\r\n\r\n",
        content.len()
    );
    [headers.as_bytes(), content, b"\r\n\r\n"].concat()
}

#[test]
fn a_web_archive_gives_its_pages_however_they_were_sent() {
    let packed = gzip(encoded(PAGE, encoding_rs::WINDOWS_1252));
    let headers = format!(
        "HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=ISO-8859-1\r\n\
         Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n{:x}\r\n",
        packed.len()
    );
    let chunked = [headers.as_bytes(), &packed, b"\r\n0\r\n\r\n"].concat();
    let records = [
        warc_record("request", "http://w.example/", b"GET / HTTP/1.1\r\n\r\n"),
        warc_record("response", "http://w.example/", &chunked),
        warc_record("response", "http://w.example/x", b"HTTP/1.1 404 Not Found\r\n\r\nNo."),
        warc_record(
            "response",
            "http://w.example/s",
            b"HTTP/1.1 200 OK\r\nContent-Type: text/css\r\n\r\np{}",
        ),
        b"WARC/1.1\r\nContent-Length: 3\r\n\r\nFar more than three bytes\r\n\r\n".to_vec(),
        warc_record(
            "conversion",
            "http://h.example/",
            b"Chain care\n\nOil it.\nWARC/1.0 is a format.",
        ),
    ];
    read("site.warc.gz", records.map(gzip).concat())
        .has("title", TITLES)
        .has("text", &["Steep.", "Oil it.\nWARC/1.0 is a format."])
        .has("source", &["w.example", "h.example"])
        .has("date", &["2021-03-01T10:00:00Z"; 2])
        .says("404");
}

#[test]
fn a_page_saved_with_its_headers_is_a_page_and_not_mail() {
    let headers =
        "Server: Wheels\nLast-Modified: Monday, 01-Mar-21 10:00:00 GMT\nContent-Type: text/html";
    for start in ["MIME-Version: 1.0\n", "HTTP/1.1 301 Moved\nLocation: /a\n\nHTTP/2 200\n"] {
        read("saved", format!("{start}{headers}\n\n{PAGE}"))
            .has("title", &["Côte de Blé"])
            .has("text", &["Steep."])
            .has("date", &["2021-03-01T10:00:00Z"]);
    }
}

#[test]
fn a_response_is_read_though_it_bends_the_rules() {
    let numbers: String = (0..300).map(|number| number.to_string()).collect();
    let packed = gzip(format!("{PAGE}<!-- {numbers} -->"));
    let without_trailer = &packed[..packed.len() - 8];
    let utf16: Vec<u8> =
        format!("\u{FEFF}{PAGE}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    for (headers, body) in [
        ("text/html\nContent-Encoding: gzip", without_trailer),
        ("text/html\nContent-Encoding: deflate", &without_trailer[10..]),
        ("text/html", &utf16),
        ("text/html; charset=\"macintosh\"; a=b", &encoded(PAGE, encoding_rs::MACINTOSH)),
        ("application/rtf", br"{\rtf1{\info{\title C\'f4te de Bl\'e9}}Steep.}"),
    ] {
        let head = format!("HTTP/1.1 200 OK\nContent-Type: {headers}\n\n");
        read("saved", [head.as_bytes(), body].concat())
            .has("title", &["Côte de Blé"])
            .has("text", &["Steep."]);
    }
}
