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
            [Panes] "mark" "mark the pane or topic (1 to 9 also mark a pane)"
            [List] "mark" "mark the document, or all the documents of a folded row"
            [Tree] "mark" "mark the node"
            [Timeline] "mark" "mark the bar, band or burst"
            [People] "mark" "mark the person"
            [Reader] "page" "page down, and at the end go to the next document";
        MarkAll "mark-all" "*" [Panes List] "all" "mark everything, or clear all marks";
        Open "open" "enter"
            [Panes Tree Timeline People Pairs Compare] "gather" "gather what is marked, and scatter it"
            [List] "read" "read the document"
            [Tags] "open" "list the tag's documents";
        Drop "drop" "x"
            [Panes] "drop" "drop what is marked, and scatter the rest"
            [List] "drop" "remove from the list, or mark as unwanted in 'more like this'"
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
        NextMatch "next-match" "n" [Reader] "next match" "go to the next match";
        PreviousMatch "previous-match" "N" [Reader] "previous match" "go to the previous match";
        NextUnread "next-unread" "." [List Reader] "unread" "go to the next unread document";
        Similar "similar" "m" [Panes List Reader] "similar" "find more documents like this";
        SimilarText "similar-text" "M" [] "like text" "find documents like a text that you type";
        Filter "filter" "f" [Panes List Tree Timeline] "filter" "filter by source, author, date, tag or field";
        Widen "widen" "W" [Panes List] "widen" "add whole threads, or repeat the search another way";
    }
    "Look" {
        Detail "detail" "i"
            [Panes] "detail" "show everything about the pane"
            [People] "pairs" "show whom the person writes to and hears from"
            [List Reader] "why" "explain why the document is here";
        Tree "tree" "t"
            [Panes List] "tree" "show the set as a tree of clusters"
            [Tree] "other way" "switch between a top-down and a bottom-up tree";
        Timeline "timeline" "D" [Panes List] "timeline" "show the set over time, with its bursts";
        People "people" "O" [Panes List] "people" "show who wrote the set";
        Compare "compare" "V"
            [Panes List] "compare" "compare periods, queries, tags or people"
            [People] "compare" "compare two marked people, or one with the rest";
        Fold "fold" "z tab"
            [List] "unfold" "fold or unfold the thread or repeats"
            [Tree] "fold" "fold or unfold the node"
            [Reader] "quotes" "fold or unfold quotes";
        FoldAll "fold-all" "Z" [List Tree] "fold all" "fold or unfold everything";
        Order "order" "o" [List] "order" "change the order: typical, date, size, people or score";
        Sidebar "sidebar" "p"
            [Panes People] "detail" "show or hide the detail pane"
            [List] "preview" "show or hide the preview"
            [Reader] "outline" "show or hide the thread's outline";
        Next "next" "J"
            [Panes] "topics" "go to the pane's next topic"
            [Timeline] "bursts" "go to the next burst"
            [Reader] "next" "go to the next document of the list";
        Previous "previous" "K"
            [Panes] "previous topic" "go to the pane's previous topic"
            [Timeline] "previous burst" "go to the previous burst"
            [Reader] "previous" "go to the previous document of the list";
        Headers "headers" "H" [Reader] "headers" "show or hide all headers and fields";
        Raw "raw" "v" [Reader] "raw" "show or hide the raw message or record";
        Pager "pager" "P" [List Reader] "pager" "open in $PAGER";
        Editor "editor" "E" [List Reader] "editor" "open a copy in $EDITOR";
        Report "report" "!" [] "report" "show which files were read or skipped";
    }
    "Cluster" {
        More "more" "+ =" [Panes] "more" "scatter into more panes" [Timeline] "zoom" "zoom in";
        Fewer "fewer" "-" [Panes] "fewer" "scatter into fewer panes" [Timeline] "out" "zoom out";
        Seed "seed" "r" [Panes] "reseed" "scatter again from another random start";
        Algorithm "algorithm" "a" [Panes] "algorithm" "choose the algorithm and its options";
        Weighting "weighting" "w" [Panes] "weighting" "switch between distinctive and frequent terms";
        Ban "ban" "b" [Panes] "ban" "ban words, or allow them again";
    }
    "Keep" {
        Collect "collect" "c" [] "collect" "put into the basket, or take out of it";
        Basket "basket" "C" [] "basket" "list the basket";
        Tag "tag" "#" [Panes List Reader Tree Timeline People Pairs Compare] "tag" "add or remove a tag";
        Tags "tags" "L" [] "tags" "list your tags";
        Note "note" "\""
            [List Reader] "note" "write a note on the document"
            [Tags] "note" "write a note on the tag";
        Rename "rename" "@"
            [Panes] "rename" "give the pane a name of your own"
            [Tags] "rename" "rename the tag";
        Aside "aside" "X" [Panes List Reader Tree] "set aside" "set aside (hide everywhere), or take back";
        UndoChange "undo-change" "<" [] "undo" "undo a change to tags, notes or the basket";
        RedoChange "redo-change" ">" [] "redo" "redo that change";
        Export "export" "e" [] "export" "export what is marked, or else the whole set";
        Pipe "pipe" "|" [] "pipe" "pipe the same documents to a command";
        Copy "copy" "y"
            [Panes] "copy" "copy the pane's label, terms and examples"
            [List] "copy" "copy ids and titles"
            [Reader] "copy" "copy the text";
        CommandLine "command-line" "Y" [] "command" "show and copy the command for this set";
        Attachments "attachments" "A" [Reader] "attachments" "save attachments";
        Trails "trails" "T" [] "trails" "save this trail, or open or delete a saved one";
        Resume "resume" "R" [] "resume" "resume your last trail, or leave the preview";
    }
    "Move" {
        Up "up" "k up" [] "up" "move up";
        Down "down" "j down" [] "down" "move down";
        Left "left" "h left"
            [Panes Compare] "left" "move left"
            [Timeline] "earlier" "go to the previous bar"
            [List Tree] "fold" "fold"
            [Reader] "up thread" "go to the thread's previous message";
        Right "right" "l right"
            [Panes] "right" "move right"
            [Compare] "side" "move right"
            [Timeline] "period" "go to the next bar"
            [List Tree] "unfold" "unfold"
            [Reader] "down thread" "go to the thread's next message";
        PageUp "page-up" "pgup ctrl-b" [] "page up" "move up a page";
        PageDown "page-down" "pgdn ctrl-f" [] "page down" "move down a page";
        First "first" "g home" [] "first" "go to the start";
        Last "last" "G end" [] "last" "go to the end";
    }
    "Program" {
        Help "help" "? f1" [] "help" "show this help";
        Cancel "cancel" "esc" [] "cancel" "close or cancel (this never quits)";
        Back "back" "q"
            [Panes] "quit" "quit (ctrl-c quits from any screen)"
            [] "back" "go back (ctrl-c quits from any screen)";
        Suspend "suspend" "ctrl-z" [] "suspend" "suspend to the shell";
        Redraw "redraw" "ctrl-l" [] "redraw" "draw the screen again";
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_every_action() {
        let manual = include_str!("../../docs/keys.md").replace("\\|", "|");
        let rows: Vec<&str> = manual.lines().collect();
        for info in ACTIONS {
            let keys = info.default_keys.replace(' ', "` `");
            let start = format!("| `{keys}` | `{}` |", info.name);
            let first = rows.iter().position(|row| row.starts_with(&start)).expect(&start);
            for (row, meaning) in rows[first..].iter().zip(info.meanings) {
                assert!(row.ends_with(&format!("| {} |", meaning.description)), "{row}");
            }
        }
    }
}
