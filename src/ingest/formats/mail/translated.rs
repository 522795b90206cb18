//! Mail that Outlook saved as text, with the names of its headers in the user's language.

use crate::ingest::text::charset;
use crate::ingest::text::lines::split_line;

/// The headers, each with its names in German, French, Spanish, Portuguese, Italian, Dutch, the
/// Nordic languages, Polish, Russian, Japanese and Chinese.
const NAMES: [(&str, &str); 5] = [
    ("From", "Von|De|Da|Van|Från|Fra|Od|От|差出人|发件人"),
    (
        "Sent",
        "Gesendet|Envoyé|Enviado el|Enviado|Enviado em|Enviada em|Inviato|Verzonden|Skickat|Sendt|\
         Wysłano|Отправлено|送信日時|发送时间",
    ),
    ("To", "An|À|Para|A|Aan|Till|Til|Do|Кому|宛先|收件人"),
    ("Cc", "Cc|CC|Kopie|Kopia|Kopi|DW|Копия|抄送"),
    ("Subject", "Betreff|Objet|Asunto|Assunto|Oggetto|Onderwerp|Ämne|Emne|Temat|Тема|件名|主题"),
];

/// No name of the first header is longer, in any encoding.
const MAX_NAME_BYTES: usize = 12;

/// The message with its headers in English, if it opens with the sender and the time in another
/// language. Outlook puts a tab after each name.
pub fn with_english_headers(bytes: &[u8]) -> Option<Vec<u8>> {
    let has_tab = split_line(bytes).0.windows(2).take(MAX_NAME_BYTES).any(|pair| pair == b":\t");
    if !has_tab {
        return None;
    }
    let text = charset::decode(bytes, None);
    let mut lines = text.split_inclusive('\n');
    let mut message = String::with_capacity(text.len());
    for (index, line) in lines.by_ref().take_while(|line| !line.trim().is_empty()).enumerate() {
        let (name, value) = line.split_once(":\t").unwrap_or(("", line));
        let english = english_name(name.trim());
        if index < 2 && english != Some(NAMES[index].0) {
            return None;
        }
        // Any other line, such as the list of attachments, must not end the headers.
        match english {
            Some(english) => message.push_str(&format!("{english}: {value}")),
            None => message.push_str(&format!("Comments: {line}")),
        }
    }
    if message.lines().count() < 2 {
        return None;
    }
    message.push('\n');
    message.extend(lines);
    Some(message.into_bytes())
}

fn english_name(name: &str) -> Option<&'static str> {
    let found = NAMES.iter().find(|(_, others)| others.split('|').any(|other| other == name));
    found.map(|&(english, _)| english)
}
