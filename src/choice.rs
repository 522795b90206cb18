//! Enums whose values a user picks by name: in a flag, in the configuration or from a menu.

/// An enum with a name and a description for each value. Declare one with `choice!`.
pub trait Choice: Copy + PartialEq + 'static {
    /// Every value, in the order in which they are listed to the user.
    const ALL: &'static [Self];

    /// What the user types to pick this value.
    fn name(self) -> &'static str;

    /// One line for menus and help.
    fn description(self) -> &'static str;

    /// The value that has this name, in any case.
    fn from_name(name: &str) -> Result<Self, UnknownChoice> {
        for &value in Self::ALL {
            if value.name().eq_ignore_ascii_case(name) {
                return Ok(value);
            }
        }
        let known = Self::ALL.iter().map(|value| value.name()).collect();
        Err(UnknownChoice { name: name.to_owned(), known })
    }
}

/// A name that no value of a `Choice` has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{name}` is not one of: {}", known.join(", "))]
pub struct UnknownChoice {
    pub name: String,
    /// The names that would have been accepted.
    pub known: Vec<&'static str>,
}

/// Declares an enum that implements `Choice`, `FromStr` and `Display`. Each value is written as
/// `Value = "name"`, under a doc comment of one line, which becomes its description.
macro_rules! choice {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $choice:ident {
            $(
                #[doc = $description:literal]
                $(#[$value_attribute:meta])*
                $value:ident = $name:literal,
            )+
        }
    ) => {
        $(#[$attribute])*
        $visibility enum $choice {
            $(
                #[doc = $description]
                $(#[$value_attribute])*
                $value,
            )+
        }

        impl $crate::choice::Choice for $choice {
            const ALL: &'static [Self] = &[$(Self::$value),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$value => $name,)+
                }
            }

            fn description(self) -> &'static str {
                match self {
                    $(Self::$value => $description.trim_ascii(),)+
                }
            }
        }

        impl std::str::FromStr for $choice {
            type Err = $crate::choice::UnknownChoice;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                $crate::choice::Choice::from_name(name)
            }
        }

        impl std::fmt::Display for $choice {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad($crate::choice::Choice::name(*self))
            }
        }
    };
}

pub(crate) use choice;

#[cfg(test)]
mod tests {
    use super::*;

    choice! {
        #[derive(Clone, Copy, Debug, PartialEq)]
        enum Size {
            /// Fits in a pocket
            Small = "small",
            /// Needs a van
            VeryLarge = "very-large",
        }
    }

    #[test]
    fn values_read_back_as_they_are_shown() {
        assert_eq!(Size::ALL, [Size::Small, Size::VeryLarge]);
        for &size in Size::ALL {
            assert_eq!(size.to_string().parse(), Ok(size));
        }
        assert_eq!("Very-Large".parse(), Ok(Size::VeryLarge));
        assert_eq!(Size::Small.description(), "Fits in a pocket");
    }

    #[test]
    fn an_unknown_name_is_refused_with_the_known_ones() {
        let error = "huge".parse::<Size>().unwrap_err();
        assert_eq!(error.to_string(), "`huge` is not one of: small, very-large");
    }
}
