//! The names of months and zones, and the years and offsets that are believable.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use foldhash::HashMap;
use jiff::civil::DateTime;
use jiff::tz::Offset;

/// A number outside this range is more likely a quantity or an id than a year.
pub const YEARS: RangeInclusive<i32> = 1000..=2200;

/// No zone is further from Greenwich than this.
pub const MAX_OFFSET_HOURS: i32 = 14;

/// The names of the months in English, German, French, Spanish, Italian, Portuguese, Dutch, the
/// Nordic languages, Polish, Czech, Turkish and Russian, with the short forms that are no prefixes.
const MONTH_NAMES: [&str; 12] = [
    "january januar jänner janvier enero gennaio janeiro januari tammikuuta styczeń stycznia leden \
     ledna ocak январь января",
    "february februar février fevrier febrero febbraio fevereiro februari helmikuuta luty lutego \
     únor února şubat февраль февраля",
    "march märz maerz mrz mars marzo março marco maart mrt marts maaliskuuta marzec marca březen \
     března mart марта",
    "april avril abril aprile huhtikuuta kwiecień kwietnia duben dubna nisan апрель апреля",
    "may mai mayo maggio maio mei maj toukokuuta maja květen května mayıs май мая",
    "june juni juin junio giugno junho kesäkuuta czerwiec czerwca červen června haziran июнь июня",
    "july juli juillet julio luglio julho heinäkuuta lipiec lipca červenec července temmuz июль \
     июля",
    "august août aout agosto augustus augusti elokuuta sierpień sierpnia srpen srpna ağustos \
     августа",
    "september septembre septiembre setiembre settembre setembro syyskuuta wrzesień września září \
     eylül сентябрь сентября",
    "october oktober octobre octubre ottobre outubro lokakuuta październik października říjen \
     října ekim октябрь октября",
    "november novembre noviembre novembro marraskuuta listopada listopadu kasım ноябрь ноября",
    "december dezember décembre decembre diciembre dicembre dezembro desember joulukuuta grudzień \
     grudnia prosinec prosince aralık декабрь декабря",
];

/// No language shortens a month to fewer letters.
const MIN_MONTH_LETTERS: usize = 3;

/// Each month's names, and every way to cut them short. A start that two months share, as `mar`,
/// goes to the earlier one.
static MONTHS: LazyLock<HashMap<&str, i32>> = LazyLock::new(|| {
    let mut months = HashMap::default();
    for (month, names) in (1..).zip(MONTH_NAMES) {
        for name in names.split_whitespace() {
            for (at, letter) in name.char_indices().skip(MIN_MONTH_LETTERS - 1) {
                months.entry(&name[..at + letter.len_utf8()]).or_insert(month);
            }
        }
    }
    months
});

/// The words that may stand beside a year or between the numbers of a date without casting doubt
/// on it.
const FILLER_WORDS: &str = "c ca circa de del of in on year r г года 年 月 년 월 spring summer autumn \
    fall winter mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday";

/// The words that join the two ends of a range.
const RANGE_WORDS: &str = "to through until and bis au al";

/// The marks of a twelve-hour clock that follow the time, and the East Asian ones that precede it.
const MORNING_WORDS: &str = "am a vorm morgens mañana manhã madrugada ص";
const AFTERNOON_WORDS: &str = "pm p nachm abends tarde noche noite م";
const MORNING_PREFIXES: [&str; 6] = ["上午", "凌晨", "清晨", "早上", "午前", "오전"];
const AFTERNOON_PREFIXES: [&str; 6] = ["下午", "中午", "傍晚", "晚上", "午後", "오후"];

#[derive(Clone, Copy)]
pub enum HalfOfDay {
    Morning,
    Afternoon,
}

/// Zone names with their hours east of Greenwich. Others count as UTC, as RFC 5322 advises.
#[rustfmt::skip]
const ZONES: [(&str, i32); 26] = [
    ("est", -5), ("edt", -4), ("cst", -6), ("cdt", -5), ("mst", -7), ("mdt", -6), ("pst", -8),
    ("pdt", -7), ("hst", -10), ("bst", 1), ("cet", 1), ("met", 1), ("mez", 1), ("cest", 2),
    ("mest", 2), ("mesz", 2), ("eet", 2), ("eest", 3), ("msk", 3), ("hkt", 8), ("jst", 9),
    ("kst", 9), ("aest", 10), ("aedt", 11), ("nzst", 12), ("nzdt", 13),
];

/// The month, from 1 to 12, that a word in lower case names.
pub fn month_number(word: &str) -> Option<i32> {
    MONTHS.get(word).copied()
}

fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

pub fn is_filler(word: &str) -> bool {
    is_among(word, FILLER_WORDS)
}

pub fn joins_range(word: &str) -> bool {
    is_among(word, RANGE_WORDS)
}

/// The half of the day that a word in lower case names. Before the time, `am` is German for "on".
pub fn half_of_day(word: &str, follows_time: bool) -> Option<HalfOfDay> {
    let names = |words: &str, prefixes: &[&str]| {
        (follows_time && is_among(word, words)) || prefixes.iter().any(|mark| word.ends_with(mark))
    };
    if names(MORNING_WORDS, &MORNING_PREFIXES) {
        Some(HalfOfDay::Morning)
    } else if names(AFTERNOON_WORDS, &AFTERNOON_PREFIXES) {
        Some(HalfOfDay::Afternoon)
    } else {
        None
    }
}

/// The seconds east of Greenwich of a named zone.
pub fn zone_offset(word: &str) -> Option<i32> {
    let (_, hours) = ZONES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))?;
    Some(hours * 3600)
}

/// The seconds since 1970 of a local time that is `offset` seconds east of Greenwich.
pub fn to_seconds(local: DateTime, offset: i32) -> Option<i64> {
    let offset = Offset::from_seconds(offset).ok()?;
    Some(offset.to_timestamp(local).ok()?.as_second())
}
