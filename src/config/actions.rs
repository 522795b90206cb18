//! The one table of what keys do. The keymap, the help and the hint line are all made from it.

/// The screens of the browser, as the table below names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScreenKind {
    Panes,
    List,
    Reader,
    Tree,
    Tags,
    Timeline,
    People,
    Pairs,
    Compare,
}

impl ScreenKind {
    pub fn help_title(self) -> &'static str {
        match self {
            Self::Panes => "Keys for the panes",
            Self::List => "Keys for a list",
            Self::Reader => "Keys for the reader",
            Self::Tree => "Keys for the tree",
            Self::Timeline => "Keys for the timeline",
            Self::People => "Keys for the people",
            Self::Pairs => "Keys for a person's pairs",
            Self::Compare => "Keys for a comparison",
            Self::Tags => "Keys for the tags",
        }
    }
}

/// An action's row in the table.
pub struct ActionInfo {
    pub action: Action,
    /// Its name in the configuration.
    pub name: &'static str,
    /// The heading under which the help lists it.
    pub group: &'static str,
    /// Separated by spaces.
    pub(super) default_keys: &'static str,
    meanings: &'static [Meaning],
}

/// What an action does on some screens.
pub struct Meaning {
    /// An empty list stands for every screen that no earlier meaning names.
    screens: &'static [ScreenKind],
    /// A word or two for the hint line.
    pub hint: &'static str,
    /// A phrase for the help.
    pub description: &'static str,
}

impl Action {
    pub fn info(self) -> &'static ActionInfo {
        &ACTIONS[self as usize]
    }

    /// What it does on a screen, if it does anything there.
    pub fn meaning(self, screen: ScreenKind) -> Option<&'static Meaning> {
        let mut meanings = self.info().meanings.iter();
        meanings.find(|meaning| meaning.screens.is_empty() || meaning.screens.contains(&screen))
    }
}

/// Declares `Action` and `ACTIONS`. A row is written as the variant, its name and its default keys,
/// followed by one or more meanings: `[screens] "hint" "description"`. A meaning for `[]` holds on
/// every other screen, so a new screen has those keys from the start.
macro_rules! actions {
    ($($group:literal { $($action:ident $name:literal $keys:literal
        $([$($screen:ident)*] $hint:literal $description:literal)+;)+ })+) => {
        /// Something that a key can do.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action { $($($action),+),+ }

        /// Every action, in the order of the enum and of the help.
        pub const ACTIONS: &[ActionInfo] = &[$($(ActionInfo {
            action: Action::$action,
            name: $name,
            group: $group,
            default_keys: $keys,
            meanings: &[$(Meaning {
                screens: &[$(ScreenKind::$screen),*],
                hint: $hint,
                description: $description,
            }),+],
        }),+),+];
    };
}

actions! {
    "Choose" {
        Mark "mark" "space"
            [Panes] "mark" "mark the pane or topic; 1 to 9 mark panes"
            [List] "mark" "mark the document, or all in a folded row"
            [Tree] "mark" "mark the node"
            [Timeline] "mark" "mark the bar, band or burst"
            [People] "mark" "mark the person"
            [Reader] "page" "a page down, then the next document";
        MarkAll "mark-all" "*" [Panes List] "all" "mark all, or none";
        Open "open" "enter"
            [Panes Tree Timeline People Pairs Compare] "gather" "gather what is marked, and scatter it"
            [List] "read" "read the document"
            [Tags] "open" "list the tag's documents";
        Drop "drop" "x"
            [Panes] "drop" "drop what is marked, scatter the rest"
            [List] "drop" "drop it; among similar ones: unwanted"
            [Tags] "delete" "delete the tag";
        Documents "documents" "d" [Panes Tree Timeline People Pairs Compare] "documents" "list the documents";
        Scatter "scatter" "s"
            [List] "scatter" "scatter the list, or what is marked"
            [Tags] "scatter" "scatter the tag's documents";
        Undo "undo" "u backspace" [] "undo" "undo a step";
        Redo "redo" "U ctrl-r" [] "redo" "redo a step";
    }
    "Find" {
        Search "search" "/"
            [Panes List Tree Timeline] "search" "search this set"
            [People] "find" "find a name or address"
            [Reader] "find" "find in the text";
        NextMatch "next-match" "n" [Reader] "next match" "the next match";
        PreviousMatch "previous-match" "N" [Reader] "previous match" "the previous match";
        NextUnread "next-unread" "." [List Reader] "unread" "the list's next unread document";
        Similar "similar" "m" [Panes List Reader] "similar" "more like this";
        SimilarText "similar-text" "M" [] "like text" "more like a text you type, in all documents";
        Filter "filter" "f" [Panes List Tree Timeline] "filter" "filter by source, author, date, tag or field";
        Widen "widen" "W" [Panes List] "widen" "widen to threads, or search differently";
    }
    "Look" {
        Detail "detail" "i"
            [Panes] "detail" "the pane at length"
            [People] "pairs" "whom the person exchanges documents with"
            [List Reader] "why" "why the document is here";
        Tree "tree" "t"
            [Panes List] "tree" "the set as a tree"
            [Tree] "other way" "build it top-down or bottom-up";
        Timeline "timeline" "D" [Panes List] "timeline" "the set over time, with its bursts";
        People "people" "O" [Panes List] "people" "the people who wrote the set";
        Compare "compare" "V"
            [Panes List] "compare" "compare periods, queries, tags or people"
            [People] "compare" "compare two marked people, or one with the rest";
        Fold "fold" "z tab"
            [List] "unfold" "fold or unfold the thread or repeats"
            [Tree] "fold" "fold or unfold the node"
            [Reader] "quotes" "fold or unfold quotes";
        FoldAll "fold-all" "Z" [List Tree] "fold all" "fold or unfold everything";
        Order "order" "o" [List] "order" "order by centrality, date, size, people or score";
        Sidebar "sidebar" "p"
            [Panes People] "detail" "show or hide the detail pane"
            [List] "preview" "show or hide the preview"
            [Reader] "outline" "show or hide the thread's outline";
        Next "next" "J"
            [Panes] "topics" "the pane's next topic"
            [Timeline] "bursts" "the next burst"
            [Reader] "next" "the list's next document";
        Previous "previous" "K"
            [Panes] "previous topic" "the pane's previous topic"
            [Timeline] "previous burst" "the previous burst"
            [Reader] "previous" "the list's previous document";
        Headers "headers" "H" [Reader] "headers" "all headers and fields";
        Raw "raw" "v" [Reader] "raw" "the raw message or record";
        Pager "pager" "P" [List Reader] "pager" "open in $PAGER";
        Editor "editor" "E" [List Reader] "editor" "open a copy in $EDITOR";
        Report "report" "!" [] "report" "what was read and what was skipped";
    }
    "Cluster" {
        More "more" "+ =" [Panes] "more" "more clusters" [Timeline] "zoom" "zoom in";
        Fewer "fewer" "-" [Panes] "fewer" "fewer clusters" [Timeline] "out" "zoom out";
        Seed "seed" "r" [Panes] "reseed" "scatter with another seed";
        Algorithm "algorithm" "a" [Panes] "algorithm" "choose the algorithm and its options";
        Weighting "weighting" "w" [Panes] "weighting" "weigh terms by information or frequency";
        Ban "ban" "b" [Panes] "ban" "ban words, or allow them again";
    }
    "Keep" {
        Collect "collect" "c" [] "collect" "put into the basket, or take out";
        Basket "basket" "C" [] "basket" "list the basket";
        Tag "tag" "#" [Panes List Reader Tree Timeline People Pairs Compare] "tag" "give a tag, or take it away";
        Tags "tags" "L" [] "tags" "list your tags";
        Note "note" "\""
            [List Reader] "note" "write a note on the document"
            [Tags] "note" "write a note on the tag";
        Rename "rename" "@"
            [Panes] "rename" "give the pane a name of your own"
            [Tags] "rename" "rename the tag";
        Aside "aside" "X" [Panes List Reader Tree] "set aside" "set aside for good, or take back";
        UndoChange "undo-change" "<" [] "undo" "undo a change to tags, notes or the basket";
        RedoChange "redo-change" ">" [] "redo" "redo that change";
        Export "export" "e" [] "export" "export what is marked, else all in view";
        Pipe "pipe" "|" [] "pipe" "pipe the same to a command";
        Copy "copy" "y"
            [Panes] "copy" "copy the digest"
            [List] "copy" "copy ids and titles"
            [Reader] "copy" "copy the text";
        CommandLine "command-line" "Y" [] "command" "the command line for this set";
        Attachments "attachments" "A" [Reader] "attachments" "save attachments";
        Trails "trails" "T" [] "trails" "name this trail; open or delete others";
        Resume "resume" "R" [] "resume" "resume last time's trail; leave a preview";
    }
    "Move" {
        Up "up" "k up" [] "up" "up";
        Down "down" "j down" [] "down" "down";
        Left "left" "h left"
            [Panes Compare] "left" "left"
            [Timeline] "earlier" "the bar before"
            [List Tree] "fold" "fold"
            [Reader] "up thread" "the thread's previous message";
        Right "right" "l right"
            [Panes] "right" "right"
            [Compare] "side" "the next side"
            [Timeline] "period" "the next bar"
            [List Tree] "unfold" "unfold"
            [Reader] "down thread" "the thread's next message";
        PageUp "page-up" "pgup ctrl-b" [] "page up" "a page up";
        PageDown "page-down" "pgdn ctrl-f" [] "page down" "a page down";
        First "first" "g home" [] "first" "to the start";
        Last "last" "G end" [] "last" "to the end";
    }
    "Program" {
        Help "help" "? f1" [] "help" "this help";
        Cancel "cancel" "esc" [] "cancel" "close or cancel; never quits";
        Back "back" "q"
            [Panes] "quit" "quit; ctrl-c quits from anywhere"
            [] "back" "back; ctrl-c quits from anywhere";
        Suspend "suspend" "ctrl-z" [] "suspend" "suspend";
        Redraw "redraw" "ctrl-l" [] "redraw" "draw the screen again";
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_every_action() {
        let manual = include_str!("../../docs/keys.md");
        for info in ACTIONS {
            let row = manual.lines().find(|row| row.ends_with(&format!("| `{}` |", info.name)));
            let row = row.expect(info.name).replace("\\|", "|");
            for key in info.default_keys.split(' ') {
                assert!(row.contains(&format!("`{key}`")), "{row}");
            }
            for meaning in info.meanings {
                assert!(row.contains(meaning.description), "{row}");
            }
        }
    }
}
