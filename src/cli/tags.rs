//! `tag` and `tags`.

use std::io::Write;

use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::args::{TagArgs, TagChanges, TagsArgs};
use super::invocation::{ExitStatus, Invocation};
use super::messages::warn;
use crate::browse::{
    ASIDE, Annotations, Edit, READ, Regular, Row, View, checked_tag_name, typed_note,
};
use crate::library::TagStore;
use crate::text::{counted, grouped, inert_line};

const REGULARS_NAMED: usize = 10;

pub fn tag(args: TagArgs, invocation: &Invocation, out: &mut dyn Write) -> Result<ExitStatus> {
    let TagArgs { changes, dry_run, scope } = args;
    // A bad name is refused before the sources are indexed.
    for name in changes.add.iter().chain(&changes.remove) {
        checked_tag_name(name)?;
    }
    let takes_back = changes.remove.iter().any(|name| name.trim().eq_ignore_ascii_case(ASIDE));
    let view =
        if takes_back { invocation.view_with_aside(scope)? } else { invocation.view(scope)? };
    let mut annotations = Annotations::clone(&*view.collection().readable_annotations()?);
    if view.is_empty() {
        return Ok(ExitStatus::NothingMatched);
    }

    let mut edits = edits_for(&changes, view.rows(), &annotations)?;
    if let Some(name) = &changes.name {
        edits.extend(view.collection().naming_pane(view.rows(), typed_note(name)));
    }
    if edits.iter().any(|edit| matches!(edit, Edit::Add { tag, .. } if tag == ASIDE)) {
        warn_of_regulars(&view)?;
    }
    if dry_run {
        writeln!(out, "nothing was changed; without --dry-run, this would have:")?;
    } else {
        invocation.with_progress(|_| TagStore::of(view.collection()).save(&edits))?;
    }
    for edit in edits {
        let before = annotations.clone();
        annotations.apply(std::slice::from_ref(&edit));
        writeln!(out, "{}", inert_line(&describe(&edit, &before, &annotations)))?;
    }
    Ok(ExitStatus::Done)
}

/// Spam panes often hold some real mail, which would go unnoticed.
fn warn_of_regulars(going: &View) -> Result<()> {
    let regulars = going.collection().regulars_among(going.rows())?;
    if regulars.is_empty() {
        return Ok(());
    }
    let documents = regulars.iter().map(|regular| regular.rows.len()).sum();
    let correspondents = counted(regulars.len(), "regular correspondent");
    warn(&format!("this includes {} from {correspondents}:", counted(documents, "document")));
    for Regular { author, rows, total } in regulars.iter().take(REGULARS_NAMED) {
        warn(&format!(
            "{:>9} of {} from {}",
            grouped(rows.len()),
            grouped(*total),
            inert_line(author)
        ));
    }
    Ok(())
}

fn edits_for(changes: &TagChanges, rows: &[Row], annotations: &Annotations) -> Result<Vec<Edit>> {
    let mut edits = Vec::new();
    let mut removed = Vec::new();
    for name in &changes.remove {
        let tag = annotations.tag_name(name)?;
        removed.push(tag.clone());
        edits.push(Edit::Remove { tag, rows: rows.to_vec() });
    }
    for name in &changes.add {
        let tag = annotations.tag_name(name)?;
        ensure!(!removed.contains(&tag), "{tag} can't be both added and removed");
        edits.push(Edit::Add { tag: tag.clone(), rows: rows.to_vec() });
        if let Some(note) = &changes.note {
            edits.push(Edit::NoteTag { tag, note: typed_note(note) });
        }
    }
    if let Some(note) = &changes.note
        && changes.add.is_empty()
    {
        let &[row] = rows else {
            bail!(
                "without --add, --note is for one document, but the scope has {}; \
                 choose one with --keep-id",
                grouped(rows.len())
            );
        };
        edits.push(Edit::NoteDocument { row, note: typed_note(note) });
    }
    if changes.read {
        edits.push(Edit::Add { tag: READ.to_owned(), rows: rows.to_vec() });
    }
    if changes.unread {
        edits.push(Edit::Remove { tag: READ.to_owned(), rows: rows.to_vec() });
    }
    Ok(edits)
}

/// What a change did, given the work before and after it.
fn describe(edit: &Edit, before: &Annotations, after: &Annotations) -> String {
    let changed =
        |tag: &str| counted(before.rows(tag).len().abs_diff(after.rows(tag).len()), "document");
    let total = |tag: &str| grouped(after.rows(tag).len());
    let verb = |text: &Option<String>| if text.is_some() { "saved" } else { "deleted" };
    match edit {
        Edit::Add { tag, .. } if tag == READ => format!("marked {} as read", changed(tag)),
        Edit::Remove { tag, .. } if tag == READ => format!("marked {} as unread", changed(tag)),
        Edit::Add { tag, .. } => format!("added {tag} to {} ({} in all)", changed(tag), total(tag)),
        Edit::Remove { tag, .. } => {
            format!("removed {tag} from {} ({} left)", changed(tag), total(tag))
        }
        Edit::Rename { tag, name } => format!("renamed {tag} to {name}"),
        Edit::NoteTag { tag, note } => format!("{} the note of {tag}", verb(note)),
        Edit::NoteDocument { note, .. } => format!("{} the document's note", verb(note)),
        Edit::NamePane { name, .. } => format!("{} the pane's name", verb(name)),
        Edit::Trail { name, is_deleted: true } => format!("deleted the trail {name}"),
        Edit::Trail { name, is_deleted: false } => format!("restored the trail {name}"),
    }
}

pub fn tags(args: TagsArgs, invocation: &Invocation, out: &mut dyn Write) -> Result<ExitStatus> {
    let request = invocation.request(args.source.sources, args.source.opening);
    let collection = invocation.open(&request)?;
    let annotations = collection.readable_annotations()?;
    if let [old, new] = args.rename.as_slice() {
        let edit = annotations.renaming(&annotations.tag_name(old)?, new)?;
        let after = TagStore::of(&collection).save(std::slice::from_ref(&edit))?;
        writeln!(out, "{}", inert_line(&describe(&edit, &annotations, &after)))?;
        return Ok(ExitStatus::Done);
    }

    for (name, tag) in annotations.tags() {
        if args.json {
            writeln!(
                out,
                "{}",
                json!({"name": name, "documents": tag.rows.len(), "note": tag.note})
            )?;
        } else {
            let note = tag.note.as_ref().map(|note| format!("  ({note})")).unwrap_or_default();
            writeln!(
                out,
                "{:>9}  {}",
                grouped(tag.rows.len()),
                inert_line(&format!("{name}{note}"))
            )?;
        }
    }
    if !args.json && annotations.tags().next().is_none() {
        writeln!(out, "no tags")?;
    }
    Ok(ExitStatus::Done)
}
