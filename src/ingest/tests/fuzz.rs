//! A seeded mutation fuzzer over every parser. For a long run:
//! `FUZZ_ROUNDS=100000 cargo test --lib ingest::tests::fuzz`.

use std::ops::Range;

use super::support::{ENVELOPE, ReadResult, ScratchFile, gzip, mbox, message, pool, tar, zip};
use super::{mail_seeds, record_seeds};
use crate::ingest::fault::Fault;
use crate::ingest::originals;

const MIME: &str = "From: =?iso-8859-1?q?Ren=E9?= (at home) <rene at wheelers.example>\nSubject: =?utf-8?b?Q2Fmw6k=?= =?utf-8?q?_stop?=\n\
    Date: Sat, 12 Jun 21 8:30:00 pm -0700 (PDT)\nReferences: <a@b> <c@d>\nX-Gmail-Labels: Inbox,\"a,b\"\nContent-Length: 20\n\
    Content-Type: multipart/mixed; boundary=\"x\"\n\n--x\nContent-Type: multipart/alternative; boundary=y\n\n\
    --y\nContent-Type: text/plain; format=flowed; delsp=yes; charset=utf-7\nContent-Transfer-Encoding: quoted-printable\n\n> Tea =\n=E9 \nnow\n\
    begin 644 a.bin\n#0V%T\nend\n=ybegin size=1 name=b\nr=}\n=yend\n--y\nContent-Type: text/html\n\n<p>Tea</p>\n--y--\n\
    --x\nContent-Type: message/rfc822\n\nSubject: Inner\n\n>From me.\n\
    --x\nContent-Type: application/octet-stream; name*=utf-8''caf%C3%A9.txt\nContent-Transfer-Encoding: base64\n\nQ2Fmw6k=\n--x--\n";

/// A small, valid file of each format, with its name.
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
    seeds.extend(mail_seeds::seeds());
    seeds.extend(record_seeds::seeds());
    seeds
}

/// What has a meaning in some format, or is awkward in all of them.
const SIGNS: [&str; 16] =
    ["\n", "\r", "\"", "\\", "<", ">", "&", "=", "(", ")", "é", "山", "\0", HUGE, "-", " "];
const HUGE: &str = "99999999999999999999";

struct Mutator {
    counter: u64,
}

impl Mutator {
    fn below(&mut self, bound: usize) -> usize {
        self.counter += 1;
        (xxhash_rust::xxh3::xxh3_64(&self.counter.to_le_bytes()) % bound.max(1) as u64) as usize
    }

    /// A range within `length`, more often short than long.
    fn range(&mut self, length: usize) -> Range<usize> {
        let start = self.below(length + 1);
        let longest = 1 << self.below(8);
        start..(start + self.below(longest + 1)).min(length)
    }

    fn sign(&mut self) -> &'static [u8] {
        SIGNS[self.below(SIGNS.len())].as_bytes()
    }

    /// Makes one change, which may borrow from `donor`.
    fn mutate(&mut self, bytes: &mut Vec<u8>, donor: &[u8]) {
        let mut place = self.range(bytes.len());
        let replacement = match self.below(6) {
            0 => vec![self.below(256) as u8],
            1 => self.sign().to_vec(),
            2 => donor[self.range(donor.len())].to_vec(),
            3 => bytes[place.clone()].repeat(self.below(6)),
            4 => [self.sign(), &bytes[place.clone()]].concat(),
            _ => {
                let cuts_the_file_short = self.below(4) == 0;
                if cuts_the_file_short {
                    place.end = bytes.len();
                }
                Vec::new()
            }
        };
        bytes.splice(place, replacement);
    }

    /// A copy of the seed with a few bytes overwritten. Unlike `damage` it keeps every offset, so it
    /// gets past the header of a binary format. Runs of zeros are mostly padding, and are left alone.
    fn overwrite(&mut self, seed: &[u8]) -> Vec<u8> {
        let used: Vec<usize> = (0..seed.len()).filter(|&at| seed[at] != 0).collect();
        let mut bytes = seed.to_vec();
        for _ in 0..=self.below(4) {
            let at = (used[self.below(used.len())] + self.below(4)).min(seed.len() - 1);
            let choices = [0, 0xFF, bytes[at] ^ 1 << self.below(8), self.below(256) as u8];
            bytes[at] = choices[self.below(choices.len())];
        }
        bytes
    }

    /// A copy of the seed with a few changes.
    fn damage(&mut self, seed: &[u8], seeds: &[(&str, Vec<u8>)]) -> Vec<u8> {
        let mut bytes = seed.to_vec();
        for _ in 0..=self.below(6) {
            let donor = if self.below(2) == 0 { seed } else { &seeds[self.below(seeds.len())].1 };
            self.mutate(&mut bytes, donor);
        }
        bytes
    }
}

/// Checks that no parser panics, that documents do not overlap, and that each can be fetched again.
fn check(file: &ScratchFile, bytes: &[u8]) {
    file.write(bytes);
    let ReadResult { found, outcome } = file.read();
    let case = || format!("{}: {}", file.path.display(), bytes.escape_ascii());
    for skipped in &outcome.skipped {
        assert!(!skipped.reason.contains(&Fault::Panicked.reason()), "{}", case());
    }
    for pair in found.windows(2) {
        let first = &pair[0].locator;
        let second = &pair[1].locator;
        if first.member == second.member {
            assert!(first.end() <= second.start(), "{}", case());
        }
    }
    if let Err(error) = originals(&file.places(&found), &mut |_, bytes| bytes.map(drop)) {
        panic!("{error} {}", case());
    }
}

#[test]
fn damaged_files_are_read_or_named_and_never_panic() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(100, |rounds| rounds.parse().unwrap());
    let seeds = seeds();
    let mut mutator = Mutator { counter: 0 };
    pool(1).install(|| {
        for (name, seed) in &seeds {
            let file = ScratchFile::new(name, seed);
            assert!(!file.read().found.is_empty(), "{name}");
            for _ in 0..rounds {
                check(&file, &mutator.damage(seed, &seeds));
                check(&file, &mutator.overwrite(seed));
            }
        }
    });
}
