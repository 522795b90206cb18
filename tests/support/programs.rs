//! Other programs that some tests need.

use std::process::Command;

/// Fails the test if `program` is not installed. `package` is its package in Debian and Ubuntu.
#[track_caller]
pub fn require(program: &str, package: &str) {
    let found = Command::new("sh").args(["-c", &format!("command -v {program}")]).output();
    assert!(
        found.unwrap().status.success(),
        "this test needs the program `{program}`; install the package `{package}`"
    );
}
