//! Finding where a JSON file keeps its records.

use std::ops::Range;

use anyhow::{Result, ensure};

use crate::ingest::format::Source;
use crate::ingest::formats::json::{self, Json, first_key, tokens};
use crate::ingest::formats::lines;
use crate::ingest::formats::records::roles::{self, Role, is_sure};
use crate::ingest::formats::records::{Finding, Head};

/// A key, and where its value lies. The value may be cut off by the end of the head.
struct Member<'a> {
    key: &'a str,
    value: Range<usize>,
}

/// The members of the object that starts at `start`.
fn members(bytes: &[u8], start: usize) -> Vec<Member<'_>> {
    let (mut members, mut at) = (Vec::new(), start + 1);
    while let Some(key) = tokens(&bytes[at..]).next().filter(|key| bytes[at + key.start] == b'"') {
        let name = str::from_utf8(&bytes[at + key.start + 1..at + key.end - 1]).unwrap_or_default();
        at += key.end;
        let Some(first) = tokens(&bytes[at..]).next() else { break };
        let end = json::value(&bytes[at..]).map_or(bytes.len(), |value| at + value.end);
        members.push(Member { key: name, value: at + first.start..end });
        at = end;
    }
    members
}

pub fn recognise(head: &Head) -> Result<Option<Finding>> {
    let (bytes, content) = (head.bytes, head.content());
    let opening: Vec<Range<usize>> = tokens(content).take(2).collect();
    let signs: Vec<u8> = opening.iter().map(|token| content[token.start]).collect();
    let is_named_lines = matches!(head.extension, "jsonl" | "ndjson" | "jsonlines");
    let is_json = match signs[..] {
        [b'{', b'"'] | [b'[', b'{'] => true,
        [b'{' | b'[', ..] => {
            head.extension == "json"
                || json::value(content)
                    .is_some_and(|value| content[value.end..].trim_ascii().is_empty())
                    && signs[1] != b'['
        }
        _ => false,
    };
    if !is_json {
        ensure!(
            head.extension != "json",
            "not valid JSON: it opens with neither an array nor an object"
        );
        return Ok(is_named_lines.then(|| head.study(Json::Lines, head.start, |_| {})));
    }
    let start = head.start + opening[0].start;
    let first = json::value(&bytes[start..]).map_or(bytes.len(), |value| start + value.end);
    let line = lines::cut(&bytes[start..], true).map_or(0, |cut| cut.piece.end) + start;
    let after_line = bytes[line..].trim_ascii_start();
    // The first line may be the one that is broken.
    let is_lines = if signs[0] == b'{' {
        line > start + 1
            && (after_line.starts_with(b"{")
                && !bytes[..line].ends_with(b"[")
                && (first <= line || !bytes[..line].ends_with(b","))
                || is_named_lines && first <= line)
    } else {
        first == line && after_line.starts_with(b"[") && signs.get(1) != Some(&b'{')
    };
    let array =
        |open: usize| Json::Values { first_key: first_key(&bytes[open + 1..]).map(<[u8]>::to_vec) };
    let wanted = head.options.record.as_deref();
    Ok(Some(if signs[0] == b'[' && !is_lines {
        head.study(array(start), start + 1, |_| {})
    } else if signs[0] == b'{'
        && (wanted.is_some() || !is_lines)
        && let Some((key, open)) = find_array(&bytes[..first], start, wanted, 0)
    {
        let title =
            members(&bytes[..first], start).into_iter().find(|member| member.key == "title");
        let title = title.and_then(|title| serde_json::from_slice(&bytes[title.value]).ok());
        head.study(array(open), open + 1, |many| {
            many.notes.push(format!("a document for each item of {key:?}"));
            many.source = title
                .filter(|title: &String| !title.trim().is_empty())
                .map_or(Source::File, Source::Named);
        })
    } else if is_lines {
        head.study(Json::Lines, start, |_| {})
    } else if is_keyed(&bytes[..first], start)? {
        head.study(Json::Members, start + 1, |_| {})
    } else {
        let is_alone = bytes[first..].trim_ascii().is_empty();
        head.study(Json::Values { first_key: None }, start, |many| {
            many.source = if is_alone { Source::Folder } else { Source::File }
        })
    }))
}

/// The key and opening bracket of the array of records that makes up most of an object.
fn find_array<'a>(
    bytes: &'a [u8],
    start: usize,
    wanted: Option<&str>,
    depth: usize,
) -> Option<(&'a str, usize)> {
    let members = members(bytes, start);
    let opens = |member: &Member, bracket: u8| bytes[member.value.start] == bracket;
    if let Some(named) = members.iter().find(|member| {
        opens(member, b'[') && wanted.is_some_and(|wanted| roles::same_name(wanted, member.key))
    }) {
        return Some((named.key, named.value.start));
    }
    // An article with its comments is still one article.
    let is_text = |member: &Member| opens(member, b'"') && is_sure(member.key, Role::Text);
    if wanted.is_none() && members.iter().any(is_text) {
        return None;
    }
    let holds_records = |member: &&Member| {
        opens(member, b'[') && first_key(&bytes[member.value.start + 1..]).is_some()
    };
    let largest = members
        .iter()
        .filter(|member| holds_records(member) || opens(member, b'{'))
        .max_by_key(|member| member.value.len())?;
    if opens(largest, b'{') {
        let is_most = largest.value.len() * 2 > bytes.len() - start && depth < 4;
        return is_most.then(|| {
            find_array(&bytes[..largest.value.end], largest.value.start, wanted, depth + 1)
        })?;
    }
    let key = |member: &Member| first_key(&bytes[member.value.start + 1..]);
    let mut alike =
        members.iter().filter(holds_records).filter(|member| key(member) == key(largest));
    let size: usize = alike.clone().map(|member| member.value.len()).sum();
    let is_detail = roles::is_metadata(largest.key)
        && members.iter().any(|member| roles::is_known(member.key) && opens(member, b'"'));
    let first = alike.next().filter(|_| size * 3 > bytes.len() - start && !is_detail)?;
    Some((first.key, first.value.start))
}

/// Whether an object maps ids to records. One that maps column names to columns is refused.
fn is_keyed(bytes: &[u8], start: usize) -> Result<bool> {
    let members = members(bytes, start);
    let keys: Vec<_> =
        members.iter().map(|member| first_key(&bytes[member.value.clone()])).collect();
    let is_column = |(member, key): (&Member, &Option<&[u8]>)| {
        *key == Some(b"\"0\"") || bytes[member.value.start] == b'['
    };
    let by_columns = members.iter().zip(&keys).all(is_column)
        && members.iter().filter(|member| roles::is_known(member.key)).count() >= 2;
    ensure!(
        !by_columns,
        "JSON written a column at a time; write it as records (in pandas, orient=\"records\")"
    );
    let are_ids = !members.iter().any(|member| roles::is_known(member.key));
    let alike = keys.iter().filter(|key| key.is_some() && **key == keys[0]).count();
    Ok(are_ids && keys.len() >= 2 && alike * 2 > keys.len())
}
