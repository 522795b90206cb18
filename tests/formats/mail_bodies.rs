//! No message is empty or garbled without a word, wherever its text hides.

use std::os::unix::fs::PermissionsExt;

use super::*;

fn typed(content_type: &str, body: &str) -> String {
    message("A", &format!("Content-Type: {content_type}\n"), body)
}

fn in_base64(content_type: &str, bytes: &[u8]) -> String {
    let content_type = format!("{content_type}\nContent-Transfer-Encoding: (padded) Base64");
    typed(&content_type, &BASE64_STANDARD.encode(bytes))
}

fn alternatives(plain: &str, content_type: &str, other: &str) -> String {
    let body = format!("--z\n\n{plain}\n--z\nContent-Type: {content_type}\n\n{other}\n--z--");
    typed("multipart/alternative; boundary=z", &body)
}

#[track_caller]
fn check_text(message: String, text: &str) {
    read("a.eml", message).has("text", &[text]);
}

const RTF: &str = r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}Meet at the caf\'e9.\par}";

#[test]
fn an_rtf_body_is_read_unless_it_repeats_the_text() {
    let text = "Meet at the café.";
    check_text(typed("text/rtf", RTF), text);
    check_text(typed("text/plain", RTF), text);
    check_text(with_file("", "application/rtf", "rtf-body.rtf", RTF), text);
    check_text(with_file(text, "application/rtf", "rtf-body.rtf", RTF), text);
    check_text(with_file("Hi.", "application/msword", "plan.rtf", RTF), "Hi.\n\nMeet at the café.");
    read("plan.rtf", RTF).has("text", &[text]).has("title", &["plan"]);
}

const INVITATION: &str = "BEGIN:VCALENDAR\r\nBEGIN:VTIMEZONE\r\nDTSTART:16010101T030000\r\n\
    END:VTIMEZONE\r\nBEGIN:VEVENT\r\nDESCRIPTION;ALTREP=\"cid:a\":Bring gloves\\, a fork and the wheel\r\n \
    barrow.\\nThanks\r\nSUMMARY:Work party\r\nDTSTART;TZID=Europe/Oslo:20210307T100000\r\n\
    BEGIN:VALARM\r\nDESCRIPTION:REMINDER\r\nEND:VALARM\r\nEND:VEVENT\r\nEND:VCALENDAR";

#[test]
fn an_invitation_is_read_unless_it_repeats_the_text() {
    let description = "Bring gloves, a fork and the wheelbarrow.\nThanks";
    let text = format!("Work party\n\nStart: 2021-03-07 10:00 Europe/Oslo\n\n{description}");
    check_text(typed("text/calendar", INVITATION), &text);
    check_text(alternatives("", "text/calendar", INVITATION), &text);
    check_text(with_file("", "application/ics", "invite.ics", INVITATION), &text);
    check_text(alternatives(description, "text/calendar", INVITATION), description);
}

#[test]
fn a_stub_in_any_language_gives_way_to_the_html() {
    let text = "Die Quitten sind dieses Jahr spät reif, also muss das Gelee noch warten.";
    let html = format!("<p>{text}</p>");
    check_text(
        alternatives("Ihr Programm zeigt diese Nachricht nicht an.", "text/html", &html),
        text,
    );
    check_text(alternatives("Die Quitten sind", "text/html", &html), text);
    let plain = text.replace("spät", "*spät*");
    check_text(alternatives(&plain, "text/html", &html), &plain);
}

#[test]
fn markup_in_a_plain_part_is_read_as_markup() {
    let question = "<p>Tea</p> shows no margin. Why?";
    let heading = "<headline>Tea</headline>\nKit <kit@wheelers.example>";
    for (body, text) in [
        ("<HTML><style>p{}</style><p>Tea</p></HTML>\n-- \nThe list", "Tea\n\n-- \nThe list"),
        ("<div>Tea<br>Cake</div>", "Tea\nCake"),
        ("<x-html><!x-stuff-for-pete id=0><p>Tea</p></x-html>\nAttached.", "Tea\n\nAttached."),
        ("<x-charset latin1><x-flowed>\nTea and \ncake.\n</x-flowed></x-charset>", "Tea and cake."),
        ("<x-rich><color><param>red</param>Tea</color> <<3</x-rich>", "Tea <3"),
        (question, question),
        (heading, heading),
    ] {
        check_text(typed("text/plain", body), text);
        check_text(typed("multipart/alternative; boundary=gone", body), text);
    }
    check_text(typed("application/xhtml+xml", "<html><p>Tea</p></html>"), "Tea");
    check_text(typed("text/enriched", "<bold>Tea</bold>\nand\n\ncake"), "Tea and\ncake");
}

/// An S/MIME structure with open-ended lengths. The last byte of the object id gives its type.
fn smime(content_type: u8, pieces: &[&str]) -> Vec<u8> {
    let object_id = |last: u8| [b"\x06\x09\x2A\x86\x48\x86\xF7\x0D\x01\x07", &[last][..]].concat();
    let mut bytes = [b"\x30\x80", &object_id(content_type)[..]].concat();
    bytes.extend(b"\xA0\x80\x30\x80\x02\x01\x01\x31\x80\x30\x80\x05\0\0\0\0\0\x30\x80");
    bytes.extend(object_id(1));
    bytes.extend(b"\xA0\x80\x24\x80");
    for piece in pieces {
        bytes.extend([0x04, 0x81, piece.len() as u8]);
        bytes.extend(piece.as_bytes());
    }
    bytes.extend([0; 12]);
    bytes
}

#[test]
fn opaque_signed_mail_is_unwrapped() {
    let signed = smime(2, &["Content-Type: text/html\r\n\r\n<p>Signed ", "words.</p>"]);
    check_text(in_base64("application/pkcs7-mime", &signed), "Signed words.");
    check_text(in_base64("application/octet-stream; name=smime.p7m", &signed), "Signed words.");
    check_text(in_base64("application/pkcs7-mime; name=kit.p7m", &signed), "Signed words.");
    let file = smime(2, &["The terms."]);
    check_text(with_file("Hi.", "application/pkcs7-mime", "a.txt.p7m", file), "Hi.\n\nThe terms.");
}

#[test]
fn encrypted_mail_is_counted_named_and_marked() {
    let armour = "-----BEGIN PGP MESSAGE-----\n\nhQEMA0x9\n-----END PGP MESSAGE-----";
    let parts = format!(
        "--z\nContent-Type: application/pgp-encrypted\n\nVersion: 1\n\
         --z\nContent-Type: application/octet-stream\n\n{armour}\n--z--"
    );
    let messages = [
        typed("multipart/encrypted; boundary=z", &parts),
        in_base64("application/x-pkcs7-mime; name=smime.p7m", &smime(3, &[])),
        message("B", "", &format!("For you:\n{armour}")),
        message("C", "", "> -----BEGIN PGP MESSAGE-----"),
    ];
    read("secrets", mbox(ENVELOPE, &messages))
        .has("text", &["", "", "For you:", "> -----BEGIN PGP MESSAGE-----"])
        .has("fields/not-read", &["encrypted text", "encrypted text", "encrypted text", ""])
        .says("secrets: encrypted mail")
        .says("3 messages with encrypted text");
}

#[test]
fn charsets_are_known_by_their_other_names() {
    let cases: [(&str, &[u8], &str); 5] = [
        ("unicode-1-1-utf-7", b"verz+APY-gert", "verzögert"),
        ("cp932", b"\x8E\xA9\x93\x5D\x8E\xD4", "自転車"),
        ("ISO-2022-JP-2", b"\x1B$B<+E><V\x1B(B", "自転車"),
        ("cp-850", b"sch\x94n", "schön"),
        (
            "ANSI_X3.4-1968",
            b"\xD0\xD2\xC9\xD7\xC5\xD4 \xCB\xC1\xCB \xC4\xC5\xCC\xC1",
            "привет как дела",
        ),
    ];
    for (label, bytes, text) in cases {
        read("a", in_base64(&format!("text/plain; charset={label}"), bytes))
            .has("text", &[text])
            .has("fields/not-read", &[""]);
    }
}

#[test]
fn a_charset_that_we_lack_is_named_where_it_matters() {
    let messages = [
        in_base64("text/plain; charset=iso-2022-kr", b"Hello \x1B$)C\x0E>H3g\x0F"),
        in_base64("text/plain; charset=ibm437", b"sch\x94n"),
        in_base64("text/plain; charset=ibm437", b"plain"),
        in_base64("text/plain; charset=unknown-8bit", &encoded(FRENCH, encoding_rs::WINDOWS_1252)),
        message("=?hz-gb-2312?q?~{Dc:C~}?=", "", "Hello."),
    ];
    read("rides", mbox(ENVELOPE, &messages))
        .says("the charset iso-2022-kr")
        .says("the charset ibm437")
        .says("the charset hz-gb-2312")
        .says("3 messages in a charset");
}

#[test]
fn a_file_name_may_be_split_in_any_charset() {
    let name = "filename=a.bin; filename*1*=%E2%E5%F2; filename*2=\".bin\";\n \
        filename*0*=windows-1251'ru'%EF%F0%E8";
    read("a", typed(&format!("image/png\nContent-Disposition: attachment; {name}"), "x"))
        .has("attachments", &[r#"["привет.bin"]"#]);
}

#[test]
fn attached_zip_files_and_messages_add_their_text() {
    let pump =
        "From: Kit Vale <kit@wheelers.example>\nSubject: Lost pump\n\nIt fell off near the ford.";
    let archive = zip(&[("a/plan.txt", "Turn left."), ("bike.png", "x"), ("b.eml", &pair()[1])]);
    read("a", with_file("Hi.", "application/octet-stream", "ride.zip", archive))
        .has("text", &[&format!("Hi.\n\nTurn left.\n\n{pump}")])
        .has("attachments", &[r#"["ride.zip"]"#]);
    for media_type in ["application/octet-stream", "text/plain"] {
        check_text(with_file("Hi.", media_type, "b.eml", &pair()[1]), &format!("Hi.\n\n{pump}"));
    }
}

#[test]
fn an_attachment_that_is_damaged_or_past_a_limit_is_named_and_its_message_is_read() {
    let bomb = zip(&[("a.txt", &"0".repeat(20 << 20))]);
    let nested = "Content-Type: application/octet-stream; name=a.eml\n\n".repeat(100);
    for (name, bytes, reason) in [
        ("a.zip", bomb, "unpacks to more than"),
        ("a.zip", b"PK\x03\x04 and no more".to_vec(), "a damaged zip file"),
        ("a.eml", nested.into_bytes(), "nested deeper"),
    ] {
        let export = read("a", with_file("Hi.", "application/octet-stream", name, bytes));
        export.has("fields/not-read", &["attachment text"]).says(reason);
        assert!(export.documents[0]["text"].as_str().unwrap().starts_with("Hi."));
    }
}

#[test]
fn attached_pdfs_are_read_once_pdftotext_has_been_installed() {
    let messages = [with_file("Hi.", "application/pdf", "a.pdf", "%PDF-1.4"), pair()[0].clone()];
    let folder = Folder::new().with("rides", mbox(ENVELOPE, &messages));
    let programs = tempfile::tempdir().unwrap();
    let read = || Export::of(folder.command(&folder.path()).env("PATH", programs.path()));
    read().has("text", &["Hi.", "We meet at the bridge."]).says("pdftotext");

    let program = programs.path().join("pdftotext");
    std::fs::write(&program, "#!/bin/sh\necho '<pre>Gears and chains.</pre>'\n").unwrap();
    std::fs::set_permissions(&program, std::fs::Permissions::from_mode(0o755)).unwrap();
    read().has("text", &["Hi.\n\nGears and chains.", "We meet at the bridge."]);
}

#[test]
fn an_invitation_may_be_in_vcalendar_or_have_only_html() {
    let old = "BEGIN:VEVENT\nSUMMARY;CHARSET=KOI8-R;ENCODING=QUOTED-PRINTABLE:=E4=C1\n\
        DESCRIPTION;QUOTED-PRINTABLE:Bring gl=\nov=\nes.\nEND:VEVENT";
    check_text(typed("text/x-vCalendar", old), "Да\n\nBring gloves.");
    let page = "BEGIN:VEVENT\nX-ALT-DESC;FMTTYPE=text/html:<p>Bring gloves\\, too.\nEND:VEVENT";
    check_text(typed("text/calendar", page), "Bring gloves, too.");
    let padded = "BEGIN:VEVENT \nDTSTART:20210307T100000Z \nEND:VEVENT ";
    check_text(typed("text/calendar", padded), "Start: 2021-03-07 10:00 UTC");
}

#[test]
fn a_page_may_name_its_own_charset_and_its_style_sheet_is_no_text() {
    check_text(in_base64("text/html", b"<meta charset=koi8-r><p>\xE4\xC1"), "Да");
    let parts = "--z\nContent-Type: text/html\n\n<p>Tea\n--z\nContent-Type: text/css\n\np{}\n--z--";
    check_text(typed("multipart/related; boundary=z", parts), "Tea");
}

#[test]
fn attached_text_is_read_in_utf16_or_compressed() {
    let utf16: Vec<u8> = "\u{FEFF}Café".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [
        ("a.zip", zip(&[("a.txt", &utf16)])),
        ("a.csv", utf16),
        ("a.log.gz", gzip("Café")),
        ("a.mht", b"Content-Type: text/html\n\n<p>Caf&eacute;".to_vec()),
    ] {
        check_text(with_file("See.", "application/octet-stream", name, bytes), "See.\n\nCafé");
    }
    let bomb = gzip(gzip(vec![b'a'; 2 << 20]));
    read("a.eml", with_file("See.", "application/gzip", "a.txt.gz", bomb))
        .has("text", &["See."])
        .says("more than the limit");
}

#[test]
fn an_attachment_that_pgp_has_encrypted_is_marked_and_a_key_is_not() {
    for (name, bytes, mark) in [
        ("a.htm.pgp", &b"\x85\x01\x0C\x03"[..], "encrypted text"),
        ("a.asc", b"-----BEGIN PGP MESSAGE-----\n\nhQEM", "encrypted text"),
        ("a.asc", b"-----BEGIN PGP PUBLIC KEY BLOCK-----\n\nmQEN", ""),
    ] {
        read("a.eml", with_file("See.", "application/octet-stream", name, bytes))
            .has("text", &["See."])
            .has("fields/not-read", &[mark]);
    }
}
