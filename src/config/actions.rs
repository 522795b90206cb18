//! The one table of what keys do. The keymap, the help and the hint line are all made from it.

use super::Key;

/// A screen of the browser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    Panes,
    List,
    Reader,
    Tree,
}

/// An action's row in the table.
pub struct Entry {
    pub action: Action,
    /// Its name in the configuration.
    pub name: &'static str,
    /// The heading under which the help lists it.
    pub group: &'static str,
    /// Its default keys, separated by spaces.
    keys: &'static str,
    /// By screen: the word for the hint line, and the sentence for the help.
    meanings: &'static [(&'static [Screen], &'static str, &'static str)],
}

impl Entry {
    /// The hint and the description on this screen, if the action does anything there.
    pub fn meaning(&self, screen: Screen) -> Option<(&'static str, &'static str)> {
        let found = self.meanings.iter().find(|(screens, ..)| screens.contains(&screen));
        found.map(|&(_, hint, description)| (hint, description))
    }
}

macro_rules! actions {
    ($($group:literal { $($action:ident $name:literal $keys:literal
        $([$($screen:ident)+] $hint:literal $description:literal)+;)+ })+) => {
        /// Something that a key can do.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action { $($($action),+),+ }

        /// Every action, in the order of the enum and of the help.
        pub const ACTIONS: &[Entry] = &[$($(Entry {
            action: Action::$action,
            name: $name,
            group: $group,
            keys: $keys,
            meanings: &[$((&[$(Screen::$screen),+], $hint, $description)),+],
        }),+),+];
    };
}

actions! {
    "Choose" {
        Mark "mark" "space"
            [Panes] "mark" "mark the pane; 1 to 9 mark by number"
            [List] "mark" "mark the document or folded thread"
            [Tree] "mark" "mark the node"
            [Reader] "page" "a page down, then the next document";
        MarkAll "mark-all" "*" [Panes List] "all" "mark all, or none";
        Open "open" "enter"
            [Panes Tree] "gather" "gather what is marked, and scatter it"
            [List] "read" "read the document";
        Drop "drop" "x"
            [Panes] "drop" "drop what is marked, scatter the rest"
            [List] "drop" "drop it; among similar ones: unwanted";
        Documents "documents" "d" [Panes Tree] "documents" "list the documents";
        Scatter "scatter" "s" [List] "scatter" "scatter the list, or what is marked";
        Undo "undo" "u backspace" [Panes List Reader Tree] "undo" "undo a step";
        Redo "redo" "U ctrl-r" [Panes List Reader Tree] "redo" "redo a step";
    }
    "Find" {
        Search "search" "/"
            [Panes List Tree] "search" "search this set"
            [Reader] "find" "find in the text";
        NextMatch "next-match" "n" [Reader] "next match" "the next match";
        PreviousMatch "previous-match" "N" [Reader] "previous match" "the previous match";
        Similar "similar" "m" [Panes List Reader] "similar" "more like this";
        SimilarText "similar-text" "M" [Panes List Reader Tree] "like text" "more like a text that you type";
        Filter "filter" "f" [Panes List Tree] "filter" "filter by source, author, date or field";
        Widen "widen" "W" [Panes List] "widen" "widen to threads, or search differently";
    }
    "Look" {
        Detail "detail" "i"
            [Panes] "detail" "the pane at length"
            [List Reader] "why" "why the document is here";
        Tree "tree" "t"
            [Panes List] "tree" "the set as a tree"
            [Tree] "other way" "build it top-down or bottom-up";
        Fold "fold" "z tab"
            [List] "unfold" "fold or unfold the thread"
            [Tree] "fold" "fold or unfold the node"
            [Reader] "quotes" "fold or unfold quotes";
        FoldAll "fold-all" "Z" [List Tree] "fold all" "fold or unfold everything";
        Order "order" "o" [List] "order" "order by centrality, date or score";
        Sidebar "sidebar" "p"
            [Panes] "detail" "show or hide the detail pane"
            [List] "preview" "show or hide the preview"
            [Reader] "outline" "show or hide the thread's outline";
        Next "next" "J" [Reader] "next" "the list's next document";
        Previous "previous" "K" [Reader] "previous" "the list's previous document";
        Headers "headers" "H" [Reader] "headers" "all headers and fields";
        Raw "raw" "v" [Reader] "raw" "the raw message or record";
        Pager "pager" "P" [List Reader] "pager" "open in $PAGER";
        Editor "editor" "E" [List Reader] "editor" "open a copy in $EDITOR";
        Report "report" "!" [Panes List Reader Tree] "report" "what was read and what was skipped";
    }
    "Cluster" {
        More "more" "+ =" [Panes] "more" "more clusters";
        Fewer "fewer" "-" [Panes] "fewer" "fewer clusters";
        Seed "seed" "r" [Panes] "reseed" "scatter with another seed";
        Algorithm "algorithm" "a" [Panes] "algorithm" "choose the algorithm and its options";
        Weighting "weighting" "w" [Panes] "weighting" "weigh terms by information or frequency";
        Ban "ban" "b" [Panes] "ban" "ban words, or allow them again";
    }
    "Keep" {
        Collect "collect" "c" [Panes List Reader Tree] "collect" "put into the basket, or take out";
        Basket "basket" "C" [Panes List Reader Tree] "basket" "list the basket";
        Export "export" "e" [Panes List Reader Tree] "export" "export what is marked, else all in view";
        Pipe "pipe" "|" [Panes List Reader Tree] "pipe" "pipe the same to a command";
        Copy "copy" "y"
            [Panes] "copy" "copy the digest"
            [List] "copy" "copy ids and titles"
            [Reader] "copy" "copy the text";
        CommandLine "command-line" "Y" [Panes List Reader Tree] "command" "the command line for this set";
        Attachments "attachments" "A" [Reader] "attachments" "save attachments";
        Trails "trails" "T" [Panes List Reader Tree] "trails" "name this trail, or open a saved one";
        Resume "resume" "R" [Panes List Reader Tree] "resume" "resume last time's trail; leave a preview";
    }
    "Move" {
        Up "up" "k up" [Panes List Reader Tree] "up" "up";
        Down "down" "j down" [Panes List Reader Tree] "down" "down";
        Left "left" "h left"
            [Panes] "left" "left"
            [List Tree] "fold" "fold"
            [Reader] "previous" "the thread's previous message";
        Right "right" "l right"
            [Panes] "right" "right"
            [List Tree] "unfold" "unfold"
            [Reader] "reply" "the thread's next message";
        PageUp "page-up" "pgup ctrl-b" [Panes List Reader Tree] "page up" "a page up";
        PageDown "page-down" "pgdn ctrl-f" [Panes List Reader Tree] "page down" "a page down";
        First "first" "g home" [Panes List Reader Tree] "first" "to the start";
        Last "last" "G end" [Panes List Reader Tree] "last" "to the end";
    }
    "Program" {
        Help "help" "? f1" [Panes List Reader Tree] "help" "this help";
        Cancel "cancel" "esc" [Panes List Reader Tree] "cancel" "close or cancel; never quits";
        Back "back" "q"
            [Panes] "quit" "quit; ctrl-c quits from anywhere"
            [List Reader Tree] "back" "back; ctrl-c quits from anywhere";
        Suspend "suspend" "ctrl-z" [Panes List Reader Tree] "suspend" "suspend";
        Redraw "redraw" "ctrl-l" [Panes List Reader Tree] "redraw" "draw the screen again";
    }
}

impl Action {
    pub fn entry(self) -> &'static Entry {
        &ACTIONS[self as usize]
    }
}

/// Which key does what. A key has the same action on every screen.
#[derive(Clone, Debug, PartialEq)]
pub struct Keymap {
    /// By action.
    keys: Vec<Vec<Key>>,
}

impl Default for Keymap {
    fn default() -> Self {
        let parse = |entry: &Entry| entry.keys.split(' ').flat_map(str::parse).collect();
        Self { keys: ACTIONS.iter().map(parse).collect() }
    }
}

impl Keymap {
    pub fn action(&self, key: Key) -> Option<Action> {
        self.keys.iter().position(|keys| keys.contains(&key)).map(|index| ACTIONS[index].action)
    }

    pub fn keys(&self, action: Action) -> &[Key] {
        &self.keys[action as usize]
    }

    /// Gives the action these keys alone, taking them from whatever had them.
    pub(super) fn bind(&mut self, action: Action, keys: Vec<Key>) {
        for others in &mut self.keys {
            others.retain(|key| !keys.contains(key));
        }
        self.keys[action as usize] = keys;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_every_action() {
        let manual = include_str!("../../docs/keys.md");
        for entry in ACTIONS {
            let row = manual.lines().find(|row| row.ends_with(&format!("| `{}` |", entry.name)));
            let row = row.expect(entry.name).replace("\\|", "|");
            assert!(entry.keys.split(' ').all(|key| row.contains(&format!("`{key}`"))), "{row}");
            assert!(entry.meanings.iter().all(|(.., meaning)| row.contains(meaning)), "{row}");
        }
    }

    #[test]
    fn each_default_key_is_valid_and_has_one_action() {
        let keymap = Keymap::default();
        for entry in ACTIONS {
            for name in entry.keys.split(' ') {
                let key: Key = name.parse().unwrap();
                assert_eq!(key.to_string(), name);
                assert_eq!(keymap.action(key), Some(entry.action), "{name}");
            }
        }
    }
}
