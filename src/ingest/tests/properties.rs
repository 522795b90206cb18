//! What is written in a format is what is read from it, for seeded random content.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Item, OnDisk, Output, Parsed, SourceName, Splitter, VisitAll, pieces};
use crate::ingest::stream::Stream;
use crate::ingest::text::date;
use crate::ingest::unpack::Meter;

/// Text full of every format's punctuation, which starts and ends with a word.
fn awkward() -> impl Strategy<Value = String> {
    let pieces = vec![
        " ",
        " hill ",
        "é",
        "山",
        ",",
        ";",
        "\t",
        "|",
        "\"",
        "'",
        "\\",
        "\n",
        "\n\nFrom me ",
        "\n>From ",
        "=",
        "=?",
        "{",
        "}",
        "]",
        "[",
        "< ",
        ">",
        "& ",
        "]]",
        ":",
    ];
    vec(prop::sample::select(pieces), 0..25)
        .prop_map(|pieces| format!("Up {} down", pieces.concat()))
}

fn texts(name: &str, bytes: &str) -> Vec<String> {
    Scratch::new(name, bytes).read().0.into_iter().map(|found| found.document.text).collect()
}

fn as_mbox(texts: &[String]) -> String {
    let escaped =
        |text: &String| text.replace("\n>From ", "\n>>From ").replace("\nFrom ", "\n>From ");
    texts
        .iter()
        .map(|text| format!("{ENVELOPE}From: kit@wheelers.example\n\n{}\n\n", escaped(text)))
        .collect()
}

fn as_table(texts: &[String], delimiter: char) -> String {
    let rows = texts
        .iter()
        .enumerate()
        .map(|(number, text)| format!("{number}{delimiter}\"{}\"\n", text.replace('"', "\"\"")));
    format!("number{delimiter}text\n{}", rows.collect::<String>())
}

fn as_xml(texts: &[String], cdata: bool) -> String {
    let escaped = |text: &String| match cdata {
        true => format!("<![CDATA[{}]]>", text.replace("]]>", "]]]]><![CDATA[>")),
        false => text.replace('&', "&amp;").replace('<', "&lt;").replace('é', "&#xE9;"),
    };
    format!(
        "<rides>{}</rides>",
        texts
            .iter()
            .map(|text| format!("<ride n='>'><!-- <ride> --><text>{}</text></ride>", escaped(text)))
            .collect::<String>()
    )
}

fn as_json(texts: &[String]) -> serde_json::Value {
    texts.iter().map(|text| serde_json::json!({"tags": [{"a": "]"}], "text": text})).collect()
}

/// Checks that a file has the same pieces when it comes in two parts as when it comes whole.
struct CutInTwo(prop::sample::Index);

impl Output for CutInTwo {
    fn split(
        &self,
        mut item: Item,
        splitter: &dyn Splitter,
        start: usize,
        _: &SourceName,
    ) -> Result<(), Fault> {
        let bytes = &item.stream.whole()?[start..];
        let (mut in_parts, used) = pieces(splitter, &bytes[..self.0.index(bytes.len())], false);
        for piece in pieces(splitter, &bytes[used..], true).0 {
            in_parts.push(used + piece.start..used + piece.end);
        }
        assert_eq!(in_parts, pieces(splitter, bytes, true).0);
        Ok(())
    }

    fn whole(&self, item: Item, _: &dyn Fn(&[u8]) -> Result<Parsed, Fault>) -> Result<(), Fault> {
        panic!("read as one document: {}", item.glance().escape_ascii())
    }

    fn numbered(&self, _: u64, _: u64, _: Result<Parsed, Fault>) -> Result<(), Fault> {
        panic!("read as numbered documents")
    }

    fn members(&self, _: Option<&str>, _: VisitAll) -> Result<(), Fault> {
        panic!("read as an archive")
    }

    fn note(&self, _: String) {}

    fn report_stems(&self) {}

    fn is_sample(&self) -> bool {
        false
    }
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_mbox_gives_back_its_bodies(written in vec(awkward(), 1..6), crlf: bool) {
        let mbox = as_mbox(&written).replace('\n', if crlf { "\r\n" } else { "\n" });
        prop_assert_eq!(texts("rides", &mbox), written);
    }

    #[test]
    fn a_table_gives_back_its_cells(written in vec(awkward(), 1..6), delimiter in prop::sample::select(vec![',', ';', '\t', '|'])) {
        prop_assert_eq!(texts("rides.csv", &as_table(&written, delimiter)), written);
    }

    #[test]
    fn json_gives_back_its_strings(written in vec(awkward(), 2..6)) {
        let records = as_json(&written);
        let each = |write: fn(&serde_json::Value) -> String| records.as_array().unwrap().iter().map(write).collect::<String>();
        let wrapped = serde_json::json!({"page": 1, "data": {"rides": records}, "users": [{"name": "Kit"}]});
        for json in [records.to_string(), format!("{wrapped:#}"), each(|record| format!("{record}\n")), each(|record| format!("{record:#}\n"))] {
            prop_assert_eq!(&texts("rides", &json), &written, "{}", json);
        }
    }

    #[test]
    fn xml_gives_back_its_text(written in vec(awkward(), 1..6), cdata: bool) {
        prop_assert_eq!(texts("rides", &as_xml(&written, cdata)), written);
    }

    #[test]
    fn quoted_printable_and_encoded_words_give_back_their_text(text in awkward(), width in 1..9usize) {
        let encoded = |chunk: &[u8]| chunk.iter().map(|byte| format!("={byte:02X}")).collect::<String>();
        let chunks: Vec<String> = text.as_bytes().chunks(width).map(encoded).collect();
        let message = format!(
            "Subject: =?UTF-8?Q?{}?=\nContent-Transfer-Encoding: quoted-printable\n\n{}\n",
            chunks.join("?=\n =?utf-8?q?"),
            chunks.join("=\n")
        );
        let document = Scratch::new("ride", message).read().0.remove(0).document;
        prop_assert_eq!(document.title, Some(text.split_whitespace().collect::<Vec<_>>().join(" ")));
        prop_assert_eq!(document.text, text);
    }

    #[test]
    fn where_a_batch_ends_does_not_change_the_pieces(written in vec(awkward(), 2..6), end: prop::sample::Index) {
        let mbox = as_mbox(&written).repeat(30);
        for (name, content) in [("a", mbox), ("a.csv", as_table(&written, ';')), ("a", as_xml(&written, true)), ("a", as_json(&written).to_string())] {
            let (options, meter) = (Options::default(), Meter::default());
            let mut item = Item::new(name, Stream::new(content.as_bytes(), 0), OnDisk::No, &options, &meter);
            formats::recognise(&mut item).unwrap().read(item, &CutInTwo(end)).unwrap();
        }
    }

    #[test]
    fn a_date_is_read_in_any_spelling(seconds in 100_000_000..2_500_000_000i64, quarters in -44..56i32) {
        let offset = jiff::tz::Offset::from_seconds(quarters * 900).unwrap();
        let time = offset.to_datetime(jiff::Timestamp::from_second(seconds).unwrap());
        let zone = |colon| format!("{}{:02}{colon}{:02}", if quarters < 0 { '-' } else { '+' }, quarters.abs() / 4, quarters.abs() % 4 * 15);
        for (spelling, order) in [
            ("%a, %-d %b %Y %H:%M:%S %z (local time)", None),
            ("%Y-%m-%dT%H:%M:%S.250%:z", None),
            ("%a %b %e %H:%M:%S %z %Y", None),
            ("%B %-d, %Y at %-I:%M:%S %p GMT%z", None),
            ("%d-%^b-%y %H:%M:%S %z", None),
            ("%Y%m%dT%H%M%S%z", None),
            ("%d.%m.%Y %H.%M.%S %z", None),
            ("%m/%d/%Y %H:%M:%S %z", Some(DateOrder::Mdy)),
            ("%d/%m/%y %H:%M:%S %z", Some(DateOrder::Dmy)),
            ("%s000", None),
        ] {
            let spelling = spelling.replace("%z", &zone("")).replace("%:z", &zone(":"));
            let written = time.strftime(&spelling.replace("%s", &seconds.to_string())).to_string();
            prop_assert_eq!(date::parse(&written, order), Some(seconds), "{}", written);
        }
    }
}
