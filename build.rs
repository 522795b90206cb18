//! Links the program at a fixed address on GNU/Linux.
//!
//! Stemmers, entities and word lists hold some 50,000 pointers. A position-independent executable
//! must adjust them all at every start, which takes a third of the time of a search.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |name: &str| std::env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if target("OS") == "linux"
        && target("ENV") == "gnu"
        && !target("FEATURE").contains("crt-static")
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
