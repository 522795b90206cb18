//! Two versions of a program, the later with more columns, take turns at one index.

use std::path::Path;

use tantivy::schema::Schema;

use super::{Column, ColumnType, Commit, Draft, Lists, ListsWriter, Mark, Update, WriteLock};
use crate::index::{About, Damaged};
use crate::progress::Progress;

/// Commits whatever `write` writes, on top of the last commit if `append` is set.
fn commit(folder: &Path, append: bool, write: impl FnOnce(&mut Draft)) {
    let lock = WriteLock::new(folder, &Progress::default()).unwrap();
    let base = append.then(|| Commit::read(folder).unwrap());
    let mut draft = Draft::new(&lock, base.as_ref(), Schema::builder().build(), false).unwrap();
    write(&mut draft);
    draft.commit(Vec::new(), About::default()).unwrap();
}

mod earlier {
    use super::*;

    crate::index::storage::columns! {
        numbers: Column<u32> = Append "numbers",
    }

    pub fn add(folder: &Path, append: bool, number: u32) {
        commit(folder, append, |draft| {
            let mut writers = ColumnWriters::new(draft).unwrap();
            writers.numbers.push(number).unwrap();
            writers.finish(draft).unwrap();
        });
    }

    pub fn read(folder: &Path) -> std::io::Result<Vec<u32>> {
        Ok(Columns::open(&Commit::read(folder).unwrap())?.numbers.to_vec())
    }
}

mod later {
    use super::*;

    crate::index::storage::columns! {
        numbers: Column<u32> = Append "numbers",
        squares: Option<Column<u32>> = Append "squares",
        latest: Option<Lists<u8>> = Rewrite "latest",
    }

    #[derive(Debug, PartialEq)]
    pub struct Stored {
        pub numbers: Vec<u32>,
        pub squares: Option<Vec<u32>>,
        pub latest: Option<String>,
    }

    pub fn add(folder: &Path, append: bool, number: u32) {
        commit(folder, append, |draft| {
            let mut writers = ColumnWriters::new(draft).unwrap();
            writers.numbers.push(number).unwrap();
            if let Some(squares) = &mut writers.squares {
                squares.push(number * number).unwrap();
            }
            if let Some(latest) = &mut writers.latest {
                latest.push(number.to_string().as_bytes()).unwrap();
            }
            writers.finish(draft).unwrap();
        });
    }

    pub fn read(folder: &Path) -> std::io::Result<Stored> {
        let columns = Columns::open(&Commit::read(folder).unwrap())?;
        Ok(Stored {
            numbers: columns.numbers.to_vec(),
            squares: columns.squares.map(|squares| squares.to_vec()),
            latest: columns.latest.map(|latest| latest.text(0).unwrap().to_owned()),
        })
    }
}

fn contents(numbers: &[u32], squares: Option<&[u32]>, latest: Option<&str>) -> later::Stored {
    later::Stored {
        numbers: numbers.to_vec(),
        squares: squares.map(<[u32]>::to_vec),
        latest: latest.map(str::to_owned),
    }
}

#[test]
fn an_index_opens_and_grows_without_the_columns_that_were_added_later() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    earlier::add(folder, false, 2);
    assert_eq!(later::read(folder).unwrap(), contents(&[2], None, None));

    // A column that is rewritten arrives with any update, and one that is appended to with a rebuild.
    later::add(folder, true, 3);
    assert_eq!(later::read(folder).unwrap(), contents(&[2, 3], None, Some("3")));
    later::add(folder, false, 4);
    later::add(folder, true, 5);
    assert_eq!(later::read(folder).unwrap(), contents(&[4, 5], Some(&[16, 25]), Some("5")));
}

#[test]
fn an_earlier_version_drops_the_columns_that_it_cannot_keep_true() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    later::add(folder, false, 2);
    assert_eq!(earlier::read(folder).unwrap(), [2]);
    earlier::add(folder, true, 3);
    assert_eq!(later::read(folder).unwrap(), contents(&[2, 3], None, None));
}

/// An index whose one column has grown over two commits, with the lowest bit of one number flipped
/// between them.
fn grown_around_damage(folder: &Path, count: u32, damaged: usize) -> anyhow::Result<()> {
    let write = |base: Option<Commit>| {
        let lock = WriteLock::new(folder, &Progress::default())?;
        let mut draft = Draft::new(&lock, base.as_ref(), Schema::builder().build(), false)?;
        let mut numbers = Column::<u32>::writer(&draft, "numbers", Update::Append)?;
        numbers.extend(&(0..count).collect::<Vec<_>>())?;
        Column::finish(numbers, &mut draft, "numbers")?;
        draft.commit(Vec::new(), About::default())
    };
    write(None)?;
    let mut bytes = std::fs::read(folder.join("numbers.1.col"))?;
    bytes[damaged * 4] ^= 1;
    std::fs::write(folder.join("numbers.1.col"), bytes)?;
    write(Some(Commit::read(folder)?))
}

#[test]
fn only_the_blocks_that_are_read_are_verified_and_an_append_keeps_their_checksums() {
    let folder = tempfile::tempdir().unwrap();
    grown_around_damage(folder.path(), 3000, 1500).unwrap();
    let numbers = Column::<u32>::open(&Commit::read(folder.path()).unwrap(), "numbers").unwrap();
    assert_eq!([numbers[1023], numbers[2048], numbers[5999]], [1023, 2048, 2999]);
    assert!(!Mark::Suspect.is_set(folder.path()));

    assert_eq!(numbers.item(1024), Err(Damaged));
    assert_eq!(numbers.slice(1000..1025), Err(Damaged));
    assert!(Damaged::catch(|| Ok(numbers[1500])).unwrap_err().is::<Damaged>());
    assert!(Damaged::catch(|| Ok(numbers.to_vec())).unwrap_err().is::<Damaged>());
    assert!(Mark::Suspect.is_set(folder.path()));
}

#[test]
fn an_append_does_not_vouch_for_damage_in_the_block_that_it_extends() {
    let folder = tempfile::tempdir().unwrap();
    assert!(grown_around_damage(folder.path(), 3000, 2500).unwrap_err().is::<Damaged>());
}

#[test]
fn an_optional_column_that_was_lost_is_damage() {
    let folder = tempfile::tempdir().unwrap();
    later::add(folder.path(), false, 2);
    std::fs::remove_file(folder.path().join("squares.1.col")).unwrap();
    assert!(later::read(folder.path()).is_err());
}

#[test]
fn a_column_that_is_absent_or_ends_within_an_item_is_damage() {
    let folder = tempfile::tempdir().unwrap();
    commit(folder.path(), false, |_| {});
    assert!(earlier::read(folder.path()).is_err());

    commit(folder.path(), false, |draft| {
        let mut bytes = Column::<u8>::writer(draft, "numbers", Update::Rewrite).unwrap();
        bytes.extend(&[1, 2, 3]).unwrap();
        Column::finish(bytes, draft, "numbers").unwrap();
    });
    assert!(earlier::read(folder.path()).is_err());
}

#[test]
fn lists_whose_offsets_would_not_fit_in_32_bits_are_refused() {
    let file = || tempfile::tempfile().unwrap();
    let mut lists = ListsWriter::<u8>::unnamed(file(), file()).unwrap();
    lists.push(&[7]).unwrap();
    // Zeros that are never read take no memory.
    let error = lists.push(&vec![0; u32::MAX as usize]).unwrap_err();
    assert!(error.to_string().contains("too many words"));
    assert_eq!(lists.map().unwrap().items(), [7]);
}
