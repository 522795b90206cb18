//! Fetching documents and their attachments again from their sources.

use super::mail_seeds;
use super::support::{ENVELOPE, ScratchFile, gzip, mbox, message, tar, zip};
use crate::document::{Locator, Place, Position};
use crate::ingest::{Attachment, attachments, original, originals};

/// A message with lines that an mbox must escape.
const ROUTE: &str = "From: Kit <kit@wheelers.example>\nSubject: Route\n\n\
    From the bridge, go north.\n>From here it climbs.\n";

/// Files that each hold `ROUTE`, and perhaps some numbered messages.
fn wrappings() -> Vec<ScratchFile> {
    let escaped = ROUTE.replace("\n>From", "\n>>From").replace("\nFrom the", "\n>From the");
    let mailbox = format!("{ENVELOPE}{escaped}\n{}", mbox(0..1));
    let zipped = zip(&[("deep/rides.gz", &gzip(&mailbox))]);
    let with_a_name_twice =
        tar(&[("z", message(1).as_bytes()), ("a.zip", &zipped), ("z", message(2).as_bytes())]);
    let length = ROUTE.len();
    vec![
        ScratchFile::new("rides", &mailbox),
        ScratchFile::new("rides.gz", gzip(&mailbox)),
        ScratchFile::new("rides.zip", &zipped),
        ScratchFile::new("rides.tgz", gzip(with_a_name_twice)),
        ScratchFile::new("7.emlx", format!("{length}   \n{ROUTE}<?xml version=\"1.0\"?><plist/>")),
        ScratchFile::new("batch", format!("#! rnews {length}\n{ROUTE}")),
    ]
}

#[test]
fn originals_come_back_from_every_wrapping() {
    for file in wrappings() {
        let mut found = file.read().found;
        assert!(!found.is_empty(), "{:?}", file.path);
        // They may be asked for in any order.
        found.reverse();
        let mut fetched = vec![String::new(); found.len()];
        let mut receive = |index: usize, bytes: anyhow::Result<Vec<u8>>| {
            fetched[index] = String::from_utf8(bytes?)?;
            Ok(())
        };
        originals(&file.places(&found), &mut receive).unwrap();
        for (found, fetched) in found.iter().zip(fetched) {
            let expected = match found.document.title.as_ref().unwrap().strip_prefix("Ride ") {
                Some(number) => message(number.parse().unwrap()),
                None => ROUTE.to_owned(),
            };
            assert_eq!(fetched, expected, "{:?}", file.path);
        }
    }
}

#[test]
fn an_original_says_when_its_source_changed_or_went() {
    let file = ScratchFile::new("rides", mbox(0..2));
    let places = file.places(&file.read().found);
    file.write(mbox(0..2).replace("Ride 1", "Ride 9"));
    assert!(original(&places[0]).is_ok());
    assert!(original(&places[1]).unwrap_err().to_string().contains("has changed"));
    std::fs::remove_file(&file.path).unwrap();
    assert!(original(&places[0]).unwrap_err().to_string().contains("rides"));
}

#[test]
fn a_numbered_document_is_fetched_by_the_reader_of_its_format() {
    let meta = ScratchFile::new("meta.json", r#"{"segments": [], "schema": []}"#);
    let folder = meta.path.parent().unwrap().to_owned();
    let place = Place { path: folder, locator: Locator::new(None, Position::Number(7), 0) };
    assert!(original(&place).unwrap_err().to_string().contains("a tantivy index does not keep"));
}

#[test]
fn a_locator_survives_being_stored() {
    for position in [Position::Bytes(0..1), Position::Number(0), Position::Number(u64::MAX)] {
        let locator = Locator::new(None, position.clone(), 9);
        let stored = Locator::from_stored(None, locator.start(), locator.end(), locator.hash);
        assert_eq!(stored.position(), position);
    }
}

#[test]
fn attachments_come_in_the_order_of_their_names() {
    let message = "From: kit@wheelers.example\nContent-Type: multipart/mixed; boundary=x\n\n\
        --x\n\nMaps.\n\
        begin 644 old.bin\n#0V%T\n`\nend\n\
        =ybegin line=128 size=2 name=new.bin\nr=}\n=yend size=2\n\
        --x\nContent-Type: image/png; name=map.png\nContent-Transfer-Encoding: base64\n\n\
        AAEC\n/w==\n--x--\n";
    let file = |name: &str, bytes: &[u8]| Attachment { name: name.into(), bytes: bytes.into() };
    let expected =
        [file("old.bin", b"Cat"), file("new.bin", b"H\x13"), file("map.png", b"\0\x01\x02\xFF")];
    assert_eq!(attachments(message.as_bytes()), expected);

    let document = ScratchFile::new("maps", message).read().found.remove(0).document;
    assert_eq!(document.attachments, expected.map(|file| file.name));
    assert_eq!(document.text, "Maps.");
}

#[test]
fn the_attachments_that_can_be_saved_are_those_that_are_listed() {
    for (name, bytes) in mail_seeds::seeds() {
        let file = ScratchFile::new(name, bytes);
        let found = file.read().found;
        let files = attachments(&original(&file.places(&found)[0]).unwrap());
        let names: Vec<String> = files.into_iter().map(|file| file.name).collect();
        assert_eq!(names, found[0].document.attachments, "{name}");
    }
}
