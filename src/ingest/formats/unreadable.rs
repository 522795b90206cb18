//! Naming the formats that cannot be read, with a way to convert those that hold documents.

const CONVERT: &str = "convert it with `libreoffice --convert-to docx` (or csv, for a spreadsheet)";

/// Why a file that starts with these bytes cannot be read, or `None` if it is text.
pub fn reason(head: &[u8], extension: &str) -> Option<String> {
    let is_binary = is_binary(head);
    let known = match head {
        [b'{', b'\\', b'r', b't', b'f', ..] => return Some(format!("an RTF document; {CONVERT}")),
        [b'%', b'!', b'P', b'S', ..] => "PostScript; convert it with `ps2pdf`",
        _ if head.starts_with(b"BABYL OPTIONS") => {
            "an Rmail Babyl file; convert it with `M-x unrmail` in Emacs"
        }
        _ if head.starts_with(b"// <!-- <mdb:mork") => "a mail program's own bookkeeping",
        _ if extension == "svg" => "a picture",
        _ if !is_binary => return None,
        [b'!', b'B', b'D', b'N', ..] => {
            "an Outlook PST or OST file; convert it with `readpst -r FILE` (from libpst)"
        }
        [0xD0, 0xCF, 0x11, 0xE0, ..] if extension == "msg" => {
            "an Outlook message; convert it with `msgconvert`"
        }
        [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            return Some(format!("an old or encrypted Office document; {CONVERT}"));
        }
        [0xCF, 0xAD, 0x12, 0xFE, ..] => "an Outlook Express mailbox; convert it with `undbx`",
        [0x78, 0x9F, 0x3E, 0x22, ..] => "an Outlook TNEF attachment; unpack it with `tnef`",
        [b'7', b'z', 0xBC, 0xAF, ..] => "a 7-Zip archive; unpack it with `7z x`",
        [b'R', b'a', b'r', b'!', ..] => "a RAR archive; unpack it with `unar`",
        [0x1F, 0x9D, ..] => "packed by compress; unpack it with `gzip -d`",
        [0x04, 0x22, 0x4D, 0x18, ..] => "packed by LZ4; unpack it with `lz4 -d`",
        [b'P', b'A', b'R', b'1', ..] => {
            "a Parquet table; export it as CSV or JSON Lines, with DuckDB for one"
        }
        _ if head.starts_with(b"SQLite format") => {
            "an SQLite database; export a table with `sqlite3 -header -csv`"
        }
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            "UTF-32 text; convert it with `iconv -f UTF-32 -t UTF-8`"
        }
        [0xFF, 0xD8, 0xFF, ..] | [0x89, b'P', b'N', b'G', ..] | [b'G', b'I', b'F', b'8', ..] => {
            "a picture"
        }
        _ => "not text, nor any format that can be read",
    };
    Some(known.to_owned())
}

/// Whether the bytes hold more control characters than text does.
pub fn is_binary(head: &[u8]) -> bool {
    let head = &head[..head.len().min(4096)];
    let odd = head.iter().filter(|byte| matches!(byte, 0..=6 | 14..=25 | 28..=31)).count();
    odd > 2 + head.len() / 50 || head[..head.len().min(16)].contains(&0)
}
