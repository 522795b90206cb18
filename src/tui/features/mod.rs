//! What several screens have in common, a file for each feature. These are functions from what the
//! user sees to a command, and they change nothing themselves.

pub mod aside;
pub mod attachments;
pub mod collect;
pub mod compare;
pub mod explain;
pub mod export;
pub mod filter;
pub mod help;
pub mod report;
pub mod share;
pub mod similar;
pub mod steps;
pub mod tagging;
pub mod trails;
pub mod tuning;
