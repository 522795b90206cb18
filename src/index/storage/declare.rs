//! Declaring the columns of a part of the index once, for reading, writing and committing.

use std::io;

use super::commit::{Commit, not_as_written};
use super::draft::Draft;

/// What a commit that adds to an index does with a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    /// It goes on at the end of the column's file.
    Append,
    /// It writes the whole column again, into a new file.
    Rewrite,
}

/// Something that an index can store under a name.
pub trait ColumnType: Sized {
    type Writer;
    fn open(commit: &Commit, name: &str) -> io::Result<Self>;
    fn writer(draft: &Draft, name: &str, update: Update) -> io::Result<Self::Writer>;
    /// All that has been written so far.
    fn written(writer: &mut Self::Writer) -> io::Result<Self>;
    fn finish(writer: Self::Writer, draft: &mut Draft, name: &str) -> io::Result<()>;
}

/// A column that older indexes lack. Every column that is added after format 1 must be of this
/// kind, so that those indexes still open.
impl<C: ColumnType> ColumnType for Option<C> {
    type Writer = Option<C::Writer>;

    fn open(commit: &Commit, name: &str) -> io::Result<Self> {
        if !commit.has_column(name) {
            return Ok(None);
        }
        Ok(Some(C::open(commit, name)?))
    }

    fn writer(draft: &Draft, name: &str, update: Update) -> io::Result<Self::Writer> {
        // The values of the earlier rows would be missing, so it stays absent until a rebuild.
        if update == Update::Append && draft.base_lacks(name) {
            return Ok(None);
        }
        Ok(Some(C::writer(draft, name, update)?))
    }

    fn written(writer: &mut Self::Writer) -> io::Result<Self> {
        writer.as_mut().map(C::written).transpose()
    }

    fn finish(writer: Self::Writer, draft: &mut Draft, name: &str) -> io::Result<()> {
        match writer {
            Some(writer) => C::finish(writer, draft, name),
            None => Ok(()),
        }
    }
}

/// Fails unless a column has as many values as there are things for it to describe.
pub fn expect_length(column: &str, found: usize, expected: usize) -> io::Result<()> {
    if found == expected { Ok(()) } else { Err(not_as_written(column)) }
}

/// Declares the private structs `Columns` and `ColumnWriters`, with a field for each line such as
/// `dates: Column<i64> = Append "dates",`. The text is the column's name on disk, which is part of
/// the format. The word before it is an [`Update`].
macro_rules! columns {
    ($($(#[$doc:meta])* $field:ident: $type:ty = $update:ident $name:literal,)+) => {
        struct Columns {
            $($(#[$doc])* $field: $type,)+
        }

        struct ColumnWriters {
            $($field: <$type as $crate::index::storage::ColumnType>::Writer,)+
        }

        impl Columns {
            fn open(commit: &$crate::index::storage::Commit) -> std::io::Result<Self> {
                use $crate::index::storage::ColumnType;
                Ok(Self { $($field: <$type>::open(commit, $name)?,)+ })
            }
        }

        impl ColumnWriters {
            fn new(draft: &$crate::index::storage::Draft) -> std::io::Result<Self> {
                use $crate::index::storage::{ColumnType, Update};
                Ok(Self { $($field: <$type>::writer(draft, $name, Update::$update)?,)+ })
            }

            /// All that has been written so far.
            #[allow(dead_code, reason = "not every part reads what it is writing")]
            fn map(&mut self) -> std::io::Result<Columns> {
                use $crate::index::storage::ColumnType;
                Ok(Columns { $($field: <$type>::written(&mut self.$field)?,)+ })
            }

            fn finish(self, draft: &mut $crate::index::storage::Draft) -> std::io::Result<()> {
                use $crate::index::storage::ColumnType;
                $(<$type>::finish(self.$field, draft, $name)?;)+
                Ok(())
            }
        }
    };
}

pub(in crate::index) use columns;
