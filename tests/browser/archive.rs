//! Made-up mail archives whose topics share no words, so that any sound method finds them.

/// Each topic's name, its number of threads, and its words.
const TOPICS: [(&str, usize, [&str; 6]); 4] = [
    ("compost", 12, ["worms", "mulch", "clippings", "peat", "manure", "leafmould"]),
    ("telescope", 10, ["eyepiece", "nebula", "tripod", "mirror", "comet", "aperture"]),
    ("sourdough", 8, ["flour", "crust", "oven", "yeast", "rye", "crumb"]),
    ("kayak", 6, ["paddle", "rapids", "estuary", "hull", "tide", "portage"]),
];
const PEOPLE: [&str; 5] = ["Ada Okoro", "Bo Lindqvist", "Cy Marsh", "Di Fontaine", "Ed Sato"];
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// A turn in a thread about a topic. Each answers the one before.
fn message(topic: usize, thread: usize, turn: usize, subject: &str, text: &str) -> String {
    let author = PEOPLE[(topic + thread + turn) % PEOPLE.len()];
    let address = format!("{}@example.org", author[..2].to_lowercase());
    let id = |turn| format!("<{}.{thread}.{turn}@example.org>", TOPICS[topic].0);
    let (day, month, year) = (1 + topic * 2 + turn, MONTHS[thread], 2020 + topic % 2);
    let subject = match turn {
        0 => format!("Subject: {subject}"),
        _ => format!("In-Reply-To: {}\nSubject: Re: {subject}", id(turn - 1)),
    };
    format!(
        "From {address} Mon Jan  6 10:00:00 2020\nFrom: {author} <{address}>\n\
         Message-ID: {}\n{subject}\nDate: {day} {month} {year} 10:00:00 +0000\n\n{text}\n\n",
        id(turn)
    )
}

/// 72 messages: a question and its answer in each of 36 threads.
pub fn club() -> String {
    let mut mbox = String::new();
    for (number, (topic, threads, words)) in TOPICS.into_iter().enumerate() {
        for thread in 0..threads {
            let word = |offset: usize| words[(thread + offset * (1 + thread / 6)) % words.len()];
            let subject = format!("{}, {topic}, {}", word(0), word(1));
            let question = format!("Is it the {topic}, or the {}, or the {}?", word(1), word(2));
            let answer =
                format!("> {question}\n> Or not?\n\nThe {}, and then the {topic}.", word(0));
            mbox += &message(number, thread, 0, &subject, &question);
            mbox += &message(number, thread, 1, &subject, &answer);
        }
    }
    mbox
}

/// One thread a topic, in which each word is rarer than the one before. That leaves the clustering
/// no choices, so snapshots change only when the screens do.
pub fn four_threads() -> String {
    let mut mbox = String::new();
    for (number, (topic, turns, words)) in TOPICS.into_iter().enumerate() {
        for turn in 0..turns {
            let said = &words[..(turns - turn - 1).min(words.len())];
            let text: String = said.iter().map(|word| format!(" Or the {word}?")).collect();
            let text = format!("Is it the {topic}?{text}");
            mbox += &message(number, number * 3, turn, &format!("About the {topic}"), &text);
        }
    }
    mbox
}
