//! What is written in a format is what is read from it, for seeded random content.

use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use std::sync::Arc;

use super::record_seeds;
use super::support::{ENVELOPE, ScratchFile};
use crate::ingest::fault::Fault;
use crate::ingest::formats;
use crate::ingest::options::{DateOrder, Options};
use crate::ingest::reader::{
    Item, OnDisk, Output, Parsed, People, SourceName, Splitter, VisitAll, pieces,
};
use crate::ingest::stream::Stream;
use crate::ingest::text::date;
use crate::ingest::unpack::Meter;

/// Text full of every format's punctuation, which starts and ends with a word.
fn awkward() -> impl Strategy<Value = String> {
    let words = [" ", " hill ", "é", "山"];
    let of_tables = [",", ";", "\t", "|", "\"", "'", "\\", "\n"];
    let of_mail = ["\n\nFrom me ", "\n>From ", "=", "=?"];
    let of_markup = ["{", "}", "]", "[", "< ", ">", "& ", "]]", ":"];
    let pieces = [&words[..], &of_tables, &of_mail, &of_markup].concat();
    vec(prop::sample::select(pieces), 0..25)
        .prop_map(|pieces| format!("Up {} down", pieces.concat()))
}

fn texts(name: &str, bytes: &str) -> Vec<String> {
    ScratchFile::new(name, bytes)
        .read()
        .found
        .into_iter()
        .map(|found| found.document.text)
        .collect()
}

fn as_mbox(texts: &[String]) -> String {
    let mut mbox = String::new();
    for text in texts {
        let escaped = text.replace("\n>From ", "\n>>From ").replace("\nFrom ", "\n>From ");
        mbox += &format!("{ENVELOPE}From: kit@wheelers.example\n\n{escaped}\n\n");
    }
    mbox
}

fn as_table(texts: &[String], delimiter: char) -> String {
    let mut table = format!("number{delimiter}text\n");
    for (number, text) in texts.iter().enumerate() {
        table += &format!("{number}{delimiter}\"{}\"\n", text.replace('"', "\"\""));
    }
    table
}

fn as_xml(texts: &[String], uses_cdata: bool) -> String {
    let mut rides = String::new();
    for text in texts {
        let escaped = if uses_cdata {
            format!("<![CDATA[{}]]>", text.replace("]]>", "]]]]><![CDATA[>"))
        } else {
            text.replace('&', "&amp;").replace('<', "&lt;").replace('é', "&#xE9;")
        };
        rides += &format!("<ride n='>'><!-- <ride> --><text>{escaped}</text></ride>");
    }
    format!("<rides>{rides}</rides>")
}

fn as_json(texts: &[String]) -> serde_json::Value {
    texts.iter().map(|text| json!({"tags": [{"a": "]"}], "text": text})).collect()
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

    fn advance_to(&self, _: u64) {}

    fn folder(&self) -> &str {
        ""
    }

    fn people(&self, _: &str, _: &dyn Fn(&[u8]) -> People) -> Arc<People> {
        Arc::default()
    }

    fn note(&self, _: String) {}

    fn report_stems(&self) {}

    fn is_sample(&self) -> bool {
        false
    }
}

/// The records as an array, inside an object, a line each, and one after another over many lines.
fn json_layouts(records: serde_json::Value) -> [String; 4] {
    let items = records.as_array().unwrap();
    let wrapped = json!({"page": 1, "data": {"rides": records}, "users": [{"name": "Kit"}]});
    [
        records.to_string(),
        format!("{wrapped:#}"),
        items.iter().map(|record| format!("{record}\n")).collect(),
        items.iter().map(|record| format!("{record:#}\n")).collect(),
    ]
}

/// Formats for `strftime`, each with the order that it needs.
const DATE_SPELLINGS: [(&str, Option<DateOrder>); 10] = [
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
];

fn config() -> Config {
    Config {
        cases: 100,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn an_mbox_gives_back_its_bodies(written in vec(awkward(), 1..6), uses_crlf: bool) {
        let mbox = as_mbox(&written).replace('\n', if uses_crlf { "\r\n" } else { "\n" });
        prop_assert_eq!(texts("rides", &mbox), written);
    }

    #[test]
    fn a_table_gives_back_its_cells(
        written in vec(awkward(), 1..6),
        delimiter in prop::sample::select(vec![',', ';', '\t', '|']),
    ) {
        prop_assert_eq!(texts("rides.csv", &as_table(&written, delimiter)), written);
    }

    #[test]
    fn json_gives_back_its_strings(written in vec(awkward(), 2..6)) {
        for json in json_layouts(as_json(&written)) {
            prop_assert_eq!(&texts("rides", &json), &written, "{}", json);
        }
    }

    #[test]
    fn xml_gives_back_its_text(written in vec(awkward(), 1..6), uses_cdata: bool) {
        prop_assert_eq!(texts("rides", &as_xml(&written, uses_cdata)), written);
    }

    #[test]
    fn quoted_printable_and_encoded_words_give_back_their_text(
        text in awkward(),
        width in 1..9usize,
    ) {
        let encode = |chunk: &[u8]| chunk.iter().map(|byte| format!("={byte:02X}")).collect();
        let chunks: Vec<String> = text.as_bytes().chunks(width).map(encode).collect();
        let message = format!(
            "Subject: =?UTF-8?Q?{}?=\nContent-Transfer-Encoding: quoted-printable\n\n{}\n",
            chunks.join("?=\n =?utf-8?q?"),
            chunks.join("=\n")
        );
        let document = ScratchFile::new("ride", message).read().found.remove(0).document;
        let words: Vec<&str> = text.split_whitespace().collect();
        prop_assert_eq!(document.title, Some(words.join(" ")));
        prop_assert_eq!(document.text, text);
    }

    #[test]
    fn where_a_batch_ends_does_not_change_the_pieces(
        written in vec(awkward(), 2..6),
        end: prop::sample::Index,
    ) {
        let options = Options::default();
        let meter = Meter::default();
        for (name, content) in [
            ("a", as_mbox(&written).repeat(30)),
            ("a.csv", as_table(&written, ';')),
            ("a", as_xml(&written, true)),
            ("a", as_json(&written).to_string()),
        ] {
            let stream = Stream::new(content.as_bytes(), 0);
            let mut item = Item::new(name, stream, OnDisk::No, &options, &meter);
            formats::recognise(&mut item).unwrap().read(item, &CutInTwo(end)).unwrap();
        }
    }

    #[test]
    fn an_export_is_cut_alike_wherever_a_batch_ends(end: prop::sample::Index) {
        let (options, meter) = (Options::default(), Meter::default());
        let names = ["a.warc", "a.ris", "a.enw", "a.bib", "chat.txt", "result.json", "wiki.xml"];
        for (name, content) in record_seeds::seeds() {
            if names.contains(&name) {
                let stream = Stream::new(&content[..], 0);
                let mut item = Item::new(name, stream, OnDisk::No, &options, &meter);
                formats::recognise(&mut item).unwrap().read(item, &CutInTwo(end)).unwrap();
            }
        }
    }

    #[test]
    fn a_date_is_read_in_any_spelling(
        seconds in 100_000_000..2_500_000_000i64,
        quarter_hours in -44..56i32,
    ) {
        let offset = Offset::from_seconds(quarter_hours * 15 * 60).unwrap();
        let local = offset.to_datetime(jiff::Timestamp::from_second(seconds).unwrap());
        let mut time = BrokenDownTime::from(local);
        time.set_offset(Some(offset));
        for (spelling, order) in DATE_SPELLINGS {
            let written = time.to_string(spelling.replace("%s", &seconds.to_string())).unwrap();
            prop_assert_eq!(date::parse(&written, order), Some(seconds), "{}", written);
        }
    }
}
