//! Gmail's labels as the sources of a message. Takeout writes them in the language of the account.

use std::sync::LazyLock;

use foldhash::HashMap;

/// Gmail's own labels in many languages. The file says how it is laid out.
const TABLE: &str = include_str!("../../../../assets/gmail-labels.txt");

static KINDS: LazyLock<HashMap<String, LabelKind>> = LazyLock::new(|| {
    let columns = [LabelKind::State, LabelKind::Folder, LabelKind::Category];
    let mut kinds = HashMap::default();
    for line in TABLE.lines().filter(|line| !line.starts_with('#')) {
        for (cell, kind) in line.split('|').skip(1).zip(columns) {
            kinds.extend(cell.split(',').map(|label| (label.trim().to_lowercase(), kind)));
        }
    }
    kinds
});

/// In the order of how much a label says about where a message belongs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum LabelKind {
    Own,
    Folder,
    Category,
    State,
}

impl LabelKind {
    fn of(label: &str) -> Self {
        let label = label.to_lowercase();
        let is_category = |word: &str| KINDS.get(word) == Some(&Self::Category);
        match KINDS.get(&label) {
            // The word for a category counts only before the name of one.
            Some(Self::Category) => Self::Own,
            Some(&kind) => kind,
            None if label.split([' ', ':']).next().is_some_and(is_category) => Self::Category,
            None => Self::Own,
        }
    }
}

/// The labels that say where a message belongs, the most telling first.
pub fn sources(mut labels: Vec<String>) -> Vec<String> {
    // Gmail writes the user's labels after its own, which is all that there is to go by in a
    // language that the table lacks.
    if labels.iter().all(|label| LabelKind::of(label) == LabelKind::Own) {
        labels.reverse();
    }
    labels.retain(|label| LabelKind::of(label) != LabelKind::State);
    labels.sort_by_cached_key(|label| LabelKind::of(label));
    labels
}
