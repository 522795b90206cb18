//! The flags that say which documents to take and how to cluster them. Each file has the flags of
//! one kind, with the code that parses them beside the code that prints them.

mod command;
mod flag;
mod plan;
mod reading;
#[cfg(test)]
mod round_trip;
mod settings;
mod steps;

pub use command::command_line;
pub use plan::Plan;
pub use reading::ReadingArgs;
