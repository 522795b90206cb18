//! A seeded mutation fuzzer over every parser. For a long run:
//! `FUZZ_ROUNDS=100000 cargo test --lib ingest::tests::fuzz`.

use super::*;
use crate::ingest::fault::Fault;

const MIME: &str = "From: =?iso-8859-1?q?Ren=E9?= (at home) <rene at wheelers.example>\nSubject: =?utf-8?b?Q2Fmw6k=?= =?utf-8?q?_stop?=\n\
    Date: Sat, 12 Jun 21 8:30:00 pm -0700 (PDT)\nReferences: <a@b> <c@d>\nX-Gmail-Labels: Inbox,\"a,b\"\nContent-Length: 20\n\
    Content-Type: multipart/mixed; boundary=\"x\"\n\n--x\nContent-Type: multipart/alternative; boundary=y\n\n\
    --y\nContent-Type: text/plain; format=flowed; delsp=yes; charset=utf-7\nContent-Transfer-Encoding: quoted-printable\n\n> Tea =\n=E9 \nnow\n\
    begin 644 a.bin\n#0V%T\nend\n=ybegin size=1 name=b\nr=}\n=yend\n--y\nContent-Type: text/html\n\n<p>Tea</p>\n--y--\n\
    --x\nContent-Type: message/rfc822\n\nSubject: Inner\n\n>From me.\n\
    --x\nContent-Type: application/octet-stream; name*=utf-8''caf%C3%A9.txt\nContent-Transfer-Encoding: base64\n\nQ2Fmw6k=\n--x--\n";

fn seeds() -> Vec<(&'static str, Vec<u8>)> {
    let word =
        "<w:document><w:p><w:r><w:t>Café &amp;</w:t><w:br/><w:t>tea</w:t></w:r></w:p></w:document>";
    let texts = [
        ("a.eml", MIME.to_owned()),
        ("mbox", format!("{ENVELOPE}{MIME}\n{}", mbox(0..2))),
        ("1.emlx", format!("{}\n{}<?xml?><!DOCTYPE plist>", message(0).len(), message(0))),
        ("rnews", format!("#! rnews {}\n{}", message(0).len(), message(0)).repeat(2)),
        ("mmdf", format!("\x01\x01\x01\x01\n{}\x01\x01\x01\x01\n", message(0)).repeat(2)),
        ("a.csv", "sep=;\nRides\n\nid;title;date;text\n1;Café;03/04/2021 5:06;\"Tea, \"\"hot\"\"\nand \\\"cake\"\n2;'Hill';44269;Up we go again\nTotal;;;\n".into()),
        ("a.txt", "road\tUp the hill we go\t1\n".repeat(4)),
        ("a.json", r#"{"title":"Café","items":[{"id":1,"body":"<p>\ud83d\ude00 \ud83d</p>","user":{"name":"Kit"},"date":"2021-03-04T05:06:07Z"},/* é */{"id":NaN,},[1,"x"]],"more":{"a":{"id":2}}}"#.into()),
        ("b.json", r#"{"a1":{"text":"Café"},"b2":{"text":"Tea","date":"4 März 2021"}}"#.into()),
        ("a.jsonl", "{\"title\":\"Café\",\"text\":\"Tea\",\"created\":1614834367.5}\n".repeat(3)),
        ("a.xml", "<?xml version='1.0' encoding='latin1'?><!DOCTYPE r [<!ENTITY a 'b'>]><rss><channel><title>Café</title><item id=1><title>A &amp; &#233;</title><link href=\"x\"/><description><![CDATA[<p>Tea</p>]]></description></item><item><é>a < b</é><!-- c --></item></channel></rss>".into()),
        ("play", "<play><title>Café</title><act><scene><line>One <i>two</i></line></scene></act><act><p>Three<br>four</act></play>".into()),
        ("topics", "<top>\n<num> Number: 1\n<title> Café\n<desc> Description:\nTea\n</top>\n".repeat(2)),
        ("smart", ".I 1\n.T\nCafé\n.A\nKit\n.W\nTea\n".repeat(2)),
        ("a.html", "<!doctype html><meta charset=utf-8><meta name=date content=2021-03-04><title>Café</title><style>p{}</style><h1>Tea</h1><blockquote>a<br>b</blockquote><pre>c\n d</pre>".into()),
        ("a.md", "---\ntitle: 'Café'\ntags: [a, é]\ndate: 2021-03-04\n---\n# Tea\n===\n\nCake\r\n".into()),
    ];
    let mut seeds: Vec<_> =
        texts.into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
    seeds.push(("a.docx", zip(&[("word/document.xml", word.as_bytes())])));
    seeds.push((
        "a.tar",
        tar(&[("m/cur/1", message(0).as_bytes()), ("b.zip", &zip(&[("c.gz", &gzip(mbox(0..2)))]))]),
    ));
    seeds
}

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 += 1;
        (xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes()) % bound.max(1) as u64) as usize
    }

    fn slice(&mut self, length: usize) -> std::ops::Range<usize> {
        let start = self.below(length + 1);
        let longest = 1 << self.below(8);
        start..(start + self.below(longest + 1)).min(length)
    }

    fn mutate(&mut self, bytes: &mut Vec<u8>, other: &[u8]) {
        const SIGNS: [&str; 16] = [
            "\n",
            "\r",
            "\"",
            "\\",
            "<",
            ">",
            "&",
            "=",
            "(",
            ")",
            "é",
            "山",
            "\0",
            "99999999999999999999",
            "-",
            " ",
        ];
        let place = self.slice(bytes.len());
        let replacement = match self.below(6) {
            0 => vec![self.below(256) as u8],
            1 => SIGNS[self.below(SIGNS.len())].into(),
            2 => other[self.slice(other.len())].to_vec(),
            3 => bytes[place.clone()].repeat(self.below(6)),
            4 => [SIGNS[self.below(SIGNS.len())].as_bytes(), &bytes[place.clone()]].concat(),
            _ if self.below(4) == 0 => return bytes.truncate(place.start),
            _ => Vec::new(),
        };
        bytes.splice(place, replacement);
    }
}

#[test]
fn damaged_files_are_read_or_named_and_never_panic() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(100, |rounds| rounds.parse().unwrap());
    let (seeds, mut random) = (seeds(), Random(0));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for (name, seed) in &seeds {
        let file = Scratch::new(name, seed);
        assert!(!file.read().0.is_empty(), "{name}");
        let round = |random: &mut Random| {
            let mut bytes = seed.clone();
            for _ in 0..=random.below(6) {
                let other =
                    if random.below(2) == 0 { seed } else { &seeds[random.below(seeds.len())].1 };
                random.mutate(&mut bytes, other);
            }
            std::fs::write(&file.path, &bytes).unwrap();
            let (found, outcome) = file.read();
            let case = || format!("{name}: {}", bytes.escape_ascii());
            assert!(
                outcome
                    .skipped
                    .iter()
                    .all(|skipped| !skipped.reason.contains(&Fault::Panicked.reason())),
                "{}",
                case()
            );
            let in_order = |two: &[Found]| {
                two[0].extent.member != two[1].extent.member
                    || two[0].extent.bytes.end <= two[1].extent.bytes.start
            };
            assert!(found.windows(2).all(in_order), "{}", case());
            originals(&file.places(&found), &mut |_, bytes| bytes.map(drop))
                .unwrap_or_else(|error| panic!("{error} {}", case()));
        };
        pool.install(|| (0..rounds).for_each(|_| round(&mut random)));
    }
}
