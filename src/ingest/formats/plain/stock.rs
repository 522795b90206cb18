//! The titles that programs give a file when its author has given none.

/// In lower case, and without the numbers that may follow them.
const STOCK_TITLES: &str = "untitled|untitled document|untitled presentation|unknown|no title|title|\
    document|doc|word document|normal|blank|presentation|powerpoint presentation|slide|\
    no slide title|presentation title|document title|pptxgenjs presentation|\
    powerpoint-präsentation|präsentation|folie|kein folientitel|dokument|unbenannt|unbekannt|\
    présentation powerpoint|présentation|diapositive|sans titre|sans nom|inconnu|\
    presentación de powerpoint|diapositiva|documento|sin título|desconocido|\
    presentazione standard di powerpoint|presentazione di powerpoint|senza titolo|\
    apresentação do powerpoint|sem título|powerpoint-presentatie|dia|naamloos|\
    powerpoint-presentation|powerpoint-præsentation|powerpoint-presentasjon|powerpoint-esitys|\
    prezentacja programu powerpoint|slajd|prezentace aplikace powerpoint|powerpoint sunusu|\
    презентация powerpoint|слайд|документ|powerpoint 演示文稿|幻灯片|powerpoint 簡報|投影片|\
    powerpoint プレゼンテーション|スライド|powerpoint 프레젠테이션|슬라이드";

/// What printing to PDF puts before the name of the file.
const PRINTER_PREFIXES: [&str; 2] = ["microsoft word - ", "microsoft powerpoint - "];

/// A title with one of these endings is the name that the file once had.
const FILE_ENDINGS: [&str; 9] =
    [".doc", ".docx", ".ppt", ".pptx", ".odt", ".rtf", ".pdf", ".dvi", ".indd"];

pub fn is_stock_title(title: &str) -> bool {
    let title = title.to_lowercase();
    let bare = title.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ' || c == '-');
    STOCK_TITLES.split('|').any(|stock| stock == bare)
        || PRINTER_PREFIXES.iter().any(|prefix| title.starts_with(prefix))
        || FILE_ENDINGS.iter().any(|ending| title.ends_with(ending))
}
