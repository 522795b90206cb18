//! A made-up mail archive whose topics share no words, so that any sound method finds them.

use std::fmt::Write;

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
            for (turn, text) in [question, answer].into_iter().enumerate() {
                let author = PEOPLE[(number + thread + turn) % PEOPLE.len()];
                let address = author[..2].to_lowercase();
                let (day, month, year) = (1 + number * 2 + turn, MONTHS[thread], 2020 + number % 2);
                let id = |turn| format!("<{topic}.{thread}.{turn}@example.org>");
                let reply = if turn > 0 {
                    format!("In-Reply-To: {}\nSubject: Re:", id(0))
                } else {
                    "Subject:".into()
                };
                write!(
                    mbox,
                    "From {address}@example.org Mon Jan  6 10:00:00 2020\n\
                     From: {author} <{address}@example.org>\nMessage-ID: {}\n{reply} {subject}\n\
                     Date: {day} {month} {year} 10:00:00 +0000\n\n{text}\n\n",
                    id(turn)
                )
                .unwrap();
            }
        }
    }
    mbox
}
