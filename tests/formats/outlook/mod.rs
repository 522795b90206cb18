//! Outlook's files: PST, OST, `.msg` and `winmail.dat`.

mod files;

use encoding_rs::{BIG5, KOI8_R, WINDOWS_1251};

use self::files::{Item, LOCATION, MORNING, START, Version, msg, pst, tnef};
use super::*;

const VERSIONS: [Version; 3] = [Version::Ansi, Version::Unicode, Version::LargePages];

/// The item in each kind of file, with that file's name.
fn in_every_file(item: &Item) -> Vec<(&'static str, Vec<u8>)> {
    let mut files = vec![("saved", msg(item)), ("winmail.dat", tnef(item))];
    files.extend(VERSIONS.map(|version| ("a.pst", pst(version, &[("Inbox", vec![item.clone()])]))));
    files
}

/// Checks that every kind of file gives these values for the item.
#[track_caller]
fn check(item: Item, expected: &[(&str, &str)]) {
    for (name, bytes) in in_every_file(&item) {
        let export = read(name, bytes);
        for (key, value) in expected {
            export.has(key, &[value]);
        }
    }
}

#[test]
fn properties_become_the_headers_and_the_text() {
    let item = Item::mail("\x01\x05Re: Café stop")
        .body("We meet at the bridge.\r\nBring lights.")
        .text(0x0042, "Vale, René (Touring)")
        .text(0x0065, "/O=CLUB/CN=RENE")
        .recipient(1, "Bo Lind", "/O=CLUB/CN=BO", "bo@wheelers.example")
        .recipient(1, "Di Park", "/O=CLUB/CN=DI", "")
        .recipient(2, "René", "/o=club/cn=rene", "rene@wheelers.example")
        .category("Rides");
    check(
        item,
        &[
            ("title", "Re: Café stop"),
            ("author", "Vale, René (Touring) <rene@wheelers.example>"),
            ("date", "2021-06-12T08:30:00Z"),
            ("text", "We meet at the bridge.\nBring lights."),
            ("fields/to", "Bo Lind <bo@wheelers.example>, Di Park"),
            ("fields/sender", "Kit Vale <kit@wheelers.example>"),
            ("fields/keywords", "Rides"),
        ],
    );
}

#[test]
fn the_headers_that_a_message_arrived_with_come_first() {
    let headers = "Microsoft Mail Internet Headers Version 2.0\r\nFrom: Bo <bo@wheelers.example>\r\n\
        Subject: Old\r\nContent-Type: multipart/mixed; boundary=gone\r\nList-Id: Rides\r\n\r\n--gone";
    check(
        Item::mail("Edited").text(0x007D, headers).body("Hello."),
        &[
            ("author", "Bo <bo@wheelers.example>"),
            ("title", "Edited"),
            ("fields/list-id", "Rides"),
            ("text", "Hello."),
        ],
    );
}

#[test]
fn a_body_may_be_html_or_rtf_in_any_code_page() {
    let russian = "Мы встречаемся у моста в девять часов утра.";
    let html = encoded(&format!("<p>{russian}</p>"), KOI8_R);
    let mail = Item::mail("A");
    for (item, text) in [
        (mail.clone().binary(0x1013, &html).number(0x3FDE, 20_866), russian),
        (mail.clone().string8(0x1000, &encoded(russian, WINDOWS_1251)), russian),
        (mail.clone().string8(0x1000, &encoded("單車", BIG5)).number(0x3FFD, 950), "單車"),
        (mail.clone().rtf(r"{\rtf1\ansi Caf\'e9\par}"), "Café"),
        (mail.rtf(r"{\rtf1\fromhtml1{\*\htmltag <p>}Tea{\*\htmltag &amp;}}"), "Tea&"),
    ] {
        check(item, &[("text", text)]);
    }
}

fn with_attachments() -> Item {
    let inner = Item::mail("Lost pump").body("It fell off.").file("ford.txt", b"Near the ford.");
    Item::mail("Fwd")
        .body("See below.")
        .file("itinéraire.txt", "Turn left. ".repeat(2000).as_bytes())
        .file("bike.png", b"\x89PNG\0\r")
        .forwarding(inner)
}

#[test]
fn attachments_and_embedded_messages_add_their_text() {
    let text = format!(
        "See below.\n\nFrom: Kit Vale <kit@wheelers.example>\nDate: Sat, 12 Jun 2021 08:30:00 +0000\n\
         Subject: Lost pump\n\nIt fell off.\n\n{}\n\nNear the ford.",
        "Turn left. ".repeat(2000).trim_end()
    );
    let names = r#"["itinéraire.txt","bike.png","Lost pump.eml","ford.txt"]"#;
    check(with_attachments(), &[("text", &text), ("attachments", names)]);
}

#[test]
fn a_signed_message_is_kept_whole_in_an_attachment() {
    let signed = "Content-Type: multipart/signed; boundary=z\n\n--z\n\nSigned words.\n--z\n\
        Content-Type: application/pkcs7-signature\n\nAAAA\n--z--\n";
    check(
        Item::mail("A").typed_file("multipart/signed", signed.as_bytes()),
        &[("text", "Signed words."), ("attachments", "")],
    );
}

#[test]
fn appointments_and_notes_are_documents() {
    let appointment = Item::mail("Work party")
        .text(0x001A, "IPM.Appointment")
        .text(LOCATION, "The shed")
        .time(START, MORNING + 36_525 * 86_400)
        .body("Bring gloves.");
    check(
        appointment,
        &[
            ("text", "Start: 2121-06-13 08:30 UTC\nLocation: The shed\n\nBring gloves."),
            ("date", "2121-06-13T08:30:00Z"),
            ("fields/item-type", "appointment"),
        ],
    );
    let note = Item::default().text(0x001A, "IPM.StickyNote").body("Oil the chain.");
    check(note, &[("text", "Oil the chain."), ("fields/item-type", "note")]);
}

/// What a Maildir export and an mbox export of a folder each give when they are read.
fn read_exports(folder: &Folder) -> [(Vec<u8>, Export); 2] {
    ["maildir", "mbox"].map(|format| {
        let path = folder.0.path().join(format);
        let mut export = folder.export_command(&folder.path(), format);
        export.arg("-o").arg(&path).assert().success();
        let files = walkdir::WalkDir::new(&path).into_iter().flatten();
        let bytes = files.flat_map(|file| std::fs::read(file.path()).unwrap_or_default()).collect();
        (bytes, Export::of(&mut folder.command(&path)))
    })
}

#[test]
fn exports_are_mail_with_every_attachment() {
    let item = with_attachments()
        .text(0x1035, "<2@wheelers.example>")
        .text(0x1042, "<1@wheelers.example>")
        .binary(0x0071, b"thread")
        .text(0x0070, "Fwd\r\nBcc: nobody@wheelers.example");
    for (name, bytes) in in_every_file(&item) {
        let folder = Folder::new().with(&format!("{name}.gz"), gzip(bytes));
        let direct = folder.read();
        for (bytes, again) in read_exports(&folder) {
            for key in ["title", "author", "date", "text", "attachments", "fields"] {
                assert_eq!(again.documents[0][key], direct.documents[0][key], "{name}: {key}");
            }
            let mail = String::from_utf8(bytes).unwrap();
            assert!(mail.contains(&BASE64_STANDARD.encode(b"\x89PNG\0\r")), "{mail}");
            assert!(mail.contains("\nIn-Reply-To: <1@wheelers.example>\n"), "{mail}");
            assert!(mail.contains("\nThread-Index: dGhyZWFk\n"), "{mail}");
            assert!(!mail.contains("\nBcc:"), "{mail}");
        }
    }
}

#[test]
fn folders_are_sources_and_outlooks_own_items_are_passed_over() {
    let mail = |subject: &str| vec![Item::mail(subject).body(subject)];
    let settings = Item::mail("LocalFreebusy").text(0x001A, "IPM.Microsoft.ScheduleData.FreeBusy");
    let folders = [
        ("Inbox", mail("A")),
        ("/Rides", mail("B")),
        (".Purges", mail("C")),
        (".Data", vec![settings]),
    ];
    for version in VERSIONS {
        read("a.pst", pst(version, &folders))
            .has("source", &["Inbox", "Inbox/Rides", "Purges"])
            .says("its own settings");
    }
}

#[test]
fn replies_are_threaded() {
    let first = Item::mail("Pump").text(0x1035, "<1@w>").body("Lost.");
    let reply = Item::mail("Found it").text(0x1035, "<2@w>").text(0x1039, "<1@w>").body("Here.");
    let export = read("a.pst", pst(Version::Unicode, &[("Inbox", vec![first, reply])]));
    assert!(export.documents[0]["thread"].is_string());
    assert_eq!(export.documents[0]["thread"], export.documents[1]["thread"]);
}

fn many_messages() -> Vec<u8> {
    let mail = |number| Item::mail(&format!("Ride {number}")).string8(0x1000, b"Meet at nine.");
    pst(Version::Unicode, &[("Inbox", (0..600).map(mail).collect())])
}

#[test]
fn damage_to_a_pst_is_named_and_costs_only_the_messages_that_it_hits() {
    let whole = many_messages();
    assert_eq!(read("a.pst", &whole).documents.len(), 600);
    let at = memchr::memmem::find(&whole, b"Meet at nine.").unwrap();

    let mut flipped = whole.clone();
    flipped[at] = b'F';
    let export = read("a.pst", flipped);
    export.says("1 message with damaged parts");
    assert_eq!(export.documents.len(), 600);

    let mut holed = whole.clone();
    holed[at - 200..at + 100].fill(0);
    let export = read("a.pst", holed);
    export.says("damaged");
    assert!(export.documents.len() >= 598);

    read("a.pst", &whole[..whole.len() / 2]).is_refused().says("cut short");
}

#[test]
fn a_message_that_a_damaged_tree_does_not_lead_to_can_still_be_exported() {
    let mut bytes = many_messages();
    // The key of the root's second entry becomes greater than any id.
    let root = u64::from_le_bytes(bytes[224..232].try_into().unwrap()) as usize;
    bytes[root + 24..][..4].fill(0xFF);
    let folder = Folder::new().with("a.pst", bytes);
    let export = folder.export_command(&folder.path(), "mbox").output().unwrap();
    assert_eq!(memchr::memmem::find_iter(&export.stdout, b"\nSubject: ").count(), 600);
    assert!(!String::from_utf8_lossy(&export.stderr).contains("has changed"));
}

#[test]
fn a_circle_in_the_trees_of_a_pst_ends() {
    let mut bytes = many_messages();
    for root_at in [224, 240] {
        // The root's second entry leads back to the root.
        let root: [u8; 8] = bytes[root_at..][..8].try_into().unwrap();
        bytes[u64::from_le_bytes(root) as usize + 24 + 16..][..8].copy_from_slice(&root);
    }
    let export = read("a.pst", bytes);
    export.says("a damaged Outlook file");
    assert!(!export.documents.is_empty());
}

#[test]
fn messages_nested_past_the_limit_are_refused() {
    let nested = (0..70).fold(Item::mail("Core"), |inner, _| Item::mail("Fwd").forwarding(inner));
    for (name, bytes) in in_every_file(&nested) {
        read(name, bytes).is_refused().says("nested deeper");
    }
}

#[test]
fn a_damaged_message_file_is_named() {
    let item = Item::mail("A").body("Hello.").file("map.txt", &[b'x'; 500]);
    read("a.msg", &msg(&item)[..600]).is_refused().says("a damaged Outlook message");
    let whole = tnef(&item);
    read("winmail.dat", &whole[..whole.len() - 100]).has("text", &["Hello."]).says("damaged parts");
}

#[test]
fn outlook_files_are_read_when_attached_to_other_mail() {
    let item = Item::mail("Pump").body("It fell off.").file("ford.txt", b"Near the ford.");
    read("a", with_file("It fell off.", "application/octet-stream", "winmail.dat", tnef(&item)))
        .has("text", &["It fell off.\n\nNear the ford."])
        .has("attachments", &[r#"["ford.txt"]"#]);
    let export = read("a", with_file("Look.", "application/vnd.ms-outlook", "a.msg", msg(&item)));
    export.has("attachments", &[r#"["a.msg"]"#]);
    let text = export.documents[0]["text"].as_str().unwrap();
    assert!(text.ends_with("Subject: Pump\n\nIt fell off.\n\nNear the ford."), "{text}");
}
