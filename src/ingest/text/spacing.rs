//! The white space that elements of HTML put around themselves.

/// Whether an element of this name is set apart from the words around it.
pub fn is_block(name: &str) -> bool {
    name == "br" || Spacing::around(name.as_bytes()) != Spacing::None
}

/// The white space between two words, from least to most.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spacing {
    #[default]
    None,
    Space,
    LineBreak,
    BlankLine,
}

impl Spacing {
    /// The gap before and after an element.
    pub fn around(tag: &[u8]) -> Self {
        match tag {
            b"p" | b"h1" | b"h2" | b"h3" | b"h4" | b"h5" | b"h6" | b"blockquote" | b"pre"
            | b"table" | b"ul" | b"ol" | b"dl" | b"hr" | b"section" | b"article" | b"figure" => {
                Self::BlankLine
            }
            b"div" | b"li" | b"tr" | b"dt" | b"dd" | b"header" | b"footer" | b"main" | b"aside"
            | b"address" | b"caption" | b"center" | b"form" | b"figcaption" | b"summary" => {
                Self::LineBreak
            }
            b"td" | b"th" | b"option" | b"button" | b"label" | b"img" | b"input" => Self::Space,
            _ => Self::None,
        }
    }

    /// This gap with one more line break.
    pub fn with_line_break(self) -> Self {
        match self {
            Self::None | Self::Space => Self::LineBreak,
            Self::LineBreak | Self::BlankLine => Self::BlankLine,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Space => " ",
            Self::LineBreak => "\n",
            Self::BlankLine => "\n\n",
        }
    }
}
