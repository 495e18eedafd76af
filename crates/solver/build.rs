//! Tells the crate whether it is optimised.
//!
//! The lanes' operations must be inlined to be quick. Inlined but not optimised, a kernel needs
//! megabytes of stack, which is more than a test's thread has.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimised");
    }
}
