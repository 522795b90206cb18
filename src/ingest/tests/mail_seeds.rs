//! Seeds for the fuzzer: Outlook's files, RTF, and the other places where the text of mail hides.

#[allow(dead_code, reason = "the tests of the formats use the rest")]
#[path = "../../../tests/formats/outlook/files/mod.rs"]
mod files;

use self::files::{Item, LOCATION, Version, msg, pst, tnef};
use super::support::{message, zip};

const RTF: &str = r"{\rtf1\ansi\ansicpg1251\deff0{\fonttbl{\f0\fcharset128 A;}}{\info{\title T}
    {\creatim\yr2021\mo6\dy12}}\uc2\u-10179??\u-8526?? \'83A{\pict\bin2 }}}{\footnote N}\par}";

const SIGNED: &[u8] =
    b"\x30\x80\x06\x09\x2A\x86\x48\x86\xF7\x0D\x01\x07\x02\xA0\x80\x30\x80\x02\x01\x01\
    \x31\x80\x05\0\0\0\x30\x80\x06\x01\x01\xA0\x80\x24\x80\x04\x81\x04\nTea\0\0";

const INVITATION: &str =
    "BEGIN:VEVENT\nSUMMARY;A=\"b:c\":Caf\n é\\, tea\nDTSTART;TZID=A:20210307T1000\nEND:VEVENT";

/// Small, valid files, each with its name.
pub fn seeds() -> Vec<(&'static str, Vec<u8>)> {
    let item = Item::mail("\x01\x05Re: Café")
        .text(0x001A, "IPM.Appointment")
        .text(0x007D, "To: Bo,\r\n Di\r\n")
        .text(LOCATION, "Shed")
        .category("Rides")
        .recipient(1, "Bo", "/O=A", "bo@wheelers.example")
        .file("a.txt", &[b'x'; 400])
        .forwarding(Item::mail("Inner").rtf(RTF));
    let pst_of = |version| pst(version, &[("Inbox", vec![item.clone()])]);
    vec![
        ("a.rtf", RTF.into()),
        ("a.msg", msg(&item)),
        ("winmail.dat", tnef(&item)),
        ("ansi.pst", pst_of(Version::Ansi)),
        ("unicode.pst", pst_of(Version::Unicode)),
        ("a.ost", pst_of(Version::LargePages)),
        ("parts.eml", with_hidden_texts()),
        ("news", "Aford.7\nnet.a\nford!kit\nFri Nov 19 16:14:55 1982\nCafé\nTea\n".into()),
    ]
}

fn with_hidden_texts() -> Vec<u8> {
    let archive = zip(&[("a.txt", b"Tea"), ("b.eml", message(0).as_bytes())]);
    let parts: [(&str, &[u8]); 7] = [
        ("application/pkcs7-mime", SIGNED),
        ("text/calendar", INVITATION.as_bytes()),
        ("text/enriched", "<b>é<param>x</param> <<\n\n<nofill>\n".as_bytes()),
        ("text/plain; charset=cp-437", "<x-charset a><x-flowed>é \nb</x-flowed>c".as_bytes()),
        ("text/plain", b"-----BEGIN PGP MESSAGE-----\n-----END PGP MESSAGE-----"),
        ("application/zip; name*0*=koi8-r''%C1; name*1=\".zip\"", &archive),
        ("application/ms-tnef", &tnef(&Item::default().rtf(RTF))),
    ];
    let mut bytes =
        b"From: \"'Kit' via R\" <a=b.c@d>\nContent-Type: multipart/mixed; boundary=x\n".to_vec();
    for (content_type, content) in parts {
        bytes.extend(format!("\n--x\nContent-Type: {content_type}\n\n").as_bytes());
        bytes.extend(content);
    }
    bytes
}
